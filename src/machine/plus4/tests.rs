use super::basic::tokens;
use crate::machine::input::Button;
use crate::media::cbm::disk::{Disk, Format};
use crate::media::cbm::tape::{self, Header};
use crate::media::listing::Listing;
use crate::testkit::{self, Player, Recording, test_rom};

pub fn start(listing: &str, options: &[(&str, &str)]) -> Player {
    Player::start("test.bas", listing, &[options, &[("quartet_machine", "plus4")]].concat())
}

/// What a listing prints before it ends.
pub fn run(listing: &str) -> Vec<String> {
    let mut player = start(listing, &[]);
    player.run_until_logged("exit:", 2000);
    let lines = player.console().into_iter().map(|line| line.trim_end().to_owned()).filter(|line| !line.is_empty());
    lines.skip_while(|line| line != "READY.").filter(|line| line != "READY.").collect()
}

pub fn screen(player: &mut Player) -> Vec<String> {
    let row =
        |codes: &[u8]| codes.iter().map(|&code| crate::media::cbm::petscii::glyph(code, false)).collect::<String>();
    player.ram()[0xC00..][..1000].chunks(40).map(|codes| row(codes).trim_end().replace('↑', "^")).collect()
}

fn program(listing: &str) -> Vec<u8> {
    tokens::program_file(&Listing::parse(listing.as_bytes()).unwrap()).unwrap()
}

/// Machine code at $2000, without a SYS line.
fn code(bytes: &[u8]) -> Vec<u8> {
    [&[0x00, 0x20], bytes].concat()
}

const SAY_HELLO: &[u8] = b"\x20\x4F\xFFHELLO\r\0\x60";

fn tap(file: &[u8]) -> Vec<u8> {
    let address = u16::from_le_bytes([file[0], file[1]]);
    tape::write_tap([&Header::build(tape::ABSOLUTE, address, address + file.len() as u16 - 2, b"GAME")[..], &file[2..]])
}

/// A program of one sector, in the first sector of the disk.
pub fn disk(format: Format, file: &[u8]) -> Vec<u8> {
    let mut image = Disk::blank(format, b"DISK");
    let directory = if format == Format::D81 { 0x61B00 } else { 0x16600 };
    image[..2 + file.len()].copy_from_slice(&[&[0, file.len() as u8 + 1], file].concat());
    image[directory + 2..][..19].copy_from_slice(&[&b"\x82\x01\0GAME"[..], &[0xA0; 12]].concat());
    image
}

fn cartridge_rom() -> Vec<u8> {
    // Started by BASIC after its banner, it prints by way of the KERNAL in the high ROM.
    [&b"\x4C\x0A\x80\0\0\0\x0CCBM\x8D\xD2\xFD"[..], SAY_HELLO].concat()
}

fn every_format() -> Vec<(&'static str, Vec<u8>)> {
    let hello = program("10 PRINT \"HELLO\":SCNCLR");
    let mut t64 = b"C64S tape image file".to_vec();
    t64.resize(96, 0);
    t64[34] = 1;
    t64[64..73].copy_from_slice(&[1, 0x82, 0x01, 0x10, 0, 0, 0, 0, 96]);
    let mut crt = b"PLUS4 CARTRIDGE \0\0\0\x40\x02".to_vec();
    crt.resize(64, 0);
    crt.extend(b"CHIP\0\0\0\x30\0\0\0\0\x80\0\0\x20".iter().chain(&cartridge_rom()).chain(&[0; 8]));
    let moved = |address: u16| {
        let mut file = hello.clone();
        (file[1], file[3]) = ((address >> 8) as u8, (address >> 8) as u8);
        file
    };
    vec![
        ("a.bas", b"10 print \"hello\":scnclr".to_vec()),
        ("a.prg", hello.clone()),
        ("high.prg", moved(0x4001)),
        ("code.prg", code(SAY_HELLO)),
        ("a.p00", [&b"C64File\0"[..], &[0; 18], &hello].concat()),
        ("a.t64", [&t64, &hello[2..]].concat()),
        ("a.tap", tap(&hello)),
        ("a.d64", disk(Format::D64 { tracks: 35 }, &hello)),
        ("a.d71", disk(Format::D71, &hello)),
        ("a.d81", disk(Format::D81, &code(SAY_HELLO))),
        ("a.crt", crt),
        ("a.bin", cartridge_rom()),
    ]
}

#[test]
fn every_format_starts_by_itself_within_30_frames() {
    for (name, bytes) in every_format() {
        let mut player = Player::start(name, bytes, &[]);
        assert!(player.run(30).console().contains(&"HELLO".into()), "{name}: {:?}", player.log(""));
    }
}

