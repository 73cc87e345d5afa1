//! Cartridges that have more than a mapper, as their games see them.

use super::tests_of_add_ons::cartridge;
use crate::machine::Region;
use crate::testkit::Player;
use crate::testkit::sound::pitch;

const RESULTS: u16 = 0xC100;

fn write(address: u16, value: u8) -> Vec<u8> {
    [&[0x3E, value, 0x32][..], &address.to_le_bytes()].concat()
}

/// Copies a byte to one of the results.
fn read(address: u16, result: u16) -> Vec<u8> {
    [&[0x3A][..], &address.to_le_bytes(), &[0x32], &(RESULTS + result).to_le_bytes()].concat()
}

/// A cartridge that runs `steps` from RAM, with itself in the two middle pages.
fn running_from_ram(steps: &[Vec<u8>]) -> Vec<u8> {
    let start = b"\xF3\x3E\xD4\xD3\xA8\x21\x23\x40\x11\x00\xC0\x01\x00\x01\xED\xB0\xC3\x00\xC0";
    cartridge(&[&start[..], &steps.concat()].concat())
}

fn start(mapper: &str, rom: &[u8]) -> Player {
    Player::start("game.rom", rom, &[("quartet_msx_mapper", mapper)])
}

fn results(player: &mut Player) -> [u8; 3] {
    *player.run(60).ram()[RESULTS.into()..].first_chunk().unwrap()
}

#[test]
fn doolys_register_exchanges_the_low_data_lines() {
    let rom =
        running_from_ram(&[write(0x5000, 4), read(0x4000, 0), read(0x4001, 1), write(0x5000, 0), read(0x4000, 2)]);
    assert_eq!(results(&mut start("dooly", &rom)), [0b0100_0010, 0b0100_0100, b'A']);
}

#[test]
fn inks_flash_chip_names_its_maker_until_it_is_reset() {
    let autoselect = [write(0x4555, 0xAA), write(0x42AA, 0x55), write(0x4555, 0x90)].concat();
    let code = running_from_ram(&[autoselect, read(0x4000, 0), read(0x4001, 1), write(0x4000, 0xF0), read(0x4000, 2)]);
    assert_eq!(results(&mut start("ink", &[vec![0; 0x4000], code].concat())), [0x01, 0xA4, b'A']);
}

#[test]
fn game_master_2_is_known_by_its_mark_and_keeps_both_pages_of_its_ram() {
    let look =
        [write(0x8000, 0x10), read(0x8005, 0), write(0x8000, 0x30), read(0x9005, 1), write(0x8000, 9), read(0x8000, 2)];
    let save = [write(0xA000, 0x10), write(0xB005, 11), write(0xA000, 0x30), write(0xB005, 22), write(0xA005, 0)];
    let mut rom = running_from_ram(&[look.concat(), save.concat()]);
    rom.resize(128 << 10, 0);
    rom[9 * 0x2000] = 99;
    // The mark is LD E,C and LD E,D, which do no harm, and the code that is copied begins two bytes later for it.
    rom.splice(0x10..0x10, *b"YZ");
    rom[0x18] += 2;
    rom.drain(0x1000..0x1002);
    let mut player = Player::start("game.rom", &rom, &[]);
    assert_eq!(results(&mut player), [0xFF, 0xFF, 99]);
    let mut later = Player::start("game.rom", &rom, &[]);
    later.session.memory(Region::Battery).unwrap().copy_from_slice(player.session.memory(Region::Battery).unwrap());
    assert_eq!(results(&mut later), [11, 22, 99]);
}

#[test]
fn a_dac_plays_what_is_written_to_it() {
    for (mapper, dac) in [("majutsushi", 0x5000), ("synthesizer", 0x4000)] {
        // Each half takes 22 T-states and a DJNZ of 256 rounds, which is 3579, and the jump back takes 13.
        let wait = vec![0x10, 0xFE];
        let rom = running_from_ram(&[write(dac, 0xC0), wait.clone(), write(dac, 0x40), wait, vec![0x18, 0xF0]]);
        let hz = pitch(&start(mapper, &rom).run(60).run(30).sound);
        assert!((hz - 3_579_545.0 / 7215.0).abs() < 1.0, "{mapper}: {hz}");
    }
}
