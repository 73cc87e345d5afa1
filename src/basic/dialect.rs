//! What the engine asks of each BASIC.

use std::cmp::Ordering;

use super::{Engine, Value};
use crate::state::{State, state_enum, state_struct};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a statement did not finish. The dialect gives each its number and words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// No fault: the statement waits for the guest or for time to pass, and is run again by the next step.
    Pending,
    Syntax,
    TypeMismatch,
    IllegalFunctionCall,
    IllegalDirect,
    OutOfMemory,
    OutOfData,
    UndefinedLine,
    UndefinedFunction,
    NextWithoutFor,
    ReturnWithoutGosub,
    ResumeOutsideHandler,
    StringTooLong,
    FormulaTooComplex,
    /// One that only the dialect raises, by its own number.
    Code(u8),
}

/// The interpreter's variables that the engine uses and the dialect keeps, at the original's addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    /// The address of the first line. The byte before it is zero.
    Program,
    /// The number of the running line, or [`super::DIRECT`].
    Line,
    /// The address of the colon or zero byte before the running statement.
    Statement,
    /// The lowest byte of the FOR and GOSUB frames, and the address above the highest.
    Stack,
    StackBase,
    /// The address after the last DATA item read, and that line's number.
    Data,
    DataLine,
    /// [`Register::Statement`] and [`Register::Line`] at the last error.
    ErrorStatement,
    ErrorLine,
    /// Not zero while the error handler runs.
    InHandler,
}

/// Something that takes the original time.
#[derive(Clone, Copy, Debug)]
pub enum Work {
    Statement,
    /// A blank between tokens.
    Blank,
    /// Bytes passed over on the way to a statement's end, an ELSE or a DATA.
    Skipped(u16),
    /// A string in quotes, of this length.
    Literal(u8),
    /// Lines passed over in search of a number.
    Searched(u16),
    /// An expression of a statement, in brackets, or as an argument or subscript.
    Expression,
    /// Holding one operand while the other is found. The arithmetic is the dialect's to charge.
    Operator,
    UserFunction,
    /// Finding an element by this many subscripts.
    Subscripts(u8),
    Assignment,
    /// A new string of this length.
    Text(u8),
    /// Bytes of strings compared or searched.
    Compared(u16),
    If,
    Goto,
    Gosub,
    Return,
    For,
    Next,
    DataItem,
    /// A statement passed over in search of DATA, beyond its bytes.
    DataSought,
}

