//! The command interpreter, in place of MSXDOS2.SYS and COMMAND2.COM.
//!
//! It does one bounded step at a time and tells the ROM what to do next. Each command is a process of its own, so its
//! redirections, open files and segments end with it.

mod batch;
mod commands;
mod files;

use batch::Batch;
use files::Walk;

use super::entries::Object;
use super::error::{self, Error, Outcome};
use super::handles::{INHERITED, NO_READ, NO_WRITE, STANDARD_INPUT, STANDARD_OUTPUT};
use super::{Kernel, LOAD_FLAG, names};
use crate::machine::msx::autostart::Autostart;
use crate::machine::msx::disk::rom::*;
use crate::machine::msx::disk::shell::{Line, ask_for_line, pass_arguments, typed_line, with_extension, words};
use crate::machine::msx::disk::{Folder, fcb, survey};
use crate::media::fat::{Attributes, Entry};
use crate::state::{state_enum, state_struct};

const SHELL_PROCESS: u8 = 1;
/// A program's exit codes from here on are explained.
const FIRST_EXPLAINED: u8 = 0x20;
/// What a step costs, in T-states. It bounds the work in a frame.
const STEP_TIME: u32 = 3000;

/// In the order in which they are set.
const VARIABLES: [(&str, &str); 10] = [
    ("ECHO", "OFF"),
    ("PROMPT", "OFF"),
    ("UPPER", "OFF"),
    ("REDIR", "ON"),
    ("TIME", "12"),
    ("DATE", "yy-mm-dd"),
    ("PATH", ";A:\\"),
    ("TEMP", "A:\\"),
    ("HELP", "A:\\HELP"),
    ("SHELL", "A:\\COMMAND2.COM"),
];

#[derive(Default)]
enum Task {
    #[default]
    Prompt,
    /// A line is being typed.
    Typing,
    /// A program was started, and any further step means that it has ended.
    Program,
    Files(Walk),
    /// The environment is being listed, from this item on.
    Variables(u16),
}
state_enum!(Task { 0 => Prompt, 1 => Typing, 2 => Program, 3 => Files(walk), 4 => Variables(next) });

#[derive(Default)]
pub struct Shell {
    task: Task,
    batch: Option<Batch>,
    /// What follows a `|` in the line. It reads what the command before it has printed.
    piped: Option<Line>,
}
state_struct!(Shell { task, batch, piped });

fn line(text: &[u8]) -> Line {
    text.iter().copied().take(Line::new().capacity()).collect()
}

/// The first word, and the rest with the blank before it.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = text.trim_ascii_start();
    text.split_at(text.iter().position(|byte| b" \t,;=/".contains(byte)).unwrap_or(text.len()))
}

impl Kernel<'_, '_> {
    pub fn begin_shell(&mut self) {
        self.dos.shell = Shell::default();
        for (name, value) in VARIABLES {
            if self.variable(name).is_empty() {
                _ = self.dos.environment.set(name.as_bytes(), value.as_bytes());
            }
        }
        let root = Folder::default();
        if !self.g.is_set(BOOTED)
            && let Ok(file) = self.search(root, &survey::AUTOEXEC_BAT, Attributes::HIDDEN, 0)
        {
            self.dos.shell.batch = Some(Batch::new(root, file, b"AUTOEXEC A:"));
        }
    }

    fn variable(&self, name: &str) -> Vec<u8> {
        self.dos.environment.get(name.as_bytes()).unwrap_or_default()
    }

    fn is_on(&self, name: &str) -> bool {
        self.variable(name).eq_ignore_ascii_case(b"ON")
    }

