//! Instructions as text. An opcode is read as its three octal digits.

const REGISTERS: [&str; 8] = ["B", "C", "D", "E", "H", "L", "(HL)", "A"];
const PAIRS: [&str; 4] = ["BC", "DE", "HL", "SP"];
const CONDITIONS: [&str; 8] = ["NZ", "Z", "NC", "C", "PO", "PE", "P", "M"];
const ARITHMETIC: [&str; 8] = ["ADD A,", "ADC A,", "SUB ", "SBC A,", "AND ", "XOR ", "OR ", "CP "];

/// The instruction that begins with `bytes` at the address `at`, and its length.
pub fn disassemble(at: u16, bytes: [u8; 4]) -> (String, usize) {
    let index = match bytes[0] {
        0xDD => "IX",
        0xFD => "IY",
        0xCB => return (bits(bytes[1], REGISTERS[usize::from(bytes[1] & 7)]), 2),
        0xED => return with_operand(at, extended(bytes[1]), bytes, 2),
        opcode => return with_operand(at, plain(opcode), bytes, 1),
    };
    let offset = bytes[2] as i8;
    let indexed = format!("({index}{}{:02X}h)", if offset < 0 { '-' } else { '+' }, offset.unsigned_abs());
    match plain(bytes[1]) {
        _ if bytes[1] == 0xCB => (bits(bytes[3], &indexed), 4),
        _ if matches!(bytes[1], 0xDD | 0xED | 0xFD) => ("NOP".into(), 1),
        form if form.contains("(HL)") && !form.starts_with("JP") => {
            with_operand(at, form.replace("(HL)", &indexed), bytes, 3)
        }
        form if form.starts_with("EX DE") => (form, 2),
        form => {
            let (verb, operands) = form.split_once(' ').unwrap_or((&form, ""));
            let renamed = operands.split(',').map(|operand| match operand {
                "H" | "L" => format!("{index}{operand}"),
                _ => operand.replace("HL", index),
            });
            let form = format!("{verb} {}", renamed.collect::<Vec<_>>().join(","));
            with_operand(at, form.trim_end().into(), bytes, 2)
        }
    }
}

/// In a form, `w` stands for a word, `n` for a byte and `r` for a relative address.
fn with_operand(at: u16, form: String, bytes: [u8; 4], used: usize) -> (String, usize) {
    let byte = |n: usize| bytes.get(used + n).copied().unwrap_or(0);
    if form.contains('w') {
        (form.replace('w', &format!("{:04X}h", u16::from_le_bytes([byte(0), byte(1)]))), used + 2)
    } else if form.contains('n') {
        (form.replace('n', &format!("{:02X}h", byte(0))), used + 1)
    } else if form.contains('r') {
        let target = at.wrapping_add(used as u16 + 1).wrapping_add_signed((byte(0) as i8).into());
        (form.replace('r', &format!("{target:04X}h")), used + 1)
    } else {
        (form, used)
    }
}

fn digits(opcode: u8) -> (u8, usize, usize) {
    (opcode >> 6, usize::from(opcode >> 3 & 7), usize::from(opcode & 7))
}

