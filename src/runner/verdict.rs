//! From the core's log to a program's output and its status. The log is all that a run in RetroArch gives, so a direct
//! run goes by it too, and the two cannot differ.

use super::{complain, say};

const HIGHEST_OWN: u32 = 123;
pub const OUT_OF_FRAMES: u8 = 124;
pub const CRASH: u8 = 125;
pub const FAILED_CHECK: u8 = 126;
pub const BAD_CALL: u8 = 127;

#[derive(Default)]
pub struct Verdict {
    /// Whether to write lines out as they come.
    prints: bool,
    is_verbose: bool,
    is_running: bool,
    ending: Option<u8>,
    /// What the program printed, unless that was written out.
    pub output: String,
    /// The same for all that a person needs to know besides.
    pub remarks: Vec<String>,
}

impl Verdict {
    pub fn printing(is_verbose: bool) -> Self {
        Self { prints: true, is_verbose, ..Self::default() }
    }

    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub fn status(&self) -> u8 {
        self.ending.unwrap_or(OUT_OF_FRAMES)
    }

    /// Takes a line of the log, whose control characters are escaped.
    pub fn read(&mut self, line: &str) {
        let (tag, text) =
            line.split_once(':').map_or((line, ""), |(tag, text)| (tag, text.strip_prefix(' ').unwrap_or(text)));
        let ending = match tag {
            "start" => return self.is_running = !self.has_ended(),
            "console" if self.is_running => return self.print(text),
            "exit" => text
                .strip_prefix("code=")
                .and_then(|code| code.parse::<u32>().ok())
                .map(|code| code.min(HIGHEST_OWN) as u8),
            "crash" | "panic" => Some(CRASH),
            "check" => Some(FAILED_CHECK),
            "refused" => Some(BAD_CALL),
            _ => None,
        };
        let is_routine = matches!(tag, "console" | "content" | "exit" | "ignored");
        if self.is_verbose || !is_routine {
            self.remark(line);
        }
        if ending.is_some() {
            self.is_running = false;
            // Files that cannot be handed over are a fault however the program ended.
            self.ending = if ending == Some(BAD_CALL) { ending } else { self.ending.or(ending) };
        }
    }

    /// The run could not be made.
    pub fn refuse(mut self, cause: &str) -> Self {
        self.remark(cause);
        self.ending = Some(BAD_CALL);
        self
    }

    pub fn finish(mut self, frames: u32) -> Self {
        if !self.has_ended() {
            self.remark(&format!("the program has not ended in {frames} frames; give more with --frames"));
        }
        self
    }

    pub fn remark(&mut self, line: &str) {
        if self.prints {
            complain(format_args!("{line}"));
        } else {
            self.remarks.push(line.into());
        }
    }

    fn print(&mut self, line: &str) {
        if self.prints {
            say(&format!("{line}\n"));
        } else {
            self.output += line;
            self.output.push('\n');
        }
    }
}
