//! What a session has for the player and the log, and the holding back of what run-ahead may yet undo.

use std::collections::HashSet;

use log::{debug, error, info, warn};

use crate::machine::report::Event;
use crate::media::Refusal;

/// Frontends run at most 12 frames ahead, so a run that lasts longer than this was no guess.
pub const LONGEST_GUESS: u32 = 16;
const MOST_UNSUPPORTED: usize = 256;

/// For the frontend to collect after each call.
#[derive(Default)]
pub struct Outbox {
    /// To be shown on screen.
    pub messages: Vec<String>,
    pub midi: Vec<u8>,
    /// The started program has ended.
    pub exited: bool,
    unsupported: HashSet<String>,
    noted: HashSet<String>,
    held: Vec<Event>,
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

    pub(super) fn undo_guess(&mut self) {
        self.held.clear();
        self.guessing = None;
    }

    pub(super) fn end_frame(&mut self, events: &mut Vec<Event>) {
        self.held.append(events);
        self.guessing = self.guessing.map(|frames| frames + 1).filter(|&frames| frames <= LONGEST_GUESS);
        if self.guessing.is_none() {
            self.deliver();
        }
    }

    pub(super) fn deliver(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        for event in held.drain(..) {
            match event {
                Event::Console(line) => info!("console: {line}"),
                Event::Exit(code) => {
                    info!("exit: code={code}");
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
}
