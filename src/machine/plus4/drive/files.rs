//! Opening, reading and writing files.

use super::directory::Listing;
use super::records::Records;
use super::{Buffer, Channel, Drive, Outcome, Status, Use, without_drive};
use crate::media::cbm::disk::{self, Disk, Entry, Fault, NAME_LENGTH, PRG, Place, REL, SECTOR_SIZE, SEQ, USR};
use crate::state::state_struct;

const LOAD_CHANNEL: u8 = 0;
const SAVE_CHANNEL: u8 = 1;
const LINK_SIZE: u16 = 2;
/// A 1541 has five buffers, and keeps the last for the disk's map.
const FREE_BUFFERS: u8 = 4;

#[derive(Clone, Default)]
pub struct Reader {
    next: Place,
    sectors_read: usize,
}
state_struct!(Reader { next, sectors_read });

impl Reader {
    pub fn at(next: Place) -> Self {
        Self { next, sectors_read: 0 }
    }

    /// Returns whether the file has more.
    pub fn refill(&mut self, buffer: &mut Buffer, disk: &Disk) -> Outcome<bool> {
        let place = std::mem::take(&mut self.next);
        if place.track == 0 {
            return Ok(false);
        }
        if self.sectors_read >= disk.format.size() {
            return Err(Fault::NoSuchSector(place).into());
        }
        let bytes = disk.read(place)?;
        (self.next, self.sectors_read) = (Place::linked_from(&bytes), self.sectors_read + 1);
        *buffer = Buffer { bytes, next: LINK_SIZE, end: disk::used_bytes(&bytes) as u16 };
        Ok(buffer.end > LINK_SIZE)
    }
}

#[derive(Clone, Default)]
pub struct Writer {
    entry: Entry,
    /// Where the buffer goes.
    place: Place,
    /// The file that this one replaces, which stays whole until this one is.
    replaced: Option<Place>,
    failed: bool,
}
state_struct!(Writer { entry, place, replaced, failed });

impl Writer {
    pub fn create(name: &[u8], kind: u8, replace: bool, buffer: &mut Buffer, disk: &mut Disk) -> Outcome<Self> {
        if name.iter().any(|byte| b"*?".contains(byte)) {
            return Err(Status::WILDCARD);
        }
        let name = &name[..name.len().min(NAME_LENGTH)];
        let (mut entry, replaced) = match disk.find(name) {
            Some(old) if replace => (old, Some(old.start())),
            Some(_) => return Err(Status::EXISTS),
            None => (disk.new_entry()?, None),
        };
        let place = disk.allocate()?;
        entry.rename(name);
        entry.set_contents(kind, place);
        entry.set_blocks(1);
        if replaced.is_none() {
            disk.store(&entry)?;
        }
        *buffer = Buffer { end: LINK_SIZE, ..Buffer::default() };
        Ok(Self { entry, place, replaced, failed: false })
    }

    fn append(entry: Entry, buffer: &mut Buffer, disk: &Disk) -> Outcome<Self> {
        let (place, bytes) = disk.chain(entry.start()).last().ok_or(Status::NOT_FOUND)??;
        *buffer = Buffer { bytes, next: 0, end: disk::used_bytes(&bytes) as u16 };
        Ok(Self { entry, place, replaced: None, failed: false })
    }

    pub fn put(&mut self, byte: u8, buffer: &mut Buffer, disk: &mut Disk) -> Outcome {
        if usize::from(buffer.end) >= SECTOR_SIZE {
            if std::mem::replace(&mut self.failed, true) {
                return Err(Fault::Full.into());
            }
            let next = disk.allocate()?;
            buffer.bytes[..2].copy_from_slice(&[next.track, next.sector]);
            disk.write(self.place, &buffer.bytes)?;
            self.entry.set_blocks(self.entry.blocks().saturating_add(1));
            (self.place, self.failed, *buffer) = (next, false, Buffer { end: LINK_SIZE, ..Buffer::default() });
        }
        buffer.push(&[byte]);
        Ok(())
    }

