//! A machine-code program as cross-assemblers leave it: a LOADM file, or Motorola S-records.

use std::ops::Range;

use crate::media::Refusal;

const PIECE: u8 = 0x00;
const END: u8 = 0xFF;
const END_OF_FILE: u8 = 0x1A;

/// Memory as the program's pieces fill it. The gaps between them are zeros.
pub struct Program {
    memory: Vec<u8>,
    pub addresses: Range<usize>,
    entry: Option<u16>,
}

impl Program {
    fn new() -> Self {
        Self { memory: vec![0; 0x10000], addresses: 0..0, entry: None }
    }

    fn put(&mut self, address: usize, bytes: &[u8]) -> Option<()> {
        let end = address + bytes.len();
        self.memory.get_mut(address..end)?.copy_from_slice(bytes);
        if self.addresses.is_empty() {
            self.addresses = address..end;
        } else if !bytes.is_empty() {
            self.addresses = self.addresses.start.min(address)..self.addresses.end.max(end);
        }
        Some(())
    }

    /// `None` if the file is not one. F-BASIC writes one piece, and linkers several.
    pub fn from_loadm(mut file: &[u8]) -> Option<Self> {
        let mut program = Self::new();
        loop {
            let (&[kind, length_high, length_low, high, low], rest) = file.split_first_chunk()?;
            let (length, address) = (u16::from_be_bytes([length_high, length_low]), u16::from_be_bytes([high, low]));
            match (kind, length) {
                (PIECE, 1..) => {
                    let (bytes, rest) = rest.split_at_checked(length.into())?;
                    program.put(address.into(), bytes)?;
                    file = rest;
                }
                // A file that was copied from a disk is padded to whole sectors.
                (END, 0) if !program.addresses.is_empty() && rest.len() <= 256 => {
                    program.entry = Some(address);
                    return matches!(rest.first(), None | Some(&(END_OF_FILE | 0 | 0xFF))).then_some(program);
                }
                _ => return None,
            }
        }
    }

    pub fn from_s_records(text: &str) -> Result<Self, Refusal> {
        let mut program = Self::new();
        for (number, line) in (1..).zip(text.lines()) {
            let line = line.trim_matches(|c: char| c.is_whitespace() || c.is_control());
            if line.is_empty() {
                continue;
            }
            let fault = |what: &str| Refusal::damaged(format!("line {number} {what}"));
            let (kind, address, data) =
                s_record(line).ok_or_else(|| fault("is no S-record, or has a wrong checksum"))?;
            match kind {
                b'1'..=b'3' => program.put(address, &data).ok_or_else(|| fault("lies beyond the 6809's 64K"))?,
                // Assemblers write zero where the source names no entry.
                b'7'..=b'9' => program.entry = u16::try_from(address).ok().filter(|&entry| entry != 0),
                _ => {}
            }
        }
        if program.addresses.is_empty() { Err(Refusal::damaged("its S-records hold no code")) } else { Ok(program) }
    }

    /// The file that LOADM reads.
    pub fn loadm_file(&self) -> Vec<u8> {
        let (start, length) = (self.addresses.start as u16, self.addresses.len() as u16);
        let entry = self.entry.filter(|&entry| entry != 0).unwrap_or(start);
        let head = [&[PIECE][..], &length.to_be_bytes(), &start.to_be_bytes()].concat();
        [&head[..], &self.memory[self.addresses.clone()], &[END, 0, 0], &entry.to_be_bytes()].concat()
    }
}

/// The digit of its kind, its address and its data.
pub fn s_record(line: &str) -> Option<(u8, usize, Vec<u8>)> {
    let [b'S' | b's', kind, digits @ ..] = line.as_bytes() else { return None };
    let mut bytes = Vec::new();
    for pair in digits.chunks(2) {
        bytes.push(u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok()?);
    }
    let [count, ref fields @ .., _checksum] = bytes[..] else { return None };
    if usize::from(count) != bytes.len() - 1 || bytes.iter().fold(0, |sum: u8, &byte| sum.wrapping_add(byte)) != 0xFF {
        return None;
    }
    let address_size = match kind {
        b'0' | b'1' | b'5' | b'9' => 2,
        b'2' | b'6' | b'8' => 3,
        b'3' | b'7' => 4,
        _ => return None,
    };
    let (address, data) = fields.split_at_checked(address_size)?;
    Some((*kind, address.iter().fold(0, |all, &byte| all << 8 | usize::from(byte)), data.to_vec()))
}
