//! The clock and the date, and the subroutines that PF keys and timers call.

use std::io::Write;

use super::super::bus::port;
use super::super::firmware::monitor::{MORE, command, event, timer_control};
use super::functions::whole;
use super::keywords::{function, token};
use super::{Interpreter, Value, cost, rom};
use crate::basic::stack::Kind;
use crate::basic::{Bytes, Error, Evaluate, Result, Scan, flow, program, strings};
use crate::state::state_struct;

/// Events are numbered: the ten PF keys, then these.
const INTERVAL: u8 = 10;
const ALARM: u8 = 11;
const TICKS_A_SECOND: u32 = 50;

/// In $FD04, and low when pending.
const ATTENTION: u8 = 0x01;
const BREAK: u8 = 0x02;

/// SET TIMER's mask.
const SET_CONTROL: u8 = 0x01;
const SET_CLOCK: u8 = 0x02;
const SET_ALARM: u8 = 0x04;
const SET_INTERVAL: u8 = 0x18;

/// Each set has a bit for each event.
pub struct Events {
    /// The entry of each event's subroutine.
    routines: [Option<u16>; 12],
    enabled: u16,
    held: u16,
    running: u16,
    pending: u16,
    /// In ticks.
    interval: u32,
    /// Year, month and day.
    date: [u8; 3],
}
state_struct!(Events { routines, enabled, held, running, pending, interval, date });

impl Default for Events {
    fn default() -> Self {
        Self { routines: [None; 12], enabled: 0, held: 0, running: 0, pending: 0, interval: 0, date: [82, 12, 1] }
    }
}

