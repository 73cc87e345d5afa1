//! The whole machine, through a session.

use crate::machine::Machine;
use crate::machine::debug::Watcher;
use crate::machine::input::Button;
use crate::media::fm7::{Label, d77, file_system, t77, tape};
use crate::testkit::sound::pitch;
use crate::testkit::{self, Player, Recording, test_rom};

const FM7: &[(&str, &str)] = &[("quartet_machine", "fm7")];
const ORIGIN: u16 = 0x6000;
const RESULTS: usize = 0x6100;

fn code_file(name: &[u8], code: &[u8]) -> Vec<u8> {
    let (length, origin) = ((code.len() as u16).to_be_bytes(), ORIGIN.to_be_bytes());
    let contents = [&[0][..], &length, &origin, code, &[0xFF, 0, 0], &origin].concat();
    tape::file(Label::new(name, Label::MACHINE_CODE, false), &contents)
}

fn image(bytes: &[u8]) -> Vec<u8> {
    t77::encode(&tape::modulate(bytes))
}

fn run_code(code: &[u8], frames: usize) -> Player {
    let mut player = Player::start("code.t77", image(&code_file(b"CODE", code)), &[]);
    player.run(frames);
    player
}

fn hardware_results() -> Player {
    run_code(test_rom("fm7/hardware.bin"), 150)
}

fn painter() -> &'static [u8] {
    test_rom("fm7/painter.2d")
}

#[test]
fn the_board_behaves_as_programs_expect() {
    let results = hardware_results().ram()[RESULTS..][..16].to_vec();
    let names = ["shared RAM without a halt", "RAM under the ROM", "palette", "timer ticks in 100 ms"];
    assert_eq!(
        names.iter().zip(&results).collect::<Vec<_>>(),
        names.iter().zip(&[0xFF, 0x5A, 0xF5, 49]).collect::<Vec<_>>()
    );
    assert_eq!(results[4..6], [0xF7, 0x02], "the FM card's timer B");
    assert_eq!(results[6..9], [0, 10, 2], "BIOS statuses: SUBIN, no disk, no such request");
}

/// While anything watches, every round of a waiting loop is run.
struct Onlooker;

impl Watcher for Onlooker {
    fn before_instruction(&mut self, _: &mut dyn Machine) {}
}

#[test]
fn leaving_out_the_rounds_that_wait_for_the_sub_cpu_changes_nothing() {
    let set_direct_page: &[u8] = b"\x86\xFD\x1F\x8B";
    let halt = b"\x86\x80\x97\x05\x96\x05\x2A\xFC";
    let print_and_count = b"\xCC\x03\x02\xFD\xFC\x82\xCC\x41\x42\xFD\xFC\x84\x0F\x05\x7C\x61\x00";
    let mut code = set_direct_page.to_vec();
    for look in [&b"\x96\x05"[..], b"\xD6\x05", b"\x0D\x05", b"\xB6\xFD\x05", b"\xF6\xFD\x05", b"\x7D\xFD\x05"] {
        let branch_back = [0x2B, (look.len() as u8 + 2).wrapping_neg()];
        code.extend([look, &branch_back, halt, print_and_count].concat());
    }
    code.extend([&[0x7E][..], &ORIGIN.to_be_bytes()].concat());
    let [fast, slow] = [false, true].map(|watched| {
        let mut player = run_code(&code, 100);
        if watched {
            player.session.set_watcher(Box::new(Onlooker));
        }
        let before = player.ram()[RESULTS];
        let output = player.output(10);
        assert!(player.ram()[RESULTS].wrapping_sub(before) >= 6, "each kind of loop has waited");
        (output, player.save_state())
    });
    assert!(fast == slow);
}

#[test]
fn only_exact_video_ram_needs_the_access_flag() {
    let tape = image(&code_file(b"CODE", test_rom("fm7/hardware.bin")));
    for (value, held) in [("exact", [1, 0]), ("tolerant", [1, 1])] {
        let mut player = Player::start("code.t77", &tape, &[("quartet_fm7_video_ram", value)]);
        assert_eq!(player.run(150).ram()[RESULTS + 9..][..2], held);
    }
}

#[test]
fn the_pad_is_the_printer_ports_stick_once_a_program_reads_that() {
    let listing = "10 S=0:FOR I=0 TO 5:POKE &HFD01,255-2^I:IF (PEEK(&HFD02) AND 8)=0 THEN S=S+2^I\n\
        20 NEXT:POKE &H6100,S:IF INKEY$<>\"\" THEN POKE &H6101,1\n30 GOTO 10\n";
    let mut player = Player::start("stick.bas", listing, FM7);
    assert_eq!(player.run(200).ram()[RESULTS], 0);
    for (buttons, lines) in [([Button::Right, Button::B], 0x21), ([Button::Up, Button::A], 0x14)] {
        player.input.pads[0].0 = buttons.iter().map(|&button| 1 << button as u16).sum();
        assert_eq!(player.run(60).ram()[RESULTS..][..2], [lines, 0]);
    }
}

