//! COMMAND.COM: the prompt, batch files, redirection, and starting programs.
//!
//! The ROM calls [`Shell::step`] in a loop, and each step does one command. A program that is started returns into that
//! loop, and a command that needs a key leaves a [`Wait`] behind, so a state can be taken at any point.

mod batch;
mod commands;
mod dosbox;
mod file_commands;
mod jobs;
mod start;
mod switches;
mod utilities;

use arrayvec::ArrayVec;

use super::drive::FLOPPY;
use super::files::{CREATE, INPUT, OPEN, OUTPUT, READING, REPLACE, WRITING};
use super::process::{Arguments, ENVIRONMENT, Ending, PSP_PARAGRAPHS, TAIL};
use super::{Kernel, fcb, memory};
use crate::cpu::x86::{Eflags, Reg, Seg};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::bios;
use crate::machine::pc::firmware::rom::{self, Entry};

use crate::machine::pc::config::{Config, Model, Video};
use crate::machine::pc::firmware::guest::{address, far};
use crate::media::fat::{Attributes, Name};
use crate::state::{State, Stream, state_enum, sync_fields};
use batch::Batch;
use jobs::Job;

/// A shell's PSP and stack, and its room for variables, in paragraphs.
const OWN_SIZE: u16 = PSP_PARAGRAPHS + 0x20;
const ENVIRONMENT_SIZE: u16 = 0x40;

const MOST_SHELLS: usize = 6;
const MOST_BATCHES: usize = 8;
const MOST_QUEUED: usize = 64;
/// As far as the second interrupt controller's.
const VECTORS_SIZE: usize = 0x78 * 4;
const PIPE_FILES: [&str; 2] = ["C:\\PIPE0.$$$", "C:\\PIPE1.$$$"];

/// The instructions that a command takes.
const COMMAND_TIME: u32 = 2000;

/// The first shell's environment.
fn variables(Config { blaster, ultrasound, .. }: &Config) -> Vec<u8> {
    let on_the_bus = |line: u8| if line == 9 { 2 } else { line };
    let mut text = String::from("COMSPEC=Z:\\COMMAND.COM\0PATH=Z:\\\0PROMPT=$P$G\0");
    let [low, high] = blaster.channels;
    let jumpers = format!("BLASTER=A{:X} I{} D{low}", blaster.base, on_the_bus(blaster.irq.unwrap_or(7)));
    match blaster.model {
        Model::Sixteen => text += &format!("{jumpers} H{high} P330 T6\0"),
        Model::Pro => text += &format!("{jumpers} T4\0"),
        Model::Two => text += &format!("{jumpers} T3\0"),
        Model::One => text += &format!("{jumpers} T1\0"),
        Model::AdLib => {}
    }
    if let Some(card) = ultrasound {
        let (channel, irq) = (card.channel, on_the_bus(card.irq));
        text += &format!("ULTRASND={:X},{channel},{channel},{irq},{irq}\0ULTRADIR=C:\\ULTRASND\0", card.base);
    }
    (text + "\0").into()
}

type Line = ArrayVec<u8, 255>;

fn line(text: &[u8]) -> Line {
    text.iter().copied().take(255).collect()
}

/// The first word, and what follows it.
fn split_word(text: &[u8]) -> (&[u8], &[u8]) {
    let text = &text[text.iter().take_while(|byte| b" \t,;=".contains(byte)).count()..];
    text.split_at(text.iter().take_while(|byte| !b" \t,;=".contains(byte)).count())
}

fn words(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let word;
        (word, text) = split_word(text);
        Some(word).filter(|word| !word.is_empty())
    })
}

#[derive(Clone, Default, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "each shell has only one")]
enum Wait {
    #[default]
    Nothing,
    Program,
    Command,
    /// For one of these keys, or any if there are none.
    Key(ArrayVec<u8, 64>),
    Job(Job),
}
state_enum!(Wait { 0 => Nothing, 1 => Program, 2 => Command, 3 => Key(choices), 4 => Job(job) });

/// The disk that is to take the machine over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boot {
    Floppy,
    HardDisk,
}

/// One running COMMAND.COM.
#[derive(Default)]
struct Level {
    psp: u16,
    batches: Vec<Batch>,
    /// What a pipe or a FOR has left to do, last first.
    queue: Vec<Line>,
    wait: Wait,
    /// It ends when it has nothing left to do.
    once: bool,
    quiet: bool,
    error_level: u8,
    /// A command has failed since the last program ended.
    has_failed: bool,
    /// The key that CHOICE takes if none has come by this time, in microseconds.
    default_key: Option<(u8, u64)>,
    /// Handles of the standard input and output as they were before a redirection.
    redirected: [Option<u16>; 2],
    has_mounted_cd: bool,
    /// What LOADHIGH and LOADFIX have done for one program.
    loads_high: bool,
    filler: Option<u16>,
    /// The program that is running, with its arguments.
    running: Line,
    /// The interrupt vectors as it found them, for if it dies and is started again.
    vectors: ArrayVec<u8, VECTORS_SIZE>,
}

