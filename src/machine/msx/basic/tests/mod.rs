//! Unless a test says otherwise, what it expects is what the original ROMs give.

mod extensions;
mod files;
mod game;
mod graphics;
mod language;
mod music;
mod probes;
mod turbo;
mod waiting;

use crate::testkit::Player;

const MSX1: &[(&str, &str)] = &[("quartet_machine", "msx"), ("quartet_msx_model", "msx1")];
const MSX2: &[(&str, &str)] = &[("quartet_machine", "msx"), ("quartet_msx_model", "msx2")];

fn start(listing: &str, options: &[(&str, &str)]) -> Player {
    Player::start("test.bas", listing, &[options, &[("quartet_console_log", "enabled")]].concat())
}

/// What the program has printed, without the commands that started it and blanks at the ends of lines.
fn printed(player: &Player) -> Vec<String> {
    let lines = player.console().into_iter().skip_while(|line| !line.starts_with("RUN")).skip(1);
    lines.map(|line| line.trim_end().to_owned()).filter(|line| line != "Ok").collect()
}

fn output(listing: &str, options: &[(&str, &str)]) -> Vec<String> {
    let mut player = start(listing, options);
    player.run_until_logged("exit: ", 20_000);
    printed(&player)
}

/// Runs each piece of code in turn in one program, and checks what it prints. An error prints as `E` and its number,
/// and the ends of lines as `/`.
fn check(options: &[(&str, &str)], cases: &[(&str, &str)]) {
    let mut listing = String::from("1 WIDTH 40:ON ERROR GOTO 60000:GOTO 10\n59000 END\n");
    listing += "60000 IF PEEK(&HFCAF)>1 THEN SCREEN 0\n60010 PRINT \"E\";ERR;:RESUME NEXT\n";
    // Adds up the top left of the picture.
    listing += "61000 S=0:FOR I%=0 TO 2047:S=S+VPEEK(I%)*(I% MOD 251+1):NEXT:SCREEN 0:PRINT S:RETURN\n";
    for (number, (code, _)) in (1..).zip(cases) {
        listing += &format!("{number}0 {code}\n{number}5 IF POS(0) THEN PRINT\n{number}6 PRINT \"~\"\n");
    }
    let lines = output(&listing, options);
    let results: Vec<_> = lines.split(|line| line == "~").map(|lines| lines.join("/")).collect();
    assert_eq!(results.len(), cases.len() + 1, "{lines:?}");
    for ((code, expected), result) in cases.iter().zip(results) {
        assert_eq!(result, *expected, "{code}");
    }
}

#[test]
fn machine_code_can_have_a_line_obeyed_as_if_it_were_typed() {
    let listing = "10 A$=\"PRINT 6*7\"+CHR$(0):FOR I=1 TO LEN(A$):POKE &HF55D+I,ASC(MID$(A$,I)):NEXT\n\
        20 DEFUSR=&H4173:A=USR(0):PRINT \"BACK\"\n";
    assert_eq!(output(listing, MSX1), [" 42"]);
}

#[test]
fn a_hook_that_jumps_to_the_main_loop_takes_commands_without_an_ok() {
    let mut player = start("10 POKE &HFF08,&H34:POKE &HFF09,&H41:POKE &HFF07,&HC3:PRINT \"SET\"\n", MSX1);
    player.run_until_logged("console: SET", 600);
    let lines = player.run(10).type_text("?6*7\n").run(30).console();
    let after: Vec<_> = lines.iter().skip_while(|line| *line != "SET").map(|line| line.trim()).collect();
    assert_eq!((after, player.log("unsupported: ")), (vec!["SET", "?6*7", "42"], vec![]));
}

#[test]
fn a_cartridges_text_runs_from_ram() {
    // The second line stands for the text that the header points to.
    let listing = "10 P=PEEK(&H8001)+256*PEEK(&H8002)-1:DEFUSR=&H7E09:GOTO 30\n20 PRINT \"TEXT\":END\n\
        30 POKE &H8008,P-256*INT(P/256):POKE &H8009,P/256:A=USR(0)\n";
    assert_eq!(output(listing, MSX1), ["TEXT"]);
}
