//! F-BASIC through a session. Expected output is what the original ROMs give, except where Disk BASIC is used.

use crate::media::fm7::{d77, file_system};
use crate::testkit::sound::pitch;
use crate::testkit::{Home, Player, vectors};

const FM7: &[(&str, &str)] = &[("quartet_machine", "fm7")];

/// Numbers the lines from 10, and adds a handler that prints each error.
fn start(program: &str) -> Player {
    let lines: String = (1..).zip(program.lines()).map(|(n, line)| format!("{n}0 {line}\n")).collect();
    let whole = format!("1 WIDTH 80,25:ON ERROR GOTO 9000\n{lines}8000 END\n9000 PRINT \"E\";ERR;:RESUME NEXT\n");
    let mut player = Player::start("test.bas", whole, FM7);
    player.run_until_logged("Found: LISTING", 60);
    player
}

/// The lines after the last that contains `after`, with runs of blanks as one.
fn printed(player: &Player, after: &str) -> String {
    let lines = player.console();
    let first = lines.iter().rposition(|line| line.contains(after)).unwrap() + 1;
    let lines = lines[first..].iter().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.filter(|line| !line.is_empty() && line != "Ready").collect::<Vec<_>>().join("|")
}

fn output(program: &str) -> String {
    let mut player = start(program);
    player.run_until_logged("exit: code=0", 1500);
    printed(&player, "Found: LISTING")
}

fn type_lines(player: &mut Player, lines: &str) {
    for line in lines.split_inclusive('\n') {
        player.type_text(line).run(20);
    }
}

