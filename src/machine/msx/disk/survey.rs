//! What a disk would do when started, and what there is on it to start.

use super::SECTOR_SIZE;
use super::rom::{BASIC_TOP, BASIC_TOP_2, BOOT_CODE, BOOT_SECTOR, DOSHIM};
use crate::media::fat::{Entry, Fat, Image, Name, ROOT};

pub const AUTOEXEC_BAS: Name = Name(*b"AUTOEXECBAS");
pub const AUTOEXEC_BAT: Name = Name(*b"AUTOEXECBAT");
const MSXDOS_SYS: Name = Name(*b"MSXDOS  SYS");
const DOS_2_FILES: [Name; 2] = [Name(*b"MSXDOS2 SYS"), Name(*b"COMMAND2COM")];
const COMMAND_COM: Name = Name(*b"COMMAND COM");

/// First bytes of BASIC's files.
const TOKENISED: u8 = 0xFF;
const BINARY: u8 = 0xFE;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boot {
    /// The boot sector, or a file that it loads, is a program of the disk's own.
    Own,
    Dos,
    Basic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Program {
    Basic,
    /// Machine code for `BLOAD`.
    Binary,
    /// A .COM or .BAT file.
    Dos,
}

fn contains(bytes: &[u8], text: &[u8]) -> bool {
    bytes.windows(text.len()).any(|window| window.eq_ignore_ascii_case(text))
}

/// The first byte marks a sector as bootable, but a disk formatted on a PC has that mark too, with the PC's code.
pub fn has_boot_code(sector: &[u8; SECTOR_SIZE]) -> bool {
    let first_opcode = sector[usize::from(BOOT_CODE - BOOT_SECTOR)];
    matches!(sector[0], 0xEB | 0xE9) && (first_opcode != 0 || (!sector.ends_with(&[0x55, 0xAA]) && sector[0x1F] != 0))
}

fn boot_sector<D: Image>(fat: &Fat<D>) -> [u8; SECTOR_SIZE] {
    let mut sector = [0; SECTOR_SIZE];
    fat.image.read_at(0, &mut sector);
    sector
}

/// The original disk ROM runs a PC's boot code as if it were the Z80's.
pub fn has_pc_boot_sector<D: Image>(fat: &Fat<D>) -> bool {
    let sector = boot_sector(fat);
    matches!(sector[0], 0xEB | 0xE9) && sector.ends_with(&[0x55, 0xAA]) && !has_boot_code(&sector)
}

/// The original BASIC ends a listing's line only at a carriage return.
pub fn has_unix_listing<D: Image>(fat: &Fat<D>) -> bool {
    let mut listings = fat.entries(ROOT).take(256).filter(|file| kind(fat, file) == Some(Program::Basic));
    listings.any(|file| {
        let mut head = [0; SECTOR_SIZE];
        fat.read(&file, 0, &mut head).is_ok() && head[0] != TOKENISED && head.contains(&b'\n') && !head.contains(&b'\r')
    })
}

/// Whether the file is there and says that it is the system's own, or `None` if it is not there.
fn is_genuine<D: Image>(fat: &Fat<D>, name: &Name, banner: &[u8]) -> Option<bool> {
    let (file, mut bytes) = (fat.find(ROOT, name)?, [0; 0x2000]);
    Some(fat.read(&file, 0, &mut bytes).is_ok_and(|length| contains(&bytes[..length], banner)))
}

/// Some games start by having their loader pose as the command interpreter.
pub fn has_foreign_command<D: Image>(fat: &Fat<D>) -> bool {
    is_genuine(fat, &COMMAND_COM, b"COMMAND version") == Some(false)
}

/// Whether the original disk ROM would start MSX-DOS from this disk.
pub fn has_system_files<D: Image>(fat: &Fat<D>) -> bool {
    is_genuine(fat, &MSXDOS_SYS, b"MSX-DOS version") == Some(true) && fat.find(ROOT, &COMMAND_COM).is_some()
}

/// Whether the original MSX-DOS 2 would start from this disk.
pub fn has_dos_2_files<D: Image>(fat: &Fat<D>) -> bool {
    DOS_2_FILES.iter().all(|name| fat.find(ROOT, name).is_some())
}

pub fn boot<D: Image>(fat: &Fat<D>) -> Boot {
    const RETURNS: [[u8; 2]; 2] = [[0xD0, 0xC9], [0xD8, 0xC9]];
    let sector = boot_sector(fat);
    let code = &sector[usize::from(BOOT_CODE - BOOT_SECTOR)..];
    let loads_system = contains(&sector, &MSXDOS_SYS.0);
    let runs = has_boot_code(&sector) && code[0] != 0xC9 && !RETURNS.iter().any(|empty| code.starts_with(empty));
    let has = |name: &Name| fat.find(ROOT, name).is_some();
    if runs && (!loads_system || is_genuine(fat, &MSXDOS_SYS, b"MSX-DOS version") == Some(false)) {
        Boot::Own
    } else if has_system_files(fat)
        || (has_dos_2_files(fat) && (has(&AUTOEXEC_BAT) || !has(&AUTOEXEC_BAS)))
        || (!has(&AUTOEXEC_BAS) && fat.entries(ROOT).any(|file| kind(fat, &file) == Some(Program::Dos)))
    {
        Boot::Dos
    } else {
        Boot::Basic
    }
}

pub fn kind<D: Image>(fat: &Fat<D>, file: &Entry) -> Option<Program> {
    let mut head = [0; 64];
    let length = fat.read(file, 0, &mut head).ok().filter(|_| file.is_file())?;
    let word = |at: usize| u16::from_le_bytes([head[at], head[at + 1]]);
    let text = head[..length].trim_ascii_start();
    let after_number = text.iter().position(|byte| !byte.is_ascii_digit() && *byte != b' ').filter(|&at| at > 0);
    match (file.name.extension(), head[0]) {
        (b"COM", _) if file.name.stem().starts_with(b"COMMAND") => None,
        (b"COM" | b"BAT", _) => Some(Program::Dos),
        // The first line's link points just beyond it, into RAM.
        (_, TOKENISED) if length > 6 && word(1) >= 0x8006 && word(1) != 0xFFFF && word(3) < 65_530 => {
            Some(Program::Basic)
        }
        // Pictures have this header too, but load from address 0 of video RAM.
        (_, BINARY) if word(1) >= 0x8000 && (word(1)..=word(3)).contains(&word(5)) => Some(Program::Binary),
        (b"BAS" | b"ASC" | b"LDR" | b"", _) => after_number
            .filter(|&at| text[at].is_ascii_alphabetic() || b"'?_".contains(&text[at]))
            .map(|_| Program::Basic),
        _ => None,
    }
}

/// The programs that no other on the disk loads, the likeliest first.
pub fn programs<D: Image>(fat: &Fat<D>) -> Vec<Entry> {
    const LIKELY_NAMES: [&[u8]; 7] = [b"AUTOEXEC", b"START", b"MENU", b"LOAD", b"RUN", b"MAIN", b"GAME"];
    let files: Vec<_> = fat.entries(ROOT).filter(Entry::is_file).take(256).collect();
    let mut all: Vec<_> = files.iter().filter_map(|file| Some((*file, kind(fat, file)?))).collect();
    if all.iter().any(|&(_, kind)| kind != Program::Binary) {
        all.retain(|&(_, kind)| kind != Program::Binary);
    }
    let loaded: Vec<Vec<Name>> = all.iter().map(|(file, _)| mentions(fat, file, &files)).collect();
    let is_loaded = |name: &Name| loaded.iter().any(|names| names.contains(name));
    // Programs that load one another in a ring are all possible starts.
    let ring = all.iter().all(|(file, _)| is_loaded(&file.name));
    let roots = all.iter().enumerate().filter(|(_, (file, _))| ring || !is_loaded(&file.name));
    let ranked = roots.map(|(at, (file, _))| {
        let rank =
            LIKELY_NAMES.iter().position(|name| file.name.stem().starts_with(name)).unwrap_or(LIKELY_NAMES.len());
        (rank, loaded[at].is_empty(), file.index, at)
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort();
    ranked.into_iter().map(|(.., at)| all[at].0).collect()
}

/// The other files that a program names: in quotes for BASIC, as commands for a batch file.
fn mentions<D: Image>(fat: &Fat<D>, program: &Entry, files: &[Entry]) -> Vec<Name> {
    let is_batch = program.name.extension() == b"BAT";
    let bytes = fat.read_all(program).ok().filter(|_| program.name.extension() != b"COM").unwrap_or_default();
    let pieces = bytes
        .split(|byte| if is_batch { byte.is_ascii_whitespace() } else { matches!(byte, b'"' | 0 | b'\r' | b'\n') });
    let named: Vec<_> = pieces
        .filter(|piece| piece.len() <= 14)
        .filter_map(|piece| Name::parse(piece.rsplit(|&b| b == b':').next()?))
        .collect();
    let is_named = |file: &Name| named.iter().any(|name| name == file || (is_batch && name.stem() == file.stem()));
    files.iter().map(|file| file.name).filter(|name| *name != program.name && is_named(name)).collect()
}

/// Whether a loader looks how far down the disk system reaches, or tells the player to restart with Ctrl held.
fn insists_on_one_drive(code: &[u8]) -> bool {
    const LOAD_HL: u8 = 0x2A;
    const LOAD_A: u8 = 0x3A;
    let [low, high] = DOSHIM.to_le_bytes();
    let reads_top = code.windows(3).any(|load| load == [LOAD_HL, low, high] || load == [LOAD_A, low + 1, high]);
    reads_top || (contains(code, b"CTRL") && contains(code, b"RESET"))
}

/// One drive leaves BASIC the most memory, and puts its stack just above E000h. Games converted from cartridges keep
/// their variables there, and work only with two drives, where that is a disk buffer.
pub fn wants_two_drives<D: Image>(fat: &Fat<D>) -> bool {
    const SEVERAL: usize = 6;
    let binaries = fat.entries(ROOT).take(256).filter(|file| kind(fat, file) == Some(Program::Binary));
    let mut stores = Vec::new();
    for code in binaries.filter_map(|file| fat.read_all(&file).ok()) {
        let is_too_high = code.get(3..5).is_some_and(|last| u16::from_le_bytes([last[0], last[1]]) > BASIC_TOP_2);
        if is_too_high || insists_on_one_drive(&code) {
            return false;
        }
        // LD (nn),A and LD (nn),HL.
        let targets = code
            .windows(3)
            .filter(|store| matches!(store[0], 0x32 | 0x22))
            .map(|store| u16::from_le_bytes([store[1], store[2]]));
        stores.extend(targets.filter(|target| (0xE000..BASIC_TOP).contains(target)));
    }
    stores.sort();
    stores.dedup();
    // Pictures and other data add a chance match for every few thousand bytes, but not to neighbouring addresses.
    stores.windows(2).filter(|pair| pair[1] - pair[0] <= 2).count() >= SEVERAL
}
