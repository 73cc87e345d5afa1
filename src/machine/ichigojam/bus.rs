//! All that BASIC works on.

use super::buzzer::Buzzer;
use super::charset;
use super::keyboard::Keyboard;
use super::memory::Memory;
use super::screen::Screen;
use crate::machine::report::Report;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

pub struct Bus {
    pub memory: Memory,
    pub screen: Screen,
    pub keyboard: Keyboard,
    pub buzzer: Buzzer,
    pub is_led_on: bool,
    /// When the next statement begins.
    pub now: u64,
    pub report: Report,
    pub shelf: Shelf,
}

impl Bus {
    pub fn new(shelf: Shelf) -> Self {
        Self {
            memory: Memory::new(),
            screen: Screen::default(),
            keyboard: Keyboard::default(),
            buzzer: Buzzer::new(),
            is_led_on: false,
            now: 0,
            report: Report::default(),
            shelf,
        }
    }

    /// Prints on the screen, and in the console log.
    pub fn print(&mut self, code: u8) {
        match self.screen.print(code, self.memory.screen_mut()) {
            true => self.report.print(charset::character(code)),
            false if matches!(code, b'\n' | 8) => self.report.print(code.into()),
            false => {}
        }
    }
}

impl State for Bus {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; memory, screen, keyboard, buzzer, is_led_on, now; skip: report, shelf);
    }
}
