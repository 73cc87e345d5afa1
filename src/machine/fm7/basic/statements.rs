//! Which routine runs each statement, and the small statements that belong nowhere else.

use super::keywords::function;
use super::keywords::token::*;
use super::number::{DOUBLE, INTEGER, SINGLE, STRING};
use super::{Interpreter, Number, Stage, code, cost, rom};
use crate::basic::stack::{self, Kind};
use crate::basic::{
    Dialect, Error, Evaluate, Register, Result, Scan, arrays, channels, data, extended, flow, program, recovery,
};
use crate::cpu::mc6809::Bus as _;

/// The least that CLEAR leaves between the program and string space.
const LEAST_FREE: u16 = 0x80;

impl Interpreter<'_> {
    pub(super) fn run_statement(&mut self, token: u8) -> Result<()> {
        self.spend(cost::statement(token));
        match token {
            b'A'..=b'Z' => {
                self.basic.engine.at -= 1;
                flow::assign(self).map(drop)
            }
            LET => flow::assign(self).map(drop),
            FOR => self.r#for(),
            NEXT => flow::next(&mut Interpreter { in_next: true, ..Interpreter::new(self.basic, self.cpu, self.bus) }),
            IF => flow::r#if(self),
            GO if self.accept(TO) => flow::goto(self),
            GO => self.expect(SUB).and_then(|()| flow::gosub(self)),
            RETURN => flow::r#return(self).map(|kind| self.returned_from(kind)),
            ON => self.on(),
            WHILE => self.r#while(),
            WEND => self.wend(),
            END => self.expect_end().and_then(|()| self.end(true)),
            STOP => self.expect_end().map(|()| self.stop(self.basic.engine.at, false)),
            ERROR => recovery::raise(self),
            RESUME => recovery::resume(self).map(|()| self.basic.registers.error = 0),
            READ => {
                // An item's price covers both passes.
                let owed = self.basic.owed;
                data::rehearse(self)?;
                self.basic.owed = owed;
                data::read(self, Stage::Read)
            }
            RESTORE => data::restore(self),
            DIM => arrays::dim(self, Stage::Dim),
            ERASE => extended::erase(self),
            SWAP => extended::swap(self).map(drop),
            DEFSTR => extended::define_kind(self, STRING),
            DEFINT => extended::define_kind(self, INTEGER),
            DEFSNG => extended::define_kind(self, SINGLE),
            DEFDBL => extended::define_kind(self, DOUBLE),
            DEF if self.accept(FN) => flow::define_function(self),
            DEF => self.define_usr(),
            CLEAR => self.clear(),
            RANDOMIZE => self.randomize(),
            POKE => self.poke_statement(),
            EXEC => self.exec(),
            INTERVAL => self.interval(),
            KEY => self.key(),
            PRINT => self.print(),
            LPRINT => self.print_to(super::channels::PRINTER),
            WIDTH => self.width(),
            CONSOLE => self.console(),
            LOCATE => self.locate(),
            CLS => self.cls(),
            COLOR => self.color(),
            PSET | PRESET => self.pset(token == PRESET),
            LINE if self.accept_all(&[FUNCTION, function::INPUT]) => self.input(true),
            LINE => self.line(),
            CONNECT => self.connect(),
            CIRCLE => self.circle(),
            PAINT => self.paint(),
            SYMBOL => self.symbol(),
            GCURSOR => self.gcursor(),
            GET | PUT if self.accept(b'@') => self.transfer_block(token == PUT),
            GET | PUT => self.transfer_record(token == PUT),
            BEEP => self.beep(),
            SOUND => self.sound(),
            PLAY => self.play(),
            OPEN => self.open(),
            CLOSE => channels::close(self),
            MOTOR => self.motor(),
            FILES => self.files(),
            SKIPF => self.skip_file(),
            LOAD => self.load_statement(),
            SAVE => self.save(),
            MERGE => self.merge(),
            CHAIN => self.chain(),
            KILL => self.kill(),
            NAME => self.rename(),
            FIELD => self.field(),
            LSET | RSET => self.justify(token == RSET),
            DSKINI => self.format_disk(),
            DSKO => self.write_sector(),
            RUN => self.run_command(),
            NEW => self.new_command(),
            CONT => self.cont(),
            LIST | LLIST => self.list(token == LLIST),
            UNLIST => self.unlist(),
            COM if self.token() != MON => self.com(),
            DELETE => self.delete(),
            RENUM => self.renumber(),
            AUTO => self.auto(),
            EDIT => self.edit(),
            MON => self.enter_monitor(),
            FUNCTION => self.function_statement(),
            TERM => self.optional(Self::string).and(Err(code::DEVICE_UNAVAILABLE)),
            BUBINI | BUBW | BUBR => Err(code::DEVICE_UNAVAILABLE),
            _ => self.passive_statement(token),
        }
    }

    /// The statements that have nothing to get wrong.
    fn passive_statement(&mut self, token: u8) -> Result<()> {
        match token {
            REM | APOSTROPHE => flow::remark(self),
            ELSE => self.skip_line(),
            DATA => data::data(self),
            TRON | TROFF => self.basic.registers.tracing = token == TRON,
            // COMMON is read by CHAIN. There is no printer.
            COM => self.skip_statement(),
            HARDC => self.optional(|this| this.byte_to(2)).map(drop)?,
            _ => return Err(Error::Syntax),
        }
        Ok(())
    }

    /// The statements that share a function's token.
    fn function_statement(&mut self) -> Result<()> {
        let token = self.next_token();
        self.spend(cost::function_statement(token));
        match token {
            function::INPUT => self.input(false),
            function::MID => self.assign_mid(),
            function::SCREEN => self.screen(),
            function::TIME => self.time(),
            function::DATE => self.set_date(),
            function::PEN => Err(code::DEVICE_UNAVAILABLE),
            _ => Err(Error::Syntax),
        }
    }

    pub(super) fn address(&mut self) -> Result<u16> {
        self.number().and_then(|number| self.convert_address(number))
    }

    pub(super) fn convert_address(&mut self, number: Number) -> Result<u16> {
        self.spend(cost::address(number));
        number.address()
    }

    /// There is no serial port to interrupt.
    fn com(&mut self) -> Result<()> {
        self.bracketed(|this| this.byte_to(4))?;
        if [ON, OFF, STOP].contains(&self.next_token()) { Ok(()) } else { Err(Error::Syntax) }
    }

    fn poke_statement(&mut self) -> Result<()> {
        let (address, value) = (self.address()?, self.then(Self::byte)?);
        self.bus.write(address, value, self.cpu.now);
        Ok(())
    }

    fn r#for(&mut self) -> Result<()> {
        self.token();
        let at = self.basic.engine.at;
        let (name, _) = self.name_in((at..u16::MAX).map(|at| self.peek(at)));
        if name.kind == DOUBLE {
            self.find_or_create(name)?;
            return Err(Error::TypeMismatch);
        }
        flow::r#for(self)
    }

    fn on(&mut self) -> Result<()> {
        if self.accept(ERROR) {
            return self.on_error();
        }
        if let Some(result) = self.on_event() {
            return result;
        }
        let choice = self.byte()?;
        self.expect(GO)?;
        let is_call = self.accept(SUB) || self.expect(TO).map(|()| false)?;
        flow::on(self, choice, is_call)
    }

    fn on_error(&mut self) -> Result<()> {
        self.expect(GO).and_then(|()| self.expect(TO))?;
        self.basic.registers.handler = match flow::required_line(self)? {
            0 => None,
            number => Some(program::find(self, number)?.entry()),
        };
        let registers = &self.basic.registers;
        if registers.handler.is_none() && registers.in_handler != 0 {
            let error = Error::Code(registers.error);
            self.set(Register::Line, registers.error_line);
            return Err(error);
        }
        Ok(())
    }

    /// The frame leads back to the condition, which WEND reads again.
    fn r#while(&mut self) -> Result<()> {
        let condition = self.basic.engine.at;
        let value = self.expression()?;
        let end = std::mem::replace(&mut self.basic.engine.at, condition);
        let loops = stack::frames(self).take_while(|frame| matches!(frame.kind, Kind::For | Kind::Loop));
        let earlier =
            loops.into_iter().find(|frame| frame.kind == Kind::Loop && self.word(frame.address + 1) == condition);
        earlier.into_iter().for_each(|frame| frame.discard(self));
        if self.is_true(value)? {
            stack::push(self, Kind::Loop)?;
            self.basic.engine.at = end;
            return Ok(());
        }
        self.basic.engine.at = end;
        let line = self.get(Register::Line);
        if flow::leave_loop(self, WHILE, WEND) {
            return Ok(());
        }
        self.set(Register::Line, line);
        Err(code::WHILE_WITHOUT_WEND)
    }

    fn wend(&mut self) -> Result<()> {
        let frame = stack::frames(self).find(|frame| frame.kind != Kind::For).filter(|frame| frame.kind == Kind::Loop);
        let (frame, end, line) =
            (frame.ok_or(code::WEND_WITHOUT_WHILE)?, self.basic.engine.at, self.get(Register::Line));
        self.basic.engine.at = self.word(frame.address + 1);
        let value = self.expression()?;
        if self.is_true(value)? {
            let body = self.basic.engine.at;
            frame.go_back(self);
            self.basic.engine.jump(body);
        } else {
            frame.discard(self);
            self.set(Register::Line, line);
            self.basic.engine.jump(end);
        }
        Ok(())
    }

    fn clear(&mut self) -> Result<()> {
        let (old_top, old_bottom) = (self.word(rom::MEMORY_TOP), self.word(rom::STRINGS_BOTTOM));
        let strings =
            self.optional(Self::int)?.map(u16::try_from).transpose().map_err(|_| Error::IllegalFunctionCall)?;
        let top =
            self.further(Self::address)?.map_or(Ok(old_top), |end| end.checked_sub(1).ok_or(Error::OutOfMemory))?;
        let bottom = top.checked_sub(strings.unwrap_or(old_top.saturating_sub(old_bottom)));
        let least = self.word(rom::VARIABLES).saturating_add(LEAST_FREE);
        let bottom =
            bottom.filter(|&bottom| bottom >= least && top < super::super::bus::ROM).ok_or(Error::OutOfMemory)?;
        self.set_word(rom::MEMORY_TOP, top);
        self.set_word(rom::STRINGS_BOTTOM, bottom);
        self.clear_variables();
        self.send_key_mask();
        Ok(())
    }
}
