//! The BIOS. Its variables are in the data area at 400h, where programs expect them.

pub mod disk;
pub mod hard_disk;
pub mod keyboard;
mod pointer;
pub mod system;
pub mod time;
pub mod video;

/// Addresses in the data area.
pub mod data {
    pub const PRINTER_PORT: u32 = 0x408;
    pub const EQUIPMENT: u32 = 0x410;
    pub const MEMORY_SIZE: u32 = 0x413;
    pub const SHIFT_STATE: u32 = 0x417;
    pub const KEYS_HELD: u32 = 0x418;
    pub const ALT_NUMBER: u32 = 0x419;
    pub const KEY_HEAD: u32 = 0x41A;
    pub const KEY_TAIL: u32 = 0x41C;
    pub const MOTOR_COUNT: u32 = 0x440;
    pub const DISK_STATUS: u32 = 0x441;
    pub const MODE: u32 = 0x449;
    pub const COLUMNS: u32 = 0x44A;
    pub const PAGE_SIZE: u32 = 0x44C;
    pub const PAGE_START: u32 = 0x44E;
    pub const CURSORS: u32 = 0x450;
    pub const CURSOR_SHAPE: u32 = 0x460;
    pub const PAGE: u32 = 0x462;
    pub const CRTC_PORT: u32 = 0x463;
    pub const CGA_MODE: u32 = 0x465;
    pub const CGA_COLOUR: u32 = 0x466;
    pub const RESUME: u32 = 0x467;
    pub const TICKS: u32 = 0x46C;
    pub const MIDNIGHT: u32 = 0x470;
    pub const BREAK: u32 = 0x471;
    pub const HARD_DISK_STATUS: u32 = 0x474;
    pub const HARD_DISKS: u32 = 0x475;
    pub const KEY_BUFFER: u32 = 0x480;
    pub const LAST_ROW: u32 = 0x484;
    pub const FONT_HEIGHT: u32 = 0x485;
    pub const VIDEO_CONTROL: u32 = 0x487;
    pub const VIDEO_SWITCHES: u32 = 0x488;
    pub const VIDEO_OPTIONS: u32 = 0x489;
    pub const TANDY_PAGES: u32 = 0x48A;
    pub const KEYBOARD_MODE: u32 = 0x496;
    pub const EVENT_FLAG: u32 = 0x498;
    pub const EVENT_COUNT: u32 = 0x49C;
    pub const EVENT_WAITING: u32 = 0x4A0;
}

use super::firmware::guest::Guest;
use super::firmware::rom::Entry;
use crate::cpu::x86::Seg;
use crate::machine::pc::port;
use crate::state::{State, Stream, sync_fields};

pub const CONVENTIONAL_KIB: u16 = 640;

/// A floppy drive, a coprocessor, a mouse, colour video in 80 columns, a game port and a printer port.
const FITTED: u16 = 0x5027;

const VECTORS: &[(u8, Entry)] = &[
    (0x06, Entry::InvalidOpcode),
    (0x08, Entry::TimerInterrupt),
    (0x09, Entry::KeyInterrupt),
    (0x0C, Entry::Overrun),
    (0x0D, Entry::Overrun),
    (0x10, Entry::Video),
    (0x11, Entry::Equipment),
    (0x12, Entry::MemorySize),
    (0x13, Entry::Disk),
    (0x14, Entry::Serial),
    (0x15, Entry::System),
    (0x16, Entry::Keyboard),
    (0x17, Entry::Printer),
    (0x18, Entry::Stopped),
    (0x19, Entry::Boot),
    (0x1A, Entry::Time),
    (0x1E, Entry::DisketteTable),
    (0x40, Entry::Disk),
    (0x70, Entry::ClockInterrupt),
    (0x71, Entry::RedirectedInterrupt),
    (0x74, Entry::MouseInterrupt),
];

/// What the self-test leaves in the chips.
#[rustfmt::skip]
const PORTS: &[(u16, &[u8])] = &[
    (port::PIC, &[0x11]), (port::PIC_MASK, &[0x08, 0x04, 0x01, 0xB8]),
    (port::SECOND_PIC, &[0x11]), (port::SECOND_PIC_MASK, &[0x70, 0x02, 0x01, 0xEC]),
    (port::TIMER_CONTROL, &[0x36, 0x54, 0xB6]), (port::TIMER_0, &[0, 0]), (port::TIMER_1, &[18]),
    (port::TIMER_2, &[0x33, 0x05]), (port::SPEAKER, &[0]),
    (port::DMA_RESET, &[0]), (port::SECOND_DMA_RESET, &[0]), 
    (port::KEYBOARD_CONTROL, &[0x60]), (port::KEYBOARD_DATA, &[0x45]), (port::FAST_GATE, &[0]),
];

#[derive(Default)]
pub struct Bios {
    pub video: video::Video,
    /// When INT 15h's wait ends, in microseconds.
    wait_until: u64,
    pub disk_changed: bool,
    pub pointer: pointer::Pointer,
}

impl State for Bios {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; video, wait_until, disk_changed, pointer @ 2);
    }
}

/// Sets the timer, the speaker, the interrupts and the sound card as the self-test leaves them.
pub fn calm_devices(g: &mut Guest) {
    for (port, bytes) in PORTS {
        for &byte in *bytes {
            g.out(*port, byte);
        }
    }
    for byte in [1, 0] {
        g.out(g.bus.config.blaster.base + (port::BLASTER_RESET - port::BLASTER), byte);
    }
}

impl Bios {
    pub fn power_on(&mut self, g: &mut Guest) {
        g.store(0, &[0; 0x600]);
        calm_devices(g);
        // The vectors that are left to programs stay 0, which is how they find a free one.
        for number in (0..0x60).chain(0x68..0x78) {
            let unclaimed = match number {
                0x08..0x10 => Entry::PicInterrupt,
                0x70.. => Entry::SecondPicInterrupt,
                _ => Entry::Return,
            };
            let entry = VECTORS.iter().find(|(known, _)| *known == number).map_or(unclaimed, |&(_, entry)| entry);
            g.connect(number, entry);
        }
        g.set_word(data::PRINTER_PORT, port::PRINTER_DATA);
        g.set_word(data::EQUIPMENT, FITTED);
        g.set_word(data::MEMORY_SIZE, CONVENTIONAL_KIB);
        g.bus.keyboard.enable_mouse(false);
        system::fill_cmos(g);
        keyboard::power_on(g);
        time::power_on(g);
        self.video.power_on(g);
        g.load_real(Seg::Ss, 0);
        g.set_sp(0x7C00);
    }
}
