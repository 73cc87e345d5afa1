//! The MSX, MSX2 and MSX2+: a Z80 at 3.58 MHz, four slots, a VDP, a PSG and an 8255 PPI.
//!
//! [`bus`] is the wiring diagram and [`memory`] the slot map. `docs/msx.md` describes the machine for its users.

mod absent;
pub mod autostart;
pub mod basic;
mod boot;
mod breakpoints;
mod bus;
pub mod cartridge;
pub mod charset;
pub mod config;
mod debug;
#[cfg(test)]
mod differential;
pub mod disk;
pub mod firmware;
pub mod fm_bios;
mod joystick;
mod kanji;
mod keyboard;
mod memory;
mod originals;
mod pac;
mod printer;
pub mod probe;
mod recorder;
mod tape;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tests_of_add_ons;
#[cfg(test)]
mod tests_of_cartridges;
#[cfg(test)]
mod trace;
mod transcript;

use autostart::Autostart;
use bus::Bus;
use disk::DiskRom;
use firmware::Firmware;
use firmware::guest::TRAP_LENGTH;
use firmware::rom::{GETPNT, H_PHYD, KEYBUF, PUTPNT};
use fm_bios::FmBios;
use memory::Slot;
use transcript::Transcript;

use super::config::Config;
use super::input::{Action, Button, Controls, Joystick};
use super::keyboard::Layout;
use super::report::Report;
use super::{Machine, Mapped, Picture, Region, System, deck};
use crate::audio::Sample;
use crate::cpu::Stop;
use crate::cpu::z80::Z80;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};

pub static SYSTEM: System = System {
    id: "msx",
    name: "MSX",
    settings: config::SETTINGS,
    dialogue: &debug::DIALOGUE,
    is_overheard: false,
    has_moving_map: false,
    nothing_found: || config::Partial::default().into(),
    pool_size: |_| super::SMALL_POOL,
    blank: |kind| (kind == Kind::Disk).then(disk::blank),
};

const CLOCK_HZ: u64 = 3_579_545;

/// Many games read only the cursor keys and Space, and take M or N as their second button.
const PAD: &[(Button, Action)] = &[
    (Button::Up, Action::joystick(Joystick::UP).or_key("up")),
    (Button::Down, Action::joystick(Joystick::DOWN).or_key("down")),
    (Button::Left, Action::joystick(Joystick::LEFT).or_key("left")),
    (Button::Right, Action::joystick(Joystick::RIGHT).or_key("right")),
    (Button::B, Action::joystick(Joystick::FIRE1).or_key("space")),
    (Button::A, Action::joystick(Joystick::FIRE2).or_key("m")),
    (Button::Y, Action::key("space")),
    (Button::X, Action::key("return")),
    (Button::Start, Action::key("space")),
    (Button::L, Action::key("f1")),
    (Button::R, Action::key("f2")),
    (Button::L2, Action::key("n")),
    (Button::R2, Action::key("f5")),
    (Button::L3, Action::key("1")),
    (Button::R3, Action::key("y")),
];

struct Msx {
    cpu: Z80,
    bus: Bus,
    /// `None` with the original ROMs.
    firmware: Option<Firmware>,
    disk_rom: DiskRom,
    fm_bios: FmBios,
    autostart: Autostart,
    transcript: Transcript,
    holding_ctrl: bool,
    /// How often in this frame the interrupt handler was entered with no interrupt.
    false_interrupts: u8,
    /// For how many frames on end that has happened often.
    frames_astray: u8,
}

impl Msx {
    fn run_until(&mut self, time: u64) {
        loop {
            match self.cpu.run(&mut self.bus, time) {
                Stop::Time | Stop::Jam => return,
                Stop::Trap(number) => self.trap(number),
                Stop::Breakpoint => self.breakpoint(),
            }
        }
    }

    #[cold]
    fn run_watched_until(&mut self, time: u64) {
        while self.cpu.now < time {
            super::debug::watch(self);
            self.run_until(self.cpu.now + 1);
        }
    }

    fn trap(&mut self, number: u8) {
        let (cpu, bus) = (&mut self.cpu, &mut self.bus);
        let slot = bus.memory.slot_at(cpu.pc.wrapping_sub(TRAP_LENGTH));
        if slot == Slot::Music {
            self.fm_bios.trap(number, cpu, bus);
        } else if slot == Slot::Disk {
            self.disk_rom.trap(number, cpu, bus, &mut self.autostart);
        } else if let Some(firmware) = &mut self.firmware {
            firmware.trap(number, cpu, bus);
        }
    }

    /// The original disk ROM sets memory aside for a second drive unless Ctrl is down when it starts.
    fn ask_for_one_drive(&mut self, now: u64) {
        let installed = self.bus.peek(H_PHYD + 1) == self.bus.memory.ram_and_disk_slots().1;
        if now == 0 || (installed && self.holding_ctrl) {
            self.holding_ctrl = now == 0;
            self.key(keyboard::CTRL, self.holding_ctrl);
        }
    }
}

impl Machine for Msx {
    fn config(&self) -> Config {
        Config::Msx(self.bus.config)
    }

    fn tune(&mut self, config: Config) {
        if let Config::Msx(config) = config {
            self.bus.config = config;
        }
    }

    fn start(&mut self, program: Option<&str>, arguments: &str) {
        if self.bus.shelf.leading().is_some_and(|medium| medium.kind == Kind::Tape) {
            self.autostart.plan_tape(deck::signal(&self.bus.shelf), program);
        } else {
            self.autostart.plan_disk(&mut self.bus, program, self.firmware.is_none());
        }
        self.autostart.add_arguments(arguments);
        if self.autostart.hook().is_none() && self.bus.shelf.has_content() {
            self.bus.report.progress.launch("");
        }
        // That look at the disk was not the guest's.
        self.bus.report.activity = None;
    }