    /// Returns one of the ROM's `STEP_` numbers. A program's memory ends at `top`.
    pub fn shell_step(&mut self, autostart: &mut Autostart, top: u16) -> u16 {
        self.g.take(STEP_TIME);
        self.show_basic_segments();
        let outcome = match std::mem::take(&mut self.dos.shell.task) {
            Task::Prompt => match self.next_line() {
                Some(line) => self.execute(&line, autostart, top),
                None => {
                    self.show_prompt();
                    self.dos.shell.task = Task::Typing;
                    Ok(ask_for_line(self.g))
                }
            },
            Task::Typing => {
                self.output.put(*b"\r\n");
                self.execute(&typed_line(self.g), autostart, top)
            }
            Task::Program => Ok(self.program_ended()),
            Task::Files(walk) => self.walk_on(walk).map(|()| STEP_AGAIN),
            Task::Variables(next) => self.list_variable(next).map(|()| STEP_AGAIN),
        };
        self.dos.console.done = 0;
        outcome.unwrap_or_else(|error| {
            self.complain(error as u8);
            STEP_AGAIN
        })
    }

    fn complain(&mut self, code: u8) {
        self.output.say(format_args!("*** {}", error::explanation(code)));
        if code == Error::ControlC as u8 || code == Error::ControlStop as u8 {
            self.dos.shell = Shell::default();
        }
    }

    /// Ends the last command's process, and fetches a line that nobody has to type.
    fn next_line(&mut self) -> Option<Line> {
        _ = self.join(SHELL_PROCESS);
        self.dos.console = Default::default();
        if let Some(rest) = self.dos.shell.piped.take() {
            return Some(rest);
        }
        let line = self.next_batch_line()?;
        if self.is_on("ECHO") && !line.starts_with(b"@") {
            self.show_prompt();
            self.output.put(line.iter().copied().chain(*b"\r\n"));
        }
        Some(line)
    }

    fn show_prompt(&mut self) {
        let drive = self.g.bus.default_drive();
        self.output.put([b'A' + drive]);
        if self.is_on("PROMPT") {
            let folder = self.g.bus.current_folder(drive);
            let path = self.whole_path(folder, &names::BLANK).unwrap_or_default();
            self.output.put([&b":\\"[..], &path].concat());
        }
        self.output.put(*b">");
    }

    fn program_ended(&mut self) -> u16 {
        let code = self.g.peek(EXIT_CODES);
        if self.dos.shell.piped.is_none() && !self.has_more_batch_lines() {
            self.g.report().exit(code.into());
        }
        self.output.put(*b"\r\n");
        if code >= FIRST_EXPLAINED {
            self.complain(code);
        }
        for name in ["PROGRAM", "PARAMETERS"] {
            _ = self.dos.environment.set(name.as_bytes(), b"");
        }
        STEP_AGAIN
    }

    fn execute(&mut self, text: &[u8], autostart: &mut Autostart, top: u16) -> Outcome<u16> {
        self.fork()?;
        let text = text.trim_ascii_start();
        let text = text.strip_prefix(b"@").unwrap_or(text);
        if split_word(text).0.eq_ignore_ascii_case(b"REM") {
            return Ok(STEP_AGAIN);
        }
        let Some(text) = self.condition(text)? else { return Ok(STEP_AGAIN) };
        let text = self.redirect(text)?;
        let (word, tail) = split_word(&text);
        // CD.. and CD\GAME need no blank.
        let length = word.iter().position(|byte| b".\\".contains(byte)).unwrap_or(word.len());
        let is_run_together = word[..length].eq_ignore_ascii_case(b"CD") && !word.ends_with(b".COM");
        let (word, tail) = if is_run_together { text.trim_ascii_start().split_at(length) } else { (word, tail) };
        match self.internal_command(&word.to_ascii_uppercase(), tail, autostart) {
            Err(Error::UnknownCommand) => self.launch(word, tail, top),
            outcome => outcome,
        }
    }

