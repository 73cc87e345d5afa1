//! A BASIC program as text, in any dialect: numbered lines, put in order as if they had been typed in.

use std::collections::BTreeMap;

use super::Refusal;
use super::text::{Encoding, Text};

/// Far above any 64K machine's program, even in UTF-16.
const LARGEST: usize = 1 << 20;
/// Every file that is loaded is asked whether it is a listing. This much tells that a disk or a cartridge is none.
const GLANCE: usize = 4096;

pub struct Listing {
    /// Each line's text after its number and the blanks that follow it. Tabs and wide or unbreakable spaces outside
    /// quotes have become spaces, and curly quotes straight ones.
    pub lines: BTreeMap<u32, String>,
    pub encoding: Encoding,
    /// Where the file first has a line without a number in the middle of the program.
    stray: Option<(usize, u32)>,
}

impl Listing {
    /// `None` unless the file is text and mostly numbered lines.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        if bytes.len() > LARGEST || !Text::decode(&bytes[..bytes.len().min(GLANCE)]).is_readable() {
            return None;
        }
        let text = Some(Text::decode(bytes)).filter(Text::is_readable)?;
        let rows: Vec<_> = text.string.lines().map(|row| tidy(row, text.encoding)).collect();
        let first = first_row(&rows)?;
        let last = rows.iter().rposition(|row| numbered(row).is_some())?;
        let mut listing = Self { lines: BTreeMap::new(), encoding: text.encoding, stray: None };
        let (mut previous, mut others) = (0, 0);
        for (index, row) in rows.iter().enumerate().take(last + 1).skip(first) {
            match numbered(row) {
                Some((number, "")) => drop(listing.lines.remove(&number)),
                Some((number, rest)) => {
                    listing.lines.insert(number, rest.into());
                    previous = number;
                }
                None if is_remark(row) => {}
                None => {
                    listing.stray.get_or_insert((index + 1, previous));
                    others += 1;
                }
            }
        }
        (listing.lines.len() > others).then_some(listing)
    }

    /// Refuses a listing with a line that has no number, or a number above `highest`.
    pub fn check(&self, highest: u32) -> Result<(), Refusal> {
        if let Some((row, after)) = self.stray {
            let cause = format!("line {row} of the file, after BASIC line {after}, has no line number");
            return Err(Refusal::new(cause, "number it, or join it to the line before"));
        }
        match self.lines.keys().find(|&&number| number > highest) {
            Some(number) => Err(Refusal::new(format!("line {number} has a number above {highest}"), "renumber it")),
            None => Ok(()),
        }
    }

    /// The program's code in upper case, without strings, remarks and DATA, for telling dialects apart.
    pub fn code(&self) -> impl Iterator<Item = String> {
        self.lines.values().map(|line| {
            let unquoted = line.split('"').step_by(2).collect::<Vec<_>>().join("\"").to_ascii_uppercase();
            let code = unquoted.split('\'').next().and_then(|code| code.split("REM").next()).unwrap_or("");
            code.split(':')
                .filter(|statement| !statement.trim_start().starts_with("DATA"))
                .collect::<Vec<_>>()
                .join(":")
        })
    }
}

/// Skips a title above the program, even one that starts with a number: "1942 by ...", "3D MAZE".
fn first_row(rows: &[String]) -> Option<usize> {
    let mut numbers = rows.iter().enumerate().filter_map(|(index, row)| Some((index, numbered(row)?)));
    let (first, (number, rest)) = numbers.next()?;
    let Some((second, (next, _))) = numbers.next() else { return Some(first) };
    let is_prose = !rest.contains(['=', '"', ':', '\'']) && !starts_with_statement(rest);
    let set_apart = second > first + 1 || number > next;
    Some(if is_prose && set_apart { second } else { first })
}

