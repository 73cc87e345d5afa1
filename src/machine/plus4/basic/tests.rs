//! Expected output was seen with the original ROMs.

use crate::machine::plus4::tests::{run, screen, start};
use crate::testkit::vectors;

#[test]
fn the_probes_print_what_the_original_prints() {
    let Some(folder) = vectors::oracles("plus4") else { return };
    let listings = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in listings.filter(|path| path.extension().is_some_and(|extension| extension == "bas")) {
        let expected = std::fs::read_to_string(path.with_extension("txt")).unwrap();
        let mut player = start(&std::fs::read_to_string(&path).unwrap(), &[]);
        player.run_until_logged("console: DONE", 4000);
        let is_timed = path.file_name().unwrap().to_string_lossy().starts_with("speed");
        for (found, wanted) in screen(&mut player).iter().zip(expected.lines()) {
            let figure = |line: &str| line.rsplit(' ').next()?.parse::<f64>().ok().filter(|_| is_timed);
            match figure(found).zip(figure(wanted)) {
                Some((found, wanted)) => assert!((found / wanted - 1.0).abs() < 0.15, "{path:?}: {found} for {wanted}"),
                None => assert_eq!(found, wanted, "{path:?}"),
            }
        }
    }
}

#[test]
fn two_dice_from_the_timers_seldom_agree() {
    assert_eq!(run("10 FOR I=1 TO 30:D=D-(INT(RND(0)*6)=INT(RND(0)*6)):NEXT:PRINT D<13"), ["-1"]);
}

#[test]
fn numbers_keep_the_originals_last_digits() {
    assert_eq!(
        run("10 PRINT 7^2;SQR(9)-3;43.21-43.2;1E10/3;.009"),
        [" 49.0000001  9.31322575E-10  .0100000091  3.33333333E+09  9E-03"]
    );
    assert_eq!(run("10 A=RND(-1):PRINT RND(1);π;70000 AND 1"), [" .328780872  3.14159265  0"]);
}

#[test]
fn print_using_has_commodores_fields() {
    let row = |format: &str| {
        run(&format!(
            "10 FOR I=1 TO 4:READ V:PRINT USING \"{format}/\";V;:NEXT:PRINT USING \"{format}\";\"AB\":DATA 0,-12.345,1234.5,-.5"
        ))
    };
    assert_eq!(row("#.##"), ["0.00/****/****/-.50/AB"]);
    assert_eq!(row("+##.#"), ["+ 0.0/-12.3/*****/- 0.5/AB"]);
    assert_eq!(row("#$##.##"), ["  $0.00/-$12.35/*******/ -$0.50/AB"]);
    assert_eq!(row("$##,###-"), ["$     0 /$    12-/$ 1,235 /$     1-/$AB"]);
    assert_eq!(row("#.##^^^^"), ["0.00E+00/-.12E+02/1.23E+03/-.50E+00/AB"]);
    assert_eq!(row("=####"), ["    0/  -12/ 1235/   -1/  AB"]);
}

#[test]
fn strings_survive_garbage_collection_and_the_bitmap_on_both_models() {
    let listing = "10 DIM A$(20):FOR I=0 TO 999:A$(I AND 15)=STR$(I)+\"ABCDEFGHIJKLMNOPQRSTUVWXYZ\":NEXT:N=1\n\
        20 FOR J=1 TO 2:GOSUB 30:NEXT:END\n30 GRAPHIC 1,1:GRAPHIC 0:PRINT LEFT$(A$(7),6):GRAPHIC CLR:RETURN";
    for model in ["plus4", "c16"] {
        let mut player = start(listing, &[("quartet_plus4_model", model)]);
        player.run_until_logged("exit: code=0", 3000);
        assert_eq!(player.console().iter().filter(|line| *line == " 999AB").count(), 2, "{model}");
    }
}

