//! The byte stream that components sync with.

use super::{Damage, State};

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
    version: u16,
    fault: Option<Damage>,
}

impl<'a> Stream<'a> {
    /// The most bytes that `sync` can ever write.
    pub fn measure(sync: impl FnOnce(&mut Stream)) -> usize {
        let mut stream = Stream::new(Direction::Measure);
        sync(&mut stream);
        stream.position
    }

    /// Returns the number of bytes written.
    pub fn save(buffer: &mut [u8], sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        Stream::new(Direction::Save(buffer)).run(sync)
    }

    /// Returns the number of bytes read. After an error the target is half loaded.
    pub fn load(buffer: &[u8], sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        Stream::new(Direction::Load(buffer)).run(sync)
    }

    fn new(direction: Direction<'a>) -> Self {
        Self { direction, position: 0, version: 0, fault: None }
    }

    fn run(mut self, sync: impl FnOnce(&mut Stream)) -> Result<usize, Damage> {
        sync(&mut self);
        self.fault.map_or(Ok(self.position), Err)
    }

    /// True while loading and all is well so far: the time to rebuild what is derived from the saved fields.
    pub fn loading(&self) -> bool {
        matches!(self.direction, Direction::Load(_)) && self.fault.is_none()
    }

    pub(super) fn measuring(&self) -> bool {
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

    fn fail(&mut self, damage: Damage) {
        self.fault.get_or_insert(damage);
    }

    /// A tagged, versioned part of the state. `version` is the newest that this build knows.
    pub fn chunk(&mut self, tag: &[u8; 4], version: u16, body: impl FnOnce(&mut Self)) {
        let outer = self.version();
        self.version = self.heading(tag, version);
        if self.fault.is_none() {
            body(self);
        }
        self.version = outer;
    }

    /// Returns the chunk's version.
    fn heading(&mut self, tag: &[u8; 4], version: u16) -> u16 {
        let (mut found_tag, mut found_version) = (*tag, version);
        found_tag.sync(self);
        self.require(found_tag == *tag, "chunk tag");
        found_version.sync(self);
        if found_version > version {
            self.fail(Damage::Newer);
        }
        found_version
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
    /// `changed` the number of each.
    pub fn pages(&mut self, bytes: &mut [u8], page: usize, mut changed: impl FnMut(usize)) {
        self.transfer(
            bytes,
            |bytes| bytes.len(),
            |bytes, out| out.copy_from_slice(bytes),
            |bytes, saved| {
                for (number, (ours, theirs)) in bytes.chunks_mut(page).zip(saved.chunks(page)).enumerate() {
                    if ours != theirs {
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
            self.position += most * Stream::measure(|s| T::default().sync(s));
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
            let sizes = (0..=u8::MAX).filter_map(blank).map(|mut each| Stream::measure(|s| fields(&mut each, s)));
            self.position += sizes.max().unwrap_or(0);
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
