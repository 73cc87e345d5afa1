//! Files of programs with the originals' results. Blank lines part the cases. After a program's lines come its text,
//! each line behind `| `, and then `= screen CRC32 frames N`. Any other line that begins with `=` is dropped.

use std::fs;
use std::path::Path;

use super::outcome::{self, Outcome};

#[derive(Default)]
pub struct Case {
    pub program: String,
    text: Vec<String>,
    screen: u32,
    frames: u32,
}

impl Case {
    pub fn new(program: &str, original: &Outcome) -> Self {
        assert!(original.finished, "the original does not finish\n{program}");
        let screen = crc32fast::hash(&original.screen);
        Self { program: program.into(), text: original.text.clone(), screen, frames: original.frames }
    }

    fn parse(block: &str) -> Self {
        let (mut case, mut program) = (Self::default(), Vec::new());
        for line in block.lines() {
            if let Some(text) = line.strip_prefix('|') {
                case.text.push(text.strip_prefix(' ').unwrap_or(text).into());
            } else if let Some(figures) = line.strip_prefix("= screen ") {
                let (screen, frames) = figures.split_once(" frames ").expect("a case's last line");
                case.screen = u32::from_str_radix(screen, 16).expect("a CRC32");
                case.frames = frames.parse().expect("a number of frames");
            } else if !line.starts_with('=') && !line.is_empty() {
                program.push(line);
            }
        }
        Self { program: program.join("\n"), ..case }
    }

    /// What is wrong with the built-in firmware's result.
    pub fn check(&self, ours: &Outcome) -> Option<String> {
        if let Some(difference) = outcome::text_difference(&ours.text, &self.text) {
            Some(difference.to_string())
        } else if crc32fast::hash(&ours.screen) != self.screen {
            Some("= the screen differs".into())
        } else if !outcome::is_same_pace(ours.frames, self.frames) {
            Some(format!("= {} frames for the original's {}", ours.frames, self.frames))
        } else {
            None
        }
    }
}

pub fn read(file: &Path) -> Vec<Case> {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    text.split("\n\n").map(Case::parse).filter(|case| !case.program.is_empty()).collect()
}

pub fn write(file: &Path, cases: &[Case]) {
    let mut blocks = Vec::new();
    for Case { program, text, screen, frames } in cases {
        let text: String = text.iter().map(|line| format!("| {line}").trim_end().to_owned() + "\n").collect();
        blocks.push(format!("{program}\n{text}= screen {screen:08x} frames {frames}\n"));
    }
    fs::write(file, blocks.join("\n")).unwrap();
}