#[test]
fn damaged_files_are_refused_or_run() {
    every_format().iter().for_each(|(name, bytes)| testkit::assert_survives_damage(name, bytes, 12));
}

#[test]
fn random_code_and_forged_states_do_no_harm() {
    testkit::assert_survives_random_code("a.prg", 20, code);
    let busy =
        "10 GRAPHIC 2,1:OPEN 1,8,2,\"F,W\":DO:CIRCLE 1,99,99,50:PRINT#1,STR$(I):PAINT 1,99,99:SOUND 3,900,9:LOOP";
    testkit::assert_survives_forged_states(start(busy, &[]).run(150));
    testkit::assert_survives_forged_states(Player::start("game.prg", test_rom("plus4/game.prg"), &[]).run(40));
}

#[test]
fn recordings_of_a_tape_load() {
    // The leaders are cut short, to save time.
    let whole = tap(&code(SAY_HELLO));
    let runs = whole.chunk_by(|a, b| a == b).flat_map(|run| &run[..run.len().min(1000)]);
    let signal = tape::signal_of_tap(&runs.copied().collect::<Vec<_>>()).unwrap();
    for (index, recording) in Recording::VARIED.iter().enumerate() {
        let mut player = Player::start("a.wav", recording.of(&signal), &[]);
        assert!(player.run(30).console().contains(&"HELLO".into()), "recording {index}");
    }
}

#[test]
fn a_loader_of_its_own_hears_the_signal_that_follows() {
    // Motor on, then count the rising edges of the read line at $3000.
    let loader = b"\x78\xA9\x00\x85\x01\xA9\x10\x24\x01\xD0\xFC\x24\x01\xF0\xFC\xEE\x00\x30\xD0\xF3";
    let mut image = tap(&code(loader));
    image.truncate(image.len() - 2 * 0xC0);
    image.extend([0x40; 2 * 100]);
    assert!((100..=101).contains(&Player::start("a.tap", image, &[]).run(40).ram()[0x3000]));
}

#[test]
fn other_commodores_programs_are_refused_by_name() {
    let at = |address: u16, line: &str| {
        let mut file = program(line);
        (file[1], file[3]) = ((address >> 8) as u8, (address >> 8) as u8);
        file
    };
    for (name, bytes, machine) in [
        ("a.prg", at(0x0801, "10 SYS 2061"), "C64"),
        ("a.prg", at(0x1201, "10 PRINT"), "VIC-20"),
        ("a.prg", at(0x1001, "10 POKE 36879,8"), "VIC-20"),
        ("a.d64", disk(Format::D64 { tracks: 35 }, &at(0x0801, "10 SYS 2061")), "C64"),
        ("a.crt", b"C64 CARTRIDGE   ".to_vec(), "C64"),
        ("a.tap", b"C64-TAPE-RAW\x01\x01\0\0\0\0\0\0".to_vec(), "VIC-20"),
    ] {
        assert!(Player::refusal(name, bytes).contains(machine), "{name} for the {machine}");
    }
}

#[test]
fn a_looping_file_gives_a_load_error() {
    let mut image = disk(Format::D64 { tracks: 35 }, &code(&[]));
    image[..2].copy_from_slice(&[1, 0]);
    Player::start("a.d64", image, &[]).run_until_logged("exit: code=29", 60);
}

#[test]
fn a_program_loads_its_other_parts_from_its_folder() {
    let home = testkit::Home::new().with("games/a.prg", program("10 LOAD \"0:PART2\",8"));
    let mut player = home.with("games/part2.prg", program("10 PRINT \"HELLO\"")).load("a.prg", &[]).unwrap();
    player.run_until_logged("console: HELLO", 40);
}

#[test]
fn chrout_keeps_the_registers_and_leaves_interrupts_off() {
    let listing =
        "10 FOR I=0 TO 3:READ R:POKE 2034+I,R:NEXT:SYS 65490:PRINT PEEK(2034);PEEK(2035);PEEK(2036);PEEK(2037)AND 5";
    assert_eq!(run(&format!("{listing}:DATA 65,3,5,5")), ["A 65  3  5  4"]);
}

#[test]
fn the_port_has_no_bit_5() {
    assert_eq!(run("10 POKE 0,47:POKE 1,40:PRINT PEEK(0);PEEK(1)"), [" 15  200"]);
}

#[test]
fn unknown_rom_calls_are_reported() {
    Player::start("a.prg", code(b"\x20\x00\xB0\x60"), &[]).run_until_logged("unsupported: ROM routine at $B000", 30);
    start("10 OPEN 1,8,15,\"M-E\"+CHR$(0)+CHR$(208)", &[])
        .run_until_logged("unsupported: drive ROM routine at $D000", 30);
}