/// Something that waits for a value, and for which the original keeps bytes on the CPU's stack meanwhile.
#[derive(Clone, Copy)]
pub enum Waiting<N> {
    /// Compared with PRINT.
    Assignment,
    Bracket,
    /// A minus sign, or NOT.
    Prefix,
    /// With its left operand.
    Operator(Operator, Value<N>),
    Function,
    Element,
    UserFunction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Colon {
    /// It ends the answer.
    End,
    /// It is part of a string, and ends the answer only after a number.
    Text,
    /// It is as good as a comma.
    Separator,
}

/// The one-byte tokens that the engine looks for.
pub struct Tokens {
    pub equals: u8,
    pub to: u8,
    pub step: u8,
    pub then: u8,
    pub r#if: u8,
    pub r#else: u8,
    pub next: u8,
    pub data: u8,
    pub rem: u8,
    pub minus: u8,
    pub tab: u8,
    pub spc: u8,
    pub using: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Operator {
    #[default]
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    IntegerDivide,
    Modulo,
    And,
    Or,
    Xor,
    Eqv,
    Imp,
    Less,
    Equal,
    Greater,
    /// One that only the dialect knows, and that binds as tightly as `precedence` says.
    Own {
        token: u8,
        precedence: u8,
    },
}

impl Operator {
    /// Whether it works on integers alone.
    pub fn is_integral(self) -> bool {
        matches!(self, Self::IntegerDivide | Self::Modulo | Self::And | Self::Or | Self::Xor | Self::Eqv | Self::Imp)
    }
}

state_enum!(Operator {
    0 => Add, 1 => Subtract, 2 => Multiply, 3 => Divide, 4 => Power, 5 => IntegerDivide, 6 => Modulo, 7 => And,
    8 => Or, 9 => Xor, 10 => Eqv, 11 => Imp, 12 => Less, 13 => Equal, 14 => Greater, 15 => Own { token, precedence },
});

/// What stands where an expression needs a value.
pub enum Operand<N, Name> {
    /// A constant, or a function without arguments.
    Value(Value<N>),
    /// Subscripts may follow.
    Variable(Name),
    /// `VARPTR(` and this name. Subscripts may follow, and then the closing bracket.
    Address(Name),
    /// A function, by a code of the dialect's choosing. Its bracketed arguments follow.
    Function(u16),
    /// `FN` and this name. Arguments may follow.
    UserFunction(Name),
    Not,
    /// An operator with no left operand. [`Dialect::binary`] is given zero for that.
    Prefix(Operator),
}

/// Where a variable's value is kept. `kind` is the dialect's code for its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub address: u16,
    pub kind: u8,
}

state_struct!(Place { address, kind });

pub trait Dialect: Sized {
    /// A number of any of the dialect's types. The default is zero.
    type Number: Copy + Default + State;
    /// A variable's or user function's name, with its type.
    type Name: Copy + Default + PartialEq + State;
    /// The points at which statements are taken up again: see [`Engine::checkpoint`].
    type Stage: Copy + Default + State;

    const TOKENS: Tokens;
    /// What a frame takes of the stack. GOSUB needs 5 bytes, and FOR 8 and two numbers.
    const FOR_FRAME: u16;
    const GOSUB_FRAME: u16;
    const LOOP_FRAME: u16 = Self::GOSUB_FRAME;
    /// Whether FOR sets its variable before it reads the limit and the step.
    const LIMIT_SEES_START: bool = true;
    /// Whether FOR ends only an open loop that the same statement began. Otherwise it ends any that has its variable.
    const LOOPS_SHARE_VARIABLES: bool = true;
    /// Whether an ELSE belongs to the nearest IF. Otherwise a false IF takes the first ELSE of its line.
    const NESTED_ELSE: bool = true;
    /// Whether a loop with STEP 0 ends when its variable equals the limit. Otherwise it never does.
    const ZERO_STEP_ENDS: bool = true;
    /// Whether a loop whose variable has come to the limit ends there, without a last step beyond it.
    const STOPS_AT_LIMIT: bool = false;
    /// Whether a user function sees the parameters of the functions that called it.
    const INHERITED_PARAMETERS: bool = false;
    /// Whether a user function's number is converted as if it were assigned. Otherwise it keeps its spare bits.
    const CONVERTS_RESULTS: bool = true;
    /// Whether an unquoted DATA or INPUT item loses the blanks at its end.
    const TRIMS_ITEMS: bool = true;
    /// Whether what made sense of a malformed DATA or INPUT item is assigned all the same.
    const STORES_BAD_ITEMS: bool = true;
    /// What a colon is in an answer to INPUT.
    const COLON: Colon = Colon::End;
    /// Whether a branch of IF, a line in ON's list, or a number in DATA or an answer may be left out.
    const ALLOWS_GAPS: bool = true;
    /// Whether a comma may stand for the dash in a range of lines.
    const COMMA_IN_RANGES: bool = false;
    /// Whether VARPTR creates a variable or an array that does not exist, before it fails.
    const VARPTR_CREATES: bool = false;
    /// Without it, a negative subscript is a very large one.
    const NEGATIVE_SUBSCRIPT: Option<Error> = Some(Error::IllegalFunctionCall);
    const BAD_SUBSCRIPT: Error;
    const DUPLICATE_DEFINITION: Error;
    /// What an array of more than 64K gives.
    const ARRAY_TOO_LARGE: Error = Self::BAD_SUBSCRIPT;
    /// Whether an array's lengths have the other byte order than the CPU's.
    const SWAPPED_LENGTHS: bool = false;
    /// Whether either bracket around subscripts may be a square one.
    const SQUARE_SUBSCRIPTS: bool = false;
    /// What READ gives for a malformed item. Without it, that is a syntax error in the line of the DATA.
    const BAD_DATA: Option<Error> = None;
    /// What an expression that is nested too deeply gives.
    const TOO_DEEP: Error = Error::OutOfMemory;
    /// The most that [`super::stack_in_use`] may come to, where the CPU's stack is a small one.
    const MOST_STACKED: Option<i16> = None;
    /// Whether `MID$(A$,N)=A$` reads what it has just written.
    const MID_OVERLAPS: bool = false;
    /// Whether a minus sign before a string leaves it as it is.
    const NEGATES_STRINGS: bool = false;
    /// Whether RESUME 0 goes to line 0. Otherwise it is a plain RESUME.
    const RESUMES_AT_ZERO: bool = false;
    /// Whether RETURN without GOSUB leaves every open loop before it fails.
    const STRAY_RETURN_ENDS_LOOPS: bool = true;

