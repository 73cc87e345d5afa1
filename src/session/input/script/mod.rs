//! A script at work: typing at the machine's own pace, holding keys and buttons, and waiting for its checks.

mod parse;

use arrayvec::ArrayVec;

use super::KeySet;
use crate::machine::keyboard::Layout;
use crate::machine::report::Event;
use crate::media::Refusal;
use crate::state::{State, Stream, sync_fields};

/// A key is down for this many frames, and then up for as many.
const STROKE_FRAMES: u32 = 4;

type Chord = ArrayVec<u8, 6>;

#[derive(Debug, PartialEq, Eq)]
enum Step {
    Character(char),
    Keys(ArrayVec<u16, 4>),
    Hold(ArrayVec<u16, 4>, u32),
    Pad(u16, u32),
    Wait(u32),
    Check(Check),
}

/// A step that the session does, after a frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Check {
    Until(String),
    Peek(u32, u8),
    Shot(String),
    Exit(u32),
}

#[derive(Default)]
pub struct Script {
    steps: Vec<Step>,
    next: usize,
    /// Characters from the real keyboard that take several strokes.
    typed: ArrayVec<char, 32>,
    /// The strokes of the current step.
    chords: ArrayVec<Chord, 3>,
    frames_left: u32,
    /// The end of what was printed since the last text that was waited for.
    heard: ArrayVec<char, { 2 * parse::LONGEST_TEXT }>,
    /// How many characters of the unfinished line are in that already.
    heard_of_line: usize,
    /// The text of each `until` before this step has been printed, perhaps before the script came to it.
    heard_up_to: usize,
}

impl Script {
    pub fn parse(file: &[u8], layout: &Layout) -> Result<Self, Refusal> {
        Ok(Self { steps: parse::steps(file, layout)?, ..Self::default() })
    }

    /// The same script, from its start.
    pub fn restarted(&mut self) -> Self {
        Self { steps: std::mem::take(&mut self.steps), ..Self::default() }
    }

    pub fn type_next(&mut self, character: char) {
        self.typed.try_push(character).ok();
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn is_over(&self) -> bool {
        self.next >= self.steps.len()
    }

    pub fn takes_pictures(&self) -> bool {
        self.steps.iter().skip(self.next).any(|step| matches!(step, Step::Check(Check::Shot(_))))
    }

    /// The buttons that are held in this frame. It begins the frame, so call it before [`Self::update`].
    pub fn buttons(&mut self) -> u16 {
        if self.is_idle()
            && let Some(&Step::Pad(_, frames)) = self.steps.get(self.next)
        {
            self.chords.clear();
            self.frames_left = frames;
            self.next += 1;
        }
        match self.holding() {
            Some(&Step::Pad(buttons, _)) => buttons,
            _ => 0,
        }
    }

    /// Takes in a frame's lines, and the line that is not finished.
    pub fn hear(&mut self, events: &[Event], unfinished: &str) {
        for event in events {
            if let Event::Console(line) = event {
                let heard = std::mem::take(&mut self.heard_of_line);
                self.take_in(line.chars().skip(heard).chain(['\n']));
            }
        }
        let heard = std::mem::replace(&mut self.heard_of_line, unfinished.chars().count());
        self.take_in(unfinished.chars().skip(heard));
    }

    fn take_in(&mut self, text: impl Iterator<Item = char>) {
        let mut heard: String = self.heard.drain(..).chain(text).collect();
        for (index, step) in self.steps.iter().enumerate().skip(self.next.max(self.heard_up_to)) {
            if let Step::Check(Check::Until(text)) = step {
                let Some(start) = heard.find(text) else { break };
                heard.drain(..start + text.len());
                self.heard_up_to = index + 1;
            }
        }
        self.heard.extend(heard.chars().skip(heard.chars().count().saturating_sub(self.heard.capacity())));
    }

    /// The check that the script has come to. At the `end` of the run nothing is left to type for, so that is the next.
    pub fn due_check(&mut self, end: bool) -> Option<Check> {
        while end && self.steps.get(self.next).is_some_and(|step| !matches!(step, Step::Check(_))) {
            self.next += 1;
        }
        match self.steps.get(self.next) {
            Some(Step::Check(check)) if end || self.is_idle() => Some(check.clone()),
            _ => None,
        }
    }

    /// Whether the text of the due `until` has been printed.
    pub fn has_heard(&self) -> bool {
        self.heard_up_to > self.next
    }

    pub fn pass_check(&mut self) {
        self.next += 1;
        self.frames_left = 0;
    }

    pub fn abandon(&mut self) {
        self.next = self.steps.len();
        self.frames_left = 0;
    }

    fn is_idle(&self) -> bool {
        self.frames_left == 0 && self.chords.len() <= 1 && self.typed.is_empty()
    }

    /// The step last begun, while it lasts.
    fn holding(&self) -> Option<&Step> {
        self.steps.get(self.next.checked_sub(1)?).filter(|_| self.frames_left > 0 && self.chords.is_empty())
    }

    /// Adds the keys that are held in this frame to `down`. Characters wait until the machine is `ready`; keys by name
    /// do not, as games that read the keys themselves never are.
    pub fn update(&mut self, layout: &Layout, ready: bool, down: &mut KeySet) {
        if self.frames_left == 0 {
            self.chords.pop_at(0);
            if self.chords.is_empty() {
                self.begin_step(layout, ready);
            }
            if !self.chords.is_empty() {
                self.frames_left = 2 * STROKE_FRAMES;
            }
        }
        if let Some(chord) = self.chords.first().filter(|_| self.frames_left > STROKE_FRAMES) {
            down.add(chord);
        }
        if let Some(Step::Hold(keys, _)) = self.holding() {
            for &key in keys {
                down.add(layout.keys_at(key));
            }
        }
        self.frames_left = self.frames_left.saturating_sub(1);
    }

    fn begin_step(&mut self, layout: &Layout, ready: bool) {
        if let Some(character) = self.typed.pop_at(0) {
            self.chords = chords(character, layout);
            return;
        }
        match self.steps.get(self.next) {
            Some(&Step::Character(character)) if ready => self.chords = chords(character, layout),
            Some(Step::Keys(keys)) => {
                self.chords.push(keys.iter().flat_map(|&key| layout.keys_at(key)).copied().take(6).collect());
            }
            Some(&Step::Wait(frames) | &Step::Hold(_, frames)) => self.frames_left = frames,
            _ => return,
        }
        self.next += 1;
    }
}

fn chords(character: char, layout: &Layout) -> ArrayVec<Chord, 3> {
    let stroke = layout.stroke(character).and_then(|(key, layer)| Some((key, layout.layers.get(layer)?)));
    let Some((key, layer)) = stroke else { return ArrayVec::new() };
    let lock = layer.lock.map(|lock| Chord::from_iter([lock]));
    lock.clone().into_iter().chain([layer.hold.iter().copied().chain([key]).collect()]).chain(lock).collect()
}

impl State for Script {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; next, typed, chords, frames_left, heard @ 2, heard_of_line @ 2, heard_up_to @ 2; skip: steps);
    }
}
