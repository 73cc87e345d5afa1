//! Error handlers and RESUME.

use super::{DIRECT, Dialect, Error, Evaluate, Register, Result, Scan, flow};

/// The statement ERROR.
pub fn raise<D: Dialect>(d: &mut D) -> Result<()> {
    match d.byte()? {
        0 => Err(Error::IllegalFunctionCall),
        number => Err(Error::Code(number)),
    }
}

/// Records where an error happened, and goes to the handler whose [`super::program::Line::entry`] is given. False if
/// the program must stop instead: it has no handler, or the error was in the handler.
pub fn enter_handler<D: Dialect>(d: &mut D, handler: Option<u16>) -> bool {
    d.set(Register::ErrorStatement, d.get(Register::Statement));
    d.set(Register::ErrorLine, d.get(Register::Line));
    let Some(entry) = handler.filter(|_| d.get(Register::InHandler) == 0) else { return false };
    d.set(Register::InHandler, u16::MAX);
    d.engine_mut().jump(entry);
    true
}

/// RESUME, RESUME NEXT or RESUME and a line.
pub fn resume<D: Dialect>(d: &mut D) -> Result<()> {
    if d.get(Register::InHandler) == 0 {
        return Err(Error::ResumeOutsideHandler);
    }
    let skips = d.accept(D::TOKENS.next);
    let line = if skips { None } else { d.line_number()?.filter(|&number| number != 0 || D::RESUMES_AT_ZERO) };
    d.expect_end()?;
    if let Some(number) = line {
        flow::go_to_line(d, number)?;
    } else {
        let statement = d.get(Register::ErrorStatement);
        d.set(Register::Line, d.get(Register::ErrorLine));
        d.engine_mut().jump(statement);
        if skips {
            let starts_line = d.text_at(statement) == 0 && d.get(Register::Line) != DIRECT;
            d.skip(if starts_line { 5 } else { 1 });
            d.skip_statement();
        }
    }
    d.set(Register::InHandler, 0);
    Ok(())
}
