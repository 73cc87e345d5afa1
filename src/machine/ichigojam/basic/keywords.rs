//! The words and signs of IchigoJam BASIC 1.4, and the reading of a line's text as such. No blanks are needed between
//! them, and a variable is one letter.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Word {
    // Statements
    Beep, Clk, Clp, Cls, Clt, Clv, Cont, Copy, Draw, Else, End, For, Gosub, Goto, If, Input, Led, Let, List, Load, Locate,
    New, Next, Play, Poke, Print, Reset, Return, Run, Save, Scroll, Sleep, Srnd, Stop, Tempo, Video, Wait,
    /// One that drives a pin or sets up a port.
    Pins,
    // Parts of statements
    Step, Then, To, Bin, Chr, Dec, Hex, Str,
    // Constants
    Left, Right, Up, Down, Space,
    // Functions
    Abs, Ana, Asc, Btn, Cos, File, Free, I2c, In, Inkey, IotIn, Lang, Len, Line, Peek, Point, Pos, Rnd, Scr, Sin, Sound,
    Tick, Usr, Ver,
    // Operators
    Plus, Minus, Times, Divide, Modulo, ShiftLeft, ShiftRight, BitAnd, BitXor, BitOr, Equal, Unequal, Less, AtMost,
    Greater, AtLeast, And, Or, Not, BitNot,
}

use Word::*;

#[rustfmt::skip]
const SPELLINGS: &[(&str, Word)] = &[
    ("BEEP", Beep), ("CLK", Clk), ("CLP", Clp), ("CLS", Cls), ("CLT", Clt), ("CLV", Clv), ("CLEAR", Clv), ("CONT", Cont),
    ("COPY", Copy), ("DRAW", Draw), ("ELSE", Else), ("END", End), ("FOR", For), ("GOSUB", Gosub), ("GSB", Gosub),
    ("GOTO", Goto), ("IF", If), ("INPUT", Input), ("LED", Led), ("LET", Let), ("LIST", List), ("LOAD", Load),
    ("LRUN", Load), ("FILES", Load), ("LOCATE", Locate), ("LC", Locate), ("NEW", New), ("NEXT", Next), ("PLAY", Play),
    ("POKE", Poke), ("PRINT", Print), ("?", Print), ("RESET", Reset), ("RETURN", Return), ("RTN", Return), ("RUN", Run),
    ("SAVE", Save), ("SCROLL", Scroll), ("SLEEP", Sleep), ("SRND", Srnd), ("STOP", Stop), ("TEMPO", Tempo),
    ("VIDEO", Video), ("WAIT", Wait),
    ("OUT", Pins), ("PWM", Pins), ("DAC", Pins), ("CLO", Pins), ("UART", Pins), ("BPS", Pins), ("KBD", Pins),
    ("SWITCH", Pins), ("OK", Pins), ("WS.LED", Pins), ("IOT.OUT", Pins),
    ("STEP", Step), ("THEN", Then), ("TO", To), ("BIN$", Bin), ("CHR$", Chr), ("DEC$", Dec), ("HEX$", Hex), ("STR$", Str),
    ("LEFT", Left), ("RIGHT", Right), ("UP", Up), ("DOWN", Down), ("SPACE", Space),
    ("ABS", Abs), ("ANA", Ana), ("ASC", Asc), ("BTN", Btn), ("COS", Cos), ("FILE", File), ("FREE", Free), ("I2CR", I2c),
    ("I2CW", I2c), ("IN", In), ("INKEY", Inkey), ("IOT.IN", IotIn), ("LANG", Lang), ("LEN", Len), ("LINE", Line),
    ("PEEK", Peek), ("POINT", Point), ("POS", Pos), ("RND", Rnd), ("SCR", Scr), ("VPEEK", Scr), ("SIN", Sin),
    ("SOUND", Sound), ("TICK", Tick), ("USR", Usr), ("VER", Ver),
    ("+", Plus), ("-", Minus), ("*", Times), ("/", Divide), ("%", Modulo), ("MOD", Modulo), ("<<", ShiftLeft),
    (">>", ShiftRight), ("&", BitAnd), ("^", BitXor), ("|", BitOr), ("=", Equal), ("==", Equal), ("<>", Unequal),
    ("!=", Unequal), ("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast), ("AND", And), ("&&", And), ("OR", Or),
    ("||", Or), ("NOT", Not), ("!", Not), ("~", BitNot),
];

impl Word {
    pub const fn token(self) -> u8 {
        0x80 + self as u8
    }

    pub fn of(token: u8) -> Option<Self> {
        SPELLINGS.iter().map(|&(_, word)| word).find(|word| word.token() == token)
    }

    pub fn is_statement(self) -> bool {
        self.token() <= Pins.token()
    }

    pub fn is_function(self) -> bool {
        (Abs.token()..=Ver.token()).contains(&self.token())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item<'a> {
    Word(Word),
    /// In upper case.
    Variable(u8),
    Number(u16),
    /// It starts with its quote.
    String,
    /// With its `@`.
    Label(&'a [u8]),
    /// Punctuation, or a byte that means nothing.
    Sign(u8),
}

/// The items of a line up to its remark, each with its place in the text.
pub fn items(text: &[u8]) -> Vec<(usize, Item<'_>)> {
    let (mut items, mut at) = (Vec::new(), 0);
    while at < text.len() && text[at] != b'\'' && !begins(&text[at..], "REM") {
        if text[at] == b' ' {
            at += 1;
        } else {
            let (item, length) = item(&text[at..]);
            items.push((at, item));
            at += length;
        }
    }
    items
}

fn begins(text: &[u8], spelling: &str) -> bool {
    text.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling.as_bytes()))
}

/// The first item of `text`, and its length.
fn item(text: &[u8]) -> (Item<'_>, usize) {
    let fits = |(spelling, word): &&(&str, Word)| {
        begins(text, spelling) && (!word.is_function() || text[spelling.len()..].trim_ascii_start().starts_with(b"("))
    };
    if let Some(&(spelling, word)) = SPELLINGS.iter().filter(fits).max_by_key(|(spelling, _)| spelling.len()) {
        return (Item::Word(word), spelling.len());
    }
    match text[0] {
        b'0'..=b'9' => number(text, 0, 10),
        b'#' => number(text, 1, 16),
        b'`' => number(text, 1, 2),
        b'"' => (Item::String, text[1..].iter().position(|&byte| byte == b'"').map_or(text.len(), |end| end + 2)),
        b'@' => {
            let length = 1 + text[1..].iter().take_while(|byte| !b" :',+-*)".contains(byte)).count();
            (Item::Label(&text[..length]), length)
        }
        letter if letter.is_ascii_alphabetic() => (Item::Variable(letter.to_ascii_uppercase()), 1),
        sign => (Item::Sign(sign), 1),
    }
}

fn number(text: &[u8], start: usize, radix: u16) -> (Item<'_>, usize) {
    let (mut value, mut length) = (0_u16, start);
    while let Some(digit) = text.get(length).and_then(|&byte| char::from(byte).to_digit(radix.into())) {
        value = value.wrapping_mul(radix).wrapping_add(digit as u16);
        length += 1;
    }
    (if length > start { Item::Number(value) } else { Item::Sign(text[0]) }, length)
}
