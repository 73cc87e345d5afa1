//! Which code runs each statement, and the short ones that belong nowhere else.

use super::files::Sink;
use super::number::kind;
use super::{Interpreter, inline_code, pace, token, turbo_pace};
use crate::basic::stack::Kind;
use crate::basic::{
    Dialect, Error, Evaluate, Result, Scan, arrays, channels, data, extended, flow, print, recovery, text_file,
};
use crate::machine::msx::firmware::rom::*;
use crate::state::state_enum;

/// The points at which statements go on after a wait.
#[derive(Clone, Copy, Default)]
pub enum Stage {
    #[default]
    Ready,
    Prompt,
    Command,
    Boot,
    Read,
    Dim,
    Print {
        sink: Sink,
        ends_line: bool,
    },
    /// `at` is the place in the format.
    Using {
        sink: Sink,
        at: u8,
    },
    /// `start` is the text after INPUT, and `item` the place in the answer.
    Answer {
        start: u16,
    },
    Input {
        start: u16,
        item: u16,
    },
    LineInput,
    FileInput {
        channel: u8,
    },
    List {
        from: u16,
        to: u16,
        sink: Sink,
    },
    Fill {
        left: i32,
        right: i32,
        row: i32,
        bottom: i32,
    },
    Paint,
    Draw,
    Play {
        started: bool,
    },
    /// `page` is the next of SLTATR's 64 to ask.
    Call {
        page: u8,
    },
    /// A statement that ends by calling this address.
    Execute(u16),
    Parts {
        started: bool,
    },
    /// Machine code from the remark at `start`, to be entered at `entry`.
    Inline {
        start: u16,
        entry: u16,
    },
    /// Offers the statement with this token to H.GONE or, after that, to a hook of its own.
    Offer {
        token: u8,
        hook: u16,
    },
    /// A program is being read from file 0, as text.
    Load {
        runs: bool,
    },
    /// The rest of a tape's block is to go to `at`.
    TapeProgram {
        at: u16,
        zeros: u16,
    },
    TapeBinary {
        at: u16,
        last: u16,
        runs: bool,
    },
    /// The error with this number, on its way through H.ERRO.
    Error(u8),
    /// The statement with this token, called by machine code or let pass by the hooks.
    Called(u8),
    /// One of the graphic routines that machine code calls with a point.
    Figure {
        entry: u16,
        x: i16,
        y: i16,
    },
}

state_enum!(Stage {
    0 => Ready, 1 => Prompt, 2 => Command, 3 => Boot, 4 => Read, 5 => Dim, 6 => Print { sink, ends_line },
    7 => Using { sink, at }, 8 => Answer { start }, 9 => Input { start, item }, 10 => LineInput,
    11 => FileInput { channel }, 12 => List { from, to, sink }, 13 => Fill { left, right, row, bottom }, 14 => Paint,
    15 => Draw, 16 => Play { started }, 17 => Call { page }, 18 => Execute(address), 19 => Called(token),
    20 => Figure { entry, x, y }, 21 => Parts { started }, 22 => Inline { start, entry },
    23 => Offer { token, hook }, 24 => Error(number), 25 => Load { runs }, 26 => TapeProgram { at, zeros },
    27 => TapeBinary { at, last, runs },
});

const MIXER: u8 = 7;

