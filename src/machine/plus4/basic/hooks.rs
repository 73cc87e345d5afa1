//! The vectors by which BASIC extensions see each statement and each operand before the interpreter does.

use super::{Interpreter, Value};
use crate::basic::program::Line;
use crate::basic::{Dialect, Register, Result, Scan};
use crate::machine::plus4::firmware::rom::*;
use crate::state::state_enum;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OperandHook {
    #[default]
    Idle,
    /// It was called with this stack pointer.
    Running(u8),
    /// It has passed the operand on to the interpreter.
    Declined,
}
state_enum!(OperandHook { 0 => Idle, 1 => Running(stack), 2 => Declined });

impl Interpreter<'_> {
    /// Between two statements: whether the next one goes to a hook, with the text pointer just before it.
    pub(super) fn hooked_statement(&mut self) -> bool {
        if self.word(STATEMENT_VECTOR) == DEFAULT_STATEMENT {
            return false;
        }
        let end = self.basic.engine.at;
        self.set(Register::Statement, end);
        if let Some(line) = Line::at(self, end.saturating_add(1)).filter(|_| self.text_at(end) == 0) {
            self.set(Register::Line, line.number);
            self.entered_line(line.number);
            self.basic.engine.at = line.text() - 1;
        }
        self.g.cpu.pc = NEXT_STATEMENT;
        true
    }

    /// The value that a hook makes of the operand at the text pointer. What a hook itself evaluates is not offered to it.
    pub(super) fn hooked_operand(&mut self) -> Result<Option<Value>> {
        if self.word(OPERAND_VECTOR) == DEFAULT_OPERAND || self.basic.engine.is_waiting() {
            return Ok(None);
        }
        if !self.basic.returned {
            self.basic.operand_hook = OperandHook::Running(self.g.cpu.s.wrapping_sub(2));
        }
        self.call_guest(OFFER_OPERAND)?;
        self.basic.engine.at = self.word(TEXT_POINTER);
        if std::mem::take(&mut self.basic.operand_hook) == OperandHook::Declined {
            self.skip(1);
            return Ok(None);
        }
        self.result().map(Some)
    }

    /// The vector's default target has been reached. False unless the hook jumped there, as its last act.
    pub(super) fn hook_declines(&mut self) -> bool {
        let declines = self.basic.operand_hook == OperandHook::Running(self.g.cpu.s);
        if declines {
            self.basic.operand_hook = OperandHook::Declined;
        }
        declines
    }
}
