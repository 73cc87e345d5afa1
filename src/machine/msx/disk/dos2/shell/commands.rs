//! The commands that the interpreter has in itself.

use super::files::Action;
use super::{Kernel, Task, split_word, words};
use crate::machine::msx::autostart::{Autostart, Prompt};
use crate::machine::msx::disk::Folder;
use crate::machine::msx::disk::bdos::FIRST_YEAR;
use crate::machine::msx::disk::dos2::error::{Error, Outcome};
use crate::machine::msx::disk::dos2::names::{self, BLANK};
use crate::machine::msx::disk::dos2::segments::make_ram_disk;
use crate::machine::msx::disk::drives::SEGMENT_SIZE;
use crate::machine::msx::disk::rom::*;
use crate::machine::msx::disk::shell::COMMAND_TAIL;
use crate::media::fat::{Attributes, Name, ROOT};

fn number(word: &[u8]) -> Outcome<u16> {
    let digits = word.strip_suffix(b"K").or(word.strip_suffix(b"k")).unwrap_or(word);
    str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).ok_or(Error::InvalidParameter)
}

/// From 1 for A, or 0 if the word names none.
fn drive_of(word: &[u8]) -> u8 {
    names::path(word).drive
}

impl Kernel<'_, '_> {
    pub(super) fn print_line(&mut self, text: &[u8]) -> Outcome {
        self.print(&[text, b"\r\n"].concat())
    }

    /// Returns one of the ROM's `STEP_` numbers.
    pub(super) fn internal_command(&mut self, name: &[u8], tail: &[u8], autostart: &mut Autostart) -> Outcome<u16> {
        let arguments: Vec<&[u8]> = words(tail).filter(|word| !word.starts_with(b"/")).collect();
        let argument = |number: usize| arguments.get(number).copied().unwrap_or_default();
        match name {
            b"" | b"VERIFY" | b"EXIT" | b"COMMAND2" => {}
            [_, b':'] => {
                let drive = self.g.bus.drive_named(drive_of(name)).ok_or(Error::InvalidDrive)?;
                self.g.poke(DEFAULT_DRIVE, drive);
            }
            b"ASSIGN" => _ = self.assign(drive_of(argument(0)), drive_of(argument(1)))?,
            b"BASIC" => {
                if !argument(0).is_empty() {
                    autostart.queue(Prompt::Basic, [b"RUN\"", argument(0), b"\"\r"].concat());
                }
                self.g.poke(COMMAND_TAIL, 0);
                self.join(0)?;
                return Ok(STEP_BASIC);
            }
            b"BEEP" => self.print(b"\x07")?,
            b"BUFFERS" if arguments.is_empty() => {
                self.print_line(format!("BUFFERS={}", self.dos.buffers).as_bytes())?
            }
            b"BUFFERS" => self.set_buffers(number(argument(0))?.min(255) as u8),
            b"CD" | b"CHDIR" | b"CDD" => self.change_folder(argument(0), name == b"CDD")?,
            b"CLS" => self.print(b"\x0C")?,
            b"COLOR" => self.set_colours(&arguments)?,
            b"DATE" => {
                let [year, month, day] = self.g.bus.clock.date();
                self.print_line(format!("{}-{month:02}-{day:02}", FIRST_YEAR + u16::from(year)).as_bytes())?;
            }
            b"ECHO" => self.print_line(tail.get(1..).unwrap_or_default())?,
            b"END" => self.dos.shell.batch = None,
            b"GOTO" => self.go_to(argument(0))?,
            b"MD" | b"MKDIR" => _ = self.create_and_open(argument(0), 0, Attributes::FOLDER.bits())?,
            b"MODE" => {
                let width = Some(number(argument(0))?).filter(|width| (1..=80).contains(width));
                self.g.poke(LINL40, width.ok_or(Error::InvalidParameter)? as u8);
                return Ok(STEP_SCREEN);
            }
            b"PATH" => self.set_path(tail)?,
            b"PAUSE" => {
                self.output.put(tail.trim_ascii_start().iter().copied());
                self.output.say(format_args!("\r\nPress a key to go on"));
                return Ok(STEP_KEY);
            }
            b"RAMDISK" => self.ram_disk_command(argument(0))?,
            b"SET" => self.set_command(tail)?,
            b"SHIFT" => self.shift(),
            b"TIME" => {
                let [hour, minute, second] = self.g.bus.clock.time();
                self.print_line(format!("{hour:02}:{minute:02}:{second:02}").as_bytes())?;
            }
            b"VER" => self.print_line(b"Quartet's MSX-DOS 2, as version 2.20")?,
            b"VOL" => self.show_label(drive_of(argument(0)))?,
            _ => self.begin_walk(Action::named(name).ok_or(Error::UnknownCommand)?, &arguments, tail)?,
        }
        Ok(STEP_AGAIN)
    }

