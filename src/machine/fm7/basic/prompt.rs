//! Starting, stopping, and the conversation between programs: Ready, typed lines and error messages.

use std::io::Write;

use super::super::autostart::Boot;
use super::super::bus::ROM;
use super::super::firmware::monitor::{command, order};
use super::{Basic, Interpreter, code, cost, rom, text};
use crate::basic::{Bytes, DIRECT, Dialect, Register, Result, channels, program};
use crate::state::state_enum;

const STRING_SPACE: u16 = 300;
/// A typed command's tokens end before the input buffer, with a zero and a zero link.
const LONGEST_COMMAND: usize = 248;
/// More than fit in RAM, at three bytes a descriptor.
const MOST_STRINGS: usize = 0x8000 / 3;

#[derive(Clone, Copy, Default)]
pub enum Prompt {
    /// A message is due, once the cursor's place is known: the error, or 0 for a break.
    Message {
        error: u8,
        line: u16,
        exits: bool,
    },
    /// `exit` is the code with which the program ended, if one did.
    Ready {
        exit: Option<u8>,
    },
    #[default]
    Line,
    /// More of the screen's lines may have been changed.
    MoreLines,
    /// A line that is on the screen to be changed.
    Edit,
    Auto {
        number: u16,
        step: u16,
    },
    Monitor {
        address: u16,
        modifying: bool,
    },
}
state_enum!(Prompt {
    0 => Message { error, line, exits }, 1 => Ready { exit }, 2 => Line, 3 => MoreLines, 4 => Edit,
    5 => Auto { number, step }, 6 => Monitor { address, modifying },
});

