//! Machine code's calls into the interpreter. Each entry is one trap at the original's address, which returns by
//! itself. HL is the text pointer throughout.

use super::graphics::Point;

use super::{Interpreter, Stage, token};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan};
use crate::cpu::z80::flag;
use crate::machine::msx::firmware::guest::TRAP_LENGTH;
use crate::machine::msx::firmware::rom::*;

/// The statements that loaders and compiled programs call at the original's addresses, with HL at their arguments.
#[rustfmt::skip]
pub const STATEMENT_ENTRIES: [(u16, u8); 30] = {
    use token::*;
    [
        (0x479E, RUN), (0x4A24, PRINT), (0x4B0E, LINE), (0x51C9, WIDTH), (0x522E, LIST), (0x57E5, PRESET),
        (0x57EA, PSET), (0x59C5, PAINT), (0x5B11, CIRCLE), (0x5D6E, DRAW), (0x6286, NEW), (0x63EA, END),
        (0x64AF, CLEAR), (0x6AB7, OPEN), (0x6B5D, LOAD), (0x6BA3, SAVE), (0x6C14, CLOSE), (0x6E92, BSAVE),
        (0x6EC6, BLOAD), (0x6FB7, CSAVE), (0x703F, CLOAD), (0x73CA, SOUND), (0x73E5, PLAY), (0x7758, PUT),
        (0x7766, LOCATE), (0x786C, KEY), (0x7980, COLOR), (0x79CC, SCREEN),
        // Just after these statements' calls to their hooks.
        (0x73E8, PLAY), (0x79CF, SCREEN),
    ]
};

/// What the original's DRAW has put on the stack by the time that it starts on the text at HL.
const DRAW_TEXT_STACK: u16 = 6;

/// In every image the statements' own traps lie above this, though not at the same place.
const STATEMENT_TRAPS: u16 = 0x7E00;

