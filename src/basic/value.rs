//! Values, and the strings that exist only within a statement.

use arrayvec::ArrayVec;

use super::{Engine, Error, Result};
use crate::state::{State, Stream, state_enum, state_struct};

/// The contents of any BASIC string.
pub type Bytes = ArrayVec<u8, 255>;

/// Room for more strings of the greatest length than the originals can hold in one expression.
const TEXTS_SIZE: usize = 12 * 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<N> {
    Number(N),
    Text(Text),
}

/// A string held by the engine: see [`Engine::bytes`]. The default is the empty string.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Text {
    start: u16,
    pub length: u8,
    pub home: Home,
}

/// Where a string came from. Assignment makes a variable point into the program rather than copy from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Home {
    #[default]
    Computed,
    /// The address of its first byte in BASIC text, in DATA or in the input buffer.
    Literal(u16),
    /// The address of the variable's descriptor.
    Variable(u16),
}

impl<N> Value<N> {
    pub fn number(self) -> Result<N> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Text(_) => Err(Error::TypeMismatch),
        }
    }

    pub fn text(self) -> Result<Text> {
        match self {
            Self::Text(text) => Ok(text),
            Self::Number(_) => Err(Error::TypeMismatch),
        }
    }
}

impl<N: Default> Default for Value<N> {
    fn default() -> Self {
        Self::Number(N::default())
    }
}

/// The bytes of the strings in use, one after another as on a stack.
pub type Texts = ArrayVec<u8, TEXTS_SIZE>;

impl Text {
    /// The value of a variable that does not exist.
    pub(super) const UNSET: Home = Home::Literal(0);

    /// Whether it belongs to no variable.
    pub fn is_temporary(self) -> bool {
        !matches!(self.home, Home::Variable(_) | Self::UNSET)
    }

    pub(super) fn start(self) -> u16 {
        self.start
    }
}

impl<N, Name, Stage> Engine<N, Name, Stage> {
    /// Takes a string in. For one that the original would build in its string space, see [`super::strings::new`].
    pub fn text(&mut self, bytes: &[u8], home: Home) -> Result<Text> {
        let length = u8::try_from(bytes.len()).map_err(|_| Error::StringTooLong)?;
        let start = self.texts.len() as u16;
        self.texts.try_extend_from_slice(bytes).map_err(|_| Error::FormulaTooComplex)?;
        Ok(Text { start, length, home })
    }

    pub fn bytes(&self, text: Text) -> &[u8] {
        let start = usize::from(text.start);
        self.texts.get(start..start + usize::from(text.length)).unwrap_or_default()
    }

    /// A copy that does not borrow the engine.
    pub fn copy(&self, text: Text) -> Bytes {
        self.bytes(text).iter().copied().collect()
    }

    /// Frees the strings from `mark` on, except for `result`, which moves down to there.
    pub(super) fn settle(&mut self, mark: u16, result: Value<N>) -> Result<Value<N>> {
        let Value::Text(text) = result else {
            self.texts.truncate(mark.into());
            return Ok(result);
        };
        let bytes = self.copy(text);
        self.texts.truncate(mark.into());
        self.text(&bytes, text.home).map(Value::Text)
    }
}

state_struct!(Text { start, length, home });
state_enum!(Home { 0 => Computed, 1 => Literal(address), 2 => Variable(address) });

impl<N: State + Default> State for Value<N> {
    fn sync(&mut self, s: &mut Stream) {
        let tag = u8::from(matches!(self, Self::Text(_)));
        let blank = |tag| match tag {
            0 => Some(Self::default()),
            1 => Some(Self::Text(Text::default())),
            _ => None,
        };
        s.variant(self, tag, blank, |value, s| match value {
            Self::Number(number) => number.sync(s),
            Self::Text(text) => text.sync(s),
        });
    }
}
