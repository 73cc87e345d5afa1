//! The board: slots, mappers, ports and the cassette.

use super::cartridge::Mapper;
use super::firmware::rig::Rig;
use super::firmware::rom::{PPI_SLOTS, TAPIN, TAPION, TAPOON, TAPOUT};
use super::*;
use crate::cpu::z80::{Bus as _, flag};
use crate::machine::input::MouseButtons;
use crate::media::{Medium, cas, signal};
use crate::testkit::sound::amplitude_at;
use crate::testkit::{
    Player, assert_survives_damage, assert_survives_forged_states, assert_survives_random_code, test_rom,
};

/// A machine with the cartridge in pages 1 and 2, each of whose bytes is the number of its 8K bank.
fn banked(mapper: &str, banks: u8) -> Rig {
    let rom: Vec<u8> = (0..banks).flat_map(|bank| [bank; 0x2000]).collect();
    let mut rig = Rig::new(&[(config::MAPPER, mapper)], Some(&rom));
    rig.guest().output(PPI_SLOTS, 0b1101_0100);
    rig
}

fn windows(rig: &Rig) -> [u8; 4] {
    [0x4000, 0x6000, 0x8000, 0xA000].map(|address| rig.msx.bus.peek(address))
}

#[test]
fn each_mapper_switches_banks_at_its_own_addresses() {
    let cases = [
        ("konami", [0x4000, 0x6000, 0x8123, 0xA000], [0, 1, 2, 3], [0, 5, 6, 7]),
        ("konami_scc", [0x5000, 0x77FF, 0x8000, 0xB000], [0, 1, 2, 3], [4, 5, 2, 7]),
        ("ascii8", [0x6000, 0x6800, 0x7000, 0x7FFF], [0; 4], [4, 5, 6, 7]),
        ("ascii16", [0x6000, 0x6800, 0x77FF, 0x7800], [0, 1, 0, 1], [8, 9, 12, 13]),
        ("ascii16x", [0xA000, 0x4000, 0xB000, 0x8000], [0, 1, 0, 1], [8, 9, 12, 13]),
        ("neo8", [0x6000, 0x6800, 0xB000, 0x7800], [0; 4], [4, 5, 6, 7]),
        ("neo16", [0x6000, 0x6800, 0x7000, 0x7800], [0, 1, 0, 1], [8, 9, 12, 13]),
        ("rtype", [0x8000, 0x7000, 0x9000, 0xA000], [46, 47, 0, 1], [46, 47, 10, 11]),
        ("rom8000", [0x6000, 0x7000, 0x8000, 0xA000], [0xFF, 0xFF, 0, 1], [0xFF, 0xFF, 0, 1]),
    ];
    for (mapper, registers, before, after) in cases {
        let mut rig = banked(mapper, 48);
        assert_eq!(windows(&rig), before, "{mapper}");
        (4..).zip(registers).for_each(|(bank, address)| rig.msx.bus.poke(address, bank));
        assert_eq!(windows(&rig), after, "{mapper}");
        assert_eq!(Mapper::named(mapper).map(Mapper::name), Some(mapper));
    }
}

#[test]
fn a_bank_beyond_the_rom_is_a_mirror_until_something_is_saved_there() {
    let mut rig = banked("ascii8", 16);
    rig.msx.bus.poke(0x7000, 0x11);
    assert_eq!(rig.msx.bus.peek(0x8000), 1);
    rig.msx.bus.poke(0x8000, 0x42);
    assert_eq!([rig.msx.bus.peek(0x8000), rig.msx.bus.peek(0x8001)], [0x42, 0xFF]);

    let mut next_day = banked("ascii8", 16);
    next_day.msx.memory(Region::Battery).unwrap().copy_from_slice(rig.msx.memory(Region::Battery).unwrap());
    next_day.frames(1);
    next_day.guest().output(PPI_SLOTS, 0b1101_0100);
    next_day.msx.bus.poke(0x6800, 0x11);
    assert_eq!(next_day.msx.bus.peek(0x6000), 0x42);
}

