//! Expressions, by operator precedence over explicit stacks, so that one can be left and taken up again.

use std::cmp::Ordering;

use arrayvec::ArrayVec;

use super::{
    Bytes, Dialect, Engine, Error, Home, Operand, Operator, Place, Result, Scan, Text, Value, Waiting, Work, strings,
};
use crate::state::{State, Stream, state_enum, sync_fields};

const DEPTH: usize = 96;
const MOST_ARGUMENTS: usize = 16;

/// A list of subscripts, or of dimensions.
pub type Arguments = ArrayVec<u16, MOST_ARGUMENTS>;

/// Something begun whose operand, arguments or body are being read. `first` is where its arguments start on the stack
/// of values, and `mark` where its strings start.
#[derive(Clone, Copy, Default)]
enum Open {
    #[default]
    Bracket,
    Negate,
    Not,
    Binary(Operator),
    /// A set of the bits of [`relation_bit`].
    Relation(u8),
    Function {
        code: u16,
        first: u8,
        mark: u16,
    },
    /// These three have their name on the stack of names.
    Element {
        first: u8,
        wants_address: bool,
    },
    UserFunction {
        first: u8,
        mark: u16,
    },
    /// A user function's definition. Its parameters are `locals` from `first` on.
    Body {
        caller: u16,
        first: u8,
        mark: u16,
    },
}

state_enum!(Open {
    0 => Bracket, 1 => Negate, 2 => Not, 3 => Binary(operator), 4 => Relation(bits), 5 => Function { code, first, mark },
    6 => Element { first, wants_address }, 7 => UserFunction { first, mark }, 8 => Body { caller, first, mark },
});

impl Open {
    /// How tightly an operator binds. Everything else is a bracket to it.
    fn precedence(self) -> u8 {
        use Operator::*;
        match self {
            Self::Binary(Power) => 13,
            Self::Negate => 12,
            Self::Binary(Multiply | Divide) => 11,
            Self::Binary(IntegerDivide) => 10,
            Self::Binary(Modulo) => 9,
            Self::Binary(Add | Subtract) => 8,
            Self::Relation(_) => 7,
            Self::Not => 6,
            Self::Binary(And) => 5,
            Self::Binary(Or) => 4,
            Self::Binary(Xor) => 3,
            Self::Binary(Eqv) => 2,
            Self::Binary(Imp) => 1,
            Self::Binary(Own { precedence, .. }) => precedence,
            _ => 0,
        }
    }
}

fn relation_bit(ordering: Ordering) -> u8 {
    1 << (ordering as i8 + 1)
}

/// What the evaluator does next.
#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Operand,
    Operator,
    /// Applies the innermost open thing, whose arguments are all there.
    Apply,
}

state_enum!(Phase { 0 => Operand, 1 => Operator, 2 => Apply });

#[derive(Default)]
pub struct Stacks<N, Name> {
    open: ArrayVec<Open, DEPTH>,
    values: ArrayVec<Value<N>, DEPTH>,
    names: ArrayVec<Name, DEPTH>,
    locals: ArrayVec<(Name, Value<N>), DEPTH>,
    /// Where an expression that had to wait goes on.
    suspended: Option<(u16, Phase)>,
}

impl<N, Name> Stacks<N, Name> {
    pub fn clear(&mut self) {
        self.open.clear();
        self.values.clear();
        self.names.clear();
        self.locals.clear();
        self.suspended = None;
    }
}

impl<N, Name, Stage> Engine<N, Name, Stage> {
    /// The lengths of the computed strings that the expression in hand still needs.
    pub fn held_strings(&self) -> impl Iterator<Item = u8> {
        self.evaluator.values.iter().filter_map(|value| match value {
            Value::Text(Text { home: Home::Computed, length: length @ 1.., .. }) => Some(*length),
            _ => None,
        })
    }

    /// Frees the room of a function's last argument before its result is made.
    pub fn release_last_argument(&mut self) {
        self.evaluator.values.pop();
    }

    /// Takes a parameter from the user functions that an error has interrupted, outermost first.
    pub fn take_parameter(&mut self) -> Option<(Name, Value<N>)> {
        self.evaluator.locals.pop_at(0)
    }
}

impl<N: State + Default, Name: State + Default> State for Stacks<N, Name> {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; open, values, names, locals, suspended);
    }
}