impl State for Level {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; psp, wait, once, quiet, error_level, default_key, redirected, has_mounted_cd @ 3, has_failed @ 3, loads_high @ 4, filler @ 4, running @ 4, vectors @ 4; skip: batches, queue);
        s.list(&mut self.batches, MOST_BATCHES);
        s.list(&mut self.queue, MOST_QUEUED);
    }
}

#[derive(Default)]
pub struct Shell {
    levels: Vec<Level>,
    /// The content's own program has yet to end.
    owes_exit: bool,
}

impl State for Shell {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; owes_exit; skip: levels);
        s.list(&mut self.levels, MOST_SHELLS);
    }
}

/// A shell at work.
struct Interpreter<'a, 'k> {
    k: &'a mut Kernel<'k>,
    level: &'a mut Level,
    boots: Option<Boot>,
}

impl Shell {
    pub fn has_started(&self) -> bool {
        !self.levels.is_empty()
    }

    /// `program` is a path as the volume spells it, or a command such as `A:\NAME.EXT`.
    pub fn start(&mut self, k: &mut Kernel, program: Option<&str>, arguments: &str) {
        k.create_first_process(OWN_SIZE, &variables(&k.g.bus.config), ENVIRONMENT_SIZE).expect("all memory is free");
        if k.g.bus.config.video == Video::Pcjr {
            // Its picture is in the first 128 KiB, so programs go above them.
            memory::fill_up_to(k.g, 0x2000);
        }
        let mut level = Level { psp: k.dos.psp, ..Level::default() };
        k.g.set_pointer(Seg::Ss, Reg::Sp, far(level.psp, OWN_SIZE * 16));
        k.g.resume_at(Entry::Shell);
        if k.g.bus.shelf.volume.is_none() && k.drive(FLOPPY).is_ok() {
            k.dos.drive = FLOPPY;
        }
        k.describe_drives();
        if let Some(program) = program {
            self.owes_exit = true;
            let mut interpreter = Interpreter { k, level: &mut level, boots: None };
            let outcome = interpreter.start(program, arguments);
            interpreter.complain(outcome);
        } else {
            k.show(b"Quartet DOS 5.0. Type HELP for a list of commands.\r\n");
        }
        self.levels = vec![level];
    }

    /// A program has started COMMAND.COM.
    pub fn enter(&mut self, k: &mut Kernel) {
        let psp = k.dos.psp;
        self.levels.retain(|level| level.psp != psp);
        if self.levels.len() == MOST_SHELLS {
            return k.abort();
        }
        memory::resize(k.g, psp, OWN_SIZE).ok();
        k.g.set_pointer(Seg::Ss, Reg::Sp, far(psp, OWN_SIZE * 16));
        let variables = k.environment(k.g.word(k.in_psp(ENVIRONMENT)));
        if let Ok(segment) = memory::allocate(k.g, (variables.len() / 16) as u16 + ENVIRONMENT_SIZE / 2, psp, 0) {
            k.g.store(address(segment, 0), &[&variables[..], &[0, 0]].concat());
            k.g.set_word(k.in_psp(ENVIRONMENT), segment);
        }
        let tail = k.g.text(k.in_psp(TAIL + 1), b'\r', k.g.byte(k.in_psp(TAIL)).into());
        let switch = tail.to_ascii_uppercase().windows(2).position(|pair| matches!(pair, b"/C" | b"/K"));
        let (once, queue) = (switch.is_some_and(|at| tail[at + 1] & 0x1F == 3), switch.map(|at| line(&tail[at + 2..])));
        self.levels.push(Level { psp, once, queue: queue.into_iter().collect(), ..Level::default() });
        k.g.resume_at(Entry::Shell);
    }

    pub fn step(&mut self, k: &mut Kernel) -> Option<Boot> {
        // Shells above the current process have ended.
        self.levels.truncate(self.levels.iter().rposition(|level| level.psp == k.dos.psp).unwrap_or(0) + 1);
        let is_first = self.levels.len() == 1;
        let level = self.levels.last_mut()?;
        k.set_psp(level.psp);
        k.g.set_pointer(Seg::Ss, Reg::Sp, far(level.psp, OWN_SIZE * 16));
        let mut interpreter = Interpreter { k, level, boots: None };
        match interpreter.advance() {
            Ok(true) => {}
            Ok(false) if interpreter.level.once && !is_first => interpreter.k.terminate(Ending::Normal, 0),
            Ok(false) => {
                if is_first && std::mem::take(&mut self.owes_exit) {
                    let Level { error_level, has_failed, .. } = *interpreter.level;
                    interpreter.k.g.bus.report.exit(error_level.max(has_failed.into()).into());
                }
                interpreter.k.show(b"\r\n");
                interpreter.prompt();
                (interpreter.level.wait, interpreter.level.quiet) = (Wait::Command, false);
            }
            Err(Error::Waiting) => interpreter.k.start_again(Entry::Shell, Entry::ShellWait),
            Err(error) => interpreter.complain(Err(error)),
        }
        interpreter.k.call_hooks();
        interpreter.boots
    }
}

