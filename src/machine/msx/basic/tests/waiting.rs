//! The editor, and statements that outlast a frame.

use super::*;
use crate::machine::msx::firmware::rig::Rig;
use crate::testkit::{assert_survives_forged_states, seeded};

fn typed(text: &str) -> Vec<String> {
    let mut rig = Rig::new(&[], None);
    rig.frames(20);
    rig.type_text(&format!("\x0C{text}"));
    rig.frames(20);
    rig.screen()
}

#[test]
fn a_line_is_edited_where_it_stands_on_the_screen() {
    let screen = typed("10 ?\"abc\"\r\x1E\x1C\x1C\x1C\x1C\x1C\x7F\x12xy\r\x0Clist\r");
    assert_eq!(screen, ["list", "10 PRINT\"xybc\"", "Ok"]);
}

#[test]
fn lines_are_numbered_renumbered_and_deleted() {
    let screen = typed("auto 5,2\rgoto 7\rgosub 9\rend\r\x03renum 100,7,5\rdelete 105\r\x0Clist\r");
    assert_eq!(screen, ["list", "5 GOTO 100", "100 GOSUB 105", "Ok"]);
}

#[test]
fn a_stopped_program_continues_until_it_is_edited() {
    let screen = typed("10 ?1:stop:?2:stop\r\x0Crun\r      cont\r      20 '\rcont\r");
    let screen: Vec<_> = screen.iter().map(|row| row.trim()).filter(|row| *row != "Ok").collect();
    assert_eq!(screen, ["run", "1", "Break in 10", "cont", "2", "Break in 10", "20 '", "cont", "Can't CONTINUE"]);
}

#[test]
fn input_asks_until_it_has_what_it_needs() {
    let screen = typed("10 input\"n\";a,b$,c:?a;b$;c\r\x0Crun\rq\r1\r y ,3,4\r");
    assert_eq!(screen, ["run", "n? q", "?Redo from start", "n? 1", "??  y ,3,4", "?Extra ignored", " 1 y  3", "Ok"]);
}

#[test]
fn events_interrupt_between_statements() {
    let listing = "10 ON INTERVAL=10 GOSUB 90:INTERVAL ON:TIME=0\n20 IF TIME<55 THEN 20\n30 INTERVAL STOP:PRINT T\n\
        40 IF TIME<90 THEN 40\n50 INTERVAL ON:PRINT T;:PRINT T:END\n90 T=T+1:RETURN\n";
    assert_eq!(output(listing, MSX1), [" 5", " 5  6"]);
}

/// The routine is `CALL FRCDBL` and `JP SQR`.
#[test]
fn machine_code_is_called_once_and_can_use_the_math_pack() {
    let listing = "10 FOR I=0 TO 5:READ A:POKE &HD000+I,A:NEXT:DATA 205,58,48,195,255,42\n\
        20 DEFUSR=&HD000:PRINT RND(1)>.5;1+USR(USR(81))*USR(4);RND(1)\n";
    assert_eq!(output(listing, MSX1), ["-1  7  .10658628050158"]);
}

#[test]
fn a_state_taken_inside_a_waiting_statement_goes_on_alike() {
    // The USR routine is HALT, DJNZ back to it, RET.
    for (code, expected) in [
        ("A$=\"<\"+INPUT$(2)+\">\":PRINT A$", "<42>"),
        ("INPUT A:PRINT A+1", " 43"),
        ("SCREEN 2:CIRCLE(99,99),40:PAINT(99,99):A=POINT(99,137):SCREEN 0:PRINT A", " 15"),
        ("FOR I=1 TO 9:PLAY\"L64CDEFG\":NEXT:PRINT PLAY(1)", "-1"),
        (
            "POKE -9000,6:POKE -8999,70:POKE -8998,118:POKE -8997,16:POKE -8996,253:POKE -8995,201:DEFUSR=-9000:PRINT 2*(1+USR(3))",
            " 8",
        ),
        ("OPEN\"A:F\"FOR OUTPUT AS 1:FOR I=1 TO 300:PRINT#1,I:NEXT:PRINT LOF(1)", " 1792"),
    ] {
        let listing = format!("10 {code}\n");
        let (mut player, mut fresh) = (start(&listing, MSX1), start(&listing, MSX1));
        player.run_until_logged("console: RUN", 100);
        player.run(40);
        assert!(player.log("exit: ").is_empty(), "{code}");
        player.assert_replays_in(&mut fresh, 10);
        fresh.type_text("42\n").run_until_logged("exit: code=0", 1000);
        assert!(fresh.console().iter().any(|line| line.trim_end() == expected), "{code}: {:?}", fresh.console());
    }
}

#[test]
fn a_forged_state_cannot_crash_the_interpreter() {
    let listing = "10 DEF FNA$(X)=STR$(X)+INPUT$(1):FOR I=1 TO 2:PRINT \"A\"+FNA$(I*2):NEXT\n";
    assert_survives_forged_states(start(listing, MSX1).run(60));
}

proptest::proptest! {
    #![proptest_config(seeded(24))]

    /// Statements of random keywords and arguments, with every error trapped.
    #[test]
    fn no_program_can_crash_or_hang_the_interpreter(choices in proptest::collection::vec(0..usize::MAX, 1500)) {
        use super::super::token::{KEYWORDS, function};
        let arguments = "0 1 2 5 -1 255 32767 -32768 65535 1E62 A A$ B(1) C% \"\" \"A:X\" \"GRP:\" \"U9XA$;\" \"C\" , , , ; = - # (9,9) \
            (-32768,32767) (0) (A$) (A$,2) -(511,255) ,BF";
        let arguments: Vec<_> = arguments.split(' ').collect();
        let ends_run = ["END", "STOP", "NEW", "CLEAR", "RUN", "LIST", "LLIST", "INPUT", "AUTO", "WAIT", "RENUM", "MAX"];
        let mut listing = String::from("1 ON ERROR GOTO 9999:SCREEN 2:A$=\"R9\"\n9999 RESUME NEXT\n");
        for (number, line) in (2..).zip(choices.chunks(7)) {
            let statement = Some(KEYWORDS[line[0] % 88].1).filter(|word| !ends_run.contains(word) && line[0] % 5 != 0);
            let statement = statement.map_or(format!("PRINT {}", function::KEYWORDS[line[0] % 48].1), str::to_owned);
            let rest: Vec<_> = line[1..].iter().take(line[0] % 7).map(|choice| arguments[choice % arguments.len()]).collect();
            listing += &format!("{number} {statement} {}\n", rest.join(if line[0] % 3 == 0 { "," } else { " " }));
        }
        if let Ok(mut player) = crate::testkit::Home::new().with("a.bas", listing).load("a.bas", [MSX1, MSX2][choices[0] % 2]) {
            player.run(400);
        }
    }
}
