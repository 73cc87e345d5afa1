//! EXEC, USR and the machine-code monitor.

use std::io::Write;

use super::keywords::token;
use super::number::{self, Number};
use super::prompt::Prompt;
use super::{Interpreter, Stage, Value, rom};
use crate::basic::{Bytes, Dialect, Error, Home, Result, Scan, descriptor};

/// In the accumulator, an integer lies here. A float's mantissa has its top bit, and the sign a byte of its own.
const INTEGER_OFFSET: u16 = 2;
const SIGN_OFFSET: u16 = 8;
const DUMPED_ROWS: u16 = 8;

impl Interpreter<'_> {
    /// The guest's loop calls the routine, and then comes back to the interpreter.
    fn call_routine(&mut self, address: u16, x: u16) {
        (self.cpu.pc, self.cpu.y, self.cpu.x) = (rom::CALL_ROUTINE, address, x);
        self.basic.in_routine = true;
    }

    /// The routine may read arguments of its own from the text.
    pub(super) fn exec(&mut self) -> Result<()> {
        let address = self.optional(Self::address)?.unwrap_or(self.basic.registers.exec_address);
        self.exec_at(address)
    }

    pub(super) fn exec_at(&mut self, address: u16) -> Result<()> {
        self.basic.registers.exec_address = address;
        self.set_word(rom::TEXT_POINTER, self.basic.engine.at);
        self.call_routine(address, address);
        self.pause(Stage::Exec)
    }

    pub(super) fn return_from_exec(&mut self) -> Result<()> {
        self.basic.in_routine = false;
        let (before, after) = (self.basic.engine.at, self.word(rom::TEXT_POINTER));
        if after.wrapping_sub(before) < 256 {
            self.basic.engine.at = after;
        }
        Ok(())
    }

    pub(super) fn define_usr(&mut self) -> Result<()> {
        self.expect(token::USR)?;
        let number = self.routine_number()?;
        self.expect(token::EQUALS)?;
        let address = self.address()?;
        self.set_word(rom::USR_ADDRESSES + 2 * u16::from(number), address);
        Ok(())
    }

    /// The routine gets the argument's kind in A and its place in X, and leaves its result there.
    pub(super) fn usr(&mut self, number: u8, arguments: &[Value]) -> Result<Value> {
        let &[argument] = arguments else { return Err(Error::Syntax) };
        let place = match argument {
            Value::Text(text) => {
                if let Home::Variable(descriptor) = text.home {
                    descriptor
                } else {
                    rom::TEXT_DESCRIPTOR
                }
            }
            Value::Number(_) => rom::ACCUMULATOR,
        };
        if std::mem::take(&mut self.basic.in_routine) {
            return self.routine_result(place);
        }
        self.cpu.a = match argument {
            Value::Text(text) if place == rom::TEXT_DESCRIPTOR => {
                self.store_string(place, text).map(|()| number::STRING)?
            }
            Value::Text(_) => number::STRING,
            Value::Number(integer @ Number::Integer(_)) => {
                self.poke_all(place + INTEGER_OFFSET, integer.bytes());
                number::INTEGER
            }
            Value::Number(float) => {
                self.poke_all(place, float.bytes());
                self.poke(place + 1, self.peek(place + 1) | 0x80);
                self.poke(place + SIGN_OFFSET, u8::from(float.float().is_negative()) * 0xFF);
                float.kind()
            }
        };
        self.poke(rom::VALUE_TYPE, self.cpu.a);
        self.call_routine(self.word(rom::USR_ADDRESSES + 2 * u16::from(number)), place);
        Err(Error::Pending)
    }

    fn routine_result(&mut self, place: u16) -> Result<Value> {
        match self.peek(rom::VALUE_TYPE) {
            number::STRING => descriptor::load(self, place),
            kind @ (number::SINGLE | number::DOUBLE) => {
                let mut bytes = self.bytes_at::<8>(rom::ACCUMULATOR);
                bytes[1] = bytes[1] & 0x7F | self.peek(rom::ACCUMULATOR + SIGN_OFFSET) & 0x80;
                Ok(Value::Number(Number::from_bytes(kind, bytes)))
            }
            _ => Ok(Value::Number(Number::Integer(self.word(rom::ACCUMULATOR + INTEGER_OFFSET) as i16))),
        }
    }

    pub(super) fn enter_monitor(&mut self) -> Result<()> {
        self.put(b"\r\n");
        self.prompt_in_monitor(0, false);
        Ok(())
    }

    fn prompt_in_monitor(&mut self, address: u16, modifying: bool) {
        let mut text = Bytes::new();
        if modifying { write!(text, "{address:04X} {:02X}-", self.peek(address)) } else { write!(text, "*") }.ok();
        self.say(&text);
        self.basic.prompt = Some(Prompt::Monitor { address, modifying });
    }

    /// D dumps memory, M modifies it, G calls a routine and R shows the registers.
    pub(super) fn monitor_line(&mut self, mut address: u16, mut modifying: bool, line: &[u8]) {
        let hex = |text: &[u8]| u16::from_str_radix(str::from_utf8(text.trim_ascii()).ok()?, 16).ok();
        let mut text = Bytes::new();
        if modifying {
            hex(line).into_iter().for_each(|value| self.poke(address, value as u8));
            (address, modifying) = (address.wrapping_add(1), line.is_empty() || hex(line).is_some());
            if !modifying {
                self.put(b"\r\n");
            }
        } else {
            let (letter, argument) = line.trim_ascii().split_first().unwrap_or((&b' ', &[]));
            address = hex(argument).unwrap_or(address);
            let is_understood = argument.is_empty() || hex(argument).is_some();
            match if is_understood { letter.to_ascii_uppercase() } else { b' ' } {
                b'M' => modifying = true,
                b'G' => self.call_routine(address, address),
                b'D' => {
                    for _ in 0..DUMPED_ROWS {
                        write!(text, "{address:04X}").ok();
                        self.bytes_at::<8>(address).iter().for_each(|byte| write!(text, " {byte:02X}").unwrap_or(()));
                        self.say(&text.take());
                        self.put(b"\r\n");
                        address = address.wrapping_add(8);
                    }
                }
                b'R' => {
                    let crate::cpu::mc6809::Mc6809 { cc, a, b, dp, x, y, u, s, .. } = *self.cpu;
                    write!(
                        text,
                        "CC {cc:02X} A {a:02X} B {b:02X} DP {dp:02X}\r\nX {x:04X} Y {y:04X} U {u:04X} S {s:04X}\r\n"
                    )
                    .ok();
                    self.say(&text);
                }
                _ => self.put(b"\r\n"),
            }
        }
        self.prompt_in_monitor(address, modifying);
    }
}
