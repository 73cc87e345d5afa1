//! Directory entries and the names in them.

use bitflags::bitflags;

use crate::state::{State, Stream, state_flags, state_struct};

pub const ENTRY_SIZE: usize = 32;
/// First bytes of a name that mark an entry as unused. A name that really begins with E5h has 05h on the disk.
pub const END_OF_FOLDER: u8 = 0x00;
pub const DELETED: u8 = 0xE5;
const STANDS_FOR_E5: u8 = 0x05;

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Attributes: u8 {
        const READ_ONLY = 0x01;
        const HIDDEN = 0x02;
        const SYSTEM = 0x04;
        /// Also set in the entries that hold long names.
        const LABEL = 0x08;
        const FOLDER = 0x10;
        const ARCHIVE = 0x20;
    }
}
state_flags!(Attributes);

/// Eight characters and three more, each part filled up with spaces. In a pattern, `?` stands for any character.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub [u8; 11]);

impl Name {
    pub const ANY: Self = Self([b'?'; 11]);

    /// Reads `name.ext` in either case. `*` fills its part with `?`, and what does not fit a part is dropped.
    /// `None` if there is no name, or a character that names cannot hold.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let mut name = [b' '; 11];
        let (stem, extension) = name.split_at_mut(8);
        let mut parts = text.trim_ascii().splitn(2, |&byte| byte == b'.');
        for (field, part) in [stem, extension].into_iter().zip(&mut parts) {
            if part.iter().any(|byte| *byte < b' ' || b"\"+,./:;=[\\]".contains(byte)) {
                return None;
            }
            field.iter_mut().zip(part).for_each(|(slot, byte)| *slot = byte.to_ascii_uppercase());
            if let Some(star) = field.iter().position(|&byte| byte == b'*') {
                field[star..].fill(b'?');
            }
        }
        if name[0] == DELETED {
            name[0] = STANDS_FOR_E5;
        }
        (name[0] != b' ').then_some(Self(name))
    }

    pub fn fits(&self, pattern: &Self) -> bool {
        self.0.iter().zip(&pattern.0).all(|(ours, wanted)| *wanted == b'?' || ours.eq_ignore_ascii_case(wanted))
    }

    pub fn is_pattern(&self) -> bool {
        self.0.contains(&b'?')
    }

    /// This name after a renaming to `pattern`, whose `?`s keep what is there.
    pub fn renamed(&self, pattern: &Self) -> Self {
        Self(std::array::from_fn(
            |at| if pattern.0[at] == b'?' { self.0[at] } else { pattern.0[at].to_ascii_uppercase() },
        ))
    }

    pub fn stem(&self) -> &[u8] {
        self.0[..8].trim_ascii_end()
    }

    pub fn extension(&self) -> &[u8] {
        self.0[8..].trim_ascii_end()
    }

    /// `NAME.EXT`, in the disk's own character set.
    pub fn text(&self) -> impl Iterator<Item = u8> {
        let dot = (!self.extension().is_empty()).then_some(b'.');
        let stem = self.stem().iter().map(|&byte| if byte == STANDS_FOR_E5 { DELETED } else { byte });
        stem.chain(dot).chain(self.extension().iter().copied())
    }
}

impl State for Name {
    fn sync(&mut self, s: &mut Stream) {
        self.0.sync(s);
    }
}

/// When a file was last written, in DOS's packed form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub date: u16,
    pub time: u16,
}
state_struct!(Stamp { date, time });

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    pub name: Name,
    pub attributes: Attributes,
    pub stamp: Stamp,
    /// The first cluster, or 0 for an empty file.
    pub cluster: u16,
    pub size: u32,
    /// Its number in its folder, and its offset in the image.
    pub index: u16,
    pub place: u32,
}
state_struct!(Entry { name, attributes, stamp, cluster, size, index, place });

impl Entry {
    pub(super) fn parse(bytes: &[u8; ENTRY_SIZE], place: u32, index: u16) -> Self {
        let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
        Self {
            name: Name(std::array::from_fn(|at| bytes[at])),
            attributes: Attributes::from_bits_retain(bytes[11]),
            stamp: Stamp { time: word(22), date: word(24) },
            cluster: word(26),
            size: u32::from(word(30)) << 16 | u32::from(word(28)),
            index,
            place,
        }
    }

    /// As it is on the disk.
    pub fn bytes(&self) -> [u8; ENTRY_SIZE] {
        let mut bytes = [0; ENTRY_SIZE];
        bytes[..11].copy_from_slice(&self.name.0);
        bytes[11] = self.attributes.bits();
        let words = [self.stamp.time, self.stamp.date, self.cluster, self.size as u16, (self.size >> 16) as u16];
        bytes[22..].copy_from_slice(words.map(u16::to_le_bytes).as_flattened());
        bytes
    }

    pub fn is_folder(&self) -> bool {
        self.attributes.contains(Attributes::FOLDER)
    }

    /// Neither a folder nor a label.
    pub fn is_file(&self) -> bool {
        !self.attributes.intersects(Attributes::FOLDER | Attributes::LABEL)
    }
}
