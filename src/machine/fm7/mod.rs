//! The Fujitsu FM-7: two 6809s, one for programs and one for the 640 x 200 display, that talk through shared RAM.
//!
//! [`bus`] is the main CPU's wiring diagram and [`sub`] the other's. Time is counted in dots of the 16.128 MHz video
//! clock. `docs/fm7.md` describes the machine for its users.

pub mod autostart;
mod basic;
mod bus;
pub mod charset;
pub mod config;
mod display;
mod drives;
mod firmware;
mod keyboard;
mod layout;
mod listener;
mod originals;
mod sound;
mod sub;
mod tape;
#[cfg(test)]
mod tests;

use autostart::{Autostart, Boot};
use bus::Bus;
use firmware::Firmware;
use sub::Sub;
use tape::Cassette;

use super::input::{Action, Button, Controls, Joystick};
use super::keyboard::Layout;
use super::report::Report;
use super::settings::{AUTO, FIRMWARE, Settings};
use super::{Launch, Machine, Picture, Region, System, Variant};
use crate::audio::Sample;
use crate::cpu::Stop;
use crate::cpu::mc6809::Mc6809;
use crate::media::fm7::d77;
use crate::media::fm7::file_system::{self, FileSystem};
use crate::media::pool::Pool;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Medium, Refusal};
use crate::state::{State, Stream, sync_fields};

pub static SYSTEM: System = System { id: "fm7", name: "Fujitsu FM-7", settings: config::SETTINGS, boot, blank };

const CLOCK_HZ: u64 = 16_128_000;
const MILLISECOND: u64 = CLOCK_HZ / 1000;
const LINE: u64 = 1024;
const FRAME: u64 = 262 * LINE;

/// Room for what the guest saves on tape, and for each of up to three disks to be filled.
const TAPE_POOL: usize = 48 << 10;
const DISK_POOL: usize = 352 << 10;

/// Both firmwares take keys by then.
const BOOT_TIME: u64 = 1500 * MILLISECOND;
/// BASIC keeps no keys while it is busy with the line before.
const LINE_TIME: u64 = 500 * MILLISECOND;

fn micros(time: u64) -> u64 {
    time / MILLISECOND * 1000 + time % MILLISECOND * 1000 / MILLISECOND
}

enum Software {
    BuiltIn(Box<Firmware>),
    Original(originals::Patch),
}

struct Fm7 {
    dos_mode: bool,
    cpu: Mc6809,
    bus: Bus,
    software: Software,
    autostart: Autostart,
    frame_start: u64,
    /// No key is typed for a script before this time, unless a line is asked for.
    typing_from: u64,
}

fn boot(Launch { mut shelf, settings, roms }: Launch) -> Result<Box<dyn Machine>, Refusal> {
    let disks = shelf.removable.iter().filter(|medium| medium.kind == Kind::Disk).count();
    shelf.pool = Pool::new(TAPE_POOL + disks.min(3) * DISK_POOL);
    let dos_mode = settings.get(config::BOOT) == "dos";
    let found = match settings.get(FIRMWARE) {
        "builtin" => None,
        _ if needs_built_in_disk_basic(&mut shelf) => None,
        AUTO => originals::find(roms, dos_mode),
        _ => Some(originals::find(roms, dos_mode).ok_or_else(|| {
            Refusal::new(
                "the system directory lacks the FM-7's BASIC, sub-system or boot ROM",
                "put them there, or set the firmware option to automatic",
            )
        })?),
    };
    let (rom, sub, software) = match found {
        Some(set) => (set.main, Sub::new(&set.sub, None), Software::Original(set.patch)),
        None => {
            let sub = Sub::new(&firmware::sub_image(), Some(Default::default()));
            (firmware::main_image(dos_mode), sub, Software::BuiltIn(Box::default()))
        }
    };
    let mut bus = Bus::new(rom, dos_mode, originals::kanji(roms), sub, shelf);
    bus.listener.transcribes = matches!(software, Software::Original(_));
    bus.keyboard.apply(settings);
    let cpu = Mc6809::new(bus::BOOT_ROM);
    Ok(Box::new(Fm7 {
        dos_mode,
        cpu,
        bus,
        software,
        autostart: Autostart::default(),
        frame_start: 0,
        typing_from: BOOT_TIME,
    }))
}

/// The original Disk BASIC is not in ROM, so a disk without it cannot be read with the original ROMs.
fn needs_built_in_disk_basic(shelf: &mut Shelf) -> bool {
    let disk = shelf.current().filter(|medium| medium.kind == Kind::Disk);
    let floppy = disk.map(|disk| d77::layout(disk.format, &disk.bytes)).zip(shelf.inserted);
    floppy.is_some_and(|(floppy, index)| {
        matches!(Boot::of(&FileSystem { floppy: &floppy, shelf, index }), Boot::Files | Boot::Nothing)
    })
}

fn blank(kind: Kind) -> Option<Medium> {
    let image = || d77::from_plain(&file_system::blank());
    (kind == Kind::Disk).then(|| Medium::new(kind, d77::FORMAT, "Blank disk", image()))
}

