//! Known dumps by their CRC32: the title, and the hardware that it needs. `scripts/catalogue.py` makes the table.

use super::exceptions;
use crate::machine::settings::{Setting, Settings};

/// The option that turns it off.
pub const CATALOGUE: &str = "quartet_catalogue";

/// Rows of a CRC32, settings and a title. It is searched as text, which takes less time than parsing it would.
const TABLE: &str = include_str!("catalogue.tsv");

#[derive(Clone, Default)]
pub struct Row {
    pub title: &'static str,
    pub settings: Settings,
}

pub fn find(crc32: u32, known: &[Setting]) -> Option<Row> {
    let start = memchr::memmem::find(TABLE.as_bytes(), format!("\n{crc32:08x}\t").as_bytes())?;
    let (fields, title) = TABLE[start + 1..].lines().next()?.rsplit_once('\t')?;
    Some(Row { title, settings: exceptions::parse(fields, known).ok()?.1 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::msx::config::MAPPER;
    use crate::session::options;

    #[test]
    fn every_row_names_options_that_exist() {
        let known = options::all();
        for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
            assert_eq!(exceptions::parse(line.rsplit_once('\t').unwrap().0, &known).err(), None, "{line}");
        }
        let row = find(0x6524_D9FC, &known).unwrap();
        assert_eq!((row.title, row.settings.get(MAPPER)), ("Bubble Bobble (Japan)", "ascii8"));
    }
}