#[test]
fn the_key_scan_works_from_a_patched_copy_in_ram() {
    let copy = b"\x78\xA9\x00\x85\xD0\xA8\xA2\xDB\x86\xD1\xB1\xD0\x91\xD0\xC8\xD0\xF9\xE8\xE0\xE5\xD0\xF2";
    let patch = b"\xA9\x4C\x8D\x7D\xDB\xA9\x9A\x8D\x7E\xDB\xA9\xDB\x8D\x7F\xDB\x8D\x3F\xFF";
    let scan = b"\x20\x11\xDB\xAD\x13\xFF\x8D\x00\x30\xAD\x43\x05\x8D\x01\x30\x4C\x28\x20";
    let mut player = Player::start("a.prg", code(&[&copy[..], patch, scan].concat()), &[]);
    player.run(30).set_key("lshift", true, None).set_key("tab", true, None).run(10);
    assert_eq!((player.ram()[0x3001], player.ram()[0x3000]), (3, 0xD0));
    player.set_key("lshift", false, None).set_key("tab", false, None).run(5).type_text("s");
    assert_eq!(player.ram()[0x527], b'S');
}

#[test]
fn the_pad_is_in_both_ports_and_the_c16_repeats_its_ram() {
    let mut player = start(
        "10 POKE 28672,7:DO:A=JOY(1):B=JOY(2):LOOP UNTIL A*B:PRINT A;B;PEEK(12288)",
        &[("quartet_plus4_model", "c16")],
    );
    player.run(30).press(&[Button::Right, Button::B], 10);
    assert!(player.console().contains(&" 131  131  7 ".into()), "{:?}", player.console());
    assert!(player.console().contains(&" QUARTET BASIC V3.5 12277 BYTES FREE".into()));
}

#[test]
fn the_timing_tests_pass_in_both_regions() {
    for region in ["pal", "ntsc"] {
        let mut player = Player::start("hardware.prg", test_rom("plus4/hardware.prg"), &[("quartet_region", region)]);
        player.run_until_logged("exit:", 100);
        assert_eq!(player.console().iter().filter(|line| line.ends_with("PASS")).count(), 6, "{:?}", player.console());
    }
}

#[test]
fn the_game_plays_on_a_c16_and_replays() {
    let load = || Player::start("game.prg", test_rom("plus4/game.prg"), &[("quartet_plus4_model", "c16")]);
    let mut player = load();
    assert!(testkit::sound::peak(&player.run(100).sound) > 1000);
    player.press(&[Button::B], 4).run(60).press(&[Button::B], 4).press(&[Button::Down], 8).press(&[Button::Right], 130);
    let earth = &player.ram()[0xC00 + 6 * 40 + 17..][..4];
    assert!(earth[0] == b' ' && earth[3] == 0x40, "he has begun to dig: {earth:02X?}");
    player.assert_replays_in(&mut load(), 30);
}

#[test]
fn a_turbo_loader_starts_from_the_header_and_reads_a_block_by_the_kernal() {
    // Screen off, restore the vectors, read the block, and call it.
    let loader =
        b"\x20\x64\xE3\x20\x8A\xFF\xA9\x00\x85\xB2\xA9\x0A\x85\x9D\xA9\x20\x85\xB3\x85\x9E\x20\xF3\xE8\x4C\x00\x20";
    let mut header = Header::build(tape::ABSOLUTE, 0x0324, 0x0326, b"TURBO");
    header[22..][..loader.len()].copy_from_slice(loader);
    let image = tape::write_tap([&header[..], b"\x48\x03", &SAY_HELLO[..10]]);
    assert!(Player::start("a.tap", image, &[]).run(30).console().iter().any(|line| line.ends_with("HELLO")));
}

#[test]
fn a_file_that_overwrites_the_stop_vector_takes_over_with_the_rest_unread() {
    // It leads to $0265, which stores the file's next byte at $3000.
    let mut vectors = start("10 END", &[]).run(10).ram()[0x265..0x327].to_vec();
    vectors[..9].copy_from_slice(b"\x20\x8B\xEC\x8D\x00\x30\x4C\x6B\x02");
    let image = disk(Format::D64 { tracks: 35 }, &[b"\x65\x02", &vectors[..], b"\x02XY"].concat());
    assert_eq!(Player::start("a.d64", image, &[]).run(30).ram()[0x3000], b'X');
}

#[test]
fn the_roms_gaps_read_as_noise() {
    let copy = code(b"\xA2\x00\xBD\x00\xB0\x9D\x00\x30\xE8\xD0\xF7\x60");
    let values =
        std::collections::BTreeSet::from_iter(Player::start("a.prg", copy, &[]).run(30).ram()[0x3000..0x3100].to_vec());
    assert!(values.len() > 128, "{values:?}");
}

