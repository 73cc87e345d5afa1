//! How a disk or a tape is started: what a boot sector is for, and the commands that a player would have typed.

use arrayvec::ArrayVec;

use super::bus::Bus;
use super::charset;
use crate::media::Kind;
use crate::media::fm7::Label;
use crate::media::fm7::file_system::FileSystem;
use crate::state::state_struct;

/// The program that Disk BASIC runs by itself.
const STARTUP: &[u8] = b"STARTUP";

/// Code that reaches beyond this would be loaded over BASIC's stack, so its owner lowered the top of memory first.
const BASIC_STACK: usize = 0x7E00;
/// Leaves BASIC room for that stack.
const LOWEST_TOP: usize = 0x0A00;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boot {
    /// The disk's own code, for $0300 in DOS mode or else for $0100.
    Own {
        dos: bool,
    },
    /// Fujitsu's Disk BASIC, which ends by entering the ROM.
    DiskBasic,
    /// F-BASIC files, with a boot sector that loads nothing.
    Files,
    /// Another processor's code.
    Foreign,
    Nothing,
}

impl Boot {
    pub fn of(disk: &FileSystem) -> Self {
        let mut code = [0; 256];
        if let Some(sector) = disk.floppy.track(0, 0).iter().find(|sector| sector.id[2] == 1) {
            disk.shelf.read(disk.drive, sector.offset, &mut code[..sector.size.min(256)]);
        }
        let pairs = || code.windows(2).map(|pair| [pair[0], pair[1]]);
        let count = |test: fn([u8; 2]) -> bool| pairs().filter(|&pair| test(pair)).count();
        // The boot ROM's entries, the BIOS, the controller, or a direct page on them.
        let loads =
            count(|pair| matches!(pair, [0xFE, 0x02 | 0x08] | [0xFB, 0xFA] | [0xF1, 0x7D] | [0xFD, 0x18..=0x1F]))
                + count(|pair| matches!(pair, [0x86 | 0xC6 | 0xCC, 0xFD]));
        let motorola =
            loads + count(|pair| matches!(pair, [0x1A, 0x50] | [0x10, 0xCE] | [0x1F, 0x8B] | [0xB6 | 0xB7, 0xFD]));
        // The Z80's CALL and RET, IN and OUT are the 8086's INT and others; $CD locks a 6809 up.
        let intel = count(|pair| matches!(pair[0], 0xC9 | 0xCD | 0xD3 | 0xDB));
        let is_x1 = code[0] == 1 && code[14..17].eq_ignore_ascii_case(b"Sys");
        let starts_as_intel = matches!(code[0], 0xF3 | 0xC3 | 0xEB | 0xE9 | 0xFA | 0x18 | 0x31 | 0x21 | 0x3E);
        let is_blank = code.iter().all(|&byte| byte == code[0]);
        // Absolute addresses in the sector's own page show where it expects to be.
        let in_pages = |first: u8| {
            pairs()
                .filter(|&[opcode, page]| matches!(opcode, 0x7E | 0x8E | 0xBD | 0xCE | 0xB7) && page == first)
                .count()
        };
        match disk.is_formatted() {
            true if count(|pair| pair == [0xFB, 0xFE]) > 0 => Self::DiskBasic,
            true if loads == 0 => Self::Files,
            false if is_blank => Self::Nothing,
            false if is_x1 || (motorola == 0 && starts_as_intel) || intel > 2 + 4 * motorola => Self::Foreign,
            _ => Self::Own { dos: in_pages(3) > in_pages(1) && count(|pair| pair[0] == 0xFB && pair[1] >= 0xFA) == 0 },
        }
    }
}

/// What could be started on an F-BASIC disk. Machine code beside BASIC programs is taken to be theirs.
pub fn programs(disk: &FileSystem) -> Vec<Label> {
    let all: Vec<_> = disk.entries().map(|entry| entry.label).collect();
    let is_basic = |label: &Label| label.kind == Label::BASIC;
    let tests: [&dyn Fn(&Label) -> bool; 3] =
        [&|label| is_basic(label) && label.trimmed_name() == STARTUP, &is_basic, &|label| {
            label.kind == Label::MACHINE_CODE
        }];
    let mut choices = tests.into_iter().map(|test| all.iter().copied().filter(test).collect::<Vec<_>>());
    choices.find(|programs| !programs.is_empty()).unwrap_or_default()
}

/// Types a line whenever BASIC asks for one.
#[derive(Default)]
pub struct Autostart {
    keys: ArrayVec<u8, 32>,
}
state_struct!(Autostart { keys });

impl Autostart {
    pub fn new(bus: &mut Bus, program: Option<&str>, original_firmware: bool) -> Self {
        let mut keys = ArrayVec::new();
        let command = |label: Label, name: &[u8]| {
            let [verb, end]: [&[u8]; 2] = match label.kind {
                Label::MACHINE_CODE => [b"LOADM\"", b"\",,R\r"],
                _ => [b"RUN\"", b"\"\r"],
            };
            [verb, name, end].concat()
        };
        // A disk displaces the tape as the default device.
        let cassette: &[u8] = if bus.drives.are_fitted() { b"CAS0:" } else { b"" };
        let from_disk = bus.shelf.leading().is_some_and(|medium| medium.kind == Kind::Disk);
        if bus.shelf.program.is_some() {
            keys.extend(command(Label::new(b"", Label::BASIC, true), cassette));
        } else if from_disk && let Some(disk) = bus.drives.file_system(0, &mut bus.shelf) {
            let named =
                |name| disk.entries().map(|entry| entry.label).find(|l| charset::decode(l.trimmed_name()) == name);
            let label = program.and_then(named).or_else(|| programs(&disk).first().copied());
            match (Boot::of(&disk), label) {
                // The original asks for the numbers of drives and files, unless it was set up to run a program.
                (Boot::DiskBasic, Some(label)) if original_firmware && label.trimmed_name() == STARTUP => {}
                (Boot::DiskBasic | Boot::Files, Some(label)) => {
                    keys.extend(original_firmware.then_some(*b"\r\r").into_iter().flatten());
                    keys.extend(command(label, label.trimmed_name()));
                }
                _ => {}
            }
        } else if let Some(label) = bus.cassette.first_program(&bus.shelf) {
            if let Some(code) = bus.cassette.first_code(&bus.shelf)
                && code.end > BASIC_STACK
                && (LOWEST_TOP..0x8000).contains(&code.start)
            {
                keys.extend(format!("CLEAR0,{}:", code.start - 1).bytes());
            }
            keys.extend(command(label, cassette));
        }
        Self { keys }
    }

    pub fn is_done(&self) -> bool {
        self.keys.is_empty()
    }

    /// What is left to type, if that is one line.
    pub fn last_command(&self) -> Option<String> {
        let (_, line) = self.keys.split_last().filter(|(_, line)| !line.is_empty() && !line.contains(&b'\r'))?;
        Some(charset::decode(line))
    }

    /// Called once a frame.
    pub fn next_key(&mut self, line_wanted: &mut bool) -> Option<u8> {
        let key = line_wanted.then(|| self.keys.pop_at(0))??;
        *line_wanted = key != b'\r';
        Some(key)
    }
}
