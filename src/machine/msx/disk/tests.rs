use super::*;
use crate::media::fat::{Attributes, ROOT, Stamp};
use crate::testkit::{Home, Player, assert_survives_damage, assert_survives_forged_states, test_rom};

/// Prints its argument text and returns.
const ECHO_COM: &[u8] = b"\x2A\x80\x00\x26\x00\x11\x81\x00\x19\x36$\x0E\x09\xC3\x05\x00";

fn disk_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut fat = open(blank_image(DOUBLE_SIDED)).unwrap();
    for (name, bytes) in files {
        let name = Name::parse(name.as_bytes()).unwrap();
        let mut file = fat.create(ROOT, name, Attributes::empty(), Stamp::default()).unwrap();
        fat.write(&mut file, 0, bytes).unwrap();
    }
    fat.image
}

fn batch(lines: &str) -> Vec<u8> {
    disk_of(&[
        ("AUTOEXEC.BAT", lines.as_bytes()),
        ("SAY.COM", ECHO_COM),
        ("TWICE.BAT", b"say %1%1%%\r\n"),
        ("A.TXT", b"text\x1Amore"),
    ])
}

fn printed(player: &Player) -> Vec<String> {
    player.console().into_iter().filter(|line| !line.is_empty() && !line.starts_with("A>")).collect()
}

#[test]
fn the_bdos_gives_what_the_original_gives() {
    let mut player = Player::start("bdos.com", test_rom("msx/bdos.com"), &[]);
    player.run_until_logged("exit: code=0", 600);
    let expected = " 002020202020202020202020 000D00000000
        0C2222 0000 000000 000102|0FFFFF 0000 000000 000102|160000 0000 000000 000102|150000 8000 010000 000102
        150000 0001 020000 000102|2600BC 6009 022003 000102|100000 6009 022003 000102|230000 6009 021300 000102
        0F0000 6009 021300 000102|210000 6009 010100 000102|140000 6009 020100 000102|240000 6009 020200 000102
        27010A 6009 026009 2A2B2C|270100 6009 026009 2A2B2C|210101 6009 636300 2A2B2C|260000 8200 638200 2A2B2C
        100000 8200 638200 2A2B2C|210000 8200 010100 000100|140000 8200 020100 000100|140101 8200 020100 000100
        170000 003F 020100 000100|11FFFF 003F 020100 000100|110000 003F 020100 015052|12FFFF 003F 020100 015052
        130000 003F 020100 015052|13FFFF 003F 020100 015052";
    let lines: Vec<_> = printed(&player).iter().map(|line| line.trim().to_owned()).collect();
    assert_eq!(lines, Vec::from_iter(expected.split(['|', '\n']).map(str::trim)));
}

#[test]
fn a_state_from_the_middle_of_the_bdos_test_replays() {
    let [mut player, mut fresh] = [(); 2].map(|()| Player::start("bdos.com", test_rom("msx/bdos.com"), &[]));
    player.run_until_logged("160000", 600);
    player.assert_replays_in(&mut fresh, 40);
}

#[test]
fn batch_files_run_programs_and_commands() {
    let lines = "rem start\r\nSAY one\nmissing\r\ncopy a.txt b.*\r\ntype b.txt\r\nren b.txt c.doc\r\ndel *.txt\r\ndir *.doc\r\ntwice ab\r\nsay never";
    let mut player = Player::start("x.dsk", batch(lines), &[]);
    player.run_until_logged("exit: code=0", 600);
    let listing = ["C        DOC       9 1980-00-00", "    1 file  726016 bytes free"];
    assert_eq!(
        printed(player.run(20)),
        [&[" one", "Bad command or file name", "text"][..], &listing, &[" abab%"]].concat()
    );
}

#[test]
fn commands_can_be_typed_and_corrected() {
    let mut player = Player::start("x.dsk", batch(""), &[]);
    player.run(60).type_text("say no").press_key("backspace", 3).type_text("ow\n").run_until_logged("exit", 60);
    assert_eq!(printed(&player), [" now"]);
}

#[test]
fn what_is_written_is_there_next_time_and_the_image_is_unchanged() {
    let image = batch("type kept\r\ncopy a.txt kept\r\nsay\r\n");
    let mut home = Home::new().with("games/x.dsk", &image);
    for expected in ["File not found", "text"] {
        let mut player = home.load("x.dsk", &[]).unwrap();
        player.run_until_logged("exit", 300);
        assert_eq!(printed(&player)[0], expected);
        home = player.close();
    }
    assert!(std::fs::read(home.path("games/x.dsk")).unwrap() == image);
}