#[test]
fn the_speed_switch_slows_the_main_cpu_and_shows_in_its_port() {
    // LDA $FD00, STA $6102; then count in X, which is stored at $6100.
    let code = [0xB6, 0xFD, 0x00, 0xB7, 0x61, 0x02, 0x30, 0x01, 0xBF, 0x61, 0x00, 0x20, 0xF9];
    let [(fast, fast_bit), (slow, slow_bit)] = ["fm7", "fm8"].map(|speed| {
        let mut player = Player::start("code.t77", image(&code_file(b"CODE", &code)), &[("quartet_fm7_speed", speed)]);
        let count = |player: &mut Player| u16::from_be_bytes(*player.ram()[RESULTS..].first_chunk().unwrap());
        let before = count(player.run(200));
        (f64::from(count(player.run(10)).wrapping_sub(before)), player.ram()[RESULTS + 2] & 1)
    });
    assert!((slow / fast - 0.6).abs() < 0.02, "{slow} against {fast}");
    assert_eq!([fast_bit, slow_bit], [1, 0]);
}

#[test]
fn a_boot_sector_finds_the_vectors_that_basic_leaves() {
    // Points IRQ's stub at the ROM's handler and the timer's hook at an INC, and enables the timer.
    let code = [
        0x86, 0x7E, 0xB7, 0x01, 0xDD, 0xCC, 0xD2, 0xFC, 0xFD, 0x01, 0xDE, 0xCC, 0x01, 0x1A, 0xFD, 0x05, 0xE0, 0x86,
        0x04, 0xB7, 0xFD, 0x02, 0x1C, 0xEF, 0x20, 0xFE, 0x7C, 0x61, 0x00, 0x39,
    ];
    let mut disk = vec![0; d77::PLAIN_SIZE];
    disk[..code.len()].copy_from_slice(&code);
    let mut player = Player::start("timer.2d", disk, &[]);
    let before = player.run(30).ram()[RESULTS];
    assert!((81..=82).contains(&player.run(10).ram()[RESULTS].wrapping_sub(before)));
}

#[test]
fn bare_machine_code_runs_as_a_loadm_file_or_as_s_records() {
    // LDA #$2A, STA $6100, RTS, at $7F00 over BASIC's stack, after a byte of data.
    let loadm = b"\0\0\x01\x7E\x00\x55\0\0\x06\x7F\x00\x86\x2A\xB7\x61\x00\x39\xFF\0\0\x7F\x00\x1A";
    let records = "\u{FEFF}S1047E005528\r\n\r\nS1097F00862AB761003976\r\nS9037F007D\r\n\x1A";
    for (name, file) in [("a.bin", &loadm[..]), ("a.srec", records.as_bytes())] {
        let ram = Player::start(name, file, &[]).run(150).ram().to_vec();
        assert_eq!([ram[0x7E00], ram[RESULTS]], [0x55, 0x2A]);
        testkit::assert_survives_damage(name, file, 2);
    }
    assert!(Player::refusal("a.s19", records.replace("76", "77")).contains("line 3 is no S-record"));
}

#[test]
fn print_at_draws_kanji_without_a_rom_file() {
    let mut player = Player::start("kanji.bas", "10 CLS:PRINT@(80,100),&H3441\n20 GOTO 20\n", FM7);
    let planes = player.run(200).video_ram();
    let drawn: Vec<u8> = (100..116).flat_map(|line| [planes[80 * line + 10], planes[80 * line + 11]]).collect();
    assert_eq!(drawn, crate::font::kanji::full_width(0x34, 0x41).as_flattened());
}

#[test]
fn a_loader_of_its_own_hears_the_real_signal() {
    // Motor on; count the changes of level in 65536 looks, 1.1 s.
    let listen = [
        0x86, 0x42, 0xB7, 0xFD, 0x00, 0x8E, 0, 0, 0xCE, 0, 0, 0x5F, 0xB6, 0xFD, 0x02, 0x34, 0x04, 0x1F, 0x89, 0xA8,
        0xE0, 0x2A, 0x02, 0x33, 0x41, 0x30, 0x1F, 0x26, 0xEF, 0xFF, 0x61, 0x00, 0x39,
    ];
    let mut player = Player::start("own.t77", image(&[code_file(b"OWN", &listen), vec![0xFF; 400]].concat()), &[]);
    let changes = u16::from_be_bytes(*player.run(200).ram()[RESULTS..].first_chunk().unwrap());
    let seconds = 65_536.0 * 34.0 / 1_792_000.0;
    let expected = seconds * 22.0 / (20.0 * 432e-6 + 2.0 * 230e-6);
    assert!((f64::from(changes) / expected - 1.0).abs() < 0.03, "{changes} changes, not {expected}");
}

