//! The expected values are what the original ROMs give in openMSX.

use super::rig::{JAPANESE, Rig};
use super::rom::*;
use crate::cpu::z80::{Z80, flag};
use crate::machine::Machine;
use crate::machine::report::Event;
use crate::testkit::test_rom;

const SHIFT: u8 = 48;
const CTRL: u8 = 49;
const GRAPH: u8 = 50;
const CAPS: u8 = 51;
const CODE: u8 = 52;
const SPACE: u8 = 64;
const LEFT: u8 = 68;
const UP: u8 = 69;
const KEY_A: u8 = 22;

fn print(rig: &mut Rig, text: &str) {
    for byte in text.bytes() {
        rig.call(CHPUT, [u16::from(byte) << 8, 0, 0, 0]);
    }
}

fn typed(rig: &mut Rig) -> Vec<u8> {
    let g = &mut rig.guest();
    let bytes = (KEYBUF..g.word(PUTPNT)).map(|address| g.peek(address)).collect();
    g.set_word(PUTPNT, KEYBUF);
    bytes
}

#[test]
fn the_hardware_tests_find_what_they_find_in_openmsx() {
    for (settings, frame) in [(&[][..], "frame 007F"), (&[JAPANESE], "frame 006A")] {
        let mut rig = Rig::new(settings, Some(test_rom("msx/hardware.rom")));
        rig.frames(60);
        let found = [frame, "fifth sprite C500", "collision 2000", "read ahead 1133", "psg A51F", "slots 5AF3", "done"];
        assert_eq!(rig.screen(), found);
    }
}

#[test]
fn routines_take_the_originals_time() {
    let mut rig = Rig::idle(&[]);
    for (entry, registers, original) in [
        (CHGMOD, [0x000, 0, 0, 0], 1_042_306),
        (CLS, [0x040, 0, 0, 0], 63_567),
        (CHPUT, [0x4100, 0, 0, 0], 1_191),
        (POSIT, [0, 0, 0, 0x0118], 4_953),
        (CHPUT, [0x0A00, 0, 0, 0], 127_266),
        (CHGMOD, [0x100, 0, 0, 0], 1_054_025),
        (CLRSPR, [0, 0, 0, 0], 155_320),
        (CHGMOD, [0x300, 0, 0, 0], 150_325),
        (CHGMOD, [0x200, 0, 0, 0], 847_812),
        (GRPPRT, [0x2000, 0, 0, 0], 29_731),
        (MAPXYC, [0, 20, 30, 0], 292),
        (NSETCX, [0, 0, 0, 200], 13_772),
        (WRTVDP, [0, 0xF407, 0, 0], 141),
        (RDVRM, [0, 0, 0, 0], 155),
        (WRTVRM, [0, 0, 0, 0], 186),
        (FILVRM, [0, 1001, 0, 0], 65_194),
        (LDIRMV, [0, 1001, 0xD000, 0], 57_195),
        (LDIRVM, [0, 1001, 0, 0xD000], 57_168),
        (CALATR, [0x300, 0, 0, 0], 93),
        (WRTPSG, [0x100, 0, 0, 0], 84),
        (BEEP, [0, 0, 0, 0], 146_408),
        (CHSNS, [0, 0, 0, 0], 225),
        (GTSTCK, [0, 0, 0, 0], 214),
        (GTSTCK, [0x100, 0, 0, 0], 298),
        (GTTRIG, [0, 0, 0, 0], 163),
        (GTTRIG, [0x100, 0, 0, 0], 324),
        (SNSMAT, [0x800, 0, 0, 0], 86),
    ] {
        let time = rig.call(entry, registers);
        assert!(time.abs_diff(original) * 20 <= original, "{entry:04X} takes {time}, not {original}");
    }
}

#[test]
fn the_slot_routines_take_the_originals_time_for_each_slot_and_page() {
    let mut rig = Rig::idle(&[]);
    for (entry, least, pages) in [(RDSLT, 364, 0..3), (WRSLT, 351, 0..3), (ENASLT, 287, 1..2)] {
        for (slot, page) in (0..4).flat_map(|slot| pages.clone().map(move |page| (slot, page))) {
            let time = rig.call(entry, [slot << 8, 0, 0, page << 14]);
            let original = u64::from(least + 22 * slot + 26 * page);
            assert!(time.abs_diff(original) <= 2, "{entry:04X} takes {time} for slot {slot}, page {page}");
        }
    }
}

#[test]
fn calslt_leaves_the_originals_flags_in_the_other_register_set() {
    const RSLREG: u16 = 0x0138;
    const RET: u8 = 0xC9;
    let mut rig = Rig::idle(&[]);
    rig.guest().poke(0xA000, RET);
    for (slot, address, flags) in [(0, RSLREG, 0x54), (3, 0xA000, 0x14)] {
        (rig.msx.cpu.iy, rig.msx.cpu.ix) = (slot << 8, address);
        rig.call(CALSLT, [0; 4]);
        assert_eq!(rig.msx.cpu.alternate[0] as u8, flags);
    }
}