    /// Opens the files that `<`, `>`, `>>` and `|` name, and returns the command without them.
    fn redirect(&mut self, mut text: &[u8]) -> Outcome<Vec<u8>> {
        let mut command = Vec::new();
        while let Some(at) = text.iter().position(|byte| b"<>|".contains(byte)).filter(|_| self.is_on("REDIR")) {
            command.extend(&text[..at]);
            let (sign, rest) = text[at..].split_at(if text[at..].starts_with(b">>") { 2 } else { 1 });
            if sign == b"|" {
                // The command may itself be reading the pipe before.
                let number = rest.iter().filter(|&&byte| byte == b'|').count();
                let pipe = [&self.variable("TEMP")[..], format!("%PIPE{}.$$$", number % 2).as_bytes()].concat();
                self.replace_handle(b">", &pipe)?;
                self.dos.shell.piped = Some(line(&[b"<", &pipe[..], b" ", rest].concat()));
                return Ok(command);
            }
            let rest = rest.trim_ascii_start();
            let (path, rest) = rest.split_at(names::path(rest).end);
            self.replace_handle(sign, path)?;
            text = rest;
        }
        command.extend(text);
        Ok(command)
    }

    /// The standard handles are the lowest, so the one that is closed is the next that is given out.
    fn replace_handle(&mut self, sign: &[u8], path: &[u8]) -> Outcome {
        let existing = if sign == b">" { Err(Error::NoFile) } else { self.object(path) };
        if sign == b"<" {
            let object = existing?;
            self.dos.handles.close(STANDARD_INPUT)?;
            return self.open(object, NO_WRITE | INHERITED).map(drop);
        }
        self.dos.handles.close(STANDARD_OUTPUT)?;
        let handle = match existing {
            Ok(object) => self.open(object, NO_READ | INHERITED)?,
            Err(_) => self.create_and_open(path, NO_READ | INHERITED, 0)?,
        };
        self.seek(handle, 2, 0).map(drop)
    }

    /// A command without a drive or a folder is looked for in the current folder, and then along PATH.
    fn find_program(&mut self, word: &[u8]) -> Outcome<(Folder, Entry)> {
        let path = self.variable("PATH");
        let is_bare = !word.iter().any(|byte| b":\\".contains(byte));
        let mut places = vec![Vec::new()];
        for folder in words(&path).filter(|_| is_bare) {
            places.push([folder, if folder.ends_with(b"\\") || folder.ends_with(b":") { b"" } else { b"\\" }].concat());
        }
        for place in places {
            let Ok((folder, name)) = self.resolve(&[&place, word].concat()) else { continue };
            for extension in [b"COM", b"BAT"] {
                if !name.is_pattern()
                    && (name.extension().is_empty() || name.extension() == extension)
                    && let Ok(file) = self.search(folder, &with_extension(name, extension), Attributes::HIDDEN, 0)
                {
                    return Ok((folder, file));
                }
            }
        }
        Err(Error::UnknownCommand)
    }

    fn launch(&mut self, word: &[u8], tail: &[u8], top: u16) -> Outcome<u16> {
        let (folder, file) = self.find_program(word)?;
        if file.name.extension() == b"BAT" {
            self.dos.shell.batch = Some(Batch::new(folder, file, &[word, tail].concat()));
            return Ok(STEP_AGAIN);
        }
        if file.size > top.saturating_sub(PROGRAM).into() {
            return Err(Error::NoMemory);
        }
        if fcb::read(self.g, folder.drive, &file, 0, PROGRAM, file.size) < file.size {
            return Err(Error::Allocation);
        }
        let program = [&[b'A' + folder.drive, b':', b'\\'][..], &self.whole_path(folder, &file.name)?].concat();
        self.dos.environment.set(b"PROGRAM", &program)?;
        self.dos.environment.set(b"PARAMETERS", tail)?;
        let tail = if self.is_on("UPPER") { tail.to_ascii_uppercase() } else { tail.to_vec() };
        pass_arguments(self.g, &tail, 0);
        self.g.poke(LOAD_FLAG, 0xFF);
        for variable in [ABORT_ROUTINE, ERROR_ROUTINE, EXIT_CODES] {
            self.g.set_word(variable, 0);
        }
        self.dos.shell.task = Task::Program;
        Ok(STEP_PROGRAM)
    }

    fn exists(&mut self, path: &[u8]) -> bool {
        let found = self.resolve(path).and_then(|(folder, name)| self.search(folder, &name, Attributes::FOLDER, 0));
        found.is_ok() || matches!(self.object(path), Ok(Object::Device(_)))
    }
}
