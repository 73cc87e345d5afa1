//! A run that nobody watches: the script's checks and pictures, and the files that the program wrote.

use std::io;
use std::path::{Path, PathBuf};

use super::input::Script;
use super::input::script::Check;
use super::options::{CONSOLE_LOG, QUIT_ON_EXIT};
use super::{LARGEST_TEXT, Session, folder_of, name_of, open, stem, written};
use crate::machine::debug::Watcher;
use crate::machine::report::Event;
use crate::machine::{Machine, Picture};
use crate::media::Refusal;

/// What `quartet run` asks for beyond the options. Such a run starts with no saves and keeps none.
#[derive(Clone, Default)]
pub struct Automation {
    /// In place of the script beside the game.
    pub script: Option<PathBuf>,
    pub arguments: String,
    /// Gets the files that the program wrote.
    pub files: Option<PathBuf>,
    /// Where a script's pictures go, if not into the current folder.
    pub pictures: Option<PathBuf>,
}

impl Automation {
    /// The variables by which the command tells a core that runs in RetroArch.
    pub const RUN: &str = "QUARTET_RUN";
    pub const SCRIPT: &str = "QUARTET_KEYS";
    pub const FILES: &str = "QUARTET_FILES";
    pub const PICTURES: &str = "QUARTET_PICTURES";

    pub fn from_environment() -> Option<Self> {
        let arguments = std::env::var(Self::RUN).ok()?;
        let paths = [Self::SCRIPT, Self::FILES, Self::PICTURES];
        let [script, files, pictures] = paths.map(|name| std::env::var_os(name).map(PathBuf::from));
        Some(Self { script, arguments, files, pictures })
    }
}

impl Session {
    /// Unless another is asked for, the script is `NAME.keys` beside the content. A bad one stops a run that is a test.
    pub(super) fn read_script(&mut self) -> Result<(), (String, Refusal)> {
        let Some(path) = self.path.as_deref().map(|path| open::split_member(&self.host, path).0) else { return Ok(()) };
        let given = self.automation.as_ref().and_then(|automation| automation.script.clone());
        let beside = || self.host.files.locate(folder_of(&path), &format!("{}.keys", stem(&path)));
        let script = given.clone().unwrap_or_else(beside);
        let parsed = match self.host.files.read(&script, LARGEST_TEXT + 1) {
            Ok(file) if file.len() > LARGEST_TEXT => Err(Refusal::new("a script may have 1 MiB", "shorten it")),
            Ok(file) => Script::parse(&file, self.rig.machine.layout()),
            Err(error) if given.is_some() => Err(crate::content::unreadable(error)),
            Err(_) => return Ok(()),
        };
        match parsed {
            Ok(parsed) => self.input.script = parsed,
            Err(refusal) if self.options.enabled(QUIT_ON_EXIT) => return Err((name_of(&script), refusal)),
            Err(refusal) => self.outbox.refuse(&name_of(&script), &refusal),
        }
        Ok(())
    }

    /// Does the checks that are due after a frame. If the run ends with this frame, all that are left are due, and what
    /// they find goes before the program's exit.
    pub(super) fn run_checks(&mut self) {
        if self.input.script.is_over() {
            return;
        }
        let report = self.rig.machine.report();
        self.input.script.hear(&report.events, &report.unfinished_line());
        let exit = report.events.iter().position(|event| matches!(event, Event::Exit(_)));
        let last_chance = exit.filter(|_| self.options.enabled(QUIT_ON_EXIT));
        while let Some(check) = self.input.script.due_check(last_chance.is_some()) {
            let event = match self.try_check(&check, last_chance.is_some()) {
                Ok(true) => {
                    self.input.script.pass_check();
                    continue;
                }
                Ok(false) => return,
                Err(event) => event,
            };
            self.input.script.abandon();
            let events = &mut self.rig.machine.report().events;
            return events.insert(last_chance.unwrap_or(events.len()), event);
        }
    }

    /// Returns whether the script may go on, or else the event that ends the run.
    fn try_check(&mut self, check: &Check, has_ended: bool) -> Result<bool, Event> {
        match check {
            Check::Until(text) => {
                let is_shown = |machine: &mut dyn Machine| machine.text_screen().iter().any(|row| row.contains(text));
                if !self.input.script.has_heard() && !is_shown(self.rig.machine.as_mut()) {
                    let failure = Event::Check(format!("the program ended before \"{text}\" appeared"));
                    return if has_ended { Err(failure) } else { Ok(false) };
                }
            }
            &Check::Peek(address, expected) => {
                let found = self.rig.machine.peek(address);
                if found != expected {
                    let cause = format!(
                        "the byte at {address:04X}h is {found} ({found:02X}h), not {expected} ({expected:02X}h)"
                    );
                    return Err(Event::Check(cause));
                }
            }
            // A script that came with a game is not to write files on a player's computer.
            Check::Shot(_) if self.shadow || !self.options.enabled(CONSOLE_LOG) => {}
            Check::Shot(file) => {
                if let Err(error) = self.write_picture(file) {
                    return Err(Event::Check(format!("the picture {file} cannot be written ({error})")));
                }
            }
            &Check::Exit(code) => {
                self.rig.machine.report().flush();
                return Err(Event::Quit(code));
            }
        }
        Ok(true)
    }

    fn write_picture(&mut self, file: &str) -> io::Result<()> {
        let path = match self.automation.as_ref().and_then(|automation| automation.pictures.as_ref()) {
            Some(folder) => folder.join(name_of(Path::new(file))),
            None => file.into(),
        };
        self.host.files.create_folder(folder_of(&path))?;
        self.host.files.write(&path, &png(&self.rig.machine.picture())?)
    }

    /// Writes the files that `--files` asks for.
    pub(super) fn hand_over_files(&mut self) {
        let Some(folder) = self.automation.as_ref().and_then(|automation| automation.files.clone()) else { return };
        if let Err(error) = written::hand_over(self.rig.machine.as_mut(), self.host.files.as_ref(), &folder) {
            self.outbox.refuse(
                &name_of(&folder),
                &Refusal::new(format!("it cannot be written ({error})"), "name another folder"),
            );
        }
    }

    /// Whether a frame's picture may be needed.
    pub fn takes_pictures(&self) -> bool {
        self.input.script.takes_pictures()
    }

    pub fn set_watcher(&mut self, watcher: Box<dyn Watcher>) {
        self.rig.machine.report().watcher = Some(watcher);
    }
}

fn png(picture: &Picture) -> io::Result<Vec<u8>> {
    let (mut file, mut samples) = (Vec::new(), Vec::new());
    for row in picture.pixels.chunks(picture.pitch).take(picture.height) {
        samples.extend(row[..picture.width].iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)));
    }
    let mut encoder = png::Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&samples)?;
    Ok(file)
}
