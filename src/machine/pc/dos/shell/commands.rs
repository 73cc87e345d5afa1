//! Which command a line is, and those that deal with the shell itself.

use super::{Interpreter, Wait, split_word, words};
use crate::dos::path::{Error, Outcome};
use crate::machine::pc::bios::{data, video};
use crate::machine::pc::dos::memory;
use crate::machine::pc::dos::process::ENVIRONMENT;
use crate::machine::pc::firmware::guest::address;
use crate::media::fat::Stamp;

const HELP: &[u8] = b"Files:  ATTRIB CD COPY DEL DELTREE DIR MD MOVE RD REN TRUENAME TYPE VOL XCOPY\r\n\
    Drives: BOOT IMGMOUNT MOUNT SUBST\r\n\
    Batch:  CALL CHOICE ECHO FIND FOR GOTO IF MORE PAUSE REM SHIFT SORT\r\n\
    Others: ARGS CLS DATE EXIT LH LOADFIX MEM MODE PATH PROMPT SET TIME VER\r\n";

/// Settings, and programs that came with DOS or a PC, which have nothing to do here.
const NEEDLESS: [&[u8]; 15] = [
    b"CONFIG",
    b"MIXER",
    b"RESCAN",
    b"IPXNET",
    b"MSCDEX",
    b"SHARE",
    b"BREAK",
    b"VERIFY",
    b"CHCP",
    b"KEYB",
    b"MOUSE",
    b"SMARTDRV",
    b"GRAFTABL",
    b"DOSKEY",
    b"EMM386",
];

pub fn date(Stamp { date, .. }: Stamp) -> String {
    format!("{:02}-{:02}-{}", date >> 5 & 15, date & 31, 1980 + (date >> 9))
}

pub fn time(Stamp { time, .. }: Stamp) -> String {
    format!("{:2}:{:02}", time >> 11, time >> 5 & 63)
}

impl Interpreter<'_, '_> {
    pub(super) fn say(&mut self, text: impl AsRef<[u8]>) {
        self.k.print(&[text.as_ref(), b"\r\n"].concat());
    }