#[test]
fn a_boot_sector_gets_ram_in_page_0_and_reads_sectors() {
    // RET NC; then PHYDIO of sector 700 to 4000h through its hook, RAM into page 1, and a jump there.
    let loader = b"\xD0\xAF\x01\xF9\x01\x11\xBC\x02\x21\x00\x40\xCD\xA7\xFF\xCD\x6B\xF3\xC3\x00\x40";
    // Counts interrupts at 0100h.
    let game = b"\x21\x00\x01\x36\x00\x76\x34\x18\xFC";
    let mut image = blank_image(DOUBLE_SIDED);
    image[0x1E..][..loader.len()].copy_from_slice(loader);
    image[700 * SECTOR_SIZE..][..game.len()].copy_from_slice(game);
    for model in ["msx1", "msx2"] {
        let mut player = Player::start("x.dsk", &image, &[("quartet_msx_model", model)]);
        let before = player.run(60).ram()[0x100];
        assert_eq!(player.run(10).ram()[0x100], before + 10);
    }
}

#[test]
fn a_cartridges_image_in_ram_goes_before_the_disk_after_a_restart() {
    // Copies what follows it to 4000h, and calls 0000h in the main ROM.
    let loader = b"\x21\x0F\x01\x11\x00\x40\x01\x40\x00\xED\xB0\xF7\0\0\0";
    let header = b"AB\x10\x40\0\0\0\0\0\0\0\0\0\0\0\0";
    let exits = b"\x3E\x07\xD3\x2D\x18\xFE";
    // Copies a second cartridge to 8000h, whose text is `1 OUT 45,7`, and returns.
    let brings_text = b"\x21\x1C\x40\x11\x00\x80\x01\x20\x00\xED\xB0\xC9\
        AB\0\0\0\0\0\0\x10\x80\0\0\0\0\0\0\0\x1B\x80\x01\0\x9C\x0F\x2D,\x18\0\0\0";
    for init in [&exits[..], brings_text] {
        for model in ["msx1", "msx2"] {
            let disk = disk_of(&[("AUTOEXEC.BAT", b"game\r\n"), ("GAME.COM", &[loader, &header[..], init].concat())]);
            let mut player = Player::start("x.dsk", disk, &[("quartet_msx_model", model)]);
            player.run_until_logged("exit: code=7", 600);
        }
    }
}

#[test]
fn the_controller_reads_a_sector_for_a_program_that_drives_it() {
    // Side 1, sector 2 of track 0, to 9000h: wait for DRQ or INTRQ at 7FFFh.
    let code = b"\xD0\x3E\x01\x32\xFC\x7F\x3C\x32\xFA\x7F\x3E\x80\x32\xF8\x7F\x21\x00\x90\
        \x3A\xFF\x7F\x87\xF2\x3F\xC0\x38\xF7\x3A\xFB\x7F\x77\x23\x18\xF0";
    let mut image = blank_image(DOUBLE_SIDED);
    image[0x1E..][..code.len() + 2].copy_from_slice(&[&code[..23], &[0x40, 0xC0], &code[25..], &[0x18, 0xFE]].concat());
    image[10 * SECTOR_SIZE..][..SECTOR_SIZE].fill(0x42);
    let mut player = Player::start("x.dsk", &image, &[]);
    assert_eq!(player.run(60).ram()[0x9000..].iter().take_while(|&&byte| byte == 0x42).count(), SECTOR_SIZE);
}

#[test]
fn the_evident_program_is_the_one_that_nothing_loads() {
    let programs = |files: &[(&str, &[u8])]| {
        let found = survey::programs(&open(disk_of(files)).unwrap());
        Vec::from_iter(found.iter().map(|file| super::super::autostart::title(&file.name)))
    };
    let binary: (&str, &[u8]) = ("CODE.BIN", b"\xFE\x00\x90\x00\x90\x00\x90\xC9");
    let picture: (&str, &[u8]) = ("TITLE.SC2", b"\xFE\x00\x00\xFF\x37\x00\x00");
    assert_eq!(programs(&[picture, binary]), ["CODE.BIN"]);
    assert_eq!(programs(&[("PART2.BAS", b"10 END"), binary, ("INTRO.BAS", b"10 RUN\"a:part2.bas\"")]), ["INTRO.BAS"]);
    assert_eq!(
        programs(&[("ONE.BAS", b"10 END"), ("MENU.BAS", b"10 END"), ("SCORES", b"1000\r\n")]),
        ["MENU.BAS", "ONE.BAS"]
    );
}