#[test]
fn the_scc_appears_with_bank_63_and_the_sound_cartridge_has_ram_and_a_plus_mode() {
    let mut rig = banked("konami_scc", 16);
    [(0x9000, 0x3F), (0x9801, 0x77)].into_iter().for_each(|(address, value)| rig.msx.bus.poke(address, value));
    assert_eq!([0x97FF, 0x9F01].map(|address| rig.msx.bus.peek(address)), [15, 0x77]);

    let mut rig = Rig::new(&[(config::MODEL, "msx2")], None);
    rig.guest().output(PPI_SLOTS, 0b1101_0100);
    let writes = [(0x4000, 1), (0xBFFE, 0x01), (0x4001, 2), (0xBFFE, 0x20), (0xB000, 0x80), (0xB880, 3)];
    writes.into_iter().for_each(|(address, value)| rig.msx.bus.poke(address, value));
    assert_eq!([0x4000, 0x4001, 0xB880].map(|address| rig.msx.bus.peek(address)), [0xFF, 2, 3]);
}

#[test]
fn the_msx2_has_subslots_and_a_memory_mapper() {
    let mut rig = Rig::new(&[(config::MODEL, "msx2")], None);
    let g = &mut rig.guest();
    g.output(PPI_SLOTS, 0xFC);
    g.poke(0xFFFF, 0b0000_1100);
    assert_eq!((g.peek(0xFFFF), g.bytes(0x4018)), (0b1111_0011, *b"APRLOPLL"));
    g.poke(0xFFFE, 0x42);
    g.output(0xFE, 0x10);
    assert_eq!((g.peek(0xBFFE), g.peek(0xBFFF), g.input(0xFE)), (0x42, 0xFF, 0xF0));
    assert_eq!(rig.msx.memory(Region::Ram).unwrap()[0xFFFE], 0x42);
}

fn read_port(rig: &mut Rig, outputs: u8) -> u8 {
    let g = &mut rig.guest();
    g.write_psg(15, outputs);
    g.output(0xA0, 14);
    g.input(0xA2) & 0x3F
}

#[test]
fn both_joysticks_and_the_mouse_are_read_through_the_psg() {
    let mut rig = Rig::idle(&[]);
    rig.controls.joysticks = [Joystick::UP | Joystick::FIRE2, Joystick::LEFT];
    rig.frames(1);
    assert_eq!([0x0F, 0x4F].map(|outputs| read_port(&mut rig, outputs)), [0x1E, 0x3B]);

    let mut rig = Rig::idle(&[(config::MOUSE, "port2")]);
    (rig.controls.mouse_motion, rig.controls.mouse_buttons) = ([3, -18], MouseButtons::LEFT);
    rig.frames(1);
    assert_eq!([0x6F, 0x4F, 0x6F, 0x4F].map(|outputs| read_port(&mut rig, outputs)), [0x2F, 0x2D, 0x21, 0x22]);
}

fn with_tape(blocks: &[&[u8]]) -> Rig {
    let mut rig = Rig::new(&[], None);
    rig.frames(30);
    let shelf = rig.msx.shelf();
    shelf.add(Medium::new(Kind::Tape, signal::FORMAT, "tape", cas::modulate(blocks.iter().copied(), 1200)));
    shelf.insert(0);
    rig
}

/// A, or `None` if the routine set carry.
fn call(rig: &mut Rig, entry: u16, a: u8) -> Option<u8> {
    rig.call(entry, [u16::from(a) << 8, 0, 0, 0]);
    (!rig.msx.cpu.flag(flag::CARRY)).then_some(rig.msx.cpu.a)
}

fn read_block(rig: &mut Rig) -> Option<Vec<u8>> {
    call(rig, TAPION, 0).map(|_| std::iter::from_fn(|| call(rig, TAPIN, 0)).collect())
}

