//! M3U lists of disks and tapes.

use super::text::{Encoding, Text};

/// No more of a list than this is read.
pub const LARGEST: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq)]
pub struct Item {
    /// With forward slashes; relative to the list unless absolute.
    pub path: String,
    pub label: Option<String>,
    /// What to start from it, where the line is VICE's `disk.d64:name`.
    pub program: Option<String>,
}

/// A label comes from `#EXTINF:0,label` or `#LABEL:label` on the line before, or from `path|label`.
pub fn parse(bytes: &[u8]) -> Vec<Item> {
    let text = Text::decode(bytes);
    let mut items = Vec::new();
    let mut pending = None;
    for line in text.string.lines().map(str::trim).filter(|line| !line.is_empty() && text.is_readable()) {
        if let Some(info) = line.strip_prefix("#EXTINF:") {
            pending = info.split_once(',').map(|(_, label)| label);
        } else if let Some(label) = line.strip_prefix("#LABEL:") {
            pending = Some(label);
        } else if !line.starts_with('#') {
            let (path, label) = line.split_once('|').map_or((line, pending), |(path, label)| (path, Some(label)));
            let label = label.map(str::trim).filter(|label| !label.is_empty()).map(String::from);
            let path = path.trim().trim_matches('"');
            let is_image =
                |path: &str| ["d64", "d71", "d81", "g64", "t64", "tap"].contains(&&*super::text::extension(path));
            let named = path.rsplit_once(':').filter(|(path, _)| is_image(path));
            let (path, program) = named.map_or((path, None), |(path, program)| (path, Some(program.into())));
            items.push(Item { path: path.replace('\\', "/"), label, program });
            pending = None;
        }
    }
    if text.encoding == Encoding::Bytes {
        // Half-width kana alone do not look like Shift-JIS, but in a file name they can be nothing else.
        for item in &mut items {
            let bytes: Vec<u8> = item.path.chars().map(|c| c as u8).collect();
            if bytes.windows(3).any(|run| run.iter().all(|byte| !byte.is_ascii()))
                && let Some(path) = super::text::shift_jis(&bytes).map(String::from)
            {
                item.path = path;
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_labels_and_windows_habits_are_understood() {
        let list =
            "\u{FEFF}#EXTM3U\r\n# a note\r\n#EXTINF:0,Side A\r\n disks\\a.dsk \r\n\r\n\"b #2.dsk\"\r\nc.dsk|Save";
        let item =
            |path: &str, label: Option<&str>| Item { path: path.into(), label: label.map(String::from), program: None };
        let expected = [item("disks/a.dsk", Some("Side A")), item("b #2.dsk", None), item("c.dsk", Some("Save"))];
        assert_eq!(parse(list.as_bytes()), expected);
        assert_eq!(parse(b"C:\\a.d64:game"), [Item { program: Some("game".into()), ..item("C:/a.d64", None) }]);
    }
}
