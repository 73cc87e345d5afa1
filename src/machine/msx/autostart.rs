//! Starting what is on a tape or disk, by typing what its owner would have typed.
//!
//! The command goes into the BIOS's key buffer when the firmware passes the hook before its prompt, so the built-in
//! and the original ROMs are started alike, and a game that takes over first is never typed at.

use arrayvec::ArrayVec;

use super::bus::Bus;
use super::disk::survey::{self, AUTOEXEC_BAS, Boot, Program};
use super::firmware::rom::{GETPNT, H_CHGE, H_PINL, KEYBUF, PUTPNT};
use crate::media::cas::{self, FileType, Header};
use crate::media::fat::{Name, ROOT};
use crate::state::{state_enum, state_struct};

const KEY_BUFFER_SIZE: usize = 39;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Prompt {
    #[default]
    Basic,
    Dos,
}
state_enum!(Prompt { 0 => Basic, 1 => Dos });

#[derive(Default)]
pub struct Autostart {
    prompt: Prompt,
    /// Commands, each ending in a carriage return. One is typed at each prompt.
    keys: ArrayVec<u8, KEY_BUFFER_SIZE>,
}
state_struct!(Autostart { prompt, keys });

/// A file's name for the menu of programs, with each of its bytes as a character.
pub fn title(name: &Name) -> String {
    name.text().map(char::from).collect()
}

impl Autostart {
    pub fn queue(&mut self, prompt: Prompt, keys: impl IntoIterator<Item = u8>) {
        *self = Self { prompt, keys: keys.into_iter().take(KEY_BUFFER_SIZE).collect() };
    }

    /// Adds to a command for MSX-DOS, as far as the key buffer has room.
    pub fn add_arguments(&mut self, arguments: &str) {
        if self.prompt == Prompt::Dos && !arguments.is_empty() && self.keys.pop().is_some() {
            let room = self.keys.remaining_capacity() - 1;
            self.keys.extend([b' '].into_iter().chain(arguments.bytes()).take(room));
            self.keys.push(b'\r');
        }
    }

    /// The hook that is being waited for.
    pub fn hook(&self) -> Option<u16> {
        (!self.keys.is_empty()).then_some(if self.prompt == Prompt::Basic { H_PINL } else { H_CHGE })
    }

    /// Types the next command. What the player has typed ahead would only spoil it, and is dropped.
    pub fn type_command(&mut self, bus: &mut Bus) {
        let length = self.keys.iter().position(|&key| key == b'\r').map_or(self.keys.len(), |end| end + 1);
        if length == self.keys.len() {
            bus.report.progress.launch(&String::from_utf8_lossy(&self.keys));
        }
        for (address, key) in (KEYBUF..).zip(self.keys.drain(..length)) {
            bus.poke(address, key);
        }
        for (pointer, value) in [(GETPNT, KEYBUF), (PUTPNT, KEYBUF + length as u16)] {
            (pointer..).zip(value.to_le_bytes()).for_each(|(address, byte)| bus.poke(address, byte));
        }
    }

    /// Plans to load and start the first file on a tape, by the command that is `listed` if that is one for a tape.
    pub fn plan_tape(&mut self, signal: &[u8], listed: Option<&str>) {
        let listed = listed.unwrap_or_default().to_ascii_uppercase();
        if listed.contains("CAS:") {
            return self.queue(Prompt::Basic, listed.bytes().take(KEY_BUFFER_SIZE - 1).chain([b'\r']));
        }
        let command =
            match cas::demodulate(signal).find_map(|(_, block)| Header::of(&block)).map(|header| header.file_type) {
                Some(FileType::Tokenised) => "CLOAD\rRUN\r",
                Some(FileType::Text) => "RUN\"CAS:\"\r",
                Some(FileType::Binary) => "BLOAD\"CAS:\",R\r",
                None => return,
            };
        self.queue(Prompt::Basic, command.bytes());
    }

    /// Plans to start `program` from the disk in the drive. The original disk ROM runs AUTOEXEC.BAS by itself.
    pub fn plan_disk(&mut self, bus: &mut Bus, program: Option<&str>, original: bool) {
        let has_dos_2 = bus.config.original_dos_2.is_some();
        let Ok(fat) = bus.disk() else { return };
        let boots_dos = survey::has_system_files(&fat) || (has_dos_2 && survey::has_dos_2_files(&fat));
        let in_dos = if original { boots_dos } else { survey::boot(&fat) == Boot::Dos };
        let chosen = program.and_then(|program| fat.entries(ROOT).find(|file| title(&file.name) == program));
        let automatic = || fat.find(ROOT, &AUTOEXEC_BAS).filter(|_| !original && survey::boot(&fat) == Boot::Basic);
        let Some(file) = chosen.or_else(automatic) else { return };
        let kind = survey::kind(&fat, &file).unwrap_or(Program::Basic);
        // MSX-DOS takes a command without its extension.
        let name = file.name.text().take(if kind == Program::Dos { file.name.stem().len() } else { usize::MAX });
        let (before, after) = match (kind, in_dos) {
            (Program::Dos, _) => ("", "\r"),
            (Program::Basic, true) => ("BASIC ", "\r"),
            (Program::Basic, false) => ("RUN\"", "\"\r"),
            (Program::Binary, _) => ("BLOAD\"", "\",R\r"),
        };
        self.queue(if in_dos { Prompt::Dos } else { Prompt::Basic }, before.bytes().chain(name).chain(after.bytes()));
    }
}
