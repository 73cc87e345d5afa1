//! Floppy images: their geometry, their file system if they have one, and whether they are meant to be booted.

use crate::media::fat::{Entry, Fat, Geometry, Image, ROOT};

pub use crate::media::hard_disk::SECTOR_SIZE;

pub const LARGEST: usize = size(FORMATS[FORMATS.len() - 1]);

/// Tracks, sides and sectors on a track, from the smallest disk to the largest.
const FORMATS: [(u16, u16, u16); 10] = [
    (40, 1, 8),
    (40, 1, 9),
    (40, 2, 8),
    (40, 2, 9),
    (40, 2, 10),
    (80, 2, 9),
    (80, 2, 15),
    (80, 2, 18),
    (80, 2, 21),
    (80, 2, 36),
];

const fn size((tracks, sides, sectors): (u16, u16, u16)) -> usize {
    (tracks * sides * sectors) as usize * SECTOR_SIZE
}

pub fn is_standard_size(length: usize) -> bool {
    FORMATS.into_iter().any(|format| size(format) == length)
}

/// Tracks, sides and sectors on a track. An image that was cut after its data is taken for a 1.44 MB disk.
pub fn format(image: &[u8]) -> (u16, u16, u16) {
    let stated = Geometry::from_boot_sector(&image[..image.len().min(SECTOR_SIZE)])
        .filter(|geometry| (1..=2).contains(&geometry.sides) && (1..64).contains(&geometry.track_sectors))
        .map(|geometry| (80, geometry.sides, geometry.track_sectors));
    FORMATS.into_iter().find(|&format| size(format) == image.len()).or(stated).unwrap_or((80, 2, 18))
}

/// The disks of DOS 1 are known by their media byte alone.
pub fn file_system<D: Image>(image: D) -> Option<Fat<D>> {
    Fat::open(image, |media| {
        let (sides, sectors) = (1 + u16::from(media & 1), if media & 2 == 0 { 9 } else { 8 });
        (media >= 0xFC).then(|| Geometry::floppy(media, 40, sides, sectors))
    })
}

/// The programs in the root folder.
pub fn programs(image: &[u8]) -> Vec<Entry> {
    let Some(fat) = file_system(image) else { return Vec::new() };
    let runs = |entry: &Entry| matches!(entry.name.extension(), b"COM" | b"EXE" | b"BAT");
    fat.entries(ROOT).filter(|entry| entry.is_file() && runs(entry) && entry.size > 0 && fat.is_sound(entry)).collect()
}

/// Whether the boot sector does more than look for DOS or say that there is none.
pub fn is_booter(image: &[u8]) -> bool {
    let sector = image[..image.len().min(SECTOR_SIZE)].to_ascii_lowercase();
    let says = |text: &str| sector.windows(text.len()).any(|window| window == text.as_bytes());
    if file_system(image).is_none() {
        return sector.iter().any(|&byte| byte != sector[0]);
    }
    let loads_dos = ["non-system", "not a bootable", "io      sys", "ibmbio", "kernel  sys", "ntldr", "bootmgr"];
    sector.windows(2).any(|code| code == [0xCD, 0x13]) && !loads_dos.into_iter().any(says)
}

/// Whether a PC's DOS formatted it, and it holds a program for one. An MSX's disks have the same file system, and
/// programs called .COM too.
pub fn is_from_a_pc(image: &[u8]) -> bool {
    let Some(fat) = file_system(image) else { return false };
    let calls_dos = |entry: &Entry| {
        let code = fat.read_all(entry).unwrap_or_default();
        let count = |call: &[u8]| code.windows(call.len()).filter(|bytes| *bytes == call).count();
        // INT 21h on a PC, and CALL 5 on a Z80.
        count(b"\xCD\x21") > count(b"\xCD\x05\0")
    };
    let mut entries: Vec<_> = fat.entries(ROOT).collect();
    for folder in entries.clone().iter().filter(|entry| !entry.is_file() && entry.cluster != ROOT).take(16) {
        entries.extend(fat.entries(folder.cluster).take(256));
    }
    let programs = entries.iter().filter(|entry| matches!(entry.name.extension(), b"COM" | b"EXE"));
    image[510..512] == [0x55, 0xAA] && programs.take(16).any(calls_dos)
}
