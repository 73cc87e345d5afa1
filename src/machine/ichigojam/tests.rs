use std::collections::{HashMap, HashSet, VecDeque};

use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::charset;
use super::memory::{SCREEN, VARIABLES};
use crate::machine::input::Button;
use crate::testkit::{self, Home, Player, sound};

const CHOSEN: &[(&str, &str)] = &[("quartet_machine", "ichigojam")];

fn start(listing: &str) -> Player {
    Player::start("a.bas", listing, CHOSEN)
}

/// Its lines, with a bar between them.
fn output(listing: &str) -> String {
    let mut player = start(listing);
    player.run_until_logged("exit:", 1000);
    player.console().join("|")
}

fn cells(player: &mut Player) -> Vec<u8> {
    player.ram()[SCREEN.into()..][..768].to_vec()
}

fn variable(player: &mut Player, letter: u8) -> usize {
    player.ram()[usize::from(VARIABLES) + 2 * usize::from(letter - b'A')].into()
}

#[test]
fn expressions_follow_the_manual() {
    for (expression, value) in [
        ("7/2;-7/2;-7%3;7MOD4", "3-3-13"),
        ("32767+1", "-32768"),
        ("1+1<<3", "9"),
        ("2+3&1;4|1*2;6^3", "365"),
        ("-1>>8;~5;!5;!!5;!0+1", "255-6012"),
        ("(1<2)+(2<=2)+(3>4)+(1=1)+(1==1)+(1<>1)+(1!=2)", "5"),
        ("2 AND 4;0 OR 0;1=2||3;1&&0", "1010"),
        ("#ff;`101;LEFT;SPACE", "25552832"),
        ("ABS(-3);SIN(90);COS(60);ASC(\"A\");LEN(\"ABC\")", "3256128653"),
        ("HEX$(-1),HEX$(10,2),BIN$(5,4),DEC$(123,2),DEC$(-1,3),CHR$(65,66)", "FFFF 0A 0101 23  -1 AB"),
        ("STR$(\"ABCDE\"+2,2);LINE();FREE()", "CD10988"),
    ] {
        assert_eq!(output(&format!("10 ?{expression}")), value, "{expression}");
    }
}

#[test]
fn statements_follow_the_manual() {
    for (listing, printed) in [
        ("10 FOR I=1 TO 3:NEXT:?I:FORI=5TO0STEP-2:?I;:NEXT", "3|531"),
        ("10 FOR I=32766 TO 32767:?I:NEXT", "32766|32767"),
        ("10 IF 1 IF 0 ?1 ELSE ?2:?3\n20 IF 0 THEN ?4:?5 ELSE ?6\n30 IF 1 ?7 ELSE ?8", "2|3|6|7"),
        ("10 A=A+1:IF A<3 CONT\n20 GSB A*10:GOSUB @SUB:END\n30 ?A:RTN\n40 @SUB:?\"S\n50 RETURN", "3|S"),
        ("10 LET[1],5,6:[[1]]=7:LET B,8:?[2];[5];B;PEEK(#802);PEEK(#8CE):CLV:?[2]", "67858|0"),
        ("1 'AB\n2 ?PEEK(#C04);PEEK(#C00):REM ?1", "651"),
        ("10 POKE #700,1,2:COPY #702,#700,3:?PEEK(#704):CLP:?PEEK(#700)=1:POKE 0,1:?PEEK(0)", "1|0|0"),
        ("10 SRND 5:A=RND(999):SRND 5:?A=RND(999);RND(1);RND(0)", "100"),
        // As version 1.4.1 prints them at qiita.com/mikecat_mixc/items/3be6ad040e93be5dfa15.
        ("10 SRND 0:?RND(1000):SRND 0:?RND(1001)", "613|320"),
        ("10 CLT:WAIT 30:?TICK()", "30"),
        ("10 DRAW 0,0,3,3:DRAW 1,1,0:A=SCR(0,0):B=POINT(2,2):C=POINT(2,3):?A,B,C", "129 1 0"),
        ("10 LC 5,5:?\"A\";:SCROLL RIGHT:SCROLL 0:?SCR(6,4);POS(2);SCR(-1,0)", "A|6550"),
        ("10 VIDEO 3:LC 99,99:A=POS(1):B=POS(2):CLS:?A,B", "15 11"),
    ] {
        assert_eq!(output(listing), printed, "{listing}");
    }
}

#[test]
fn an_error_names_and_lists_its_line() {
    for (line, words, code) in [
        ("A=", "Syntax error", 1),
        ("?1/0", "Divide by 0", 2),
        ("[102]=1", "Index out of range", 3),
        ("LRUN 1", "File error", 4),
        ("GOTO @NO", "Line error", 5),
        ("NEXT", "Not match", 6),
        ("GSB 10", "Stack overflow", 7),
        ("A=USR(#700)", "No machine code", 9),
        ("STOP", "Break", 120),
    ] {
        let mut player = start(&format!("10 {line}"));
        assert_eq!(player.run(20).console(), [format!("{words} in 10"), format!("10 {line}")]);
        assert_eq!(player.log("exit: "), [format!("code={code}")]);
    }
}

