//! Batch files, which are read a line at a time, and the commands that steer them.

use super::{Kernel, Line, line, split_word, words};
use crate::dos::batch::expand;
use crate::machine::msx::disk::Folder;
use crate::machine::msx::disk::dos2::error::{Error, Outcome};
use crate::machine::msx::disk::shell::END_OF_TEXT;
use crate::media::fat::Entry;
use crate::state::state_struct;

/// GOTO looks no further for its label.
const MOST_LINES: usize = 2000;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Default)]
pub struct Batch {
    folder: Folder,
    file: Entry,
    offset: u32,
    /// The line that started it, whose words are %0 to %9.
    command: Line,
}
state_struct!(Batch { folder, file, offset, command });

impl Batch {
    pub fn new(folder: Folder, file: Entry, command: &[u8]) -> Self {
        Self { folder, file, offset: 0, command: line(command) }
    }
}

fn label(line: &[u8]) -> Option<&[u8]> {
    line.strip_prefix(b"~").or(line.strip_prefix(b":"))
}

impl Kernel<'_, '_> {
    /// The next line as it is written, with the empty ones after it passed over.
    fn read_line(&mut self, batch: &mut Batch) -> Option<Vec<u8>> {
        let mut buffer = [0; 256];
        let length = self.fat(batch.folder.drive).ok()?.read(&batch.file, batch.offset, &mut buffer).ok()?;
        let text = buffer[..length].split(|&byte| byte == END_OF_TEXT).next().filter(|text| !text.is_empty())?;
        let line = text.split(|byte| b"\r\n".contains(byte)).next()?;
        let ending = text[line.len()..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        batch.offset = batch.offset.saturating_add((line.len() + ending) as u32);
        self.g.take(length as u32);
        Some(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_start().to_vec())
    }

    pub(super) fn has_more_batch_lines(&mut self) -> bool {
        self.dos.shell.batch.clone().is_some_and(|mut batch| self.read_line(&mut batch).is_some())
    }

    pub(super) fn next_batch_line(&mut self) -> Option<Line> {
        let mut batch = self.dos.shell.batch.take()?;
        self.check_break().ok()?;
        let text = self.read_line(&mut batch)?;
        let argument = |number| words(&batch.command).nth(number).unwrap_or_default().to_vec();
        let expanded = expand(&text, argument, |name| self.dos.environment.get(name).unwrap_or_default());
        self.dos.shell.batch = Some(batch);
        Some(if label(&text).is_some() { Line::new() } else { line(&expanded) })
    }

    pub(super) fn shift(&mut self) {
        if let Some(batch) = &mut self.dos.shell.batch {
            batch.command = line(split_word(&batch.command).1);
        }
    }

    pub(super) fn go_to(&mut self, wanted: &[u8]) -> Outcome {
        let Some(mut batch) = self.dos.shell.batch.take() else { return Ok(()) };
        batch.offset = 0;
        for _ in 0..MOST_LINES {
            let Some(text) = self.read_line(&mut batch) else { break };
            if label(&text)
                .is_some_and(|found| split_word(found).0.eq_ignore_ascii_case(label(wanted).unwrap_or(wanted)))
            {
                self.dos.shell.batch = Some(batch);
                return Ok(());
            }
        }
        Err(Error::InvalidParameter)
    }

    /// The command of a line, without any `IF [NOT] EXIST FILE` or `IF [NOT] A==B` before it. `None` if that is false.
    pub(super) fn condition<'t>(&mut self, text: &'t [u8]) -> Outcome<Option<&'t [u8]>> {
        let without = |text: &'t [u8], keyword: &[u8]| {
            let (word, rest) = split_word(text);
            word.eq_ignore_ascii_case(keyword).then_some(rest)
        };
        let Some(test) = without(text, b"IF") else { return Ok(Some(text)) };
        let (is_negated, test) = without(test, b"NOT").map_or((false, test), |rest| (true, rest));
        let (holds, command) = if let Some(rest) = without(test, b"EXIST") {
            let (path, command) = split_word(rest);
            (self.exists(path), command)
        } else {
            let (left, rest) = split_word(test);
            let (right, command) =
                split_word(rest.trim_ascii_start().strip_prefix(b"==").ok_or(Error::InvalidParameter)?);
            (left.eq_ignore_ascii_case(right), command)
        };
        Ok((holds != is_negated).then(|| without(command, b"THEN").unwrap_or(command)))
    }
}