fn month_length([year, month, _]: [u8; 3]) -> u8 {
    match month {
        2 => 28 + u8::from(year.is_multiple_of(4)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl Interpreter<'_> {
    /// The FIRQ handler.
    pub(super) fn attend(&mut self) {
        let causes = !self.bus.read_port(port::FIRQ_CAUSE, self.cpu.now);
        self.cpu.now += u64::from(cost::POLL) * super::CYCLE;
        self.basic.break_pressed |= causes & BREAK != 0;
        if causes & ATTENTION == 0 {
            return;
        }
        let (flags, events) = (&mut self.bus.sub.bus.shared()[1], &mut self.basic.events);
        let happened = std::mem::replace(flags, *flags & MORE);
        let timers =
            u16::from(happened & event::INTERVAL != 0) << INTERVAL | u16::from(happened & event::ALARM != 0) << ALARM;
        events.pending |= (1 << (happened & event::PF_KEY) >> 1 & 0x3FF | timers) & events.enabled;
        if happened & event::MIDNIGHT != 0 {
            events.date = match events.date {
                [year, month, day] if day < month_length(events.date) => [year, month, day + 1],
                [year, month @ ..12, _] => [year, month + 1, 1],
                [year, ..] => [year.wrapping_add(1) % 100, 1, 1],
            };
        }
        // The original halts the sub CPU to read this, so it returns with BUSY on. A program that was waiting for BUSY
        // when the interrupt came would otherwise wait for ever.
        let sub = &mut self.bus.sub;
        if !sub.is_busy(self.cpu.now) {
            sub.run_until(self.cpu.now, &mut self.bus.report);
            sub.bus.shared()[usize::from(rom::SHARED_STATUS)] |= rom::READY_REQUEST as u8;
            sub.set_halted(true);
            sub.set_halted(false);
        }
    }

    pub(super) fn reset_events(&mut self) {
        let was_listening = self.basic.events.enabled != 0;
        self.basic.events = Events { date: self.basic.events.date, ..Events::default() };
        if was_listening {
            self.send_key_mask();
            self.send_timer_mask(0);
        }
    }

    /// This also draws the PF keys' labels again.
    pub(super) fn send_key_mask(&mut self) {
        self.send(&[&[command::INTERRUPT_CONTROL], &(self.basic.events.enabled & 0x3FF).to_be_bytes()]);
    }

    /// `also` chooses more of SET TIMER's fields.
    pub(super) fn send_timer_mask(&mut self, also: u8) {
        let Events { enabled, interval, .. } = self.basic.events;
        let bit = |event: u8, bit: u8| if enabled >> event & 1 != 0 { bit } else { 0 };
        let control =
            timer_control::MIDNIGHT | bit(INTERVAL, timer_control::INTERVAL) | bit(ALARM, timer_control::ALARM);
        let interval = interval.to_be_bytes();
        self.send(&[&[command::SET_TIMER, SET_CONTROL | also, control], &[0; 8], &interval, &interval]);
    }

    /// Between statements. True if a subroutine was called.
    pub(super) fn dispatch_event(&mut self) -> Result<bool> {
        let Events { pending, held, running, .. } = self.basic.events;
        let due = pending & !held & !running;
        if due == 0 || self.is_direct() {
            return Ok(false);
        }
        let (number, events) = (due.trailing_zeros() as u8, &mut self.basic.events);
        events.pending &= !(1 << number);
        let Some(&Some(entry)) = events.routines.get(usize::from(number)) else { return Ok(false) };
        events.running |= 1 << number;
        flow::call(self, entry, Kind::Event(number)).map(|()| true)
    }

    pub(super) fn returned_from(&mut self, kind: Kind) {
        if let Kind::Event(number @ ..=ALARM) = kind {
            self.basic.events.running &= !(1 << number);
        }
    }

    /// After ON, if an event is named.
    pub(super) fn on_event(&mut self) -> Option<Result<()>> {
        let start = self.basic.engine.at;
        let number = match self.next_token() {
            token::KEY => self.pf_number().map(|key| Some(key - 1)),
            token::INTERVAL => Ok(Some(INTERVAL)),
            token::COM => self.byte().map(|_| None),
            token::FUNCTION if self.accept(function::TIME) && (self.accept(b'$') || self.token() == token::GO) => {
                Ok(Some(ALARM))
            }
            _ => {
                self.basic.engine.at = start;
                return None;
            }
        };
        Some(number.and_then(|number| {
            self.expect(token::GO).and_then(|()| self.expect(token::SUB))?;
            let line = Some(flow::required_line(self)?).filter(|&line| line != 0);
            let entry = line.map(|line| program::find(self, line).map(program::Line::entry)).transpose()?;
            number.into_iter().for_each(|number| self.basic.events.routines[usize::from(number)] = entry);
            Ok(())
        }))
    }

    fn is_switch_next(&mut self) -> bool {
        [token::ON, token::OFF, token::STOP].contains(&self.token())
    }

    /// ON, OFF or STOP.
    pub(super) fn switch_event(&mut self, number: u8) -> Result<()> {
        let (word, bit) = (self.next_token(), 1 << number);
        let events = &mut self.basic.events;
        let restarts = number == INTERVAL && events.enabled & bit == 0;
        match word {
            token::ON => (events.enabled, events.held) = (events.enabled | bit, events.held & !bit),
            token::OFF => (events.enabled, events.pending) = (events.enabled & !bit, events.pending & !bit),
            token::STOP => events.held |= bit,
            _ => return Err(Error::Syntax),
        }
        if number >= INTERVAL {
            self.send_timer_mask(if restarts { SET_INTERVAL } else { 0 });
        } else if word != token::STOP {
            self.send_key_mask();
        }
        Ok(())
    }

    pub(super) fn interval(&mut self) -> Result<()> {
        if self.is_switch_next() {
            return self.switch_event(INTERVAL);
        }
        let seconds = Some(self.address()?).filter(|&seconds| seconds > 0);
        self.basic.events.interval = u32::from(seconds.ok_or(Error::IllegalFunctionCall)?) * TICKS_A_SECOND;
        self.send_timer_mask(SET_INTERVAL);
        Ok(())
    }

    /// Reads a string of three two-digit numbers.
    fn three_numbers(&mut self, separator: u8, limits: [u8; 3]) -> Result<[u8; 3]> {
        let text = self.string()?;
        let numbers = text.split(|&byte| byte == separator).map(|part| match *part {
            [tens @ b'0'..=b'9', units @ b'0'..=b'9'] => (tens - b'0') * 10 + (units - b'0'),
            _ => u8::MAX,
        });
        let numbers = numbers.take(4).collect::<arrayvec::ArrayVec<_, 4>>()[..].try_into().ok();
        numbers
            .filter(|numbers: &[u8; 3]| numbers.iter().zip(limits).all(|(&n, limit)| n < limit))
            .ok_or(Error::IllegalFunctionCall)
    }

    /// `TIME$=` sets the clock, and TIME the alarm.
    pub(super) fn time(&mut self) -> Result<()> {
        let has_dollar = self.accept(b'$');
        if self.is_switch_next() {
            return self.switch_event(ALARM);
        }
        if has_dollar {
            self.expect(token::EQUALS)?;
        }
        let time = self.three_numbers(b':', [24, 60, 60])?;
        self.send(&[
            &[command::SET_TIMER, if has_dollar { SET_CLOCK } else { SET_ALARM }, 0],
            &time,
            &[0],
            &time,
            &[0],
        ]);
        Ok(())
    }

    pub(super) fn set_date(&mut self) -> Result<()> {
        self.expect(b'$').and_then(|()| self.expect(token::EQUALS))?;
        let date = self.three_numbers(b'/', [100, 13, 32])?;
        let exists = date[1] > 0 && (1..=month_length(date)).contains(&date[2]);
        exists.then(|| self.basic.events.date = date).ok_or(Error::IllegalFunctionCall)
    }

    /// TIME and DATE, with or without a dollar sign.
    pub(super) fn clock_function(&mut self, is_date: bool) -> Result<Value> {
        let ([a, b, c], separator) = if is_date {
            (self.basic.events.date, '/')
        } else {
            let [_, _, hours, minutes, seconds, ..] = self.ask(&[&[command::READ_TIMER]])?;
            ([hours, minutes, seconds], ':')
        };
        self.spend(cost::CLOCK);
        if self.accept(b'$') {
            let mut text = Bytes::new();
            write!(text, "{a:02}{separator}{b:02}{separator}{c:02}").ok();
            return strings::new(self, &text);
        }
        let days = (1..b).map(|month| u32::from(month_length([a, month, 1]))).sum::<u32>() + u32::from(c);
        Ok(whole(if is_date { days } else { (u32::from(a) * 60 + u32::from(b)) * 60 + u32::from(c) }))
    }
}