#[test]
fn input_asks_again_and_stop_can_be_continued() {
    let mut player = start("10 INPUT \"Q\";A,B$:PRINT A;B$:STOP:GETKEY K$:PRINT K$:A=1/0", &[]);
    player.run(20).type_text("x\n1\nab,c\ncont\nk").run(10);
    let expected = "RUN,Q? X,?REDO FROM START,Q? 1,?? AB;C,?EXTRA IGNORED, 1 AB,,BREAK IN 10,READY.,CONT,K,,\
        ?DIVISION BY ZERO ERROR IN 10,READY.";
    assert!(
        screen(&mut player).iter().map(|row| row.replace(',', ";")).collect::<Vec<_>>().join(",").contains(expected)
    );
}

#[test]
fn the_stop_key_breaks_a_loop() {
    let mut player = start("10 GOTO 10", &[]);
    player.run(30).press_key("escape", 4).run(10);
    assert!(player.console().contains(&"BREAK IN 10".into()));
}

#[test]
fn lines_are_typed_renumbered_and_listed() {
    let mut player = start("5 END\n7 ON A GOTO 5,9:IF A THEN 7", &[]);
    player.run(20).type_text("9 ?\"7\n5\n1 gO7\nrenumber 100\nlist\n").run(30);
    let listed = ["100 GO7", "110 ON A GOTO 65535,120:IF A THEN 110", "120 PRINT\"7"];
    assert!(screen(&mut player).windows(3).any(|rows| rows[1..] == listed[1..] && rows[0].starts_with("100 ")));
}

#[test]
fn files_are_written_and_read_on_disk_and_tape() {
    let read = "INPUT#1,A$,B:PRINT A$;B;ST:CLOSE 1";
    assert_eq!(
        run(&format!("10 OPEN 1,8,2,\"F,S,W\":PRINT#1,\"X,\";5:CLOSE 1:OPEN 1,8,2,\"F\":{read}:PRINT DS$")),
        ["X 5  64", "00, OK,00,00"]
    );
    assert_eq!(run(&format!("10 OPEN 1,1,1,\"F\":PRINT#1,\"X,\";5:CLOSE 1:OPEN 1,1,0,\"F\":{read}")), ["X 5  64"]);
}

#[test]
fn a_program_that_loads_another_keeps_its_variables() {
    assert_eq!(run("10 N=N+1:IF N=1 THEN DSAVE \"ME\":DLOAD \"ME\"\n20 PRINT N:SCRATCH \"ME\":PRINT DS"), [" 2", " 1"]);
}

#[test]
fn machine_code_shares_numbers_and_hooks_output() {
    let poke = |bytes: &str| format!("10 FOR I=1630 TO 1700:READ B:IF B>=0 THEN POKE I,B:NEXT\n15 DATA {bytes},-1\n");
    // INC $61, RTS; then JSR $9DD8, TXA, JMP $FFD2; then a hook that turns A into B.
    assert_eq!(run(&(poke("230,97,96") + "20 POKE 1281,94:POKE 1282,6:PRINT 1+USR(21)")), [" 43"]);
    assert_eq!(run(&(poke("32,216,157,138,76,210,255") + "20 SYS 1630,13*5:PRINT")), ["A"]);
    assert_eq!(
        run(&(poke("201,65,208,2,169,66,76,75,236") + "20 SYS 1639:PRINT \"AHA\"\n16 DATA 0")
            .replace(",-1", ",169,94,141,36,3,169,6,141,37,3,96,-1"))[0],
        "BHB"
    );
}

#[test]
fn for_ends_any_open_loop_of_its_variable() {
    assert_eq!(run("10 FOR I=1 TO 2:FOR I=5 TO 6:PRINT I;:NEXT:NEXT I"), [" 5  6", "?NEXT WITHOUT FOR ERROR IN 10"]);
}

#[test]
fn mid_takes_all_of_the_new_text() {
    assert_eq!(
        run("10 A$=\"HELLO\":MID$(A$,2,1)=\"XYZ\":PRINT A$:MID$(A$,5)=\"12\""),
        ["HXYZO", "?ILLEGAL QUANTITY ERROR IN 10"]
    );
}

