//! MSX-DOS 2: folders, handles, the environment and the memory mapper, with its command interpreter.
//!
//! A call never waits. One that needs a key, or has more to print than can be queued, leaves its registers as they were
//! and has the ROM make it again. The calls that MSX-DOS 1 has too are served by [`super::bdos`].

mod blocks;
mod calls;
mod console;
mod entries;
mod environment;
pub mod error;
mod handles;
mod names;
pub mod segments;
mod shell;
#[cfg(test)]
mod tests;

mod kernel {
    include!(concat!(env!("OUT_DIR"), "/msx/kernel.rs"));
}

use console::Console;
use environment::Environment;
use error::{Error, Outcome};
use handles::Handles;
pub use kernel::KERNEL_CALL as CALL_FROM_PROGRAM;
use kernel::{KERNEL_ABORT, KERNEL_BDOS, KERNEL_ERROR, KERNEL_EXTBIO, KERNEL_RETURN};
use shell::Shell;

use super::console::Output;
use super::rom::*;
use super::startup::set_jump;
use super::{DiskRom, Folder, bdos};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::guest::Guest;
use crate::media::fat::Name;
use crate::state::state_struct;

const VERSION: u16 = 0x0220;

const TERMINATE: u8 = 0x00;
const LAST_CHARACTER_CALL: u8 = 0x0B;
const SET_VERIFY: u8 = 0x2E;
const LAST_OLD_CALL: u8 = 0x30;
const FIRST_NEW_CALL: u8 = 0x40;
const TERMINATE_WITH_CODE: u8 = 0x62;

/// In page 0: the default drive, and a byte that tells a program that the shell has just loaded it.
const CP_M_DRIVE: u16 = 0x04;
const LOAD_FLAG: u16 = 0x37;

/// What every call costs, in T-states. It bounds the work in a frame.
const CALL_TIME: u32 = 400;
/// No path, name or value is longer.
const LONGEST_TEXT: u16 = 256;

#[derive(Default)]
pub struct Dos2 {
    pub console: Console,
    handles: Handles,
    environment: Environment,
    shell: Shell,
    last_error: u8,
    /// The drive that a disk error would be of.
    last_drive: u8,
    last_found: (Folder, Name),
    /// Settings that change nothing here, but which programs read back.
    verifies: bool,
    skips_disk_check: bool,
    buffers: u8,
    /// The player has been asked what to do about a disk error.
    awaits_answer: bool,
}
state_struct!(Dos2, b"DOS2", 1, {
    console, handles, environment, shell, last_error, last_drive, last_found, verifies, skips_disk_check, buffers,
    awaits_answer
});

/// [`Dos2`] at work on a guest.
pub struct Kernel<'a, 'b> {
    g: &'a mut Guest<'b>,
    dos: &'a mut Dos2,
    output: &'a mut Output,
}

impl Dos2 {
    pub(super) fn kernel<'a, 'b>(&'a mut self, g: &'a mut Guest<'b>, output: &'a mut Output) -> Kernel<'a, 'b> {
        Kernel { g, dos: self, output }
    }
}

impl DiskRom {
    pub(super) fn bdos_2(&mut self, g: &mut Guest) {
        let Some(mut dos) = self.dos_2.take() else { return };
        let (function, is_from_program) = (g.cpu.c(), is_from_program(g));
        g.take(CALL_TIME);
        g.set_word(DETOUR, KERNEL_RETURN);
        let is_old = (LAST_CHARACTER_CALL + 1..=LAST_OLD_CALL).contains(&function) && function != SET_VERIFY;
        let outcome = match dos.kernel(g, &mut self.output).take_answer() {
            Err(error) => Err(error),
            Ok(()) if is_old => self.old_call(g, &mut dos),
            Ok(()) => dos.kernel(g, &mut self.output).new_call(function),
        };
        if is_from_program {
            g.poke(LOAD_FLAG, 0);
            g.poke(CP_M_DRIVE, g.peek(DEFAULT_DRIVE));
        }
        dos.kernel(g, &mut self.output).finish(outcome);
        self.dos_2 = Some(dos);
    }

    /// These only say that they failed, and keep the reason for function 65h.
    fn old_call(&mut self, g: &mut Guest, dos: &mut Dos2) -> Outcome {
        if let Some(fault) = bdos::fault(g) {
            dos.last_drive = fault.drive;
            return Err(fault.error.into());
        }
        let (function, index_registers) = (g.cpu.c(), [g.word(CALLERS_IX), g.word(CALLERS_IY)]);
        [g.cpu.ix, g.cpu.iy] = index_registers;
        self.serve(g);
        g.set_word(CALLERS_IX, g.cpu.ix);
        g.set_word(CALLERS_IY, g.cpu.iy);
        dos.last_error = bdos::reason(function, g.cpu.a).map_or(0, |error| error as u8);
        Ok(())
    }
}

/// Whether the call came through address 5, and so has the kernel's stack.
fn is_from_program(g: &Guest) -> bool {
    (KERNEL..KERNEL_STACK).contains(&g.cpu.sp)
}

