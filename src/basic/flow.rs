//! Assignment, DEF FN and the statements that steer a program. Each begins just after its keyword.

use super::stack::{self, Frame, Kind};
use super::{DIRECT, Dialect, Error, Evaluate, Place, Register, Result, Scan, Value, Work, program};

pub fn assign<D: Dialect>(d: &mut D) -> Result<Place> {
    let place = d.place()?;
    d.expect(D::TOKENS.equals)?;
    d.engine_mut().assigning = true;
    let value = d.expression()?;
    d.charge(Work::Assignment);
    d.store(place, value).map(|()| place)
}

/// Begins after `DEF FN`.
pub fn define_function<D: Dialect>(d: &mut D) -> Result<()> {
    let name = d.name()?;
    if d.get(Register::Line) == DIRECT {
        // Looking for a function is what creates its variable.
        d.function_definition(name)?;
        return Err(Error::IllegalDirect);
    }
    d.define_function(name, d.engine().at)?;
    d.skip_statement();
    Ok(())
}

/// Microsoft's BASICs keep a function's parameters in variables, which DEF creates.
pub fn create_parameters<D: Dialect>(d: &mut D) -> Result<()> {
    while d.accept(b'(') || d.accept(b',') {
        let parameter = d.name()?;
        d.find_or_create(parameter)?;
    }
    Ok(())
}

/// REM, whose text is no tokens.
pub fn remark<D: Dialect>(d: &mut D) {
    let start = d.engine().at;
    let end = (start..=u16::MAX).find(|&at| d.text_at(at) == 0).unwrap_or(u16::MAX);
    d.charge(Work::Skipped(end - start));
    d.engine_mut().at = end;
}

pub fn required_line<D: Dialect>(d: &mut D) -> Result<u16> {
    d.line_number()?.ok_or(Error::Syntax)
}

pub fn go_to_line<D: Dialect>(d: &mut D, number: u16) -> Result<()> {
    let line = program::find(d, number)?;
    d.charge(Work::Goto);
    d.engine_mut().jump(line.entry());
    Ok(())
}

pub fn goto<D: Dialect>(d: &mut D) -> Result<()> {
    let number = required_line(d)?;
    go_to_line(d, number)
}

pub fn gosub<D: Dialect>(d: &mut D) -> Result<()> {
    let number = required_line(d)?;
    call_line(d, number)
}

fn call_line<D: Dialect>(d: &mut D, number: u16) -> Result<()> {
    let line = program::find(d, number)?;
    d.skip_statement();
    call(d, line.entry(), Kind::Gosub)
}

/// Calls the line whose [`program::Line::entry`] this is, from between two statements.
pub fn call<D: Dialect>(d: &mut D, entry: u16, kind: Kind) -> Result<()> {
    stack::push(d, kind)?;
    d.charge(Work::Gosub);
    d.engine_mut().jump(entry);
    Ok(())
}

/// RETURN, with or without a line to go to instead. Tells what made the call.
pub fn r#return<D: Dialect>(d: &mut D) -> Result<Kind> {
    let elsewhere = d.line_number()?;
    let frame = stack::frames(d).find(|frame| matches!(frame.kind, Kind::Gosub | Kind::Event(_)));
    let Some(frame) = frame else {
        if D::STRAY_RETURN_ENDS_LOOPS {
            d.set(Register::Stack, d.get(Register::StackBase));
        }
        return Err(Error::ReturnWithoutGosub);
    };
    if elsewhere.is_none() {
        d.expect_end()?;
    }
    d.charge(Work::Return);
    match elsewhere {
        Some(number) => go_to_line(d, number)?,
        None => frame.go_back(d),
    }
    frame.discard(d);
    Ok(frame.kind)
}

/// The list of lines after `ON choice GOTO` or `GOSUB`.
pub fn on<D: Dialect>(d: &mut D, choice: u8, is_call: bool) -> Result<()> {
    for index in 1_u16.. {
        let number = d.line_number()?;
        if number.is_none() && !D::ALLOWS_GAPS {
            return Err(Error::Syntax);
        }
        if index == u16::from(choice) {
            let number = number.ok_or(Error::Syntax)?;
            return if is_call { call_line(d, number) } else { go_to_line(d, number) };
        }
        d.charge(Work::Skipped(4));
        if !d.accept(b',') {
            break;
        }
    }
    Ok(())
}

pub fn r#if<D: Dialect>(d: &mut D) -> Result<()> {
    let condition = d.expression()?;
    d.charge(Work::If);
    let goes_to = d.accept_goto();
    if !goes_to {
        d.expect(D::TOKENS.then)?;
    }
    if !d.is_true(condition)? {
        if !reach_else(d) {
            return Ok(());
        }
    } else if goes_to {
        return goto(d);
    }
    match d.line_number()? {
        Some(number) => go_to_line(d, number)?,
        None if !D::ALLOWS_GAPS && d.at_end() && !d.is_at_remark() => return Err(Error::Syntax),
        None => d.engine_mut().chain(),
    }
    Ok(())
}

