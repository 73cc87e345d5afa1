//! Golden states of each model and of awkward moments: in the middle of a statement, with a tape running, and in
//! protected mode. They are loaded under default options, since a state records its own hardware.
//!
//! `QUARTET_REWRITE=1` makes the archive of the current format if it is missing; one that exists is never touched.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::media::archive::Archive;
use crate::media::source::Volume;
use crate::state::FORMAT;
use crate::testkit::{Home, zipped};

const FIRST_FORMAT: u32 = 2;

/// Each prints WAITING, and 42 once it has ended the statement that follows and been given a 2.
const IN_AN_EXPRESSION: &[u8] = b"10 PRINT\"WAITING\":PRINT 4*10+VAL(INPUT$(1))\n";
const PAINTING: &[u8] = b"10 GRAPHIC1,1:PRINT\"WAITING\":PAINT1,9,9:GRAPHIC0:GETKEYA$:PRINT 40+VAL(A$)\n";
const WITH_THE_MOTOR_ON: &[u8] =
    b"10 MOTOR ON:PRINT\"WAITING\":A$=INPUT$(1):OPEN\"CAS:N\"FOR INPUT AS#1:INPUT#1,N:PRINT N+VAL(A$)\r\n";

/// A file, whose folder tells its machine, and the options that it was started with.
const SCENES: [(&str, &[(&str, &str)]); 10] = [
    ("msx/msx1.bas", &[("quartet_msx_model", "msx1"), ("quartet_region", "pal")]),
    ("msx/msx2.bas", &[("quartet_msx_model", "msx2")]),
    ("msx/msx2plus.bas", &[("quartet_msx_model", "msx2plus"), ("quartet_msx_locale", "japanese")]),
    ("msx/tape.cas", &[]),
    ("plus4/plus4.bas", &[("quartet_plus4_model", "plus4")]),
    ("plus4/c16.bas", &[("quartet_plus4_model", "c16"), ("quartet_region", "ntsc")]),
    ("fm7/fm7.bas", &[]),
    ("fm7/fm8.bas", &[("quartet_fm7_speed", "fm8")]),
    ("ichigojam/jam.bas", &[]),
    ("pc/bench32.com", &[("quartet_pc_speed", "3000")]),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn archive(format: u32) -> PathBuf {
    root().join(format!("tests/golden/v{format}-scenes.zip"))
}

fn text_on_tape(name: &[u8; 6], text: &[u8]) -> Vec<u8> {
    const BLOCK: &[u8] = b"\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74";
    [BLOCK, &[0xEA; 10], name, BLOCK, text, &vec![0x1A; 256 - text.len()]].concat()
}

fn record() {
    let mut files = Vec::new();
    for (name, options) in SCENES {
        let bytes = match name {
            "pc/bench32.com" => fs::read(root().join("target/dist/test_roms").join(name)).unwrap(),
            "msx/tape.cas" => [text_on_tape(b"GAME  ", WITH_THE_MOTOR_ON), text_on_tape(b"N     ", b"40\r\n")].concat(),
            "ichigojam/jam.bas" => b"10 CLV:LED 1:?\"WAITING\":INPUT A:?40+A\n".to_vec(),
            _ if name.starts_with("plus4") => PAINTING.to_vec(),
            _ => IN_AN_EXPRESSION.to_vec(),
        };
        let mut player = Home::new().with(format!("games/{name}"), &bytes).load(name, options).unwrap();
        if name.starts_with("pc") {
            player.run(60);
        } else {
            player.run_until_logged("console: WAITING", 1000);
        }
        files.extend([(format!("games/{name}"), bytes), (format!("{name}.state"), player.run(10).save_state())]);
    }
    let files: Vec<_> = files.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
    fs::write(archive(FORMAT), zipped(&files)).unwrap();
}

#[test]
fn each_model_goes_on_from_the_middle_of_its_work() {
    if std::env::var_os("QUARTET_REWRITE").is_some() && !archive(FORMAT).exists() {
        record();
    }
    for format in FIRST_FORMAT..=FORMAT {
        let zip = Archive::new(Arc::new(fs::read(archive(format)).unwrap())).unwrap();
        let read = |name: String| zip.open(&name).unwrap().head(usize::MAX).unwrap();
        for (name, _) in SCENES {
            let home = Home::new().with(format!("games/{name}"), read(format!("games/{name}")));
            let mut player = home.load(name, &[]).unwrap();
            player.load_state(&read(format!("{name}.state")));
            if name.starts_with("pc") {
                let before = player.run(2).picture();
                assert!(player.run(30).picture() != before, "it has stopped counting");
            } else {
                player.type_text("2\n").run_until_logged("exit: code=0", 5000);
                assert!(player.console().iter().any(|line| line.trim() == "42"), "{name}: {:?}", player.console());
            }
            assert_eq!([player.log("unsupported: "), player.log("crash: ")].concat(), [""; 0], "{name}");
        }
    }
}
