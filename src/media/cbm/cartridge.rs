//! Plus/4 cartridges, as .crt files or bare ROM dumps.

use std::ops::Range;

use crate::media::Refusal;

pub const SIGNATURE: &[u8] = b"PLUS4 CARTRIDGE ";
pub const ROM_SIZE: usize = 0x4000;
const CHIP_HEADER: usize = 16;

/// One ROM, or one bank of a larger one.
#[derive(Clone)]
pub struct Chip {
    /// The socket, 0 or 1, on a plain cartridge.
    pub bank: u16,
    /// At $C000 rather than $8000.
    pub high: bool,
    /// Where it lies in the file.
    pub bytes: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Cartridge {
    /// The address at which a write chooses the bank in the first socket.
    pub bank_register: Option<u16>,
    pub chips: Vec<Chip>,
}

impl Cartridge {
    /// A dump fills the low and high ROMs of the first socket, then those of the second.
    pub fn parse(file: &[u8]) -> Result<Self, Refusal> {
        if file.starts_with(SIGNATURE) {
            return Self::parse_crt(file);
        }
        if file.len() > 4 * ROM_SIZE {
            return Err(Refusal::new("a ROM dump above 64K needs bank switching", "convert it to a .crt file"));
        }
        let chip = |index: usize| {
            let bytes = index * ROM_SIZE..file.len().min((index + 1) * ROM_SIZE);
            Chip { bank: index as u16 / 2, high: index % 2 == 1, bytes }
        };
        Ok(Self { bank_register: None, chips: (0..file.len().div_ceil(ROM_SIZE)).map(chip).collect() })
    }

    fn parse_crt(file: &[u8]) -> Result<Self, Refusal> {
        let cut = || Refusal::damaged("the cartridge image is cut short");
        let number = |at: usize, size: usize| {
            let bytes = file.get(at..).and_then(|rest| rest.get(..size)).ok_or_else(cut)?;
            Ok::<_, Refusal>(bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
        };
        let bank_register = match number(0x16, 2)? {
            0 => None,
            1 => Some(0xFDFE),
            2 => Some(0xFDA0),
            3 => Some(0xFE00),
            other => {
                let cause = format!("cartridge type {other} is not emulated");
                return Err(Refusal::new(cause, "use a plain, Magic, Multi or 1 MB cartridge"));
            }
        };
        let (mut chips, mut at) = (Vec::new(), number(0x10, 4)?.max(0x40));
        while file.get(at..).is_some_and(|rest| rest.starts_with(b"CHIP")) {
            let (bank, address, size) = (number(at + 10, 2)? as u16, number(at + 12, 2)?, number(at + 14, 2)?);
            let start = at + CHIP_HEADER;
            at = start + size;
            if at > file.len() {
                return Err(cut());
            }
            for (index, from) in (start..at).step_by(ROM_SIZE).enumerate() {
                chips.push(Chip { bank, high: address >= 0xC000 || index > 0, bytes: from..at.min(from + ROM_SIZE) });
            }
        }
        if chips.is_empty() {
            Err(Refusal::damaged("the cartridge image holds no ROM"))
        } else {
            Ok(Self { bank_register, chips })
        }
    }
}

/// Whether a ROM has the mark that the KERNAL looks for.
pub fn is_marked(rom: &[u8]) -> bool {
    rom.get(7..10) == Some(b"CBM")
}
