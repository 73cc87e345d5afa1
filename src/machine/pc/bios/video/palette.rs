//! INT 10h, functions 0Bh and 10h: the palette and the DAC.

use super::catch_up;
use super::modes::Layout;
use super::screen::Screen;
use crate::chip::vga::attribute::{BLINK, COLOUR_SELECT, MODE, OVERSCAN, PAGES_OF_16};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::bios::data;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::port;

// Function 10h's subfunctions, in AL.
const SET_REGISTER: u8 = 0x00;
const SET_BORDER: u8 = 0x01;
const SET_REGISTERS: u8 = 0x02;
const SET_BLINKING: u8 = 0x03;
const GET_REGISTER: u8 = 0x07;
const GET_BORDER: u8 = 0x08;
const GET_REGISTERS: u8 = 0x09;
const SET_COLOUR: u8 = 0x10;
const SET_COLOURS: u8 = 0x12;
const SET_PAGING: u8 = 0x13;
const GET_COLOUR: u8 = 0x15;
const GET_COLOURS: u8 = 0x17;
const SET_MASK: u8 = 0x18;
const GET_MASK: u8 = 0x19;
const GET_PAGING: u8 = 0x1A;
const MAKE_GREY: u8 = 0x1B;

pub fn set_cga(g: &mut Guest) {
    let (old, choice, layout) = (g.byte(data::CGA_COLOUR), g.bl(), Screen::shown(g).layout);
    let new = if g.bh() == 0 { old & 0xE0 | choice & 0x1F } else { old & !0x20 | (choice & 1) << 5 };
    g.set_byte(data::CGA_COLOUR, new);
    if let Some(card) = &mut g.bus.old_card {
        super::old_cards::set_colour(card, new, layout);
    } else if layout == Layout::CgaColour {
        g.out(port::CGA_COLOUR, new);
    } else if g.bh() == 0 && layout != Layout::Text {
        g.bus.vga.registers.attribute[0] = choice & 7 | (choice & 8) << 1;
    }
}

pub fn service(g: &mut Guest) {
    catch_up(g);
    let (table, [low, high], count) = (g.at(Seg::Es, Reg::Dx), g.bx().to_le_bytes(), usize::from(g.cx()).min(256));
    let colours = (0..count).map(|n| (usize::from(low) + n) % 256);
    let mut registers = g.bus.vga.registers.attribute;
    let paged_by_16 = registers[MODE] & PAGES_OF_16 != 0;
    match g.al() {
        SET_REGISTER if usize::from(low) < registers.len() => registers[usize::from(low)] = high,
        SET_BORDER => registers[OVERSCAN] = high,
        SET_REGISTERS => {
            registers[..16].copy_from_slice(&g.array::<16>(table));
            registers[OVERSCAN] = g.byte(table + 16);
        }
        SET_BLINKING => {
            registers[MODE] = registers[MODE] & !BLINK | ((low & 1) * BLINK);
            g.set_byte(data::CGA_MODE, g.byte(data::CGA_MODE) & !0x20 | (low & 1) << 5);
        }
        GET_REGISTER => g.set_bh(*registers.get(usize::from(low)).unwrap_or(&0)),
        GET_BORDER => g.set_bh(registers[OVERSCAN]),
        GET_REGISTERS => g.store(table, &[&registers[..16], &[registers[OVERSCAN]]].concat()),
        SET_COLOUR => g.bus.vga.dac.colours[usize::from(low)] = g.bus.vga.dac.fit([g.dh(), g.ch(), g.cl()]),
        SET_COLOURS => {
            for (at, colour) in (table..).step_by(3).zip(colours) {
                g.bus.vga.dac.colours[colour] = g.bus.vga.dac.fit(g.array(at));
            }
            g.stall(8 * count as u32);
        }
        SET_PAGING if low == 0 => registers[MODE] = registers[MODE] & !PAGES_OF_16 | ((high & 1) * PAGES_OF_16),
        SET_PAGING => registers[COLOUR_SELECT] = if paged_by_16 { high & 15 } else { (high & 3) << 2 },
        GET_COLOUR => {
            let [red, green, blue] = g.bus.vga.dac.colours[usize::from(low)];
            g.set_dh(red);
            g.set_ch(green);
            g.set_cl(blue);
        }
        GET_COLOURS => g.store(table, &colours.flat_map(|colour| g.bus.vga.dac.colours[colour]).collect::<Vec<_>>()),
        SET_MASK => g.bus.vga.dac.mask = low,
        GET_MASK => g.set_bx(g.bus.vga.dac.mask.into()),
        GET_PAGING => g.set_bx(u16::from_le_bytes([
            paged_by_16.into(),
            registers[COLOUR_SELECT] >> if paged_by_16 { 0 } else { 2 },
        ])),
        MAKE_GREY => {
            for colour in colours {
                let [red, green, blue] = g.bus.vga.dac.colours[colour].map(u32::from);
                g.bus.vga.dac.colours[colour] = [((30 * red + 59 * green + 11 * blue + 50) / 100) as u8; 3];
            }
        }
        _ => g.unanswered(0x10),
    }
    g.bus.vga.registers.attribute = registers;
}
