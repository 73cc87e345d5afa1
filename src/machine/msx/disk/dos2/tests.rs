use crate::testkit::{Home, Player, assert_survives_forged_states, test_rom, zipped};

/// Prints its arguments, and ends with code 7 through function 62h.
const SAY: &[u8] = b"\x2A\x80\x00\x26\x00\x11\x81\x00\x19\x36$\x0E\x09\xCD\x05\x00\x01\x62\x07\xC3\x05\x00";

fn folder(batch: &str, others: &[(&str, &[u8])]) -> Vec<u8> {
    let files: [(&str, &[u8]); 4] = [
        ("game/AUTOEXEC.BAT", batch.as_bytes()),
        ("game/MSXDOS2.SYS", b"x"),
        ("game/bin/say.com", SAY),
        ("game/data/a long name.txt", b"text\r\n\x1Amore"),
    ];
    zipped(&[&files[..], others].concat())
}

fn printed(player: &Player) -> Vec<String> {
    let lines = player.console().into_iter().filter(|line| !line.trim().is_empty() && !line.starts_with("A>"));
    lines.map(|line| line.trim().to_owned()).collect()
}

fn run(batch: &str, others: &[(&str, &[u8])]) -> Vec<String> {
    let mut player = Player::start("game.zip", folder(&format!("{batch}\r\n\\bin\\say\r\n"), others), &[]);
    player.run_until_logged("exit: code=7", 900);
    printed(&player)
}

#[test]
fn an_archive_is_a_drive_with_folders() {
    let batch = "cd data\ntype a_long_n.txt\nmd new\ncopy *.txt new\\b.*\ncd new\ncd\nmove b.txt \\\ncd ..\nrd new\ncd new\n\
        ren \\b.txt c.*\nif exist \\c.txt echo moved\nif not exist \\b.txt echo gone";
    assert_eq!(run(batch, &[]), ["text", "1 file copied", "A:\\DATA\\NEW", "*** Directory not found", "moved", "gone"]);
}

#[test]
fn the_shell_has_a_path_variables_redirection_and_a_ram_disk() {
    let batch = "path a:\\bin\nset who=you\nramdisk 32\nsay hello %who%>h:out\necho again>>h:out\ntype h:out\n\
        goto ~end\necho never\n~end\nif %who%==YOU nothing";
    assert_eq!(run(batch, &[]), ["hello youagain", "*** Unrecognized command"]);
}

#[test]
fn the_mapper_routines_give_what_the_original_gives() {
    let lines = run("mapper", &[("game/MAPPER.COM", test_rom("msx/mapper.com"))]);
    assert_eq!(lines, ["10 83 04 0D 5A 04 01 5B 00 FF 09"]);
}

#[test]
fn disk_basic_works_in_folders() {
    let program = "10 CALL MKDIR(\"S\"):CALL CHDIR(\"S\"):OPEN\"F\"FOR OUTPUT AS#1:PRINT#1,\"IN S\":CLOSE\r\n\
        20 CALL CHDIR(\"\\\"):CALL RAMDISK(32,K):COPY\"S\\F\"TO\"H:\":OPEN\"H:F\"FOR INPUT AS#1:INPUT#1,A$:PRINT A$;K\r\n";
    let mut player = Player::start("game.zip", folder("basic p.bas", &[("game/P.BAS", program.as_bytes())]), &[]);
    player.run_until_logged("IN S 32", 600);
}

#[test]
fn what_is_written_is_there_next_time() {
    let mut home =
        Home::new().with("games/game.zip", folder("type data\\kept\r\necho kept>data\\kept\r\nbin\\say", &[]));
    for expected in ["*** File not found", "kept"] {
        let mut player = home.load("game.zip", &[]).unwrap();
        player.run_until_logged("exit", 300);
        assert_eq!(printed(&player)[0], expected);
        home = player.close();
    }
}

#[test]
fn states_replay_and_forged_ones_harm_nothing() {
    let game = folder("dir data\r\ncopy data\\*.* >log\r\nautoexec", &[]);
    let [mut player, mut fresh] = [(); 2].map(|()| Player::start("game.zip", &game, &[]));
    player.run(40).assert_replays_in(&mut fresh, 40);
    assert_survives_forged_states(&mut player);
}