/// The bytes that the original has on the CPU's stack at this point of an expression.
pub fn stack_in_use<D: Dialect>(d: &D) -> i16 {
    let Stacks { open, values, .. } = &d.engine().evaluator;
    let mut bytes = if d.engine().assigning { D::stacked(Waiting::Assignment) } else { 0 };
    let mut top = values.len();
    for &open in open.iter().rev() {
        top = match open {
            Open::Binary(_) | Open::Relation(_) => top.saturating_sub(1),
            Open::Function { first, .. } | Open::Element { first, .. } | Open::UserFunction { first, .. } => {
                first.into()
            }
            _ => top,
        };
        let left = values.get(top).copied().unwrap_or_default();
        bytes += D::stacked(match open {
            Open::Bracket => Waiting::Bracket,
            Open::Negate | Open::Not => Waiting::Prefix,
            Open::Binary(operator) => Waiting::Operator(operator, left),
            Open::Relation(_) => Waiting::Operator(Operator::Equal, left),
            Open::Function { .. } => Waiting::Function,
            Open::Element { .. } => Waiting::Element,
            Open::UserFunction { .. } | Open::Body { .. } => Waiting::UserFunction,
        });
    }
    bytes
}

/// Reading a statement's arguments.
pub trait Evaluate: Scan {
    fn expression(&mut self) -> Result<Value<Self::Number>> {
        let engine = self.engine_mut();
        if let Some(&(value, end)) = engine.journal.get(engine.replayed) {
            (engine.at, engine.replayed) = (end, engine.replayed + 1);
            return Ok(value);
        }
        let mut phase = Phase::Operand;
        match engine.evaluator.suspended.take() {
            Some(suspended) => (engine.at, phase) = suspended,
            None => self.charge(Work::Expression),
        }
        let result = run(self, 0, &mut phase).map_err(|error| depth_error(self, error));
        let engine = self.engine_mut();
        engine.evaluator.suspended = matches!(result, Err(Error::Pending)).then_some((engine.at, phase));
        engine.journal.try_push((result?, engine.at)).map_err(|_| Error::FormulaTooComplex)?;
        engine.replayed = engine.journal.len();
        result
    }

    /// Evaluates text that is no part of the statement, such as machine code's or a macro string's, even while another
    /// expression waits. This one cannot wait.
    fn expression_aside(&mut self) -> Result<Value<Self::Number>> {
        self.charge(Work::Expression);
        let base = stacks(self).open.len();
        run(self, base, &mut Phase::Operand)
            .map_err(|error| if error == Error::Pending { Error::IllegalFunctionCall } else { error })
    }

    fn number(&mut self) -> Result<Self::Number> {
        self.expression()?.number()
    }

    fn int(&mut self) -> Result<i16> {
        let number = self.number()?;
        self.whole(number)
    }

    fn byte(&mut self) -> Result<u8> {
        let value = self.expression()?;
        self.byte_of(value)
    }

    fn byte_of(&mut self, value: Value<Self::Number>) -> Result<u8> {
        let whole = self.whole(value.number()?)?;
        if self.checks_ranges() { whole.try_into().map_err(|_| Error::IllegalFunctionCall) } else { Ok(whole as u8) }
    }

    /// A byte that is at most `highest`.
    fn byte_to(&mut self, highest: u8) -> Result<u8> {
        match self.byte()? {
            value if value <= highest => Ok(value),
            _ if self.checks_ranges() => Err(Error::IllegalFunctionCall),
            value => Ok(value % (highest + 1)),
        }
    }

    fn string(&mut self) -> Result<Bytes> {
        let text = self.expression()?.text()?;
        Ok(self.engine().copy(text))
    }

    /// Reads a variable or array element that is to be written, creating it if need be.
    fn place(&mut self) -> Result<Place> {
        let name = self.name()?;
        if !self.at_subscripts() {
            return self.find_or_create(name);
        }
        let subscripts = self.subscripts()?;
        self.element(name, &subscripts)
    }

    /// Reads a bracketed list of subscripts.
    fn subscripts(&mut self) -> Result<Arguments> {
        self.open_subscripts().then_some(()).ok_or(Error::Syntax)?;
        let mut list = Arguments::new();
        loop {
            let value = self.expression()?;
            list.try_push(subscript(self, value)?).map_err(|_| Error::OutOfMemory)?;
            if !self.accept(b',') {
                return self.close_subscripts().map(|()| list);
            }
        }
    }
}

impl<D: Dialect> Evaluate for D {}

