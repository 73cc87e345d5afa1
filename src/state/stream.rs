//! The byte stream that components sync with.

use std::fmt::Arguments;

use super::{Damage, FORMAT, State, format1};

enum Direction<'a> {
    /// Counts the most bytes that a save could ever take.
    Measure,
    Save(&'a mut [u8]),
    Load(&'a [u8]),
}

/// After the first fault a stream does nothing more, so `sync` methods need no error handling.
pub struct Stream<'a> {
    direction: Direction<'a>,
    position: usize,
    format: u32,
    version: u16,
    fault: Option<Damage>,
    /// The number of a state that never leaves the process. A part that knows what it has changed since it saved that
    /// state need load nothing else.
    pub serial: Option<u32>,
    #[cfg(test)]
    schema: Option<super::Schema>,
}

impl<'a> Stream<'a> {
    /// The most bytes that `sync` can ever write.
    pub fn measure(sync: impl FnOnce(&mut Stream)) -> usize {
        let mut stream = Stream::new(Direction::Measure);
        sync(&mut stream);
        stream.position
    }

    /// Adds the layout of whatever `sync` can write to `schema`.
    #[cfg(test)]
    pub fn describe(schema: super::Schema, sync: impl FnOnce(&mut Stream)) -> super::Schema {
        let mut stream = Stream { schema: Some(schema), ..Stream::new(Direction::Measure) };
        sync(&mut stream);
        stream.schema.expect("it was put there above")
    }

    /// Returns the number of bytes written.
    pub fn save(buffer: &mut [u8], sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        Stream::new(Direction::Save(buffer)).run(sync)
    }

    /// Returns the number of bytes read. After an error the target is half loaded.
    pub fn load(buffer: &[u8], sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        Stream::new(Direction::Load(buffer)).run(sync)
    }

    pub(super) fn load_format(format: u32, buffer: &[u8], sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        Stream { format, ..Stream::new(Direction::Load(buffer)) }.run(sync)
    }

    fn new(direction: Direction<'a>) -> Self {
        Self {
            direction,
            position: 0,
            format: FORMAT,
            version: 0,
            fault: None,
            serial: None,
            #[cfg(test)]
            schema: None,
        }
    }

    fn run(mut self, sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        sync(&mut self);
        self.fault.map_or(Ok(self.position), Err)
    }

    /// True while loading and all is well so far: the time to rebuild what is derived from the saved fields.
    pub fn loading(&self) -> bool {
        matches!(self.direction, Direction::Load(_)) && self.fault.is_none()
    }

    pub fn measuring(&self) -> bool {
        matches!(self.direction, Direction::Measure)
    }

    /// The version of the innermost chunk, as it was saved.
    pub fn version(&self) -> u16 {
        self.version
    }

    /// Refuses the state being loaded unless `valid`.
    pub fn require(&mut self, valid: bool, what: &'static str) {
        if !valid && self.loading() {
            self.fail(Damage::Invalid(what));
        }
    }

    pub fn fail(&mut self, damage: Damage) {
        self.fault.get_or_insert(damage);
    }

    #[cfg(test)]
    pub(super) fn is_describing(&self) -> bool {
        self.schema.is_some()
    }

    /// A word for the schema, which only tests ask for.
    #[inline(always)]
    pub fn note(&mut self, _word: Arguments) {
        #[cfg(test)]
        if let Some(schema) = &mut self.schema {
            schema.note(_word);
        }
    }

    /// A part of the state with a tag, a version and a length. `version` is the newest that this build knows.
    pub fn chunk(&mut self, tag: &[u8; 4], version: u16, body: impl FnOnce(&mut Self)) {
        let outer = self.version;
        let length = self.begin_chunk(tag, version);
        let start = self.position;
        if self.fault.is_none() {
            body(self);
        }
        self.end_chunk(start, length);
        self.version = outer;
    }

    /// Syncs the heading, and returns the length that it states.
    fn begin_chunk(&mut self, tag: &[u8; 4], version: u16) -> u32 {
        if self.format == 1
            && let Some(implied) = format1::implied_version(tag, self.version)
        {
            self.version = implied;
            return 0;
        }
        #[cfg(test)]
        let schema = self.schema.take();
        let (mut found_tag, mut found_version, mut length) = (*tag, version, 0_u32);
        found_tag.sync(self);
        self.require(found_tag == *tag, "chunk tag");
        found_version.sync(self);
        if found_version > version {
            self.fail(Damage::Newer);
        }
        if self.format > 1 {
            length.sync(self);
        }
        self.version = found_version;
        #[cfg(test)]
        if let Some(schema) = schema {
            self.schema.insert(schema).begin(tag, version);
        }
        length
    }