impl Interpreter<'_> {
    /// Goes on at `stage`, from where the statement is also taken up after a wait.
    pub(super) fn proceed(&mut self, stage: Stage) -> Result<()> {
        self.basic.engine.checkpoint(stage);
        self.run_stage(stage)
    }

    pub(super) fn run_stage(&mut self, stage: Stage) -> Result<()> {
        match stage {
            Stage::Ready => self.ready(),
            Stage::Prompt => self.prompt(),
            Stage::Command => self.command(),
            Stage::Boot => self.boot(),
            Stage::Read => data::read(self, Stage::Read),
            Stage::Dim => arrays::dim(self, stage),
            Stage::Print { sink, ends_line } => print::items(self, sink, ends_line),
            Stage::Using { sink, at } => print::fields(self, sink, self.basic.buffer.clone(), at),
            Stage::Answer { start } => self.await_answer(start),
            Stage::Input { start, item } => self.input_items(start, item),
            Stage::LineInput => self.await_line(),
            Stage::FileInput { channel } => text_file::input(self, channel, stage),
            Stage::List { from, to, sink } => self.list_lines(from, to, sink),
            Stage::Fill { left, right, row, bottom } => self.fill_rows(left, right, row, bottom),
            Stage::Paint => self.spread_paint(),
            Stage::Draw => self.follow_drawing(),
            Stage::Play { started } => self.queue_music(started),
            Stage::Call { page } => self.offer_statement(page),
            Stage::Figure { entry, x, y } => self.draw_figure(entry, (x, y)),
            Stage::Parts { started } => self.queue_parts(started),
            Stage::Called(token) => self.run_statement(token),
            Stage::Offer { token, hook } => self.offer(token, hook),
            Stage::Load { runs } => self.load_line(runs),
            Stage::TapeProgram { at, zeros } => self.read_program_from_tape(at, zeros),
            Stage::TapeBinary { at, last, runs } => self.read_binary_from_tape(at, last, runs),
            Stage::Error(number) => self.pass_error(number),
            // A loader may branch on the flags that it finds, so the registers are as Disk BASIC's BLOAD leaves them.
            Stage::Execute(address) => self.call_program(address, super::machine_code::BLOAD_STACK, |cpu| {
                cpu.set_af(0x0002);
                (cpu.bc, cpu.de, cpu.hl) = (0x0300, 0x0007, address);
            }),
            Stage::Inline { entry, .. } => self.call_guest(entry, |_| ()),
        }
    }

    pub(super) fn run_statement(&mut self, first: u8) -> Result<()> {
        use token::*;
        self.running = first;
        self.take_either(pace::statement(first), turbo_pace::statement(first));
        if self.is_msx2() {
            self.take(pace::later_statement(first, self.g.peek(SCRMOD) >= 5));
        }
        match first {
            b'A'..=b'Z' => {
                self.basic.engine.at -= 1;
                return flow::assign(self).map(drop);
            }
            LET => return flow::assign(self).map(drop),
            FOR => return flow::r#for(self),
            NEXT => return flow::next(self),
            IF => return flow::r#if(self),
            GOTO => return flow::goto(self),
            GOSUB => return flow::gosub(self),
            RETURN => match flow::r#return(self)? {
                Kind::Event(inline_code::CALLED_BY_CODE) => return self.return_to_code(),
                Kind::Event(event) => self.event_returned(event),
                _ => {}
            },
            ON => return self.on(),
            REM => return self.remark(),
            ELSE => self.skip_line(),
            DATA => data::data(self),
            READ => return data::read(self, Stage::Read),
            RESTORE => return data::restore(self),
            RESUME => {
                // Going to the handler for this error would only hide the fault.
                if !self.g.is_set(ONEFLG) {
                    self.g.set_word(ONELIN, 0);
                }
                recovery::resume(self)?;
                self.g.poke(ERRFLG, 0);
            }
            ERROR => return recovery::raise(self),
            TRON | TROFF => self.g.poke(TRCFLG, if first == TRON { 0xAF } else { 0 }),
            POKE | OUT | SOUND => return self.write_byte(first),
            _ => return self.run_rarer_statement(first),
        }
        Ok(())
    }

    fn run_rarer_statement(&mut self, first: u8) -> Result<()> {
        use token::*;
        match first {
            DEF if self.accept(USR) => self.define_usr(),
            DEF => self.expect(FN).and_then(|()| flow::define_function(self)),
            DEFINT => extended::define_kind(self, kind::INTEGER),
            DEFSNG => extended::define_kind(self, kind::SINGLE),
            DEFDBL => extended::define_kind(self, kind::DOUBLE),
            DEFSTR => extended::define_kind(self, kind::STRING),
            DIM => arrays::dim(self, Stage::Dim),
            ERASE => extended::erase(self),
            SWAP => extended::swap(self).map(|size| self.take_either(0, turbo_pace::BYTE * u32::from(size))),
            TIME => self.assigned(Self::address).map(|time| self.g.set_word(JIFFY, time)),
            WAIT => self.wait(),
            CALL | b'_' => self.call_statement(),
            CMD | IPL => Err(Error::IllegalFunctionCall),
            FUNCTION => match self.next_token() {
                function::MID => self.assign_mid(),
                function::STRIG => self.switch_trigger(),
                function::INT if self.accept_all(&INTERVAL[2..]) => self.switch_event(INTERVAL_EVENT),
                _ => Err(Error::Syntax),
            },

            END => self.expect_end().map(|()| self.end()),
            STOP if self.at_end() => self.stop(),
            STOP => self.switch_event(STOP_EVENT),
            RUN => self.run(),
            CONT => self.cont(),
            NEW => self.expect_end().map(|()| self.new_and_ready()),
            CLEAR => self.clear(),
            MAX => self.max_files(),
            LIST => self.list(Sink::Screen),
            LLIST => self.list(Sink::Printer),
            DELETE => self.delete(),
            RENUM => self.renum(),
            AUTO => self.auto(),

            PRINT => self.print(),
            LPRINT => self.proceed(Stage::Print { sink: Sink::Printer, ends_line: true }),
            INPUT => self.input(),
            LINE if self.accept(INPUT) => self.line_input(),
            CLS => self.cls(),
            SCREEN => self.screen(),
            COLOR => self.color(),
            WIDTH => self.width(),
            LOCATE => self.locate(),
            KEY => self.key(),
            VPOKE => self.vpoke(),
            VDP => self.assign_vdp(),
            BASE => self.assign_base(),
            SPRITE if self.accept(b'$') => self.assign_sprite(),
            SPRITE => self.switch_event(SPRITE_EVENT),
            PUT if self.accept(SPRITE) => self.put_sprite(),
            PUT if self.is_msx2() && self.accept_all(b"KANJI") => self.put_kanji(),
            PSET => self.pset(FORCLR),
            PRESET => self.pset(BAKCLR),
            LINE => self.line(),
            CIRCLE => self.circle(),
            PAINT => self.paint(),
            DRAW => self.draw(),
            BEEP => self.proceed(Stage::Execute(crate::machine::msx::firmware::rom::BEEP)),
            PLAY => self.play(),

            MOTOR => self.motor(),
            OPEN => self.open(),
            CLOSE => channels::close(self),
            CLOAD => self.cload(),
            CSAVE => self.csave(),
            LOAD | MERGE => self.load_statement(first == MERGE),
            SAVE => self.save(),
            BLOAD => self.bload(),
            BSAVE => self.bsave(),
            COPY => self.copy(),
            SET => self.set_statement(),
            GET => self.get_statement(),
            FILES | LFILES | KILL | NAME | DSKO | FIELD | PUT | LSET | RSET => self.disk_statement(first),
            _ => Err(Error::Syntax),
        }
    }

    /// An address or other word, with or without a sign.
    pub(super) fn address(&mut self) -> Result<u16> {
        let number = self.number()?;
        self.take(pace::address(number));
        number.to_u16()
    }

    fn write_byte(&mut self, statement: u8) -> Result<()> {
        let place = if statement == token::SOUND { self.byte_to(13)?.into() } else { self.address()? };
        let value = self.then(Self::byte)?;
        match statement {
            token::POKE => self.poke(place, value),
            token::OUT => self.g.output(place, value),
            // The mixer's top bits set the joystick ports' directions, which must not change.
            _ if place == u16::from(MIXER) => self.g.write_psg(MIXER, value & 0x3F | 0x80),
            _ => self.g.write_psg(place as u8, value),
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let (port, mask) = (self.address()?, self.then(Self::byte)?);
        let inverted = self.further(Self::byte)?.unwrap_or(0);
        if (self.g.input(port) ^ inverted) & mask != 0 {
            return Ok(());
        }
        self.g.owed = 0;
        self.detour = Some(ISCNTC);
        Err(Error::Pending)
    }

    fn motor(&mut self) -> Result<()> {
        let is_on = self.g.input(PPI_ROW) & 0x10 == 0;
        let on = self.accept(token::ON) || !self.accept(token::OFF) && !is_on;
        self.g.output(PPI_CONTROL, MOTOR_BIT as u8 | u8::from(!on));
        Ok(())
    }
}
