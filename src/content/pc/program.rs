//! What a program's bytes say: whether DOS can run it, and how much of a PC it wants.

use crate::media::Refusal;

/// As much of a program as is looked at.
pub const EXAMINED: usize = 96 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Little,
    Usual,
    Speed,
    /// A program in 16-bit protected mode, which is nearly always Borland's.
    SmallExtender,
    /// A 32-bit program with a DOS extender.
    Extender,
    /// The same, from the years in which PCs had more than 8 MiB.
    LargeExtender,
}

pub fn mentions(bytes: &[u8], text: &[u8]) -> bool {
    bytes.windows(text.len()).any(|window| window[0] == text[0] && window == text)
}

pub fn is_exe(bytes: &[u8]) -> bool {
    matches!(bytes, [b'M', b'Z', ..] | [b'Z', b'M', ..])
}

fn word(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..at + 2).map_or(0, |word| usize::from(word[0]) | usize::from(word[1]) << 8)
}

/// The header that follows the DOS stub of a newer program.
fn new_header(bytes: &[u8]) -> &[u8] {
    let offset = word(bytes, 0x3C) | word(bytes, 0x3E).min(0x7FFF) << 16;
    bytes.get(offset..).filter(|_| is_exe(bytes) && offset >= 0x40).unwrap_or_default()
}

/// Text that gives away what a program needs.
const MARKS: [(&[u8], Needs); 19] = [
    (b"DOS/4G", Needs::Extender),
    (b"DOS4GW", Needs::Extender),
    (b"dos4gw", Needs::Extender),
    (b"go32stub", Needs::LargeExtender),
    (b"go32", Needs::Extender),
    (b"CWSDPMI", Needs::LargeExtender),
    (b"CauseWay", Needs::Extender),
    (b"PMODE", Needs::Extender),
    (b"DOS/32", Needs::LargeExtender),
    (b"WDOSX", Needs::LargeExtender),
    (b"Phar Lap", Needs::Extender),
    (b"DPMILD32", Needs::LargeExtender),
    (b"32RTM", Needs::Extender),
    (b"DOS extender", Needs::Extender),
    (b"DOS Extender", Needs::Extender),
    (b"DPMI16BI", Needs::SmallExtender),
    (b"dpmi16bi", Needs::SmallExtender),
    (b"DPMI or VCPI", Needs::SmallExtender),
    // A game that reads the Sound Blaster's variable is from the 486's years, and keeps time by the timer.
    (b"BLASTER\0", Needs::Speed),
];

fn marked(bytes: &[u8]) -> Needs {
    let (bytes, mut begins) = (&bytes[..bytes.len().min(EXAMINED)], [false; 256]);
    MARKS.iter().for_each(|(mark, _)| begins[usize::from(mark[0])] = true);
    let starts = (0..bytes.len()).filter(|&at| begins[usize::from(bytes[at])]);
    let found = starts
        .flat_map(|at| MARKS.iter().filter(move |(mark, _)| mark[0] == bytes[at] && bytes[at..].starts_with(mark)));
    found.map(|&(_, needs)| needs).max().unwrap_or(Needs::Usual)
}

/// Why an EXE of `size` bytes that begins with `bytes` cannot run.
pub fn fault(bytes: &[u8], size: usize) -> Option<Refusal> {
    let stub = &bytes[..bytes.len() - new_header(bytes).len()];
    // Extenders use the same formats, behind a stub that does more than print a complaint.
    let has_real_stub = || marked(stub) >= Needs::SmallExtender || mentions(stub, b"RTM") || mentions(stub, b"DPMI");
    let system = match new_header(bytes) {
        [b'P', b'E', 0, 0, ..] => Some("Windows"),
        header @ [b'N', b'E', ..] if header.get(0x36) != Some(&1) => Some("Windows"),
        [b'N', b'E', ..] | [b'L', b'X' | b'E', 0, 0, ..] if stub.len() < 0x800 => Some("OS/2"),
        _ => None,
    };
    if let Some(system) = system.filter(|_| !has_real_stub()) {
        return Some(Refusal::new(format!("it is a program for {system}"), "look for the game's DOS version"));
    }
    // Linkers differ over the last page, so only a file that lacks a whole one is cut for sure.
    let (pages, header) = (word(bytes, 4) & 0x7FF, word(bytes, 8) * 16);
    let needed = (pages.saturating_sub(1) * 512 + if word(bytes, 2) == 4 { 0 } else { word(bytes, 2) % 512 })
        .saturating_sub(256);
    match () {
        () if size < 26 || size < needed.max(header) => Some(Refusal::damaged("the program is cut short")),
        () if pages * 512 < header => Some(Refusal::damaged("the program's header is corrupt")),
        () => None,
    }
}

impl Needs {
    pub fn of(bytes: &[u8]) -> Self {
        // Size-coded intros compute every pixel, and were written on fast machines. Those that wait for the timer or
        // the retrace lose nothing.
        let is_intro = bytes.len() <= 512 && (mentions(bytes, b"\xB0\x13") || mentions(bytes, b"\xB8\x13\0"));
        match () {
            () if matches!(new_header(bytes), [b'L', b'E' | b'X', 0, 0, ..]) => marked(bytes).max(Self::Extender),
            () if is_intro => Self::Speed,
            () => marked(bytes),
        }
    }
}