    fn run_frame(&mut self, controls: &Controls, draw: bool, audio: &mut Vec<Sample>) {
        let times = self.bus.vdp.frame_times();
        if times.start == 0 {
            self.bus.memory.notice_saved_game();
        }
        self.bus.ports.mouse_port = self.bus.config.mouse_port.map(|port| port as usize);
        self.bus.ports.begin_frame(controls);
        if self.firmware.is_none() && self.bus.has_drive() && !self.bus.config.has_room_for_two_drives() {
            self.ask_for_one_drive(times.start);
        }
        firmware::kanji::refresh(&mut firmware::guest::Guest::new(&mut self.cpu, &mut self.bus));
        self.bus.vdp.draws_all_sprites = self.bus.config.all_sprites;
        self.bus.vdp.begin_frame(draw);
        if self.bus.report.watcher.is_some() {
            self.run_watched_until(times.end);
        }
        self.run_until(times.end);
        firmware::strays::report(&mut self.bus);
        self.check_for_crash();
        self.bus.end_frame(times.end, audio);
    }

    fn picture(&self) -> Picture<'_> {
        let frame = self.bus.vdp.frame();
        // The dot clock against the square-pixel rates of 525-line and 625-line television.
        let aspect = if frame.hz50 { 7.375 / 5.369_318 } else { 8.0 / 7.0 };
        Picture {
            pixels: &frame.pixels,
            width: frame.width(),
            height: frame.height(),
            pitch: frame.pitch,
            pixel_aspect: aspect * f32::from(1 + u8::from(frame.interlaced)) / f32::from(1 + u8::from(frame.wide)),
            border: frame.border(),
        }
    }

    fn frame_rate(&self) -> f64 {
        let times = self.bus.vdp.frame_times();
        CLOCK_HZ as f64 / (times.end - times.start) as f64
    }

    fn layout(&self) -> &'static Layout {
        if self.bus.config.japanese { &keyboard::JAPANESE } else { &keyboard::INTERNATIONAL }
    }

    fn key(&mut self, code: u8, down: bool) {
        let row = &mut self.bus.keys[usize::from(code >> 3 & 15)];
        *row = *row & !(1 << (code & 7)) | u8::from(down) << (code & 7);
    }

    fn ready_for_key(&self) -> bool {
        let [put, get] = [PUTPNT, GETPNT].map(|at| u16::from_le_bytes([self.bus.peek(at), self.bus.peek(at + 1)]));
        put == get && (KEYBUF..KEYBUF + 40).contains(&put) && self.autostart.hook().is_none()
    }

    fn pad(&self) -> &'static [(Button, Action)] {
        PAD
    }

    fn reads_joystick(&self) -> bool {
        self.bus.ports.first_is_in_use()
    }

    fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        match region {
            Region::Ram => Some(self.bus.memory.ram()),
            Region::Video => Some(self.bus.vram(0)),
            Region::Battery => self.bus.memory.battery_ram(),
        }
    }

    /// The mapper's segments in the order of their numbers, so that the top page comes first.
    fn memory_map(&self) -> Vec<Mapped> {
        const SEGMENT: usize = 0x4000;
        const FIRST_ADDRESS: usize = 0x1_0000;
        let mapped = |segment: usize| Mapped {
            places: (segment ^ 3) * SEGMENT..((segment ^ 3) + 1) * SEGMENT,
            address: FIRST_ADDRESS + segment * SEGMENT,
        };
        (0..self.bus.config.model.ram_size() / SEGMENT).map(mapped).collect()
    }

    fn poke(&mut self, address: u32, value: u8) {
        if let Some(byte) = self.bus.memory.ram().get_mut(address as usize) {
            *byte = value;
        }
    }

    fn report(&mut self) -> &mut Report {
        &mut self.bus.report
    }

    fn shelf(&mut self) -> &mut Shelf {
        &mut self.bus.shelf
    }

    fn medium_changed(&mut self, kind: Kind) {
        if kind == Kind::Tape {
            self.bus.cassette.rewind(self.cpu.now);
        }
    }

    fn exports(&self) -> Vec<(&'static str, Vec<u8>)> {
        let mut files = Vec::new();
        let tape = self.bus.cassette.deck.recording(&self.bus.shelf.pool);
        if !tape.is_empty() {
            files.push(("cas", tape));
        }
        files.extend(self.bus.printout().map(|text| ("txt", text)));
        files
    }
}

impl State for Msx {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"MSX ", 2, |s| {
            sync_fields!(self, s; cpu, bus, disk_rom, fm_bios, autostart, transcript, holding_ctrl, frames_astray @ 2;
                skip: firmware, false_interrupts);
            if let Some(firmware) = &mut self.firmware {
                firmware.sync(s);
            }
        });
        if s.loading() {
            let images = [
                (Slot::Main, &firmware::rom::IMAGE),
                (Slot::Sub, &firmware::msx2::sub_rom::IMAGE),
                (Slot::Disk, &disk::rom::IMAGE),
                (Slot::Music, &fm_bios::rom::IMAGE),
            ];
            for (slot, image) in images {
                if let Some(loaded) = self.bus.memory.built_in_rom(slot) {
                    image.complete(loaded);
                }
            }
        }
        let ahead = self.cpu.now.checked_sub(self.bus.vdp.frame_times().start);
        s.require(ahead.is_some_and(|ahead| ahead < 60 * CLOCK_HZ), "CPU time");
    }
}
