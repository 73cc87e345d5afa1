//! The whole PC, through a session: our own programs from `test_roms/pc`, and short ones written here.

mod cards;
mod dos;
mod dpmi;
mod input;
mod media;
mod pace;
mod sound;
mod video;

use std::fs;
use std::process::Command;

use crate::media::fat::{Attributes, Fat, Geometry, Name, ROOT, Stamp};
use crate::testkit::{self, Home, Player, zipped};

/// Assembles with nasm. The source may include the files of `test_roms/pc`.
fn assemble(source: &str) -> Vec<u8> {
    let home = Home::new().with("source.asm", source);
    let mut nasm = Command::new("nasm");
    nasm.args(["-i", concat!(env!("CARGO_MANIFEST_DIR"), "/test_roms/pc/"), "-o"])
        .args(["out", "source.asm"].map(|name| home.path(name)));
    let output = nasm.output().expect("nasm is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    fs::read(home.path("out")).unwrap()
}

fn program(name: &str) -> Vec<u8> {
    assemble(&format!("%include \"{name}.com.asm\""))
}

/// A program of checks, with `/` between its lines.
fn checks(lines: &str) -> Vec<u8> {
    assemble(&format!("%include \"check.inc\"\n{}\njmp passed", lines.replace(" / ", "\n")))
}

fn start(name: &str) -> Player {
    Player::start(&format!("{name}.com"), program(name), &[])
}

/// The console up to the program's end, without the prompt that follows.
fn output(player: &mut Player) -> Vec<String> {
    player.run_until_logged("exit:", 400);
    player.console().into_iter().filter(|line| !line.is_empty()).collect()
}

#[track_caller]
fn assert_passes(lines: &str) {
    assert_eq!(output(&mut Player::start("checks.com", checks(lines), &[])), ["passed"]);
}

fn batch(lines: &str, files: &[(&str, &[u8])]) -> Vec<String> {
    let home = files.iter().fold(Home::new(), |home, (name, bytes)| home.with(format!("games/{name}"), bytes));
    output(&mut home.with("games/go.bat", format!("@echo off\r\n{lines}")).load("go.bat", &[]).unwrap())
}

fn exe(code: &[u8]) -> Vec<u8> {
    let size = 32 + code.len() as u16;
    let header =
        [0x5A4D, size % 512, size.div_ceil(512), 0, 2, 0x100, 0xFFFF, 0, 0x1000, 0, 0x100, 0xFFF0, 0x1C, 0, 0, 0];
    [header.map(u16::to_le_bytes).as_flattened(), code].concat()
}

fn floppy(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut fat = Fat::open(Geometry::floppy(0xFD, 40, 2, 9).blank_image(), |_| None).unwrap();
    for (name, bytes) in files {
        let mut file =
            fat.create(ROOT, Name::parse(name.as_bytes()).unwrap(), Attributes::empty(), Stamp::default()).unwrap();
        fat.write(&mut file, 0, bytes).unwrap();
    }
    fat.image
}

#[test]
fn our_self_checks_pass() {
    for name in ["board", "clock", "dos", "fpu", "paging", "rings"] {
        assert_eq!(output(&mut start(name)), ["passed"], "{name}");
    }
    assert_eq!(output(&mut Player::start("dos.img", floppy(&[("DOS.COM", &program("dos"))]), &[])), ["passed"]);
}

#[test]
fn a_boot_sector_boots_and_reads_its_disk() {
    let code = "org 7C00h\nmov ax, 0201h\nmov bx, 8000h\nmov cx, 2\nxor dx, dx\nint 13h\nmov ax, 0E00h\nadd al, [bx]\nint 10h\n\
        mov al, 10\nint 10h\njmp $\ntimes 510 - ($ - $$) db 0\ndw 0AA55h\ndb '!'";
    assert_eq!(Player::start("boot.img", assemble(code), &[]).run(5).console(), ["!"]);
}

#[test]
fn a_booter_of_an_odd_size_is_also_the_hard_disk() {
    let code = "org 7C00h / mov ax, 0201h / mov bx, 8000h / mov cx, 20 / mov dx, 80h / int 13h / mov ah, 42h / \
        mov si, packet / int 13h / mov ah, 0Eh / mov al, [bx] / int 10h / mov al, [9000h] / int 10h / mov al, 10 / \
        int 10h / jmp $ / packet: dw 16, 1, 0, 900h, 20, 0, 0, 0 / times 510 - ($ - $$) db 0 / dw 0AA55h / \
        times 18 * 512 db 0 / times 512 db 'o' / times 512 db 'k'";
    assert_eq!(Player::start("boot.img", assemble(&code.replace(" / ", "\n")), &[]).run(5).console(), ["ok"]);
}

#[test]
fn a_zip_starts_the_program_that_stands_out() {
    let (says, windows) = (
        |word: &str| checks(&format!("service 21h, 0900h, bx, cx, it / ret / it: db '{word}', 10, '$'")),
        windows_program(),
    );
    let (game, other) = (says("game"), says("other"));
    let files: [(&str, &[u8]); 5] = [
        ("Dir/SETUP.COM", &other),
        ("Dir/DOS4GW.COM", &other),
        ("Dir/WIN.EXE", &windows),
        ("Dir/quest of long name.com", &game),
        ("Dir/tools/X.COM", &other),
    ];
    assert_eq!(output(&mut Player::start("game.zip", zipped(&files), &[])), ["game"]);
    let large = [&game[..], &[0; 2000]].concat();
    assert_eq!(
        output(&mut Player::start("x.zip", zipped(&[("DIG.COM", &large), ("DIGOPT.COM", &other)]), &[])),
        ["game"]
    );
    let pair = zipped(&[("QUEST.COM", &game), ("OTHER.COM", &other)]);
    assert_eq!(output(&mut Player::start("Quest (1990).zip", pair, &[])), ["game"]);
    assert!(Player::start("two.zip", zipped(&[("A.COM", &game), ("B.COM", &other)]), &[]).run(10).console().is_empty());
}

#[test]
fn memory_follows_from_the_extender_of_the_program_or_of_the_one_that_it_starts() {
    let mebibytes = |files: &[(&str, &[u8])]| Player::start("game.zip", zipped(files), &[]).ram().len() >> 20;
    let (borland, watcom) = (exe(b"\xEB\xFEdpmi16bi.ovl"), exe(b"\xEB\xFEDOS/4G"));
    assert_eq!([mebibytes(&[("A.EXE", &exe(b"\xEB\xFE"))]), mebibytes(&[("A.EXE", &borland)])], [4, 8]);
    let home = Home::new().with("games/go.com", b"\xEB\xFEMAIN.EXE").with("games/main.exe", watcom);
    assert_eq!(home.load("go.com", &[]).unwrap().ram().len() >> 20, 8);
}

#[test]
fn lock_may_stand_before_any_instruction_as_on_an_8086() {
    assert_passes("mov ax, 1 / db 0F0h / inc ax / expect ax, e, 2");
}

fn windows_program() -> Vec<u8> {
    let mut bytes = exe(&[0; 200]);
    bytes[0x3C] = 0x80;
    bytes[0x80..0x82].copy_from_slice(b"PE");
    bytes
}

#[test]
fn what_dos_cannot_run_is_refused_by_name() {
    assert!(Player::refusal("game.exe", windows_program()).contains("Windows"));
    assert!(Player::refusal("game.exe", &exe(&[0; 4000])[..2000]).contains("cut short"));
    assert!(Player::refusal("game.zip", zipped(&[("GAME.EXE", &windows_program())])).contains("GAME.EXE"));
}

#[test]
fn an_unknown_opcode_is_reported_and_ends_the_program() {
    let mut player = Player::start("mmx.com", b"\x0F\x6F\xC0\xCD\x20", &[]);
    player.run_until_logged("exit:", 10);
    assert_eq!(player.log("unsupported: "), ["opcode 0F 6F C0"]);
}

#[test]
fn states_replay_exactly() {
    for name in ["adlib", "blaster", "vga", "bench32", "dos"] {
        start(name).run(2).assert_replays_in(&mut start(name), 12);
    }
}

#[test]
fn survives_abuse() {
    testkit::assert_survives_damage("game.exe", &exe(&program("dos")), 3);
    testkit::assert_survives_damage("game.img", &floppy(&[("DOS.COM", &program("dos"))]), 3);
    testkit::assert_survives_forged_states(start("blaster").run(5));
    testkit::assert_survives_random_code("random.com", 5, <[u8]>::to_vec);
}

/// Each call gets noise in its registers, and its pointers lead to more noise.
#[test]
fn survives_any_call() {
    let ends_the_test =
        "cmp ah, 0 / je again / cmp ah, 31h / je again / cmp ah, 4Ch / je again / cmp ah, 0Ch / jbe again";
    let calls = [
        ("10h", 0x1F, ""),
        ("10h", 0, "mov ah, 4Fh"),
        ("13h", 0x1F, ""),
        ("1Ah", 7, ""),
        ("21h", 0x7F, ends_the_test),
        ("33h", 0, ""),
        ("67h", 0x1F, "or ah, 40h"),
    ];
    for (vector, functions, more) in calls {
        let code = format!(
            "again: mov ax, 5000h / mov ds, ax / mov es, ax / mov cx, 7 / noise: imul eax, [cs:seed], 1664525 / add eax, 1013904223 / \
             mov [cs:seed], eax / shr eax, 16 / xchg cl, al / mov bx, ax / shr bx, cl / xchg cl, al / push bx / mov [bx], ax / loop noise / \
             pop bx / pop cx / pop dx / pop si / pop di / pop bp / pop ax / mov ah, [cs:seed + 2] / and ah, {functions} / {more} / \
             int {vector} / jmp again / seed: dd 1"
        );
        let mut player = Player::start("calls.com", checks(&code), &[("quartet_pc_speed", "25000")]);
        assert!(player.run(15).log("exit:").is_empty(), "INT {vector}");
    }
}
