//! INT 10h, functions 1Ch and 4F04h: the card's and the BIOS's state, in a buffer of the program's.

use super::catch_up;
use crate::chip::vga::{FrameBuffer, Registers};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bios::data;
use crate::machine::pc::firmware::guest::Guest;
use crate::state::{State, Stream};

const BLOCK: usize = 64;

// The bits of CX.
const HARDWARE: u16 = 1;
const VARIABLES: u16 = 2;
const COLOURS: u16 = 4;

/// The font's two vectors, and the video variables before and after the EGA.
const AREAS: [(u32, usize); 4] = [(0x1F * 4, 4), (0x43 * 4, 4), (data::MODE, 30), (data::LAST_ROW, 7)];

struct Snapshot {
    hardware: (Registers, Option<FrameBuffer>),
    variables: [[u8; 30]; AREAS.len()],
    colours: ([[u8; 3]; 256], u8),
}

impl Snapshot {
    fn of(g: &Guest) -> Self {
        let vga = &g.bus.vga;
        let variables = AREAS.map(|(address, _)| g.array(address));
        Self { hardware: (vga.registers, vga.frame_buffer), variables, colours: (vga.dac.colours, vga.dac.mask) }
    }

    fn sync(&mut self, parts: u16, s: &mut Stream) {
        if parts & HARDWARE != 0 {
            self.hardware.sync(s);
        }
        if parts & VARIABLES != 0 {
            self.variables.sync(s);
        }
        if parts & COLOURS != 0 {
            self.colours.sync(s);
        }
    }

    fn apply(self, g: &mut Guest) {
        let vga = &mut g.bus.vga;
        ((vga.registers, vga.frame_buffer), (vga.dac.colours, vga.dac.mask)) = (self.hardware, self.colours);
        g.bus.map(&mut g.memory);
        for ((address, length), bytes) in AREAS.into_iter().zip(self.variables) {
            g.store(address, &bytes[..length]);
        }
    }
}

/// `action` 0 measures, 1 saves and 2 restores.
pub fn service(g: &mut Guest, action: u8) -> Option<()> {
    catch_up(g);
    let (mut snapshot, parts, buffer) = (Snapshot::of(g), g.cx(), g.at(Seg::Es, Reg::Bx));
    let mut bytes = g.fetch(buffer, Stream::measure(|s| snapshot.sync(parts, s)));
    match action {
        0 => g.set_bx(bytes.len().div_ceil(BLOCK) as u16),
        1 => {
            Stream::save(&mut bytes, |s| snapshot.sync(parts, s)).ok()?;
            g.store(buffer, &bytes);
        }
        2 => {
            Stream::load(&bytes, |s| snapshot.sync(parts, s)).ok()?;
            snapshot.apply(g);
        }
        _ => return None,
    }
    Some(())
}
