//! MSX-DOS's command interpreter, in place of MSXDOS.SYS and COMMAND.COM.
//!
//! It does one bounded step at a time and tells the ROM what to do next, so it never waits and can be saved anywhere.

use std::fmt::Write;

use arrayvec::ArrayVec;

use super::bdos::{self, FIRST_YEAR};
use super::console::Output;
use super::rom::*;
use super::{Folder, fcb, survey};
use crate::machine::msx::autostart::{Autostart, Prompt};
use crate::machine::msx::firmware::guest::Guest;
use crate::media::fat::{Entry, Name, ROOT};
use crate::state::{state_enum, state_struct};

pub const END_OF_TEXT: u8 = 0x1A;
const LONGEST_LINE: usize = 127;
/// Where a program finds its first two arguments as file control blocks, and all of them as text.
const ARGUMENT_BLOCKS: [u16; 2] = [0x5C, 0x6C];
pub const COMMAND_TAIL: u16 = 0x80;

pub type Line = ArrayVec<u8, LONGEST_LINE>;

#[derive(Default)]
enum Task {
    #[default]
    Prompt,
    /// A line is being typed.
    Typing,
    /// A program was started, and any further step means that it has ended.
    Program,
    Directory {
        pattern: Name,
        next: u16,
        count: u16,
        wide: bool,
    },
    Type {
        file: Entry,
        offset: u32,
    },
}
state_enum!(Task { 0 => Prompt, 1 => Typing, 2 => Program, 3 => Directory { pattern, next, count, wide }, 4 => Type { file, offset } });

#[derive(Default)]
struct Batch {
    file: Entry,
    offset: u32,
    /// The line that started it, whose words are %0 to %9.
    command: Line,
}
state_struct!(Batch { file, offset, command });

#[derive(Default)]
pub struct Shell {
    task: Task,
    batch: Option<Batch>,
    /// COMMAND.COM is some other program under that name, and is what runs first.
    foreign: bool,
    /// Where the batch file is, and the files of the task.
    batch_folder: Folder,
    task_folder: Folder,
}
state_struct!(Shell { task, batch, foreign, batch_folder @ 2, task_folder @ 2 });

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b" \t,;=".contains(byte)).filter(|word| !word.is_empty())
}

/// The drive number that a word begins with (0 for none), and the rest.
fn split_drive(word: &[u8]) -> (u8, &[u8]) {
    match word {
        [letter, b':', rest @ ..] => (letter.to_ascii_uppercase().wrapping_sub(b'@'), rest),
        _ => (0, word),
    }
}

fn file_name(word: &[u8]) -> Option<Name> {
    Name::parse(split_drive(word).1.split(|&byte| byte == b'/').next()?)
}

/// The root of the drive that a word names, or of the default drive.
fn folder_of(g: &Guest, word: &[u8]) -> Result<Folder, &'static str> {
    let drive = g.bus.drive_named(split_drive(word).0).ok_or("Invalid drive specification")?;
    Ok(Folder { drive, cluster: ROOT })
}

/// Gives a program its arguments: the first two as file control blocks, and all as text that ends in `end`.
pub fn pass_arguments(g: &mut Guest, tail: &[u8], end: u8) {
    g.fill(ARGUMENT_BLOCKS[0], PROGRAM - ARGUMENT_BLOCKS[0], 0);
    let mut arguments = words(tail);
    for block in ARGUMENT_BLOCKS {
        let word = arguments.next().unwrap_or_default();
        g.poke(block, split_drive(word).0);
        g.set_bytes(block + 1, &file_name(word).map_or([b' '; 11], |name| name.0));
    }
    let tail = &tail[..tail.len().min(LONGEST_LINE - 1)];
    g.poke(COMMAND_TAIL, tail.len() as u8);
    g.set_bytes(COMMAND_TAIL + 1, tail);
    g.poke(COMMAND_TAIL + 1 + tail.len() as u16, end);
}

/// Asks the ROM for a line.
pub fn ask_for_line(g: &mut Guest) -> u16 {
    g.poke(COMMAND_LINE, LONGEST_LINE as u8);
    STEP_LINE
}

