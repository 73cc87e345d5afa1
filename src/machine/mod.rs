//! The computers, and what a session needs from each of them.

pub mod config;
pub mod debug;
mod deck;
pub mod files;
pub mod fm7;
pub mod ichigojam;
pub mod image;
pub mod input;
pub mod keyboard;
pub mod msx;
pub mod originals;
pub mod pc;
pub mod plus4;
pub mod progress;
pub mod report;
pub mod settings;

use crate::audio::Sample;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Medium};
use crate::state::State;
use config::{Config, Partial};
use input::{Action, Button, Controls};
use keyboard::Layout;
use report::Report;
use settings::{Setting, Settings};

/// Every computer, in the order of the start screen.
pub static SYSTEMS: &[&System] = &[&plus4::SYSTEM, &msx::SYSTEM, &fm7::SYSTEM, &pc::SYSTEM];

/// The [`System::pool_size`] of the 8-bit machines, which holds a whole Commodore disk.
const SMALL_POOL: usize = 192 << 10;

/// A kind of computer.
pub struct System {
    /// Its value of `quartet_machine`.
    pub id: &'static str,
    pub name: &'static str,
    /// The core options that it alone has.
    pub settings: &'static [Setting],
    pub dialogue: &'static progress::Dialogue,
    /// What it prints is always followed: a DOS game may say that it lacks memory, and the Plus/4's monitor tells of a crash.
    pub is_overheard: bool,
    /// Its memory map changes while it runs: a DOS game's place is known only once it has started.
    pub has_moving_map: bool,
    /// What is known of its hardware when there is no content.
    pub nothing_found: fn() -> Partial,
    /// How many bytes of a game's recent writes travel in a state.
    pub pool_size: fn(&Settings) -> usize,
    /// An empty tape or formatted disk for games that save, if the machine takes that kind.
    pub blank: fn(Kind) -> Option<Medium>,
}

/// A running computer.
///
/// Its [`State`] covers everything but its [`Shelf`] and [`Report`], which the session syncs first. States are taken
/// between frames only. The picture is not saved, so each frame draws a whole one.
pub trait Machine: State + debug::Inspect + Send {
    fn config(&self) -> Config;

    /// Takes over what can change while the machine runs, from a config that is built like its own.
    fn tune(&mut self, config: Config);

    /// Called once, before the first frame and after the player's saves were put in the pool. `program` is the one of
    /// the plan's programs to start; with none, the machine starts whatever it was given, or stops at its prompt.
    /// `arguments` follow the program's name, where a shell starts it.
    fn start(&mut self, program: Option<&str>, arguments: &str);

    /// Runs to the end of the next picture, and appends that time's sound to `audio`. Without `draw` the picture may
    /// be left out, but the state must come out the same.
    fn run_frame(&mut self, controls: &Controls, draw: bool, audio: &mut Vec<Sample>);

    /// Also valid before the first frame.
    fn picture(&self) -> Picture<'_>;

    /// Frames a second, exactly as emulated.
    fn frame_rate(&self) -> f64;

    fn layout(&self) -> &'static Layout;

    /// The key with this [`keyboard::Cap::code`] goes down or up.
    fn key(&mut self, code: u8, down: bool);

    /// Whether a key typed now would be read: the firmware is up, autostart is over and the key buffer is empty.
    fn ready_for_key(&self) -> bool;

    /// What the first pad's buttons do by default. Select is taken, for the overlay. None may end a game.
    fn pad(&self) -> &'static [(Button, Action)];

    /// Whether the program has lately been reading the first joystick. While it has, a button that is both a joystick
    /// switch and a key leaves the key alone, so that a press is not seen twice.
    fn reads_joystick(&self) -> bool;

    /// Each region keeps its address and size for as long as the machine lives.
    fn memory(&mut self, region: Region) -> Option<&mut [u8]>;

    /// Where published cheats and achievements expect the RAM, in their order. With none, it is all at address 0.
    fn memory_map(&self) -> Vec<Mapped> {
        Vec::new()
    }

    /// A cheat: writes RAM as a program's POKE would. Addresses that are not RAM are ignored.
    fn poke(&mut self, address: u32, value: u8);

    fn report(&mut self) -> &mut Report;

    fn shelf(&mut self) -> &mut Shelf;

    /// The player has ejected, inserted or rewound a medium of this kind. A tape starts from its beginning.
    fn medium_changed(&mut self, kind: Kind);

    fn hard_disk(&mut self) -> Option<Box<dyn files::HardDisk + '_>> {
        None
    }

    /// What the guest has written beside the shelf's disks, as files that other emulators read: an extension and the
    /// contents for each.
    fn exports(&self) -> Vec<(&'static str, Vec<u8>)> {
        Vec::new()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// From address 0.
    Ram,
    Video,
    /// Battery-backed RAM, which the frontend keeps as a .srm file.
    Battery,
}

/// A piece of [`Region::Ram`], and the address that it has in a frontend's memory map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mapped {
    pub places: std::ops::Range<usize>,
    pub address: usize,
}

/// The largest picture of any machine.
pub const LARGEST_PICTURE: (usize, usize) = (1280, 1024);

/// XRGB8888 pixels at native size.
#[derive(Clone, Copy)]
pub struct Picture<'a> {
    pub pixels: &'a [u32],
    pub width: usize,
    pub height: usize,
    /// Pixels from one row to the next.
    pub pitch: usize,
    /// A pixel's width over its height on the real screen.
    pub pixel_aspect: f32,
    /// What cropping takes off: left, top, right, bottom.
    pub border: [usize; 4],
}