impl Kernel<'_, '_> {
    pub(super) fn install(&mut self) {
        *self.dos = Dos2 { handles: Handles::standard(), buffers: 5, ..Dos2::default() };
        self.g.set_bytes(KERNEL, kernel::IMAGE.bytes);
        self.g.set_bytes(OLD_EXTBIO, &self.g.bytes::<5>(EXTBIO));
        set_jump(self.g, EXTBIO, KERNEL_EXTBIO);
        set_jump(self.g, BDOS, KERNEL_BDOS);
        self.g.poke(DOS_VERSION, (VERSION >> 4) as u8);
        self.g.poke(PROCESS, self.dos.handles.process());
        _ = self.assign(0, 0);
        self.claim_segments();
    }

    fn text_until(&self, address: u16, end: u8, longest: u16) -> Vec<u8> {
        (0..longest).map(|at| self.g.peek(address.wrapping_add(at))).take_while(|&byte| byte != end).collect()
    }

    fn text(&self, address: u16) -> Vec<u8> {
        self.text_until(address, 0, LONGEST_TEXT)
    }

    fn new_call(&mut self, function: u8) -> Outcome {
        let value = match function {
            TERMINATE => return self.terminate(0, 0),
            TERMINATE_WITH_CODE => return self.terminate(self.g.cpu.b(), 0),
            1..=LAST_CHARACTER_CALL => self.character_call(function)?,
            SET_VERIFY => {
                self.dos.verifies = self.g.cpu.e() != 0;
                0
            }
            _ => match self.call(function) {
                Ok(()) => {
                    (self.g.cpu.a, self.dos.last_error) = (0, 0);
                    return Ok(());
                }
                // Old programs try functions that they know from elsewhere.
                Err(Error::InvalidCall) if function < FIRST_NEW_CALL => {
                    (self.g.cpu.a, self.g.cpu.hl, self.dos.last_error) = (0, 0, Error::InvalidCall as u8);
                    self.g.cpu.set_b(0);
                    return Ok(());
                }
                Err(error) => return Err(error),
            },
        };
        (self.g.cpu.a, self.g.cpu.hl, self.dos.last_error) = (value, value.into(), 0);
        self.g.cpu.set_b(0);
        Ok(())
    }

    fn finish(&mut self, outcome: Outcome) {
        let verdict = self.g.peek(VERDICT);
        self.g.poke(VERDICT, 0);
        match outcome {
            Err(Error::Again) => return self.g.cpu.pc = CALL_AGAIN,
            Err(Error::NeedsKey) => return self.g.cpu.pc = AWAIT_KEY,
            Err(error @ (Error::ControlC | Error::ControlStop)) => _ = self.terminate(error as u8, 0),
            Err(Error::StandardInput) => _ = self.terminate(Error::StandardInput as u8, Error::EndOfFile as u8),
            Err(Error::Aborted) => _ = self.terminate(Error::Aborted as u8, self.dos.last_error),
            Err(error) if error.is_of_disk() && is_from_program(self.g) => return self.disk_error(error, verdict),
            Err(error) => (self.g.cpu.a, self.dos.last_error) = (error as u8, error as u8),
            Ok(()) => {}
        }
        (self.dos.console.done, self.dos.console.is_editing) = (0, false);
        self.g.cpu.f = if self.g.cpu.a == 0 { flag::ZERO } else { self.g.cpu.a & flag::SIGN };
    }

    /// `verdict` is what the program's error routine said when this call last failed, plus one.
    fn disk_error(&mut self, error: Error, verdict: u8) {
        const NOT_ASKED: u8 = 0;
        const ABORT: u8 = 2;
        const RETRY: u8 = 3;
        const IGNORE: u8 = 4;
        const IGNORING_IS_UNWISE: u8 = 0x02;
        self.dos.last_error = error as u8;
        let drive = self.g.bus.assigned(self.dos.last_drive) & 7;
        match verdict {
            NOT_ASKED | RETRY if self.g.word(ERROR_ROUTINE) != 0 => {
                self.g.set_bytes(ERROR_ARGUMENTS, &[error as u8, IGNORING_IS_UNWISE, drive + 1]);
                self.g.set_word(DETOUR, KERNEL_ERROR);
            }
            ABORT => self.finish(Err(Error::Aborted)),
            IGNORE => (self.g.cpu.a, self.g.cpu.f) = (error as u8, flag::SIGN),
            _ => {
                let what = error::explanation(error as u8);
                self.output.say(format_args!("\r\n{what} in drive {}:", char::from(b'A' + drive)));
                self.output.say(format_args!("A aborts, and another key tries again."));
                self.dos.awaits_answer = true;
                self.g.cpu.pc = AWAIT_KEY;
            }
        }
    }

    fn take_answer(&mut self) -> Outcome {
        if std::mem::take(&mut self.dos.awaits_answer) && self.next_key()?.eq_ignore_ascii_case(&b'a') {
            return Err(Error::Aborted);
        }
        Ok(())
    }

    /// The program's abort routine may still change the codes, or go back to the program.
    fn terminate(&mut self, code: u8, secondary: u8) -> Outcome {
        self.show_basic_segments();
        self.g.set_bytes(EXIT_CODES, &[code, secondary]);
        if is_from_program(self.g) {
            self.g.cpu.a = code;
            self.g.cpu.set_b(secondary);
            self.g.set_word(DETOUR, KERNEL_ABORT);
        } else {
            self.g.cpu.set_c(TERMINATE);
            self.g.cpu.pc = ENTER_BDOS;
        }
        Ok(())
    }
}