#[test]
fn the_probes_print_what_the_original_prints() {
    let Some(folder) = vectors::oracles("fm7") else { return };
    let exact = "circmap control gfxsum linemap memory numfmt rnd screen strings using usr";
    for name in exact.split(' ').map(|name| format!("{name}.bas")).chain(["control.t77".into()]) {
        let mut player = Player::start(&name, std::fs::read(folder.join(&name)).unwrap(), FM7);
        player.run_until_logged("console: DONE", 4000);
        let expected = std::fs::read_to_string(folder.join(&name).with_extension("txt")).unwrap();
        let got: Vec<_> = player.console().iter().map(|line| line.trim_end().replace('¥', "\\")).collect();
        assert_eq!(got[got.len() - expected.lines().count()..], expected.lines().collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn numbers_change_kind_as_on_the_original() {
    assert_eq!(
        output("PRINT 32767+1;200*200;-32768\\-1;7 MOD -2;2.5\\1;7/2;INT(3#)/7"),
        "32768 40000 32768 1 3 3.5 .4285714285714286"
    );
    assert_eq!(
        output("PRINT CINT(-.5);CINT(-.6);CINT(-2.5);HEX$(2.7);&HFFFF:PRINT &HFFFF AND 1:PRINT 1/0:PRINT 1+"),
        "0 -1 -3 2 65535|E 6 E 11 E 22"
    );
}

#[test]
fn random_numbers_are_the_originals() {
    assert_eq!(
        output("PRINT RND;RND(1);RND(0);RND(-.3):CLEAR:RANDOMIZE 0:PRINT RND*256\\1"),
        ".591065 .207991 .207991 .719722|9"
    );
}

#[test]
fn print_keeps_items_whole_and_using_ends_the_line_at_an_unfilled_field() {
    let lines = output("PRINT TAB(76);\"12345\":PRINT 1,2,3,4,5,6:PRINT USING \"A## B##\";1;:PRINT \"C\"");
    assert_eq!(lines, "12345|1 2 3 4 5|6|A 1 B|C");
}

#[test]
fn graphics_are_clamped_and_blocks_survive_the_trip_in_pieces() {
    let program = "PSET(700,210):PSET(-5,5):PRINT POINT(639,199);POINT(639,5):PSET(5,256):LINE(0,0)-(1,1),NOT\n\
        DIM A%(600),B%(600):CIRCLE(150,120),40,3,,,,F:SYMBOL(120,110),\"FM\",3,2,4,0,XOR:GET@A(110,102)-(190,138),A%,G\n\
        PUT@A(303,150)-(383,186),A%,PSET:GET@A(303,150)-(383,186),B%,G\n\
        FOR I=0 TO 600:D=D-(A%(I)<>B%(I)):N=N-(A%(I)<>0):NEXT:PRINT D;N>300";
    assert_eq!(output(program), "-1 -1|E 5 E 5 0 -1");
}

#[test]
fn for_ends_only_the_open_loop_that_it_began_itself() {
    assert_eq!(output("FOR I=1 TO 2:FOR I=5 TO 6:PRINT I;:NEXT:NEXT I:PRINT \"E\";I"), "5 6 E 8");
    assert_eq!(output("FOR I=1 TO 2:FOR I=1 TO 2:N=N+1:IF N<2000 THEN 10\nPRINT N"), "2000");
}

#[test]
fn loops_take_the_originals_time() {
    let mut player = start("PRINT \"GO\":FOR I=1 TO 5000:NEXT");
    player.run_until_logged("console: GO", 60);
    assert!((155..180).contains(&player.run_until_logged("exit:", 300)), "the original takes 2.7 s");
}

#[test]
fn input_asks_again_until_the_items_fit() {
    let mut player = start("INPUT \"P\";A,B$:LINE INPUT C$:D$=INPUT$(2):PRINT \"GOT\":PRINT A;B$;C$;D$");
    type_lines(player.run(30), "1\nx,y\n5,\"a,b\"\nc,d\nef");
    assert_eq!(player.console().iter().filter(|line| *line == "?Redo From Start").count(), 2);
    assert_eq!(printed(&player, "GOT"), "5 a,bc,def");
}

#[test]
fn the_editor_takes_changed_lines_and_the_commands_work_on_them() {
    let mut player = Home::new().load("", FM7).unwrap_or_else(|refusal| panic!("{refusal}"));
    type_lines(player.run(30), "5 goto 7\n7 ?1\n9 stop\n11 ?3\nrenum\nedit 20\n");
    for _ in 0..5 {
        player.press_key("right", 4);
    }
    type_lines(&mut player, "2\nlist\n");
    assert_eq!(printed(&player, "list"), "10 GOTO 20|20 PRINT2|30 STOP|40 PRINT3");
    type_lines(&mut player, "run\ncont\ndelete 20\nr.\n");
    assert_eq!(printed(&player, "run"), "2|Break In 30|cont|3|delete 20|r.|Undefined Line Number In 10");
    assert_eq!(player.log("exit: "), ["code=120", "code=0", "code=8"]);
}

#[test]
fn break_stops_a_loop_and_an_input() {
    for program in ["GOTO 10", "INPUT A", "A$=INPUT$(1)"] {
        let mut player = start(program);
        player.run(40).press_key("pause", 4).run(20);
        assert!(player.console().contains(&"Break In 10".into()), "{program}");
    }
}

#[test]
fn timers_and_pf_keys_call_their_subroutines() {
    let program = "TIME$=\"23:59:58\":ON INTERVAL GOSUB 40:INTERVAL 1:INTERVAL ON:ON KEY(2) GOSUB 50:KEY(2) ON\n\
        IF N<3 THEN 20\nPRINT TIME$;\" \";DATE$:END\nN=N+1:PRINT N:RETURN\nPRINT \"PF\":RETURN";
    let mut player = start(program);
    player.run(100).press_key("f2", 4).run_until_logged("exit:", 200);
    assert_eq!(printed(&player, "Found"), "1|PF|2|3|00:00:01 82/12/02");
}

#[test]
fn play_and_beep_have_the_originals_pitch() {
    for (statement, hz) in [("O=4:PLAY \"V15O=O;L1A\"", 76_800.0 / 174.0), ("BEEP 1", 1200.0)] {
        let mut player = start(&format!("{statement}\nGOTO 20"));
        assert!((pitch(&player.run(40).run(30).sound) - hz).abs() < 0.5, "{statement}: {}", pitch(&player.sound));
    }
}

#[test]
fn what_is_saved_on_tape_can_be_read_back_and_replaces_its_older_self() {
    let program = "FOR I=1 TO 2:OPEN \"O\",1,\"SCORE\":PRINT#1,I*100,\"A B\":PRINT#1,STRING$(250,65):CLOSE:NEXT\n\
        OPEN \"I\",1,\"SCORE\":INPUT#1,A,A$:LINE INPUT#1,B$:PRINT A;A$;LEN(B$);EOF(1):INPUT#1,A:CLOSE\n\
        POKE &H6001,7:SAVEM \"M\",&H6000,&H6300,0:LOADM \"M\",16:PRINT PEEK(&H6011):LOADM \"NONE\"";
    assert_eq!(output(&format!("CLEAR 600,&H6000:ON ERROR GOTO 9000:{program}")), "200 A B 250 -1|E 54 7|E 63");
}

#[test]
fn a_protected_program_runs_but_is_not_listed() {
    let home = Home::new().with("games/work.d77", d77::from_plain(&file_system::blank()));
    let mut player = home.load("work.d77", &[]).unwrap_or_else(|refusal| panic!("{refusal}"));
    type_lines(player.run(200), "1 ?6*7\nsave\"secret\",p\nnew\nrun\"secret\"\nlist\n");
    assert_eq!(printed(&player, "run\"secret\""), "42|list|Protected Program");
}

#[test]
fn a_disk_without_system_tracks_keeps_files_and_starts_its_program() {
    let home = Home::new().with("games/work.d77", d77::from_plain(&file_system::blank()));
    let mut player = home.load("work.d77", &[]).unwrap_or_else(|refusal| panic!("{refusal}"));
    let typed = "1 ?a$;b(1);c:open\"i\",1,\"t\":input#1,x,y:?x+y\nsave\"next\",a\nnew\n\
        1 open\"r\",1,\"r\":field 1,2 as n$\n2 get 1,9:b(1)=cvi(n$):a$=\"hi\":c=1:close\n3 common a$,b():chain\"next\"\n\
        save\"STARTUP\"\nopen\"r\",1,\"r\":field 1,2 as n$\nlset n$=mki$(77):put 1,9:close\n\
        open\"o\",1,\"u\":?#1,1:close\nopen\"a\",1,\"u\":?#1,2:close\nname\"u\"as\"t\":files\n";
    type_lines(player.run(30), typed);
    assert_eq!(printed(&player, "files"), "next 0 A S 1|STARTUP 0 B S 1|r 1 A R 2|t 1 A S 1|147 Clusters Free");
    let mut player = player.close().load("work.d77", &[]).unwrap_or_else(|refusal| panic!("{refusal}"));
    player.run_until_logged("exit: code=0", 200);
    assert_eq!(printed(&player, "RUN\"STARTUP\""), "hi 77 0|3");
}

#[test]
fn machine_code_finds_the_originals_routines() {
    // Print "A", 12345 in decimal and $BEEF in hexadecimal, and end the line.
    let program = "FOR I=0 TO 19:READ A$:POKE &H6000+I,VAL(\"&H\"+A$):NEXT:EXEC &H6000\n\
        DATA 86,41,BD,D0,8E,CC,30,39,BD,B6,15,CC,BE,EF,BD,AC,37,7E,9B,50";
    assert_eq!(output(program), "A12345BEEF");
}
