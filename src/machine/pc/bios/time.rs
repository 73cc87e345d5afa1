//! The system tick, the CMOS clock's interrupt, and INT 1Ah.

use super::data::{EVENT_COUNT, EVENT_FLAG, EVENT_WAITING, MIDNIGHT, MOTOR_COUNT, TICKS};
use crate::chip::mc146818::{ALARM, ALARM_TIME, DAY, Date, PERIODIC, REGISTER_B, from_bcd, to_bcd};
use crate::machine::pc::firmware::guest::{Guest, follow};
use crate::machine::pc::port;

// INT 1Ah's functions, in AH.
const GET_TICKS: u8 = 0x00;
const SET_TICKS: u8 = 0x01;
const GET_TIME: u8 = 0x02;
const SET_TIME: u8 = 0x03;
const GET_DATE: u8 = 0x04;
const SET_DATE: u8 = 0x05;
const SET_ALARM: u8 = 0x06;
const CANCEL_ALARM: u8 = 0x07;

pub const TICKS_A_DAY: u64 = 0x18_00B0;

pub fn power_on(g: &mut Guest) {
    g.set_dword(TICKS, (seconds(g) % DAY * TICKS_A_DAY).div_ceil(DAY) as u32);
}

/// By the CMOS clock, since 1980.
pub fn seconds(g: &Guest) -> u64 {
    g.bus.clock.seconds(g.microseconds())
}

/// Returns whether there is such a day.
pub fn set_date(g: &mut Guest, date: Date) -> bool {
    let (now, time) = (g.microseconds(), seconds(g) % DAY);
    let Some(days) = date.days() else { return false };
    g.bus.clock.set_seconds(now, days * DAY + time);
    true
}

pub fn set_time(g: &mut Guest, [hour, minute, second]: [u8; 3]) {
    let (now, midnight) = (g.microseconds(), seconds(g) / DAY * DAY);
    g.bus
        .clock
        .set_seconds(now, midnight.wrapping_add(u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second)));
}

/// Sets the CMOS clock and the tick count to an hour, minute, second and hundredth. Returns whether there is such a time.
pub fn set_time_and_ticks(g: &mut Guest, [hour, minute, second, hundredth]: [u8; 4]) -> bool {
    if hour > 23 || minute > 59 || second > 59 || hundredth > 99 {
        return false;
    }
    set_time(g, [hour, minute, second]);
    let now = seconds(g) % DAY * 100 + u64::from(hundredth);
    g.set_dword(TICKS, (now * TICKS_A_DAY).div_ceil(DAY * 100) as u32);
    true
}

pub fn tick(g: &mut Guest) {
    let ticks = u64::from(g.dword(TICKS)) + 1;
    g.set_dword(TICKS, (ticks % TICKS_A_DAY) as u32);
    if ticks == TICKS_A_DAY {
        g.set_byte(MIDNIGHT, 1);
    }
    g.set_byte(MOTOR_COUNT, g.byte(MOTOR_COUNT).saturating_sub(1));
}

fn enable_clock_interrupt(g: &mut Guest, which: u8, on: bool) {
    const REGISTER_C: u8 = 0x0C;
    let (now, control) = (g.microseconds(), g.bus.clock.ram[REGISTER_B]);
    g.bus.clock.index = REGISTER_C;
    g.bus.clock.read(now);
    g.out(port::CLOCK_INDEX, REGISTER_B as u8);
    g.out(port::CLOCK_DATA, control & !which | (u8::from(on) * which));
}

/// INT 15h, function 83h: the byte at `flag` gets its top bit set after so many microseconds. `None` cancels that.
/// Returns false if another event is still waited for.
pub fn set_event(g: &mut Guest, event: Option<(u32, u32)>) -> bool {
    if let Some((flag, microseconds)) = event {
        if g.byte(EVENT_WAITING) & 1 != 0 {
            return false;
        }
        g.set_dword(EVENT_FLAG, flag);
        g.set_dword(EVENT_COUNT, microseconds);
    }
    g.set_byte(EVENT_WAITING, event.is_some().into());
    enable_clock_interrupt(g, PERIODIC, event.is_some());
    true
}

/// Takes the clock's flags in AL, and sets the carry for the alarm.
pub fn clock_interrupt(g: &mut Guest) {
    /// In microseconds, at the 1024 Hz that the clock starts with.
    const PERIOD: u32 = 976;
    let flags = g.al() & g.bus.clock.ram[REGISTER_B];
    if flags & PERIODIC != 0 && g.byte(EVENT_WAITING) & 1 != 0 {
        let (left, is_over) = g.dword(EVENT_COUNT).overflowing_sub(PERIOD);
        g.set_dword(EVENT_COUNT, left);
        if is_over {
            let flag = follow(g.dword(EVENT_FLAG));
            g.set_byte(flag, g.byte(flag) | 0x80);
            set_event(g, None);
        }
    }
    g.flags.carry = flags & ALARM != 0;
}

pub fn service(g: &mut Guest) {
    let pair = |high: u64, low: u64| u16::from_be_bytes([to_bcd(high as u8), to_bcd(low as u8)]);
    let (now, [ch, cl, dh, dl]) = (seconds(g), [g.ch(), g.cl(), g.dh(), g.dl()].map(from_bcd));
    g.return_carry(g.ah() > CANCEL_ALARM);
    match g.ah() {
        GET_TICKS => {
            g.set_cx(g.word(TICKS + 2));
            g.set_dx(g.word(TICKS));
            g.set_al(g.byte(MIDNIGHT));
            g.set_byte(MIDNIGHT, 0);
        }
        SET_TICKS => g.set_words(TICKS, &[g.dx(), g.cx()]),
        GET_TIME => {
            g.set_cx(pair(now / 3600 % 24, now / 60 % 60));
            g.set_dx(pair(now % 60, 0));
        }
        SET_TIME => set_time(g, [ch, cl, dh]),
        GET_DATE => {
            let Date { year, month, day } = Date::from_days(now / DAY);
            g.set_cx(pair((year / 100).into(), (year % 100).into()));
            g.set_dx(pair(month.into(), day.into()));
        }
        SET_DATE => _ = set_date(g, Date { year: u16::from(ch) * 100 + u16::from(cl), month: dh, day: dl }),
        SET_ALARM if g.bus.clock.ram[REGISTER_B] & ALARM != 0 => g.return_carry(true),
        SET_ALARM => {
            for (register, value) in ALARM_TIME.into_iter().zip([g.ch(), g.cl(), g.dh()]) {
                g.bus.clock.ram[register] = value;
            }
            enable_clock_interrupt(g, ALARM, true);
        }
        CANCEL_ALARM => enable_clock_interrupt(g, ALARM, false),
        _ => g.unanswered(0x1A),
    }
}
