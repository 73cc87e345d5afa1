//! Quartet, a libretro core for four home computers: the Commodore Plus/4, the MSX, the Fujitsu FM-7 and a DOS PC.
//!
//! The crate's interface is the libretro C API, and [`command`]. `docs/architecture.md` is the map of what lies behind it.

mod audio;
mod basic;
mod chip;
mod content;
mod cpu;
mod dos;
mod font;
mod libretro;
mod machine;
mod media;
mod runner;
mod session;
mod state;
#[cfg(test)]
mod testkit;

pub use runner::command;
