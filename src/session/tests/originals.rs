//! The paths that serve original ROMs, driven by a few instructions of our own that are given an original's CRC32.

use crate::machine::msx::disk::survey::AUTOEXEC_BAS;
use crate::machine::msx::disk::{DOUBLE_SIDED, blank_image};
use crate::machine::plus4::firmware::rom::{DEFAULT_CHROUT, KEY_COUNT, KEY_QUEUE, MAIN_LOOP, OUTPUT_DEVICE};
use crate::media::fat::{Attributes, Fat, ROOT, Stamp};
use crate::testkit::{Home, Player, test_rom};

const MSX_50_HZ: u32 = 0xA317_E6B4;
const MSX_60_HZ: u32 = 0x0711_35E0;
const MSX_DISK: u32 = 0xCA33_07D3;

/// `size` bytes of `filler` with these pieces of code in them, and four bytes in the middle that give it this CRC32.
fn stand_in(size: usize, filler: u8, code: &[(usize, &[u8])], crc32: u32) -> Vec<u8> {
    const POLYNOMIAL: u32 = 0xEDB8_8320;
    let mut rom = vec![filler; size];
    for &(offset, bytes) in code {
        rom[offset..][..bytes.len()].copy_from_slice(bytes);
    }
    let middle = size / 2;
    rom[middle..][..4].fill(0);
    // The register is run backwards, from the wanted result to the four bytes.
    let mut register = !crc32;
    for &byte in rom[middle..].iter().rev() {
        for _ in 0..8 {
            register = if register >> 31 == 1 { (register ^ POLYNOMIAL) << 1 | 1 } else { register << 1 };
        }
        register ^= u32::from(byte);
    }
    let patch = register ^ !crc32fast::hash(&rom[..middle]);
    rom[middle..][..4].copy_from_slice(&patch.to_le_bytes());
    rom
}

/// Prints the name in the tape's first header.
fn msx_rom(crc32: u32) -> Vec<u8> {
    #[rustfmt::skip]
    const PROGRAM: &[u8] = &[
        0x3E, 0xF0, 0xD3, 0xA8, 0x31, 0x00, 0xF0,                   // RAM in pages 2 and 3, and a stack
        0x3E, 0xC9, 0x32, 0xA4, 0xFD,                               // RET in H.CHPU
        0xCD, 0xE1, 0x00,                                           // TAPION
        0x06, 10, 0xC5, 0xCD, 0xE4, 0x00, 0xC1, 0x10, 0xF9,         // TAPIN, past the file's type
        0x06, 6, 0xC5, 0xCD, 0xE4, 0x00, 0xCD, 0xA4, 0xFD, 0xC1, 0x10, 0xF6, // TAPIN and H.CHPU
        0x3E, b'\n', 0xCD, 0xA4, 0xFD, 0x18, 0xFE,
    ];
    let region = if crc32 == MSX_50_HZ { 0x80 } else { 0 };
    stand_in(0x8000, 0, &[(0, &[0xF3, 0xC3, 0x00, 0x10]), (0x2B, &[region]), (0x1000, PROGRAM)], crc32)
}

fn msx_tape() -> Vec<u8> {
    const BLOCK: &[u8] = b"\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74";
    [BLOCK, &[0xEA; 10], b"LETTER", BLOCK, b"10 END\r\n", &[0x1A; 248]].concat()
}

fn runs_originals(player: &Player) -> bool {
    player.log("content: ")[0].contains("firmware=original")
}

#[test]
fn an_original_msx_reads_the_tape_at_once_and_its_output_is_logged() {
    let home = Home::new().with("system/any.rom", msx_rom(MSX_50_HZ)).with("games/x.cas", msx_tape());
    let mut player = home.load("x.cas", &[]).unwrap();
    assert!(runs_originals(&player));
    assert_eq!(player.run(5).console(), ["LETTER"]);
    assert!(!runs_originals(&home.load("x.cas", &[("quartet_firmware", "builtin")]).unwrap()));
}

#[test]
fn a_state_of_the_originals_needs_them_whatever_the_options_say() {
    let home = Home::new().with("system/any.rom", msx_rom(MSX_50_HZ)).with("games/x.cas", msx_tape());
    let mut built_in = home.load("x.cas", &[("quartet_firmware", "builtin")]).unwrap();
    let mut player = home.load("x.cas", &[]).unwrap();
    player.run(5).assert_replays_in(&mut built_in, 5);

    let mut without = Player::start("x.cas", msx_tape(), &[]);
    assert!(!without.session.load_state(&player.save_state(), crate::session::Purpose::Keep));
    assert!(without.log("refused: ")[0].contains("ROM"), "{:?}", without.log(""));
}

