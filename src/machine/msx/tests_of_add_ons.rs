//! Kanji, and what can be plugged in beside a game.

use crate::font::kanji::full_width;
use crate::testkit::{Home, Player};

const MSX2: &[(&str, &str)] = &[("quartet_machine", "msx"), ("quartet_msx_model", "msx2")];

pub fn cartridge(code: &[u8]) -> Vec<u8> {
    let mut rom = [&b"AB\x10\x40\0\0\0\0\0\0\0\0\0\0\0\0"[..], code, b"\x18\xFE"].concat();
    rom.resize(0x4000, 0);
    rom
}

fn dots_of(row: u8, cell: u8) -> usize {
    full_width(row, cell).as_flattened().iter().map(|byte| byte.count_ones() as usize).sum()
}

fn white_dots(player: &mut Player) -> usize {
    player.run(200).picture().concat().iter().filter(|&&dot| dot == 0xFF_FFFF).count()
}

#[test]
fn put_kanji_draws_the_fonts_glyph() {
    let listing = "10 COLOR 15,1,1:SCREEN 5:PUT KANJI(40,40),&H3441,15\n20 GOTO 20\n";
    assert_eq!(white_dots(&mut Player::start("k.bas", listing, MSX2)), dots_of(0x34, 0x41));
}

#[test]
fn kanji_basic_prints_on_text_and_graphic_screens() {
    for screen in ["0:WIDTH 64", "5"] {
        let listing =
            format!("10 KEY OFF:COLOR 15,1,1:CALL KANJI:SCREEN {screen}:LOCATE 4,2:PRINT\"漢字\"\n20 GOTO 20\n");
        let mut player = Player::start("k.bas", listing, &MSX2[..1]);
        assert_eq!(white_dots(&mut player), dots_of(0x34, 0x41) + dots_of(0x3B, 0x7A), "{screen}");
        assert_eq!(player.console().last().unwrap(), "漢字");
    }
}

#[test]
fn the_fm_pacs_ram_is_kept() {
    // From RAM: the music ROM's slot into page 1, the key, and a count in the battery RAM.
    let count = b"\x3E\x8F\x26\x40\xCD\x24\x00\x21Mi\x22\xFE\x5F\x21\x00\x40\x34\x7E\x32\x00\xC1\x18\xFE";
    let code = [&b"\x21\x1E\x40\x11\x00\xC0\x01\x20\x00\xED\xB0\xC3\x00\xC0"[..], count].concat();
    let mut home = Home::new().with("games/game.rom", cartridge(&code));
    for times in 1..=2 {
        let mut player = home.load("game.rom", MSX2).unwrap();
        assert_eq!(player.run(60).ram()[0xC100], times);
        home = player.close();
    }
}

#[test]
fn a_game_that_looks_for_an_scc_finds_one_in_the_other_slot() {
    let look = b"\x3E\x02\x26\x80\xCD\x24\x00\x21\x00\x90\x36\x3F\x21\x00\x98\x36\x5A\x7E\x32\x00\xC1";
    for (second_slot, read) in [("auto", 0x5A), ("none", 0xFF)] {
        let mut player = Player::start("game.rom", cartridge(look), &[("quartet_msx_second_slot", second_slot)]);
        assert_eq!(player.run(60).ram()[0xC100], read);
    }
}

#[test]
fn the_option_plugs_in_the_cartridge_beside_the_game() {
    let read_slot_2 = b"\x3E\x02\x21\x00\x40\xCD\x0C\x00\x32\x00\xC1";
    let home = Home::new().with("games/game.rom", cartridge(read_slot_2)).with("games/SLOT2.ROM", cartridge(b"\xC9"));
    let mut player = home.load("game.rom", &[("quartet_msx_second_slot", "file")]).unwrap();
    assert_eq!(player.run(60).ram()[0xC100], b'A');
}

#[test]
fn a_program_that_waits_for_a_v9990_is_explained() {
    let mut player = Player::start("game.rom", cartridge(b"\xDB\x65\x18\xFC"), &[]);
    player.run_until_logged("unsupported: a V9990", 60);
}

#[test]
fn the_sprite_limit_can_be_lifted() {
    let listing =
        "10 COLOR 15,1,1:SCREEN 2:SPRITE$(0)=CHR$(128):FOR I=0 TO 5:PUT SPRITE I,(I*20+20,50),15,0:NEXT\n20 GOTO 20\n";
    for (limit, shown) in [("enabled", 4), ("disabled", 6)] {
        let options = [MSX2[0], ("quartet_msx_sprite_limit", limit)];
        assert_eq!(white_dots(&mut Player::start("s.bas", listing, &options)), shown);
    }
}

#[test]
fn small_details_of_the_psg_and_the_vdp() {
    let listing = "10 SCREEN 5:PSET(40,9),7:VPOKE 2,99:V=VDP(1):VDP(1)=V AND 223\n\
        20 OUT &HA0,0:OUT &HA1,77:OUT &HA0,16:OUT &HA1,33:OUT &HA0,0:P=INP(&HA2)\n\
        30 VDP(33)=0:VDP(34)=0:VDP(35)=9:VDP(36)=0:VDP(45)=7:VDP(46)=0:VDP(47)=&H60\n\
        40 A=VDP(-2) AND 16:X=VDP(-9):B=VDP(-2) AND 16:VDP(1)=V\n\
        50 VPOKE &H20B,55:V=VDP(9):VDP(9)=V AND 247:C=VPEEK(&H85):VDP(9)=V:D=VPEEK(2):SCREEN 0:PRINT P;A;B;C;D\n";
    Player::start("d.bas", listing, MSX2).run_until_logged(" 77  16  0  55  99", 400);
}