impl Fm7 {
    fn deliver_key(&mut self, controls: &Controls) {
        let (bus, now) = (&mut self.bus, self.frame_start);
        bus.keyboard
            .steer(if bus.sound.joystick_is_read(now) { Joystick::empty() } else { controls.joysticks[0] }, now);
        let typed = self.autostart.next_key(&mut bus.listener.line_wanted).map(u16::from);
        if let Some(code) = typed.or_else(|| bus.keyboard.next_code(now)) {
            (bus.sub.bus.key.code, bus.sub.bus.key.full) = (code, true);
            if code == u16::from(b'\r') {
                (self.typing_from, bus.listener.line_wanted) = (now + LINE_TIME, false);
            }
        }
    }
}

impl Machine for Fm7 {
    fn variant(&self) -> Variant {
        Variant {
            model: "fm7",
            original_firmware: matches!(self.software, Software::Original(_)),
            settings: vec![(config::BOOT, if self.dos_mode { "dos" } else { "basic" })],
        }
    }

    fn start(&mut self, program: Option<&str>) {
        self.bus.drives.survey(&self.bus.shelf);
        self.autostart = Autostart::new(&mut self.bus, program, matches!(self.software, Software::Original(_)));
    }

    fn run_frame(&mut self, controls: &Controls, draw: bool, audio: &mut Vec<Sample>) {
        let end = self.frame_start + FRAME;
        self.bus.drives.survey(&self.bus.shelf);
        self.bus.sound.joysticks = controls.joysticks;
        self.bus.sub.bus.display.begin_frame(self.frame_start, draw);
        self.deliver_key(controls);
        while self.cpu.now < end {
            self.bus.begin_slice(self.cpu.now, end);
            while self.cpu.run(&mut self.bus) == Stop::Jam {
                match &mut self.software {
                    Software::BuiltIn(firmware) => firmware.trap(&mut self.cpu, &mut self.bus),
                    Software::Original(patch) => patch.trap(&mut self.cpu, &mut self.bus),
                }
            }
        }
        self.bus.catch_up(end);
        self.bus.sub.bus.draw_until(end);
        self.bus.sound.end_frame(end, audio);
        self.frame_start = end;
    }

    fn picture(&self) -> Picture<'_> {
        let (width, height) = (display::WIDTH, display::HEIGHT);
        // The picture fills a 4:3 monitor but for thin margins, and F-BASIC's circles are round at this ratio.
        let pixel_aspect = 0.4495;
        Picture { pixels: self.bus.sub.bus.display.pixels(), width, height, pitch: width, pixel_aspect, border: [0; 4] }
    }

    fn frame_rate(&self) -> f64 {
        CLOCK_HZ as f64 / FRAME as f64
    }

    fn layout(&self) -> &'static Layout {
        &layout::LAYOUT
    }

    fn key(&mut self, code: u8, down: bool) {
        self.bus.keyboard.key(code, down, self.frame_start);
    }

    fn ready_for_key(&self) -> bool {
        let listening = self.bus.listener.line_wanted || self.frame_start >= self.typing_from;
        listening && self.autostart.is_done() && self.bus.keyboard.is_idle()
    }

    fn pad(&self) -> &'static [(Button, Action)] {
        layout::PAD
    }

    fn reads_joystick(&self) -> bool {
        self.bus.sound.joystick_is_read(self.frame_start)
    }

    fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        match region {
            Region::Ram => Some(&mut self.bus.ram[..]),
            Region::Video => Some(&mut self.bus.sub.bus.memory[..sub::VRAM_SIZE]),
            Region::Battery => None,
        }
    }

    fn poke(&mut self, address: u32, value: u8) {
        if let Some(byte) = self.bus.ram[..bus::SHARED_RAM.into()].get_mut(address as usize) {
            *byte = value;
        }
    }

    fn report(&mut self) -> &mut Report {
        &mut self.bus.report
    }

    fn shelf(&mut self) -> &mut Shelf {
        &mut self.bus.shelf
    }

    fn medium_changed(&mut self) {
        self.bus.cassette.rewind();
    }

    fn apply(&mut self, settings: &Settings) {
        self.bus.keyboard.apply(settings);
    }

    fn exports(&self) -> Vec<(&'static str, Vec<u8>)> {
        let shelf = &self.bus.shelf;
        let disks =
            shelf.removable.iter().enumerate().filter_map(|(n, disk)| Some((disk.format, shelf.written_image(n)?)));
        disks.chain(Cassette::export(shelf).map(|image| ("t77", image))).collect()
    }
}

impl State for Fm7 {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"FM-7", 1, |s| {
            sync_fields!(self, s; cpu, bus, autostart, frame_start, typing_from; skip: dos_mode, software);
            if let Software::BuiltIn(firmware) = &mut self.software {
                self.bus.rom.sync(s);
                firmware.sync(s);
                if s.loading() {
                    firmware::rom::IMAGE.complete(&mut self.bus.rom[..]);
                }
            }
        });
        let start = self.frame_start;
        s.require(start < 1 << 56 && start.is_multiple_of(FRAME), "frame time");
        s.require(self.cpu.now.wrapping_sub(start) < FRAME && self.bus.sub.is_near(start), "CPU time");
        s.require(self.bus.sound.is_near(start), "sound time");
    }
}