#[test]
fn a_recording_loads_to_its_address_within_five_seconds() {
    let code: Vec<u8> = [0x39].into_iter().chain((0..3000).map(|n| (n * 7) as u8)).collect();
    let recording = Recording::VARIED[1].of(&tape::modulate(&code_file(b"LONG", &code)));
    let mut player = Player::start("tape.wav", recording, &[]);
    assert_eq!(player.run(60).ram()[ORIGIN.into()..][..code.len()], code);
    assert!(player.log("content: ")[0].starts_with("machine=fm7"));
}

#[test]
fn a_boot_sector_uploads_its_own_sub_program_which_the_pad_steers() {
    for (name, disk) in [("painter.2d", painter().to_vec()), ("painter.d88", d77::from_plain(painter()))] {
        let mut player = Player::start(name, disk, &[]);
        let width = |player: &mut Player| player.picture()[100].iter().filter(|&&pixel| pixel == 0xFFFF00).count();
        assert_eq!(width(player.run(90)), 8);
        let painted = width(player.press(&[Button::Right], 30).run(4));
        assert!(painted > 80, "{painted}");
        assert_eq!(width(player.run(30)), painted, "the stop key follows the release");
    }
}

#[test]
fn the_fm_card_sounds_and_reads_the_joystick() {
    let program = "10 READ R,V:IF R<0 THEN 30\n20 GOSUB 50:POKE &HFD16,V:POKE &HFD15,2:POKE &HFD15,0:GOTO 10\n\
        30 R=14:GOSUB 50:POKE &HFD15,9\n40 POKE &H6100,PEEK(&HFD16):GOTO 40\n\
        50 POKE &HFD16,R:POKE &HFD15,3:POKE &HFD15,0:RETURN\n\
        60 DATA 46,0,60,1,92,31,164,38,160,154,40,128,15,47,-1,0";
    let mut player = Player::start("fm.bas", program, FM7);
    player.run(90).input.pads[0].0 = 1 << Button::Left as u16 | 1 << Button::B as u16;
    assert_eq!(player.run(30).ram()[RESULTS], !0x14);
    assert!((pitch(&player.sound) - 440.1).abs() < 0.5, "{}", pitch(&player.sound));
}

#[test]
fn software_for_the_fm77av_says_so() {
    let player = run_code(&[0x86, 0x40, 0xB7, 0xFD, 0x12, 0x39], 60);
    assert_eq!(player.log("unsupported: "), ["the FM77AV's 4096 colours"]);
}

#[test]
fn a_call_to_a_routine_that_we_lack_is_named_and_returns() {
    let mut player = run_code(&[0xBD, 0xA1, 0x23, 0x7C, 0x61, 0x00, 0x39], 60);
    assert_eq!((player.log("unsupported: "), player.ram()[RESULTS]), (vec!["F-BASIC ROM routine at $A123".into()], 1));
}

/// Sends a command through the BIOS's SUBIN. Its status is then at $6009, and shared RAM at $6010.
fn run_command(command: &[u8]) -> Player {
    let subin = [0x8E, 0x60, 0x08, 0xAD, 0x9F, 0xFB, 0xFA, 0x39, 17, 0, 0x60, 0x10, 0, 0x50, 0, 0x50, 0, 0];
    run_code(&[&subin, command].concat(), 60)
}

#[test]
fn the_monitor_changes_colours_and_refuses_as_the_original_does() {
    let dot = [0, 100, 0, 100];
    assert_eq!(run_command(&[&[0x1A][..], &dot, &dot, &[2, 0, 2, 0, 4]].concat()).picture()[100][100], 0xFF0000);
    assert_eq!(run_command(&[&[0x1E][..], &dot, &dot, &[0, 1, 3, 0, 0, 0]].concat()).ram()[0x6009], 0x40);
}

#[test]
fn a_sub_program_can_call_the_monitors_dot_address() {
    // LDX #$53; LDY #$110; JSR $E3DC; STU $D3C0; STB $D3C2; RTS. The original gives the same.
    let sub = [0x8E, 0, 0x53, 0x10, 0x8E, 1, 0x10, 0xBD, 0xE3, 0xDC, 0xFF, 0xD3, 0xC0, 0xF7, 0xD3, 0xC2, 0x39];
    let mut player = run_command(&[&b"\x3FYAMAUCHI\x93\xD3\x8F\x90"[..], &sub].concat());
    assert_eq!(player.ram()[0x6050..][..3], [0x05, 0x0A, 0x10]);
}