    fn engine(&self) -> &Engine<Self::Number, Self::Name, Self::Stage>;
    fn engine_mut(&mut self) -> &mut Engine<Self::Number, Self::Name, Self::Stage>;

    // Memory and time

    fn peek(&self, address: u16) -> u8;
    fn poke(&mut self, address: u16, value: u8);
    /// In the CPU's byte order.
    fn word(&self, address: u16) -> u16;
    fn set_word(&mut self, address: u16, value: u16);
    fn get(&self, register: Register) -> u16;
    fn set(&mut self, register: Register, value: u16);
    /// The lowest address that the stack may reach.
    fn stack_limit(&self) -> u16;
    /// How many bytes the original stacks for this.
    fn stacked(_waiting: Waiting<Self::Number>) -> i16 {
        0
    }
    fn charge(&mut self, work: Work);
    /// Whether this trap has charged so much that the guest should run before anything more is done.
    fn is_overdue(&self) -> bool;

    // Text

    /// How many bytes the token or constant at `address` takes, outside quotes.
    fn token_length(&self, address: u16) -> u16;
    fn operator(token: u8) -> Option<Operator>;
    /// Reads the operand at the text pointer. The engine has dealt with signs, brackets and string literals.
    fn operand(&mut self) -> Result<Operand<Self::Number, Self::Name>>;
    fn name(&mut self) -> Result<Self::Name>;
    /// Reads a line number, if one is next.
    fn line_number(&mut self) -> Result<Option<u16>>;
    /// Reads GOTO, however it is spelt, if that is next.
    fn accept_goto(&mut self) -> bool;
    /// Whether the colon at the text pointer is only the first half of an apostrophe.
    fn is_at_remark(&self) -> bool {
        false
    }
    /// Whether `#` may stand before this function's arguments.
    fn takes_file_number(_function: u16) -> bool {
        false
    }

    // Numbers

