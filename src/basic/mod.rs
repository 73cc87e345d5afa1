//! What the three Microsoft BASICs share: the evaluator, control flow, arrays, DATA, DEF FN, strings, PRINT, INPUT and
//! the editing of lines, in the program and on the screen. [`extended`], [`channels`] and [`text_file`] are for the two
//! that have random and sequential files.
//!
//! The IchigoJam's small BASIC takes only the evaluator and control flow.
//!
//! # Writing a dialect
//!
//! Implement [`Dialect`] on a short-lived struct that borrows the machine and your saved state, which holds an
//! [`Engine`]. A trap builds that struct, calls [`step`] until it has charged a slice of time, and returns to the
//! guest to spend it. `machine::msx::basic` is the worked example.
//!
//! [`step`] hands each statement's first token to [`Dialect::statement`]. Pass the common ones to [`flow`], [`data`],
//! [`arrays`], [`mod@print`], [`recovery`] and [`strings`], and write the rest as plain code over [`Scan`] and [`Evaluate`]:
//!
//! ```text
//! fn poke(&mut self) -> Result<()> {
//!     let address = self.address()?;
//!     self.expect(b',')?;
//!     let value = self.byte()?;
//!     Ok(self.poke(address, value))
//! }
//! ```
//!
//! # Waiting
//!
//! `USR`, `INPUT$` and `PAINT` outlast a trap, and a state may be saved meanwhile. Anything that cannot finish now
//! returns [`Error::Pending`], and the next [`step`] runs the statement *again from its start*. That is cheap and safe
//! because the expressions it had finished are answered from a journal, and the one in progress goes on from the
//! evaluator's explicit stack by calling the waiting function once more. Hence the one rule:
//!
//! **Read every argument first, and act afterwards.** A statement that must act in between (PRINT), or that works in
//! slices (PAINT), calls [`Engine::checkpoint`] with a [`Dialect::Stage`]; it is then taken up by [`Dialect::resume`],
//! with the text pointer as it was at the checkpoint.
//!
//! # Where things live
//!
//! The program, variables and their strings, the FOR and GOSUB frames and each [`Register`] are in guest memory.
//! Only a statement's intermediate values are here, strings among them, so garbage collection has no temporaries to
//! move: it runs over the variables whenever a string needs room, and leaves some for [`Engine::held_strings`].
//! A [`Text`] lasts until the next statement
//! or checkpoint.
//!
//! # Time
//!
//! The engine reports each piece of [`Work`] that it does, and the dialect prices it in its own CPU's cycles, along
//! with its own arithmetic and variable searches.

pub mod arrays;
pub mod channels;
pub mod data;
pub mod descriptor;
mod dialect;
mod evaluate;
pub mod extended;
pub mod flow;
pub mod input;
pub mod print;
pub mod program;
pub mod recovery;
mod scan;
pub mod screen_line;
pub mod stack;
pub mod strings;
pub mod text_file;
pub mod using;
mod value;

use arrayvec::ArrayVec;
pub use dialect::{Colon, Dialect, Error, Operand, Operator, Place, Register, Result, Tokens, Waiting, Work};
pub use evaluate::{Arguments, Evaluate, stack_in_use};
pub use scan::Scan;
pub use value::{Bytes, Home, Text, Value};

use crate::state::{State, Stream, sync_fields};

/// What [`Register::Line`] holds while a typed command runs.
pub const DIRECT: u16 = 0xFFFF;
/// More expressions than fit on a line.
const JOURNAL_SIZE: usize = 128;

/// The interpreter's state within one statement, for a dialect's number, name and stage types.
#[derive(Default)]
pub struct Engine<N, Name, Stage> {
    /// The address of the next byte of BASIC text.
    pub at: u16,
    /// Whether a statement begins at `at` with no colon before it, as after THEN.
    chained: bool,
    /// Where the statement in hand starts again if it has to wait.
    restart: (u16, Option<Stage>),
    waiting: bool,
    /// Whether this step took up a waiting statement, and has yet to pass a checkpoint.
    retrying: bool,
    /// The value and the end of each expression since `restart`, and how many of them this attempt has passed.
    journal: ArrayVec<(Value<N>, u16), JOURNAL_SIZE>,
    replayed: usize,
    evaluator: evaluate::Stacks<N, Name>,
    texts: value::Texts,
    /// If the last thing that an expression did was to join two strings, the length of the first.
    pub joined_after: Option<u8>,
    /// Whether the expression in hand is the right side of an assignment.
    assigning: bool,
}