/// The statements that make a whole line without `=`, a quote or a colon.
fn starts_with_statement(text: &str) -> bool {
    const WORDS: &str = "? _ BEEP BOX CALL CHAR CIRCLE CLEAR CLOSE CLR CLS COLOR CONNECT CONSOLE DATA DEF DIM DO DRAW \
        ELSE END ERASE ERROR EXEC EXIT GET GO GRAPHIC IF INPUT INTERVAL KEY LINE LOCATE LOOP MOTOR NEXT ON OPEN OUT \
        PAINT PLAY POKE PRESET PRINT PSET PUT RANDOMIZE READ REM RESTORE RESUME RETURN RUN SCALE SCNCLR SCREEN SET \
        SOUND SPRITE STOP STRIG SWAP SYMBOL SYS TRAP TROFF TRON VOL VPOKE WAIT WEND WHILE WIDTH";
    let text = text.to_ascii_uppercase();
    WORDS.split_whitespace().any(|word| text.starts_with(word))
}

fn numbered(row: &str) -> Option<(u32, &str)> {
    let rest = row.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &row[..row.len() - rest.len()];
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u32::MAX), rest.trim_start_matches(' ')))
}

/// A blank line, or a comment that was never meant for the machine.
fn is_remark(row: &str) -> bool {
    row.is_empty()
        || row.starts_with(['\'', '#', ';'])
        || row.starts_with("//")
        || row.to_uppercase().starts_with("REM")
}

fn tidy(row: &str, encoding: Encoding) -> String {
    let unicode = encoding != Encoding::Bytes;
    let straightened = unicode && !row.contains('"');
    let mut quoted = false;
    let characters = row.chars().map(|c| match c {
        '"' | '“' | '”' if c == '"' || straightened => {
            quoted = !quoted;
            '"'
        }
        '\t' | '\x0C' if !quoted => ' ',
        '\u{A0}' if unicode => ' ',
        '\u{3000}' if !quoted => ' ',
        _ => c,
    });
    let row: String = characters.collect();
    // Blanks at the end of a string that was left open are part of it.
    if quoted { row.trim_start_matches(' ') } else { row.trim_matches(' ') }.to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(text: &str) -> Vec<(u32, String)> {
        let listing = Listing::parse(text.as_bytes()).unwrap();
        listing.check(65529).unwrap();
        listing.lines.into_iter().collect()
    }

    #[test]
    fn untidy_files_give_the_clean_program() {
        let clean = lines("10 CLS\n20 PRINT \"A  B\"\n");
        assert_eq!(clean, [(10, "CLS".into()), (20, "PRINT \"A  B\"".into())]);
        for untidy in [
            "  10  CLS \n\n\t20\tPRINT\t\"A  B\"",
            "MY GAME\n=======\n10 CLS\n20 PRINT \"A  B\"\nRUN\n",
            "1942 by nobody\n10 CLS\n20 PRINT \"A  B\"",
            "3D MAZE\n\n10 CLS\n20 PRINT \"A  B\"",
            "20 PRINT \"A  B\"\n10 CLS",
            "10 END\n15 STOP\n' a note\n20 PRINT “A  B”\n10 CLS\n15",
        ] {
            assert_eq!(lines(untidy), clean, "{untidy:?}");
        }
    }

    #[test]
    fn a_line_that_cannot_be_read_is_named() {
        let cause = |text: &str| Listing::parse(text.as_bytes()).unwrap().check(65529).unwrap_err().cause;
        assert_eq!(cause("10 A=1\n20 B=\nA+1\n30 END"), "line 3 of the file, after BASIC line 20, has no line number");
        assert_eq!(cause("10 A=1\n70000 END"), "line 70000 has a number above 65529");
    }

    #[test]
    fn prose_and_binaries_are_no_listings() {
        assert!(Listing::parse(b"Read me\nfirst\n").is_none());
        assert!(Listing::parse(b"1\x02\x03\x04\x05").is_none());
    }

    #[test]
    fn code_leaves_out_what_could_be_any_word() {
        let listing = Listing::parse(b"10 print\"vpoke\":data sprite:end:rem scnclr").unwrap();
        assert_eq!(listing.code().collect::<Vec<_>>(), ["PRINT\":END:"]);
    }
}