impl Interpreter<'_, '_> {
    fn complain(&mut self, outcome: Outcome) {
        let message: &[u8] = match outcome {
            Ok(()) => return,
            Err(Error::Break) => {
                (self.level.batches, self.level.queue, self.level.wait) = Default::default();
                return;
            }
            Err(Error::NoFile | Error::NoMoreFiles) => b"File not found",
            Err(Error::NoPath) => b"Path not found",
            Err(Error::Drive) => b"Invalid drive specification",
            Err(Error::NotReady) => b"Drive not ready",
            Err(Error::Memory) => b"Program too big to fit in memory",
            Err(Error::Arena) => b"Memory allocation error",
            Err(Error::Format) => b"Error in EXE file",
            Err(Error::DiskFull) => b"Insufficient disk space",
            Err(Error::ReadFault) => b"Read error",
            Err(Error::Function) => b"Syntax error",
            Err(Error::Access) => b"Invalid switch",
            Err(_) => b"Access denied",
        };
        self.fail(message);
    }

    /// A failed command leaves the error level alone, as in DOS, where batch files rely on it.
    fn fail(&mut self, message: &[u8]) {
        self.level.has_failed = true;
        self.k.show(&[message, b"\r\n"].concat());
    }

    /// Goes on with what it was doing. Returns false if there is nothing left.
    fn advance(&mut self) -> Outcome<bool> {
        match self.level.wait.clone() {
            Wait::Nothing => {}
            Wait::Program => self.end_program(),
            Wait::Job(mut job) => {
                let outcome = self.work(&mut job);
                let goes_on = matches!(outcome, Ok(true) | Err(Error::Waiting));
                self.level.wait = if goes_on { Wait::Job(job) } else { Wait::Nothing };
                return outcome.map(|_| true);
            }
            Wait::Command => {
                let typed = self.k.line(127)?;
                self.k.show(b"\n");
                self.level.queue = vec![line(&typed)];
            }
            Wait::Key(choices) => {
                let key = match self.level.default_key.filter(|&(_, time)| time <= self.k.g.microseconds()) {
                    Some((key, _)) => key,
                    None => self.k.character(true)?.to_ascii_uppercase(),
                };
                self.level.default_key = None;
                if !choices.is_empty() {
                    self.level.error_level =
                        choices.iter().position(|&choice| choice == key).ok_or(Error::Waiting)? as u8 + 1;
                    self.k.print(&[key]);
                }
                self.k.flush_keys();
                self.k.print(b"\r\n");
            }
        }
        self.level.wait = Wait::Nothing;
        for (handle, saved) in (0..).zip(std::mem::take(&mut self.level.redirected)) {
            if let Some(saved) = saved {
                self.k.duplicate(saved, Some(handle)).ok();
                self.k.close(saved).ok();
            }
        }
        if std::mem::take(&mut self.level.loads_high) {
            self.k.dos.strategy = 0;
            memory::link(self.k.g, false).ok();
        }
        if let Some(filler) = self.level.filler.take() {
            memory::free(self.k.g, filler).ok();
        }
        self.k.g.stall(COMMAND_TIME);
        let Some(command) = self.level.queue.pop().or_else(|| self.next_batch_line()) else { return Ok(false) };
        self.perform(&command).map(|()| true)
    }

    fn end_program(&mut self) {
        self.level.error_level = self.k.dos.ending[0];
        self.level.has_failed = false;
        let (now, bus) = (self.k.g.microseconds(), &mut self.k.g.bus);
        if self.level.error_level != 0 && self.level.queue.len() < MOST_QUEUED && bus.pace.wants_retry(now, &bus.config)
        {
            bus.report
                .message(format_args!("The PC was too fast for the program, which starts again on a slower one."));
            self.level.queue.push(self.level.running.clone());
            self.k.g.store(0, &self.level.vectors);
            bios::calm_devices(self.k.g);
        } else {
            bus.pace.end_program();
        }
    }

    /// Queues commands to be done next, in this order.
    fn enqueue(&mut self, commands: Vec<Vec<u8>>) -> Outcome {
        if self.level.queue.len() + commands.len() > MOST_QUEUED {
            return Err(Error::Function);
        }
        self.level.queue.extend(commands.iter().rev().map(|command| line(command)));
        Ok(())
    }

