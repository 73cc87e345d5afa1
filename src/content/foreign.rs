//! Files that are plainly something else, so that none is started on a guess.

use crate::media::Refusal;

const UNPACK: &str = "unpack it and load what is in it";
const OTHER_CORE: &str = "load it with a core for that machine";
const NO_GAME: &str = "load the game's own file";

/// A file's first bytes, what it then is, and what to do.
const KNOWN: [(&[u8], &str, &str); 13] = [
    (b"Rar!\x1A\x07", "a RAR archive", UNPACK),
    (b"\xFD7zXZ\0", "an xz archive", UNPACK),
    (b"BZh91AY&SY", "a bzip2 archive", UNPACK),
    (b"MSCF\0\0\0\0", "a Windows cabinet", UNPACK),
    (b"\x28\xB5\x2F\xFD", "a Zstandard archive", UNPACK),
    (b"NES\x1A", "an NES cartridge", OTHER_CORE),
    (b"MV - CPC", "an Amstrad CPC or Spectrum disk", OTHER_CORE),
    (b"EXTENDED CPC", "an Amstrad CPC or Spectrum disk", OTHER_CORE),
    (b"\x7FELF", "a Linux program", NO_GAME),
    (b"%PDF-", "a PDF document", NO_GAME),
    (b"\x89PNG", "a picture", NO_GAME),
    (b"\xFF\xD8\xFF\xE0", "a picture", NO_GAME),
    (b"<!DOCTYPE", "a web page", "download the game again"),
];

pub fn refuse(head: &[u8], extension: &str) -> Result<(), Refusal> {
    let arj = (head.starts_with(b"\x60\xEA") && extension == "arj").then_some(("an ARJ archive", UNPACK));
    let known = KNOWN.iter().find(|(mark, ..)| head.starts_with(mark)).map(|&(_, what, remedy)| (what, remedy));
    known.or(arj).map_or(Ok(()), |(what, remedy)| Err(Refusal::new(format!("it is {what}"), remedy)))
}

/// For a listing that an 8-bit machine has claimed, although it has statements that only the PC's BASICs know.
pub fn refuse_pc_listing(listing: &[u8]) -> Result<(), Refusal> {
    const STATEMENTS: [&str; 7] =
        ["DEF SEG", "END SUB", "DECLARE SUB", "RANDOMIZE TIMER", "SELECT CASE", "VIEW PRINT", "PALETTE USING"];
    let text = String::from_utf8_lossy(listing).to_ascii_uppercase();
    let statements = text.lines().filter_map(|line| line.split(['"', '\'']).next()?.split("REM").next());
    let starts = statements
        .flat_map(|code| code.split(':'))
        .map(|code| code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' '));
    match starts.into_iter().find_map(|start| STATEMENTS.iter().find(|known| start.starts_with(*known))) {
        Some(statement) => Err(Refusal::new(
            format!("it is a listing for GW-BASIC or QBASIC, since it has {statement}"),
            "put GWBASIC.EXE or QBASIC.EXE beside it",
        )),
        None => Ok(()),
    }
}
