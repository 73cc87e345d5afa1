//! The table of titles that need settings which their contents do not show.

use std::collections::HashMap;

use super::catalogue::{self, Row};
use crate::machine::settings::{Setting, Settings};
use crate::media::text::Text;

/// The setting that names the program to start.
pub const START: &str = "start";

#[derive(Default)]
pub struct Exceptions {
    rows: HashMap<u32, Settings>,
    known: Vec<Setting>,
}

impl Exceptions {
    /// Our table, overruled by the player's. Also returns a complaint for each line that was left out.
    pub fn new(players: &[u8], known: &[Setting]) -> (Self, Vec<String>) {
        let (mut table, mut complaints) = (Self { rows: HashMap::new(), known: known.into() }, Vec::new());
        for file in [include_bytes!("exceptions.tsv"), players] {
            for (index, line) in Text::decode(file).string.lines().map(str::trim).enumerate() {
                let is_heading = line.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("crc"));
                if line.is_empty() || line.starts_with('#') || is_heading {
                    continue;
                }
                match parse(line, known) {
                    Ok((crc32, settings)) => drop(table.rows.insert(crc32, settings)),
                    Err(fault) => complaints.push(format!("content.tsv, line {}: {fault}", index + 1)),
                }
            }
        }
        (table, complaints)
    }

    pub fn get(&self, crc32: u32) -> Option<&Settings> {
        self.rows.get(&crc32)
    }

    pub fn catalogued(&self, crc32: u32) -> Option<Row> {
        catalogue::find(crc32, &self.known)
    }
}

pub fn parse(line: &str, known: &[Setting]) -> Result<(u32, Settings), String> {
    let mut words = line.split_whitespace().map(|word| word.trim_matches('"'));
    let hash = words.next().unwrap_or("");
    let crc32 = u32::from_str_radix(hash.trim_start_matches("0x"), 16).map_err(|_| format!("{hash} is no CRC32"))?;
    let mut settings = Settings::default();
    for (key, value) in words.map_while(|word| word.split_once('=')) {
        let (key, lower) = (key.to_ascii_lowercase(), value.to_ascii_lowercase());
        if key == START {
            settings.set(START, value);
            continue;
        }
        let setting =
            known.iter().find(|setting| setting.key == key || setting.key.strip_prefix("quartet_") == Some(&key));
        match setting.ok_or_else(|| format!("there is no option {key}"))? {
            setting if setting.values.iter().any(|(known, _)| *known == lower) => settings.set(setting.key, &lower),
            setting => return Err(format!("{} cannot be {value}", setting.key)),
        }
    }
    if settings == Settings::default() { Err("no key=value follows the CRC32".into()) } else { Ok((crc32, settings)) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::settings::REGION;

    #[test]
    fn good_lines_count_and_bad_ones_are_named() {
        let known: Vec<_> = crate::machine::SYSTEMS.iter().flat_map(|system| system.settings).copied().collect();
        let values = &[("auto", ""), ("pal", "")];
        let known = [known, vec![Setting { key: REGION, name: "", about: "", values, needs_restart: true }]].concat();
        let file = "\u{FEFF}crc32\tsettings\r\n00C0FFEE\tregion=PAL start=A.EXE\tA=B\r\n".replace("A=B", "A title")
            + "1\tregion=secam\nxyz\tregion=pal\n2\tcolour=red\n3\n";
        let (table, complaints) = Exceptions::new(file.as_bytes(), &known);
        assert_eq!(table.get(0xC0FFEE), Some(&[(REGION, "pal"), (START, "A.EXE")].into_iter().collect()));
        let expected = [
            "content.tsv, line 3: quartet_region cannot be secam",
            "content.tsv, line 4: xyz is no CRC32",
            "content.tsv, line 5: there is no option colour",
            "content.tsv, line 6: no key=value follows the CRC32",
        ];
        assert_eq!(complaints, expected);
    }
}
