//! CDs, hard disks and packs.

use super::*;
use crate::media::cd::tests::{iso, raw, tone, wav};
use crate::testkit::sound;

fn says(word: &str) -> Vec<u8> {
    checks(&format!("service 21h, 0900h, bx, cx, it / service 21h, 4C00h / it: db '{word}', 13, 10, '$'"))
}

/// Prints its arguments.
fn echo() -> Vec<u8> {
    checks(
        "movzx cx, byte [80h] / mov di, cx / mov word [di + 81h], 0A0Dh / add cx, 2 / service 21h, 4000h, 1, cx, 81h / ret",
    )
}

fn zip_output(files: &[(&str, &[u8])]) -> Vec<String> {
    output(&mut Player::start("pack.zip", zipped(files), &[]))
}

const SHEET: &str = "FILE \"game.gog\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n\
    FILE \"Music\\Track02.wav\" WAVE\nTRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00\n";

fn disc_with_music(program: &[u8]) -> Home {
    let home = Home::new().with("games/game.ins", SHEET).with("games/GAME.GOG", raw(&iso(&[("GAME.COM", program)])));
    home.with("games/music/track02.wav", wav(&tone(1000.0, 44_100, 44_100), 44_100))
}

/// A request of the CD's driver, whose command and fields follow.
fn request(command: u8, fields: &str) -> String {
    format!(
        "mov byte [request + 2], {command} / {fields} / service 2Fh, 1510h, request, 3, dx / expect byte [request + 4], b, 80h"
    )
}

fn ask(code: u8, given: u8) -> String {
    request(
        3,
        &format!("mov word [request + 14], block / mov [request + 16], ds / mov word [block], {given} << 8 | {code}"),
    )
}

const ROOM: &str = "jmp passed / request: times 32 db 0 / block: times 16 db 0";

#[test]
fn a_cd_starts_its_game_and_is_a_drive_that_cannot_be_written() {
    let batch = b"@echo off\r\ndir /b\r\ntype text.txt\r\necho x>new\r\ndel text.txt\r\necho x>c:\\new\r\ntype c:\\new";
    let image = iso(&[("GO.BAT", batch), ("TEXT.TXT", b"on the disc\r\n")]);
    let wanted = ["GO.BAT", "TEXT.TXT", "on the disc", "Access denied", "Access denied", "x"];
    assert_eq!(output(&mut Player::start("game.iso", &image, &[])), wanted);
    assert_eq!(output(&mut Player::start("game.bin", raw(&image), &[])), wanted);
    assert_eq!(zip_output(&[("cd/game.iso", &image)]), wanted);
    assert!(Player::refusal("game.iso", &image[..image.len() - 2048]).contains("cut short"));
}

#[test]
fn mscdex_tells_of_the_disc_and_plays_its_music() {
    let steps = [
        "service 2Fh, 1500h, 0 / expect bx, e, 1 / expect cx, e, 3 / service 2Fh, 150Ch / expect bx, e, 0217h".into(),
        "mov si, 0 / mov di, 16 / service 2Fh, 1508h, 8000h, 3, 1 / expect nc / expect dword [8001h], e, 'CD00'".into(),
        ask(10, 0) + " / expect word [block + 1], e, 0201h",
        ask(11, 2) + " / expect byte [block + 6], e, 0 / expect byte [block + 3], e, 4 / mov eax, [block + 2]",
        request(132, "mov byte [request + 13], 1 / mov [request + 14], eax / mov dword [request + 18], 60"),
        "expect byte [request + 4], e, 3 / service 15h, 8600h, bx, 7, 0A120h".into(),
        ask(12, 0)
            + " / expect byte [block + 2], e, 2 / expect byte [block + 6], ae, 36 / expect byte [block + 6], be, 38",
        request(133, "nop") + " / " + &ask(15, 0) + " / expect byte [block + 1], e, 1",
        request(136, "nop") + " / service 15h, 8600h, bx, 7, 0A120h",
        ask(6, 0) + " / expect byte [request + 4], e, 1",
        ROOM.into(),
    ];
    let home = disc_with_music(&checks(&steps.join(" / ")));
    for name in ["game.ins", "GAME.GOG"] {
        let mut player = home.load(name, &[]).unwrap();
        let heard = player.run(5).run(25).sound.clone();
        assert!((sound::pitch(&heard) - 1000.0).abs() < 2.0 && sound::peak(&heard) > 9000, "{}", sound::pitch(&heard));
        assert_eq!(output(&mut player), ["passed"]);
    }
    home.load("game.ins", &[]).unwrap().run(10).assert_replays_in(&mut home.load("game.ins", &[]).unwrap(), 20);
}

#[test]
fn a_pack_from_gog_mounts_its_folder_and_its_disc() {
    let single = "[autoexec]\n@ECHO OFF\nmount C \"..\"\nmount C \"..\\cloud_saves\" -t overlay\n\
        imgmount e \"..\\game.ins\" -t iso -fs iso\nc:\ngoto game\n:other\nother\n:game\ncd data\nshow -fast\ne:\\game\nexit\n";
    let files: [(&str, &[u8]); 8] = [
        ("My Game/dosboxGAME.conf", b"[dosbox]\nmemsize=8\n[cpu]\ncycles=fixed 9000\n[autoexec]\n# none\n"),
        ("My Game/dosboxGAME_single.conf", single.as_bytes()),
        ("My Game/dosboxGAME_client.conf", b"[autoexec]\nother\n"),
        ("My Game/OTHER.COM", &says("other")),
        ("My Game/DATA/SHOW.COM", &echo()),
        ("My Game/game.ins", SHEET.as_bytes()),
        ("My Game/game.gog", &raw(&iso(&[("GAME.COM", &says("disc"))]))),
        ("My Game/Music/Track02.wav", &wav(&tone(1000.0, 44_100, 588), 44_100)),
    ];
    let mut player = Player::start("pack.zip", zipped(&files), &[]);
    assert_eq!(output(&mut player), [" -fast", "disc"]);
    assert_eq!(player.ram().len(), 8 << 20);
}

