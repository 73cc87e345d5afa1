//! The DOS PC: an AT with a 486, a VGA and a Sound Blaster 16, and the firmware that stands in for its BIOS and DOS.
//!
//! [`bus`] is the wiring diagram. `docs/pc.md` describes the machine for its users.

mod bios;
mod boot;
mod bus;
mod charset;
pub mod conf;
pub mod config;
mod debug;
mod debug_port;
mod display;
mod dos;
mod dpmi;
mod drivers;
mod firmware;
pub mod floppy;
mod game_port;
mod keyboard;
mod pace;
mod port;
mod sound;
#[cfg(test)]
mod tests;

use super::config::Config;
use super::input::{Action, Button, Controls, Joystick, MouseButtons};
use super::keyboard::Layout;
use super::report::Report;
use super::{Machine, Mapped, Picture, Region, System};
use crate::audio::Sample;
use crate::chip::vga;
use crate::cpu::Stop;
use crate::cpu::x86::Cpu;
use crate::media::Kind;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream, sync_fields};
use bus::{CLOCK_HZ, MICROSECOND};
use firmware::Firmware;
use firmware::guest::Guest;

pub static SYSTEM: System = System {
    id: "pc",
    name: "DOS PC",
    settings: config::SETTINGS,
    dialogue: &super::progress::Dialogue::NONE,
    is_overheard: true,
    has_moving_map: true,
    nothing_found: || config::Partial::default().into(),
    pool_size: |options| options.get(config::OVERLAY).parse().unwrap_or(1) << 20,
    blank: boot::blank,
};

/// The PC's BASICs, each with what goes before the name of a program that it is to run.
pub const INTERPRETERS: [(&str, &str); 6] = [
    ("QBASIC.EXE", "/RUN "),
    ("QB.EXE", "/RUN "),
    ("QBX.EXE", "/RUN "),
    ("GWBASIC.EXE", ""),
    ("BASICA.EXE", ""),
    ("BASIC.EXE", ""),
];

/// The processor writes most video memory unseen, so the picture is drawn in this many parts as the beam passes.
const SLICES: u64 = 8;

/// Ctrl and Alt are what most action games fire and jump with.
const PAD: &[(Button, Action)] = &[
    (Button::Up, Action::joystick(Joystick::UP).or_key("up")),
    (Button::Down, Action::joystick(Joystick::DOWN).or_key("down")),
    (Button::Left, Action::joystick(Joystick::LEFT).or_key("left")),
    (Button::Right, Action::joystick(Joystick::RIGHT).or_key("right")),
    (Button::B, Action::joystick(Joystick::FIRE1).or_key("space")),
    (Button::A, Action::joystick(Joystick::FIRE2).or_key("return")),
    (Button::Y, Action::key("lctrl")),
    (Button::X, Action::key("lalt")),
    (Button::Start, Action::key("return")),
    (Button::L, Action::key("tab")),
    (Button::R, Action::key("y")),
    (Button::L2, Action::mouse(MouseButtons::RIGHT)),
    (Button::R2, Action::mouse(MouseButtons::LEFT)),
    (Button::L3, Action::key("n")),
    (Button::R3, Action::key("f1")),
];

struct Pc {
    cpu: Guest,
    firmware: Firmware,
}

impl Pc {
    fn set_pace(&mut self) {
        // A cycle of the ISA bus takes a microsecond on any processor, and delay loops count on that.
        let speed = self.cpu.bus.pace.speed(&self.cpu.bus.config);
        self.cpu.set_pace(1000 * MICROSECOND / u64::from(speed), MICROSECOND);
    }

    fn run_until(&mut self, end: u64) {
        while self.cpu.now() < end {
            let stop = if self.cpu.bus.report.watcher.is_some() {
                super::debug::watch(self);
                Cpu::run_one(&mut self.cpu, end)
            } else {
                Cpu::run(&mut self.cpu, end)
            };
            if std::mem::take(&mut self.cpu.has_misdivided) {
                let now = self.cpu.microseconds();
                self.cpu.bus.pace.note_misdivision(now);
            }
            match stop {
                Stop::Time | Stop::Breakpoint => {}
                Stop::Trap(number) => {
                    let pace = self.cpu.bus.pace;
                    self.firmware.trap(number, &mut self.cpu);
                    self.cpu.bus.map_planes(&mut self.cpu.memory);
                    if self.cpu.bus.pace != pace {
                        self.set_pace();
                    }
                }
                Stop::Jam => self.shut_down(),
            }
            let now = self.cpu.now().min(end);
            self.cpu.bus.service(&mut self.cpu.memory, now);
            if std::mem::take(&mut self.cpu.bus.keyboard.reset) {
                self.cpu.reset();
            }
        }
    }
}

