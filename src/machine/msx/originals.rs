//! The original ROMs, known by their CRC32s.

use super::config::Model;
use crate::machine::originals::{Original, Roms};
use crate::state::state_struct;

/// A machine's system software.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RomSet {
    pub main: Original,
    /// The MSX2's sub-ROM.
    pub sub: Option<Original>,
    pub disk: Option<Original>,
    /// The original BASIC's CALL MUSIC lies in this ROM, but games do as well with ours.
    pub music: Option<Original>,
}
state_struct!(RomSet { main, sub, disk, music });

/// A set, and the country that it was made for.
#[derive(Clone, Copy)]
pub struct Found {
    pub roms: RomSet,
    pub japanese: bool,
    pub hz50: bool,
}

struct Known {
    model: Model,
    japanese: bool,
    main: &'static [u32],
    sub: &'static [u32],
}

const KNOWN: &[Known] = &[
    Known { model: Model::Msx1, japanese: false, main: &[0xA317_E6B4, 0x94EE_12F3], sub: &[] },
    Known { model: Model::Msx1, japanese: true, main: &[0x0711_35E0], sub: &[] },
    Known { model: Model::Msx2, japanese: false, main: &[0x6CDA_F3A5], sub: &[0x6623_7ECF] },
    Known { model: Model::Msx2, japanese: true, main: &[0x9B3E_7B97], sub: &[0x43E7_A7FC] },
    Known { model: Model::Msx2Plus, japanese: true, main: &[0x1977_1608, 0x0087_0134], sub: &[0xB8BA_44D3] },
];

/// Disk ROMs that drive a WD2793 wired as ours is.
const DISK: &[u32] = &[0xCA33_07D3, 0x721F_61DF];

const MUSIC: &[u32] = &[0x456E_494E];

/// A whole set for this model, in the given language or else in either.
pub fn find(roms: &dyn Roms, model: Model, japanese: Option<bool>, drive: bool, music: bool) -> Option<Found> {
    /// In the main ROM, which says what television it was made for.
    const REGION_BYTE: usize = 0x2B;
    const FIFTY_HERTZ: u8 = 0x80;
    let disk = if drive { Some(roms.find(0x4000, DISK)?) } else { None };
    let music = if music { roms.find(0x4000, MUSIC) } else { None };
    for known in KNOWN {
        if known.model != model || japanese.is_some_and(|wish| wish != known.japanese) {
            continue;
        }
        let sub = roms.find(0x4000, known.sub);
        if let Some(main) = roms.find(0x8000, known.main)
            && (sub.is_some() || known.sub.is_empty())
        {
            let hz50 = roms.get(main)?[REGION_BYTE] & FIFTY_HERTZ != 0;
            return Some(Found { roms: RomSet { main, sub, disk, music }, japanese: known.japanese, hz50 });
        }
    }
    None
}

/// The MSX-DOS 2 cartridge.
pub fn dos_2(roms: &dyn Roms) -> Option<Original> {
    roms.find(0x1_0000, &[0x1C43_0991])
}

/// With both JIS levels, or else the first alone.
pub fn kanji(roms: &dyn Roms) -> Option<Original> {
    roms.find(0x4_0000, &[0x1F64_06FB]).or_else(|| roms.find(0x2_0000, &[0xC965_1B32]))
}