#[test]
fn packs_from_exodos_and_js_dos_start_as_their_confs_say() {
    let (game, other) = (says("game"), says("other"));
    let exodos = b"[autoexec]\r\n@cd ..\r\n@mount c .\\eXoDOS\\zork\r\n@c:\r\n@call run\r\n@exit\r\n";
    let files: [(&str, &[u8]); 4] =
        [("dosbox.conf", exodos), ("zork/RUN.BAT", b"@\\z"), ("zork/Z.COM", &game), ("Z.COM", &other)];
    assert_eq!(zip_output(&files).last().unwrap(), "game");
    let js_dos: Vec<u8> = "\u{FEFF}[autoexec]\n@mount c .\n@c:\n@b".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(zip_output(&[(".jsdos/dosbox.conf", &js_dos), ("A.COM", &other), ("B.COM", &game)]), ["game"]);
    assert_eq!(zip_output(&[("x/dosbox.bat", b"@\\b"), ("x/A.COM", &other), ("x/B.COM", &game)]), ["game"]);
}

#[test]
fn a_mount_reaches_only_the_packs_own_files() {
    let conf = "[autoexec]\n@echo off\nmount d ../..\ndir /b d:\nmount e ../secret\ndir /b e:\n";
    let home = Home::new().with("games/pack/dosbox.conf", conf).with("games/secret/key.txt", "x");
    let lines = output(&mut home.load("pack/dosbox.conf", &[]).unwrap());
    assert_eq!(lines[0], "DOSBOX~1.CON");
    assert!(lines[1].starts_with("MOUNT names ../secret") && !lines.concat().contains("KEY"), "{lines:?}");
}

fn hard_disk(boot_code: &[u8], files: &[(&str, &[u8])]) -> Vec<u8> {
    let geometry = Geometry { sectors: 10_017, table_sectors: 20, media: 0xF8, ..Geometry::floppy(0xF8, 10, 16, 63) };
    let mut fat = Fat::open(geometry.blank_image(), |_| None).unwrap();
    for (name, bytes) in files {
        let name = Name::parse(name.as_bytes()).unwrap();
        let mut file = fat.create(ROOT, name, Attributes::empty(), Stamp::default()).unwrap();
        fat.write(&mut file, 0, bytes).unwrap();
    }
    let mut track = vec![0; 63 * 512];
    track[..boot_code.len()].copy_from_slice(boot_code);
    track[446..462].copy_from_slice(&[0x80, 1, 1, 0, 4, 15, 63, 9, 63, 0, 0, 0, 0x21, 0x27, 0, 0]);
    track[510..512].copy_from_slice(&[0x55, 0xAA]);
    [track, fat.image].concat()
}

#[test]
fn a_hard_disk_is_mounted_or_booted_and_keeps_what_is_written() {
    let batch = b"@if exist mark echo again\r\n@echo x>mark\r\n@type mark";
    let mut player = Player::start("game.img", hard_disk(&[], &[("GO.BAT", batch)]), &[]);
    assert_eq!(output(&mut player), ["x"]);
    assert_eq!(output(&mut player.close().load("game.img", &[]).unwrap()), ["again", "x"]);

    let code = "org 7C00h / mov ax, 0201h / mov bx, 8000h / mov cx, 1 / mov dh, 1 / int 13h / mov ah, 0Eh / \
        mov al, [bx + 3] / int 10h / mov ah, 8 / int 13h / mov ax, 0E30h / add al, ch / int 10h / mov al, 10 / int 10h / jmp $";
    let booter = hard_disk(&assemble(&code.replace(" / ", "\n")), &[("IO.SYS", b"x")]);
    assert_eq!(Player::start("dos.img", &booter, &[]).run(5).console(), ["Q9"]);
    let conf = b"[autoexec]\n@imgmount 2 disk.img -size 512,63,16,10 -t hdd -fs none\n@boot -l c";
    assert_eq!(
        Player::start("x.zip", zipped(&[("dosbox.conf", conf), ("disk.img", &booter)]), &[]).run(9).console(),
        ["Q9"]
    );
}

#[test]
fn a_floppy_beside_a_games_files_is_drive_a() {
    let disk = floppy(&[("KEY.TXT", b"key\r\n")]);
    assert_eq!(zip_output(&[("GO.BAT", b"@type a:key.txt"), ("disk.img", &disk)]), ["key"]);
}

#[test]
fn a_listing_is_run_by_the_interpreter_beside_it() {
    let home = Home::new().with("games/gorilla.bas", "PRINT 1").with("games/qbasic.exe", echo());
    assert_eq!(output(&mut home.load("gorilla.bas", &[]).unwrap()), [" /RUN GORILLA.BAS"]);
    assert_eq!(zip_output(&[("A.BAS", b"10 PRINT 1"), ("GWBASIC.EXE", &echo())]), [" A.BAS"]);
}

#[test]
fn arguments_are_kept_for_the_next_start() {
    let mut player = Player::start("show.com", echo(), &[]);
    player.run(10).type_text("args show /x -y\n").run(10);
    assert_eq!(output(&mut player.close().load("show.com", &[]).unwrap()), [" /x -y"]);
}

#[test]
fn survives_damaged_images() {
    testkit::assert_survives_damage("game.iso", &iso(&[("DOS.COM", &says("x"))]), 3);
}
