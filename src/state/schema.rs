//! A description of what each chunk holds. A test holds it to the committed `tests/golden/schema.txt`.

use std::collections::BTreeSet;
use std::fmt::Write;

/// A line for each chunk: the tags that lead to it, its version, and its fields with their sizes in bytes.
#[derive(Default)]
pub struct Schema {
    pub lines: BTreeSet<String>,
    /// The tag of each open chunk, and its line so far.
    open: Vec<(String, String)>,
}

impl Schema {
    pub(super) fn note(&mut self, word: std::fmt::Arguments) {
        if let Some((_, line)) = self.open.last_mut() {
            write!(line, " {word}").expect("a string takes any text");
        }
    }

    pub(super) fn begin(&mut self, tag: &[u8; 4], version: u16) {
        let tag = String::from_utf8_lossy(tag).trim_end().to_owned();
        self.note(format_args!("<{tag}>"));
        let mut line = String::new();
        for (outer, _) in &self.open {
            line = line + outer + "/";
        }
        line += &format!("{tag} v{version}:");
        self.open.push((tag, line));
    }

    pub(super) fn end(&mut self) {
        self.lines.extend(self.open.pop().map(|(_, line)| line));
    }
}
