//! A whole session in a test: files in a scratch folder, scripted input, and the log.

use std::cell::RefCell;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::audio::Sample;
use crate::machine::Region;
use crate::machine::input::Button;
use crate::machine::keyboard::host_key;
use crate::session::input::host::{HostInput, KeyEvent};
use crate::session::{Host, NativeFiles, Purpose, Request, Session, Wanted, options};

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Each test runs on a thread of its own, and so has a log of its own.
struct Capture;

impl log::Log for Capture {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        LOG.with_borrow_mut(|log| log.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

pub fn fresh_log() {
    log::set_logger(&Capture).ok();
    log::set_max_level(log::LevelFilter::Info);
    LOG.take();
}

/// A player's computer: `games/`, `system/` and `saves/` in a scratch folder.
#[derive(Clone)]
pub struct Home(Arc<TempDir>);

impl Home {
    pub fn new() -> Self {
        Self(Arc::new(tempfile::tempdir().unwrap()))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, such as `games/x.rom` or `system/quartet/content.tsv`.
    pub fn with(self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn host(&self) -> Host {
        Host {
            files: Arc::new(NativeFiles),
            system_folder: Some(self.path("system")),
            save_folder: Some(self.path("saves")),
        }
    }

    /// Loads a file in `games/`, or no content for `""`. The console log is on unless `options` say otherwise. The error
    /// is the refusal as it is shown on screen.
    pub fn load(&self, name: impl AsRef<Path>, options: &[(&str, &str)]) -> Result<Player, String> {
        self.load_on(self.host(), name, options, 0)
    }

    pub fn load_on(
        &self,
        host: Host,
        name: impl AsRef<Path>,
        options: &[(&str, &str)],
        first_medium: usize,
    ) -> Result<Player, String> {
        fresh_log();
        let path = (name.as_ref() != Path::new("")).then(|| self.path("games").join(name));
        match Session::load(
            host,
            Request { path: path.as_deref(), first_medium, ..Request::default() },
            settings(options),
        ) {
            Ok(session) => Ok(Player {
                session,
                home: self.clone(),
                input: HostInput::default(),
                sound: Vec::new(),
                is_drawn: true,
            }),
            Err(outbox) => Err(outbox.messages.concat()),
        }
    }
}

pub fn settings(chosen: &[(&str, &str)]) -> crate::machine::settings::Settings {
    let known = options::all();
    assert!(chosen.iter().all(|(key, _)| known.iter().any(|setting| setting.key == *key)), "{chosen:?}");
    let chosen = [chosen, &[(options::CONSOLE_LOG, "enabled")]].concat();
    options::read(|key| chosen.iter().find(|(name, _)| *name == key).map(|(_, value)| (*value).into()))
}

pub struct Player {
    pub session: Session,
    pub home: Home,
    /// What the player holds.
    pub input: HostInput,
    /// The sound of the last [`Self::run`].
    pub sound: Vec<Sample>,
    is_drawn: bool,
}

impl Player {
    /// Loads `bytes` as a file of this name.
    pub fn start(name: &str, bytes: impl AsRef<[u8]>, options: &[(&str, &str)]) -> Self {
        Home::new().with(format!("games/{name}"), bytes).load(name, options).unwrap()
    }

    /// What the player is told when a file is refused.
    pub fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
        Home::new().with(format!("games/{name}"), bytes).load(name, &[]).err().expect("the file should be refused")
    }

    /// Only the last frames are drawn, since drawing would be most of the tests' time.
    pub fn run(&mut self, frames: usize) -> &mut Self {
        self.sound.clear();
        for left in (0..frames).rev() {
            self.run_frame(left < 2);
        }
        self
    }

    fn run_frame(&mut self, picture: bool) {
        self.session.run(&self.input, Wanted { picture, shadow: false });
        self.is_drawn = picture;
        self.input.key_events.clear();
        self.sound.extend(self.session.audio());
    }

    /// Runs unseen until a line of the log contains `text`, and returns the number of frames that took.
    pub fn run_until_logged(&mut self, text: &str, most_frames: usize) -> usize {
        let mut searched = 0;
        let mut logged = || {
            LOG.with_borrow(|log| {
                log[std::mem::replace(&mut searched, log.len())..].iter().any(|line| line.contains(text))
            })
        };
        let frames = (1..=most_frames).find(|_| {
            self.sound.clear();
            self.run_frame(false);
            logged()
        });
        frames.unwrap_or_else(|| panic!("{text:?} was not logged in {most_frames} frames: {:#?}", self.log("")))
    }

    /// Presses or releases a host key by its name, with the character that it types.
    pub fn set_key(&mut self, name: &str, down: bool, character: Option<char>) -> &mut Self {
        let key = host_key(name).unwrap();
        self.input.key_events.push(KeyEvent { key, down, character });
        self.input.keys.set(key, down);
        self
    }

    /// Holds a host key, such as `"space"` or `"a"`, then lets it go for four frames.
    pub fn press_key(&mut self, name: &str, frames: usize) -> &mut Self {
        self.set_key(name, true, None).run(frames).set_key(name, false, None).run(4)
    }

    /// Holds buttons of the first pad, then lets them go for four frames.
    pub fn press(&mut self, buttons: &[Button], frames: usize) -> &mut Self {
        self.input.pads[0].0 = buttons.iter().map(|&button| 1 << button as u16).sum();
        self.run(frames);
        self.input.pads[0].0 = 0;
        self.run(4)
    }

    /// Types on the host's keyboard, eight frames a character; `\n` is Return.
    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for character in text.chars() {
            let name = match character {
                '\n' => "return",
                ' ' => "space",
                _ => "a",
            };
            self.set_key(name, true, Some(character)).run(4).set_key(name, false, None).run(4);
        }
        self
    }

    /// The log lines that start with `prefix`, such as `"console: "`, without it.
    pub fn log(&self, prefix: &str) -> Vec<String> {
        LOG.with_borrow(|log| log.iter().filter_map(|line| line.strip_prefix(prefix)).map(String::from).collect())
    }

    pub fn console(&self) -> Vec<String> {
        self.log("console: ")
    }

    pub fn ram(&mut self) -> &mut [u8] {
        self.session.memory(Region::Ram).unwrap()
    }

    pub fn video_ram(&mut self) -> &mut [u8] {
        self.session.memory(Region::Video).unwrap()
    }

    /// The picture's rows.
    pub fn picture(&mut self) -> Vec<Vec<u32>> {
        assert!(self.is_drawn, "the last frame was not drawn");
        let picture = self.session.picture();
        (0..picture.height).map(|y| picture.pixels[y * picture.pitch..][..picture.width].to_vec()).collect()
    }

    pub fn save_state(&mut self) -> Vec<u8> {
        let mut state = vec![0; self.session.state_size()];
        assert!(self.session.save_state(&mut state, Purpose::Keep));
        state
    }

    pub fn load_state(&mut self, state: &[u8]) -> &mut Self {
        assert!(self.session.load_state(state, Purpose::Keep), "{:?}", self.session.outbox.messages);
        self
    }

    /// A hash of every picture and sample in the next `frames` frames.
    pub fn output(&mut self, frames: usize) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for _ in 0..frames {
            for row in self.run(1).picture() {
                u32::hash_slice(&row, &mut hasher);
            }
            i16::hash_slice(self.sound.as_flattened(), &mut hasher);
        }
        hasher.finalize()
    }

    /// Checks that a state taken now goes on in `fresh`, a new session of the same content, exactly as it does here.
    pub fn assert_replays_in(&mut self, fresh: &mut Player, frames: usize) {
        fresh.load_state(&self.save_state());
        fresh.input = self.input.clone();
        assert_eq!(self.output(frames), fresh.output(frames), "the picture or the sound differs");
        assert!(self.save_state() == fresh.save_state(), "the states differ afterwards");
    }

    /// Unloads the game as a frontend does, and returns the folder with its saves.
    pub fn close(mut self) -> Home {
        self.session.close();
        self.home
    }
}
