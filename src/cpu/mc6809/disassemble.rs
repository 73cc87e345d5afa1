//! Instructions as text. An opcode's high digit gives its mode and its register, and the low one its operation.

const UNARY: [&str; 16] =
    ["NEG", "", "", "COM", "LSR", "", "ROR", "ASR", "ASL", "ROL", "DEC", "", "INC", "TST", "JMP", "CLR"];
const BRANCHES: [&str; 16] =
    ["BRA", "BRN", "BHI", "BLS", "BCC", "BCS", "BNE", "BEQ", "BVC", "BVS", "BPL", "BMI", "BGE", "BLT", "BGT", "BLE"];
const ON_A: [&str; 16] = [
    "SUBA", "CMPA", "SBCA", "SUBD", "ANDA", "BITA", "LDA", "STA", "EORA", "ADCA", "ORA", "ADDA", "CMPX", "JSR", "LDX",
    "STX",
];
const ON_B: [&str; 16] = [
    "SUBB", "CMPB", "SBCB", "ADDD", "ANDB", "BITB", "LDB", "STB", "EORB", "ADCB", "ORB", "ADDB", "LDD", "STD", "LDU",
    "STU",
];
const PAIRED: [&str; 16] = ["D", "X", "Y", "U", "S", "PC", "?", "?", "A", "B", "CC", "DP", "?", "?", "?", "?"];

#[derive(Clone, Copy)]
enum Mode {
    Inherent,
    Byte,
    Word,
    Direct,
    Indexed,
    Extended,
    Short,
    Long,
    Pair,
    /// With the name of the other stack's pointer.
    List(&'static str),
}

/// The instruction that begins with `bytes` at the address `at`, and its length.
pub fn disassemble(at: u16, bytes: [u8; 5]) -> (String, usize) {
    let page = if matches!(bytes[0], 0x10 | 0x11) { bytes[0] } else { 0 };
    let used = 1 + usize::from(page != 0);
    let (name, mode) = operation(page, bytes[used - 1]);
    if name.is_empty() {
        return (format!("FCB ${:02X}", bytes[0]), 1);
    }
    let (byte, word) = (bytes[used], u16::from_be_bytes([bytes[used], bytes[used + 1]]));
    let next = |size: usize| at.wrapping_add((used + size) as u16);
    let (operand, size) = match mode {
        Mode::Inherent => return (name, used),
        Mode::Byte => (format!("#${byte:02X}"), 1),
        Mode::Word => (format!("#${word:04X}"), 2),
        Mode::Direct => (format!("<${byte:02X}"), 1),
        Mode::Extended => (format!("${word:04X}"), 2),
        Mode::Short => (format!("${:04X}", next(1).wrapping_add_signed((byte as i8).into())), 1),
        Mode::Long => (format!("${:04X}", next(2).wrapping_add(word)), 2),
        Mode::Pair => (format!("{},{}", PAIRED[usize::from(byte >> 4)], PAIRED[usize::from(byte & 15)]), 1),
        Mode::List(other) => {
            let names = ["CC", "A", "B", "DP", "X", "Y", other, "PC"];
            ((0..8).filter(|bit| byte >> bit & 1 != 0).map(|bit| names[bit]).collect::<Vec<_>>().join(","), 1)
        }
        Mode::Indexed => indexed(next(1), byte, [bytes[used + 1], bytes[used + 2]]),
    };
    (format!("{name} {operand}"), used + size)
}

fn operation(page: u8, opcode: u8) -> (String, Mode) {
    let low = usize::from(opcode & 15);
    let (name, mode) = match (page, opcode) {
        (0, 0x00..=0x0F) => (UNARY[low], Mode::Direct),
        (0, 0x12) => ("NOP", Mode::Inherent),
        (0, 0x13) => ("SYNC", Mode::Inherent),
        (0, 0x16) => ("LBRA", Mode::Long),
        (0, 0x17) => ("LBSR", Mode::Long),
        (0, 0x19) => ("DAA", Mode::Inherent),
        (0, 0x1A) => ("ORCC", Mode::Byte),
        (0, 0x1C) => ("ANDCC", Mode::Byte),
        (0, 0x1D) => ("SEX", Mode::Inherent),
        (0, 0x1E) => ("EXG", Mode::Pair),
        (0, 0x1F) => ("TFR", Mode::Pair),
        (0, 0x20..=0x2F) => (BRANCHES[low], Mode::Short),
        (0x10, 0x21..=0x2F) => return (format!("L{}", BRANCHES[low]), Mode::Long),
        (0, 0x30..=0x33) => (["LEAX", "LEAY", "LEAS", "LEAU"][low], Mode::Indexed),
        (0, 0x34..=0x37) => (["PSHS", "PULS", "PSHU", "PULU"][low - 4], Mode::List(if low < 6 { "U" } else { "S" })),
        (0, 0x3C) => ("CWAI", Mode::Byte),
        (0, 0x39..=0x3F) => (["RTS", "ABX", "RTI", "", "MUL", "", "SWI"][low - 9], Mode::Inherent),
        (_, 0x3F) => (if page == 0x10 { "SWI2" } else { "SWI3" }, Mode::Inherent),
        (0, 0x40..=0x5F) if !matches!(UNARY[low], "" | "JMP") => {
            return (format!("{}{}", UNARY[low], if opcode < 0x50 { 'A' } else { 'B' }), Mode::Inherent);
        }
        (0, 0x60..=0x6F) => (UNARY[low], Mode::Indexed),
        (0, 0x70..=0x7F) => (UNARY[low], Mode::Extended),
        (0, 0x8D) => ("BSR", Mode::Short),
        (_, 0x80..) => {
            let immediate = if matches!(low, 3 | 12..) { Mode::Word } else { Mode::Byte };
            (
                with_register(page, opcode),
                [immediate, Mode::Direct, Mode::Indexed, Mode::Extended][usize::from(opcode >> 4 & 3)],
            )
        }
        _ => ("", Mode::Inherent),
    };
    (name.into(), mode)
}

fn with_register(page: u8, opcode: u8) -> &'static str {
    match (page, opcode & 0x4F) {
        (0, low @ ..0x40) => ON_A[usize::from(low)],
        (0, low) => ON_B[usize::from(low & 15)],
        (0x10, 0x03) => "CMPD",
        (0x10, 0x0C) => "CMPY",
        (0x10, 0x0E) => "LDY",
        (0x10, 0x0F) => "STY",
        (0x10, 0x4E) => "LDS",
        (0x10, 0x4F) => "STS",
        (0x11, 0x03) => "CMPU",
        (0x11, 0x0C) => "CMPS",
        _ => "",
    }
}

