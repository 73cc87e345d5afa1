//! DOSBox's configuration file: settings in sections, and an `[autoexec]` section that is a batch file.

use std::collections::BTreeMap;

use super::charset;
use crate::media::text::{Encoding, Text};

/// No more of a file than this is read.
pub const LARGEST: usize = 64 << 10;

const SECTIONS: [&str; 8] = ["autoexec", "dosbox", "cpu", "sblaster", "dos", "sdl", "gus", "speaker"];

#[derive(Default)]
pub struct Conf {
    /// By section and key, all in lower case.
    pub settings: BTreeMap<(String, String), String>,
    /// In code page 437.
    pub autoexec: Vec<u8>,
}

impl Conf {
    /// `None` for a file that has none of DOSBox's sections.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let text = Text::decode(bytes);
        let bytes = match text.encoding {
            Encoding::Unicode => text.string.chars().map(|c| charset::code(c).unwrap_or(b'?')).collect(),
            _ => bytes.to_vec(),
        };
        let (mut conf, mut section, mut is_known) = (Self::default(), String::new(), false);
        for line in bytes.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii_start) {
            let lower = String::from_utf8_lossy(line).to_lowercase();
            match line {
                [] | [b'#', ..] => {}
                [b'[', ..] => {
                    section = lower[1..].split(']').next()?.trim().into();
                    is_known |= SECTIONS.contains(&&section[..]);
                }
                _ if section == "autoexec" => conf.autoexec.extend([line, b"\r\n"].concat()),
                _ => {
                    if let Some((key, value)) = lower.split_once('=') {
                        let value = value.split('#').next()?.trim();
                        conf.settings.insert((section.clone(), key.trim().into()), value.into());
                    }
                }
            }
        }
        is_known.then_some(conf)
    }

    /// The words of each line of its batch file that has any.
    pub fn commands(&self) -> impl Iterator<Item = Vec<String>> {
        let lines = self.autoexec.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
        lines.map(|line| arguments(line.strip_prefix(b"@").unwrap_or(line))).filter(|words| !words.is_empty())
    }
}

/// Splits a line at blanks that are not between quotes.
pub fn arguments(line: &[u8]) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    for &byte in line {
        match byte {
            b'"' => is_quoted = !is_quoted,
            ..=b' ' if !is_quoted => words.push(std::mem::take(&mut word)),
            _ => word.push(charset::character(byte)),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

/// Whether a command does more than prepare the machine.
pub fn starts_something(words: &[String]) -> bool {
    const PREPARING: [&str; 14] = [
        "mount", "imgmount", "echo", "echo.", "cls", "cd", "rem", "set", "path", "keyb", "mixer", "config", "exit",
        "pause",
    ];
    let command = words[0].to_lowercase();
    let command = command.strip_suffix(".com").unwrap_or(&command);
    let moves =
        command.trim_end_matches('\\').ends_with(':') || command.starts_with("cd.") || command.starts_with("cd\\");
    !(PREPARING.contains(&command) || command.starts_with([':', '#']) || moves)
}