#[test]
fn damaged_disks_say_what_is_wrong_and_do_not_hang() {
    let image = disk_of(&[("AUTOEXEC.BAT", b"big\r\nsay\r\n"), ("BIG.COM", &[0xC9; 5000]), ("SAY.COM", ECHO_COM)]);
    assert!(Player::refusal("x.dsk", &image[..3000]).contains("cut short"));
    let cut = Player::start("x.dsk", &image[..9000], &[]);
    assert!(cut.log("").iter().any(|line| line.contains("BIG.COM cannot be read whole: the image is cut short")));

    let mut broken = image;
    broken[SECTOR_SIZE + 6] = 0;
    let mut player = Player::start("x.dsk", broken, &[]);
    player.run_until_logged("exit", 300);
    assert!(player.log("").iter().any(|line| line.contains("BIG.COM cannot be read whole: the file allocation table")));
    assert_eq!(printed(&player), ["Bad FAT"]);
}

#[test]
fn scrambled_disks_and_forged_states_harm_nothing() {
    let image = batch("dir\r\ncopy *.txt *.bak\r\ntype a.bak\r\ndel *.bak\r\nautoexec\r\n");
    assert_survives_damage("x.dsk", &image[..12_000], 40);
    assert_survives_forged_states(Player::start("x.dsk", image, &[]).run(30));
}

#[test]
fn a_game_with_variables_where_basics_stack_would_be_gets_the_memory_of_two_drives() {
    const READS_DOSHIM: &[u8] = b"\x3A\x4C\xF3";
    for (page, check, free) in [(0xC0, &[][..], "24990"), (0xE1, &[], "23432"), (0xE1, READS_DOSHIM, "24990")] {
        let stores = (0..20).flat_map(|low| [0x32, low, page]);
        let game = Vec::from_iter(b"\xFE\x00\x90\x3B\x90\x00\x90".iter().chain(check).copied().chain(stores));
        let mut player =
            Player::start("x.dsk", disk_of(&[("AUTOEXEC.BAS", b"10 PRINT 6*7\r\n"), ("GAME.BIN", &game)]), &[]);
        player.run_until_logged("console:  42", 100);
        assert!(player.console().iter().any(|line| line.starts_with(free)));
    }
}

#[test]
fn a_key_script_waits_until_the_program_has_been_started() {
    let image = disk_of(&[("AUTOEXEC.BAS", b"10 INPUT A$:PRINT \"GOT \";A$\r\n")]);
    let mut player = Home::new().with("games/x.dsk", image).with("games/x.keys", "ONE\n").load("x.dsk", &[]).unwrap();
    player.run_until_logged("GOT ONE", 300);
}

#[test]
fn a_state_from_before_the_disk_is_read_replays() {
    let [mut player, mut fresh] = [(); 2].map(|()| Player::start("x.dsk", batch("dir"), &[]));
    player.run(2).assert_replays_in(&mut fresh, 60);
}

#[test]
fn a_slot_call_from_dos_survives_a_stray_expansion_flag() {
    // CHPUT of an A, with 80h for the slot.
    let program = b"\xFD\x21\x00\x80\xDD\x21\xA2\x00\x3E\x41\xCD\x1C\x00\xC9";
    let mut player = Player::start("x.dsk", disk_of(&[("AUTOEXEC.BAT", b"X"), ("X.COM", program)]), &[]);
    player.run_until_logged("exit: code=0", 600);
}

#[test]
fn call_system_goes_back_to_dos() {
    let files: [(&str, &[u8]); 3] = [("AUTOEXEC.BAT", b"BASIC B"), ("B", b"10 _SYSTEM\r\n"), ("SAY.COM", ECHO_COM)];
    let mut player = Player::start("x.dsk", disk_of(&files), &[]);
    player.run(200).type_text("say back\n").run(50);
    assert_eq!(printed(&player).last().map(|line| line.trim()), Some("back"));
}

#[test]
fn a_file_is_kept_when_a_later_extent_is_created_and_has_none_past_its_end() {
    // For function 16h and then 0Fh: extent 1 into the first argument's block, the call, and its status as a digit.
    let call = |function: u8| {
        [0x3E, 1, 0x32, 0x68, 0, 0x11, 0x5C, 0, 0x0E, function, 0xCD, 5, 0, 0xC6, b'1', 0x5F, 0x0E, 2, 0xCD, 5, 0]
    };
    let program = [&call(0x16)[..], &call(0x0F), &[0xC9]].concat();
    let files: [(&str, &[u8]); 4] =
        [("AUTOEXEC.BAT", b"X A\r\nTYPE A\r\nSAY"), ("X.COM", &program), ("A", b"kept"), ("SAY.COM", ECHO_COM)];
    let mut player = Player::start("x.dsk", disk_of(&files), &[]);
    player.run_until_logged("exit", 300);
    assert_eq!(printed(&player), ["10", "kept"]);
}

