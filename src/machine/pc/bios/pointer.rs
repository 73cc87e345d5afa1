//! INT 15h, function C2h: the PS/2 mouse, for programs that boot and so have no driver.

use arrayvec::ArrayVec;

use crate::chip::i8042::mouse::FIRST_BYTE;
use crate::cpu::x86::{Bus, Reg, Seg, Size};
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::{self, Entry};
use crate::machine::pc::port;
use crate::state::state_struct;

// Subfunctions, in AL.
const ENABLE: u8 = 0x00;
const RESET: u8 = 0x01;
const SET_RATE: u8 = 0x02;
const SET_RESOLUTION: u8 = 0x03;
const GET_TYPE: u8 = 0x04;
const INITIALISE: u8 = 0x05;
const SET_SCALING: u8 = 0x06;
const SET_HANDLER: u8 = 0x07;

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
            (ENABLE, 1) if self.handler == 0 => return NO_HANDLER,
            (ENABLE, on @ 0..2) => self.enable(g, on == 1),
            (RESET, _) => {
                self.enable(g, false);
                g.set_bx(0x00AA);
            }
            (GET_TYPE, _) => g.set_bh(0),
            (INITIALISE, _) => self.enable(g, false),
            (SET_RATE | SET_RESOLUTION | SET_SCALING, _) => {}
            (SET_HANDLER, _) => self.handler = g.pointer(Seg::Es, Reg::Bx),
            _ => {
                g.unanswered(0x15);
                return BAD_FUNCTION;
            }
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
        let byte = g.bus.input(&mut g.memory, now, port::KEYBOARD_DATA, Size::Byte) as u8;
        match self.packet[..] {
            [] if byte & FIRST_BYTE == 0 => {}
            [status, x] => {
                self.packet.clear();
                if self.handler != 0 {
                    let frame =
                        [status.into(), x.into(), byte.into(), 0, rom::SEGMENT, g.offset_of(Entry::PointerReturn)];
                    for word in frame {
                        g.push_word(word);
                    }
                    g.jump_to(self.handler);
                }
            }
            _ => self.packet.push(byte),
        }
    }
}
