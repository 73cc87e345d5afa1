//! What MSX-DOS and the PC's DOS share.

pub mod drive;
pub mod path;
