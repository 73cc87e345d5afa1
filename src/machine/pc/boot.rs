//! Building the machine from its config.

use super::Pc;
use super::bus::{Bus, FRAME_BUFFER};
use super::config::{Config, Midi};
use super::firmware::{self, Firmware};
use crate::chip::{midi, vga};
use crate::cpu::x86::{Cpu, Memory};
use crate::machine::originals::Roms;
use crate::media::fat::Geometry;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Medium};

pub fn blank(kind: Kind) -> Option<Medium> {
    (kind == Kind::Disk).then(|| Medium::new(kind, "img", "Save disk", Geometry::floppy(0xF9, 80, 2, 9).blank_image()))
}

pub(super) fn build(config: Config, shelf: Shelf, roms: &dyn Roms) -> Box<Pc> {
    let firmware = Firmware::new(&shelf);
    let memory = Memory::new(usize::from(config.mebibytes) << 20, vga::MEMORY_SIZE, FRAME_BUFFER);
    let mut pc = Box::new(Pc { cpu: Cpu::new(memory, Bus::new(shelf, config)), firmware });
    if matches!(config.midi, Midi::Best | Midi::Mt32)
        && let Some(font) = roms.sound_font(midi::LARGEST_SOUND_FONT)
    {
        pc.cpu.bus.sound.music.module.set_sound_font(font);
    }
    pc.set_pace();
    firmware::image::install(&mut pc.cpu);
    pc.cpu.bus.map(&mut pc.cpu.memory);
    pc
}