    fn change_folder(&mut self, path: &[u8], changes_drive: bool) -> Outcome {
        let folder = self.resolve_folder(path)?;
        if changes_drive {
            self.g.poke(DEFAULT_DRIVE, folder.drive);
        }
        if names::path(path).parts.contains(names::Parts::ANY) {
            self.g.bus.set_current_folder(folder);
            return Ok(());
        }
        let shown = self.full_path(folder)?;
        self.print_line(&shown)
    }

    pub(super) fn full_path(&mut self, folder: Folder) -> Outcome<Vec<u8>> {
        Ok([&[b'A' + folder.drive, b':', b'\\'][..], &self.whole_path(folder, &BLANK)?].concat())
    }

    pub(super) fn show_label(&mut self, drive: u8) -> Outcome {
        let root = Folder { cluster: ROOT, ..self.current_folder(drive)? };
        let mut text = format!(" Volume in drive {}: ", char::from(b'A' + root.drive)).into_bytes();
        match self.search(root, &Name::ANY, Attributes::LABEL, 0) {
            Ok(label) => text.extend([b"is ", label.name.0.trim_ascii_end()].concat()),
            Err(_) => text.extend(b"has no name"),
        }
        self.print_line(&text)
    }

    fn set_colours(&mut self, colours: &[&[u8]]) -> Outcome {
        const TEXT_COLOURS: u8 = 7;
        for (variable, word) in [FORCLR, BAKCLR, BDRCLR].into_iter().zip(colours) {
            self.g.poke(variable, number(word)? as u8 & 15);
        }
        self.g.write_vdp(TEXT_COLOURS, self.g.peek(FORCLR) << 4 | self.g.peek(BAKCLR) & 15);
        Ok(())
    }

    /// Folders after a `+` are added to the path, and those after a `-` are taken from it.
    fn set_path(&mut self, tail: &[u8]) -> Outcome {
        let (old, tail) = (self.variable("PATH"), tail.trim_ascii().to_ascii_uppercase());
        let new = match &tail[..] {
            [] => return self.print_line(&old),
            [b'+', added @ ..] => words(&old).chain(words(added)).collect(),
            [b'-', taken @ ..] => words(&old).filter(|folder| words(taken).all(|other| other != *folder)).collect(),
            folders => Vec::from_iter(words(folders)),
        };
        self.dos.environment.set(b"PATH", &[&[&[][..]], &new[..]].concat().join(&b';'))
    }

    fn set_command(&mut self, tail: &[u8]) -> Outcome {
        match split_word(tail) {
            ([], _) => self.dos.shell.task = Task::Variables(0),
            (name, rest) if rest.trim_ascii().is_empty() => self.print_line(&self.dos.environment.get(name)?)?,
            (name, rest) => {
                let rest = rest.trim_ascii();
                self.dos.environment.set(name, rest.strip_prefix(b"=").unwrap_or(rest).trim_ascii_start())?;
            }
        }
        Ok(())
    }

    pub(super) fn list_variable(&mut self, number: u16) -> Outcome {
        let items = self.dos.environment.items();
        let Some(&(name, value)) = items.get(usize::from(number)) else { return Ok(()) };
        self.dos.shell.task = Task::Variables(number + 1);
        self.print_line(&[name, b"=", value].concat())
    }

    /// The size is in kilobytes.
    fn ram_disk_command(&mut self, size: &[u8]) -> Outcome {
        const KILOBYTES: u16 = (SEGMENT_SIZE >> 10) as u16;
        if size.is_empty() {
            return self.print_line(format!("RAMDISK={}K", u16::from(self.ram_disk_size()) * KILOBYTES).as_bytes());
        }
        let segments = number(size)?.div_ceil(KILOBYTES).min(SEGMENT_COUNT) as u8;
        make_ram_disk(self.g, 0)?;
        make_ram_disk(self.g, segments)
    }
}