    /// A file that did not fit is left open, or if it was to replace another, is given up.
    pub fn finish(mut self, buffer: &mut Buffer, disk: &mut Disk) -> Outcome {
        if buffer.end == LINK_SIZE {
            buffer.push(b"\r");
        }
        buffer.bytes[..2].copy_from_slice(&[0, buffer.end.wrapping_sub(1) as u8]);
        disk.write(self.place, &buffer.bytes)?;
        if self.failed {
            disk.mark_chain(if self.replaced.is_some() { self.entry.start() } else { Place::default() }, true)?;
            return Err(Fault::Full.into());
        }
        self.entry.close();
        disk.store(&self.entry)?;
        Ok(disk.mark_chain(self.replaced.unwrap_or_default(), true)?)
    }
}

impl Drive {
    /// `text` is `[@][0:]name[,type][,mode]`, `name,L,length`, `$[:pattern]` or `#`.
    pub(super) fn open(&mut self, number: u8, text: &[u8], disk: &mut Disk) -> Outcome {
        self.close(number, disk)?;
        let taken = self.direct_channels();
        let Channel { role, buffer } = &mut self.channels[usize::from(number)];
        // The record length is a byte, which may well be a comma or a colon.
        let (text, record_length) = match text {
            [.., b',', b'L', b',', length] => (&text[..text.len() - 2], Some(*length)),
            _ => (text, None),
        };
        let mut parts = without_drive(text).split(|&byte| byte == b',');
        let name = parts.next().unwrap_or_default();
        let (mut kind, mut mode) = (None, b'R');
        for letter in parts.filter_map(<[u8]>::first) {
            match letter {
                b'S' => kind = Some(SEQ),
                b'P' => kind = Some(PRG),
                b'U' => kind = Some(USR),
                b'L' => kind = Some(REL),
                _ => mode = *letter,
            }
        }
        let is_relative = |disk: &Disk| disk.find(name).is_some_and(|entry| entry.kind() == REL);
        *role = match text {
            [b'#', rest @ ..] => {
                let free = (0..FREE_BUFFERS).rev().find(|free| taken.iter().all(|(_, buffer)| buffer != free));
                let asked = rest.first().filter(|digit| digit.is_ascii_digit()).map(|digit| digit & 15);
                self.buffers[usize::from(number)] = asked.or(free).ok_or(Status::NO_CHANNEL)?;
                *buffer = Buffer { next: 1, end: SECTOR_SIZE as u16, ..Buffer::default() };
                Use::Direct
            }
            [b'$', ..] if number == LOAD_CHANNEL => Use::Listing(Listing::start(text, buffer, disk)?),
            [b'$', ..] => read(disk.format.header(), buffer, disk)?,
            _ if name.is_empty() => return Err(Status::NO_NAME),
            _ if kind == Some(REL) || kind.is_none() && mode == b'R' && number > SAVE_CHANNEL && is_relative(disk) => {
                Use::Records(Records::open(name, record_length, buffer, disk)?)
            }
            _ if number == SAVE_CHANNEL || number != LOAD_CHANNEL && mode == b'W' => {
                let kind = kind.unwrap_or(if number == SAVE_CHANNEL { PRG } else { SEQ });
                Use::Writing(Writer::create(name, kind, text[0] == b'@' && text.contains(&b':'), buffer, disk)?)
            }
            _ => {
                let kind = kind.or((number == LOAD_CHANNEL).then_some(PRG));
                let fits = |entry: &Entry| kind.is_none_or(|kind| kind == entry.kind());
                let first_program = || disk.slots().find(fits).filter(|_| name == b"*");
                let entry = first_program().or_else(|| disk.find(name)).ok_or(Status::NOT_FOUND)?;
                self.visited = Some(entry.start());
                match mode {
                    _ if !fits(&entry) => return Err(Status::WRONG_TYPE),
                    _ if !entry.is_closed() && mode != b'M' => return Err(Status::STILL_OPEN),
                    b'A' => Use::Writing(Writer::append(entry, buffer, disk)?),
                    _ => read(entry.start(), buffer, disk)?,
                }
            }
        };
        Ok(())
    }

    pub(super) fn close(&mut self, number: u8, disk: &mut Disk) -> Outcome {
        let Channel { role, buffer } = &mut self.channels[usize::from(number)];
        if let Use::Writing(writer) = std::mem::take(role) { writer.finish(buffer, disk) } else { Ok(()) }
    }
}

fn read(start: Place, buffer: &mut Buffer, disk: &Disk) -> Outcome<Use> {
    let mut reader = Reader::at(start);
    buffer.clear();
    reader.refill(buffer, disk).map(|_| Use::Reading(reader))
}
