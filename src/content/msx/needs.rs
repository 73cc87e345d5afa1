//! Which model a program needs, and which language, from what its code does.
//!
//! Many MSX1 programs set the palette or the frame rate when they find themselves on an MSX2, so those prove nothing.

use super::{Plan, kana};
use crate::machine::msx::config::Model;

/// How much of a large ROM is searched. Its code comes first, and data only adds chance matches.
const SEARCHED: usize = 256 << 10;
const TOKENISED: u8 = 0xFF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// `None` while nothing was seen that shows it either way.
    pub model: Option<Model>,
    pub music: bool,
    pub japanese: bool,
}

impl Needs {
    pub fn and(self, other: Self) -> Self {
        Self {
            model: self.model.max(other.model),
            music: self.music || other.music,
            japanese: self.japanese || other.japanese,
        }
    }

    pub fn at_least(self, model: Model) -> Self {
        Self { model: self.model.max(Some(model)), ..self }
    }

    pub fn apply(self, mut plan: Plan) -> Plan {
        plan.found.model = self.model.unwrap_or(Model::Msx1);
        plan.found.music = self.music;
        plan.found.japanese = self.japanese.then_some(true);
        plan
    }

    /// A file of any kind on a disk. One of the later VDPs' registers proves nothing there: MSX1 programs set one back
    /// in case they are on an MSX2, or leave stray bits in a register's number, and many of them crash on an MSX2
    /// because they write to its subslot register.
    pub fn of_file(bytes: &[u8]) -> Self {
        match bytes.trim_ascii_start() {
            [TOKENISED, _, 0x80..=0xFE, ..] if bytes[0] == TOKENISED => Self::of_tokens(&bytes[1..]),
            [b'0'..=b'9', ..] if bytes.iter().take(40).all(|&byte| byte >= b' ' || b"\r\n\t".contains(&byte)) => {
                Self::of_text(bytes)
            }
            _ => Self::of_signs(bytes, true),
        }
    }

    /// Z80 code, with any data among it.
    pub fn of_code(bytes: &[u8]) -> Self {
        Self::of_signs(bytes, false)
    }

    fn of_signs(bytes: &[u8], doubts_lone_register: bool) -> Self {
        let bytes = &bytes[..bytes.len().min(SEARCHED)];
        let mut seen = Vec::new();
        for sign in bytes.windows(8).filter_map(sign) {
            if !seen.contains(&sign) {
                seen.push(sign);
            }
        }
        let later: Vec<_> = seen.iter().filter(|sign| sign.model > Model::Msx1).map(|sign| sign.what).collect();
        if let (true, &[lone @ ..REGISTERS]) = (doubts_lone_register, &later[..]) {
            seen.retain(|sign| sign.what != lone);
        }
        let weight = |model| seen.iter().filter(|sign| sign.model >= model).map(|sign| sign.weight).sum::<u32>();
        let model = Model::ALL.into_iter().rev().find(|&model| weight(model) >= SURE);
        Self { model, music: bytes.windows(4).any(|mark| mark == b"OPLL"), japanese: kana::is_in_code(bytes) }
    }

    /// A BASIC program as it lies in memory.
    pub fn of_tokens(mut program: &[u8]) -> Self {
        let mut text = Vec::new();
        while let [low, high, _, _, line @ ..] = program
            && low | high != 0
        {
            program = spell(line, &mut text);
            text.push(b'\n');
        }
        Self::of_text(&text)
    }

