//! What MSX-DOS and the PC's DOS share.

pub mod batch;
pub mod drive;
pub mod path;
pub mod tree;