    fn integer(value: i16) -> Self::Number;
    /// Whether a byte, a subscript or a string that is out of range is an error. Compiled code cuts it down instead.
    fn checks_ranges(&self) -> bool {
        true
    }
    /// As for a subscript or a count.
    fn whole(&mut self, number: Self::Number) -> Result<i16>;
    /// Fails if the original would reject a left operand before it reads the right one. This takes no time.
    fn check_left(&self, _operator: Operator, _left: Value<Self::Number>) -> Result<()> {
        Ok(())
    }
    /// The same for a function's argument, by its place among them, that a comma follows.
    fn check_argument(&self, _function: u16, _index: usize, _argument: Value<Self::Number>) -> Result<()> {
        Ok(())
    }
    /// Any operator but the three comparisons.
    fn binary(&mut self, operator: Operator, left: Self::Number, right: Self::Number) -> Result<Self::Number>;
    fn negate(&mut self, number: Self::Number) -> Result<Self::Number>;
    fn not(&mut self, number: Self::Number) -> Result<Self::Number>;
    fn compare(&mut self, left: Self::Number, right: Self::Number) -> Ordering;
    /// The comparison with zero, which takes no time.
    fn sign(number: Self::Number) -> Ordering;
    /// The number that `text` begins with (zero if none), and how many bytes that used.
    fn parse_number(&mut self, text: &[u8]) -> Result<(Self::Number, usize)>;
    /// What IF makes of a value.
    fn is_true(&mut self, value: Value<Self::Number>) -> Result<bool> {
        Ok(Self::sign(value.number()?).is_ne())
    }

    // Variables

    fn kind(name: Self::Name) -> u8;
    /// How many bytes a value of this kind takes. `None` for a string.
    fn number_size(kind: u8) -> Option<u16>;
    /// The same, with a string's descriptor.
    fn value_size(kind: u8) -> u16 {
        Self::number_size(kind).unwrap_or(3)
    }
    /// Converts as an assignment would.
    fn convert(&mut self, kind: u8, number: Self::Number) -> Result<Self::Number>;
    /// A simple variable, if it exists. Reading one does not create it, so arrays stay put during an expression.
    fn find(&mut self, name: Self::Name) -> Result<Option<Place>>;
    fn find_or_create(&mut self, name: Self::Name) -> Result<Place>;
    /// The address of an array's shape, as [`super::arrays`] has it, if the array exists.
    fn array_shape(&mut self, name: Self::Name) -> Option<u16>;
    /// Adds an array's header and `size` zeros for its shape, and returns the address of those.
    fn allocate_array(&mut self, name: Self::Name, size: u32) -> Result<u16>;
    /// [`super::arrays::element`], and whatever else the dialect does then.
    fn element(&mut self, name: Self::Name, subscripts: &[u16]) -> Result<Place>;
    /// A string comes back through [`Engine::text`], with [`super::Home::Variable`].
    fn load(&mut self, place: Place) -> Result<Value<Self::Number>>;
    fn store(&mut self, place: Place, value: Value<Self::Number>) -> Result<()>;
    /// Fails if the original would have no room for a new string of this length.
    fn require_string_room(&mut self, length: u8) -> Result<()>;
    /// How many strings that belong to no variable an expression may hold at once.
    fn temporary_strings(&self) -> usize {
        usize::MAX
    }
    /// A string literal was read. Only some originals copy it to string space.
    fn read_literal(&mut self, _length: u8) {}
    /// Records, or finds, the address of the text that follows a user function's name in its DEF.
    fn define_function(&mut self, name: Self::Name, definition: u16) -> Result<()>;
    fn function_definition(&mut self, name: Self::Name) -> Result<Option<u16>>;
    /// A user function has been named, and its arguments are yet to be read.
    fn seek_function(&mut self, name: Self::Name) -> Result<()> {
        self.function_definition(name)?.map(drop).ok_or(Error::UndefinedFunction)
    }

    // Statements and functions

    /// Runs the statement that begins with `token`, which has been read. A letter begins an assignment.
    fn statement(&mut self, token: u8) -> Result<()>;
    fn resume(&mut self, stage: Self::Stage) -> Result<()>;
    /// After [`Error::Pending`] it is called again with the same arguments.
    fn call(&mut self, function: u16, arguments: &[Value<Self::Number>]) -> Result<Value<Self::Number>>;
    /// The place to look for the break key and for events. True if control has gone elsewhere.
    fn between_statements(&mut self) -> Result<bool>;
    /// Control has come to the start of a line.
    fn entered_line(&mut self, number: u16);
    /// There is no further line, in the program or after a typed command.
    fn ran_off_the_end(&mut self) -> Result<()>;
}