/// `after` is the address after the postbyte. Returns the operand and its size.
fn indexed(after: u16, postbyte: u8, more: [u8; 2]) -> (String, usize) {
    let (base, byte, word) =
        (["X", "Y", "U", "S"][usize::from(postbyte >> 5 & 3)], more[0] as i8, u16::from_be_bytes(more));
    if postbyte < 0x80 {
        return (format!("{},{base}", (postbyte << 3) as i8 >> 3), 1);
    }
    let (text, size) = match postbyte & 15 {
        0 => (format!(",{base}+"), 1),
        1 => (format!(",{base}++"), 1),
        2 => (format!(",-{base}"), 1),
        3 => (format!(",--{base}"), 1),
        4 => (format!(",{base}"), 1),
        5 => (format!("B,{base}"), 1),
        6 => (format!("A,{base}"), 1),
        8 => (format!("{byte},{base}"), 2),
        9 => (format!("${word:04X},{base}"), 3),
        11 => (format!("D,{base}"), 1),
        12 => (format!("${:04X},PCR", after.wrapping_add(1).wrapping_add_signed(byte.into())), 2),
        13 => (format!("${:04X},PCR", after.wrapping_add(2).wrapping_add(word)), 3),
        15 => (format!("${word:04X}"), 3),
        _ => ("?".into(), 1),
    };
    (if postbyte & 0x10 != 0 { format!("[{text}]") } else { text }, size)
}

#[cfg(test)]
#[test]
fn each_kind_of_instruction_reads_as_it_is_written() {
    for (bytes, text, length) in [
        ([0xCC, 0x12, 0x34, 0, 0], "LDD #$1234", 3),
        ([0x10, 0xAF, 0x9F, 0xFB, 0xFA], "STY [$FBFA]", 5),
        ([0xA6, 0x1F, 0, 0, 0], "LDA -1,X", 2),
        ([0x34, 0x46, 0, 0, 0], "PSHS A,B,U", 2),
        ([0x10, 0x26, 0xFF, 0xFC, 0], "LBNE $4000", 4),
        ([0x1F, 0x8B, 0, 0, 0], "TFR A,DP", 2),
        ([0x5F, 0, 0, 0, 0], "CLRB", 1),
        ([0x14, 0, 0, 0, 0], "FCB $14", 1),
    ] {
        assert_eq!(disassemble(0x4000, bytes), (text.into(), length));
    }
}