#[test]
fn a_program_that_types_its_next_command_has_not_ended() {
    let keys = "10 FOR I=1 TO 5:POKE 1318+I,ASC(MID$(\"G{$cf}20\"+CHR$(13),I)):NEXT:POKE 239,5:END\n20 A=1/0";
    start(keys, &[]).run_until_logged("exit: code=20", 60);
}

#[test]
fn a_split_screen_changes_mode_between_two_lines() {
    let mut player = start("10 GRAPHIC 2,1\n20 GOTO 20", &[]);
    for _ in 0..8 {
        let picture = player.run(13).picture();
        assert!(picture[190..210].iter().all(|row| row[100] == picture[100][100]));
    }
}

#[test]
fn closing_the_command_channel_with_the_carry_set_leaves_the_drive_alone() {
    let close = |carry| format!("OPEN 15,8,15:OPEN 2,8,2,\"#\":POKE 2034,15:POKE 2037,{carry}:SYS 65475");
    let ask = "OPEN 1,8,15,\"B-P 2 0\":PRINT DS";
    assert_eq!(run(&format!("10 {}\n20 {ask}", close(1))), [" 0"]);
    assert_eq!(run(&format!("10 {}\n20 {ask}", close(0))), [" 70"]);
}

#[test]
fn colour_keys_can_do_without_their_table_in_ram() {
    assert_eq!(run("10 POKE 277,1:PRINT CHR$(28)PEEK(1339);:POKE 2041,128:PRINT CHR$(28)PEEK(1339)"), [" 1  50"]);
}

#[test]
fn the_expansion_switches_ram_above_either_bound() {
    let look = |bits| format!("POKE 64790,{bits}:PRINT PEEK(12288)PEEK(20480);:POKE 64790,255");
    assert_eq!(run(&format!("10 POKE 12288,1:POKE 20480,2:{}:{}", look(252), look(255))), [" 1  0  1  2"]);
    // From below the lower bound, this counts up $3000 in bank 0 and copies it to $0700.
    let switch = b"\x78\xA9\x7C\x8D\x16\xFD\xEE\x00\x30\xAE\x00\x30\xA9\xFF\x8D\x16\xFD\x8E\x00\x07\x4C\x14\x06";
    let file = [&[0x00, 0x06], &switch[..]].concat();
    let mut player = Player::start("a.prg", &file, &[]);
    player.run(30).assert_replays_in(&mut Player::start("a.prg", &file, &[]), 5);
    assert_eq!((player.ram()[0x0700], player.ram()[0x3000]), (1, 0));
}

#[test]
fn the_sid_card_answers_a_program_that_looks_for_it() {
    let listing = "10 POKE 64851,0:POKE 64852,240:POKE 64850,1:FOR I=1 TO 9:NEXT:PRINT PEEK(64860)=255;PEEK(64896)";
    assert_eq!(run(listing), ["-1  255"]);
    start(listing, &[("quartet_plus4_sid", "disabled")]).run_until_logged("console:  0 ", 50);
}

#[test]
fn images_of_any_number_of_tracks_load_with_or_without_padding() {
    for (tracks, padding) in [(35, 128), (36, 0), (41, 640), (42, 0)] {
        let mut image = disk(Format::D64 { tracks }, &code(SAY_HELLO));
        image.resize(image.len() + padding, 0x1A);
        Player::start("a.d64", image, &[]).run_until_logged("console: HELLO", 50);
    }
}

#[test]
fn listings_name_keys_as_petcat_and_prg_studio_do() {
    let keys = ["arrow left", "sh asterisk", "SHIFT-*", "cm a", "CBM--", "ct b", "CBM-POUND", "f2", "cm +*2"];
    let listing = format!("10 PRINT {}", keys.map(|key| format!("ASC(\"{{{key}}}\")")).concat());
    assert_eq!(
        run(&listing).concat().split_whitespace().collect::<Vec<_>>().join(" "),
        "95 192 192 176 220 2 168 137 166"
    );
}

#[test]
fn the_1_mb_cartridge_switches_banks_at_fe00() {
    let mut crt = b"PLUS4 CARTRIDGE \0\0\0\x40\x02\0\0\x03".to_vec();
    crt.resize(64, 0);
    for bank in 0..2 {
        // Selects bank 1, and then prints its own number.
        let rom = [&cartridge_rom()[..13], b"\xA9\x01\x8D\x00\xFE\x20\x4F\xFFBANK ", &[b'0' + bank], b"\r\0\x60\0\0"]
            .concat();
        crt.extend([&b"CHIP\0\0\0\x30\0\0\0"[..], &[bank], b"\x80\0\0\x20", &rom].concat());
    }
    Player::start("a.crt", crt, &[]).run_until_logged("console: BANK 1", 50);
}