#[test]
fn a_disk_that_the_original_msx_cannot_start_gets_the_built_in_firmware() {
    let originals_run = |listing: &str, has_pc_boot_sector: bool| {
        let mut fat = Fat { image: blank_image(DOUBLE_SIDED), geometry: DOUBLE_SIDED };
        let mut file = fat.create(ROOT, AUTOEXEC_BAS, Attributes::empty(), Stamp::default()).unwrap();
        fat.write(&mut file, 0, listing.as_bytes()).unwrap();
        if has_pc_boot_sector {
            fat.image[0x1E..0x20].fill(0);
            fat.image[0x1FE..0x200].copy_from_slice(&[0x55, 0xAA]);
        }
        let home = Home::new().with("system/a.rom", msx_rom(MSX_50_HZ)).with("games/x.dsk", fat.image);
        let home = home.with("system/b.rom", stand_in(0x4000, 0, &[], MSX_DISK));
        runs_originals(&home.load("x.dsk", &[]).unwrap())
    };
    assert!(originals_run("10 PRINT\r\n20 END\r\n", false));
    assert!(!originals_run("10 PRINT\r\n20 END\r\n", true));
    assert!(!originals_run("10 PRINT\n20 END\n", false));
}

#[test]
fn a_cartridge_keeps_its_60_hertz_where_a_set_for_that_is_there() {
    let home = Home::new().with("games/x.rom", test_rom("msx/game.rom"));
    let rate = home.load("x.rom", &[]).unwrap().session.frame_rate();
    let home = home.with("system/a.rom", msx_rom(MSX_50_HZ)).with("system/b.rom", msx_rom(MSX_60_HZ));
    let player = home.load("x.rom", &[]).unwrap();
    assert!(runs_originals(&player) && rate > 59.0);
    assert_eq!(player.session.frame_rate(), rate);
}

#[test]
fn an_original_plus4_is_watched_at_its_prompt_and_its_output_and_needs_a_whole_set() {
    const KERNAL: u16 = 0xC000;
    const NOP: u8 = 0xEA;
    const RTS: &[u8] = &[0x60];
    let call = |address: u16| [0x20, address as u8, (address >> 8) as u8];
    let print = |code: u8| [&[0xA9, code][..], &call(DEFAULT_CHROUT)].concat();
    let to_screen = [0xA9, 3, 0x85, OUTPUT_DEVICE as u8, 0xA9, 0, 0x85, KEY_COUNT as u8];
    let program =
        [&to_screen[..], &print(b'O'), &print(b'K'), &print(b'\r'), &call(MAIN_LOOP), &[0x4C, 0, 0xC1]].concat();
    let kernal: [(usize, &[u8]); 4] =
        [(0, &program), (0x100, &[0x4C, 0, 0xC1]), (usize::from(DEFAULT_CHROUT - KERNAL), RTS), (0x3FFC, &[0, 0xC0])];
    let basic = [(usize::from(MAIN_LOOP - 0x8000), RTS)];

    let home = Home::new().with("games/x.prg", test_rom("plus4/game.prg"));
    let home = home.with("system/vice/PLUS4/kernal", stand_in(0x4000, NOP, &kernal, 0x71C0_7BD4));
    assert!(!runs_originals(&home.load("x.prg", &[]).unwrap()));
    let home = home.with("system/vice/PLUS4/basic", stand_in(0x4000, NOP, &basic, 0x74EA_AE87));
    let mut player = home.load("x.prg", &[]).unwrap();
    assert!(runs_originals(&player));
    assert_eq!(player.run(5).console(), ["OK"]);
    assert!(player.ram()[usize::from(KEY_QUEUE)..].starts_with(b"LOAD"));
}

#[test]
fn an_original_fm7_has_its_tape_served_and_keeps_its_other_requests() {
    const RTS: u8 = 0x39;
    const BIOS: usize = 0xF17D - 0x8000;
    #[rustfmt::skip]
    const BOOT: &[u8] = &[
        0x10, 0xCE, 0x10, 0x00, 0x8E, 0x20, 0x00, 0x6F, 0x08, // a stack, a request block at $2000, and a count behind it
        0x86, 0x02, 0xB7, 0xFD, 0x00,                         // the motor on
        0xCC, 0x02, 0x55, 0xA7, 0x84, 0xE7, 0x02, 0xBD, 0xF1, 0x7D, // write a byte to tape
        0x86, 0x0C, 0xA7, 0x84, 0xBD, 0xF1, 0x7D,             // beep
        0x20, 0xFE,
    ];
    // The ROM's own BIOS counts its calls: INC 8,X.
    let basic = stand_in(0x7C00, RTS, &[(BIOS, &[0x6C, 0x08, RTS])], 0x87C9_8494);
    let sub = stand_in(0x2800, 0x20, &[(0x800, &[0x20, 0xFE]), (0x27FE, &[0xE0, 0x00])], 0x24CE_C93F);
    let home = Home::new().with("system/fm7/a", basic).with("system/fm7/b", sub);
    let home = home.with("system/fm7/c", stand_in(0x200, 0, &[(0, BOOT)], 0xC70F_0C74));
    let mut player = home.load("", &[("quartet_machine", "fm7"), ("quartet_blank_medium", "tape")]).unwrap();
    assert!(runs_originals(&player));
    let block = &player.run(5).ram()[0x2000..0x2009];
    assert_eq!((block[0], block[1], block[8]), (0x0C, 0, 1));
}
