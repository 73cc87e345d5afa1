//! The documented 6502 instructions as a monitor shows and reads them.

use std::fmt::Write;

use arrayvec::{ArrayString, ArrayVec};

/// For each opcode, its mnemonic and the letter of its mode.
const OPCODES: &str = "\
    BRK- ORAX ???- ???- ???- ORAz ASLz ???- PHP- ORA# ASL- ???- ???- ORAa ASLa ???- \
    BPLr ORAY ???- ???- ???- ORAx ASLx ???- CLC- ORAw ???- ???- ???- ORAv ASLv ???- \
    JSRa ANDX ???- ???- BITz ANDz ROLz ???- PLP- AND# ROL- ???- BITa ANDa ROLa ???- \
    BMIr ANDY ???- ???- ???- ANDx ROLx ???- SEC- ANDw ???- ???- ???- ANDv ROLv ???- \
    RTI- EORX ???- ???- ???- EORz LSRz ???- PHA- EOR# LSR- ???- JMPa EORa LSRa ???- \
    BVCr EORY ???- ???- ???- EORx LSRx ???- CLI- EORw ???- ???- ???- EORv LSRv ???- \
    RTS- ADCX ???- ???- ???- ADCz RORz ???- PLA- ADC# ROR- ???- JMPi ADCa RORa ???- \
    BVSr ADCY ???- ???- ???- ADCx RORx ???- SEI- ADCw ???- ???- ???- ADCv RORv ???- \
    ???- STAX ???- ???- STYz STAz STXz ???- DEY- ???- TXA- ???- STYa STAa STXa ???- \
    BCCr STAY ???- ???- STYx STAx STXy ???- TYA- STAw TXS- ???- ???- STAv ???- ???- \
    LDY# LDAX LDX# ???- LDYz LDAz LDXz ???- TAY- LDA# TAX- ???- LDYa LDAa LDXa ???- \
    BCSr LDAY ???- ???- LDYx LDAx LDXy ???- CLV- LDAw TSX- ???- LDYv LDAv LDXw ???- \
    CPY# CMPX ???- ???- CPYz CMPz DECz ???- INY- CMP# DEX- ???- CPYa CMPa DECa ???- \
    BNEr CMPY ???- ???- ???- CMPx DECx ???- CLD- CMPw ???- ???- ???- CMPv DECv ???- \
    CPX# SBCX ???- ???- CPXz SBCz INCz ???- INX- SBC# NOP- ???- CPXa SBCa INCa ???- \
    BEQr SBCY ???- ???- ???- SBCx INCx ???- SED- SBCw ???- ???- ???- SBCv INCv ???- ";
const RELATIVE: u8 = b'r';

/// The text before the operand, its bytes, and the text after it.
fn form(mode: u8) -> (&'static str, usize, &'static str) {
    match mode {
        b'#' => (" #$", 1, ""),
        b'z' | RELATIVE => (" $", 1, ""),
        b'x' => (" $", 1, ",X"),
        b'y' => (" $", 1, ",Y"),
        b'X' => (" ($", 1, ",X)"),
        b'Y' => (" ($", 1, "),Y"),
        b'a' => (" $", 2, ""),
        b'v' => (" $", 2, ",X"),
        b'w' => (" $", 2, ",Y"),
        b'i' => (" ($", 2, ")"),
        _ => ("", 0, ""),
    }
}

/// The instruction that begins with `bytes` at the address `at`, and its length.
pub fn decode(at: u16, [opcode, low, high]: [u8; 3]) -> (ArrayString<16>, usize) {
    let (mnemonic, mode) = OPCODES[5 * usize::from(opcode)..][..4].split_at(3);
    let (mode, mut text) = (mode.as_bytes()[0], ArrayString::new());
    let (before, size, after) = form(mode);
    let (operand, digits) = match mode {
        RELATIVE => (at.wrapping_add(2).wrapping_add_signed((low as i8).into()), 4),
        _ => (u16::from_le_bytes([low, if size == 2 { high } else { 0 }]), 2 * size),
    };
    text.push_str(mnemonic);
    if size != 0 {
        write!(text, "{before}{operand:0digits$X}{after}").ok();
    }
    (text, 1 + size)
}

/// The instruction that [`decode`] shows as `text`, which has no blanks.
pub fn encode(at: u16, text: &[u8]) -> Option<ArrayVec<u8, 3>> {
    let digits =
        text.split(|&code| code == b'$').nth(1).unwrap_or(b"0").split(|code| !code.is_ascii_hexdigit()).next()?;
    let operand = u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?;
    let ([low, high], offset) = (operand.to_le_bytes(), operand.wrapping_sub(at).wrapping_sub(2) as u8);
    (0..=u8::MAX).flat_map(|opcode| [[opcode, low, high], [opcode, offset, 0]]).find_map(|bytes| {
        let (shown, length) = decode(at, bytes);
        let is_it = !shown.starts_with('?') && shown.bytes().filter(|&code| code != b' ').eq(text.iter().copied());
        is_it.then(|| bytes.into_iter().take(length).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::{decode, encode};

    #[test]
    fn each_of_the_151_instructions_is_read_as_it_is_shown() {
        let known = (0..=u8::MAX).map(|opcode| [opcode, 0xF0, 0x12]).filter(|&bytes| &decode(0x3000, bytes).0 != "???");
        assert_eq!(known.clone().count(), 151);
        for bytes in known {
            let (text, length) = decode(0x3000, bytes);
            assert_eq!(encode(0x3000, text.replace(' ', "").as_bytes()).unwrap()[..], bytes[..length], "{text}");
        }
        assert_eq!(&decode(0x3000, [0xD0, 0xF0, 0]).0, "BNE $2FF2");
        assert_eq!(encode(0x3000, b"BNE$4000"), None);
    }
}
