//! What each trap of the built-in ROMs does.

use super::guest::Guest;
use super::rom::*;
use super::{Firmware, define_key, editor, files, monitor, setup};
use crate::machine::plus4::autostart::Autostart;
use crate::machine::plus4::basic;
use crate::machine::plus4::services::serial::{self, Call};
use crate::machine::plus4::services::{SCREEN, tape, transfer};

const GAP_CYCLES: u32 = 500;

impl Firmware {
    pub fn trap(&mut self, number: u8, g: &mut Guest, autostart: &mut Autostart) {
        let cycles = match Trap::numbered(number).unwrap_or(Trap::Unsupported) {
            Trap::Spend => return g.go_on_waiting(),
            Trap::Unsupported => return self.report_gap(g),
            Trap::Kernal(trap) => kernal_trap(trap, g, autostart),
            Trap::Basic(trap) => basic::trap(trap, &mut self.basic, g, autostart),
            Trap::Routine(trap) => basic::routine(trap, &mut self.basic, g, autostart),
        };
        g.wait(cycles);
    }

    fn report_gap(&mut self, g: &mut Guest) {
        let address = g.cpu.pc.wrapping_sub(2);
        if std::mem::replace(&mut self.missed, address) != address {
            let report = &mut g.bus.report;
            report.unsupported(format_args!("ROM routine at ${address:04X}"));
            report.message(format_args!("The built-in ROM has no routine at ${address:04X}; try the original ROMs."));
        }
        g.leave();
        g.wait(GAP_CYCLES);
    }
}

/// Returns the cycles that it takes.
fn kernal_trap(trap: KernalTrap, g: &mut Guest, autostart: &mut Autostart) -> u32 {
    let (a, x, y) = (g.cpu.a, g.cpu.x, g.cpu.y);
    match trap {
        KernalTrap::Print => return editor::print_and_log(g, a),
        KernalTrap::Clear => return editor::clear(g),
        KernalTrap::EditKey => return editor::input::key(g),
        KernalTrap::Chrout => {
            g.cpu.carry = false;
            g.cpu.test(a);
            return files::put(g, a);
        }
        KernalTrap::Chrin => {
            let byte = files::get(g);
            (g.cpu.a, g.cpu.carry) = (g.cpu.test(byte), false);
        }
        KernalTrap::Open => g.answer_with(files::open),
        KernalTrap::Close if g.cpu.carry => g.answer_with(|g| files::close_but_for_commands(g, a)),
        KernalTrap::Close => g.answer_with(|g| files::close(g, a)),
        KernalTrap::Chkin => g.answer_with(|g| files::select_input(g, x)),
        KernalTrap::Chkout => g.answer_with(|g| files::select_output(g, x)),
        KernalTrap::Clrchn => {
            files::deselect(g);
            (g.cpu.x, g.cpu.a, g.cpu.carry) = (SCREEN, g.cpu.test(0), true);
        }
        KernalTrap::Load => transfer::load(g, autostart, LOAD_GOES_ON),
        KernalTrap::LoadMore => transfer::load_more(g, LOAD_GOES_ON),
        KernalTrap::ReadBlock => tape::read_block(g),
        KernalTrap::FindHeader => transfer::find_header(g, g.cpu.carry),
        KernalTrap::SendName => g.answer_with(files::send_name),
        KernalTrap::ClearRow => return editor::clear_row(g, x),
        KernalTrap::Announce => {
            match g.trap_operand() {
                b'F' => transfer::announce_search(g),
                b'L' => transfer::announce_load(g),
                _ => transfer::announce_save(g),
            }
            g.leave();
        }
        KernalTrap::Escape => {
            let code = g.trap_operand();
            g.leave();
            return editor::escape(g, code);
        }
        KernalTrap::Save => transfer::save(g),
        KernalTrap::Address if g.cpu.pc == SERIAL_TALK + 2 => serial::serve(g, Call::Talk),
        KernalTrap::Address => serial::serve(g, Call::Listen),
        KernalTrap::IsSerial => serial::is_serial(g),
        KernalTrap::Secondary => serial::serve(g, Call::Secondary),
        KernalTrap::Send => serial::serve(g, Call::Send),
        KernalTrap::Receive => serial::serve(g, Call::Receive),
        KernalTrap::Unlisten => serial::serve(g, Call::Unlisten),
        KernalTrap::Untalk => serial::serve(g, Call::Untalk),
        KernalTrap::Plot => editor::plot(g, x, y),
        KernalTrap::EditBegin => editor::input::begin(g),
        KernalTrap::ShowCursor => editor::input::show_cursor(g),
        KernalTrap::Ioinit => setup::init_io(g),
        KernalTrap::Ramtas => setup::init_ram(g),
        KernalTrap::ResetKeys => setup::reset_function_keys(g),
        KernalTrap::Cint => setup::init_editor(g),
        KernalTrap::DefineKey => {
            let text = g.bytes(g.word(INDEX), a);
            g.cpu.carry = !define_key(g, g.peek(KEY_TO_DEFINE), &text);
        }
        KernalTrap::Monitor => monitor::enter(g),
        KernalTrap::MonitorLine => return monitor::command(g, autostart),
        KernalTrap::PointAtRow => editor::point_at_row(g, x),
    }
    0
}