#[test]
fn a_shape_is_saved_in_the_originals_form() {
    let listing = "10 GRAPHIC 1,1:BOX 1,0,0,9,2:SSHAPE A$,0,0,10,3:GSHAPE A$,50,60:SSHAPE B$,50,60,60,63:GRAPHIC 0\n\
        20 FOR I=1 TO LEN(B$):PRINT ASC(MID$(B$,I));:NEXT";
    assert_eq!(run(listing), [" 255  192  128  64  255  192  0  0  10  0  3  0"]);
}

#[test]
fn a_split_screen_shows_text_from_row_20() {
    let mut player = start("10 COLOR 0,1:COLOR 1,2:GRAPHIC 2,1:BOX 1,0,150,319,199,,1\n20 GOTO 20", &[]);
    player.run(800);
    for _ in 0..8 {
        let picture = player.run(1).picture();
        let lit = |y: usize| picture[40 + y][32..352].iter().filter(|&&pixel| pixel == 0xFF_FFFF).count();
        assert_eq!([149, 150, 159, 160, 199].map(lit), [0, 320, 320, 0, 0]);
    }
}

#[test]
fn a_note_has_its_pitch_and_length() {
    let mut player = start("10 VOL 8:SOUND 1,770,50", &[]);
    player.run_until_logged("exit:", 60);
    assert!((crate::testkit::sound::pitch(&player.run(10).run(35).sound) - 438.1).abs() < 1.0);
    assert!(crate::testkit::sound::peak(&player.run(15).run(5).sound) < 50);
}

#[test]
fn the_monitor_changes_memory_and_runs_it() {
    let mut player = start("10 MONITOR", &[]);
    player.run(20).type_text(">3000 a9 2a 0\ng 3000\n").run(20);
    assert!(screen(&mut player).iter().any(|row| row.starts_with("; 3004 30 2A")));
}

/// Each listing, with `|` between its lines, and what it prints, with `|` between those.
fn assert_each_prints(cases: &[(&str, &str)]) {
    for (lines, printed) in cases {
        let listing: String = (1..).zip(lines.split('|')).map(|(number, line)| format!("{number}0 {line}\n")).collect();
        assert_eq!(run(&listing).join("|"), *printed, "{lines}");
    }
}

#[test]
fn control_flow_has_the_originals_oddities() {
    assert_each_prints(&[
        ("DO:GOSUB 20|N=N+1:PRINT N;:IF N<3 THEN LOOP", " 1  2  3"),
        ("IF 0 GOTO 30 ELSE 30|PRINT 1|IF 0 THEN 10:ELSE PRINT 2", " 1| 2"),
        ("X=20:RESTORE X+10:READ A:PRINT A|DATA 1|DATA 2", " 2"),
        ("GOSUB 20:PRINT 1:END|RETURN ANY WORDS", " 1"),
        ("ON 2 GOTO 10,,10", "?UNDEF'D STATEMENT ERROR IN 10"),
        ("READ A|DATA X", "?TYPE MISMATCH ERROR IN 10"),
        ("TRAP 55:A=1/0", "?UNDEF'D STATEMENT ERROR IN 10"),
        ("TRAP 20:A=1/0:A=1/0:END|PRINT ER;:TRAP:RESUME NEXT", " 20  20"),
        ("DO UNTIL 1|REM", "?LOOP NOT FOUND ERROR IN 20"),
        ("DIM A(40000)", "?OUT OF MEMORY ERROR IN 10"),
        ("DEF FNA(X)=FNA(X):PRINT FNA(1)", "?FORMULA TOO COMPLEX ERROR IN 10"),
        ("PRINT \"A\"+(\"B\"+\"C\"):PRINT \"A\"+(\"B\"+(\"C\"+\"D\"))", "ABC|?FORMULA TOO COMPLEX ERROR IN 10"),
        ("A%=1E12:PRINT A%;-1E10 OR 0;EXP(-88.4304)", " 0 -1  0"),
    ]);
}

