//! States and save files of every released format version still open, and the game plays on.
//!
//! Each archive in `tests/golden/` is a player's folder: a bundled game with a state taken in play, and a program that
//! writes a file, with that save and a state taken while it waits for a line. `QUARTET_REWRITE=1` makes the archives
//! of the current version that are missing; one that exists is never touched.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::machine::input::Button;
use crate::media::archive::Archive;
use crate::media::source::Volume;
use crate::session::host::name_of;
use crate::session::{Files, NativeFiles};
use crate::testkit::{Home, Player, zipped};

const VERSION: u32 = crate::state::FORMAT;

struct Case {
    machine: &'static str,
    /// As `make` builds it.
    game: &'static str,
    writer: &'static str,
    /// Prints FOUND 41 if its file is there, and else writes it. Then it prints WAITING, and reads a line.
    source: &'static str,
    /// A line that makes it print 42.
    answer: &'static str,
}

const CASES: [Case; 4] = [
    Case {
        machine: "msx",
        game: "game.rom",
        writer: "writer.bas",
        source: "10 ON ERROR GOTO 40:OPEN\"N.DAT\"FOR INPUT AS#1:INPUT#1,N:PRINT\"FOUND\";N\n\
                 20 CLOSE:PRINT\"WAITING\":INPUT A:PRINT A+N:END\n\
                 40 N=41:OPEN\"N.DAT\"FOR OUTPUT AS#1:PRINT#1,N:RESUME 20\n",
        answer: "1\n",
    },
    Case {
        machine: "plus4",
        game: "game.prg",
        writer: "writer.bas",
        source: "10 OPEN2,8,2,\"N,S,R\":IF DS=0 THEN INPUT#2,N:PRINT\"FOUND\";N:GOTO 30\n\
                 20 CLOSE2:N=41:OPEN2,8,2,\"N,S,W\":PRINT#2,N\n\
                 30 CLOSE2:PRINT\"WAITING\":INPUT A:PRINT A+N\n",
        answer: "1\n",
    },
    Case {
        machine: "fm7",
        game: "game.bas",
        writer: "writer.bas",
        source: "10 ON ERROR GOTO 40:OPEN\"I\",#1,\"0:N\":INPUT#1,N:PRINT\"FOUND\";N\n\
                 20 CLOSE:PRINT\"WAITING\":INPUT A:PRINT A+N:END\n\
                 40 N=41:OPEN\"O\",#1,\"0:N\":PRINT#1,N:RESUME 20\n",
        answer: "1\n",
    },
    Case {
        machine: "pc",
        game: "boxes.com",
        writer: "writer.bat",
        source: "@echo off\r\nif exist n.txt type n.txt\r\nif not exist n.txt echo FOUND 41>n.txt\r\nset N=42\r\necho WAITING\r\n",
        answer: "set\n",
    },
];

impl Case {
    fn archive(&self, version: u32) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/golden/v{version}-{}.zip", self.machine))
    }

    fn load(&self, home: &Home, name: &str) -> Player {
        let blank = if name.ends_with(".bas") && name == self.writer { "disk" } else { "none" };
        home.load(name, &[("quartet_machine", self.machine), ("quartet_blank_medium", blank)]).unwrap()
    }

    fn record(&self) {
        let game =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("target/dist/test_roms").join(self.machine).join(self.game);
        let mut files = vec![
            (format!("games/{}", self.game), fs::read(game).unwrap()),
            (format!("games/{}", self.writer), self.source.into()),
        ];
        let home = files.iter().fold(Home::new(), |home, (name, bytes)| home.with(name, bytes));
        let mut player = self.load(&home, self.game);
        player.run(600).press(&[Button::B], 10).run(300).press(&[Button::Right], 10);
        files.extend([("game.state".into(), player.save_state()), ("game.ram".into(), player.ram().to_vec())]);
        let mut player = self.load(&home, self.writer);
        player.run_until_logged("console: WAITING", 1000);
        files.push(("writer.state".into(), player.run(20).save_state()));
        let saves =
            NativeFiles.list(&player.close().path("saves")).into_iter().filter(|path| name_of(path).ends_with(".sav"));
        files.extend(saves.map(|path| (format!("saves/{}", name_of(&path)), fs::read(path).unwrap())));
        let files: Vec<_> = files.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
        fs::write(self.archive(VERSION), zipped(&files)).unwrap();
    }

    fn check(&self, version: u32) {
        let zip = Archive::new(Arc::new(fs::read(self.archive(version)).unwrap())).unwrap();
        let read = |name: &str| zip.open(name).unwrap().head(usize::MAX).unwrap();
        let home = zip.paths().iter().fold(Home::new(), |home, name| home.with(name, read(name)));

        let mut player = self.load(&home, self.game);
        let (now, then) = (player.load_state(&read("game.state")).ram().to_vec(), read("game.ram"));
        // The PC's ROM lies in its RAM, and is given the entries that it lacks.
        let is_kept = |at: usize| now[at] == then[at] || (0xF_0000..0x10_0000).contains(&at);
        assert!(now.len() == then.len() && (0..now.len()).all(is_kept), "{}: the RAM differs", self.machine);
        let before = player.run(2).picture();
        let moves =
            [Button::Left, Button::Down, Button::B].map(|button| player.press(&[button], 30).picture() != before);
        assert!(moves.contains(&true), "{}: the game stands still", self.machine);
        assert_eq!(player.log("unsupported: "), [""; 0]);

        let mut player = self.load(&home, self.writer);
        player.run_until_logged("console: FOUND 41", 1000);
        player.load_state(&read("writer.state")).type_text(self.answer).run(30);
        assert!(player.console().iter().any(|line| line.trim().ends_with("42")), "{:?}", player.console());
    }
}

#[test]
fn every_released_state_and_save_opens_and_plays_on() {
    for case in CASES {
        if std::env::var_os("QUARTET_REWRITE").is_some() && !case.archive(VERSION).exists() {
            case.record();
        }
        (1..=VERSION).for_each(|version| case.check(version));
    }
}