impl Interpreter<'_> {
    pub(super) fn cold_start(&mut self) {
        let boot = self.bus.drives.file_system(0, &mut self.bus.shelf).map(|disk| Boot::of(&disk));
        let mut live_strings = std::mem::take(&mut self.basic.live_strings);
        live_strings.reserve(MOST_STRINGS.saturating_sub(live_strings.len()));
        *self.basic = Basic { disks: boot.is_some(), live_strings, ..Basic::default() };
        let end = Some(self.cpu.x).filter(|end| (0x1000..ROM).contains(end));
        self.cpu.x = end.unwrap_or(0);
        let top = end.unwrap_or(ROM - 1) - 1;
        self.bus.ram[..=usize::from(top)].fill(0);
        self.set_word(rom::MEMORY_TOP, top);
        self.set_word(rom::STRINGS_BOTTOM, top - STRING_SPACE);
        self.set_word(rom::PROGRAM, if self.basic.disks { rom::FIRST_DISK_LINE } else { rom::FIRST_LINE });
        self.poke_all(rom::USR_ADDRESSES, [rom::ILLEGAL_FUNCTION_CALL.to_be_bytes(); 10].into_iter().flatten());
        self.basic.registers.exec_address = rom::ILLEGAL_FUNCTION_CALL;
        self.new_program();
        self.set_up_screen();
        self.send_key_mask();
        self.send_timer_mask(0);
        let mut banner = Bytes::new();
        let (kind, free) = (if self.basic.disks { "Disk " } else { "" }, top - STRING_SPACE - self.word(rom::PROGRAM));
        write!(banner, "Quartet {kind}BASIC for the FM-7\r\nCompatible with F-BASIC 3.0\r\n{free} Bytes Free\r\n").ok();
        self.say(&banner);
        self.warm_start();
    }

    pub(super) fn warm_start(&mut self) {
        if self.basic.screen.columns == 0 {
            self.cpu.pc = rom::COLD_START;
            return self.cpu.set_flag(crate::cpu::mc6809::cc::C, false);
        }
        self.abandon_statement();
        self.silence();
        self.forget_places();
        self.cpu.s = self.basic.registers.stack;
        self.go_to_prompt(Prompt::Ready { exit: None });
    }

    pub(super) fn go_to_prompt(&mut self, prompt: Prompt) {
        self.basic.prompt = Some(prompt);
        self.basic.break_pressed = false;
        self.set(Register::Line, DIRECT);
    }

    /// END, the end of the text, or a command after which nothing more runs.
    pub(super) fn end(&mut self, closes_files: bool) -> Result<()> {
        if closes_files {
            channels::close_all(self)?;
        }
        let exit = (!self.is_direct()).then_some(0);
        if exit.is_some() {
            self.basic.registers.stopped_at = Some((self.basic.engine.at, self.get(Register::Line)));
        }
        self.go_to_prompt(Prompt::Ready { exit });
        Ok(())
    }

    /// CONT goes on at `at`.
    pub(super) fn stop(&mut self, at: u16, by_key: bool) {
        let line = self.get(Register::Line);
        if line != DIRECT {
            self.basic.registers.stopped_at = Some((at, line));
        }
        self.abandon_statement();
        self.silence();
        self.go_to_prompt(Prompt::Message { error: 0, line, exits: !by_key });
    }

    pub(super) fn report_error(&mut self) {
        let (line, stack) = (self.get(Register::Line), self.get(Register::StackBase));
        let registers = &mut self.basic.registers;
        if line != DIRECT {
            registers.stopped_at = Some((registers.statement, line));
            (registers.stack, registers.in_handler) = (stack, 0);
        }
        let error = registers.error;
        self.go_to_prompt(Prompt::Message { error, line, exits: true });
    }

    pub(super) fn converse(&mut self, prompt: Prompt) -> Result<()> {
        match prompt {
            Prompt::Message { error, line, exits } => {
                let column = self.ask(&[&[command::GET_CURSOR]])?[0];
                let words = if error == 0 { "Break" } else { code::message(error, self.basic.disks) };
                if error != 0 {
                    self.put(&[order::BELL]);
                }
                self.put(if column == 0 && error != 0 { b"\r\n" } else { b"\r\n\r\n" });
                let mut text = Bytes::new();
                if line == DIRECT { write!(text, "{words}") } else { write!(text, "{words} In {line}") }.ok();
                self.say(&text);
                self.basic.prompt = Some(Prompt::Ready {
                    exit: (exits && line != DIRECT).then_some(if error == 0 {
                        crate::machine::progress::STOPPED as u8
                    } else {
                        error
                    }),
                });
            }
            Prompt::Ready { exit } => {
                // Once this is answered, all that the program printed is on the screen.
                self.ask(&[&[command::GET_CURSOR]])?;
                exit.into_iter().for_each(|code| self.bus.report.exit(code.into()));
                self.put(b"\r\n");
                self.say(b"Ready\r\n");
                self.basic.prompt = Some(Prompt::Line);
            }
            _ => return self.take_line(prompt),
        }
        Ok(())
    }

    fn take_line(&mut self, prompt: Prompt) -> Result<()> {
        let fresh = matches!(prompt, Prompt::Line | Prompt::Monitor { .. });
        let typed = self.read_field(fresh, matches!(prompt, Prompt::MoreLines))?;
        self.basic.in_routine = false;
        self.basic.prompt = Some(match (prompt, typed.line.filter(|_| !typed.cancelled)) {
            (Prompt::Monitor { address, modifying }, line) if !typed.cancelled => {
                self.monitor_line(address, modifying, &line.unwrap_or_default());
                return Ok(());
            }
            (Prompt::Monitor { .. }, None) => {
                self.stop(self.basic.engine.at, true);
                return Ok(());
            }
            (Prompt::Auto { .. }, None) => Prompt::Ready { exit: None },
            (_, None) => Prompt::Line,
            (_, Some(line)) => match (self.enter_typed_line(&line)?, prompt) {
                (None, _) if line.trim_ascii().is_empty() => Prompt::MoreLines,
                (None, _) => return self.run_typed(&line),
                (Some(number), Prompt::Auto { step, .. }) => self.offer_line(number.saturating_add(step), step),
                (Some(_), _) => Prompt::MoreLines,
            },
        });
        Ok(())
    }

    pub(super) fn offer_line(&mut self, number: u16, step: u16) -> Prompt {
        if number > text::HIGHEST_LINE {
            return Prompt::Ready { exit: None };
        }
        let mut text = Bytes::new();
        write!(text, "{number} \x05").ok();
        self.say(&text);
        Prompt::Auto { number, step }
    }

    /// Unlike a file's, this takes the original's time.
    fn enter_typed_line(&mut self, line: &[u8]) -> Result<Option<u16>> {
        self.spend(cost::typing(line));
        self.enter_line(line)
    }

    /// If the line has a number, puts it in the program and returns that.
    pub(super) fn enter_line(&mut self, line: &[u8]) -> Result<Option<u16>> {
        let (Some(number), rest) = text::split_number(line.trim_ascii_start())? else { return Ok(None) };
        let tokens = text::tokenise(rest.strip_prefix(b" ").unwrap_or(rest), self.basic.disks)?;
        self.replace_lines((number, number), &tokens)?;
        if !tokens.is_empty() {
            self.basic.registers.last_line = number;
        }
        self.spend(cost::LINE_ENTERED + line.len() as u32 * cost::CHARACTER_ENTERED);
        Ok(Some(number))
    }

    pub(super) fn replace_lines(&mut self, numbers: (u16, u16), tokens: &[u8]) -> Result<()> {
        let (end, limit) = (self.word(rom::VARIABLES), self.program_limit());
        let end = program::replace(self, numbers, tokens, end, limit)?;
        self.set_program_end(end);
        Ok(())
    }

    fn run_typed(&mut self, line: &[u8]) -> Result<()> {
        let tokens = text::tokenise(line, self.basic.disks)?;
        if tokens.len() > LONGEST_COMMAND {
            return Err(code::BUFFER_OVERFLOW);
        }
        self.poke_all(rom::DIRECT_LINE, [b':'].into_iter().chain(tokens).chain([0; 3]));
        self.basic.engine.jump(rom::DIRECT_LINE);
        self.basic.prompt = None;
        Ok(())
    }
}