fn subscript<D: Dialect>(d: &mut D, value: Value<D::Number>) -> Result<u16> {
    let whole = d.whole(value.number()?)?;
    match D::NEGATIVE_SUBSCRIPT {
        Some(error) if whole < 0 && d.checks_ranges() => Err(error),
        _ => Ok(whole as u16),
    }
}

fn stacks<D: Dialect>(d: &mut D) -> &mut Stacks<D::Number, D::Name> {
    &mut d.engine_mut().evaluator
}

fn push<T>(stack: &mut ArrayVec<T, DEPTH>, item: T) -> Result<()> {
    stack.try_push(item).map_err(|_| Error::OutOfMemory)
}

fn depth_error<D: Dialect>(d: &mut D, error: Error) -> Error {
    if error == Error::OutOfMemory && stacks(d).open.is_full() { D::TOO_DEEP } else { error }
}

fn push_value<D: Dialect>(d: &mut D, value: Value<D::Number>) -> Result<Phase> {
    let is_temporary = |value: &_| matches!(value, Value::Text(text) if text.is_temporary());
    let most = d.temporary_strings();
    d.engine_mut().joined_after = None;
    let values = &mut stacks(d).values;
    if is_temporary(&value) && values.iter().filter(|held| is_temporary(held)).count() >= most {
        return Err(Error::FormulaTooComplex);
    }
    push(values, value).map(|()| Phase::Operator)
}

/// Only a damaged state can leave a stack short.
fn pop<T>(stack: &mut ArrayVec<T, DEPTH>) -> Result<T> {
    stack.pop().ok_or(Error::Syntax)
}

/// Evaluates until everything above `base` on the stack of open things is closed and the text goes no further.
fn run<D: Dialect>(d: &mut D, base: usize, phase: &mut Phase) -> Result<Value<D::Number>> {
    loop {
        *phase = match *phase {
            Phase::Operand => operand(d)?,
            Phase::Apply => apply(d)?,
            Phase::Operator => {
                let operator = operator(d)?;
                let precedence = operator.map_or(1, Open::precedence);
                let innermost = |d: &mut D| stacks(d).open.get(base..).and_then(<[_]>::last).copied();
                while innermost(d).is_some_and(|open| open.precedence() >= precedence) {
                    reduce(d)?;
                }
                match (operator, innermost(d)) {
                    (Some(operator), _) => {
                        if let (Open::Binary(binary), Some(left)) = (operator, stacks(d).values.last().copied()) {
                            d.check_left(binary, left)?;
                        }
                        d.charge(Work::Operator);
                        push(&mut stacks(d).open, operator).map(|()| Phase::Operand)?
                    }
                    (None, Some(open)) => close(d, open)?,
                    (None, None) => return pop(&mut stacks(d).values),
                }
            }
        };
    }
}

fn operand<D: Dialect>(d: &mut D) -> Result<Phase> {
    if D::MOST_STACKED.is_some_and(|most| stack_in_use(d) > most) {
        return Err(D::TOO_DEEP);
    }
    let token = d.token();
    let (first, mark) = (stacks(d).values.len() as u8, d.engine().texts.len() as u16);
    let open = |d: &mut D, open| push(&mut stacks(d).open, open).map(|()| Phase::Operand);
    let open_list = |d: &mut D, name, list| {
        d.charge(Work::Expression);
        push(&mut stacks(d).names, name)?;
        open(d, list)
    };
    let value = match (token, D::operator(token)) {
        (b'"', _) => {
            d.skip(1);
            Value::Text(d.literal()?)
        }
        (b'(', _) => {
            d.skip(1);
            d.charge(Work::Expression);
            return open(d, Open::Bracket);
        }
        (_, Some(sign @ (Operator::Add | Operator::Subtract))) => {
            d.skip(1);
            return if sign == Operator::Add { Ok(Phase::Operand) } else { open(d, Open::Negate) };
        }
        _ => match d.operand()? {
            Operand::Value(value) => value,
            Operand::Not => return open(d, Open::Not),
            Operand::Prefix(operator) => {
                push_value(d, Value::default())?;
                return open(d, Open::Binary(operator));
            }
            Operand::Variable(name) if d.open_subscripts() => {
                return open_list(d, name, Open::Element { first, wants_address: false });
            }
            Operand::Variable(name) => variable(d, name)?,
            Operand::Address(name) => {
                open(d, Open::Bracket)?;
                if d.open_subscripts() {
                    return open_list(d, name, Open::Element { first, wants_address: true });
                }
                let found = d.find(name)?;
                if found.is_none() && D::VARPTR_CREATES {
                    d.find_or_create(name)?;
                }
                address(found.ok_or(Error::IllegalFunctionCall)?, D::integer)
            }
            Operand::Function(code) => {
                d.expect(b'(')?;
                d.charge(Work::Expression);
                pass_file_sign(d, code);
                return open(d, Open::Function { code, first, mark });
            }
            Operand::UserFunction(name) => {
                d.seek_function(name)?;
                open_list(d, name, Open::UserFunction { first, mark })?;
                return Ok(if d.accept(b'(') { Phase::Operand } else { Phase::Apply });
            }
        },
    };
    push_value(d, value)
}

