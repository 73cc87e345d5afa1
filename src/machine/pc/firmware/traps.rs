//! Which of the BIOS, DOS and the drivers each trap belongs to.

use super::guest::{Guest, address};
use super::rom::{DosTrap, Entry, Trap};
use super::{Firmware, Stage};
use crate::cpu::x86::{Context, Cpu, Eflags, Seg};
use crate::machine::pc::dpmi::FIND_HOST;
use crate::machine::pc::{bios, debug};

/// The instructions that any service takes.
const SERVICE_TIME: u32 = 30;
const TRAP_LENGTH: u16 = 3;

const LOCK: u8 = 0xF0;
const SET_VIDEO_MODE: u8 = 0x00;
const SET_VESA_MODE: u16 = 0x4F02;
const SERIAL_SEND: u8 = 0x01;
const SERIAL_RECEIVE: u8 = 0x02;
const SERIAL_READY: u8 = 0x60;
const SERIAL_TIMEOUT: u16 = 0x8000;
const PRINTER_TIMEOUT: u8 = 0x01;

impl Firmware {
    pub fn trap(&mut self, number: u8, g: &mut Guest) {
        let Self { bios, drivers, dos, dpmi, shell, stage } = self;
        g.stall(SERVICE_TIME);
        let mut trap = Trap::numbered(number).unwrap_or(Trap::Stray);
        let (segment, offset) = (g.seg(Seg::Cs), (g.eip as u16).wrapping_sub(TRAP_LENGTH));
        // Only the DPMI host is written for protected mode.
        if g.is_protected() && !(matches!(trap, Trap::Dpmi(_)) && *stage == Stage::Dos) {
            (g as &mut Cpu).enter_real(&Context::default());
            trap = Trap::Stray;
        }
        match trap {
            Trap::Reset if bios::system::resume_after_shutdown(g) => {}
            Trap::Reset | Trap::Boot => {
                if *stage == Stage::Dos {
                    g.bus.report.exit(0);
                }
                self.power_on(g, None, "");
            }
            Trap::Tick => bios::time::tick(g),
            Trap::Clock => bios::time::clock_interrupt(g),
            Trap::Key => bios::keyboard::interrupt(g),
            Trap::Video => {
                if g.ah() == SET_VIDEO_MODE || g.ax() == SET_VESA_MODE {
                    drivers.mouse.forget_picture();
                }
                bios.video.service(g);
            }
            Trap::Window => _ = bios::video::vesa::window(g),
            Trap::Equipment => g.set_ax(g.word(bios::data::EQUIPMENT)),
            Trap::MemorySize => g.set_ax(g.word(bios::data::MEMORY_SIZE)),
            Trap::Disk if bios::hard_disk::service(g, dos) => {}
            Trap::Disk => bios.disk(g),
            // Neither port is fitted.
            Trap::Serial if g.bus.report.console && g.dx() == 0 && g.ah() != SERIAL_RECEIVE => {
                if g.ah() == SERIAL_SEND {
                    let byte = g.al();
                    g.bus.report.debug_text(byte);
                }
                g.set_ah(SERIAL_READY);
            }
            Trap::Serial => g.set_ax(SERIAL_TIMEOUT),
            Trap::Printer => g.set_ah(PRINTER_TIMEOUT),
            Trap::System => bios.system(g, *stage == Stage::Dos),
            Trap::Waited => bios.wait(g),
            Trap::Keyboard => bios::keyboard::service(g),
            Trap::Time => bios::time::service(g),
            Trap::Invalid => self.invalid_opcode(g),
            // HIMEM.SYS answers an offset beyond 64 KiB by lifting the limits, and programs have come to rely on it.
            Trap::Overrun => {
                let is_irq = g.bus.pic.is_in_service(4) || g.bus.pic.is_in_service(5);
                let lifted = !is_irq && g.lift_limits();
                g.flags.set(Eflags::CF, lifted);
            }
            Trap::Mouse => drivers.mouse.service(g),
            Trap::MouseEvent if g.bus.keyboard.mouse_interrupt() => bios.pointer.interrupt(g),
            Trap::MouseEvent => drivers.mouse.call_handler(g),
            Trap::Xms => drivers.xms(g),
            Trap::Ems => drivers.ems(g),
            Trap::Dos(_) | Trap::Dpmi(_) | Trap::ShellStart | Trap::Shell if *stage != Stage::Dos => {
                g.resume_at(Entry::Stopped)
            }
            Trap::Dos(DosTrap::Multiplex) if g.ax() == FIND_HOST && dpmi.is_offered(g) => dpmi.describe(g),
            Trap::Dos(trap) => {
                dos.on(&mut bios.video, g).trap(trap);
                dpmi.forget_ended(g, drivers);
            }
            Trap::Dpmi(trap) => {
                if let Err(cause) = dpmi.trap(trap, g, drivers, dos.psp()) {
                    g.bus.report.message(format_args!("The program was stopped by {cause}."));
                    self.abandon_program(g);
                }
            }
            Trap::ShellStart => shell.enter(&mut dos.on(&mut bios.video, g)),
            Trap::Shell => {
                if let Some(from) = shell.step(&mut dos.on(&mut bios.video, g)) {
                    self.bios.power_on(g);
                    self.boot(g, from);
                }
            }
            Trap::Stray => {
                g.bus.report.unsupported(format_args!("ROM entry near {segment:04X}:{offset:04X}"));
                g.bus.report.crash(format_args!("a jump into the ROM at {segment:04X}:{offset:04X}, where nothing is"));
                self.abandon_program(g);
            }
        }
    }

    fn invalid_opcode(&mut self, g: &mut Guest) {
        let [first, second, third] = g.array(address(g.word(g.stacked(1)), g.word(g.stacked(0))));
        // Processors before the 386 let any instruction have a LOCK prefix.
        if first == LOCK {
            return g.set_word(g.stacked(0), g.word(g.stacked(0)).wrapping_add(1));
        }
        g.bus.report.unsupported(format_args!("opcode {first:02X} {second:02X} {third:02X}"));
        debug::unhandled(g, "an invalid opcode");
        self.abandon_program(g);
    }

    fn abandon_program(&mut self, g: &mut Guest) {
        if self.stage == Stage::Dos {
            self.dos.on(&mut self.bios.video, g).abort();
            self.dpmi.forget_ended(g, &mut self.drivers);
        } else {
            g.resume_at(Entry::Stopped);
        }
    }
}