fn plain(opcode: u8) -> String {
    let (x, y, z) = digits(opcode);
    let (register, pair, is_odd) = (REGISTERS[y], PAIRS[y / 2], y % 2 == 1);
    let stacked = if y / 2 == 3 { "AF" } else { pair };
    match (x, z) {
        (0, 0) if y >= 4 => format!("JR {},r", CONDITIONS[y - 4]),
        (0, 0) => ["NOP", "EX AF,AF'", "DJNZ r", "JR r"][y].into(),
        (0, 1) if is_odd => format!("ADD HL,{pair}"),
        (0, 1) => format!("LD {pair},w"),
        (0, 2) => format!("LD {}", ["(BC),A", "A,(BC)", "(DE),A", "A,(DE)", "(w),HL", "HL,(w)", "(w),A", "A,(w)"][y]),
        (0, 3) => format!("{} {pair}", if is_odd { "DEC" } else { "INC" }),
        (0, 4) => format!("INC {register}"),
        (0, 5) => format!("DEC {register}"),
        (0, 6) => format!("LD {register},n"),
        (0, _) => ["RLCA", "RRCA", "RLA", "RRA", "DAA", "CPL", "SCF", "CCF"][y].into(),
        (1, 6) if y == 6 => "HALT".into(),
        (1, _) => format!("LD {register},{}", REGISTERS[z]),
        (2, _) => format!("{}{}", ARITHMETIC[y], REGISTERS[z]),
        (_, 0) => format!("RET {}", CONDITIONS[y]),
        (_, 1) if is_odd => ["RET", "EXX", "JP (HL)", "LD SP,HL"][y / 2].into(),
        (_, 1) => format!("POP {stacked}"),
        (_, 2) => format!("JP {},w", CONDITIONS[y]),
        (_, 3) => ["JP w", "", "OUT (n),A", "IN A,(n)", "EX (SP),HL", "EX DE,HL", "DI", "EI"][y].into(),
        (_, 4) => format!("CALL {},w", CONDITIONS[y]),
        (_, 5) if is_odd => "CALL w".into(),
        (_, 5) => format!("PUSH {stacked}"),
        (_, 6) => format!("{}n", ARITHMETIC[y]),
        _ => format!("RST {:02X}h", 8 * y),
    }
}

fn bits(opcode: u8, operand: &str) -> String {
    match digits(opcode) {
        (0, y, _) => format!("{} {operand}", ["RLC", "RRC", "RL", "RR", "SLA", "SRA", "SLL", "SRL"][y]),
        (x, y, _) => format!("{} {y},{operand}", ["BIT", "RES", "SET"][usize::from(x - 1)]),
    }
}

fn extended(opcode: u8) -> String {
    const BLOCKS: [[&str; 4]; 4] = [
        ["LDI", "CPI", "INI", "OUTI"],
        ["LDD", "CPD", "IND", "OUTD"],
        ["LDIR", "CPIR", "INIR", "OTIR"],
        ["LDDR", "CPDR", "INDR", "OTDR"],
    ];
    let (x, y, z) = digits(opcode);
    let (pair, is_odd) = (PAIRS[y / 2], y % 2 == 1);
    match (x, z) {
        (1, 0) => format!("IN {},(C)", if y == 6 { "F" } else { REGISTERS[y] }),
        (1, 1) => format!("OUT (C),{}", if y == 6 { "0" } else { REGISTERS[y] }),
        (1, 2) => format!("{} HL,{pair}", if is_odd { "ADC" } else { "SBC" }),
        (1, 3) if is_odd => format!("LD {pair},(w)"),
        (1, 3) => format!("LD (w),{pair}"),
        (1, 4) => "NEG".into(),
        (1, 5) => if y == 1 { "RETI" } else { "RETN" }.into(),
        (1, 6) => format!("IM {}", [0, 0, 1, 2][y % 4]),
        (1, _) => ["LD I,A", "LD R,A", "LD A,I", "LD A,R", "RRD", "RLD", "NOP", "NOP"][y].into(),
        (2, ..4) if y >= 4 => BLOCKS[y - 4][z].into(),
        _ => "NOP".into(),
    }
}

#[cfg(test)]
#[test]
fn each_kind_of_instruction_reads_as_it_is_written() {
    for (bytes, text, length) in [
        ([0x21, 0x34, 0x12, 0], "LD HL,1234h", 3),
        ([0x18, 0xFE, 0, 0], "JR 4000h", 2),
        ([0xDD, 0x36, 0xFE, 0x07], "LD (IX-02h),07h", 4),
        ([0xFD, 0x66, 0x01, 0], "LD H,(IY+01h)", 3),
        ([0xDD, 0x26, 0x05, 0], "LD IXH,05h", 3),
        ([0xFD, 0xCB, 0x03, 0x7E], "BIT 7,(IY+03h)", 4),
        ([0xDD, 0xE9, 0, 0], "JP (IX)", 2),
        ([0xED, 0x5B, 0x00, 0xC0], "LD DE,(C000h)", 4),
        ([0xED, 0xB0, 0, 0], "LDIR", 2),
        ([0xFF, 0, 0, 0], "RST 38h", 1),
    ] {
        assert_eq!(disassemble(0x4000, bytes), (text.into(), length));
    }
}
