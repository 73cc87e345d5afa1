//! The console device: keys and edited lines in, and text out with the escape sequences of ANSI.SYS.

use arrayvec::ArrayVec;

use super::Kernel;
use super::files::{Device, INPUT, OUTPUT};
use crate::dos::path::{Error, Outcome};
use crate::machine::pc::bios::video::modes::Layout;
use crate::machine::pc::bios::video::screen::{Place, Screen};
use crate::machine::pc::bios::video::{self, GREY_ON_BLACK};
use crate::machine::pc::bios::{data, keyboard};
use crate::machine::pc::firmware::rom::Entry;
use crate::state::state_struct;

const CTRL_C: u8 = 0x03;
const BACKSPACE: u8 = 0x08;
pub const CTRL_Z: u8 = 0x1A;
const ESCAPE: u8 = 0x1B;
const LONGEST_LINE: usize = 127;
/// A call writes so much to the console, and then lets interrupts in and the frame end.
pub const TURN: usize = 256;

#[derive(Default)]
pub struct Console {
    /// Ctrl-Break was pressed.
    pub interrupted: bool,
    /// The scan code of a key whose leading 0 has been read.
    second_half: Option<u8>,
    typed: ArrayVec<u8, 255>,
    /// What is left of a finished line.
    unread: ArrayVec<u8, { LONGEST_LINE + 2 }>,
    /// An escape sequence so far.
    sequence: ArrayVec<u8, 32>,
    /// The attribute that an escape sequence has chosen.
    colours: Option<u8>,
    saved_cursor: Place,
    /// A long write that is under way: the address of its caller's stack, and the bytes that are done.
    writing: Option<(u32, u16)>,
}
state_struct!(Console { interrupted, second_half, typed, unread, sequence, colours, saved_cursor, writing @ 3 });

impl Console {
    pub fn is_writing(&self, stack: u32) -> bool {
        self.writing.is_some_and(|(caller, _)| caller == stack)
    }

    /// Whether the BIOS's teletype alone would do with this byte what [`Kernel::display`] does.
    pub fn is_plain(&self, byte: u8) -> bool {
        self.sequence.is_empty() && self.colours.is_none() && !matches!(byte, ESCAPE | b'\t')
    }
}

