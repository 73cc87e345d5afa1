//! The MC146818 clock and its CMOS RAM. Times are in microseconds, and the clock is an offset from them.

use crate::state::{State, Stream, sync_fields};

const SECOND: u64 = 1_000_000;
pub const DAY: u64 = 86_400;
const REGISTER_A: usize = 0x0A;
pub const REGISTER_B: usize = 0x0B;
const CENTURY: usize = 0x32;
const BINARY: u8 = 0x04;
const UPDATE_ENDED: u8 = 0x10;
pub const ALARM: u8 = 0x20;
pub const PERIODIC: u8 = 0x40;
/// The alarm's hour, minute and second. From C0h up, a value matches any.
pub const ALARM_TIME: [usize; 3] = [5, 3, 1];

const FIRST_YEAR: u16 = 1980;
const LAST_YEAR: u16 = 2099;
/// In days.
const FOUR_YEARS: u64 = 1461;

/// A day from 1980 to 2099.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: u16,
    pub month: u8,
    pub day: u8,
}

impl Date {
    fn month_lengths(year: u16) -> [u64; 12] {
        [31, 28 + u64::from(year.is_multiple_of(4)), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    }

    /// Every fourth year is a leap year, beginning with the first.
    fn days_before(year: u16) -> u64 {
        (u64::from(year.saturating_sub(FIRST_YEAR)) * FOUR_YEARS).div_ceil(4)
    }

    /// From the days since 1 January 1980.
    pub fn from_days(days: u64) -> Self {
        let days = days.min(Self::days_before(LAST_YEAR + 1) - 1);
        let year = FIRST_YEAR + (4 * days / FOUR_YEARS) as u16;
        let (lengths, mut month, mut rest) = (Self::month_lengths(year), 0, days - Self::days_before(year));
        while rest >= lengths[month] {
            rest -= lengths[month];
            month += 1;
        }
        Self { year, month: month as u8 + 1, day: rest as u8 + 1 }
    }

    /// `None` if there is no such day.
    pub fn days(self) -> Option<u64> {
        let earlier: u64 = Self::month_lengths(self.year).get(..usize::from(self.month.checked_sub(1)?))?.iter().sum();
        let days = Self::days_before(self.year) + earlier + u64::from(self.day.checked_sub(1)?);
        (Self::from_days(days) == self).then_some(days)
    }

    /// 0 is Sunday.
    pub fn weekday(days: u64) -> u8 {
        ((days + 2) % 7) as u8
    }
}

pub fn to_bcd(value: u8) -> u8 {
    (value / 10 % 10) << 4 | (value % 10)
}

pub fn from_bcd(value: u8) -> u8 {
    (value >> 4) * 10 + (value & 15)
}

pub struct Clock {
    pub ram: [u8; 128],
    pub index: u8,
    /// Seconds since 1980 at time 0.
    origin: u64,
    /// When register C was last read.
    acknowledged: u64,
}

impl Clock {
    pub fn new(origin: u64) -> Self {
        let mut ram = [0; 128];
        (ram[REGISTER_A], ram[REGISTER_B]) = (0x26, 0x02);
        Self { ram, index: 0, origin, acknowledged: 0 }
    }

    /// Seconds since 1980.
    pub fn seconds(&self, now: u64) -> u64 {
        self.origin.wrapping_add(now / SECOND)
    }

    pub fn set_seconds(&mut self, now: u64, seconds: u64) {
        self.origin = seconds.wrapping_sub(now / SECOND);
    }

    /// When each of register C's flags next comes up.
    fn flags(&self) -> impl Iterator<Item = (u8, u64)> + use<> {
        let periodic = [0, 256, 128].get(usize::from(self.ram[REGISTER_A] & 15)).copied();
        let periodic = periodic.unwrap_or(0x1_0000 >> (self.ram[REGISTER_A] & 15));
        let since = self.acknowledged;
        let next = move |(flag, hz): (u8, u64)| (flag, ((since * hz / SECOND + 1) * SECOND).div_ceil(hz));
        [(PERIODIC, periodic), (UPDATE_ENDED, 1)].into_iter().filter(|&(_, hz)| hz > 0).map(next).chain(self.alarm())
    }

