//! One machine on one firmware, which starts each program from a state taken at its prompt.

use std::collections::HashMap;
use std::{env, fs};

use super::grammar::Grammar;
use super::outcome::Outcome;
use super::program::Program;
use super::{Subject, Target};
use crate::machine::Region;
use crate::machine::input::Controls;
use crate::machine::originals::{Original, Roms};
use crate::machine::report::Event;
use crate::machine::settings::FIRMWARE;
use crate::media::pool::Pool;
use crate::media::shelf::Shelf;
use crate::state::Stream;

const MOST_BOOT_FRAMES: u32 = 2_000;
const MOST_FRAMES: u32 = 600;
/// Long enough for any firmware to have taken a key and answered it.
const SETTLING_FRAMES: u32 = 30;
/// Whole seconds at 50 Hz and at 60.
const FRAMES_IN_STEP: u32 = 300;
const CODE_OFFSET: u16 = 0x200;

/// The ROMs in a folder, with our font in place of theirs.
pub struct LentFont(HashMap<u32, Vec<u8>>);

impl LentFont {
    pub fn read(lend: fn(Original, &mut [u8])) -> Self {
        let folder = env::var("QUARTET_ORIGINALS").expect("QUARTET_ORIGINALS should name the folder of original ROMs");
        let mut roms = HashMap::new();
        for entry in fs::read_dir(folder).expect("the folder of original ROMs") {
            if let Ok(mut bytes) = fs::read(entry.unwrap().path()) {
                let crc32 = crc32fast::hash(&bytes);
                lend(Original { size: bytes.len(), crc32 }, &mut bytes);
                roms.insert(crc32, bytes);
            }
        }
        Self(roms)
    }
}

impl Roms for LentFont {
    fn get(&self, rom: Original) -> Option<Vec<u8>> {
        self.0.get(&rom.crc32).filter(|bytes| bytes.len() == rom.size).cloned()
    }
}

/// Takes out each line that shows what was typed, and each run of lines over which that is broken.
fn remove_echoes(text: &mut Vec<String>, typed: &str) {
    // An answer that is typed over other text has the rest of that after it.
    let is_echo =
        |line: &str| line.ends_with(typed) || line.rsplit("? ").next().is_some_and(|end| end.starts_with(typed));
    text.retain(|line| !is_echo(&line.replace('¥', "\\")));
    let squeezed = typed.replace(' ', "");
    for count in 2..=4 {
        let is_echo = |lines: &[String]| lines.concat().replace(' ', "").replace('¥', "\\") == squeezed;
        while let Some(first) = text.windows(count).position(is_echo) {
            text.drain(first..first + count);
        }
    }
}

pub struct Bench<S> {
    machine: S,
    state: Vec<u8>,
    shelf: Shelf,
    /// The lines that every program of the grammar has around it.
    frame: String,
    keys: Vec<u8>,
    /// For how many more frames the firmware must want keys before it gets any.
    patience: u32,
    is_timed: bool,
    frames_run: u32,
}

impl<S: Subject> Bench<S> {
    pub fn new(target: &Target, grammar: &Grammar, firmware: &'static str, roms: &dyn Roms) -> Self {
        let options = target.options.iter().copied().chain([(FIRMWARE, firmware)]).collect();
        let mut shelf = Shelf::default();
        shelf.pool = Pool::new((S::SYSTEM.pool_size)(&options));
        if let Some(disk) = target.disk {
            shelf.add(disk());
            shelf.begin_with(0);
        }
        let config = (S::SYSTEM.nothing_found)().settle(&options, &shelf, roms).expect("the original ROMs");
        let mut machine = S::build(config, shelf.clone(), roms);
        machine.report().console = true;
        let frame = grammar.text(&grammar.generate("frame", 0));
        let (patience, is_timed) = (S::FRAMES_BEFORE_A_LINE, S::keeps_pace(target));
        let mut bench =
            Self { machine, state: Vec::new(), shelf, frame, keys: Vec::new(), patience, is_timed, frames_run: 0 };
        bench.reach_prompt();
        // However long it took to start, each firmware then begins a program just after its clock has ticked.
        while bench.frames_run % FRAMES_IN_STEP != 1 {
            bench.run_frame(&mut Vec::new());
        }
        bench.shelf = bench.machine.shelf().clone();
        bench.state = vec![0; Stream::measure(|s| bench.machine.sync(s))];
        Stream::save(&mut bench.state, |s| bench.machine.sync(s)).unwrap();
        bench
    }