impl Kernel<'_> {
    pub(super) fn has_key(&mut self) -> Outcome<bool> {
        Ok(self.dos.console.second_half.is_some() || !self.dos.console.unread.is_empty() || self.has_keystroke()?)
    }

    /// Makes the current call again after the next interrupt. The question that was asked goes to the log.
    pub(super) fn wait_for_key(&mut self) {
        if self.dos.console.typed.is_empty() && !self.is_asking() {
            self.g.bus.report.end_line();
        }
        self.start_again(Entry::Dos, Entry::DosWait);
    }

    pub(super) fn flush_keys(&mut self) {
        keyboard::flush(self.g);
        self.dos.console.second_half = None;
    }

    fn key(&mut self) -> Outcome<u8> {
        let console = &mut self.dos.console;
        if let Some(byte) = console.second_half.take().or_else(|| console.unread.pop_at(0)) {
            return Ok(byte);
        }
        let [character, scan] = keyboard::plain(self.keystroke()?).to_le_bytes();
        let console = &mut self.dos.console;
        if std::mem::take(&mut console.interrupted) && (character, scan) == (0, 0) {
            return Ok(CTRL_C);
        }
        console.second_half = (character == 0).then_some(scan);
        Ok(character)
    }

    /// A character from the standard input. With `breaks`, Ctrl-C is not one.
    pub(super) fn character(&mut self, breaks: bool) -> Outcome<u8> {
        if self.file(INPUT).is_ok_and(|file| file.device != Some(Device::Console)) {
            return Ok(self.read(INPUT, 1)?.pop().unwrap_or(CTRL_Z));
        }
        let is_scan_code = self.dos.console.second_half.is_some();
        let key = self.key()?;
        if key == CTRL_C && breaks && !is_scan_code {
            self.dos.console.typed.clear();
            self.show(b"^C\r\n");
            return Err(Error::Break);
        }
        Ok(key)
    }

    pub(super) fn print(&mut self, text: &[u8]) {
        if !text.is_empty() {
            self.write(OUTPUT, text).ok();
        }
    }

    /// As [`Self::write`], but a long text for the console takes several turns, each of which the call starts again for.
    pub(super) fn write_in_turns(&mut self, handle: u16, bytes: &[u8]) -> Outcome<usize> {
        if bytes.len() <= TURN || self.file(handle)?.device != Some(Device::Console) {
            return self.write(handle, bytes);
        }
        let stack = self.g.stacked(0);
        let done = self.dos.console.writing.take_if(|(caller, _)| *caller == stack).map_or(0, |(_, done)| done.into());
        let end = bytes.len().min(done + TURN);
        self.show(&bytes[done.min(end)..end]);
        if end == bytes.len() {
            return Ok(end);
        }
        // A handler that interrupts a long write with one of its own has its text in one go.
        if self.dos.console.writing.is_some_and(|(caller, _)| (stack..stack + 0x400).contains(&caller)) {
            self.show(&bytes[end..]);
            return Ok(bytes.len());
        }
        self.dos.console.writing = Some((stack, end as u16));
        Err(Error::Waiting)
    }

    /// Edits a line of up to `most` characters from the standard input, across as many calls as it takes.
    pub(super) fn line(&mut self, most: usize) -> Outcome<Vec<u8>> {
        let is_typed = self.file(INPUT).is_ok_and(|file| file.device == Some(Device::Console));
        for _ in 0..1024 {
            let (key, length) = (self.character(true)?, self.dos.console.typed.len());
            match key {
                0 => self.dos.console.second_half = None,
                b'\n' => {}
                CTRL_Z if !is_typed => break,
                b'\r' => break,
                BACKSPACE | ESCAPE => {
                    let kept = if key == ESCAPE { 0 } else { length.saturating_sub(1) };
                    self.dos.console.typed.truncate(kept);
                    self.show(&b"\x08 \x08".repeat(length - kept));
                }
                _ if length < most.min(self.dos.console.typed.capacity()) => {
                    self.dos.console.typed.push(key);
                    self.show(&[key]);
                }
                _ => {}
            }
        }
        self.show(b"\r");
        Ok(self.dos.console.typed.take().into_iter().take(most).collect())
    }

    pub(super) fn read_console(&mut self, length: usize, raw: bool) -> Outcome<Vec<u8>> {
        if length == 0 || raw {
            return (0..length.min(1)).map(|_| self.key()).collect();
        }
        if self.dos.console.unread.is_empty() {
            let line = self.line(LONGEST_LINE)?;
            self.show(b"\n");
            if line.first() != Some(&CTRL_Z) {
                self.dos.console.unread.extend(line.into_iter().chain(*b"\r\n"));
            }
        }
        let unread = &mut self.dos.console.unread;
        Ok(unread.drain(..length.min(unread.len())).collect())
    }

    pub(super) fn display(&mut self, byte: u8) {
        let (console, page) = (&mut self.dos.console, self.g.byte(data::PAGE));
        match (console.sequence.len(), byte) {
            (0, ESCAPE) | (1, b'[') => console.sequence.push(byte),
            (2.., b'0'..=b'?') => _ = console.sequence.try_push(byte),
            (2.., _) => self.escape(byte, page),
            (_, b'\t') => {
                for _ in video::cursor(self.g, page)[0] % 8..8 {
                    self.display(b' ');
                }
            }
            _ => {
                console.sequence.clear();
                let (colours, keep) = (console.colours.unwrap_or(GREY_ON_BLACK), console.colours.is_none());
                self.video.teletype(self.g, page, byte, colours, keep);
            }
        }
    }

    pub(super) fn clear_screen(&mut self) {
        self.erase([0, 0], [0xFF, 0xFF]);
        video::set_cursor(self.g, self.g.byte(data::PAGE), [0, 0]);
    }

    fn erase(&mut self, from: Place, to: Place) {
        let screen = Screen::shown(self.g);
        let blank = if screen.layout == Layout::Text { self.dos.console.colours.unwrap_or(GREY_ON_BLACK) } else { 0 };
        screen.scroll(self.g, from, to, 0, blank);
    }

    fn escape(&mut self, command: u8, page: u8) {
        let sequence = self.dos.console.sequence.take();
        let number = |digits: &[u8]| {
            digits
                .iter()
                .filter(|digit| digit.is_ascii_digit())
                .fold(0_u8, |sum, digit| sum.saturating_mul(10).saturating_add(digit - b'0'))
        };
        let numbers: Vec<u8> = sequence[2..].split(|&byte| byte == b';').map(number).collect();
        let (count, [column, row]) = (numbers[0].max(1), video::cursor(self.g, page));
        let screen = Screen::shown(self.g);
        let [column, row] = match command {
            b'A' => [column, row.saturating_sub(count)],
            b'B' => [column, row.saturating_add(count)],
            b'C' => [column.saturating_add(count), row],
            b'D' => [column.saturating_sub(count), row],
            b'H' | b'f' => [numbers.get(1).map_or(0, |column| column.saturating_sub(1)), count - 1],
            b'u' => self.dos.console.saved_cursor,
            b's' => return self.dos.console.saved_cursor = [column, row],
            b'n' if numbers[0] == 6 => {
                let report = format!("\x1B[{};{}R\r", u16::from(row) + 1, u16::from(column) + 1);
                self.dos.console.unread.try_extend_from_slice(report.as_bytes()).ok();
                return;
            }
            b'J' => return self.clear_screen(),
            b'K' => return self.erase([column, row], [0xFF, row]),
            b'h' | b'l' if numbers[0] != 7 => return video::set_mode(self.g, numbers[0]),
            b'm' => {
                return self.dos.console.colours =
                    Some(numbers.into_iter().fold(self.dos.console.colours.unwrap_or(GREY_ON_BLACK), rendition));
            }
            _ => return,
        };
        video::set_cursor(self.g, page, [column.min(screen.columns as u8 - 1), row.min(screen.rows as u8 - 1)]);
    }
}

fn rendition(colours: u8, code: u8) -> u8 {
    // ANSI counts red, green, blue, and the card blue, green, red.
    let colour = (code % 10).reverse_bits() >> 5;
    match code {
        0 => GREY_ON_BLACK,
        1 => colours | 0x08,
        5 => colours | 0x80,
        7 => colours & 0x88 | 0x70,
        8 => colours & 0xF0 | colours >> 4 & 7,
        30..=37 => colours & 0xF8 | colour,
        40..=47 => colours & 0x8F | colour << 4,
        _ => colours,
    }
}
