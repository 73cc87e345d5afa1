//! What can be sent to channel 15.

use super::files::{Reader, Writer};
use super::{Buffer, Channel, Drive, Outcome, Request, Status, Use, without_drive};
use crate::media::cbm::disk::{Disk, Place, SECTOR_SIZE};
use crate::media::cbm::matches;

impl Drive {
    pub(super) fn execute(&mut self, text: &[u8], disk: Option<Disk>) -> Outcome {
        if let [b'M', b'-', action, arguments @ ..] = text {
            return self.memory_command(*action, arguments);
        }
        if let ([b'P', channel, arguments @ ..], Some(disk)) = (text, &disk) {
            return self.position(*channel, arguments, disk);
        }
        let text = text.strip_suffix(b"\r").unwrap_or(text);
        let second = text.iter().position(|&byte| byte == b'-').and_then(|dash| text.get(dash + 1)).copied();
        let user = text.get(1).map(|byte| byte & 15);
        match (text.first().copied().unwrap_or(b'I'), second, user) {
            (b'U', _, Some(number @ 3..=8)) => self.ask(Request::ExecuteUser(number - 3)),
            (b'U', _, Some(0)) => Ok(()),
            (b'U', _, Some(9)) if text.len() > 2 => Ok(()),
            (b'U', _, Some(9 | 10)) => {
                self.forget_files();
                self.request = Some(Request::Identify);
                Err(Status::VERSION)
            }
            (letter, ..) => {
                let (disk, names) = (&mut disk.ok_or(Status::NOT_READY)?, without_drive(text));
                match (letter, second, user) {
                    (b'I', ..) => {
                        self.visited = Some(disk.format.header());
                        Ok(())
                    }
                    (b'&', ..) => self.ask(utility(text, disk)?),
                    (b'V', ..) => Ok(disk.validate()?),
                    (b'B', Some(action), _) => self.block(action, text, disk),
                    (b'U', _, Some(action @ (1 | 2))) => self.block(action, text, disk),
                    (b'N' | b'S' | b'R' | b'C', ..) if names.len() == text.len() => Err(Status::NO_NAME),
                    (b'N', ..) => format(names, disk),
                    (b'S', ..) => scratch(names, disk),
                    (b'R', ..) => rename(names, disk),
                    (b'C', ..) => copy(names, disk),
                    _ => Err(Status::UNKNOWN_COMMAND),
                }
            }
        }
    }

    /// The record's number and a place in it. PRINT# may have put its RETURN where that was left out.
    fn position(&mut self, channel: u8, arguments: &[u8], disk: &Disk) -> Outcome {
        let Channel { role: Use::Records(records), buffer } = &mut self.channels[usize::from(channel & 15)] else {
            return Err(Status::NO_CHANNEL);
        };
        let arguments = arguments.strip_suffix(b"\r").filter(|rest| rest.len() >= 2).unwrap_or(arguments);
        let [low, high, byte] = std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
        records.seek(u16::from_le_bytes([low, high]), byte, buffer, disk)
    }

    fn ask(&mut self, request: Request) -> Outcome {
        self.request = Some(request);
        Ok(())
    }

    fn memory_command(&mut self, action: u8, arguments: &[u8]) -> Outcome {
        let (address, rest) = arguments.split_first_chunk().ok_or(Status::UNKNOWN_COMMAND)?;
        let address = u16::from_le_bytes(*address);
        self.ask(match (action, rest) {
            // A lone RETURN is PRINT#'s, and not a count.
            (b'R', [] | [b'\r']) => Request::Read { address, count: 1 },
            (b'R', [0, ..]) => Request::Read { address, count: SECTOR_SIZE },
            (b'R', [count, ..]) => Request::Read { address, count: usize::from(*count) },
            (b'W', [count, bytes @ ..]) => {
                Request::Write { address, bytes: bytes[..bytes.len().min(usize::from(*count))].to_vec() }
            }
            (b'E', _) => Request::Execute(address),
            _ => return Err(Status::UNKNOWN_COMMAND),
        })
    }