impl Machine for Pc {
    fn config(&self) -> Config {
        Config::Pc(self.cpu.bus.config)
    }

    fn tune(&mut self, config: Config) {
        if let Config::Pc(config) = config {
            self.cpu.bus.config = config;
            self.set_pace();
        }
    }

    fn start(&mut self, program: Option<&str>, arguments: &str) {
        if self.cpu.bus.shelf.has_content() {
            self.cpu.bus.report.progress.launch("");
        }
        self.firmware.power_on(&mut self.cpu, program, arguments);
    }

    fn run_frame(&mut self, controls: &Controls, draw: bool, audio: &mut Vec<Sample>) {
        let (start, end) = self.cpu.bus.vga.frame_times();
        self.cpu.forget_translations();
        self.cpu.notice_outside_writes();
        self.cpu.bus.begin_frame(&self.cpu.memory, controls, draw);
        self.firmware.begin_frame(&mut self.cpu, controls);
        self.set_pace();
        for slice in 1..=SLICES {
            let time = start + (end - start) * slice / SLICES;
            self.run_until(time);
            self.cpu.bus.draw_until(&mut self.cpu.memory, time);
        }
        self.cpu.bus.end_frame(&mut self.cpu.memory, end, audio);
        self.check_for_crash();
    }

    fn picture(&self) -> Picture<'_> {
        let &vga::Frame { ref pixels, width, height } = self.cpu.bus.picture();
        // The monitor stretches every mode to 4:3.
        let pixel_aspect = (4 * height) as f32 / (3 * width) as f32;
        Picture { pixels, width, height, pitch: width, pixel_aspect, border: [0; 4] }
    }

    fn frame_rate(&self) -> f64 {
        let (start, end) = self.cpu.bus.vga.frame_times();
        CLOCK_HZ as f64 / (end - start) as f64
    }

    fn layout(&self) -> &'static Layout {
        &keyboard::LAYOUT
    }

    fn key(&mut self, code: u8, down: bool) {
        let now = self.cpu.now() / MICROSECOND;
        self.cpu.bus.keyboard.key(now, code, down);
    }

    fn ready_for_key(&self) -> bool {
        self.cpu.bus.keyboard.is_idle() && self.firmware.has_started() && bios::keyboard::peek(&self.cpu).is_none()
    }

    fn pad(&self) -> &'static [(Button, Action)] {
        PAD
    }

    fn reads_joystick(&self) -> bool {
        self.cpu.bus.game_port.is_in_use()
    }

    fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        let (ram, video) = self.cpu.memory.split_mut();
        match region {
            Region::Ram => Some(ram),
            Region::Video => Some(video),
            Region::Battery => None,
        }
    }

    fn memory_map(&self) -> Vec<Mapped> {
        dos::export::memory_map(&self.firmware, &self.cpu)
    }

    fn hard_disk(&mut self) -> Option<Box<dyn super::files::HardDisk + '_>> {
        Some(Box::new(self.firmware.dos.hard_disk(&mut self.cpu.bus.shelf)))
    }

    fn poke(&mut self, address: u32, value: u8) {
        self.cpu.memory.poke(address, value);
    }

    fn report(&mut self) -> &mut Report {
        &mut self.cpu.bus.report
    }

    fn shelf(&mut self) -> &mut Shelf {
        &mut self.cpu.bus.shelf
    }

    fn medium_changed(&mut self, kind: Kind) {
        self.firmware.bios.disk_changed |= kind == Kind::Disk;
        if kind == Kind::Folder {
            self.firmware.dos.mount(&self.cpu.bus.shelf);
        }
        if kind == Kind::Cd {
            self.cpu.bus.sound.cd.change_disc();
        }
    }
}

impl State for Pc {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"PC  ", 1, |s| sync_fields!(self, s; cpu, firmware));
        let ahead = self.cpu.now().checked_sub(self.cpu.bus.vga.frame_times().0);
        s.require(ahead.is_some_and(|ahead| ahead < 60 * CLOCK_HZ), "CPU time");
        if s.loading() {
            firmware::image::complete(&mut self.cpu);
            self.cpu.bus.map(&mut self.cpu.memory);
        }
    }
}
