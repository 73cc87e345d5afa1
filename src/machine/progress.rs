//! When the started program begins and ends, told from the lines that appear.
//!
//! This works alike for the built-in firmware and for the originals, into which we cannot see. A program's lines are
//! those after the firmware's greeting, the typed command and the loader's messages, and before the next prompt.

use arrayvec::ArrayVec;

use super::report::Event;
use crate::state::{state_enum, state_struct};

/// The exit code of a BASIC program that ran into STOP. No dialect has an error with this number.
pub const STOPPED: u32 = 120;
/// A line that looks like a prompt was a program's own if no command is asked for within this many frames.
const LONGEST_HOLD: u8 = 25;

/// What a machine's firmware says of its own accord.
pub struct Dialogue {
    /// The line before each command.
    pub prompt: &'static str,
    pub blank_line_before_prompt: bool,
    /// The screen editor shows a typed command itself, so only its Return is printed.
    pub echo_is_blank: bool,
    /// Each line of a greeting or from a loader has one of these.
    pub chatter: &'static [&'static str],
}

impl Dialogue {
    /// For a firmware that is ours alone, and so tells for itself when a program ends.
    pub const NONE: Self = Self { prompt: "", blank_line_before_prompt: false, echo_is_blank: false, chatter: &[] };
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Idle,
    /// The program has been asked for, and has printed nothing yet.
    Starting,
    Running,
}
state_enum!(Phase { 0 => Idle, 1 => Starting, 2 => Running });

#[derive(Default)]
pub struct Progress {
    phase: Phase,
    /// What was typed to start it.
    command: ArrayVec<char, 48>,
    /// The lines that are kept back, since they are no part of the program's output if it has ended.
    holds_blank: bool,
    /// As it was spelled, since the Plus/4's follows the character set.
    held_prompt: ArrayVec<char, 8>,
    frames_held: u8,
    /// The start of the last line that had any text.
    last: ArrayVec<char, 64>,
}
state_struct!(Progress { phase, command, holds_blank, held_prompt, frames_held, last });

impl Progress {
    pub fn launch(&mut self, command: &str) {
        self.phase = Phase::Starting;
        self.command = command.trim().chars().take(self.command.capacity()).collect();
        self.last.clear();
    }

    pub fn is_launched(&self) -> bool {
        self.phase != Phase::Idle
    }

    /// Whether the program's last line has been followed by the prompt.
    pub fn is_at_prompt(&self) -> bool {
        !self.held_prompt.is_empty()
    }

    pub fn last_line(&self) -> String {
        self.last.iter().collect()
    }

    /// The words of the last line, if that reads like `Break in 20` or `Overflow In 30`.
    pub fn complaint(&self) -> Option<String> {
        let line = self.last_line().to_ascii_lowercase();
        let (words, number) = line.rsplit_once(" in ")?;
        number.trim().parse::<u16>().is_ok().then(|| words.trim_start_matches("^c").trim().to_owned())
    }

    pub fn was_stopped(&self) -> bool {
        self.complaint().is_some_and(|words| words == "break")
    }

    /// Returns whether the line is to be handed over now.
    pub(super) fn add_line(&mut self, line: &str, dialogue: &Dialogue, events: &mut Vec<Event>) -> bool {
        if self.phase == Phase::Starting {
            if self.is_chatter(line, dialogue) {
                self.release(events);
            } else if line.is_empty() && !self.holds_blank {
                // The next line shows whether it was a loader's.
                self.holds_blank = true;
                return false;
            } else {
                self.begin(events);
            }
        }
        if self.phase == Phase::Running {
            if !self.is_at_prompt() && !dialogue.prompt.is_empty() && line.eq_ignore_ascii_case(dialogue.prompt) {
                self.held_prompt = line.chars().collect();
                self.frames_held = 0;
                return false;
            }
            self.release(events);
            if line.is_empty() && dialogue.blank_line_before_prompt {
                self.holds_blank = true;
                return false;
            }
        }
        if !line.trim().is_empty() {
            self.last = line.chars().take(self.last.capacity()).collect();
        }
        true
    }

    pub(super) fn end(&mut self, code: u32, events: &mut Vec<Event>) {
        if self.phase == Phase::Starting {
            self.begin(events);
        }
        if !self.is_at_prompt() {
            self.release(events);
        }
        events.push(Event::Exit(code));
        self.release(events);
        self.phase = Phase::Idle;
    }

    pub(super) fn end_frame(&mut self, events: &mut Vec<Event>) {
        self.frames_held = self.frames_held.saturating_add(1);
        if self.phase == Phase::Running && self.frames_held > LONGEST_HOLD {
            self.release(events);
        }
    }

    pub(super) fn release(&mut self, events: &mut Vec<Event>) {
        if std::mem::take(&mut self.holds_blank) {
            events.push(Event::Console(String::new()));
        }
        if self.is_at_prompt() {
            events.push(Event::Console(self.held_prompt.drain(..).collect()));
        }
        self.frames_held = 0;
    }

    fn begin(&mut self, events: &mut Vec<Event>) {
        self.phase = Phase::Running;
        events.push(Event::Start);
    }

    fn is_chatter(&mut self, line: &str, dialogue: &Dialogue) -> bool {
        let command: String = self.command.iter().collect();
        let is_echo = (dialogue.echo_is_blank && line.is_empty())
            || line.trim_end().to_ascii_uppercase().ends_with(&command.to_ascii_uppercase());
        if !command.is_empty() && is_echo {
            self.command.clear();
            return true;
        }
        // What comes before the command's echo is still the firmware's.
        let awaits_echo = !command.is_empty() && (line.trim().is_empty() || line.trim() == dialogue.prompt);
        awaits_echo || dialogue.chatter.iter().any(|words| line.contains(words))
    }
}