    /// B-R and B-W keep a length in a block's first byte; U1 and U2 move all of it.
    fn block(&mut self, action: u8, text: &[u8], disk: &mut Disk) -> Outcome {
        let arguments = if text.contains(&b':') { without_drive(text) } else { &text[2..] };
        let digits = arguments.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let mut numbers =
            digits.map(|digits| digits.iter().fold(0u8, |n, digit| n.wrapping_mul(10).wrapping_add(digit & 15)));
        let mut number = || numbers.next().ok_or(Status::SYNTAX);
        let first = number()?;
        if let b'A' | b'F' = action {
            let place = Place::new(number()?, number()?);
            let changed = disk.mark(place, action == b'F')?;
            let taken = || Status(Status::NO_BLOCK, disk.next_free(place).unwrap_or_default());
            return if changed || action == b'F' { Ok(()) } else { Err(taken()) };
        }
        let Channel { role: Use::Direct, buffer } = &mut self.channels[usize::from(first & 15)] else {
            return Err(Status::NO_CHANNEL);
        };
        let second = number()?;
        if action == b'P' {
            (buffer.next, buffer.end) = (second.into(), SECTOR_SIZE as u16);
            return Ok(());
        }
        let place = Place::new(number()?, number()?);
        self.visited = Some(place);
        match action {
            b'E' => {
                buffer.bytes = disk.read(place)?;
                self.request = Some(Request::ExecuteBuffer(self.buffers[usize::from(first & 15)]));
            }
            1 => *buffer = Buffer { bytes: disk.read(place)?, next: 0, end: SECTOR_SIZE as u16 },
            2 => disk.write(place, &buffer.bytes)?,
            b'R' => {
                let bytes = disk.read(place)?;
                *buffer = Buffer { bytes, next: 1, end: u16::from(bytes[0]) + 1 };
            }
            b'W' => {
                (buffer.bytes[0], buffer.next) = (buffer.next.saturating_sub(1).max(1) as u8, 1);
                disk.write(place, &buffer.bytes)?;
            }
            _ => return Err(Status::UNKNOWN_COMMAND),
        }
        Ok(())
    }
}

/// A utility file is a row of pieces, each an address, a length, that many bytes and a checksum.
fn utility(text: &[u8], disk: &Disk) -> Outcome<Request> {
    let names = [text, without_drive(text), &text[1..]];
    let file = disk.contents(&names.into_iter().find_map(|name| disk.find(name)).ok_or(Status::NOT_FOUND)?)?;
    let (mut pieces, mut rest) = (Vec::new(), &file[..]);
    while let [low, high, length, after @ ..] = rest {
        let length = if *length == 0 { SECTOR_SIZE } else { usize::from(*length) };
        let (piece, after) = after.split_at_checked(length + 1).ok_or(Status::RECORD_OVERFLOW)?;
        pieces.push((u16::from_le_bytes([*low, *high]), piece[..length].to_vec()));
        rest = after;
    }
    Ok(Request::Utility(pieces))
}

fn list(names: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    names.split(|&byte| byte == b',').map(without_drive)
}

fn new_and_old(names: &[u8]) -> Outcome<(&[u8], &[u8])> {
    let equals = names.iter().position(|&byte| byte == b'=').ok_or(Status::NO_NAME)?;
    if names.iter().any(|byte| b"*?".contains(byte)) {
        return Err(Status::SYNTAX);
    }
    Ok((&names[..equals], &names[equals + 1..]))
}

fn format(names: &[u8], disk: &mut Disk) -> Outcome {
    let mut parts = names.split(|&byte| byte == b',');
    Ok(disk.erase(parts.next().unwrap_or_default(), parts.next().and_then(|id| id.first_chunk().copied()))?)
}

fn scratch(names: &[u8], disk: &mut Disk) -> Outcome {
    let mut count = 0;
    while count < u8::MAX {
        let named = |name: &[u8]| list(names).any(|pattern| matches(pattern, name));
        let Some(entry) = disk.slots().find(|entry| entry.is_used() && !entry.is_locked() && named(entry.name()))
        else {
            break;
        };
        disk.remove(entry)?;
        count += 1;
    }
    Err(Status(Status::SCRATCHED, Place::new(count, 0)))
}

fn rename(names: &[u8], disk: &mut Disk) -> Outcome {
    let (new, old) = new_and_old(names)?;
    let mut entry = disk.find(without_drive(old)).ok_or(Status::NOT_FOUND)?;
    if disk.find(new).is_some() {
        return Err(Status::EXISTS);
    }
    entry.rename(new);
    Ok(disk.store(&entry)?)
}

/// Several old files are joined.
fn copy(names: &[u8], disk: &mut Disk) -> Outcome {
    let (new, old) = new_and_old(names)?;
    let kind =
        list(old).try_fold(0, |kind, name| disk.find(name).map(|entry| if kind == 0 { entry.kind() } else { kind }));
    let (mut from, mut to) = (Buffer::default(), Buffer::default());
    let mut writer = Writer::create(new, kind.ok_or(Status::NOT_FOUND)?, false, &mut to, disk)?;
    for name in list(old) {
        let mut reader = Reader::at(disk.find(name).ok_or(Status::NOT_FOUND)?.start());
        while reader.refill(&mut from, disk)? {
            from.bytes[from.next.into()..from.end.into()]
                .iter()
                .try_for_each(|&byte| writer.put(byte, &mut to, disk))?;
        }
    }
    writer.finish(&mut to, disk)
}