/// The first is from fukuno.jig.jp/2495, where it takes 370 ticks. The second takes 264 there, with a USR that does
/// nothing where this has SCR.
#[test]
fn published_timings_are_met_within_a_quarter() {
    for (listing, ticks) in [
        ("10 N=10000:M=7:CLT\n40 N=N-M:IF N>=0 A=A+1:CONT\n50 ?TICK()", 370),
        ("10 CLT:FOR I=1 TO 1000:U=SCR(0,0):NEXT:?TICK()", 264),
    ] {
        let taken: i32 = output(listing).parse().unwrap();
        assert!((taken - ticks).abs() < ticks / 4, "{taken} for {ticks}");
    }
}

#[test]
fn keys_reach_inkey_btn_and_input() {
    let mut player = start("10 K=INKEY():IF !K CONT\n20 ?K;BTN(LEFT);BTN(-1);BTN()\n30 INPUT \"N?\",A:?A");
    player.run(5).press(&[Button::Left, Button::A], 3).type_text("6*8").press_key("backspace", 2).type_text("7\n");
    assert_eq!(player.console(), ["28111", "N?6*7", "42"]);
    player.press(&[Button::Start], 2).press_key("a", 2).press_key("escape", 2);
    assert_eq!(player.console()[3..6], ["65000", "N?", "Break in 30"]);
}

#[test]
fn the_buzzer_is_in_tune_and_in_time() {
    let mut player = start("10 BEEP 10,30:WAIT 40:PLAY \"T60O4A<A8\"\n20 IF SOUND() CONT");
    assert!((sound::pitch(&player.run(5).run(20).sound) - 786.0).abs() < 1.0);
    assert!((sound::pitch(&player.run(25).run(40).sound) - 440.0).abs() < 0.5);
    assert!((sound::pitch(&player.run(15).run(20).sound) - 880.0).abs() < 1.0);
    assert!((4..8).contains(&player.run_until_logged("exit:", 20)));
}

#[test]
fn each_picture_has_its_own_shape_and_spelling() {
    let pictures: HashSet<_> = (0x80..=0xFF).map(charset::pattern).collect();
    assert!(pictures.len() >= 126 && !pictures.contains(&crate::font::MISSING));
    // The yen sign is also a byte of katakana.
    for code in (0x80..=0xFF).filter(|&code| charset::character(code) != '¥') {
        assert_eq!(charset::encode(&charset::character(code).to_string()), [code]);
    }
    assert_eq!(charset::encode("ñǱ🛸♥\u{FE0F}漢"), [0xF1, 0xF1, 0xF1, 0xE5, b'?']);
    let picture = start("10 POKE #700,#80:?CHR$(#E0):VIDEO 2").run(2).picture();
    assert_eq!(picture[12][11..14], [0, 0, 0xFF_FFFF]);
}

fn machine_for(name: &str, listing: &str) -> String {
    let home = Home::new().with(format!("games/{name}"), listing);
    home.load(name, &[]).unwrap().log("content: machine=")[0].split(' ').next().unwrap().to_owned()
}

#[test]
fn it_is_known_by_its_keywords() {
    for listing in ["10 lc 1,2:?3", "10 IF A=1 PRINT 2", "10 WAIT 60", "10 CLS\n20 K=INKEY():GOTO 20", "10 ?[0]"] {
        assert_eq!(machine_for("a.txt", listing), "ichigojam", "{listing}");
    }
    for listing in [
        "10 LC=1:CLT=2",
        "10 LED=5:PRINT LED",
        "10 IF A$=\"\" THEN 10",
        "10 DIM TICK(5)",
        "10 PRINT 1/2",
        "10 WAIT 1,2",
    ] {
        assert_ne!(machine_for("a.bas", listing), "ichigojam", "{listing}");
    }
    assert_eq!(machine_for("ichigojam/a.bas", "10 CLS:PRINT 1/2"), "ichigojam");
}

#[test]
fn lines_that_were_run_together_are_parted() {
    assert_eq!(output("10 A=1 15 CLT 16 ?\"A 17 B\" 18 IF A= 1 ?LINE()\n20 ?2"), "A 17 B|18|2");
}

#[test]
fn a_program_is_refused_only_far_beyond_the_real_machines_room() {
    let listing = |lines: u32| (1..=lines).map(|number| format!("{number} A=A+1:LC 0,0\n")).collect::<String>();
    assert_eq!(output(&(listing(250) + "999 ?\"N\";A")), "N250");
    assert!(Player::refusal("a.bas", listing(257)).contains("the program takes 4112 bytes, and the limit is 4096"));
}

