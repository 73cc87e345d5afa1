//! The original ROMs: their CRC32s, and the breakpoints at which the emulator serves them.

use super::autostart::Autostart;
use super::firmware::guest::Guest;
use super::firmware::rom::*;
use super::memory::{BASIC, FUNCTION_HIGH, FUNCTION_LOW, KERNAL, Memory};
use super::services::serial::{self, Call};
use super::services::{SCREEN, TAPE, tape, transfer};
use crate::cpu::Stop;
use crate::cpu::mos6502::JAM;
use crate::machine::originals::{Original, Roms};
use crate::media::cbm::cartridge::ROM_SIZE;
use crate::state::state_struct;

const BASIC_CRC32: u32 = 0x74EA_AE87;
const PAL_KERNAL_CRC32: u32 = 0x71C0_7BD4;
const NTSC_KERNAL_CRC32: u32 = 0x7029_5038;
const THREE_PLUS_ONE_CRC32S: [u32; 2] = [0x4FD1_D8CB, 0x109D_E2FC];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RomSet {
    pub basic: Original,
    pub kernal: Original,
    /// The Plus/4's applications, if they are there.
    pub functions: Option<(Original, Original)>,
}
state_struct!(RomSet { basic, kernal, functions });

impl RomSet {
    pub fn find(roms: &dyn Roms, ntsc: bool, c16: bool) -> Option<Self> {
        let find = |crc32| roms.find(ROM_SIZE, &[crc32]);
        let basic = find(BASIC_CRC32)?;
        let kernal = find(if ntsc { NTSC_KERNAL_CRC32 } else { PAL_KERNAL_CRC32 })?;
        let [low, high] = THREE_PLUS_ONE_CRC32S.map(find);
        Some(Self { basic, kernal, functions: if c16 { None } else { low.zip(high) } })
    }

    /// Each ROM with its socket.
    pub fn sockets(self) -> Vec<(usize, Original)> {
        let mut sockets = vec![(BASIC, self.basic), (KERNAL, self.kernal)];
        if let Some((low, high)) = self.functions {
            sockets.extend([(FUNCTION_LOW, low), (FUNCTION_HIGH, high)]);
        }
        sockets
    }
}

#[derive(Clone, Copy)]
enum Service {
    Ready,
    Error,
    Output,
    Load,
    LoadMore,
    ReadBlock,
    Save,
    Serial(Call),
    IsSerial,
}

/// The rest of the instruction that LOAD's breakpoint replaces, and so never run.
const RESUME_LOAD: u16 = DEFAULT_LOAD + 1;

/// Each address, what is done there, and the opcode that was there.
#[derive(Default)]
pub struct Breakpoints(Vec<(u16, Service, u8)>);

impl Breakpoints {
    pub fn plant(memory: &mut Memory) -> Self {
        let target = |entry: u16| u16::from_le_bytes([1, 2].map(|offset| memory.system_rom(entry + offset)));
        let serial = Call::ALL.map(|(entry, wire, call)| [target(entry), wire].map(|at| (at, Service::Serial(call))));
        let vectored = [
            (MAIN_LOOP, Service::Ready),
            (ERROR, Service::Error),
            (DEFAULT_CHROUT, Service::Output),
            (DEFAULT_LOAD, Service::Load),
            (RESUME_LOAD, Service::LoadMore),
            (READ_BLOCK, Service::ReadBlock),
            (DEFAULT_SAVE, Service::Save),
            (IS_SERIAL, Service::IsSerial),
        ];
        let plant = |(address, service)| {
            let opcode = memory.system_rom(address);
            memory.patch_system_rom(address, JAM);
            (address, service, opcode)
        };
        Self(vectored.into_iter().chain(serial.into_iter().flatten()).map(plant).collect())
    }

    /// False if the CPU has not stopped at one.
    pub fn serve(&self, g: &mut Guest, autostart: &mut Autostart) -> bool {
        let found = self.0.iter().find(|(address, ..)| *address == g.cpu.pc);
        let Some(&(_, service, opcode)) = found.filter(|_| g.is_at_mark()) else { return false };
        let device = g.peek(DEVICE);
        match service {
            Service::Load => {
                g.poke(VERIFYING, g.cpu.a);
                transfer::load(g, autostart, RESUME_LOAD);
            }
            Service::LoadMore => transfer::load_more(g, RESUME_LOAD),
            Service::ReadBlock => tape::read_block(g),
            Service::Save if device == TAPE || device > SCREEN => {
                transfer::save(g);
                g.leave();
            }
            Service::IsSerial => {
                serial::is_serial(g);
                g.leave();
            }
            Service::Serial(call) => {
                serial::serve(g, call);
                g.leave();
            }
            _ => {
                watch(service, g, autostart);
                return g.cpu.run_replaced(&mut g.bus, opcode) != Stop::Jam;
            }
        }
        true
    }
}

/// At these breakpoints the ROM goes on as it would have.
fn watch(service: Service, g: &mut Guest, autostart: &mut Autostart) {
    match service {
        Service::Ready => autostart.at_prompt(g),
        Service::Error if g.peek(HANDLER_LINE + 1) == 0xFF => autostart.note_error(g.cpu.x),
        Service::Output if g.peek(OUTPUT_DEVICE) == SCREEN => g.log_character(g.cpu.a),
        _ => {}
    }
}