    /// A BASIC program as text, in the MSX's own character set.
    pub fn of_text(text: &[u8]) -> Self {
        let (mut code, mut words) = (Vec::new(), Vec::new());
        for line in text.split(|byte| b"\r\n".contains(byte)) {
            let mut remark = false;
            for (number, part) in line.split(|&byte| byte == b'"').enumerate() {
                let upper = part.to_ascii_uppercase();
                let end = (0..part.len()).find(|&at| upper[at] == b'\'' || upper[at..].starts_with(b"REM"));
                let end = if remark || number % 2 == 1 { Some(0) } else { end };
                code.extend(upper[..end.unwrap_or(part.len())].iter().filter(|&&byte| byte != b' '));
                words.extend(&part[end.unwrap_or(part.len())..]);
                remark |= number % 2 == 0 && end.is_some();
            }
            code.push(b':');
        }
        let has =
            |marks: &[&str]| marks.iter().any(|mark| code.windows(mark.len()).any(|found| found == mark.as_bytes()));
        let after = |mark: &[u8]| (0..code.len()).filter_map(|at| code[at..].strip_prefix(mark)).collect::<Vec<_>>();
        let highest = |keyword: &str| after(keyword.as_bytes()).into_iter().map(leading_number).max().unwrap_or(0);
        // A mode in a variable is the highest that is assigned to it or counted up to, if that is a mode at all.
        let modes = after(b"SCREEN").into_iter().take(32).flat_map(|rest| {
            let name = &rest[..rest.iter().take_while(|byte| byte.is_ascii_alphanumeric()).count().min(2)];
            let is_name = name.first().is_some_and(u8::is_ascii_alphabetic);
            let assigned = [&b":"[..], b"FOR"].into_iter().filter(move |_| is_name);
            let values = assigned.flat_map(move |before| after(&[before, name, b"="].concat()));
            values
                .flat_map(|value| [value, value.get(1..).and_then(|rest| rest.strip_prefix(b"TO")).unwrap_or_default()])
        });
        let mode = modes.map(leading_number).filter(|&mode| mode <= 12).fold(highest("SCREEN"), u32::max);
        // A program that asks which model it is on may use the MSX2's registers only there.
        let last_register = if has(&["PEEK(&H2D", "PEEK(45)", "ONERROR"]) { 10 } else { 8 };
        let music = has(&["CALLMUSIC", "_MUSIC"]);
        let later = [
            "COLOR=",
            "SETPAGE",
            "SETADJUST",
            "COPY(",
            "SETVIDEO",
            "SETBEEP",
            "GETTIME",
            "GETDATE",
            "COLORSPRITE",
            "VDP(-",
        ];
        let model = if mode >= 10 || has(&["SETSCROLL"]) || highest("VDP(") > 25 {
            Model::Msx2Plus
        } else if mode >= 4 || highest("WIDTH") > 40 || highest("VDP(") > last_register || music || has(&later) {
            Model::Msx2
        } else {
            Model::Msx1
        };
        Self { model: Some(model), music, japanese: kana::is_in_text(&words) }
    }
}

fn leading_number(text: &[u8]) -> u32 {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).take(3);
    digits.fold(0, |number, digit| number * 10 + u32::from(digit - b'0'))
}

