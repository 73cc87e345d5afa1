//! INT 15h, the CMOS set-up, and the way back from a processor reset.

use super::{Bios, CONVENTIONAL_KIB, data, time};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bus::MICROSECOND;
use crate::machine::pc::firmware::guest::{Guest, far};
use crate::machine::pc::firmware::rom::Entry;
use crate::machine::pc::port;

// Functions, in AH.
const A20_GATE: u8 = 0x24;
const KEY_INTERCEPT: u8 = 0x4F;
const OPEN_DEVICE: u8 = 0x80;
const END_PROCESS: u8 = 0x82;
const SET_EVENT: u8 = 0x83;
const JOYSTICK: u8 = 0x84;
const SYSTEM_REQUEST: u8 = 0x85;
const WAIT: u8 = 0x86;
const MOVE_BLOCK: u8 = 0x87;
const EXTENDED_SIZE: u8 = 0x88;
const DEVICE_BUSY: u8 = 0x90;
const DEVICE_DONE: u8 = 0x91;
const GET_CONFIGURATION: u8 = 0xC0;
const POINTER: u8 = 0xC2;

// Shutdown codes.
const END_INTERRUPT_AND_JUMP: u8 = 0x05;
const JUMP: u8 = 0x0A;
const RETURN_FROM_INTERRUPT: u8 = 0x0B;
const RETURN_FAR: u8 = 0x0C;

const SHUTDOWN_CODE: usize = 0x0F;
const UNSUPPORTED: u8 = 0x86;

/// A wait lets interrupts in this often, in microseconds.
const WAIT_STEP: u64 = 100;

fn extended_kib(g: &Guest) -> u16 {
    (g.memory.ram_size() / 1024 - 1024) as u16
}

pub fn fill_cmos(g: &mut Guest) {
    let (base, extended) = (CONVENTIONAL_KIB.to_le_bytes(), extended_kib(g).to_le_bytes());
    let ram = &mut g.bus.clock.ram;
    (ram[0x0B], ram[0x10], ram[0x14]) = (0x02, 0x40, 0x03);
    for (at, size) in [(0x15, base), (0x17, extended), (0x30, extended)] {
        ram[at..at + 2].copy_from_slice(&size);
    }
}

/// A 286 leaves protected mode only by a reset, before which it notes in CMOS how to go on. Returns whether it did.
pub fn resume_after_shutdown(g: &mut Guest) -> bool {
    let pointer = g.dword(data::RESUME);
    match std::mem::take(&mut g.bus.clock.ram[SHUTDOWN_CODE]) {
        code @ (END_INTERRUPT_AND_JUMP | JUMP) => {
            if code == END_INTERRUPT_AND_JUMP {
                g.out(port::PIC, 0x20);
            }
            g.jump_to(pointer);
        }
        code @ (RETURN_FROM_INTERRUPT | RETURN_FAR) => {
            g.set_pointer(Seg::Ss, Reg::Sp, pointer);
            g.resume_at(if code == RETURN_FROM_INTERRUPT { Entry::Return } else { Entry::FarReturn });
        }
        _ => return false,
    }
    true
}

impl Bios {
    /// Under DOS the extended memory belongs to the XMS driver, so the BIOS reports none.
    pub fn system(&mut self, g: &mut Guest, memory_is_managed: bool) {
        let mut status = 0;
        match g.ah() {
            A20_GATE => match g.al() {
                0 | 1 => g.set_a20(g.al() == 1),
                2 => g.set_al(g.bus.keyboard.a20.into()),
                _ => g.set_bx(3),
            },
            KEY_INTERCEPT => return,
            OPEN_DEVICE..=END_PROCESS | SYSTEM_REQUEST | DEVICE_BUSY | DEVICE_DONE => {}
            SET_EVENT => {
                let event = (g.al() == 0).then(|| (g.pointer(Seg::Es, Reg::Bx), far(g.cx(), g.dx())));
                let is_set = time::set_event(g, event);
                return g.return_carry(!is_set);
            }
            JOYSTICK if g.dx() == 0 => {
                let buttons = g.bus.game_port.read(0) & 0xF0;
                g.set_al(buttons);
            }
            JOYSTICK => {
                let now = g.microseconds();
                g.bus.game_port.trigger(now);
                for (reg, length) in [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx].into_iter().zip(g.bus.game_port.lengths()) {
                    g.regs[reg] = g.regs[reg] & !0xFFFF | (length.unwrap_or(0) / 4) as u32;
                }
                return g.return_carry(false);
            }
            WAIT => {
                self.wait_until = g.microseconds() + u64::from(far(g.cx(), g.dx()));
                g.resume_at(Entry::SystemWait);
            }
            MOVE_BLOCK => {
                let base =
                    |descriptor: u32| g.dword(descriptor + 2) & 0xFF_FFFF | u32::from(g.byte(descriptor + 7)) << 24;
                let (table, length) = (g.at(Seg::Es, Reg::Si), usize::from(g.cx()) * 2);
                let (from, to) = (base(table + 0x10), base(table + 0x18));
                g.with_a20(|g| {
                    let bytes = g.fetch(from, length);
                    g.store(to, &bytes);
                });
                g.charge(length);
            }
            EXTENDED_SIZE => {
                g.set_ax(if memory_is_managed { 0 } else { extended_kib(g) });
                return g.return_carry(false);
            }
            GET_CONFIGURATION => g.set_pointer(Seg::Es, Reg::Bx, g.entry(Entry::Configuration)),
            POINTER => status = self.pointer.service(g),
            _ => {
                g.unanswered(0x15);
                status = UNSUPPORTED;
            }
        }
        g.set_ah(status);
        g.return_carry(status != 0);
    }

    /// Sets the carry once the wait is over.
    pub fn wait(&mut self, g: &mut Guest) {
        let left = self.wait_until.saturating_sub(g.microseconds());
        g.sleep(left.min(WAIT_STEP) * MICROSECOND);
        g.flags.carry = left == 0;
    }
}
