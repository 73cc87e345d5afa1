//! What a session has for the player and the log, and the holding back of what run-ahead may yet undo.

use std::collections::{HashSet, VecDeque};

use log::{debug, error, info, warn};

use crate::machine::report::Event;
use crate::media::Refusal;

/// Frontends run at most 12 frames ahead, so a run that lasts longer than this was no guess.
pub const LONGEST_GUESS: u32 = 16;
/// Netplay goes back further, by up to a second.
pub const LONGEST_ROLLBACK: u32 = 64;
const MOST_UNSUPPORTED: usize = 256;
/// A frame that is run again may do things in another order, but not by more than this many events.
const MOST_REORDERED: usize = 64;

/// Whether the guest is only waiting for a loader. A loader's short pauses and a game's short loads change nothing.
#[derive(Default)]
pub struct Hurry {
    pub wanted: bool,
    pub(super) is_allowed: bool,
    /// Rises with each frame of loading, and falls with each other.
    evidence: u8,
}

impl Hurry {
    pub(super) fn end_frame(&mut self, busy_loading: bool) {
        const ENOUGH: u8 = 10;
        let step = if busy_loading && self.is_allowed { 1 } else { -1 };
        self.evidence = self.evidence.saturating_add_signed(step).min(ENOUGH);
        self.wanted = self.evidence == ENOUGH || self.wanted && self.evidence > 0;
    }
}

/// Control characters become `\xNN`, so that no guest text or file name can forge a line or steer a terminal.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped += &format!("\\x{:02x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// For the frontend to collect after each call.
#[derive(Default)]
pub struct Outbox {
    /// To be shown on screen.
    pub messages: Vec<String>,
    pub midi: Vec<u8>,
    /// Whether the frontend had an output for the last of them.
    pub midi_is_taken: bool,
    /// The started program has ended or crashed, or a check has failed.
    pub exited: bool,
    /// The frontend is asked to fast-forward.
    pub hurry: Hurry,
    /// A script has ended the run.
    pub quits: bool,
    unsupported: HashSet<String>,
    noted: HashSet<String>,
    pub(super) logs_console: bool,
    /// Counts frames, and goes back with the frontend.
    pub(super) frame: u64,
    /// Each event with its frame.
    held: Vec<(u64, Event)>,
    /// What was delivered lately. Preemptive frames and netplay go back to before that, and make it happen again.
    delivered: VecDeque<(u64, Event)>,
    /// What is not to be delivered again if it happens before the given frame.
    repeats: (VecDeque<Event>, u64),
    /// Frames run since a state was taken for run-ahead.
    guessing: Option<u32>,
}

impl Outbox {
    pub fn tell(&mut self, message: String) {
        info!("message: {message}");
        self.messages.push(message);
    }

    pub fn warn(&mut self, message: String) {
        warn!("warning: {message}");
        self.messages.push(message);
    }

    pub fn refuse(&mut self, file: &str, refusal: &Refusal) {
        error!("refused: {file}: {refusal}");
        self.messages.push(format!("{file}: {refusal}"));
    }

    pub(super) fn guessing(&self) -> bool {
        self.guessing.is_some()
    }

    /// The frames from now on may be undone. Those before them stand.
    pub(super) fn begin_guess(&mut self) {
        self.deliver();
        self.guessing = Some(0);
    }

    /// A state was loaded. If the frontend saved it at `frame` and means to run on from there unnoticed, what has
    /// been delivered since is not delivered again.
    pub(super) fn undo_guess(&mut self, frame: Option<u64>) {
        self.held.clear();
        self.guessing = None;
        let Some(frame) = frame else {
            self.delivered.clear();
            return self.repeats.0.clear();
        };
        while let Some((_, event)) = self.delivered.pop_back_if(|(at, _)| *at >= frame) {
            self.repeats.0.push_front(event);
            self.repeats.1 = self.repeats.1.max(self.frame);
        }
        self.frame = frame;
    }

    pub(super) fn end_frame(&mut self, events: &mut Vec<Event>) {
        self.held.extend(events.drain(..).map(|event| (self.frame, event)));
        self.frame += 1;
        self.guessing = self.guessing.map(|frames| frames + 1).filter(|&frames| frames <= LONGEST_GUESS);
        if self.guessing.is_none() {
            self.deliver();
        }
    }

    pub(super) fn deliver(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        let oldest = self.frame.saturating_sub(LONGEST_ROLLBACK.into());
        while self.delivered.pop_front_if(|(at, _)| *at < oldest).is_some() {}
        for (frame, event) in held.drain(..) {
            self.delivered.push_back((frame, event.clone()));
            if self.is_repeat(frame, &event) {
                continue;
            }
            match event {
                Event::Console(line) if self.logs_console => info!("console: {line}"),
                Event::Console(_) => {}
                Event::Exit(code) => {
                    info!("exit: code={code}");
                    self.exited = true;
                }
                Event::Start if self.logs_console => info!("start: the lines that follow are the program's"),
                Event::Start => {}
                Event::Quit(code) => {
                    info!("exit: code={code}");
                    self.quits = self.logs_console;
                    self.exited = true;
                }
                Event::Crash(what) => {
                    error!("crash: {what}");
                    self.exited = true;
                }
                Event::Check(what) => {
                    error!("check: {what}");
                    self.exited = true;
                }
                Event::Unsupported(what) => {
                    if self.unsupported.len() < MOST_UNSUPPORTED && self.unsupported.insert(what.clone()) {
                        warn!("unsupported: {what}");
                    }
                }
                Event::Note(what) => {
                    if self.noted.len() < MOST_UNSUPPORTED && self.noted.insert(what.clone()) {
                        debug!("ignored: {what}");
                    }
                }
                Event::Message(message) => self.tell(message),
                Event::Midi(byte) => self.midi.push(byte),
            }
        }
        self.held = held;
    }

    fn is_repeat(&mut self, frame: u64, event: &Event) -> bool {
        let (repeats, until) = &mut self.repeats;
        if frame >= *until {
            repeats.clear();
        }
        let place = repeats.iter().take(MOST_REORDERED).position(|repeat| repeat == event);
        place.and_then(|place| repeats.remove(place)).is_some()
    }
}
