//! The FM-7's tapes and disks.

pub mod d77;
pub mod file_system;
pub mod machine_code;
pub mod t77;
pub mod tape;

/// What F-BASIC knows of a file, on tape or disk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// Padded with blanks.
    pub name: [u8; 8],
    pub kind: u8,
    pub ascii: bool,
}
crate::state::state_struct!(Label { name, kind, ascii });

impl Label {
    pub const BASIC: u8 = 0;
    pub const DATA: u8 = 1;
    pub const MACHINE_CODE: u8 = 2;

    /// A longer name is cut.
    pub fn new(name: &[u8], kind: u8, ascii: bool) -> Self {
        Self { name: std::array::from_fn(|n| name.get(n).copied().unwrap_or(b' ')), kind, ascii }
    }

    pub fn trimmed_name(&self) -> &[u8] {
        self.name.trim_ascii_end()
    }
}