impl Interpreter<'_> {
    pub(super) fn serve_entry(&mut self) {
        let entry = self.g.cpu.pc.wrapping_sub(TRAP_LENGTH);
        match entry {
            PREPARE_BASIC => return self.cold_start(),
            MUSIC_TICK => {
                self.basic.music.sequencer.tick(&mut self.g);
                self.g.cpu.pc = DISPLACED_HOOK;
                return;
            }
            NEXT_OUTPUT => {
                self.next_output();
                self.g.cpu.pc = self.g.pop();
                return;
            }
            INLINE_JUMP => self.inline_jump().unwrap_or_else(|error| self.fail(error)),
            START_BASIC => self.divert(Stage::Boot),
            WARM_START | PROMPT => {
                self.g.set_word(SAVSTK, self.get(crate::basic::Register::StackBase));
                self.go_to_prompt();
            }
            MAIN_LOOP => {
                self.g.set_word(SAVSTK, self.get(crate::basic::Register::StackBase));
                self.divert(Stage::Prompt);
            }
            OBEY_LINE => {
                self.g.set_word(SAVSTK, self.get(crate::basic::Register::StackBase));
                self.g.set_word(CURLIN, crate::basic::DIRECT);
                // As if the editor had just come back with the line.
                self.divert(Stage::Command);
                self.basic.called = true;
                self.g.cpu.set_flag(flag::CARRY, false);
            }
            BREAK => self.interrupted(),
            NEWSTT => {
                // Whoever comes here has made the stack its own, and may come back through CALL or USR.
                self.g.set_word(SAVSTK, self.g.cpu.sp);
                (self.basic.called, self.basic.caller) = (false, None);
                self.basic.engine.jump(self.g.cpu.hl);
            }
            RUN_PROGRAM => {
                self.g.cpu.pc = self.g.pop();
                self.close_all();
                self.run_from_start();
                self.g.cpu.hl = self.basic.engine.at;
                self.g.cpu.sp = self.g.word(SAVSTK);
                return;
            }
            _ => match self.subroutine(entry) {
                Ok(true) => {
                    self.g.cpu.pc = self.g.pop();
                    return self.flush_output();
                }
                Ok(false) => {}
                Err(error) => self.fail(error),
            },
        }
        self.leave();
    }

    /// False if the interpreter is to run first, and return to the caller later.
    fn subroutine(&mut self, entry: u16) -> Result<bool> {
        let statement = match entry {
            FCERR => return Err(Error::IllegalFunctionCall),
            RAISE_ERROR => return Err(Error::Code(self.g.cpu.e())),
            _ if self.service(entry)? => return Ok(true),
            ..0x4000 => return self.math_pack(entry).map(|()| true),
            DRAW_TEXT => {
                self.g.cpu.sp = self.g.cpu.sp.wrapping_add(DRAW_TEXT_STACK);
                let text = self.g.bytes::<255>(self.g.cpu.hl);
                self.begin_drawing(&text[..self.g.peek(MCLLEN).into()])?;
                return Ok(self.run_for_guest(Stage::Draw));
            }
            FRMEVL | FRMQNT | GETBYT | GETINT | PTRGET => return self.read_for_guest(entry).map(|()| true),
            STATEMENT_TRAPS.. => self.listed_statement(entry)?,
            _ => match STATEMENT_ENTRIES.iter().find(|&&(address, _)| address == entry) {
                Some(&(_, token)) => token,
                None => {
                    return Ok(self.run_for_guest(Stage::Figure {
                        entry,
                        x: self.g.cpu.bc as i16,
                        y: self.g.cpu.de as i16,
                    }));
                }
            },
        };
        Ok(self.run_for_guest(Stage::Called(statement)))
    }

    /// The token of the statement that the ROM's table lists at this address.
    fn listed_statement(&mut self, entry: u16) -> Result<u8> {
        let main_rom = self.g.peek(EXPTBL);
        let first = self.g.in_slot(main_rom, STATEMENT_TABLE, |g| g.word(STATEMENT_TABLE));
        let offset = entry.checked_sub(first).ok_or(Error::Syntax)?;
        Ok(token::END.wrapping_add((offset / TRAP_LENGTH) as u8))
    }

    fn run_for_guest(&mut self, stage: Stage) -> bool {
        if self.basic.caller.is_none() {
            std::mem::swap(&mut self.basic.engine, &mut self.basic.outer);
            self.basic.outer_called = self.basic.called;
        }
        (self.basic.called, self.basic.caller, self.basic.engine.at) = (false, Some(self.g.cpu.sp), self.g.cpu.hl);
        self.basic.engine.take_up(stage);
        false
    }

    /// The graphic statements, from where their first point has been read.
    pub(super) fn draw_figure(&mut self, entry: u16, point: Point) -> Result<()> {
        let (canvas, other) = (self.canvas()?, (self.g.word(GXPOS) as i16, self.g.word(GYPOS) as i16));
        match entry {
            PSET_AT => self.plot(canvas, point),
            LINE_FROM => self.draw_line(canvas, point, other),
            BOX_FROM => self.draw_box(canvas, point, other),
            FILL_BOX_FROM => return self.fill_box(canvas, point, other),
            PAINT_FROM => return self.paint_from(point),
            _ => return self.circle_around(self.graphic_cursor()),
        }
        Ok(())
    }

    pub(super) fn return_to_caller(&mut self) {
        self.g.cpu.sp = self.basic.caller.unwrap_or(self.g.cpu.sp);
        (self.basic.caller, self.basic.called, self.g.cpu.hl) = (None, self.basic.outer_called, self.basic.engine.at);
        std::mem::swap(&mut self.basic.engine, &mut self.basic.outer);
        self.g.cpu.pc = self.g.pop();
        self.flush_output();
    }

    fn read_for_guest(&mut self, entry: u16) -> Result<()> {
        self.basic.engine.at = self.g.cpu.hl;
        if entry == PTRGET {
            self.g.cpu.de = self.place_aside()?;
        } else {
            let value = self.expression_aside()?;
            self.set_accumulator(value)?;
            match entry {
                FRMQNT => self.g.cpu.de = value.number()?.to_u16()?,
                GETINT => self.g.cpu.de = value.number()?.to_i16()? as u16,
                GETBYT => self.g.cpu.de = self.byte_of(value)?.into(),
                _ => {}
            }
        }
        let (next, at_end) = (self.token(), self.at_end());
        self.g.cpu.a = if entry == GETBYT { self.g.cpu.e() } else { next };
        self.g.cpu.set_flag(flag::ZERO, at_end);
        self.g.cpu.hl = self.basic.engine.at;
        Ok(())
    }

    pub(super) fn place_aside(&mut self) -> Result<u16> {
        let name = self.read_name()?;
        self.g.poke(VALTYP, name[0]);
        if self.g.peek(SUBFLG) == 1 {
            return self.find_array(name).map(|array| array.wrapping_add(5)).ok_or(Error::IllegalFunctionCall);
        } else if !self.open_subscripts() {
            return self.find_or_create(name).map(|place| place.address);
        }
        let mut subscripts = crate::basic::Arguments::new();
        while subscripts.is_empty() || self.accept(b',') {
            let subscript = self.expression_aside()?.number()?.to_u16()?;
            subscripts.try_push(subscript).map_err(|_| Error::OutOfMemory)?;
        }
        self.close_subscripts()?;
        self.find_element(name, &subscripts).map(|place| place.address)
    }
}