fn address<N>(place: Place, integer: fn(i16) -> N) -> Value<N> {
    Value::Number(integer(place.address as i16))
}

fn pass_file_sign<D: Dialect>(d: &mut D, function: u16) {
    if D::takes_file_number(function) {
        d.accept(b'#');
    }
}

fn variable<D: Dialect>(d: &mut D, name: D::Name) -> Result<Value<D::Number>> {
    let Stacks { open, locals, .. } = stacks(d);
    if !locals.is_empty() {
        let own =
            open.iter().rev().find_map(|open| if let Open::Body { first, .. } = open { Some(*first) } else { None });
        let first = if D::INHERITED_PARAMETERS { 0 } else { own.unwrap_or(0) };
        if let Some(&(_, value)) = locals.iter().skip(first.into()).rfind(|(local, _)| *local == name) {
            // A copy, since whatever uses a string frees it.
            let top = d.engine().texts.len() as u16;
            return d.engine_mut().settle(top, value);
        }
    }
    match (d.find(name)?, D::number_size(D::kind(name))) {
        (Some(place), _) => d.load(place),
        (None, Some(_)) => d.convert(D::kind(name), D::integer(0)).map(Value::Number),
        (None, None) => d.engine_mut().text(&[], Text::UNSET).map(Value::Text),
    }
}

/// Reads a binary operator, if one is next. Comparisons combine in any order, as in `=<`.
fn operator<D: Dialect>(d: &mut D) -> Result<Option<Open>> {
    let mut bits = 0;
    loop {
        let bit = relation_bit(match D::operator(d.token()) {
            Some(Operator::Less) => Ordering::Less,
            Some(Operator::Equal) => Ordering::Equal,
            Some(Operator::Greater) => Ordering::Greater,
            _ if bits != 0 => return Ok(Some(Open::Relation(bits))),
            other => {
                d.skip(other.is_some().into());
                return Ok(other.map(Open::Binary));
            }
        });
        if bits & bit != 0 {
            return Err(Error::Syntax);
        }
        bits |= bit;
        d.skip(1);
    }
}

/// Applies the innermost operator.
fn reduce<D: Dialect>(d: &mut D) -> Result<()> {
    let (open, right) = (pop(&mut stacks(d).open)?, pop(&mut stacks(d).values)?);
    let truth = |bits, ordering| Value::Number(D::integer(-i16::from(bits & relation_bit(ordering) != 0)));
    let result = match open {
        Open::Negate if D::NEGATES_STRINGS && right.text().is_ok() => right,
        Open::Negate => Value::Number(d.negate(right.number()?)?),
        Open::Not => Value::Number(d.not(right.number()?)?),
        _ => match (open, pop(&mut stacks(d).values)?) {
            (Open::Binary(operator), Value::Number(left)) => {
                Value::Number(d.binary(operator, left, right.number()?)?)
            }
            (Open::Relation(bits), Value::Number(left)) => truth(bits, d.compare(left, right.number()?)),
            (Open::Binary(Operator::Add), Value::Text(left)) => {
                // Both need their room until the sum has its own.
                let depth = stacks(d).values.len();
                stacks(d).values.extend([Value::Text(left), right]);
                let joined = strings::join(d, left, right.text()?)?;
                stacks(d).values.truncate(depth);
                d.engine_mut().joined_after = Some(left.length);
                d.engine_mut().settle(left.start(), joined)?
            }
            (Open::Relation(bits), Value::Text(left)) => {
                let ordering = strings::compare(d, left, right.text()?);
                d.engine_mut().settle(left.start(), truth(bits, ordering))?
            }
            _ => return Err(Error::TypeMismatch),
        },
    };
    push(&mut stacks(d).values, result)
}

