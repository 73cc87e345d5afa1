//! The machine-language monitor that BRK and MONITOR lead to.
//!
//! Programs drive it through the key queue, to copy the font, so it moves the cursor just as the original does.

use crate::cpu::mos6502::instructions;

use std::io::Write;

use arrayvec::ArrayVec;

use super::rom::*;
use super::{editor, files};
use crate::machine::plus4::autostart::Autostart;
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::services::transfer;

const ROW_BYTES: u16 = 8;
/// A longer dump or list of finds would only scroll away.
const MOST_ROWS: usize = 24;
/// How far M and D go by themselves.
const DUMP_LENGTH: u16 = 12 * ROW_BYTES;
const LISTING_LENGTH: u16 = 21;
/// Where a file's name is kept for the KERNAL.
const NAME_BUFFER: u16 = 0x025D;
const MOVE_CYCLES: u32 = 130;
const FIRST_STACK: u8 = 0xF8;

/// The ROMs, unless a flag asks for the RAM under them.
fn look(g: &Guest, address: u16) -> u8 {
    if g.peek(MONITOR_SEES_RAM) >= 0x80 { g.peek(address) } else { g.bus.memory.read(address) }
}

fn say(g: &mut Guest, text: std::fmt::Arguments) -> u32 {
    let mut bytes = ArrayVec::<u8, 80>::new();
    bytes.write_fmt(text).ok();
    bytes.into_iter().map(|code| files::put(g, code)).sum()
}

pub fn enter(g: &mut Guest) {
    let broke = g.cpu.carry;
    let mut registers = [0; 7];
    if broke {
        registers[..6].iter_mut().rev().for_each(|register| *register = g.pull());
    }
    registers[6] = g.cpu.s.min(FIRST_STACK);
    g.store(MONITOR_REGISTERS, &registers);
    files::deselect(g);
    g.poke(MESSAGES, 0xC0);
    say(g, format_args!("\r{}", if broke { "BREAK" } else { "MONITOR\r" }));
    show_registers(g);
    say(g, format_args!("\r"));
}

fn show_registers(g: &mut Guest) -> u32 {
    let r = g.bytes(MONITOR_REGISTERS, 7);
    let heading = say(g, format_args!("\r   PC  SR AC XR YR SP\r; {:02X}{:02X}", r[0], r[1]));
    heading + r[2..].iter().map(|register| say(g, format_args!(" {register:02X}"))).sum::<u32>()
}

/// Carries out the line in the input buffer, and returns the cycles that takes.
pub fn command(g: &mut Guest, autostart: &mut Autostart) -> u32 {
    let buffer = g.bytes(INPUT_BUFFER, 89);
    let line = buffer.split(|&code| code == 0).next().unwrap_or_default().trim_ascii();
    let cycles = match line {
        [] => Some(0),
        [b'X'] => {
            g.cpu.pc = BASIC_WARM;
            return 0;
        }
        [letter @ (b'A' | b'.'), rest @ ..] => match assemble(g, *letter, rest) {
            Some(cycles) => return cycles,
            None => None,
        },
        [letter, rest @ ..] => run(g, autostart, *letter, rest),
    };
    cycles.unwrap_or_else(|| say(g, format_args!("?"))) + say(g, format_args!("\r"))
}

fn number(word: &[u8]) -> Option<u16> {
    u16::from_str_radix(str::from_utf8(word).ok()?, 16).ok()
}

fn run(g: &mut Guest, autostart: &mut Autostart, letter: u8, rest: &[u8]) -> Option<u32> {
    let (rest, text) = match rest.iter().position(|&code| code == b'\'').filter(|_| letter == b'H') {
        Some(quote) => (&rest[..quote], &rest[quote + 1..]),
        None => (rest, &[][..]),
    };
    let mut parts = rest.splitn(3, |&code| code == b'"');
    let (before, name, after) = (parts.next()?, parts.next(), parts.next());
    let words = after.unwrap_or(before).split(|&code| code == b':').next()?.split(|code| b" ,".contains(code));
    let numbers = words.filter(|word| !word.is_empty()).map(number).collect::<Option<ArrayVec<u16, 48>>>()?;
    let bytes = |numbers: &[u16]| numbers.iter().map(|&number| number as u8).collect::<ArrayVec<u8, 48>>();
    match (letter, &numbers[..]) {
        (b'R', []) => return Some(show_registers(g)),
        (b';', [pc, rest @ ..]) if rest.len() <= 5 => {
            g.store(MONITOR_REGISTERS, &pc.to_be_bytes());
            g.store(MONITOR_REGISTERS + 2, &bytes(rest));
        }
        (b'G', [] | [_]) => {
            let r = g.bytes(MONITOR_REGISTERS, 7);
            let cpu = &mut g.cpu;
            (cpu.pc, cpu.a, cpu.x, cpu.y, cpu.s) =
                (*numbers.first().unwrap_or(&u16::from_be_bytes([r[0], r[1]])), r[3], r[4], r[5], r[6]);
            cpu.set_status(r[2]);
        }
        (b'M' | b'D', [] | [_] | [_, _]) => {
            let from = numbers.first().copied().unwrap_or(g.word(MONITOR_ADDRESS));
            let (row, length): (Row, _) =
                if letter == b'M' { (dump, DUMP_LENGTH) } else { (disassemble, LISTING_LENGTH) };
            return Some(rows(g, from, numbers.get(1).copied().unwrap_or(from.saturating_add(length - 1)), row));
        }
        (b'>', [at, rest @ ..]) => {
            g.store(*at, &bytes(rest));
            return Some(restart_line(g) + dump(g, *at).1);
        }
        (b'F', &[from, to, byte]) => (from..=to).for_each(|at| g.poke(at, byte as u8)),
        (b'T', &[from, to, target]) => {
            (from..=to).for_each(|at| g.poke(target.wrapping_add(at - from), look(g, at)));
            return Some(say(g, format_args!("\r")) + MOVE_CYCLES * u32::from(to.saturating_sub(from)));
        }
        (b'C', &[from, to, other]) => {
            let differs = |g: &Guest, at: u16| look(g, at) != look(g, other.wrapping_add(at - from));
            return Some(list(g, from, to, &differs));
        }
        (b'H', &[from, to, ref wanted @ ..]) if !wanted.is_empty() || !text.is_empty() => {
            let wanted = bytes(wanted);
            let found = |g: &Guest, at: u16| {
                (0..).zip(wanted.iter().chain(text)).all(|(n, &byte)| look(g, at.wrapping_add(n)) == byte)
            };
            return Some(list(g, from, to, &found));
        }
        (b'L' | b'V' | b'S', _) => {
            let name = name.unwrap_or_default();
            g.store(NAME_BUFFER, &name[..name.len().min(16)]);
            g.set_word(NAME_POINTER, NAME_BUFFER);
            g.store(NAME_LENGTH, &[name.len().min(16) as u8, 0, 1, *numbers.first().unwrap_or(&1) as u8]);
            if letter == b'S' {
                say(g, format_args!("\r"));
                g.set_word(START_ADDRESS, *numbers.get(1)?);
                g.set_word(END_ADDRESS, *numbers.get(2)?);
                transfer::save(g);
            } else {
                g.poke(VERIFYING, (letter == b'V').into());
                g.call(DEFAULT_LOAD, g.cpu.pc);
                transfer::load(g, autostart, LOAD_GOES_ON);
            }
            return (!g.cpu.carry).then_some(0);
        }
        _ => return None,
    }
    Some(0)
}