const BUSY: &str =
    "10 PLAY \"$CD8\":FOR I=0 TO 9:GSB 30:NEXT:INPUT A\n30 LC RND(32),RND(24):?CHR$(RND(256)):WAIT 1:RTN";

#[test]
fn states_replay_and_damage_does_no_harm() {
    start(BUSY).run(5).assert_replays_in(&mut start(BUSY), 40);
    start(BUSY).run(60).type_text("1+").assert_replays_in(&mut start(BUSY), 40);
    testkit::assert_survives_forged_states(start(BUSY).run(5));
    testkit::assert_survives_damage("a.bas", BUSY.as_bytes(), 30);
}

#[test]
fn no_arguments_make_a_statement_panic_or_stall() {
    const FORMS: &str = "BEEP_,_ PLAY_ TEMPO_ COPY_,_,_ POKE_,_,_ DRAW_,_,_,_,_ DRAW_,_ LC_,_ LC_ VIDEO_ SCROLL_ LIST_,_ \
        ?DEC$(_,_) ?CHR$(_,21,_,8,_) ?STR$(_,_) ?SCR(_,_);POINT(_,_);IN(_);BTN(_);RND(_);SIN(_);LEN(_) ?_<<_;_>>_;_/-1 \
        LET[100],_,_ POKE#1003,_:?INKEY() POKE#C02,_:RUN";
    let forms: Vec<_> = FORMS.split_whitespace().collect();
    let number = prop_oneof![Just(i16::MIN), Just(i16::MAX), -3..40i16, 0x700..0x1200i16, any::<i16>()];
    let statement = (proptest::sample::select(forms), proptest::collection::vec(number, 9));
    let outcome = TestRunner::new(testkit::seeded(40)).run(&proptest::collection::vec(statement, 12), |statements| {
        let mut listing = String::new();
        for (line, (form, numbers)) in (1..).zip(statements) {
            let text =
                numbers.iter().fold(form.to_owned(), |text, number| text.replacen('_', &format!("({number})"), 1));
            listing += &format!("{line} {text}\n");
        }
        let mut player = start(&listing);
        let state = player.run(200).save_state();
        player.load_state(&state);
        Ok(())
    });
    outcome.unwrap();
}

/// The fewest moves that bring the pair to both sides of `number`.
fn route(room: &[u8], start: [usize; 2], number: u8) -> Vec<Button> {
    let (mut routes, mut queue) = (HashMap::from([(start, Vec::new())]), VecDeque::from([start]));
    while let Some(pair @ [a, b]) = queue.pop_front() {
        if matches!(a.abs_diff(b), 2 | 64) && room[(a + b) / 2] == number {
            return routes[&pair].clone();
        }
        for (button, step, mirrored) in
            [(Button::Left, -1, 1), (Button::Right, 1, -1), (Button::Up, -32, -32), (Button::Down, 32, 32)]
        {
            let moved = |from: usize, step, other| {
                let to = from.wrapping_add_signed(step);
                if to != other && b"\0AB".contains(&room[to]) { to } else { from }
            };
            // A is drawn only after B has moved, so B does not see it.
            let next = [moved(a, step, b), moved(b, mirrored, if moved(a, step, b) == a { a } else { 0 })];
            if next[0] != next[1] && !routes.contains_key(&next) {
                routes.insert(next, [&routes[&pair][..], &[button]].concat());
                queue.push_back(next);
            }
        }
    }
    panic!("{} cannot be reached", char::from(number));
}

#[test]
fn the_binary_room_articles_listing_is_won_as_it_is_printed() {
    let Some(articles) = testkit::vectors::articles() else { return };
    let article = std::fs::read_to_string(articles.join("binary-room.txt")).unwrap();
    let rows: Vec<_> = article.lines().filter(|row| row.starts_with(|c: char| c.is_ascii_digit())).collect();
    let mut player = Player::start("room.bas", rows.join("\n"), &[]);
    for stage in 1..=9 {
        player.run(150);
        assert!(cells(&mut player)[4..].starts_with(format!("STAGE:{stage}").as_bytes()));
        for number in b'1'..=b'0' + stage {
            let [x, y, v, w] = [b'X', b'Y', b'V', b'W'].map(|letter| variable(&mut player, letter));
            for button in route(&cells(&mut player), [32 * y + x, 32 * w + v], number) {
                player.press(&[button], 2).run(4);
            }
            player.run(10);
        }
    }
    player.run_until_logged("exit: code=0", 100);
    assert_eq!(player.console().iter().filter(|line| line.contains("CLEAR!")).count(), 9);
}
