//! INT 15h, function C2h: the PS/2 mouse, for programs that boot and so have no driver.

use arrayvec::ArrayVec;

use crate::chip::i8042::mouse::FIRST_BYTE;
use crate::cpu::x86::{Bus, Reg, Seg, Size};
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::{self, Entry};
use crate::state::state_struct;

const BAD_FUNCTION: u8 = 0x01;
const NO_HANDLER: u8 = 0x05;

#[derive(Default)]
pub struct Pointer {
    handler: u32,
    packet: ArrayVec<u8, 2>,
}
state_struct!(Pointer { handler, packet });

impl Pointer {
    /// Returns the status.
    pub fn service(&mut self, g: &mut Guest) -> u8 {
        match (g.al(), g.bh()) {
            (0, 1) if self.handler == 0 => return NO_HANDLER,
            (0, on @ 0..2) => self.enable(g, on == 1),
            (1, _) => {
                self.enable(g, false);
                g.set_bx(0x00AA);
            }
            (4, _) => g.set_bh(0),
            (5, _) => self.enable(g, false),
            (2 | 3 | 6, _) => {}
            (7, _) => self.handler = g.pointer(Seg::Es, Reg::Bx),
            _ => return BAD_FUNCTION,
        }
        0
    }

    fn enable(&mut self, g: &mut Guest, on: bool) {
        self.packet.clear();
        g.bus.keyboard.enable_mouse(on);
    }

    /// Takes a byte in IRQ 12. The third one goes to the program's handler, with the others on the stack.
    pub fn interrupt(&mut self, g: &mut Guest) {
        let now = g.now();
        let byte = g.bus.input(&mut g.memory, now, 0x60, Size::Byte) as u8;
        match self.packet[..] {
            [] if byte & FIRST_BYTE == 0 => {}
            [status, x] => {
                self.packet.clear();
                if self.handler != 0 {
                    let frame =
                        [status.into(), x.into(), byte.into(), 0, rom::SEGMENT, g.offset_of(Entry::PointerReturn)];
                    frame.into_iter().for_each(|word| g.push_word(word));
                    g.jump_to(self.handler);
                }
            }
            _ => self.packet.push(byte),
        }
    }
}