/// Writes out as much of a tokenised line as [`Needs::of_text`] looks at, and returns what follows the line.
fn spell<'a>(mut line: &'a [u8], text: &mut Vec<u8>) -> &'a [u8] {
    #[rustfmt::skip]
    const KEYWORDS: [(u8, &str); 18] = [
        (0x8F, "REM"), (0xA0, "WIDTH"), (0xB2, "GET"), (0xBD, "COLOR"), (0xC5, "SCREEN"), (0xC8, "VDP"),
        (0xCA, "CALL"), (0xCB, "TIME"), (0xD2, "SET"), (0xD6, "COPY"), (0xEF, "="), (0x84, "REM"),
        (0x82, "FOR"), (0x95, "ON"), (0xA6, "ERROR"), (0xC7, "SPRITE"), (0xD9, "TO"), (0xF2, "-"),
    ];
    const PEEK: u8 = 0x97;
    let (mut quoted, mut remark) = (false, false);
    while let [byte @ 1..=0xFF, rest @ ..] = line {
        line = rest;
        quoted ^= *byte == b'"';
        let operand = match *byte {
            // DATA is text like a remark, up to the next statement.
            _ if quoted || remark => 0,
            0x0F | 0xFF => 1,
            0x0B..=0x0E | 0x1C => 2,
            0x1D => 4,
            0x1F => 8,
            _ => 0,
        };
        match (*byte, KEYWORDS.iter().find(|(token, _)| token == byte)) {
            (plain, _) if quoted || remark || (b' '..0x80).contains(&plain) => text.push(plain),
            (digit @ 0x11..=0x1A, _) => text.push(digit - 0x11 + b'0'),
            (0xFF, _) if line.first() == Some(&PEEK) => text.extend(b"PEEK"),
            (0x0C, _) => {
                text.extend(format!("&H{:X}", line.first_chunk().map_or(0, |&word| u16::from_le_bytes(word))).bytes())
            }
            (0x0F, _) => text.extend(line.first().unwrap_or(&0).to_string().bytes()),
            (_, Some((_, keyword))) => {
                text.extend(keyword.bytes());
                remark = *keyword == "REM";
            }
            _ => text.push(b'?'),
        }
        line = line.get(operand..).unwrap_or_default();
    }
    line.get(1..).unwrap_or_default()
}

/// Something in machine code that only makes sense on a certain model.
#[derive(PartialEq, Eq)]
struct Sign {
    model: Model,
    /// A register, a screen mode or a BIOS entry. Each counts once however often it is used.
    what: u16,
    weight: u32,
}

/// The weight of signs that settles it. Three bytes may match by chance, and weigh half as much.
const SURE: u32 = 2;
/// Signs below this number are the VDP's registers.
const REGISTERS: u16 = 0x40;

