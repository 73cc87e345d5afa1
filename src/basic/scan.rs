//! Reading BASIC text at the text pointer.
//!
//! Every statement of three dialects calls these, and BASIC runs at the original's slow pace, so they are not inlined.

use super::{Bytes, Dialect, Error, Home, Result, Text, Work};

pub trait Scan: Dialect {
    /// A byte of text. The last address reads as a line's end, so that no scan can go round memory for ever.
    #[inline]
    fn text_at(&self, address: u16) -> u8 {
        if address == u16::MAX { 0 } else { self.peek(address) }
    }

    /// The bytes from `address` up to one that ends them or the line, and no more than a string holds.
    fn text_until(&self, address: u16, ends: impl Fn(u8) -> bool) -> Bytes {
        (address..u16::MAX).map(|at| self.peek(at)).take_while(|&byte| byte != 0 && !ends(byte)).take(255).collect()
    }

    #[inline]
    fn skip(&mut self, bytes: u16) {
        let engine = self.engine_mut();
        engine.at = engine.at.saturating_add(bytes);
    }

    /// Passes any blanks and returns the byte after them, which stays unread.
    #[inline]
    fn token(&mut self) -> u8 {
        loop {
            let byte = self.text_at(self.engine().at);
            if byte != b' ' {
                return byte;
            }
            self.charge(Work::Blank);
            self.skip(1);
        }
    }

    /// Reads the next byte that is no blank, unless it ends the line.
    #[inline]
    fn next_token(&mut self) -> u8 {
        let token = self.token();
        self.skip(u16::from(token != 0));
        token
    }

    /// Reads `token` if it is next.
    #[inline]
    fn accept(&mut self, token: u8) -> bool {
        let found = self.token() == token;
        self.skip(found.into());
        found
    }

    /// Reads all of `tokens` if they are next, and otherwise none.
    fn accept_all(&mut self, tokens: &[u8]) -> bool {
        let start = self.engine().at;
        let found = tokens.iter().all(|&token| self.accept(token));
        if !found {
            self.engine_mut().at = start;
        }
        found
    }

    #[inline]
    fn expect(&mut self, token: u8) -> Result<()> {
        if self.accept(token) { Ok(()) } else { Err(Error::Syntax) }
    }

    /// Whether subscripts follow.
    #[inline]
    fn at_subscripts(&mut self) -> bool {
        let token = self.token();
        token == b'(' || Self::SQUARE_SUBSCRIPTS && token == b'['
    }

    fn open_subscripts(&mut self) -> bool {
        let found = self.at_subscripts();
        self.skip(found.into());
        found
    }

    fn close_subscripts(&mut self) -> Result<()> {
        if Self::SQUARE_SUBSCRIPTS && self.accept(b']') { Ok(()) } else { self.expect(b')') }
    }

    /// Whether the statement ends here.
    #[inline]
    fn at_end(&mut self) -> bool {
        matches!(self.token(), 0 | b':')
    }

    fn expect_end(&mut self) -> Result<()> {
        if self.at_end() { Ok(()) } else { Err(Error::Syntax) }
    }

    /// A comma and an argument.
    fn then<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b',')?;
        read(self)
    }

    /// What follows an equals sign.
    fn assigned<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Self::TOKENS.equals)?;
        read(self)
    }

    fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let value = read(self)?;
        self.expect(b')')?;
        Ok(value)
    }

    /// An argument that may be left out, before a comma or the statement's end.
    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.at_end() || self.token() == b',' { Ok(None) } else { read(self).map(Some) }
    }

    /// A comma and an argument, of which the argument or both may be left out.
    fn further<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.accept(b',') && self.token() != b',' { read(self).map(Some) } else { Ok(None) }
    }

    /// Reads a string literal whose opening quote has been read. The line's end closes it too.
    fn literal(&mut self) -> Result<Text> {
        let start = self.engine().at;
        let bytes = self.text_until(start, |byte| byte == b'"');
        self.charge(Work::Literal(bytes.len() as u8));
        self.read_literal(bytes.len() as u8);
        self.skip(bytes.len() as u16);
        self.skip((self.text_at(self.engine().at) == b'"').into());
        self.engine_mut().text(&bytes, Home::Literal(start))
    }

    /// The address of the first token from `address` on that is `wanted`, outside quotes, or else of the line's end.
    fn find_token(&mut self, address: u16, mut wanted: impl FnMut(u8) -> bool) -> u16 {
        let (mut at, mut quoted, mut in_data, mut in_remark) = (address, false, false, false);
        loop {
            let byte = self.text_at(at);
            let is_token = !quoted && !in_remark && (!in_data || byte == b':');
            if byte == 0 || is_token && wanted(byte) {
                self.charge(Work::Skipped(at - address));
                return at;
            }
            quoted ^= byte == b'"';
            if is_token {
                (in_data, in_remark) = (byte == Self::TOKENS.data, byte == Self::TOKENS.rem);
            }
            at = at.saturating_add(if is_token { self.token_length(at) } else { 1 });
        }
    }

    fn skip_statement(&mut self) {
        self.engine_mut().at = self.find_token(self.engine().at, |token| token == b':');
    }

    fn skip_line(&mut self) {
        self.engine_mut().at = self.find_token(self.engine().at, |_| false);
    }
}

impl<D: Dialect> Scan for D {}