    /// Leaves RUN typed on an empty screen, all but its Return.
    fn reach_prompt(&mut self) {
        let mut text = Vec::new();
        for frame in 0.. {
            assert!(frame < MOST_BOOT_FRAMES, "there is no prompt after {text:?}");
            self.run_frame(&mut text);
            if text.iter().any(|line| line == S::PROMPT) {
                break;
            }
            // A disk ROM may ask for the date.
            if frame % 300 == 299 {
                self.keys.push(b'\r');
            }
        }
        let clear = format!("{}\r", S::CLEAR_SCREEN);
        for keys in [&clear, &clear, "RUN"] {
            if let Some(video) = self.machine.memory(Region::Video)
                && keys != "RUN"
            {
                video.fill(0);
            }
            self.keys.extend(keys.bytes());
            for frame in 0.. {
                assert!(frame < MOST_BOOT_FRAMES, "{keys:?} is not taken");
                if self.keys.is_empty() {
                    break;
                }
                self.run_frame(&mut text);
            }
            for _ in 0..3 * SETTLING_FRAMES {
                self.run_frame(&mut text);
            }
        }
    }

    fn run_frame(&mut self, text: &mut Vec<String>) {
        let line = self.keys.split_inclusive(|&key| key == b'\r').next().unwrap_or_default();
        if line.is_empty() || !self.machine.wants_keys() {
            // There is nothing to type, or nobody to read it.
        } else if self.patience > 0 {
            self.patience -= 1;
        } else {
            let taken = self.machine.type_keys(line);
            if taken == line.len() {
                self.patience = S::FRAMES_BEFORE_A_LINE;
            }
            self.keys.drain(..taken);
        }
        self.machine.run_frame(&Controls::default(), false, &mut Vec::new());
        self.frames_run = self.frames_run.wrapping_add(1);
        let report = self.machine.report();
        for event in &report.events {
            match event {
                Event::Console(line) if !line.trim().is_empty() => text.push(line.trim_end().into()),
                Event::Unsupported(what) => text.push(format!("unsupported: {what}")),
                _ => {}
            }
        }
        report.clear();
    }

    /// Runs until the program says that it is done or, if nothing is to be typed, until the prompt.
    pub fn run(&mut self, text: &str) -> Outcome {
        let program = Program::parse(&format!("{}\n{text}", self.frame), S::SCRATCH + CODE_OFFSET);
        self.prepare(&program);
        let mut outcome = Outcome::default();
        while !outcome.finished && outcome.frames < MOST_FRAMES {
            self.run_frame(&mut outcome.text);
            outcome.frames += 1;
            let at_prompt = program.typed.is_empty() && outcome.text.last().is_some_and(|line| line == S::PROMPT);
            outcome.finished = at_prompt || self.machine.byte_at(S::SCRATCH) != 0;
        }
        if outcome.finished {
            self.observe(&program, &mut outcome);
            if !self.is_timed {
                outcome.frames = 0;
            }
        } else if program.ignores_log {
            outcome.text.clear();
        }
        // Only some firmwares' logs have the echo of what was typed. The screen has it in any case.
        if outcome.text.first().is_some_and(|line| line == "RUN") {
            outcome.text.remove(0);
        }
        for typed in program.typed.iter().chain([&Self::last_command()]) {
            remove_echoes(&mut outcome.text, typed.trim_end());
        }
        outcome
    }

    /// Its loop keeps the prompt's blinking cursor out of the picture.
    fn last_command() -> String {
        format!("POKE{},1:FORQ=0TO1E9:NEXT", S::SCRATCH)
    }

    fn prepare(&mut self, program: &Program) {
        *self.machine.shelf() = self.shelf.clone();
        Stream::load(&self.state, |s| self.machine.sync(s)).unwrap();
        self.machine.report().end_line();
        self.machine.report().clear();
        self.machine.store_program(&program.lines);
        for address in S::SCRATCH..S::SCRATCH + CODE_OFFSET {
            self.machine.poke(address.into(), 0);
        }
        for (start, bytes) in &program.bytes {
            for (address, &byte) in (u32::from(*start)..).zip(bytes) {
                self.machine.poke(address, byte);
            }
        }
        (self.keys, self.patience) = (vec![b'\r'], 0);
        if !program.typed.is_empty() {
            self.keys.extend(
                format!("{}\r{}\r", program.typed.join("\r"), Self::last_command()).chars().map(|key| key as u8),
            );
        }
    }

    fn observe(&mut self, program: &Program, outcome: &mut Outcome) {
        let is_at_prompt = self.machine.byte_at(S::SCRATCH) == 0;
        if is_at_prompt {
            self.keys = format!("{}\r", Self::last_command()).into();
            for _ in 0..MOST_FRAMES {
                if self.machine.byte_at(S::SCRATCH) == 0 {
                    self.run_frame(&mut outcome.text);
                }
            }
        }
        if is_at_prompt || !program.typed.is_empty() {
            self.keys.clear();
            for _ in 0..SETTLING_FRAMES {
                self.run_frame(&mut outcome.text);
            }
        }
        self.machine.report().end_line();
        self.run_frame(&mut outcome.text);
        if program.ignores_log {
            outcome.text.retain(|line| line.starts_with("unsupported"));
        }
        for &(start, length) in &program.watched {
            let bytes: String = (0..length).map(|at| format!("{:02X}", self.machine.byte_at(start + at))).collect();
            outcome.text.push(format!("?{start:04X} {bytes}"));
        }
        outcome.screen = self.machine.screen();
    }
}