/// The time that the next interrupt takes, and how far it moves R.
fn next_interrupt(rig: &mut Rig) -> (u64, u8) {
    let msx = &mut rig.msx;
    let end = msx.bus.vdp.frame_times().end;
    while msx.cpu.pc != KEYINT {
        msx.run_until(msx.cpu.now + 1);
    }
    let (start, r) = (msx.cpu.now, msx.cpu.r());
    while msx.cpu.pc < 0x4000 || msx.cpu.pc >= H_KEYI {
        msx.run_until(msx.cpu.now + 1);
    }
    let measured = (msx.cpu.now - start, msx.cpu.r().wrapping_sub(r) & 0x7F);
    msx.run_until(end);
    msx.bus.end_frame(end, &mut Vec::new());
    measured
}

#[test]
fn a_waiting_key_shortens_the_interrupt_as_much_as_the_originals() {
    let mut rig = Rig::idle(&[]);
    rig.guest().poke(REPCNT, 10);
    let (usual, _) = next_interrupt(&mut rig);
    super::keyboard::put(&mut rig.guest(), b'1');
    assert_eq!(next_interrupt(&mut rig).0, usual - 53);
}

#[test]
fn the_interrupt_takes_the_originals_time_and_moves_r_as_far() {
    for (settings, original) in
        [(&[JAPANESE][..], [(871, 88), (871, 88), (5248, 62)]), (&[], [(4047, 58), (4047, 58), (5248, 62)])]
    {
        let mut rig = Rig::idle(settings);
        let mut measured = [(); 3].map(|()| next_interrupt(&mut rig));
        measured.sort_unstable();
        for ((time, r), (original_time, original_r)) in measured.into_iter().zip(original) {
            assert!(time.abs_diff(original_time) * 50 < original_time && r == original_r, "{measured:?}");
        }
    }
}

#[test]
fn a_cartridge_is_started_with_the_originals_registers() {
    let mut cartridge = vec![0; 0x4000];
    cartridge[..4].copy_from_slice(b"AB\x10\x40");
    cartridge[0x10..0x12].copy_from_slice(&[0x18, 0xFE]);
    let mut rig = Rig::new(&[], Some(&cartridge));
    rig.frames(10);
    let cpu = &rig.msx.cpu;
    assert_eq!((cpu.a, cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy >> 8), (1, 1, 0x4010, 0x4004, 0x4010, 1));
    assert_eq!((cpu.sp, cpu.iff1), (0xF08E, false));
    assert_eq!(rig.guest().bytes(RG0SAV), [0x00, 0xE0, 0x06, 0x80, 0x00, 0x36, 0x07, 0x04]);
}

#[test]
fn the_terminal_wraps_and_obeys_escape_sequences() {
    let mut rig = Rig::idle(&[]);
    print(&mut rig, "one\ttwo\r\n0123456789012345678901234567890\x1BY#%x\x01\x41\x1BY  \x1BLtop");
    assert_eq!(rig.screen(), ["top", "one     two", "01234567890123456789012345678", "90", "     x☺"]);
    print(&mut rig, "\x1BY\"%\x1BJ\x1BH\x1BM");
    assert_eq!(rig.screen(), ["one     two", "01234"]);
}

#[test]
fn keys_type_what_the_originals_type() {
    let mut rig = Rig::idle(&[]);
    for keys in [&[KEY_A][..], &[SHIFT, 2], &[CTRL, KEY_A], &[GRAPH, 0], &[CODE, KEY_A], &[SHIFT, 21], &[KEY_A]] {
        rig.press(keys);
    }
    assert_eq!(typed(&mut rig), b"a@\x01\x01\x49\x84\xA0");
    let mut rig = Rig::idle(&[JAPANESE]);
    for keys in [&[SHIFT, 2][..], &[CODE], &[3], &[CAPS], &[3], &[CODE], &[KEY_A], &[SHIFT, KEY_A], &[53]] {
        rig.press(keys);
    }
    assert_eq!(typed(&mut rig), b"\"\x91\xB1Aacolor ");
}

#[test]
fn cursor_keys_give_a_direction() {
    let mut rig = Rig::idle(&[]);
    for key in [LEFT, UP, SPACE] {
        rig.msx.key(key, true);
    }
    rig.call(GTSTCK, [0; 4]);
    assert_eq!(rig.msx.cpu.a, 8);
    rig.call(GTTRIG, [0; 4]);
    assert_eq!(rig.msx.cpu.a, 0xFF);
}