/// The line that was typed. One that was broken off does not end in a carriage return, and counts as empty.
pub fn typed_line(g: &Guest) -> Line {
    let length = u16::from(g.peek(COMMAND_LINE + 1)).min(LONGEST_LINE as u16);
    let whole = usize::from(length) == LONGEST_LINE || g.peek(COMMAND_LINE + 2 + length) == b'\r';
    (0..length).filter(|_| whole).map(|at| g.peek(COMMAND_LINE + 2 + at)).collect()
}

pub fn with_extension(name: Name, extension: &[u8; 3]) -> Name {
    Name(std::array::from_fn(|at| if at < 8 { name.0[at] } else { extension[at - 8] }))
}

fn find(g: &mut Guest, folder: Folder, name: &Name) -> Option<Entry> {
    g.bus.drive(folder.drive).ok()?.find(folder.cluster, name).filter(Entry::is_file)
}

impl Shell {
    pub fn begin(&mut self, g: &mut Guest) {
        let batch = find(g, Folder::default(), &survey::AUTOEXEC_BAT).map(|file| Batch { file, ..Batch::default() });
        let foreign = g.bus.disk().is_ok_and(|fat| survey::has_foreign_command(&fat));
        *self = Self { batch: batch.filter(|_| !foreign && !g.is_set(BOOTED)), foreign, ..Self::default() };
    }

    /// Returns one of the ROM's `STEP_` numbers.
    pub fn step(&mut self, g: &mut Guest, out: &mut Output, autostart: &mut Autostart) -> u16 {
        let line = match std::mem::take(&mut self.task) {
            Task::Prompt if std::mem::take(&mut self.foreign) => Line::from_iter(*b"COMMAND"),
            Task::Prompt => {
                let scripted = self.next_batch_line(g);
                out.put([b'A' + g.bus.default_drive(), b'>']);
                let Some(line) = scripted else {
                    self.task = Task::Typing;
                    return ask_for_line(g);
                };
                out.put(line.iter().copied().chain(*b"\r\n"));
                line
            }
            Task::Typing => {
                out.put(*b"\r\n");
                typed_line(g)
            }
            Task::Program => return self.program_ended(g, out),
            Task::Directory { pattern, next, count, wide } => return self.list(g, out, pattern, next, count, wide),
            Task::Type { file, offset } => return self.type_out(g, out, file, offset),
        };
        self.execute(g, out, autostart, &line).unwrap_or_else(|complaint| {
            out.say(format_args!("{complaint}"));
            STEP_AGAIN
        })
    }

    fn program_ended(&mut self, g: &mut Guest, out: &mut Output) -> u16 {
        if self.batch.as_ref().is_none_or(|batch| batch.offset >= batch.file.size) {
            g.report().exit(0);
        }
        out.put(*b"\r\n");
        STEP_AGAIN
    }

