//! Batch files, which are read a line at a time, and the commands that steer them.

use super::{Interpreter, Line, MOST_BATCHES, line, split_word, words};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::conf::{self, Conf};
use crate::machine::pc::dos::Kernel;
use crate::machine::pc::dos::console::CTRL_Z;
use crate::machine::pc::dos::files::Device;
use crate::state::state_struct;

/// GOTO looks no further for its label.
const LONGEST_BATCH: usize = 0x1_0000;

#[derive(Default)]
pub struct Batch {
    path: Path,
    offset: u32,
    /// %0 and what follows it.
    arguments: Line,
}
state_struct!(Batch { path, offset, arguments });

impl Batch {
    /// Up to `length` bytes from `offset`. Of a conf for DOSBox, only the commands count.
    fn read(&self, k: &mut Kernel, offset: u32, length: usize) -> Outcome<Vec<u8>> {
        if self.path.name().extension() != b"CON" {
            return k.read_at(&self.path, offset, length);
        }
        let commands = Conf::parse(&k.read_at(&self.path, 0, conf::LARGEST)?).unwrap_or_default().autoexec;
        Ok(commands.into_iter().skip(offset as usize).take(length).collect())
    }
}

impl Interpreter<'_, '_> {
    pub(super) fn begin_batch(&mut self, path: &Path, tail: &[u8], called: bool) -> Outcome {
        if !called {
            self.level.batches.pop();
        }
        if self.level.batches.len() == MOST_BATCHES {
            return Err(Error::Memory);
        }
        let arguments = line(&[path.name().stem(), b" ", tail].concat());
        self.level.batches.push(Batch { path: path.clone(), offset: 0, arguments });
        Ok(())
    }

    /// The next line, shown if echo is on. A label or the end of a called file gives an empty one.
    pub(super) fn next_batch_line(&mut self) -> Option<Line> {
        let batch = self.level.batches.last_mut()?;
        let text = batch.read(self.k, batch.offset, 256).unwrap_or_default();
        if text.first().is_none_or(|&byte| byte == CTRL_Z) {
            self.level.batches.pop();
            return Some(Line::new());
        }
        let length = text.iter().position(|&byte| byte == b'\n' || byte == CTRL_Z).unwrap_or(text.len());
        batch.offset = batch.offset.saturating_add(length as u32 + u32::from(text.get(length) == Some(&b'\n')));
        let arguments = batch.arguments.clone();
        let text =
            self.expand(text[..length].strip_suffix(b"\r").unwrap_or(&text[..length]).trim_ascii_start(), &arguments);
        match &text[..] {
            [] | [b':', ..] => return Some(Line::new()),
            [b'@', command @ ..] => return Some(line(command)),
            _ if self.level.quiet => {}
            _ => {
                self.k.print(b"\r\n");
                self.prompt();
                self.k.print(&[&text[..], b"\r\n"].concat());
            }
        }
        Some(line(&text))
    }

    fn expand(&self, mut text: &[u8], arguments: &[u8]) -> Vec<u8> {
        let mut expanded = Vec::new();
        while let Some(at) = text.iter().position(|&byte| byte == b'%') {
            expanded.extend(&text[..at]);
            text = &text[at + 1..];
            let used = match (text.first(), text.iter().position(|&byte| byte == b'%')) {
                (Some(digit @ b'0'..=b'9'), _) => {
                    expanded.extend(words(arguments).nth(usize::from(digit - b'0')).unwrap_or_default());
                    1
                }
                (_, Some(end)) => {
                    expanded.extend(if end == 0 {
                        vec![b'%']
                    } else {
                        self.variable(&text[..end]).unwrap_or_default()
                    });
                    end + 1
                }
                _ => 0,
            };
            text = &text[used..];
        }
        [&expanded, text].concat()
    }

    pub(super) fn shift(&mut self) {
        if let Some(batch) = self.level.batches.last_mut() {
            batch.arguments = line(split_word(&batch.arguments).1);
        }
    }

    pub(super) fn go_to(&mut self, label: &[u8]) -> Outcome {
        let significant = |label: &[u8]| {
            split_word(label)
                .0
                .iter()
                .filter(|byte| !b":\r\n".contains(byte))
                .take(8)
                .map(u8::to_ascii_uppercase)
                .collect::<Vec<_>>()
        };
        let Some(mut batch) = self.level.batches.pop() else { return Ok(()) };
        batch.offset = 0;
        for text in batch.read(self.k, 0, LONGEST_BATCH)?.split_inclusive(|&byte| byte == b'\n') {
            batch.offset += text.len() as u32;
            if text.trim_ascii_start().strip_prefix(b":").is_some_and(|found| significant(found) == significant(label))
            {
                self.level.batches.push(batch);
                return Ok(());
            }
        }
        self.k.show(b"Label not found\r\n");
        Ok(())
    }

    pub(super) fn conditional(&mut self, text: &[u8]) -> Outcome {
        let is_negated = split_word(text).0.eq_ignore_ascii_case(b"NOT");
        let (test, rest) = split_word(if is_negated { split_word(text).1 } else { text });
        let (operand, command) = split_word(rest);
        let holds = match &test.to_ascii_uppercase()[..] {
            b"ERRORLEVEL" => {
                u32::from(self.level.error_level)
                    >= String::from_utf8_lossy(operand).parse().or(Err(Error::Function))?
            }
            b"EXIST" => self.k.parse(operand).is_ok_and(|path| match Device::named(path.name()) {
                Some(_) => path.split().and_then(|(folder, _)| self.k.require_folder(&folder)).is_ok(),
                None => self.k.matching(&path).is_ok_and(|files| !files.is_empty()),
            }),
            _ if rest.trim_ascii_start().starts_with(b"==") => test == operand,
            _ => return Err(Error::Function),
        };
        if holds != is_negated { self.enqueue(vec![command.into()]) } else { Ok(()) }
    }

    /// `FOR %V IN (SET) DO COMMAND`.
    pub(super) fn for_each(&mut self, text: &[u8]) -> Outcome {
        let (variable @ &[b'%', _], rest) = split_word(text) else { return Err(Error::Function) };
        let [open, close] =
            [b'(', b')'].map(|bracket| rest.iter().position(|&byte| byte == bracket).ok_or(Error::Function));
        let (set, (_, command)) =
            (rest.get(open? + 1..close?).ok_or(Error::Function)?, split_word(&rest[close? + 1..]));
        let mut items = Vec::new();
        for word in words(set) {
            match self.k.parse(word) {
                Ok(pattern) if pattern.name().is_pattern() => {
                    let folder = &word[..word.iter().rposition(|byte| b":\\".contains(byte)).map_or(0, |at| at + 1)];
                    items.extend(
                        self.k
                            .matching(&pattern)?
                            .iter()
                            .map(|path| folder.iter().copied().chain(path.name().text()).collect()),
                    );
                }
                _ => items.push(word.to_vec()),
            }
        }
        let substituted = |item: &Vec<u8>| {
            let mut parts = command.split(|&byte| byte == b'%');
            let first = parts.next().unwrap_or_default().to_vec();
            parts.fold(first, |done, part| match part.strip_prefix(&variable[1..]) {
                Some(rest) => [&done, &item[..], rest].concat(),
                None => [&done, &b"%"[..], part].concat(),
            })
        };
        self.enqueue(items.iter().map(substituted).collect())
    }
}