/// Prints what is at an address. Returns how many bytes that was, and the cycles that it takes.
type Row = fn(&mut Guest, u16) -> (u16, u32);

fn rows(g: &mut Guest, mut at: u16, to: u16, row: Row) -> u32 {
    let mut cycles = 0;
    for _ in 0..MOST_ROWS {
        cycles += say(g, format_args!("\r"));
        let (length, spent) = row(g, at);
        g.set_word(MONITOR_ADDRESS, at.wrapping_add(length));
        cycles += spent;
        match at.checked_add(length).filter(|&next| next <= to) {
            Some(next) => at = next,
            None => break,
        }
    }
    cycles
}

fn dump(g: &mut Guest, at: u16) -> (u16, u32) {
    let bytes: [u8; ROW_BYTES as usize] = std::array::from_fn(|index| look(g, at.wrapping_add(index as u16)));
    let mut cycles = say(g, format_args!(">{at:04X}"));
    cycles += bytes.iter().map(|byte| say(g, format_args!(" {byte:02X}"))).sum::<u32>();
    cycles += say(g, format_args!(" :\x12"));
    cycles += bytes
        .iter()
        .map(|byte| files::put(g, Some(byte & 0x7F).filter(|&code| code >= b' ').unwrap_or(b'.')))
        .sum::<u32>();
    (ROW_BYTES, cycles)
}

fn disassemble(g: &mut Guest, at: u16) -> (u16, u32) {
    show_instruction(g, '.', at)
}

fn show_instruction(g: &mut Guest, mark: char, at: u16) -> (u16, u32) {
    let bytes = [0, 1, 2].map(|offset| look(g, at.wrapping_add(offset)));
    let (text, length) = instructions::decode(at, bytes);
    let mut cycles = say(g, format_args!("{mark} {at:04X}  "));
    for (index, byte) in bytes.iter().enumerate() {
        cycles += if index < length { say(g, format_args!("{byte:02X} ")) } else { say(g, format_args!("   ")) };
    }
    (length as u16, cycles + say(g, format_args!("{text}")))
}

/// Blanks the line that was entered, for it to be shown anew.
fn restart_line(g: &mut Guest) -> u32 {
    editor::escape(g, b'J') + editor::escape(g, b'Q')
}

/// An address, perhaps the bytes that were there, and an instruction. The next address is then typed for the player.
fn assemble(g: &mut Guest, letter: u8, line: &[u8]) -> Option<u32> {
    let mut words = line.split(|&code| code == b' ').filter(|word| !word.is_empty());
    let at = number(words.next()?)?;
    let text: ArrayVec<u8, 89> = words.skip_while(|word| word.len() == 2).flatten().copied().collect();
    if text.is_empty() {
        return Some(say(g, format_args!("\r")));
    }
    g.store(at, &instructions::encode(at, &text)?);
    let cycles = restart_line(g);
    let (length, spent) = show_instruction(g, letter.into(), at);
    let mut keys = ArrayVec::<u8, 8>::new();
    write!(keys, "A {:04X}  ", at.wrapping_add(length)).ok();
    g.store(KEY_QUEUE, &keys);
    g.poke(KEY_COUNT, keys.len() as u8);
    Some(cycles + spent + say(g, format_args!("\r")))
}

fn list(g: &mut Guest, from: u16, to: u16, wanted: &dyn Fn(&Guest, u16) -> bool) -> u32 {
    let found: ArrayVec<u16, { 8 * MOST_ROWS }> = (from..=to).filter(|&at| wanted(g, at)).take(8 * MOST_ROWS).collect();
    say(g, format_args!("\r")) + found.into_iter().map(|at| say(g, format_args!("{at:04X} "))).sum::<u32>()
}
