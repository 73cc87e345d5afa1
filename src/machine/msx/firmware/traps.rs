//! What each trap of the main ROM and the sub-ROM does.

use super::guest::{self, Guest};
use super::rom::*;
use super::{Firmware, console, editor, keyboard, msx2, music, pixels, power_on, screen, tape, timing};
use crate::cpu::z80::{Z80, flag};
use crate::machine::msx::basic;
use crate::machine::msx::bus::Bus;
use crate::machine::msx::memory::Slot;

impl Firmware {
    /// Serves `ED FE number`. The CPU stands just after those bytes.
    pub fn trap(&mut self, number: u8, cpu: &mut Z80, bus: &mut Bus) {
        let g = &mut Guest::new(cpu, bus);
        let a = g.cpu.a;
        match Trap::numbered(number).unwrap_or(Trap::Unsupported) {
            Trap::Basic(trap) => return basic::trap(Guest::new(cpu, bus), &mut self.basic, trap),
            Trap::Tape(routine) => return tape::serve(routine, cpu, bus),
            Trap::Delay => return g.continue_delay(),
            Trap::WriteBlock => return screen::write_block(g),
            Trap::Trigger => g.bus.ports.reads_triggers_only = a == 0,
            Trap::FindRam => power_on::find_ram(g),
            Trap::PowerOn => power_on::initialise(g),
            Trap::Inifnk => power_on::default_function_keys(g),
            Trap::InitScreen => {
                let exists = a <= 8 && screen::exists(g, a);
                if exists {
                    screen::initialise(g, a);
                    leave_table_walk(g, a);
                } else {
                    g.report().note(format_args!("MSX CHGMOD: this model has no screen {a}"));
                }
                g.cpu.set_flag(flag::CARRY, !exists);
            }
            Trap::SetScreen => {
                screen::set_registers(g, a);
                leave_table_walk(g, a);
                (g.cpu.a, g.cpu.bc) = (7, 7);
            }
            Trap::LoadFont => screen::load_font(g),
            Trap::Chgclr => {
                screen::apply_colours(g);
                if screen::mode(g) == 1 {
                    (g.cpu.bc, g.cpu.hl) = (0, g.word(T32COL));
                } else {
                    g.cpu.bc = 7;
                }
            }
            Trap::Clrspr => {
                screen::clear_sprites(g);
                let next_pattern = 32 * screen::patterns_in_sprite(g);
                (g.cpu.a, g.cpu.bc, g.cpu.hl) = (g.peek(FORCLR), next_pattern.into(), g.word(ATRBAS).wrapping_add(128));
                g.cpu.de = g.cpu.de & 0xFF00 | u16::from(g.cpu.a);
            }
            Trap::Cls => {
                screen::clear(g);
                g.cpu.bc = 0;
            }
            Trap::Chput => {
                let bell = console::put(g, a);
                g.cpu.set_flag(flag::CARRY, bell);
            }
            Trap::ShowCursor => console::await_key(g),
            Trap::HideCursor => console::resume(g),
            Trap::Dspfnk => console::show_labels(g),
            Trap::Erafnk => console::hide_labels(g),
            Trap::FollowShift => console::follow_shift(g),
            Trap::Vaddr => g.cpu.hl = console::Page::current(g).address(g.cpu.h(), g.cpu.l()) as u16,
            Trap::Key => keyboard::pressed(g),
            Trap::EditBegin => editor::begin(g, a != 0),
            Trap::EditKey => g.cpu.a = editor::key(g, a) as u8,
            Trap::Gicini => music::silence(g),
            Trap::PlayTick => music::tick(g),
            Trap::Putq => {
                let byte = g.cpu.e();
                let stored = music::Queue::new(g, a).put(g, byte);
                g.cpu.set_flag(flag::ZERO, !stored);
            }
            Trap::Lftq => {
                g.cpu.a = music::Queue::new(g, a).room(g);
                g.cpu.hl = g.cpu.a.into();
            }
            Trap::Pixel(trap) => pixels::entries::serve(g, trap),
            Trap::Msx2(trap) => msx2::serve(g, trap),
            Trap::Block(trap) => {
                g.take(timing::MSX2_ENTRY);
                msx2::blocks::serve(g, trap);
                g.cpu.set_flag(flag::CARRY, false);
            }
            Trap::Unsupported => unsupported(g),
        }
        g.finish();
    }
}

/// Programs go on with half-loaded register pairs, so these are as the original leaves them after setting a mode.
fn leave_table_walk(g: &mut Guest, mode: u8) {
    g.cpu.hl = TXTNAM + 10 * (u16::from(mode & 3) + 1);
    g.cpu.de = if mode == 2 { 0x7F03 } else { 0 };
}

/// A program has strayed into a part of the ROM that holds nothing. Returning is the best guess at what it expects.
fn unsupported(g: &mut Guest) {
    let address = g.cpu.pc.wrapping_sub(guest::TRAP_LENGTH);
    let rom = if g.bus.memory.slot_at(address) == Slot::Sub { "sub-ROM" } else { "main ROM" };
    g.report().unsupported(format_args!("MSX {rom} routine at or just before {address:04X}"));
    g.cpu.pc = g.pop();
}