#[test]
fn drawing_sets_both_of_a_cells_colours_and_is_relative_to_the_pen() {
    assert_each_prints(&[
        ("GRAPHIC 1,1:COLOR 0,5,4:COLOR 1,6,5:DRAW 0,0,0:PRINT PEEK(6144);PEEK(7168)", " 197  84"),
        ("GRAPHIC 1,1:LOCATE 80,90:BOX 1,10,10,+5,+5:PRINT RDOT(0);RDOT(1)", " 85  95"),
        ("GRAPHIC 1,1:DRAW 1,X-5,5:PRINT RDOT(0)", "-5"),
        ("GRAPHIC 3,1:CHAR 0,0,0,CHR$(161):CHAR 3,1,0,CHR$(161),1:PRINT PEEK(8192);PEEK(8200)", " 90  15"),
        ("CHAR 1,0,0,\"A\",1:PRINT PEEK(3072)", "A 1"),
    ]);
}

#[test]
fn a_dollar_sign_floats_only_after_a_digits_place() {
    assert_each_prints(&[
        ("PRINT USING \"+$##/\";5:PRINT USING \"#$#,###-\";-460", "+$ 5/|  $,460-"),
        ("PRINT USING \"#\";-.05:PRINT USING \"+##-\";1", "*|?SYNTAX ERROR IN 10"),
    ]);
}

#[test]
fn peek_shows_a_variables_address_and_can_be_made_to_show_the_rom() {
    assert_each_prints(&[
        ("A=1:PRINT PEEK(71)+256*PEEK(72)-PEEK(45)-256*PEEK(46)", " 2"),
        ("POKE 1177,62:PRINT PEEK(65409):POKE 1177,63:PRINT PEEK(65409)", " 76| 0"),
    ]);
}

#[test]
fn the_monitor_copies_the_font_and_assembles() {
    let mut player = start("10 MONITOR", &[]);
    player
        .run(20)
        .type_text("t d000 d3ff 3000\n")
        .run(20)
        .type_text("a 3800 lda #$41\nbne $3800\n\nd 3800 3803\n")
        .run(20);
    assert_eq!(player.ram()[0x3000..0x3400], crate::machine::plus4::firmware::font().as_flattened()[..0x400]);
    let listed = ["D 3800 3803", ". 3800  A9 41    LDA #$41", ". 3802  D0 FC    BNE $3800"];
    assert!(screen(&mut player).windows(3).any(|rows| rows == listed), "{:?}", screen(&mut player));
}

#[test]
fn records_are_written_and_read_in_any_order() {
    let open = "OPEN 15,8,15:OPEN 2,8,2,\"R,L,\"+CHR$(44)";
    let seek = "PRINT#15,\"P\"CHR$(98)CHR$(R AND 255)CHR$(R/256)CHR$(P):INPUT#15,E:PRINT E;:RETURN";
    assert_each_prints(&[(
        &format!(
            "{open}|R=800:P=1:GOSUB 60:PRINT#2,\"LAST\":R=6:GOSUB 60:PRINT#2,\"OVER TWO SECTORS\"SPC(20)\"END\":CLOSE 2\
            |OPEN 2,8,2,\"R\":P=37:GOSUB 60:INPUT#2,A$:GET#2,B$:PRINT A$;ASC(B$);ST\
            |R=800:P=0:GOSUB 60:INPUT#2,A$:PRINT A$;:PRINT#2,SPC(50):INPUT#15,E:PRINT E:R=900:GOSUB 60\
            |PRINT:DIRECTORY:SCRATCH \"R\":DIRECTORY \"X\":END|{seek}"
        ),
        " 50  0  0 END 255  64| 0 LAST 51| 50|0 \"SAVES           \" Q4 2A|141  \"R\"                REL|523 BLOCKS FREE.|\
        0 \"SAVES           \" Q4 2A|664 BLOCKS FREE.",
    )]);
}

