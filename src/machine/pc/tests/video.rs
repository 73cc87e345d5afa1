//! The VGA, its BIOS and VESA.

use super::*;

#[test]
fn mode_x_scrolls_splits_and_changes_colour_within_a_frame() {
    let mut player = start("vga");
    let (first, second) = (player.run(20).picture(), player.run(1).picture());
    let stripe = |row: &Vec<u32>| row.iter().position(|&pixel| pixel == 0xFF_FFFF).unwrap();
    assert_eq!((first.len(), first[0].len()), (240, 320));
    assert_eq!((stripe(&second[10]) + 1) % 4, stripe(&first[10]));
    let paper = |y: usize| first[y][stripe(&first[y]) + 1];
    assert_eq!([paper(0), paper(98), paper(102), paper(199)], [0xFF, 0xFF, 0xFF_0000, 0xFF_0000]);
    assert!(first[200..].iter().flatten().all(|&pixel| pixel == 0xAA00));
    assert_eq!(output(player.press_key("space", 2)), ["passed"]);
}

#[test]
fn every_mode_has_its_size_and_draws_where_the_bios_says() {
    let standard =
        [(0x04, 320, 200), (0x06, 640, 200), (0x0D, 320, 200), (0x10, 640, 350), (0x12, 640, 480), (0x13, 320, 200)];
    for (mode, width, height) in standard.into_iter().chain([(0x101, 640, 480), (0x105, 1024, 768)]) {
        let code = format!("service 10h, 4F02h, {mode} / service 10h, 0C0Fh, 0, 301, 151 / jmp $");
        let picture = Player::start("mode.com", checks(&code), &[]).run(8).picture();
        assert_eq!((picture[0].len(), picture.len()), (width, height), "mode {mode:X}");
        assert_eq!(
            (picture[151][301], picture.concat().iter().filter(|&&pixel| pixel != 0).count()),
            (0xFF_FFFF, 1),
            "mode {mode:X}"
        );
    }
}

#[test]
fn direct_colour_shows_through_the_linear_frame_buffer() {
    for mode in [0x110, 0x111, 0x112, 0x154] {
        let code = assemble(&format!("%define MODE {mode}\n%include \"vesa.com.asm\""));
        let picture = Player::start("vesa.com", code, &[]).run(25).picture();
        let bands = [0, 59, 60, 180, 300, 419, 420].map(|y| picture[y][639]);
        assert_eq!(bands, [0xFF_0000, 0xFF_0000, 0xFF00, 0xFF, 0xFF_FFFF, 0xFF_FFFF, 0], "mode {mode:X}");
    }
}

#[test]
fn the_window_moves_by_the_bios_and_by_the_cards_port() {
    assert_passes(
        "service 10h, 4F02h, 101h / push 0A000h / pop es / service 10h, 4F05h, 0, cx, 23 / mov byte [es:0], 7 / \
         port 3CDh, 0 / expect byte [es:0], e, 0 / port 3CDh, 23 / expect byte [es:0], e, 7 / service 10h, 3",
    );
}

#[test]
fn a_saved_video_state_brings_back_the_mode_and_its_colours() {
    let code = "service 10h, 13h / service 10h, 1010h, 0, 0, 3F00h / service 10h, 1C00h, bx, 7 / expect bx, be, 20 / \
        service 10h, 1C01h, 8000h, 7 / service 10h, 92h / service 10h, 1C02h, 8000h, 7 / expect al, e, 1Ch / \
        service 10h, 0F00h / expect al, e, 13h / jmp $";
    let picture = Player::start("state.com", checks(code), &[]).run(8).picture();
    assert_eq!((picture.len(), picture[100][100]), (200, 0xFF_0000));
}

#[test]
fn the_cgas_hundred_rows_of_text_fill_the_screen() {
    let code = "port 3D4h, 4 / port 3D5h, 127 / port 3D4h, 6 / port 3D5h, 100 / port 3D4h, 7 / port 3D5h, 112 / \
        port 3D4h, 9 / port 3D5h, 1 / push 0B800h / pop es / mov word [es:99 * 160], 41DEh / jmp $";
    let picture = Player::start("rows.com", checks(code), &[]).run(8).picture();
    assert_eq!((picture.len(), picture[197][0], picture[198][0], picture[199][7]), (200, 0, 0xAA_0000, 0xAA));
}

#[test]
fn a_copy_through_the_latches_moves_four_planes_and_repeats_onto_itself() {
    assert_passes(
        "service 10h, 0Dh / push 0A000h / pop es / port 3C4h, 2 / port 3C5h, 4 / mov dword [es:0], 04030201h / \
         port 3C5h, 15 / port 3CEh, 5 / port 3CFh, 1 / xor si, si / mov di, 8 / mov cx, 4 / es rep movsb / \
         xor si, si / mov di, 2 / mov cx, 2 / es rep movsb / mov si, 1 / mov di, 2 / mov cx, 4 / es rep movsb / \
         port 3CEh, 4 / port 3CFh, 2 / expect dword [es:8], e, 04030201h / expect dword [es:2], e, 02020202h",
    );
}