    pub(super) fn command(&mut self, text: &[u8], called: bool) -> Outcome {
        let text = text.trim_ascii_start();
        let (keyword, rest) = text.split_at(text.iter().take_while(|byte| !b" \t,;=/\\.+".contains(byte)).count());
        let (first, others) = split_word(rest);
        match &keyword.to_ascii_uppercase()[..] {
            b"" if rest.is_empty() => {}
            b"REM" => {}
            &[letter, b':'] if matches!(rest.trim_ascii(), b"" | b"\\") => {
                let drive = letter.wrapping_sub(b'A');
                self.k.drive(drive)?;
                self.k.dos.drive = drive;
            }

            b"CALL" => self.external(rest, true)?,
            b"CD" | b"CHDIR" => match *rest.trim_ascii() {
                [] => self.say(self.k.current(None)?.text()),
                [_, b':'] => self.say(self.k.parse(first)?.text()),
                ref name => {
                    let name: Vec<u8> = name.iter().copied().filter(|&byte| byte != b'"').collect();
                    self.k.change_folder(&self.k.parse(&name).or(Err(Error::NoPath))?)?;
                }
            },
            b"DATE" => self.date(rest.trim_ascii()),
            b"TIME" => self.time(rest.trim_ascii()),
            b"TRUENAME" => self.say(self.k.parse(if first.is_empty() { b"." } else { first })?.text()),
            b"VOL" => self.volume(first)?,
            b"CLS" => self.k.clear_screen(),
            b"COPY" => self.copy(rest)?,
            b"DEL" | b"ERASE" => self.delete(rest)?,
            b"DIR" => self.list(rest)?,
            b"ECHO" => match &rest.trim_ascii().to_ascii_uppercase()[..] {
                b"" => self.say(if self.level.quiet { "ECHO is off" } else { "ECHO is on" }),
                switch @ (b"ON" | b"OFF") => self.level.quiet = switch == b"OFF",
                _ => self.say(&rest[1..]),
            },
            b"EXIT" => {
                if let Some(code) = words(rest).find_map(|word| str::from_utf8(word).ok()?.parse().ok()) {
                    (self.level.error_level, self.level.has_failed) = (code, false);
                }
                (self.level.once, self.level.batches, self.level.queue) = (true, Vec::new(), Vec::new());
            }
            b"FOR" => self.for_each(rest)?,
            b"GOTO" => self.go_to(first)?,
            b"IF" => self.conditional(rest)?,
            keyword @ (b"LH" | b"LOADHIGH" | b"LOADFIX") => {
                let mut command = rest;
                while let ([b'/' | b'-', ..], others) = split_word(command) {
                    command = others;
                }
                if keyword == b"LOADFIX" {
                    self.level.filler = memory::fill_up_to(self.k.g, 0x1000);
                } else if memory::link(self.k.g, true).is_ok() {
                    self.level.loads_high = true;
                    self.k.dos.strategy = memory::UPPER_FIRST;
                }
                if !command.trim_ascii().is_empty() {
                    self.external(command, called)?;
                }
            }
            b"MD" | b"MKDIR" => self.k.make_folder(&self.k.parse(first)?)?,
            b"PATH" if rest.is_empty() => {
                self.say([&b"PATH="[..], &self.variable(b"PATH").unwrap_or_default()].concat())
            }
            b"PATH" | b"PROMPT" => self.set(keyword, rest.trim_ascii().strip_prefix(b"=").unwrap_or(rest.trim_ascii())),
            b"PAUSE" => {
                self.k.print(b"Press any key to continue . . .");
                self.level.wait = Wait::Key(Default::default());
            }
            b"RD" | b"RMDIR" => self.k.remove_folder(&self.k.parse(first)?)?,
            b"REN" | b"RENAME" => self.rename(first, split_word(others).0)?,
            b"SET" => match rest.iter().position(|&byte| byte == b'=') {
                Some(at) => self.set(rest[..at].trim_ascii_start(), &rest[at + 1..]),
                None => {
                    for variable in self.variables() {
                        self.say(variable);
                    }
                }
            },
            b"SHIFT" => self.shift(),
            b"TYPE" => self.show_file(first)?,
            b"VER" => self.say("Quartet DOS 5.0"),
            _ => self.external(text, called)?,
        }
        Ok(())
    }

    /// A program on a drive, or failing that one of DOS's utilities.
    fn external(&mut self, text: &[u8], called: bool) -> Outcome {
        let text = text.trim_ascii_start();
        let (name, tail) = text.split_at(text.iter().take_while(|byte| !b" \t,;=/".contains(byte)).count());
        if let Some(path) = self.find_program(name) {
            return self.launch(&path, tail, called);
        }
        // DOSBox has its utilities as programs on Z:, and packs name them so.
        let name = name.to_ascii_uppercase();
        let name = name.strip_prefix(b"Z:\\").unwrap_or(&name);
        match name.strip_suffix(b".COM").or(name.strip_suffix(b".EXE")).unwrap_or(name) {
            b"ARGS" => self.keep_arguments(tail)?,
            b"BOOT" => self.boot(tail)?,
            b"MOUNT" => self.mount(tail)?,
            b"IMGMOUNT" => self.mount_image(tail)?,
            b"CHOICE" => self.choice(tail),
            b"ATTRIB" => self.attributes(tail)?,
            b"DELTREE" => self.delete_tree(tail)?,
            b"FIND" => self.find_text(tail)?,
            b"MOVE" => self.move_files(tail)?,
            b"SORT" => self.sort(tail)?,
            b"SUBST" => self.substitute(tail)?,
            b"XCOPY" => self.copy_tree(tail)?,
            b"HELP" => self.k.print(HELP),
            b"MEM" => {
                let free = u32::from(memory::largest(self.k.g)) * 16;
                self.say(format!("{free} bytes of conventional memory free"));
            }
            b"MODE" => {
                let columns =
                    words(tail).find_map(|word| [b"40", b"80"].iter().position(|columns| word.ends_with(*columns)));
                let mode = columns.map_or(self.k.g.byte(data::MODE), |columns| 1 + 2 * columns as u8);
                video::set_mode(self.k.g, mode);
            }
            b"MORE" => self.pass_through()?,
            name if NEEDLESS.contains(&name) => {}
            _ => self.fail(b"Bad command or file name"),
        }
        Ok(())
    }

