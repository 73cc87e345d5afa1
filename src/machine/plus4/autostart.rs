//! Starting the content as a player would: by typing LOAD at the first prompt, and RUN or SYS at the second.

use std::io::Write;

use arrayvec::ArrayVec;

use crate::machine::plus4::basic::tokens::{self, SYS};
use crate::machine::plus4::firmware::guest::Guest;
use crate::machine::plus4::firmware::rom::*;
use crate::media::Kind;
use crate::media::cbm::disk::PRG;
use crate::media::cbm::petscii;
use crate::media::cbm::program::Program;
use crate::media::cbm::tape::Header;
use crate::state::{state_enum, state_struct};

const KEY_QUEUE_SIZE: usize = 10;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Step {
    #[default]
    Over,
    Booting,
    Loading,
    Running,
}
state_enum!(Step { 0 => Over, 1 => Booting, 2 => Loading, 3 => Running });

/// How a program is started once it is in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Entry {
    #[default]
    Run,
    /// BASIC that was saved from elsewhere, as it is after GRAPHIC.
    RunRelocated,
    /// The same, with machine code in it that cannot move. The start of BASIC moves there instead.
    RunAt(u16),
    Call(u16),
}
state_enum!(Entry { 0 => Run, 1 => RunRelocated, 2 => RunAt(address), 3 => Call(address) });

impl Entry {
    fn of(program: Program) -> Self {
        let has_lines =
            |program: Program| program.lines().next().is_some_and(|(_, text)| tokens::could_begin_line(text));
        let calls_itself =
            program.lines().any(|(_, text)| tokens::numbers_after(text, SYS).any(|to| program.contains(to)));
        match program.from(BASIC_START) {
            Some(basic) if has_lines(basic) => Self::Run,
            _ if program.is_basic() && calls_itself => Self::RunAt(program.address),
            _ if program.is_basic() => Self::RunRelocated,
            // Such files often begin with the zero byte that BASIC needs before its first line.
            _ if program.from(program.address.saturating_add(1)).is_some_and(|rest| rest.is_basic()) => {
                Self::RunAt(program.address + 1)
            }
            _ => Self::Call(program.address),
        }
    }
}

#[derive(Default)]
pub struct Autostart {
    step: Step,
    entry: Entry,
    /// The next LOAD gets the program file that is the content.
    own_program: bool,
    /// What is still to be typed.
    text: ArrayVec<u8, 32>,
    error: u8,
}
state_struct!(Autostart { step, entry, own_program, text, error });

impl Autostart {
    /// `wanted` is a name as [`petscii::to_string`] gives it.
    pub fn new(g: &mut Guest, wanted: Option<&str>) -> Self {
        let is_wanted =
            |name: &[u8]| wanted.is_none_or(|wanted| petscii::to_string(name).trim_end() == wanted.trim_end());
        let entry_of = |file: &[u8]| Program::parse(file).map_or(Entry::Run, Entry::of);
        let bus = &mut g.bus;
        let found = match (&bus.shelf.program, bus.shelf.leading().map(|medium| medium.kind)) {
            _ if bus.shelf.cartridges[0].is_some() => None,
            (Some(program), _) => Some((b"*".to_vec(), 8, entry_of(program.bytes()))),
            (None, Some(Kind::Tape)) => bus.cassette.blocks(&bus.shelf).windows(2).find_map(|pair| {
                let header =
                    Header::parse(&pair[0].bytes).filter(|header| header.is_program() && is_wanted(header.name()))?;
                let name = header
                    .name()
                    .trim_ascii_end()
                    .iter()
                    .copied()
                    .take_while(|&code| wanted.is_some() && is_plain(code));
                Some((name.collect(), 1, Entry::of(Program { address: header.start(), bytes: &pair[1].bytes })))
            }),
            (None, Some(_)) => bus.connected().slot.into_disk().and_then(|disk| {
                let file =
                    disk.slots().find(|file| file.kind() == PRG && file.is_closed() && is_wanted(file.name()))?;
                let name = file.name().iter().map(|&code| if is_plain(code) { code } else { b'?' });
                let name = if file.name().is_empty() { b"*".to_vec() } else { name.collect() };
                Some((name, 8, entry_of(&disk.contents(&file).unwrap_or_default())))
            }),
            (None, None) => None,
        };
        let Some((name, device, entry)) = found else { return Self::default() };
        let mut text = ArrayVec::new();
        text.extend(b"LOAD\"".iter().chain(&name).copied());
        write!(text, "\",{device}{}\r", if entry == Entry::RunRelocated { "" } else { ",1" }).ok();
        Self { step: Step::Booting, entry, own_program: bus.shelf.program.is_some(), text, error: 0 }
    }

    pub fn is_over(&self) -> bool {
        self.text.is_empty()
    }

    pub fn takes_own_program(&mut self) -> bool {
        self.step == Step::Loading && std::mem::take(&mut self.own_program)
    }

    /// An error that no TRAP catches. BASIC goes the same way to its prompt, with a number above any error's.
    pub fn note_error(&mut self, number: u8) {
        if number < 0x80 {
            self.error = number;
        }
    }

    /// BASIC is about to read a command.
    pub fn at_prompt(&mut self, g: &mut Guest) {
        let error = std::mem::take(&mut self.error);
        self.step = match self.step {
            Step::Booting => Step::Loading,
            Step::Loading if error == 0 => {
                self.type_start(g);
                Step::Running
            }
            // A loader that has typed a command for itself has not ended.
            Step::Running if error == 0 && g.bytes(KEY_QUEUE, g.peek(KEY_COUNT)).contains(&b'\r') => Step::Running,
            Step::Loading | Step::Running => {
                let code = if error == 0 { super::debug::exit_code(g) } else { error.into() };
                g.bus.report.exit(code);
                Step::Over
            }
            Step::Over => Step::Over,
        };
        self.type_ahead(g);
    }

    fn type_start(&mut self, g: &mut Guest) {
        self.text.clear();
        if let Entry::RunAt(address) = self.entry {
            g.set_word(PROGRAM, address);
            g.poke(address.wrapping_sub(1), 0);
            g.poke(BITMAP_RESERVED, if address == BASIC_ABOVE_BITMAP { 0xFF } else { 0 });
        }
        match self.entry {
            Entry::Call(address) => write!(self.text, "SYS{address}\r").ok(),
            _ => write!(self.text, "RUN\r").ok(),
        };
        g.bus.report.progress.launch(&String::from_utf8_lossy(&self.text));
    }

    /// Refills the KERNAL's key queue once it is empty.
    pub fn type_ahead(&mut self, g: &mut Guest) {
        if !self.text.is_empty() && self.step != Step::Booting && g.peek(KEY_COUNT) == 0 {
            let count = self.text.len().min(KEY_QUEUE_SIZE);
            g.store(KEY_QUEUE, &self.text[..count]);
            g.poke(KEY_COUNT, count as u8);
            self.text.drain(..count);
        }
    }
}

/// Whether a character of a name can be typed, and means nothing special to the drive.
fn is_plain(code: u8) -> bool {
    matches!(code, 0x20..0x60 | 0xC1..=0xDA) && !b"\",:$#@*".contains(&code)
}