/// A line that puts the bytes at 1630, where $065E is free.
fn machine_code(bytes: &[u8]) -> String {
    format!(
        "FOR I=1 TO {}:READ B:POKE 1629+I,B:NEXT|DATA {}",
        bytes.len(),
        format!("{bytes:?}").trim_matches(['[', ']']).replace(' ', "")
    )
}

#[test]
fn machine_code_calls_the_evaluator_floating_point_and_statements() {
    // The next number to ARG, times the one after it, its root as text, printed.
    let numbers = machine_code(b"\x20\x91\x94\x20\x14\x93\x20\x4F\xA2\x20\x91\x94\x20\x14\x93\xA9\x57\xA0\x00\x20\x78\xA0\x20\xE4\xA5\x20\x6F\xA4\x4C\x88\x90");
    // The length of a string as a number; a variable's first byte; PRINT, and then an exclamation mark.
    let string = machine_code(b"\x20\x91\x94\x20\x48\x9C\xAA\xA9\x00\x4C\x5F\xA4");
    let variable = machine_code(b"\x20\x91\x94\x20\xA5\x96\xA0\x01\xA9\x07\x91\x47\x60");
    // Four bytes of itself, moved to $0700.
    let mover = machine_code(
        b"\xA9\x5E\x85\x5F\xA9\x62\x85\x5A\xA2\x06\x86\x60\x86\x5B\xE8\x86\x59\xA9\x04\x85\x58\x4C\xC7\x88",
    );
    let print = machine_code(b"\x20\x91\x94\x20\x00\x90\xA9\x21\x4C\xD2\xFF");
    assert_each_prints(&[
        (&format!("{numbers}|SYS 1630,2+1,.75"), " 1.5"),
        (&format!("{string}|FOR J=1 TO 2:SYS 1630,\"AB\"+STR$(J):NEXT"), "44"),
        (&format!("{variable}|SYS 1630,A%(3):PRINT A%(3)"), " 7"),
        (&format!("{mover}|SYS 1630:PRINT PEEK(1792);PEEK(1795)"), " 169  95"),
        (&format!("{print}|SYS 1630,1;\"A\";:PRINT 2"), " 1 A! 2"),
    ]);
}

#[test]
fn extensions_add_statements_and_operands() {
    // `!` prints a star, and `&` is 42. Anything else goes on to the interpreter.
    let statement = machine_code(b"\x20\x73\x04\xC9\x21\xF0\x06\x20\x79\x04\x4C\xD9\x8B\xA9\x2A\x20\xD2\xFF\x20\x73\x04\x4C\xDC\x8B\xA9\x5E\x8D\x08\x03\xA9\x06\x8D\x09\x03\x60");
    let operand = machine_code(b"\xA0\x01\xB1\x3B\xC9\x26\xF0\x03\x4C\x17\x94\x20\x73\x04\x20\x73\x04\xA0\x2A\x4C\x81\x9A\xA9\x5E\x8D\x0A\x03\xA9\x06\x8D\x0B\x03\x60");
    assert_each_prints(&[
        (&format!("{statement}|SYS 1654:FOR J=1 TO 2:!:NEXT|!:PRINT 1"), "*** 1"),
        (&format!("{operand}|SYS 1652:A=2:PRINT A*&+SGN(&)"), " 85"),
    ]);
}

#[test]
fn a_lowered_top_of_memory_makes_room_for_the_bitmap_as_on_a_c16() {
    assert_each_prints(&[(
        "POKE 56,56:CLR:GRAPHIC 1:GRAPHIC 0:PRINT PEEK(44);PEEK(56):GRAPHIC CLR:PRINT PEEK(56):COLOR 4,16:PRINT RCLR(4)",
        " 16  24| 253| 0",
    )]);
}