/// Skips a false IF's first branch, and reads its ELSE if it has one.
pub fn reach_else<D: Dialect>(d: &mut D) -> bool {
    let mut inner = 0_u32;
    let at = d.find_token(d.engine().at, |token| {
        inner += u32::from(D::NESTED_ELSE && token == D::TOKENS.r#if);
        token == D::TOKENS.r#else && inner.checked_sub(1).inspect(|&left| inner = left).is_none()
    });
    d.engine_mut().at = at;
    d.accept(D::TOKENS.r#else)
}

/// Goes on after the `closing` token that ends the loop it is in, and passes any loops inside that. False if there is
/// none, and then the running line is the last.
pub fn leave_loop<D: Dialect>(d: &mut D, opening: u8, closing: u8) -> bool {
    let (mut at, mut depth) = (d.engine().at, 1);
    while depth > 0 {
        at = d.find_token(at, |token| token == opening || token == closing);
        let token = d.text_at(at);
        at = at.saturating_add(1);
        if token != 0 {
            depth += if token == opening { 1 } else { -1 };
        } else if let Some(next) = program::Line::at(d, at).filter(|_| d.get(Register::Line) != DIRECT) {
            d.set(Register::Line, next.number);
            at = next.text();
        } else {
            return false;
        }
    }
    d.engine_mut().at = at;
    true
}

/// A FOR frame's variable, and where its limit and step are kept.
fn loop_places<D: Dialect>(d: &D, frame: Frame) -> [Place; 3] {
    let data = frame.address + stack::DATA;
    let kind = d.peek(data + 2);
    let size = D::number_size(kind).unwrap_or(0);
    [d.word(data), data + 3, (data + 3).wrapping_add(size)].map(|address| Place { address, kind })
}

/// This subroutine's loops, or those of them that count in `variable`, from the innermost outwards.
fn loops<D: Dialect>(d: &D, variable: Option<Place>) -> impl Iterator<Item = Frame> {
    let all = stack::frames(d).take_while(|frame| frame.kind == Kind::For);
    all.filter(move |&frame| variable.is_none_or(|variable| loop_places(d, frame)[0] == variable))
}

/// The body runs at least once, and the limit and step take the variable's type.
pub fn r#for<D: Dialect>(d: &mut D) -> Result<()> {
    let name = d.name()?;
    let variable = d.find_or_create(name)?;
    d.expect(D::TOKENS.equals)?;
    let start = d.number()?;
    // Storing it again after a wait does no harm.
    if D::LIMIT_SEES_START {
        d.store(variable, Value::Number(start))?;
    }
    d.expect(D::TOKENS.to)?;
    let limit = d.number()?;
    let step = if d.accept(D::TOKENS.step) { d.number()? } else { D::integer(1) };
    let (limit, step) = (d.convert(variable.kind, limit)?, d.convert(variable.kind, step)?);
    if !D::LIMIT_SEES_START {
        d.store(variable, Value::Number(start))?;
    }
    let earlier = loops(d, Some(variable)).find(|frame| !D::LOOPS_SHARE_VARIABLES || frame.text(d) == d.engine().at);
    if let Some(earlier) = earlier {
        earlier.discard(d);
    }
    let frame = stack::push(d, Kind::For)?;
    d.set_word(frame.address + stack::DATA, variable.address);
    d.poke(frame.address + stack::DATA + 2, variable.kind);
    let [_, limit_place, step_place] = loop_places(d, frame);
    d.charge(Work::For);
    d.store(limit_place, Value::Number(limit))?;
    d.store(step_place, Value::Number(step))
}

pub fn next<D: Dialect>(d: &mut D) -> Result<()> {
    loop {
        let named = if d.at_end() {
            None
        } else {
            let name = d.name()?;
            Some(d.find_or_create(name)?)
        };
        let frame = loops(d, named).next().ok_or(Error::NextWithoutFor)?;
        let [variable, limit, step] = loop_places(d, frame);
        let (count, limit, step) = (d.load(variable)?.number()?, d.load(limit)?.number()?, d.load(step)?.number()?);
        if D::STOPS_AT_LIMIT && d.compare(count, limit).is_eq() {
            frame.discard(d);
            return Ok(());
        }
        let count = d.binary(super::Operator::Add, count, step)?;
        let count = d.convert(variable.kind, count)?;
        d.store(variable, Value::Number(count))?;
        d.charge(Work::Next);
        if d.compare(count, limit) != D::sign(step) || !D::ZERO_STEP_ENDS && D::sign(step).is_eq() {
            frame.go_back(d);
            return Ok(());
        }
        frame.discard(d);
        if !d.accept(b',') {
            return Ok(());
        }
    }
}
