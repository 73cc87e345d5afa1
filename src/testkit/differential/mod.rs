//! The differential tester: it gives the same program to the built-in firmware and to the original ROMs, in the same
//! machine, and compares what they print, draw and leave in memory, and how long they take.
//!
//! [`grammar`] makes programs from seeds and shrinks them, [`program`] is their format, [`bench`] runs them, and
//! [`cases`] keeps chosen ones with the originals' results, so that [`replay`] needs no ROMs. Each machine implements
//! [`Subject`] in its `differential.rs`. `docs/differential.md` says how to run it.

mod bench;
mod cases;
mod grammar;
mod outcome;
mod program;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use bench::Bench;
pub use bench::LentFont;
use cases::Case;
use grammar::Grammar;
use outcome::{Difference, Outcome};

use crate::machine::config::Config;
use crate::machine::originals::{NoRoms, Original, Roms};
use crate::machine::{Machine, System};
use crate::media::Medium;
use crate::media::shelf::Shelf;

/// One model with one grammar.
pub struct Target {
    /// Also the name of its `.grammar` and `.cases` files.
    pub name: &'static str,
    pub options: &'static [(&'static str, &'static str)],
    pub disk: Option<fn() -> Medium>,
}

/// What the tester needs of a machine, whichever firmware it runs.
pub trait Subject: Machine + Sized {
    const SYSTEM: &'static System;
    const TARGETS: &'static [Target];
    /// The line that BASIC prints before it reads a command.
    const PROMPT: &'static str;
    /// A command that leaves nothing of the greeting on the screen.
    const CLEAR_SCREEN: &'static str;
    /// Free RAM. A program sets the first byte when it is done, and machine code goes from 200h further on.
    const SCRATCH: u16;
    /// From asking for a line to being ready for its keys.
    const FRAMES_BEFORE_A_LINE: u32 = 3;

    /// Whether the built-in firmware means to take the originals' time there.
    fn keeps_pace(_target: &Target) -> bool {
        true
    }
    /// Every word that the grammars must have.
    fn keywords() -> Vec<&'static str>;
    fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Self;
    /// Puts our font into an original ROM that has one, so that pictures can be compared dot for dot.
    fn lend_font(rom: Original, bytes: &mut [u8]);
    /// Tokenises the lines into memory, at the prompt.
    fn store_program(&mut self, lines: &[(u16, String)]);
    fn wants_keys(&mut self) -> bool;
    /// Types the start of `keys`, and returns how many of them.
    fn type_keys(&mut self, keys: &[u8]) -> usize;
    fn byte_at(&mut self, address: u16) -> u8;
    /// All that decides the picture.
    fn screen(&mut self) -> Vec<u8>;
}

fn data_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/differential").join(name)
}

/// Holds the built-in firmware to the recorded cases.
pub fn replay<S: Subject>() {
    let mut faults = Vec::new();
    for target in S::TARGETS {
        let mut ours = Bench::<S>::new(target, &Grammar::load(target.name), "builtin", &NoRoms);
        let cases = cases::read(&data_file(&format!("{}.cases", target.name)));
        assert!(!cases.is_empty(), "{} has no cases", target.name);
        for case in cases {
            let outcome = ours.run(&case.program);
            if let Some(fault) = case.check(&outcome) {
                faults.push(format!("{}:\n{}\n{fault}\n", target.name, case.program));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

pub fn assert_grammars_have_every_keyword<S: Subject>() {
    let text: String = S::TARGETS.iter().map(|target| Grammar::load(target.name).words()).collect();
    let missing: Vec<_> = S::keywords().into_iter().filter(|keyword| !text.contains(keyword)).collect();
    assert!(missing.is_empty(), "no grammar has {missing:?}");
}

/// Runs whatever the environment asks for beside the original ROMs.
pub fn compare<S: Subject>() {
    let roms = LentFont::read(S::lend_font);
    let wanted = env::var("QUARTET_TARGET").ok();
    for target in S::TARGETS {
        if wanted.as_ref().is_some_and(|wanted| wanted != target.name) {
            continue;
        }
        let grammar = Grammar::load(target.name);
        let ours = Bench::<S>::new(target, &grammar, "builtin", &NoRoms);
        let original = Bench::<S>::new(target, &grammar, "original", &roms);
        let mut pair = Pair { name: target.name, ours, original };
        if env::var_os("QUARTET_REWRITE").is_some() {
            pair.record();
        } else if let Some(file) = env::var_os("QUARTET_PROGRAMS") {
            pair.show(Path::new(&file));
        } else {
            pair.search(&grammar);
        }
    }
}

fn seeds() -> Range<u64> {
    let text = env::var("QUARTET_SEEDS").unwrap_or_else(|_| "0..200".into());
    let (first, end) = text.split_once("..").expect("QUARTET_SEEDS should be like 0..200");
    first.parse().expect("the first seed")..end.parse().expect("the end of the seeds")
}

struct Pair<S> {
    name: &'static str,
    ours: Bench<S>,
    original: Bench<S>,
}

impl<S: Subject> Pair<S> {
    fn run(&mut self, program: &str) -> (Outcome, Outcome) {
        (self.ours.run(program), self.original.run(program))
    }

    fn difference(&mut self, program: &str) -> Option<Difference> {
        let (ours, original) = self.run(program);
        ours.difference(&original)
    }

    /// Gives every case the originals' result.
    fn record(&mut self) {
        let file = data_file(&format!("{}.cases", self.name));
        let mut cases = cases::read(&file);
        for case in &mut cases {
            *case = Case::new(&case.program, &self.original.run(&case.program));
        }
        cases::write(&file, &cases);
    }

    /// Prints what both make of each program in a file of cases, and leaves their screens beside it.
    fn show(&mut self, file: &Path) {
        for (index, case) in cases::read(file).iter().enumerate() {
            let (ours, original) = self.run(&case.program);
            println!("\n{}\n= {} frames, the original {}", case.program, ours.frames, original.frames);
            for line in &original.text {
                println!("| {line}");
            }
            if let Some(difference) = ours.difference(&original) {
                println!("{difference}");
            }
            for (firmware, outcome) in [("ours", ours), ("original", original)] {
                fs::write(file.with_extension(format!("{index}.{firmware}")), outcome.screen).unwrap();
            }
        }
    }

    /// Tries generated programs, and prints the first few that differ in their shortest form.
    fn search(&mut self, grammar: &Grammar) {
        let rule = env::var("QUARTET_RULE").unwrap_or_else(|_| "program".into());
        let mut left_to_shrink = env::var("QUARTET_SHRINK").map_or(20, |count| count.parse().expect("a count"));
        let wants_pace = env::var_os("QUARTET_PACE").is_some();
        let (mut results, mut paces, mut shown) = (0, 0, Vec::new());
        for seed in seeds() {
            let tree = grammar.generate(&rule, seed);
            let Some(difference) = self.difference(&grammar.text(&tree)) else { continue };
            let is_pace = difference.is_pace();
            paces += usize::from(is_pace);
            results += usize::from(!is_pace);
            if is_pace != wants_pace || left_to_shrink == 0 {
                continue;
            }
            left_to_shrink -= 1;
            let differs = |text: &str| self.difference(text).is_some_and(|found| found.is_pace() == is_pace);
            let program = grammar.text(&grammar.shrink(tree, differs));
            if !shown.contains(&program) {
                println!("\n{program}\n{}", self.difference(&program).expect("runs are repeatable"));
                shown.push(program);
            }
        }
        println!(
            "\n= {}: of {} programs, {results} differ, and {paces} more in pace alone",
            self.name,
            seeds().count()
        );
    }
}