/// An expression inside `open` has ended.
fn close<D: Dialect>(d: &mut D, open: Open) -> Result<Phase> {
    match open {
        Open::Body { .. } => d.expect_end().map(|()| Phase::Apply),
        Open::Bracket => d.expect(b')').map(|()| Phase::Apply),
        _ if d.accept(b',') => {
            d.charge(Work::Expression);
            if let Open::Function { code, first, .. } = open {
                let values = &stacks(d).values;
                if let (Some(index), Some(&argument)) =
                    (values.len().checked_sub(usize::from(first) + 1), values.last())
                {
                    d.check_argument(code, index, argument)?;
                }
                pass_file_sign(d, code);
            }
            Ok(Phase::Operand)
        }
        Open::Element { .. } => d.close_subscripts().map(|()| Phase::Apply),
        _ => d.expect(b')').map(|()| Phase::Apply),
    }
}

/// Nothing is taken off the stacks until the result is there, so that after a wait this can simply run again.
fn apply<D: Dialect>(d: &mut D) -> Result<Phase> {
    let arguments = |d: &mut D, first: u8| {
        let given = stacks(d).values.get(first.into()..).unwrap_or_default();
        ArrayVec::<_, MOST_ARGUMENTS>::try_from(given).map_err(|_| Error::Syntax)
    };
    let (first, result) = match *stacks(d).open.last().ok_or(Error::Syntax)? {
        Open::Function { code, first, mark } => {
            let arguments = arguments(d, first)?;
            let result = d.call(code, &arguments)?;
            (first, d.engine_mut().settle(mark, result)?)
        }
        Open::Element { first, wants_address } => {
            let subscripts = arguments(d, first)?.into_iter().map(|value| subscript(d, value));
            let subscripts = subscripts.collect::<Result<Arguments>>()?;
            let name = pop(&mut stacks(d).names)?;
            let is_refused = wants_address && D::VARPTR_CREATES && d.array_shape(name).is_none();
            let place = d.element(name, &subscripts)?;
            if is_refused {
                return Err(Error::IllegalFunctionCall);
            }
            (first, if wants_address { address(place, D::integer) } else { d.load(place)? })
        }
        Open::UserFunction { first, mark } => {
            let arguments = arguments(d, first)?;
            enter_function(d, &arguments, mark)?;
            stacks(d).values.truncate(first.into());
            return Ok(Phase::Operand);
        }
        Open::Body { caller, first, mark } => {
            let (name, result) = (pop(&mut stacks(d).names)?, pop(&mut stacks(d).values)?);
            let result = if D::CONVERTS_RESULTS { coerce(d, name, result)? } else { Value::Number(result.number()?) };
            stacks(d).locals.truncate(first.into());
            d.engine_mut().at = caller;
            (u8::MAX, d.engine_mut().settle(mark, result)?)
        }
        _ => (u8::MAX, pop(&mut stacks(d).values)?),
    };
    let stacks = stacks(d);
    stacks.open.pop();
    stacks.values.truncate(first.into());
    push_value(d, result)
}

/// Binds a user function's parameters, and goes on reading in its definition.
fn enter_function<D: Dialect>(d: &mut D, arguments: &[Value<D::Number>], mark: u16) -> Result<()> {
    // Functions that each call the next twice can take any time at all.
    if d.is_overdue() {
        return Err(Error::Pending);
    }
    d.charge(Work::UserFunction);
    let name = *stacks(d).names.last().ok_or(Error::Syntax)?;
    let definition = d.function_definition(name)?.ok_or(Error::UndefinedFunction)?;
    let caller = std::mem::replace(&mut d.engine_mut().at, definition);
    let first = stacks(d).locals.len() as u8;
    for (index, &argument) in arguments.iter().enumerate() {
        d.expect(if index == 0 { b'(' } else { b',' })?;
        let parameter = d.name()?;
        let value = coerce(d, parameter, argument)?;
        push(&mut stacks(d).locals, (parameter, value))?;
    }
    if !arguments.is_empty() {
        d.expect(b')')?;
    }
    d.expect(D::TOKENS.equals)?;
    stacks(d).open.pop();
    push(&mut stacks(d).open, Open::Body { caller, first, mark })
}

fn coerce<D: Dialect>(d: &mut D, name: D::Name, value: Value<D::Number>) -> Result<Value<D::Number>> {
    match D::number_size(D::kind(name)) {
        Some(_) => d.convert(D::kind(name), value.number()?).map(Value::Number),
        None => value.text().map(Value::Text),
    }
}