#[test]
fn a_sub_program_can_look_a_command_up_and_call_it() {
    // LINE's parameters lie in the keyword's place. LDD #100; STD $D38B; CLR $D38D finish them, and LDX $E07D; JSR [,X]
    // calls the first routine of the second group. The original draws the same, and refuses function 9 alike.
    let steps = b"\x92\xD3\x8E\x93\xD3\x92\x90\xCC\x00\x64\xFD\xD3\x8B\x7F\xD3\x8D\xBE\xE0\x7D\xAD\x94\x39";
    let line = |function: u8| run_command(&[&[0x3F, 2, function, 0, 0, 0, 0, 0, 100][..], steps].concat());
    assert_eq!(line(0).picture()[90][90], 0xFF0000);
    assert_eq!(line(9).ram()[0x6009], 0x40);
}

#[test]
fn a_wait_for_busy_ends_with_the_next_attention() {
    // With the clock's midnight a second away: LDA $FD05; BPL back; INC $6100; RTS.
    let listing = "10 CLEAR 300,&H5FFF:FOR I=0 TO 8:READ A:POKE &H6000+I,A:NEXT:POKE &H6100,0:TIME$=\"23:59:59\"\n\
        20 FOR I=1 TO 100:NEXT:EXEC &H6000\n30 DATA &HB6,&HFD,5,&H2A,&HFB,&H7C,&H61,0,&H39\n";
    let mut player = Player::start("wait.bas", listing, FM7);
    assert_eq!(player.run(50).ram()[RESULTS], 0);
    assert_eq!(player.run(150).ram()[RESULTS], 1);
}

#[test]
fn erasing_shows_reverse_ink_and_only_the_whole_screen_takes_a_new_background() {
    let colours = |program: &str| {
        let picture = Player::start("a.bas", format!("1 {program}\n2 GOTO 2"), FM7).run(90).picture();
        [10, 100, 190].map(|y| picture[y][600])
    };
    assert_eq!(colours("CONSOLE 5,10:COLOR 11:CLS 1"), [0, 0xFF00FF, 0]);
    assert_eq!(colours("CONSOLE 5,10:COLOR 7,2:CLS 3"), [0; 3]);
    assert_eq!(colours("COLOR 7,2:CLS"), [0xFF0000; 3]);
}

#[test]
fn other_computers_disks_and_cut_images_are_refused() {
    let mut pc88 = vec![0; d77::PLAIN_SIZE];
    pc88[..12].copy_from_slice(&[0xF3, 0x31, 0x00, 0xC0, 0xCD, 0x9A, 0x36, 0xD3, 0x31, 0xC3, 0x00, 0xC1]);
    assert!(Player::refusal("pc88.d88", d77::from_plain(&pc88)).contains("for another computer"));
    let mut high_density = d77::from_plain(painter());
    high_density[0x1B] = 0x20;
    assert!(Player::refusal("pc98.d88", high_density).contains("2HD"));
    assert!(Player::refusal("cut.d77", &d77::from_plain(painter())[..70_000]).contains("cut short"));
    assert!(Player::refusal("silent.t77", t77::SIGNATURE).contains("no file on the tape"));
}

#[test]
fn every_kind_of_content_replays_from_a_state() {
    let disk = d77::from_plain(painter());
    for (name, bytes) in [
        ("a.bas", test_rom("fm7/game.bas")),
        ("a.d77", &disk),
        ("a.t77", &image(&code_file(b"H", test_rom("fm7/hardware.bin")))),
    ] {
        for frames in [3, 25] {
            Player::start(name, bytes, &[]).run(frames).assert_replays_in(&mut Player::start(name, bytes, &[]), 40);
        }
    }
}

#[test]
fn damaged_files_forged_states_and_random_code_do_no_harm() {
    testkit::assert_survives_damage("a.t77", &image(&code_file(b"H", test_rom("fm7/hardware.bin"))), 40);
    testkit::assert_survives_damage("a.d77", &d77::from_plain(painter()), 20);
    testkit::assert_survives_damage("a.2d", &file_system::blank(), 20);
    testkit::assert_survives_damage("a.bas", test_rom("fm7/game.bas"), 60);
    testkit::assert_survives_random_code("a.t77", 60, |code| image(&code_file(b"R", code)));
    testkit::assert_survives_random_code("a.t77", 60, |code| {
        let lines = code.chunks(30).zip(1..).flat_map(|(text, n)| [&[1, 1, 0, n][..], text, &[0]].concat());
        image(&tape::file(
            Label::new(b"R", Label::BASIC, false),
            &[0xFF; 3].into_iter().chain(lines).collect::<Vec<_>>(),
        ))
    });
    testkit::assert_survives_forged_states(&mut hardware_results());
    testkit::assert_survives_forged_states(Player::start("a.bas", test_rom("fm7/game.bas"), &[]).run(70));
}