#[test]
fn getypr_tells_the_four_types_apart() {
    let mut rig = Rig::idle(&[]);
    for (size, flags) in [(2, 0x85), (3, 0x45), (4, 0x01), (8, 0x04)] {
        rig.guest().poke(VALTYP, size);
        rig.call(GETYPR, [0; 4]);
        assert_eq!(rig.msx.cpu.f & (flag::SIGN | flag::ZERO | flag::PARITY | flag::CARRY), flags);
    }
}

#[test]
fn a_copy_of_the_roms_start_in_ram_works_as_the_rom_does() {
    let mut rig = Rig::idle(&[]);
    let g = &mut rig.guest();
    let copy: [u8; 0x178E] = g.bytes(0);
    g.bus.memory.show_ram_in_page_0();
    g.fill(0, 0x4000, 0x76);
    g.set_bytes(0, &copy);
    g.set_bytes(0x2000, b"RAM");
    let before = g.word(JIFFY);
    rig.call(CHGMOD, [0x0200, 0, 0, 0]);
    rig.call(LDIRVM, [0, 3, 0x0100, 0x2000]);
    let g = &mut rig.guest();
    g.write_vdp(1, g.peek(RG1SAV) | 0x20);
    rig.msx.key(KEY_A, true);
    rig.frames(10);
    assert_eq!(rig.msx.bus.vram(0)[0x100..0x103], *b"RAM");
    assert_eq!(typed(&mut rig), b"a");
    assert!(rig.guest().word(JIFFY) >= before + 9);
}

#[test]
fn a_game_may_call_the_interrupt_handler_but_not_run_through_empty_memory() {
    let crashes = |code: &[u8]| {
        let mut cartridge = [&b"AB\x10\x40\0\0\0\0\0\0\0\0\0\0\0\0"[..], code].concat();
        cartridge.resize(0x4000, 0xFF);
        let mut rig = Rig::new(&[], Some(&cartridge));
        rig.frames(160);
        rig.events.iter().any(|event| matches!(event, Event::Crash(..)))
    };
    assert!(!crashes(b"\xFF\x18\xFD"));
    assert!(crashes(b""));
}

#[test]
fn plotting_a_pixel_clears_carry() {
    const SETC: u16 = 0x0120;
    let mut rig = Rig::idle(&[]);
    rig.call(CHGMOD, [0x0200, 0, 0, 0]);
    rig.call(SETC, [flag::CARRY.into(), 0, 0, 0]);
    assert!(!rig.msx.cpu.flag(flag::CARRY));
}

#[test]
fn a_call_into_empty_rom_is_reported() {
    let mut rig = Rig::idle(&[]);
    rig.call(0x1A00, [0; 4]);
    assert!(matches!(&rig.msx.report().events[..], [Event::Unsupported(what)] if what.contains("1A0")));
}

/// What is reported when the program runs `code`, as far as its first instruction in the ROM.
fn reported_after(code: &[u8]) -> Vec<Event> {
    let mut rig = Rig::idle(&[]);
    rig.guest().set_bytes(0xC000, code);
    (rig.msx.cpu, rig.msx.cpu.now) = (Z80::default(), rig.msx.cpu.now);
    (rig.msx.cpu.pc, rig.msx.cpu.sp) = (0xC000, 0xF000);
    while rig.msx.cpu.pc >= 0xC000 {
        rig.msx.run_until(rig.msx.cpu.now + 1);
    }
    super::strays::report(&mut rig.msx.bus);
    std::mem::take(&mut rig.msx.report().events)
}

#[test]
fn a_jump_into_the_middle_of_a_routine_or_into_the_font_is_reported() {
    for (code, address) in [
        (&[0xCD, 0x40, 0x0C][..], "0C40"),   // call 0C40h
        (&[0xC3, 0x00, 0x1D], "1D00"),       // jp 1D00h
        (&[0x21, 0xD0, 0x02, 0xE9], "02D0"), // ld hl,02D0h; jp (hl)
    ] {
        assert!(
            matches!(&reported_after(code)[..], [Event::Unsupported(what)] if what.ends_with(address)),
            "{address}"
        );
    }
}

#[test]
fn the_known_entries_and_where_the_jump_table_leads_are_not_reported() {
    for entry in [CHPUT, 0x0C4F, 0x0D02, 0x07CD, 0x144F, 0x1477, 0x2C50, 0x4058] {
        let [low, high] = entry.to_le_bytes();
        assert!(reported_after(&[0xCD, low, high]).is_empty(), "{entry:04X}");
    }
    let through_the_table = [0x2A, CHPUT as u8 + 1, 0, 0xE9]; // ld hl,(CHPUT + 1); jp (hl)
    assert!(reported_after(&through_the_table).is_empty());
}
