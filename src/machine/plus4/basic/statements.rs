//! Which statement is which, and the short ones.

use super::functions::CLOCK_TEXT;
use super::tokens::*;
use super::{Interpreter, Stage, cost};
use crate::basic::{DIRECT, Dialect, Error, Evaluate, Register, Result, Scan, arrays, data, flow};
use crate::machine::plus4::firmware::rom;

const MOST_PITCH: u16 = 1023;

impl Interpreter<'_> {
    pub(super) fn run_statement(&mut self, token: u8) -> Result<()> {
        let line = self.get(Register::Line);
        if self.peek(rom::TRACING) != 0 && line != DIRECT && !self.basic.returned {
            self.spend(cost::LINE_TRACED);
            self.say(format_args!("[{line}]"));
        }
        if !self.basic.returned {
            self.spend(cost::statement(token));
        }
        self.is_counting = token == NEXT;
        match token {
            b'A'..=b'Z' => {
                self.basic.engine.at -= 1;
                self.assign()
            }
            LET => self.assign(),
            FOR => self.r#for(),
            NEXT => flow::next(self),
            IF => self.r#if(),
            GOTO => self.goto(),
            GO => self.expect(TO).and_then(|()| self.goto()),
            GOSUB => self.line_or_zero().and_then(|line| self.gosub(line)),
            RETURN => {
                self.skip_statement();
                flow::r#return(self).map(drop)
            }
            ON => self.on(),
            DO => self.r#do(),
            LOOP => self.r#loop(),
            EXIT => self.exit(),
            REM | ELSE => {
                flow::remark(self);
                Ok(())
            }
            DATA => {
                data::data(self);
                Ok(())
            }
            READ => data::read(self, Stage::Read),
            RESTORE => self.restore(),
            DIM => arrays::dim(self, Stage::Dim),
            DEF => self.expect(FN).and_then(|()| flow::define_function(self)),
            MID => self.assign_mid(),
            END | STOP => self.expect_end().map(|()| self.finish(token == STOP)),
            TRAP => self.trap(),
            RESUME => self.resume_program(),
            TRON | TROFF => {
                self.poke(rom::TRACING, if token == TRON { 0xFF } else { 0 });
                Ok(())
            }
            POKE => {
                let (address, value) = (self.address()?, self.comma()?.byte()?);
                self.g.write(address, value);
                Ok(())
            }
            WAIT => {
                let (address, mask) = (self.address()?, self.comma()?.byte()?);
                let flip = self.further(Self::byte)?.unwrap_or(0);
                self.resume_statement(Stage::Wait { address, mask, flip })
            }
            SYS => self.address().map(|_| self.g.call(rom::SYS_CALL, rom::INTERPRET)),
            USER_TOKEN => {
                (self.g.cpu.a, self.g.cpu.carry) = (self.token(), true);
                self.g.call(self.word(rom::USER_STATEMENT_VECTOR), rom::INTERPRET);
                Ok(())
            }
            SOUND => self.sound(),
            VOL => self.byte_to(8).map(|volume| self.g.write_bits(rom::TED_SOUND, 15, volume)),
            PUDEF => {
                let text = Some(self.string()?).filter(|text| (1..=4).contains(&text.len()));
                self.g.store(rom::PUDEF_CHARACTERS, &text.ok_or(Error::IllegalFunctionCall)?);
                Ok(())
            }
            PRINT | PRINT_FILE | CMD => self.begin_print(token),
            INPUT | INPUT_FILE => self.input(token == INPUT_FILE),
            GET => self.begin_get(),
            GRAPHIC | COLOR | SCNCLR | SCALE | CHAR => self.screen_statement(token),
            PAINT | BOX..=LOCATE => self.drawing_statement(token),
            LOAD | SAVE | VERIFY | OPEN | CLOSE | DIRECTORY..=BACKUP => self.storage_statement(token),
            _ => self.command(token),
        }
    }

    pub(super) fn resume_statement(&mut self, stage: Stage) -> Result<()> {
        match stage {
            Stage::Print => self.print_items(),
            Stage::PrintUsing { at } => self.print_using(at),
            Stage::Read => data::read(self, stage),
            Stage::Dim => arrays::dim(self, stage),
            Stage::Get { waits } => self.get_keys(waits),
            Stage::InputLine { restart, more } => self.input_line(restart, more),
            Stage::InputItems { restart, at } => self.input_items(restart, at),
            Stage::Transfer { verb } => self.transfer(verb),
            Stage::Confirm { verb } => self.confirm(verb),
            Stage::Directory => self.directory_lines(),
            Stage::List { from, to } => self.list(from, to),
            Stage::Perform { token } => self.run_statement(token),
            Stage::Evaluate => self.expression().and_then(|value| self.return_value(value)),
            Stage::Draw => self.draw(),
            Stage::Figure => self.draw_figure(),
            Stage::Wait { address, mask, flip } => {
                self.basic.engine.checkpoint(stage);
                self.spend(cost::WAIT_POLL);
                if (self.read_memory(address) ^ flip) & mask == 0 { Err(Error::Pending) } else { Ok(()) }
            }
        }
    }

    fn assign(&mut self) -> Result<()> {
        if self.token() == b'T' && self.name_ahead()?.bytes == CLOCK_TEXT {
            let at = self.basic.engine.at;
            if self.read_name().is_ok() && self.token() != b'(' {
                return self.set_clock();
            }
            self.basic.engine.at = at;
        }
        flow::assign(self).map(drop)
    }

    /// All of the new text goes in, whatever length is given, and it must fit. Of a sum of strings, the original
    /// leaves the last out.
    fn assign_mid(&mut self) -> Result<()> {
        let place = self.expect(b'(').and_then(|()| self.place())?;
        let start = self.comma()?.byte()?.wrapping_sub(1);
        self.further(Self::byte)?;
        self.expect(b')')?;
        let mut new = self.assigned(Self::string)?;
        if let Some(length) = self.basic.engine.joined_after {
            new.truncate(length.into());
        }
        if !new.is_empty() && usize::from(start) + new.len() > self.load(place)?.text()?.length.into() {
            return Err(Error::IllegalFunctionCall);
        }
        self.g.store(self.word(place.address.wrapping_add(1)).wrapping_add(start.into()), &new);
        Ok(())
    }

    /// A note waits for the voice's last one to end, unless its length is 0. Voice 3 is voice 2's noise.
    fn sound(&mut self) -> Result<()> {
        let voice = Some(self.byte_to(3)?).filter(|&voice| voice != 0).ok_or(Error::IllegalFunctionCall)?;
        let pitch = Some(self.then(Self::address)?).filter(|&pitch| pitch <= MOST_PITCH);
        let (pitch, length) = (pitch.ok_or(Error::IllegalFunctionCall)?, self.then(Self::address)?);
        let time = rom::SOUND_TIME + u16::from(voice > 1);
        if length != 0 && self.peek(time) | self.peek(time + 2) != 0 {
            self.spend(cost::SOUND_POLL);
            return Err(Error::Pending);
        }
        let ([low, high], ticks) = (pitch.to_le_bytes(), length.max(1).wrapping_neg().to_le_bytes());
        self.poke(time, ticks[0]);
        self.poke(time + 2, ticks[1]);
        let (low_register, high_register, voices) = if voice == 1 {
            (rom::TED_VOICE_1, rom::TED_BITMAP, 0x10)
        } else {
            (rom::TED_VOICE_2, rom::TED_VOICE_2_HIGH, 0x60)
        };
        self.g.write(low_register, low);
        self.g.write_bits(high_register, 3, high);
        self.g.write_bits(rom::TED_SOUND, voices, 0x08 << voice);
        Ok(())
    }
}
