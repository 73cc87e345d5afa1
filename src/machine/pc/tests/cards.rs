//! The video cards beside the VGA, and the VGA's extensions.

use super::*;

fn shown(code: &str, card: &str) -> Vec<Vec<u32>> {
    let start = || Player::start("card.com", checks(&format!("{code} / jmp $")), &[("quartet_pc_video", card)]);
    let mut player = start();
    assert_eq!(player.run(8).log("exit:"), [""; 0], "{:?}", player.console());
    player.assert_replays_in(&mut start(), 3);
    player.picture()
}

fn size(picture: &[Vec<u32>]) -> (usize, usize) {
    (picture[0].len(), picture.len())
}

#[test]
fn the_bios_draws_in_each_mode_of_each_older_card() {
    let modes = [
        ("cga", 4, 2, (320, 1), 0xFF_55FF),
        ("cga", 6, 1, (640, 1), 0xFF_FFFF),
        ("tandy", 4, 1, (320, 1), 0x55_FFFF),
        ("tandy", 8, 6, (320, 2), 0xAA_5500),
        ("tandy", 9, 12, (320, 1), 0xFF_5555),
        ("tandy", 10, 2, (640, 1), 0xAA_00AA),
        ("pcjr", 4, 3, (320, 1), 0xFF_FFFF),
        ("pcjr", 8, 14, (320, 2), 0xFF_FF55),
        ("auto", 9, 10, (320, 1), 0x55_FF55),
    ];
    for (card, mode, colour, (width, scale), wanted) in modes {
        let picture = shown(&format!("service 10h, {mode} / service 10h, 0C00h + {colour}, 0, 13, 7"), card);
        let lit = picture.concat().iter().filter(|&&pixel| pixel != 0).count();
        assert_eq!((size(&picture), picture[7][13 * scale], lit), ((width, 200), wanted, scale), "{card} {mode}");
    }
}

#[test]
fn a_cga_denies_being_more_and_has_its_own_frame() {
    let retrace = |label: &str| {
        format!(
            "mov dx, 3DAh / {label}a: in al, dx / test al, 8 / jnz {label}a / {label}b: in al, dx / test al, 8 / jz {label}b"
        )
    };
    let code = format!(
        "service 10h, 1A00h / expect al, ne, 1Ah / service 10h, 1200h, 10h / expect bl, e, 10h / port 43h, 34h / port 40h, 0, 0 / \
         hlt / {} / call count / mov si, ax / {} / call count / sub si, ax / expect si, a, 19900 / expect si, b, 19925 / jmp passed / \
         count: port 43h, 0 / in al, 40h / mov ah, al / in al, 40h / xchg al, ah / ret",
        retrace("x"),
        retrace("y")
    );
    assert_eq!(output(&mut Player::start("cga.com", checks(&code), &[("quartet_pc_video", "cga")])), ["passed"]);
}

#[test]
fn the_card_that_a_program_drives_takes_the_screen_until_the_next_mode() {
    let hercules = "port 3BFh, 1 / port 3B8h, 0Ah / push 0B000h / pop es / mov byte [es:2000h + 90], 80h";
    let picture = shown(hercules, "auto");
    assert_eq!((size(&picture), picture[5][0], picture[5][1]), ((720, 348), 0xAA_AAAA, 0));
    assert_eq!(size(&shown(&format!("{hercules} / service 10h, 13h"), "auto")), (320, 200));
    assert_eq!(size(&shown(hercules, "vga")), (720, 400));

    let television = "service 10h, 6 / port 3D8h, 1Ah / push 0B800h / pop es / mov dword [es:0], 33333333h / mov dword [es:4], 0CCCCCCCCh";
    let picture = shown(television, "auto");
    let ([_, red, _, blue], [_, more_red, _, less_blue]) = (picture[0][16].to_be_bytes(), picture[0][48].to_be_bytes());
    assert!(
        blue > 200 && red < 60 && more_red > 200 && less_blue < 60,
        "{:06X} {:06X}",
        picture[0][16],
        picture[0][48]
    );
}

#[test]
fn vesa_has_16_colours_in_banks_and_a_dac_of_8_bits() {
    let code = "service 10h, 4F02h, 104h / service 10h, 4F08h, 800h / expect bh, e, 8 / port 3C8h, 3Fh / port 3C9h, 81h, 2, 0FFh / \
        service 10h, 4F05h, 0, cx, 1 / push 0A000h / pop es / mov byte [es:129], 40h";
    let picture = shown(code, "auto");
    assert_eq!((size(&picture), picture[513][9], picture[1][9]), ((1024, 768), 0x81_02FF, 0));
}

#[test]
fn an_et4000_reads_one_bank_while_it_writes_another() {
    let code = "service 10h, 2Eh / push 0A000h / pop es / mov byte [es:0], 15 / port 3CDh, 01h / in al, dx / expect al, e, 1 / \
        mov al, [es:0] / mov [es:0], al / port 3D4h, 33h / port 3D5h, 0F0h / in al, dx / expect al, e, 0";
    let picture = shown(code, "et4000");
    assert_eq!((size(&picture), picture[0][0], picture[102][256]), ((640, 480), 0xFF_FFFF, 0xFF_FFFF));
}

#[test]
fn the_latches_come_from_the_very_address_unless_planes_are_chained() {
    assert_passes(
        "service 10h, 13h / port 3C4h, 4 / port 3C5h, 6 / push 0A000h / pop es / mov word [es:0], 'AB' / port 3CEh, 5 / \
         port 3CFh, 59h / mov al, [es:1] / mov [es:100], al / port 3CFh, 40h / expect byte [es:100], e, 'B'",
    );
}

#[test]
fn a_long_write_to_the_console_takes_many_frames_and_loses_nothing() {
    let code = "service 10h, 12h / mov di, 4000h / mov cx, 8000 / mov eax, 0A0D4241h / rep stosd / \
        service 21h, 4000h, 1, 32000, 4000h / expect ax, e, 32000";
    let mut player = Player::start("long.com", checks(code), &[("quartet_pc_speed", "200000")]);
    assert!(player.run(5).console().len() < 2000);
    assert_eq!(output(&mut player).iter().filter(|line| *line == "AB").count(), 8000);
}
