//! Plays with the pad, and writes down a script that does the same.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::path::Path;

use crate::common::core;
use crate::common::frontend::{Api, Frontend, shared};

pub const NOTHING: u16 = 0;
pub const B: u16 = 1;
pub const UP: u16 = 1 << 4;
pub const DOWN: u16 = 1 << 5;
pub const LEFT: u16 = 1 << 6;
pub const RIGHT: u16 = 1 << 7;
const NAMES: [(u16, &str); 5] = [(UP, "up"), (DOWN, "down"), (LEFT, "left"), (RIGHT, "right"), (B, "b")];

const LONGEST_WAIT: usize = 3000;
const MOST_ATTEMPTS: usize = 2000;
const PAGE_WIDTH: usize = 120;

/// Each direction, with its step on a map of this width.
pub fn ways(width: isize) -> [(u16, isize); 4] {
    [(UP, -width), (DOWN, width), (LEFT, -1), (RIGHT, 1)]
}

enum Step {
    Hold(u16, usize),
    Until(String),
}

pub struct Pilot {
    pub core: Frontend,
    steps: Vec<Step>,
    dice: u32,
}

impl Pilot {
    pub fn new(game: &Path, saves: &Path) -> Self {
        let options = [("quartet_console_log", "enabled"), ("quartet_quit_on_exit", "enabled")];
        let frontend = Frontend::new(Api::open(&core()), saves, &options, 2);
        assert!(frontend.load(Some(game)), "{:?}", shared().log);
        shared().timing = true;
        Self { core: frontend, steps: Vec::new(), dice: 1 }
    }

    pub fn hold(&mut self, buttons: u16, frames: usize) {
        shared().pad = buttons;
        self.core.run(frames);
        shared().pad = NOTHING;
        if frames > 0 {
            self.steps.push(Step::Hold(buttons, frames));
        }
    }

    /// Down for this many frames, and up for as many.
    pub fn tap(&mut self, buttons: u16, frames: usize) {
        self.hold(buttons, frames);
        self.hold(NOTHING, frames);
    }

    /// Waits for a text to be printed, and returns the rest of its line. The script waits for it too, which takes up
    /// any slack in loading and drawing.
    pub fn until(&mut self, text: &str) -> String {
        let find = || shared().log.iter().position(|line| line.contains(text));
        self.until_shown(text, |_| find().is_some());
        let index = find().unwrap();
        let line = shared().log.drain(..=index).next_back().unwrap();
        line.split_once(text).unwrap().1.to_owned()
    }

    /// The same for a text that is not printed, but put on the screen.
    pub fn until_shown(&mut self, text: &str, is_shown: impl Fn(&mut Frontend) -> bool) {
        for _ in 0..LONGEST_WAIT {
            if is_shown(&mut self.core) {
                self.steps.push(Step::Until(text.into()));
                return;
            }
            self.core.run(1);
        }
        panic!("{text:?} did not come: {:?}", shared().log);
    }

    pub fn word(&mut self, address: usize) -> u16 {
        u16::from_le_bytes([self.core.ram()[address], self.core.ram()[address + 1]])
    }

    /// The same sequence on every run.
    pub fn roll(&mut self, limit: usize) -> usize {
        self.dice = self.dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.dice >> 16) as usize % limit
    }

    /// Plays, and takes that back unless it gives true.
    pub fn attempt(&mut self, play: impl FnOnce(&mut Self) -> bool) -> bool {
        let (mut state, steps, lines) = (Vec::new(), self.steps.len(), shared().log.len());
        self.core.save(&mut state);
        if play(self) {
            return true;
        }
        assert!(self.core.restore(&state));
        self.steps.truncate(steps);
        shared().log.truncate(lines);
        false
    }

    /// What would come of it.
    pub fn foresee<T: Default>(&mut self, play: impl FnOnce(&mut Self) -> T) -> T {
        let mut outcome = T::default();
        self.attempt(|pilot| {
            outcome = play(pilot);
            false
        });
        outcome
    }

    /// Attempts until one succeeds. Each is told how many have failed.
    pub fn persist(&mut self, mut play: impl FnMut(&mut Self, usize) -> bool) {
        for failures in 0..MOST_ATTEMPTS {
            if self.attempt(|pilot| play(pilot, failures)) {
                return;
            }
        }
        panic!("the pilot gives up after this:\n{}", self.script());
    }

    pub fn script(&self) -> String {
        let mut lines = vec![String::new()];
        let is_same = |one: &Step, next: &Step| matches!((one, next), (Step::Hold(a, _), Step::Hold(b, _)) if a == b);
        for run in self.steps.chunk_by(is_same) {
            let frames: usize = run.iter().map(|step| if let Step::Hold(_, frames) = step { *frames } else { 0 }).sum();
            let text = match &run[0] {
                Step::Until(text) => format!("{{until \"{text}\"}}"),
                Step::Hold(NOTHING, _) => format!("{{wait {frames}}}"),
                Step::Hold(buttons, _) => {
                    let names: Vec<_> = NAMES.iter().filter(|name| buttons & name.0 != 0).map(|name| name.1).collect();
                    format!("{{pad {} {frames}}}", names.join("+"))
                }
            };
            let line = lines.last_mut().unwrap();
            if line.is_empty() || matches!(run[0], Step::Hold(..)) && line.len() + text.len() <= PAGE_WIDTH {
                *line += &text;
            } else {
                lines.push(text);
            }
        }
        lines.join("\n") + "\n{exit 0}\n"
    }
}

/// The fewest moves from `start` to a goal, and the goal. `moves` gives each button with where it leads.
pub fn route<P: Copy + Eq + Hash>(
    start: P,
    mut moves: impl FnMut(P) -> Vec<(u16, P)>,
    is_goal: impl Fn(P) -> bool,
) -> Option<(Vec<u16>, P)> {
    let (mut came_from, mut queue) = (HashMap::from([(start, (NOTHING, start))]), VecDeque::from([start]));
    while let Some(place) = queue.pop_front() {
        if is_goal(place) {
            let (mut buttons, mut at) = (Vec::new(), place);
            while at != start {
                buttons.insert(0, came_from[&at].0);
                at = came_from[&at].1;
            }
            return Some((buttons, place));
        }
        for (button, next) in moves(place) {
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                (button, place)
            });
        }
    }
    None
}

/// The number that a text begins with.
pub fn number(text: &str) -> u32 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}

/// Where a .COM program's segment is in RAM.
pub fn segment_of(program: &Path, ram: &[u8]) -> usize {
    let start = &std::fs::read(program).unwrap()[..64];
    ram.windows(start.len()).position(|bytes| bytes == start).unwrap() - 0x100
}
