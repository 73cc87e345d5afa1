//! Cheats in POKE form: `POKE 49152,3`, `&HC000,3 + $C001,$FF`, or `1234:0010,9` for a PC's segment and offset.

use std::collections::BTreeMap;

use crate::machine::Machine;
use crate::media::Refusal;

#[derive(Default)]
pub struct Cheats(BTreeMap<u32, Vec<(u32, u8)>>);

impl Cheats {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn set(&mut self, index: u32, enabled: bool, code: &str) -> Result<(), Refusal> {
        self.0.remove(&index);
        if enabled {
            let refusal = || Refusal::new("it is not in POKE form", "write it as POKE 49152,3 or &HC000,3+&HC001,0");
            self.0.insert(index, parse(code).ok_or_else(refusal)?);
        }
        Ok(())
    }

    /// Poked before every frame, so a counter stays put.
    pub fn apply(&self, machine: &mut dyn Machine) {
        self.0.values().flatten().for_each(|&(address, value)| machine.poke(address, value));
    }
}

fn parse(code: &str) -> Option<Vec<(u32, u8)>> {
    let code = code.to_ascii_uppercase().replace("POKE", "+");
    let pokes = code.split(['+', ';', '\n']).map(|poke| poke.trim().trim_matches(':')).filter(|poke| !poke.is_empty());
    pokes.map(address_and_value).collect::<Option<Vec<_>>>().filter(|pokes| !pokes.is_empty())
}

/// With a comma or a blank between them.
pub fn address_and_value(text: &str) -> Option<(u32, u8)> {
    let (place, value) = text.split_once(',').or_else(|| text.split_once(' '))?;
    Some((address(place)?, number(value)?.try_into().ok()?))
}

pub fn address(text: &str) -> Option<u32> {
    match text.split_once(':') {
        Some((segment, offset)) => Some(hex_word(segment)? * 16 + hex_word(offset)?),
        None => number(text),
    }
}

fn hex_word(text: &str) -> Option<u32> {
    u16::from_str_radix(text.trim(), 16).ok().map(u32::from)
}

fn number(text: &str) -> Option<u32> {
    let text = text.trim().to_ascii_uppercase();
    match ["&H", "$", "0X"].iter().find_map(|prefix| text.strip_prefix(prefix)).or(text.strip_suffix('H')) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        // BASIC writes the upper half of memory as negative numbers.
        None => text.parse().ok().or_else(|| text.parse::<i16>().ok().map(|negative| u32::from(negative as u16))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_poke_is_read() {
        for code in
            ["POKE 49152,3:POKE &HC001,255", "poke$c000, 3+0xC001,$ff", "-16384,3;0C00:0001,255", "49152 3+49153 255"]
        {
            assert_eq!(parse(code), Some(vec![(0xC000, 3), (0xC001, 255)]), "{code}");
        }
        for code in ["", "49152", "49152,256", "SXIOPO"] {
            assert_eq!(parse(code), None, "{code}");
        }
    }
}