#[test]
fn reading_goes_from_the_inserted_tape_to_the_latest_saves_and_then_starts_over() {
    let header = b"\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0SCORES";
    let mut rig = with_tape(&[b"game"]);
    for block in [&header[..], b"old", header, b"new"] {
        call(&mut rig, TAPOON, 0).unwrap();
        block.iter().for_each(|&byte| _ = call(&mut rig, TAPOUT, byte).unwrap());
    }
    assert_eq!(Vec::from_iter(std::iter::from_fn(|| read_block(&mut rig))), [&b"game"[..], header, b"new"]);
    assert_eq!(read_block(&mut rig).unwrap(), b"game");
    let [("cas", tape)] = &rig.msx.exports()[..] else { panic!("the saves should be one tape") };
    assert_eq!(Vec::from_iter(cas::blocks(tape).map(|(start, _)| start)), [8, 32]);
}

#[test]
fn the_cassette_port_carries_the_signal_on_from_an_instant_read_while_the_motor_runs() {
    let mut rig = with_tape(&[&[1; 3], &[2; 3]]);
    read_block(&mut rig);
    let (start, bus) = (rig.msx.cpu.now, &mut rig.msx.bus);
    bus.output(0xA0, 14, start);
    let mut flips = |from: u64| {
        let levels: Vec<_> =
            (0..CLOCK_HZ / 10).step_by(50).map(|time| bus.input(0xA2, start + from + time) >> 7).collect();
        levels.windows(2).filter(|pair| pair[0] != pair[1]).count()
    };
    // The gap, and then the next leader's 2400 Hz.
    assert_eq!((flips(CLOCK_HZ / 10), flips(CLOCK_HZ).abs_diff(480) <= 1), (0, true));
}

#[test]
fn the_trial_takes_the_model_that_a_cartridge_uses_and_not_that_of_its_dead_code() {
    for (mode, model) in [(2, "msx1"), (5, "msx2")] {
        // CHGMOD and a loop, and then a write to a V9958's register that is never reached.
        let mut rom =
            [&b"AB\x10\x40"[..], &[0; 12], &[0x3E, mode, 0xCD, 0x5F, 0x00, 0x18, 0xFE], b"\x01\x1A\x00\xCD\x47\x00"]
                .concat();
        rom.resize(0x4000, 0);
        assert!(Player::start("x.rom", rom, &[]).log("content: ")[0].contains(&format!("model={model} ")));
    }
}

#[test]
fn only_a_programs_own_reads_show_that_the_joystick_is_in_use() {
    let mut rig = Rig::idle(&[]);
    rig.frames(40);
    call(&mut rig, super::firmware::rom::GTTRIG, 1);
    assert!(!rig.msx.reads_joystick());
    read_port(&mut rig, 0x0F);
    assert!(rig.msx.reads_joystick());
}

#[test]
fn every_sound_chip_is_heard_and_replays_from_a_state() {
    let [mut player, mut fresh] =
        [(); 2].map(|()| Player::start("x.rom", test_rom("msx/chips.rom"), &[(config::MODEL, "msx2")]));
    player.run(10);
    for (chip, frames_later, hz) in [("PSG", 0, 440.4), ("SCC", 86, 440.4), ("YM2413", 214, 436.9)] {
        player.run(frames_later).run(10);
        assert!(amplitude_at(&player.sound, hz) > 500.0, "{chip}");
    }
    player.assert_replays_in(&mut fresh, 60);
    assert_survives_forged_states(&mut player);
}

#[test]
fn a_state_from_the_middle_of_a_vdp_command_replays() {
    // SCREEN 5; then HMMM over all of video RAM, which takes most of a second.
    let code = b"AB\x10\x40\0\0\0\0\0\0\0\0\0\0\0\0\x3E\x05\xCD\x5F\x00\xF3\x3E\x20\xD3\x99\x3E\x91\xD3\x99\x21\x28\x40\x01\x9B\x0F\xED\xB3\x18\xFE";
    let mut rom = [&code[..], &[0, 0, 200, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xD0]].concat();
    rom.resize(0x4000, 0);
    let [mut player, mut fresh] = [(); 2].map(|()| Player::start("x.rom", &rom, &[]));
    let before = player.run(20).video_ram().to_vec();
    player.assert_replays_in(&mut fresh, 30);
    assert!(player.video_ram() != before);
    assert_survives_forged_states(&mut player);
}