    fn choice(&mut self, text: &[u8]) {
        let (mut keys, mut shows_keys, mut question) = (b"YN".to_vec(), true, Vec::new());
        let (mut rest, mut is_quoted) = (text.trim_ascii_start(), false);
        while let Some((&byte, after)) = rest.split_first() {
            rest = after;
            if byte == b'"' {
                is_quoted ^= true;
                continue;
            }
            let length = rest.iter().take_while(|byte| !b" \t/".contains(byte)).count();
            match &rest[..length].to_ascii_uppercase()[..] {
                _ if byte != b'/' || is_quoted => {
                    question.push(byte);
                    continue;
                }
                [b'C', b':', given @ ..] | [b'C', given @ ..] => keys = given.into(),
                [b'T', b':', key, b',', digits @ ..] | [b'T', key, b',', digits @ ..] => {
                    let seconds = String::from_utf8_lossy(digits).parse::<u8>().unwrap_or(0);
                    self.level.default_key = Some((*key, self.k.g.microseconds() + u64::from(seconds) * 1_000_000));
                }
                // A slash within a word is a part of the question.
                [b'N' | b'S'] if question.last().is_some_and(|last| last.is_ascii_alphanumeric()) => {
                    question.push(byte);
                    continue;
                }
                [b'N'] => shows_keys = false,
                _ => {}
            }
            rest = rest[length..].trim_ascii_start();
        }
        self.k.print(&question);
        if shows_keys {
            self.k.print(&[&b"["[..], &keys.chunks(1).collect::<Vec<_>>().join(&b','), b"]?"].concat());
        }
        self.level.wait = Wait::Key(keys.into_iter().take(64).collect());
    }

    fn environment_segment(&self) -> u16 {
        self.k.g.word(self.k.in_psp(ENVIRONMENT))
    }

    fn variables(&self) -> Vec<Vec<u8>> {
        let all = self.k.environment(self.environment_segment());
        all.split(|&byte| byte == 0).filter(|variable| !variable.is_empty()).map(Vec::from).collect()
    }

    pub(super) fn variable(&self, name: &[u8]) -> Option<Vec<u8>> {
        let start = [&name.to_ascii_uppercase()[..], b"="].concat();
        self.variables().iter().find_map(|variable| variable.strip_prefix(&start[..])).map(Vec::from)
    }

    fn set(&mut self, name: &[u8], value: &[u8]) {
        let (start, segment, mut variables) =
            ([&name.to_ascii_uppercase()[..], b"="].concat(), self.environment_segment(), self.variables());
        variables.retain(|variable| !variable.starts_with(&start));
        variables.extend((!value.is_empty()).then(|| [&start, value].concat()));
        let block = [variables.join(&0), vec![0, 0]].concat();
        if block.len() > usize::from(memory::size(self.k.g, segment)) * 16 {
            return self.k.show(b"Out of environment space\r\n");
        }
        self.k.g.store(address(segment, 0), &block);
    }

    pub(super) fn prompt(&mut self) {
        let folder = self.k.current(None).map_or_else(|_: Error| b"?".into(), |folder| folder.text());
        let mut pattern = self.variable(b"PROMPT").unwrap_or(b"$N$G".into()).into_iter();
        while let Some(byte) = pattern.next() {
            match (byte == b'$').then(|| pattern.next().unwrap_or(0).to_ascii_uppercase()) {
                None => self.k.print(&[byte]),
                Some(b'P') => self.k.print(&folder),
                Some(b'N') => self.k.print(&folder[..1]),
                Some(b'_') => self.k.print(b"\r\n"),
                Some(b'D') => self.k.print(date(self.k.stamp()).as_bytes()),
                Some(b'T') => self.k.print(time(self.k.stamp()).as_bytes()),
                Some(b'G') => self.k.print(b">"),
                Some(b'L') => self.k.print(b"<"),
                Some(b'B') => self.k.print(b"|"),
                Some(b'Q') => self.k.print(b"="),
                Some(b'E') => self.k.print(b"\x1B"),
                Some(b'H') => self.k.print(b"\x08 \x08"),
                Some(b'$') => self.k.print(b"$"),
                Some(_) => {}
            }
        }
    }
}
