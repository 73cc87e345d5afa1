//! Commodore's formats.

pub mod cartridge;
pub mod disk;
pub mod g64;
pub mod gcr;
pub mod petscii;
pub mod program;
mod surface;
pub mod tape;
#[cfg(test)]
mod tests;

/// Whether a file's name fits a pattern, in which `?` is any character and `*` any ending.
pub fn matches(pattern: &[u8], name: &[u8]) -> bool {
    match (pattern, name) {
        ([b'*', ..], _) | ([], []) => true,
        ([wanted, pattern @ ..], [found, name @ ..]) => [b'?', *found].contains(wanted) && matches(pattern, name),
        _ => false,
    }
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}