fn sign(code: &[u8]) -> Option<Sign> {
    const LD_BC: u8 = 0x01;
    const LD_C: u8 = 0x0E;
    const LD_A: u8 = 0x3E;
    const CALL: u8 = 0xCD;
    const JP: u8 = 0xC3;
    const OUT: u8 = 0xD3;
    const DI: u8 = 0xF3;
    const EI: u8 = 0xFB;
    const VDP_CONTROL: u8 = 0x99;
    const WRTVDP: u8 = 0x47;
    const CHGMOD: u8 = 0x5F;
    let register = |register: u8, weight| {
        let model = match register {
            0..=7 => Model::Msx1,
            // The VRAM bank, the status and register pointers, the interrupt line, scrolling and the commands.
            15 | 17 | 19 | 23 | 32..=46 => Model::Msx2,
            14 => return Some(Sign { model: Model::Msx2, what: 14, weight: 1 }),
            25..=27 => Model::Msx2Plus,
            _ => return None,
        };
        Some(Sign { model, what: register.into(), weight })
    };
    match *code {
        [LD_A, number @ 0x80..=0xBF, OUT, VDP_CONTROL, ..]
        | [LD_A, number @ 0x80..=0xBF, DI | EI, OUT, VDP_CONTROL, ..] => register(number & 0x3F, SURE),
        // OUT (C),A, in a program that takes the port from the BIOS.
        [0xED, 0x79, LD_A, number @ 0x80..=0xBF, 0xED, 0x79, ..] => register(number & 0x3F, SURE),
        [LD_BC, number, _, CALL | JP, WRTVDP, 0, ..] | [LD_C, number, CALL | JP, WRTVDP, 0, ..] => {
            register(number, SURE)
        }
        [LD_A, mode @ 0..=8, CALL | JP, CHGMOD, 0, ..] | [LD_A, mode @ 0..=8, 0xDD, 0x21, CHGMOD, 0, ..] => {
            Some(Sign {
                model: if mode >= 4 { Model::Msx2 } else { Model::Msx1 },
                what: REGISTERS + u16::from(mode),
                weight: SURE,
            })
        }
        // BIGFIL to NWRVRM, which reach all 128K of VRAM.
        [CALL, entry @ (0x6B | 0x6E | 0x71 | 0x74 | 0x77), 0x01, ..] => {
            Some(Sign { model: Model::Msx2, what: 0x100 + u16::from(entry), weight: 1 })
        }
        // The VRAM address is set, which shows at least that this code is not packed.
        [0xF6, 0x40, OUT, VDP_CONTROL, ..] | [CALL, 0x4D | 0x5C | 0x56, 0x00, ..] => {
            Some(Sign { model: Model::Msx1, what: u16::from_le_bytes([code[1], 2]), weight: 1 })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_code(code: &[u8]) -> Option<Model> {
        Needs::of_code(&[code, &[0; 8]].concat()).model
    }

    #[test]
    fn machine_code_shows_its_model() {
        assert_eq!(of_code(b"\x3E\x02\xCD\x5F\x00"), Some(Model::Msx1));
        assert_eq!(of_code(b"\x3E\x05\xCD\x5F\x00"), Some(Model::Msx2));
        assert_eq!(of_code(b"\x3E\x20\xD3\x99\x3E\x91\xD3\x99"), Some(Model::Msx2));
        assert_eq!(of_code(b"\x01\x1A\x00\xCD\x47\x00"), Some(Model::Msx2Plus));
        assert_eq!(of_code(b"\x3E\x81\xD3\x99\x3E\x90\xD3\x99\x3E\x89\xD3\x99"), Some(Model::Msx1));
        assert_eq!(of_code(b"\xCD\x71\x01"), None);
    }

    #[test]
    fn on_a_disk_one_later_register_proves_nothing() {
        let model = |code: &[u8]| Needs::of_file(&[b"\xFE", code, &[0; 8]].concat()).model;
        assert_eq!(model(b"\xAF\xD3\x99\x3E\x8F\xD3\x99"), None);
        assert_eq!(model(b"\x3E\x8F\xD3\x99\x3E\x91\xD3\x99"), Some(Model::Msx2));
        assert_eq!(model(b"\x3E\x05\xCD\x5F\x00"), Some(Model::Msx2));
    }

    #[test]
    fn basic_shows_its_model_as_text_and_as_tokens() {
        let model = |bytes: &[u8]| Needs::of_file(bytes).model.unwrap();
        assert_eq!(model(b"10 SCREEN 2:PRINT\"SCREEN 8\":' COLOR=(1,2,3,4)\r\n"), Model::Msx1);
        assert_eq!(model(b"10 A=1:SC=12:SCREEN SC"), Model::Msx2Plus);
        assert_eq!(model(b"10 FOR S=2 TO 8:SCREEN S:NEXT"), Model::Msx2);
        assert_eq!(model(b"10 A=1:S=2:SCREEN S:S=100"), Model::Msx1);
        assert_eq!(model(b"10 VDP(10)=0"), Model::Msx2);
        assert_eq!(model(b"10 IF PEEK(&H2D) THEN VDP(10)=0"), Model::Msx1);
        assert_eq!(model(b"10 screen 1:color = (1,2,3,4)"), Model::Msx2);
        assert_eq!(model(b"\xFF\x0B\x80\x0A\x00\x41\xEF\x1C\xC5\x16\x00\x00\x00"), Model::Msx1);
        assert_eq!(model(b"\xFF\x0B\x80\x0A\x00\xC5 \x16\x00\x00\x00"), Model::Msx2);
        assert_eq!(model(b"\xFF\x0B\x80\x0A\x00\xC5\x0F\x0C\x00\x00\x00"), Model::Msx2Plus);
    }

    #[test]
    fn words_in_kana_are_japanese_and_rows_of_graphics_are_not() {
        assert!(Needs::of_text(b"10 PRINT\"\xB9\xDE\xB0\xD1 \xB5\xB0\xCA\xDE\xB0\"").japanese);
        assert!(!Needs::of_text(b"10 PRINT\"\xC0\xDE\xDE\xDE\xDF\xDF\xC1\xDE\"").japanese);
    }
}