    fn perform(&mut self, text: &[u8]) -> Outcome {
        let keyword = split_word(text).0.to_ascii_uppercase();
        // The command of an IF or a FOR has its redirections to itself.
        if matches!(&keyword[..], b"REM" | b"IF" | b"FOR") {
            return self.command(text, false);
        }
        let stages: Vec<_> = text.split(|&byte| byte == b'|').collect();
        if stages.len() > 1 {
            let pipe = |sign: &str, used: bool, n: usize| {
                if used { format!(" {sign}{}", PIPE_FILES[n % 2]) } else { String::new() }
            };
            let piped = |(n, stage): (usize, &&[u8])| {
                [stage, (pipe("<", n > 0, n + 1) + &pipe(">", n + 1 < stages.len(), n)).as_bytes()].concat()
            };
            return self.enqueue(stages.iter().enumerate().map(piped).chain([b"DEL C:\\PIPE?.$$$".into()]).collect());
        }
        let (mut command, mut rest) = (Vec::new(), text);
        while let Some(at) = rest.iter().position(|byte| b"<>".contains(byte)) {
            command.extend(&rest[..at]);
            let (reads, appends) = (rest[at] == b'<', rest[at..].starts_with(b">>"));
            let target = rest[at + 1 + usize::from(appends)..].trim_ascii_start();
            let name;
            (name, rest) = target.split_at(target.iter().take_while(|byte| !b" \t<>".contains(byte)).count());
            self.redirect(name, reads, appends)?;
        }
        command.extend(rest);
        self.command(&command, false)
    }

    fn redirect(&mut self, name: &[u8], reads: bool, appends: bool) -> Outcome {
        let (standard, mode, action) = if reads {
            (INPUT, READING, OPEN)
        } else {
            (OUTPUT, WRITING, CREATE | if appends { OPEN } else { REPLACE })
        };
        let (handle, _) = self.k.open(self.k.parse(name)?, mode, action, Attributes::empty())?;
        if appends {
            self.k.seek(handle, 2, 0)?;
        }
        if self.level.redirected[usize::from(standard)].is_none() {
            self.level.redirected[usize::from(standard)] = Some(self.k.duplicate(standard, None)?);
        }
        self.k.duplicate(handle, Some(standard))?;
        self.k.close(handle)
    }

    /// Looks in the current folder and then along the PATH.
    fn find_program(&mut self, name: &[u8]) -> Option<Path> {
        let folders =
            self.variable(b"PATH").filter(|_| !name.iter().any(|byte| b":\\".contains(byte))).unwrap_or_default();
        let elsewhere = folders
            .split(|&byte| byte == b';')
            .filter(|folder| !folder.is_empty())
            .map(|folder| [folder, b"\\", name].concat());
        [name.to_vec()].into_iter().chain(elsewhere).find_map(|text| {
            let (folder, name) = self.k.parse(&text).and_then(|path| path.split()).ok()?;
            let kinds = [b"COM", b"EXE", b"BAT"]
                .into_iter()
                .filter(|kind| name.extension().is_empty() || name.extension() == *kind);
            let paths = kinds.filter_map(|kind| folder.join(Name([&name.0[..8], kind].concat().try_into().ok()?)).ok());
            let paths: Vec<_> = paths.map(|path| self.k.relocated(path)).collect();
            paths.into_iter().find(|path| self.k.info(path).is_ok_and(|info| !info.is_folder()))
        })
    }

    /// A batch file takes the place of the one that names it, unless it is `called`.
    fn launch(&mut self, path: &Path, tail: &[u8], called: bool) -> Outcome {
        if path.name().extension() == b"BAT" {
            return self.begin_batch(path, tail, called);
        }
        let (tail, mut arguments) =
            (&tail[..tail.len().min(126)], Arguments { environment: 0, tail: [0; 128], fcbs: [[0; 16]; 2] });
        arguments.tail[..tail.len() + 2].copy_from_slice(&[&[tail.len() as u8][..], tail, b"\r"].concat());
        for (fcb, word) in arguments.fcbs.iter_mut().zip(words(tail).chain([&[][..]; 2])) {
            fcb::parse_name(word, 1, fcb);
        }
        for word in [Eflags::IF.bits() as u16, rom::SEGMENT, self.k.g.offset_of(Entry::Shell)] {
            self.k.g.push_word(word);
        }
        let now = self.k.g.microseconds();
        self.k.g.bus.pace.begin_program(now);
        self.level.running = line(&[&path.text(), tail].concat());
        self.level.vectors = self.k.g.array(0).into();
        self.level.error_level = 0xFF;
        self.k.run(path, &arguments)?;
        self.level.wait = Wait::Program;
        Ok(())
    }
}