    fn next_batch_line(&mut self, g: &mut Guest) -> Option<Line> {
        let mut batch = self.batch.take()?;
        let mut text = [0; LONGEST_LINE + 2];
        let length = g.bus.drive(self.batch_folder.drive).ok()?.read(&batch.file, batch.offset, &mut text).ok()?;
        let text = text[..length].split(|&byte| byte == END_OF_TEXT).next().filter(|text| !text.is_empty())?;
        let raw = text.split(|byte| b"\r\n".contains(byte)).next()?;
        let ending = text[raw.len()..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        let is_last = raw.len() + ending == text.len() && text.len() < length;
        batch.offset = if is_last { batch.file.size } else { batch.offset + (raw.len() + ending) as u32 };
        let (mut line, mut rest) = (Line::new(), raw);
        while let [first, after @ ..] = rest {
            let (insert, after) = match (first, after) {
                (b'%', [digit @ b'0'..=b'9', after @ ..]) => {
                    (words(&batch.command).nth(usize::from(digit - b'0')), after)
                }
                (b'%', [b'%', after @ ..]) => (Some(&rest[..1]), after),
                _ => (Some(&rest[..1]), after),
            };
            insert.into_iter().flatten().for_each(|&byte| _ = line.try_push(byte));
            rest = after;
        }
        self.batch = Some(batch);
        Some(line)
    }

    fn execute(
        &mut self,
        g: &mut Guest,
        out: &mut Output,
        autostart: &mut Autostart,
        line: &[u8],
    ) -> Result<u16, &'static str> {
        const NOT_FOUND: &str = "File not found";
        let line = line.trim_ascii_start();
        let (command, tail) =
            line.split_at(line.iter().position(|byte| b" \t,;=/".contains(byte)).unwrap_or(line.len()));
        let argument = |number: usize| words(tail).nth(number).and_then(file_name);
        let place = |g: &Guest, number: usize| folder_of(g, words(tail).nth(number).unwrap_or_default());
        let home = folder_of(g, command)?;
        let Some(name) = file_name(command) else {
            if !split_drive(command).1.is_empty() {
                return Err("Bad command or file name");
            }
            g.poke(DEFAULT_DRIVE, home.drive);
            return Ok(STEP_AGAIN);
        };
        match name.stem() {
            b"REM" | b"VERIFY" => {}
            b"ECHO" => out.put(tail.trim_ascii_start().iter().copied().chain(*b"\r\n")),
            b"CLS" => out.put([0x0C]),
            b"PAUSE" => {
                out.say(format_args!("Press a key to go on"));
                return Ok(STEP_KEY);
            }
            b"BASIC" => {
                if let Some(program) = argument(0) {
                    autostart.queue(Prompt::Basic, b"RUN\"".iter().copied().chain(program.text()).chain(*b"\"\r"));
                }
                g.poke(COMMAND_TAIL, 0);
                return Ok(STEP_BASIC);
            }
            b"MODE" => {
                let width = str::from_utf8(tail.trim_ascii()).ok().and_then(|text| text.parse().ok());
                let widest = if g.bus.memory.secondary().is_some() { 80 } else { 40 };
                g.poke(LINL40, width.filter(|width| (1..=widest).contains(width)).ok_or("Invalid parameter")?);
                return Ok(STEP_SCREEN);
            }
            b"DATE" => {
                let [year, month, day] = g.bus.clock.date();
                out.say(format_args!("{}-{month:02}-{day:02}", FIRST_YEAR + u16::from(year)));
            }
            b"TIME" => {
                let [hour, minute, second] = g.bus.clock.time();
                out.say(format_args!("{hour:02}:{minute:02}:{second:02}"));
            }
            b"DIR" => {
                let pattern = argument(0).map_or(Name::ANY, |name| match name.extension() {
                    [] => with_extension(name, b"???"),
                    _ => name,
                });
                let wide = tail.windows(2).any(|switch| switch.eq_ignore_ascii_case(b"/W"));
                self.task_folder = place(g, 0)?;
                self.task = Task::Directory { pattern, next: 0, count: 0, wide };
            }
            b"TYPE" => {
                self.task_folder = place(g, 0)?;
                let file = argument(0).and_then(|name| find(g, self.task_folder, &name)).ok_or(NOT_FOUND)?;
                self.task = Task::Type { file, offset: 0 };
            }
            b"DEL" | b"ERASE" => bdos::delete(g, place(g, 0)?, &argument(0).ok_or(NOT_FOUND)?).ok_or(NOT_FOUND)?,
            b"REN" | b"RENAME" => {
                let (old, new) = argument(0).zip(argument(1)).ok_or("Rename error")?;
                bdos::rename(g, place(g, 0)?, &old, &new).ok_or("Rename error")?;
            }
            b"COPY" => {
                let from = (place(g, 0)?, argument(0).ok_or("Invalid parameter")?);
                bdos::next_file(g, from.0, &from.1, 0).ok_or(NOT_FOUND)?;
                copy(g, from, (place(g, 1)?, argument(1).unwrap_or(Name::ANY))).ok_or("File creation error")?;
            }
            _ => return self.launch(g, home, name, line, tail),
        }
        Ok(STEP_AGAIN)
    }