#[test]
fn a_programs_handler_hears_of_a_missing_disk() {
    // Sets the handler, opens a file on the empty drive B and prints the status. The handler notes C and A, and ignores.
    let mut program = b"\x21\x30\x01\x22\x23\xF3\x11\x5C\x00\x0E\x0F\xCD\x05\x00\x32\x02\x90\xC9".to_vec();
    program.resize(0x30, 0);
    program.extend(b"\x32\x01\x47\xED\x43\x00\x90\x0E\x00\xC9");
    let image = disk_of(&[("AUTOEXEC.BAT", b"X B:FILE"), ("X.COM", &program)]);
    let mut player = Player::start("x.dsk", image, &[("quartet_msx_drives", "2")]);
    player.run_until_logged("exit", 300);
    assert_eq!(player.ram()[0x9000..][..3], [0x02, 1, 0xFF]);
}

#[test]
fn and_of_a_sector_beyond_the_disks_end() {
    // As above, for a read of sector 1441, with the notes in the disk ROM's page. The program adds where the interrupt
    // entry is, below which loaders put their stack.
    let mut program =
        b"\x2A\x39\x00\x22\x02\x50\x21\x30\x01\x22\x23\xF3\x11\xA1\x05\x21\x00\x01\x0E\x2F\xCD\x05\x00\xC9".to_vec();
    program.resize(0x30, 0);
    program.extend(b"\x32\x01\x47\xED\x43\x00\x50\x0E\x00\xC9");
    let mut player = Player::start("x.dsk", disk_of(&[("AUTOEXEC.BAT", b"X"), ("X.COM", &program)]), &[]);
    player.run_until_logged("exit", 300);
    assert_eq!(player.ram()[0x5000..][..4], [0x08, 0, 0xBF, 0xE3]);
}

#[test]
fn a_full_disk_of_msx1_programs_gets_an_msx1_and_one_that_shows_little_an_msx2() {
    // LD A,2; CALL CHGMOD.
    let game = [&b"\x3E\x02\xCD\x5F\x00"[..], &[0; 40_000]].concat();
    for (third, model) in [("C.COM", "model=msx1"), ("C.DAT", "model=msx2")] {
        let image = disk_of(&[("AUTOEXEC.BAT", b"REM"), ("A.COM", &game), ("B.COM", &game), (third, &game)]);
        assert!(Player::start("x.dsk", image, &[]).log("content: ")[0].contains(model), "{third}");
    }
}

#[test]
fn a_tool_that_the_disk_never_runs_does_not_bring_msx_dos_2() {
    for (start, model) in [(&b"10 END\r\n"[..], "model=msx1"), (b"10 RUN\"tool.bas\"\r\n", "model=msx2")] {
        let image = disk_of(&[("AUTOEXEC.BAS", start), ("TOOL.BAS", b"10 _CHDRV(\"B:\")\r\n")]);
        assert!(Player::start("x.dsk", image, &[]).log("content: ")[0].contains(model), "{model}");
    }
}

#[test]
fn the_next_disk_of_a_set_is_in_drive_b() {
    let program =
        b"10 COPY\"B:T\"TO\"A:\":OPEN\"B:T\"FOR INPUT AS#1:INPUT#1,A$:F=VARPTR(#1):F=PEEK(F+1)+256*PEEK(F+2)\r\n\
        20 PRINT A$;PEEK(F);CHR$(PEEK(F+1)):CLOSE:FILES\"T\"\r\n";
    let home = Home::new().with("games/1.dsk", disk_of(&[("AUTOEXEC.BAS", program)]));
    let home = home.with("games/2.dsk", disk_of(&[("T", b"SECOND\r\n")])).with("games/set.m3u", "1.dsk\n2.dsk\n");
    let mut player = home.load("set.m3u", &[]).unwrap();
    player.run_until_logged("SECOND 2 T", 300);
    player.run_until_logged("exit: code=0", 30);
}

#[test]
fn dos_lies_below_the_memory_that_a_resident_program_claims() {
    let basic = b"10 CLEAR 200,&HD000:POKE&HF349,0:POKE&HF34A,&HD0:POKE&HE400,77:_SYSTEM\r\n";
    let files: [(&str, &[u8]); 3] = [("AUTOEXEC.BAT", b"BASIC B"), ("B", basic), ("SAY.COM", ECHO_COM)];
    let mut player = Player::start("x.dsk", disk_of(&files), &[]);
    player.run(200).type_text("say low\n").run(50);
    assert_eq!(printed(&player).last().map(|line| line.trim()), Some("low"));
    assert_eq!([player.ram()[7], player.ram()[0xE400]], [0xC6, 77]);
}