impl<N, Name, Stage> Engine<N, Name, Stage> {
    /// Drops any statement in hand, and goes on at `at`: the colon or zero byte that comes before a statement.
    pub fn jump(&mut self, at: u16) {
        (self.at, self.chained, self.waiting) = (at, false, false);
    }

    /// Makes what stands at the text pointer the next statement, as THEN does.
    pub fn chain(&mut self) {
        self.chained = true;
    }

    /// What the statement has done so far is not to be done again: after a wait it goes on from here, at `stage`.
    pub fn checkpoint(&mut self, stage: Stage) {
        // A stage that is taken up may well pass its own checkpoint again, and must not forget its expressions there.
        if std::mem::take(&mut self.retrying) && (self.at, self.replayed) == (self.restart.0, 0) {
            self.restart.1 = Some(stage);
        } else {
            self.begin(Some(stage));
        }
    }

    /// Drops any statement in hand, and has the next [`step`] go on at `stage`. This is how a prompt is reached.
    pub fn take_up(&mut self, stage: Stage) {
        self.begin(Some(stage));
        (self.chained, self.waiting) = (false, true);
    }

    /// Whether the next [`step`] takes up a statement that had to wait.
    pub fn is_waiting(&self) -> bool {
        self.waiting
    }

    /// The last checkpoint of the statement in hand.
    pub fn stage(&self) -> Option<Stage>
    where
        Stage: Copy,
    {
        self.restart.1
    }

    fn begin(&mut self, stage: Option<Stage>) {
        self.restart = (self.at, stage);
        self.assigning = false;
        self.journal.clear();
        self.replayed = 0;
        self.evaluator.clear();
        self.texts.truncate(0);
    }
}

/// Runs one statement, or as much of it as can run now. After an error, [`Engine::jump`] must say where to go on.
pub fn step<D: Dialect>(d: &mut D) -> Result<()> {
    let engine = d.engine_mut();
    engine.retrying = std::mem::take(&mut engine.waiting);
    if engine.retrying {
        (engine.at, engine.replayed) = (engine.restart.0, 0);
    } else {
        if !std::mem::take(&mut engine.chained) && !reach_statement(d)? {
            return Ok(());
        }
        d.engine_mut().begin(None);
    }
    let (_, stage) = d.engine().restart;
    let result = match stage {
        Some(stage) => d.resume(stage),
        None if d.at_end() => Ok(()),
        None => {
            let token = d.next_token();
            d.statement(token)
        }
    };
    d.engine_mut().waiting |= result == Err(Error::Pending);
    result
}

/// Moves from the end of one statement to the start of the next. False if there is none to run just now.
fn reach_statement<D: Dialect>(d: &mut D) -> Result<bool> {
    if !d.at_end() {
        return Err(Error::Syntax);
    }
    if d.between_statements()? {
        return Ok(false);
    }
    d.charge(Work::Statement);
    let end = d.engine().at;
    d.set(Register::Statement, end);
    if d.text_at(end) != 0 {
        d.skip(1);
    } else if let Some(line) = program::Line::at(d, end.saturating_add(1)) {
        d.engine_mut().at = line.text();
        d.set(Register::Line, line.number);
        d.entered_line(line.number);
    } else {
        d.ran_off_the_end()?;
        return Ok(false);
    }
    Ok(true)
}

impl<N: State + Default, Name: State + Default, Stage: State + Default> State for Engine<N, Name, Stage> {
    fn sync(&mut self, s: &mut Stream) {
        // Every index in here is checked where it is used. Version 2 only has one more operator.
        s.chunk(
            b"BASE",
            2,
            |s| sync_fields!(self, s; at, chained, restart, waiting, journal, replayed, evaluator, texts; skip: retrying, joined_after, assigning),
        );
    }
}