    fn end_chunk(&mut self, start: usize, stated: u32) {
        let length = (self.position - start) as u32;
        match &mut self.direction {
            Direction::Save(buffer) if self.fault.is_none() => {
                buffer[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
            }
            _ => self.require(self.format == 1 || length == stated, "chunk length"),
        }
        #[cfg(test)]
        if let Some(schema) = &mut self.schema {
            schema.end();
        }
    }

    /// An optional part of a machine. The machine's config says whether it is fitted, so nothing is written for one
    /// that is not.
    pub fn card<T: State>(&mut self, card: &mut Option<T>) {
        if let Some(card) = card {
            card.sync(self);
        }
    }

    /// As [`Self::card`], for a part that format 1 saved even where it was not fitted.
    pub fn card_of_format_1<T: State + Default>(&mut self, card: &mut Option<T>) {
        if card.is_none() && self.format == 1 {
            T::default().sync(self);
        }
        self.card(card);
    }

    /// A list of at most `most` items. Reserve its capacity beforehand, and loading allocates nothing.
    pub fn list<T: State + Default>(&mut self, items: &mut Vec<T>, most: usize) {
        if let Some(length) = self.length::<T>(items.len(), most) {
            items.resize_with(length, T::default);
            T::sync_slice(items, self);
        }
    }

    /// Text of at most `most` bytes.
    pub fn text(&mut self, text: &mut String, most: usize) {
        let mut bytes = std::mem::take(text).into_bytes();
        self.list(&mut bytes, most);
        match String::from_utf8(bytes) {
            Ok(valid) => *text = valid,
            Err(_) => self.require(false, "text"),
        }
    }

    /// Bytes whose changes matter to a cache: a load copies only the `page`-sized pieces that differ, and tells
    /// `changed` the number of each. It does not look at those that are `known` to be the same.
    pub fn pages(
        &mut self,
        bytes: &mut [u8],
        page: usize,
        known: impl Fn(usize) -> bool,
        mut changed: impl FnMut(usize),
    ) {
        self.transfer(
            bytes,
            |bytes| bytes.len(),
            |bytes, out| out.copy_from_slice(bytes),
            |bytes, saved| {
                for (number, (ours, theirs)) in bytes.chunks_mut(page).zip(saved.chunks(page)).enumerate() {
                    if !known(number) && ours != theirs {
                        ours.copy_from_slice(theirs);
                        changed(number);
                    }
                }
            },
        );
    }

    /// Syncs a list's length, and returns it if the items are to follow.
    pub(super) fn length<T: State + Default>(&mut self, current: usize, most: usize) -> Option<usize> {
        let mut length = current as u32;
        length.sync(self);
        if self.measuring() {
            let start = self.position;
            self.note(format_args!("["));
            T::default().sync(self);
            self.note(format_args!("]"));
            self.position = start + most * (self.position - start);
            return None;
        }
        if length as usize > most {
            self.fail(Damage::Invalid("list length"));
        }
        self.fault.is_none().then_some(length as usize)
    }

    /// The work behind `state_enum!`: `blank` makes the variant with a given tag, `fields` syncs its contents.
    pub fn variant<T>(&mut self, value: &mut T, tag: u8, blank: fn(u8) -> Option<T>, fields: fn(&mut T, &mut Stream)) {
        let mut saved = tag;
        saved.sync(self);
        if self.measuring() {
            let (start, mut end) = (self.position, self.position);
            for tag in 0..=u8::MAX {
                if let Some(mut each) = blank(tag) {
                    self.position = start;
                    self.note(format_args!("|{tag}"));
                    fields(&mut each, self);
                    end = end.max(self.position);
                }
            }
            self.position = end;
            return;
        }
        if saved != tag {
            match blank(saved) {
                Some(other) => *value = other,
                None => self.require(false, "enum tag"),
            }
        }
        fields(value, self);
    }

    #[inline]
    pub(super) fn transfer<T: ?Sized>(
        &mut self,
        value: &mut T,
        size: impl FnOnce(&T) -> usize,
        save: impl FnOnce(&T, &mut [u8]),
        load: impl FnOnce(&mut T, &[u8]),
    ) {
        if self.fault.is_some() {
            return;
        }
        let range = self.position..self.position + size(value);
        self.position = range.end;
        self.note(format_args!("{}", range.len()));
        let done = match &mut self.direction {
            Direction::Measure => Some(()),
            Direction::Save(buffer) => buffer.get_mut(range).map(|out| save(value, out)),
            Direction::Load(buffer) => buffer.get(range).map(|saved| load(value, saved)),
        };
        if done.is_none() {
            self.fail(Damage::Short);
        }
    }
}