    fn launch(
        &mut self,
        g: &mut Guest,
        home: Folder,
        name: Name,
        line: &[u8],
        tail: &[u8],
    ) -> Result<u16, &'static str> {
        let fits = |extension: &&[u8; 3]| {
            !name.is_pattern() && (name.extension().is_empty() || name.extension() == *extension)
        };
        let found = [b"COM", b"BAT"]
            .into_iter()
            .filter(fits)
            .find_map(|extension| find(g, home, &with_extension(name, extension)));
        let file = found.ok_or("Bad command or file name")?;
        if file.name.extension() == b"BAT" {
            self.batch_folder = home;
            self.batch = Some(Batch { file, offset: 0, command: line.iter().copied().collect() });
            return Ok(STEP_AGAIN);
        }
        if file.size > u32::from(g.cpu.sp.saturating_sub(PROGRAM)) {
            return Err("Program too big to fit in memory");
        }
        if fcb::read(g, home.drive, &file, 0, PROGRAM, file.size) < file.size {
            return Err("Bad FAT");
        }
        pass_arguments(g, tail, b'\r');
        self.task = Task::Program;
        Ok(STEP_PROGRAM)
    }

    /// One file of a listing, or its last line.
    fn list(&mut self, g: &mut Guest, out: &mut Output, pattern: Name, next: u16, count: u16, wide: bool) -> u16 {
        const COLUMN: u16 = 13;
        let columns = if wide { (u16::from(g.peek(LINLEN)) / COLUMN).max(1) } else { 1 };
        let Some(file) = bdos::next_file(g, self.task_folder, &pattern, next).filter(|file| file.index < u16::MAX)
        else {
            let free =
                g.bus.drive(self.task_folder.drive).map_or(0, |fat| fat.free_clusters() * fat.geometry.cluster_size());
            out.put(b"\r\n".iter().copied().filter(|_| !count.is_multiple_of(columns)));
            match count {
                0 => out.say(format_args!("File not found")),
                _ => out.say(format_args!("{count:5} file{} {free:7} bytes free", if count == 1 { "" } else { "s" })),
            }
            return STEP_AGAIN;
        };
        let count = count.saturating_add(1);
        out.put(file.name.0[..8].iter().chain(b" ").chain(&file.name.0[8..]).copied());
        if !wide {
            let date = file.stamp.date;
            _ = write!(out, "{:8} {}-{:02}-{:02}", file.size, FIRST_YEAR + (date >> 9), date >> 5 & 15, date & 31);
        }
        out.put(if count.is_multiple_of(columns) { "\r\n" } else { " " }.bytes());
        self.task = Task::Directory { pattern, next: file.index + 1, count, wide };
        STEP_AGAIN
    }

    fn type_out(&mut self, g: &mut Guest, out: &mut Output, file: Entry, offset: u32) -> u16 {
        let mut text = [0; 128];
        let length = g
            .bus
            .drive(self.task_folder.drive)
            .ok()
            .and_then(|fat| fat.read(&file, offset, &mut text).ok())
            .unwrap_or(0);
        let end = text[..length].iter().position(|&byte| byte == END_OF_TEXT).unwrap_or(length);
        out.put(text[..end].iter().copied());
        if end == text.len() {
            self.task = Task::Type { file, offset: offset + end as u32 };
        } else {
            out.put(*b"\r\n");
        }
        STEP_AGAIN
    }
}

/// A copy in the same place never has a name that the pattern fits, or it would be copied again.
fn copy(g: &mut Guest, (from, pattern): (Folder, Name), (to, new): (Folder, Name)) -> Option<()> {
    bdos::each_file(g, from, &pattern, |g, source| {
        let name = Some(source.name.renamed(&new)).filter(|name| from != to || !name.fits(&pattern))?;
        let bytes = g.bus.drive(from.drive).ok()?.read_all(&source).ok()?;
        let mut target = Entry { stamp: source.stamp, ..bdos::create(g, to, name)? };
        g.bus.drive(to.drive).ok()?.write(&mut target, 0, &bytes).ok()
    })
}