#[test]
fn damaged_files_are_refused_or_run() {
    let header = b"\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0LOOP  ";
    let program = b"\x00\x90\x01\x90\x00\x90\x18\xFE";
    assert_survives_damage("x.rom", test_rom("msx/chips.rom"), 10);
    assert_survives_damage("x.cas", &[&cas::MARKER[..], header, &cas::MARKER, program].concat(), 30);
    assert_survives_damage("x.bin", &[&[0xFE][..], program].concat(), 30);
}

#[test]
fn random_code_harms_nothing() {
    // Calls into the BIOS, the sub-ROM and the BDOS, and port accesses, with whatever the registers hold.
    let wild = |code: &[u8]| -> Vec<u8> {
        let step = |&[kind, a, b, c, d]: &[u8; 5]| match kind % 8 {
            0 => [0x01, a, b, 0x11, c, d, 0x00],
            1 => [0x21, a, b, 0x3E, c, 0x00, 0x00],
            2 => [0x3E, b, 0xCD, 0x41 + a % 12 * 3, 0x00, 0x00, 0x00],
            3 => [0xDD, 0x21, (a % 96) << 2 | 1, a / 192, 0xCD, 0x5F, 0x01],
            4 => [0x0E, 0x0C + a % 0x25, 0xCD, 0x7D, 0xF3, 0x00, 0x00],
            5 => [0x3E, a, 0xD3, 0x99, 0x3E, b | 0x80, 0x00],
            6 => [0xD3, 0x99, 0x3E, a, 0x32, b, 0xF3 + c % 10],
            _ => [
                0x3E,
                a,
                0xD3,
                [0x7C, 0x7D, 0x98, 0x9A, 0x9B, 0xA0, 0xA1, 0xAA, 0xB4, 0xB5][usize::from(b % 10)],
                0,
                0,
                0,
            ],
        };
        code.as_chunks().0.iter().flat_map(step).collect()
    };
    assert_survives_random_code("x.mx2", 60, |code| [&b"AB\x04\x40"[..], code, &[0; 0x1FFC - 2048]].concat());
    assert_survives_random_code("x.com", 200, |code| [&b"\x0E\x19\xCD\x05\x00".repeat(4)[..], &wild(code)].concat());
    assert_survives_random_code("x.mx2", 200, |code| {
        let mut rom = [&b"AB\x10\x40"[..], &[0; 12], b"\x3E\xC9\x32\x7D\xF3", &wild(code)].concat();
        rom.resize(0x4000, 0);
        rom
    });
}

#[test]
fn what_the_printer_is_sent_is_exported_as_text() {
    let mut rig = Rig::new(&[], None);
    rig.frames(30);
    rig.type_text("LPRINT CHR$(130);\r");
    call(&mut rig, super::firmware::rom::LPTOUT, b'A').unwrap();
    assert_eq!(rig.msx.exports(), [("txt", "éA".into())]);
}

#[test]
fn a_signal_written_to_the_cassette_port_is_recorded() {
    for short in [373, 746] {
        let mut rig = Rig::new(&[], None);
        let frame = |byte: u16| (0..11).map(move |bit| (byte << 1 | 0x600) >> bit & 1 != 0);
        let mut time = 0;
        for is_one in std::iter::repeat_n(true, 500).chain([0x00, 0xA5, 0xFF].into_iter().flat_map(frame)) {
            for level in [0x00, 0x20].repeat(1 + usize::from(is_one)) {
                rig.msx.bus.output(0xAA, level, time);
                time += if is_one { short } else { 2 * short };
            }
        }
        assert_eq!(rig.msx.exports(), [("cas", [&cas::MARKER[..], &[0x00, 0xA5, 0xFF]].concat())]);
    }
}
