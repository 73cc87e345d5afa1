//! The expected values are those that the original MSX2+ BIOS was seen to leave.

use super::*;
use crate::machine::input::MouseButtons;
use crate::machine::msx::firmware::rig::Rig;

const EXTROM: u16 = 0x015F;
const NWRVRM: u16 = 0x0177;

fn in_mode(mode: u8) -> Rig {
    let mut rig = Rig::idle(&[("quartet_msx_model", "msx2plus"), ("quartet_msx_mouse", "port1")]);
    rig.call(CHGMOD, [u16::from(mode) << 8, 0, 0, 0]);
    rig
}

fn sub_rom(rig: &mut Rig, entry: u16, registers: [u16; 4]) {
    rig.msx.cpu.ix = entry;
    rig.call(EXTROM, registers);
}

/// Registers 0 and 2 to 6, 9 and 11.
fn registers(rig: &mut Rig) -> [u8; 8] {
    [0, 2, 3, 4, 5, 6, 9, 11].map(|register| rig.guest().peek(super::super::guest::vdp_copy(register).unwrap()))
}

fn vram<const N: usize>(rig: &mut Rig, address: u32) -> [u8; N] {
    std::array::from_fn(|offset| rig.guest().vpeek(address + offset as u32))
}

#[test]
fn each_mode_has_its_registers_paper_and_hidden_sprites() {
    let modes = [
        (4, [0x04, 0x06, 0xFF, 0x03, 0x3F, 0x07, 0x02, 0], 0x00, 0x1E00),
        (5, [0x06, 0x1F, 0x80, 0x00, 0xEF, 0x0F, 0x82, 0], 0x44, 0x7600),
        (6, [0x08, 0x1F, 0x80, 0x00, 0xEF, 0x0F, 0x82, 0], 0x00, 0x7600),
        (7, [0x0A, 0x1F, 0x80, 0x00, 0xF7, 0x1E, 0x82, 1], 0x44, 0xFA00),
        (8, [0x0E, 0x1F, 0x80, 0x00, 0xF7, 0x1E, 0x82, 1], 0x04, 0xFA00),
    ];
    for (mode, expected, paper, attributes) in modes {
        let rig = &mut in_mode(mode);
        assert_eq!((registers(rig), vram(rig, 0x1001)), (expected, [paper]), "SCREEN {mode}");
        assert_eq!((vram(rig, attributes - 1), vram(rig, attributes + 0x7E)), ([15, 217], [31, 15]), "SCREEN {mode}");
    }
}

#[test]
fn a_width_above_40_gives_80_columns() {
    let rig = &mut in_mode(1);
    rig.guest().poke(LINL40, 80);
    rig.call(INITXT, [0; 4]);
    for &byte in b"\nA".iter() {
        _ = rig.call(CHPUT, [u16::from(byte) << 8, 0, 0, 0]);
    }
    assert_eq!((&registers(rig)[..4], vram(rig, 80)), (&[0x04, 0x03, 0x27, 0x02][..], *b"A"));
}

#[test]
fn pages_move_what_is_shown_and_what_the_new_entries_reach() {
    let rig = &mut in_mode(5);
    rig.guest().set_bytes(DPPAGE, &[3, 2]);
    sub_rom(rig, 0x013D, [0; 4]);
    assert_eq!(registers(rig), [0x06, 0x7F, 0x80, 0x00, 0xEF, 0x3F, 0x82, 3]);
    rig.call(NWRVRM, [0x1200, 0, 0, 0xC123]);
    rig.call(WRTVRM, [0x3400, 0, 0, 0x4123]);
    rig.call(FILVRM, [0x5600, 0x101, 0, 0x4000]);
    rig.call(LDIRVM, [0, 2, 0x0010, CHKRAM]);
    let found = [0x1C123, 0x123, 0x14100, 0x14101, 0x10010].map(|address| vram::<1>(rig, address)[0]);
    assert_eq!(found, [0x12, 0x34, 0x56, 0, 0xF3]);
}

#[test]
fn the_palette_is_kept_in_video_ram() {
    let rig = &mut in_mode(8);
    sub_rom(rig, 0x0141, [0; 4]);
    sub_rom(rig, 0x014D, [0x1200, 0, 0x0304, 0]);
    sub_rom(rig, 0x0149, [0x0300, 0, 0, 0]);
    assert_eq!((vram(rig, 0xFA84), rig.msx.cpu.bc), ([0x11, 6, 0x12, 4], 0x1204));
}

#[test]
fn the_sub_rom_passes_calls_on_and_serves_interrupts_while_it_waits() {
    let rig = &mut in_mode(5);
    sub_rom(rig, 0x00FD, [0x0100, 0, 0, 0]);
    assert_eq!(rig.msx.cpu.hl, 0x7604);
    // CLRSPR by EXTROM, then a loop.
    let g = &mut rig.guest();
    g.write_vdp(1, 0x60);
    g.set_bytes(0xC100, b"\xDD\x21\xF5\x00\xCD\x5F\x01\x18\xFE");
    g.set_word(JIFFY, 0);
    g.cpu.pc = 0xC100;
    rig.frames(5);
    assert!(rig.guest().word(JIFFY) >= 5 && rig.msx.cpu.pc == 0xC107 && rig.events.is_empty());
}

#[test]
fn blocks_go_to_an_array_and_back_with_a_logical_operation() {
    let rig = &mut in_mode(5);
    let mut transfer = |entry, words: [u16; 6], argument, operation| {
        rig.guest().vpoke(0, 0x12);
        rig.guest().vpoke(1, 0x03);
        rig.guest()
            .set_bytes(0xF562, &[words.map(u16::to_le_bytes).as_flattened(), &[0, argument, operation]].concat());
        sub_rom(rig, entry, [0, 0, 0, 0xF562]);
    };
    transfer(0x0199, [0, 0, 0xD000, 0, 3, 2], 0, 0);
    transfer(0x0195, [0xD000, 0, 3, 10, 0, 0], 4, 8);
    transfer(0x0191, [1, 0, 0, 20, 3, 1], 0, 3);
    assert_eq!(rig.guest().bytes(0xD000), [3, 0, 2, 0, 0x12, 0x04, 0x44]);
    assert_eq!((vram(rig, 10 * 128), vram(rig, 20 * 128)), ([0x44, 0x21], [0x64, 0x74]));
}

#[test]
fn the_clock_and_the_mouse_can_be_read() {
    let rig = &mut in_mode(1);
    sub_rom(rig, 0x01F9, [0x0700, 0x31, 0, 0]);
    sub_rom(rig, 0x01F5, [0, 0x31, 0, 0]);
    assert_eq!(rig.msx.cpu.a, 7);
    (rig.controls.mouse_motion, rig.controls.mouse_buttons) = ([5, -2], MouseButtons::empty());
    rig.frames(1);
    let read = [12, 13, 14].map(|number| {
        rig.call(GTPAD, [number << 8, 0, 0, 0]);
        rig.msx.cpu.a as i8
    });
    assert_eq!(read, [-1, 5, -2]);
}