    /// The alarm's flag and time. It is looked for only while its interrupt is enabled.
    fn alarm(&self) -> Option<(u8, u64)> {
        let control = Some(self.ram[REGISTER_B]).filter(|control| control & ALARM != 0)?;
        let values = |register: usize, count: u64| match self.ram[register] {
            0xC0.. => 0..count,
            value => {
                let value = u64::from(if control & BINARY != 0 { value } else { from_bcd(value) });
                value..count.min(value + 1)
            }
        };
        let ([hours, minutes, seconds], since) = (ALARM_TIME, self.seconds(self.acknowledged) % DAY);
        let hours =
            values(hours, 24).chain(values(hours, 24).map(|hour| hour + 24)).filter(|hour| *hour >= since / 3600);
        let minutes = hours.flat_map(|hour| values(minutes, 60).map(move |minute| hour * 60 + minute));
        let mut times = minutes
            .filter(|minute| *minute >= since / 60)
            .flat_map(|minute| values(seconds, 60).map(move |second| minute * 60 + second));
        times.find(|&time| time > since).map(|time| (ALARM, (self.acknowledged / SECOND + time - since) * SECOND))
    }

    /// When IRQ 8 rises, or rose. It stays up until register C is read.
    pub fn interrupt_time(&self) -> Option<u64> {
        let enabled = Some(self.ram[REGISTER_B] & (PERIODIC | ALARM | UPDATE_ENDED)).filter(|&enabled| enabled != 0)?;
        self.flags().filter(|(flag, _)| enabled & flag != 0).map(|(_, time)| time).min()
    }

    /// Registers 0 to 9 in binary, without the alarm's.
    fn calendar(&self, now: u64) -> [u8; 10] {
        let seconds = self.seconds(now);
        let (date, weekday) = (Date::from_days(seconds / DAY), Date::weekday(seconds / DAY) + 1);
        let [second, minute, hour] = [seconds % 60, seconds / 60 % 60, seconds / 3600 % 24].map(|part| part as u8);
        [second, 0, minute, 0, hour, 0, weekday, date.day, date.month, (date.year % 100) as u8]
    }

    pub fn read(&mut self, now: u64) -> u8 {
        const UPDATING: u8 = 0x80;
        let encoded = |value| if self.ram[REGISTER_B] & BINARY != 0 { value } else { to_bcd(value) };
        match usize::from(self.index & 0x7F) {
            index @ (0 | 2 | 4 | 6..=9) => encoded(self.calendar(now)[index]),
            CENTURY => encoded((Date::from_days(self.seconds(now) / DAY).year / 100) as u8),
            REGISTER_A => self.ram[REGISTER_A] & !UPDATING | (u8::from(now % SECOND >= SECOND - 244) * UPDATING),
            0x0C => {
                let flags: u8 = self.flags().filter(|&(_, time)| time <= now).map(|(flag, _)| flag).sum();
                self.acknowledged = now;
                flags | u8::from(flags & self.ram[REGISTER_B] != 0) << 7
            }
            0x0D => 0x80,
            index => self.ram[index],
        }
    }

    pub fn write(&mut self, now: u64, byte: u8) {
        let index = usize::from(self.index & 0x7F);
        self.ram[index] = byte;
        if matches!(index, 0 | 2 | 4 | 7..=9) {
            let mut calendar = self.calendar(now);
            calendar[index] = if self.ram[REGISTER_B] & BINARY != 0 { byte } else { from_bcd(byte) };
            let [second, _, minute, _, hour, _, _, day, month, year] = calendar;
            if let Some(days) = (Date { year: 1980 + (u16::from(year) + 20) % 100, month, day }).days() {
                self.set_seconds(now, days * DAY + u64::from(hour) * 3600 + u64::from(minute) * 60 + u64::from(second));
            }
        }
    }
}

impl State for Clock {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"RTC ", 1, |s| sync_fields!(self, s; ram, index, origin, acknowledged));
        s.require(self.acknowledged < 1 << 48, "clock time");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_the_calendar() {
        let days = Date { year: 2000, month: 2, day: 29 }.days().unwrap();
        assert_eq!((days, Date::weekday(days)), (7364, 2));
        assert_eq!(Date { year: 1999, month: 2, day: 29 }.days(), None);
        assert_eq!(Date::from_days(u64::MAX), Date { year: 2099, month: 12, day: 31 });
        assert_eq!([365, 366].map(|days| Date::from_days(days).year), [1980, 1981]);
        assert!((0..30 * FOUR_YEARS).all(|days| Date::from_days(days).days() == Some(days)));
    }
}
