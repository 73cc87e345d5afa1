//! One loaded game: its machine, and everything around the machine that the four have in common.
//!
//! The session is plain safe Rust. It is handed input and options, and leaves a picture, sound and an [`Outbox`].

mod cheats;
mod disks;
mod host;
pub mod input;
mod menu;
mod open;
pub mod options;
mod outbox;
mod rig;
mod roms;
mod saves;
mod screen;
mod states;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::audio::{LONGEST_FRAME, SAMPLE_RATE, Sample};
use crate::content::{Content, Exceptions, Wishes};
use crate::machine::settings::{MACHINE, Settings};
use crate::machine::{Picture, Region, SYSTEMS};
use crate::media::{Kind, Refusal};
use cheats::Cheats;
pub use host::{Files, Host, NativeFiles, Stat};
use host::{folder_of, name_of};
use input::host::HostInput;
use input::pad::Command;
use input::{Input, Script};
use menu::Menu;
use options::{CONSOLE_LOG, QUIT_ON_EXIT};
pub use outbox::{LONGEST_GUESS, Outbox};
use rig::Rig;
use saves::Saves;
use screen::Screen;
pub use states::Purpose;

const LARGEST_TEXT: usize = 1 << 20;
/// Leaves room for a folder's name, a hash and suffixes within the usual limit of 255 bytes.
const LONGEST_STEM: usize = 90;

/// What the frontend wants of a frame.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub picture: bool,
    /// This is run-ahead's second copy of the core, of which the player must hear nothing but the picture.
    pub shadow: bool,
}

pub struct Session {
    pub outbox: Outbox,
    host: Host,
    options: Settings,
    exceptions: Exceptions,
    /// With no content, the plan is empty and the system is whichever the start screen last chose.
    content: Content,
    path: Option<PathBuf>,
    /// The CRC32s under which the game's saves may be filed.
    hashes: Vec<u32>,
    rig: Rig,
    /// Machines that were replaced. The frontend may still hold pointers into their memory.
    spares: Vec<Rig>,
    saves: Saves,
    /// False while the menu shows.
    started: bool,
    menu: Menu,
    input: Input,
    screen: Screen,
    cheats: Cheats,
    tray: disks::Tray,
    states: states::Keeper,
    audio: Vec<Sample>,
    shadow: bool,
    /// Counts the changes after which the frontend must be told of buttons, options and memory again.
    revision: u32,
}

impl Session {
    /// On refusal, returns the outbox that says why.
    pub fn load(host: Host, path: Option<&Path>, options: Settings, first_medium: usize) -> Result<Self, Box<Outbox>> {
        let mut outbox = Outbox::default();
        let exceptions = read_exceptions(&host, &mut outbox);
        let wishes = Wishes { options: &options, exceptions: &exceptions, first_medium };
        let chosen = SYSTEMS.iter().copied().find(|system| system.id == options.get(MACHINE));
        let opened = match path {
            Some(path) => open::open(&host, path, wishes),
            None => Ok((Content::none(chosen.unwrap_or(SYSTEMS[0])), Vec::new())),
        };
        let booted = opened.and_then(|(mut content, hashes)| {
            content.refine(&options);
            Ok((Rig::as_chosen(&host, &content, &options)?, content, hashes))
        });
        let (mut rig, content, hashes) = match booted {
            Ok(booted) => booted,
            Err(refusal) => {
                outbox.refuse(&path.map_or_else(|| "no content".into(), name_of), &refusal);
                return Err(Box::new(outbox));
            }
        };
        if let Some(kind) = rig::blank_kind(&options)
            && rig.setup().blank.is_none()
        {
            outbox.tell(format!("There is no blank {} for the {}.", kind.name(), content.system.name));
        }
        let saves =
            Saves::open(&host, &save_names(path, &content, &hashes), &mut rig.machine.shelf().pool, &mut outbox);
        let mut session = Self {
            outbox,
            host,
            options,
            exceptions,
            content,
            path: path.map(PathBuf::from),
            hashes,
            rig,
            spares: Vec::new(),
            saves,
            started: false,
            menu: Menu::default(),
            input: Input::default(),
            screen: Screen::default(),
            cheats: Cheats::default(),
            tray: disks::Tray::default(),
            states: states::Keeper::default(),
            audio: Vec::with_capacity(LONGEST_FRAME),
            shadow: false,
            revision: 0,
        };
        session.read_script();
        session.begin();
        session.fix_state_size();
        Ok(session)
    }

    /// Starts the machine, or puts up the menu that comes first.
    fn begin(&mut self) {
        self.configure();
        self.started = false;
        let programs = &self.content.plan.programs;
        match &self.path {
            None => {
                self.menu = Menu::new("Quartet", SYSTEMS.iter().map(|system| system.name.into()).collect(), None);
                if self.options.get(MACHINE) == self.content.system.id {
                    self.start(None);
                }
            }
            Some(path) => {
                self.menu = Menu::new(&name_of(path), programs.clone(), self.saves.choice());
                let (count, only) = (programs.len(), programs.first().cloned());
                self.announce();
                if count <= 1 {
                    self.start(only.as_deref());
                }
            }
        }
    }

    fn start(&mut self, program: Option<&str>) {
        self.rig.machine.start(program);
        self.started = true;
        self.revision += 1;
        if self.path.is_none() && !self.outbox.guessing() && !self.shadow {
            self.announce();
        }
    }

    fn announce(&mut self) {
        let (Content { system, crc32, plan, .. }, config) = (&self.content, self.rig.machine.config());
        log::info!(
            "content: machine={} model={} media={} firmware={} crc32={crc32:08x} file=\"{}\" reason=\"{}\"",
            system.id,
            config.model_name(),
            self.content.kind().map_or("none", Kind::name),
            if config.runs_originals() { "original" } else { "builtin" },
            self.path.as_deref().map_or_else(String::new, name_of),
            plan.reason,
        );
        if let Some(notice) = self.content.plan.notice.take() {
            self.outbox.tell(notice);
        }
    }

    /// Typed input comes from `NAME.keys` beside the content.
    fn read_script(&mut self) {
        let Some(path) = self.path.as_deref().map(|path| open::split_member(&self.host, path).0) else { return };
        let script = self.host.files.locate(folder_of(&path), &format!("{}.keys", stem(&path)));
        if let Ok(file) = self.host.files.read(&script, LARGEST_TEXT) {
            match Script::parse(&file, self.rig.machine.layout()) {
                Ok(parsed) => self.input.script = parsed,
                Err(refusal) => self.outbox.refuse(&name_of(&script), &refusal),
            }
        }
    }

    pub fn set_options(&mut self, options: Settings) {
        let waiting = |setting: &&_| {
            let crate::machine::settings::Setting { key, needs_restart, .. } = **setting;
            needs_restart && options.get(key) != self.options.get(key)
        };
        if let Some(setting) = options::all().iter().find(waiting) {
            self.outbox.tell(format!("{} takes effect when the game is restarted.", setting.name));
        }
        self.options = options;
        self.configure();
    }

    fn configure(&mut self) {
        let config = self.rig.machine.config().tuned(&self.content.plan.found, &self.content.settings(&self.options));
        self.rig.machine.tune(config);
        self.rig.machine.report().console = self.options.enabled(CONSOLE_LOG);
        self.input.configure(&self.options, self.rig.machine.as_ref());
        self.screen.configure(&self.options);
        self.revision += 1;
    }

    /// Switches the machine off and on, with the options as they are now. Saves and battery RAM stay.
    pub fn reset(&mut self, options: Settings) {
        self.options = options;
        match self.fresh_rig() {
            Ok(fresh) => self.power_on(fresh),
            Err(refusal) => return self.outbox.refuse("restart", &refusal),
        }
        let script = self.input.script.restarted();
        self.input = Input::default();
        self.input.script = script;
        self.tray = disks::Tray::default();
        self.begin();
    }

    /// As the options have it, unless its states would outgrow their size.
    fn fresh_rig(&mut self) -> Result<Rig, Refusal> {
        let mut fresh = Rig::as_chosen(&self.host, &self.content, &self.options)?;
        if self.has_room_for(&mut fresh) {
            return Ok(fresh);
        }
        self.outbox.tell("More memory takes effect when the game is closed and loaded again.".into());
        Rig::boot(&self.host, &self.content, self.rig.setup())
    }

    pub fn run(&mut self, host: &HostInput, wanted: Wanted) {
        self.shadow = wanted.shadow;
        self.audio.clear();
        if !self.started {
            return self.run_menu(host);
        }
        let (controls, command) = self.input.update(host, self.rig.machine.as_mut());
        match command {
            Some(Command::NextMedium) => self.next_medium(),
            Some(Command::RewindTape) => self.rewind_tape(),
            Some(Command::Keyboard) | None => {}
        }
        let machine = self.rig.machine.as_mut();
        self.cheats.apply(machine);
        machine.run_frame(&controls, wanted.picture, &mut self.audio);
        self.screen.end_frame(machine.report().activity);
        if !self.shadow {
            self.outbox.end_frame(&mut machine.report().events);
            self.saves.end_frame(machine, &mut self.outbox);
        }
        machine.report().clear();
    }

    fn run_menu(&mut self, host: &HostInput) {
        self.audio.resize((SAMPLE_RATE / MENU_RATE) as usize, [0; 2]);
        self.outbox.end_frame(&mut Vec::new());
        let Some(item) = self.menu.update(self.input.pad.for_menu(host), host) else { return };
        if self.path.is_some() {
            let program = self.menu.items[item].clone();
            if !self.shadow && !self.outbox.guessing() {
                self.saves.remember_choice(&program, &mut self.outbox);
            }
            self.start(Some(&program));
        } else {
            match Rig::as_chosen(&self.host, &Content::none(SYSTEMS[item]), &self.options) {
                Ok(fresh) => self.power_on(fresh),
                Err(refusal) => return self.outbox.refuse(SYSTEMS[item].name, &refusal),
            }
            self.start(None);
        }
        self.input.ignore_held_keys(host);
    }

    pub fn picture(&mut self) -> Picture<'_> {
        if self.started {
            self.screen.show(self.rig.machine.as_ref(), &self.input.onscreen)
        } else {
            self.screen.show_menu(&self.menu)
        }
    }

    pub fn audio(&self) -> &[Sample] {
        &self.audio
    }

    pub fn frame_rate(&self) -> f64 {
        if self.started { self.rig.machine.frame_rate() } else { MENU_RATE.into() }
    }

    pub fn memory(&mut self, region: Region) -> Option<&mut [u8]> {
        self.rig.machine.memory(region)
    }

    /// The id of the running machine; none on the start screen.
    pub fn machine_id(&self) -> Option<&'static str> {
        (self.started || self.path.is_some()).then_some(self.content.system.id)
    }

    pub fn pad(&self) -> &input::pad::Pad {
        &self.input.pad
    }

    pub fn revision(&self) -> u32 {
        self.revision
    }

    pub fn wants_to_quit(&mut self) -> bool {
        std::mem::take(&mut self.outbox.exited) && self.options.enabled(QUIT_ON_EXIT)
    }

    pub fn clear_cheats(&mut self) {
        self.cheats.clear();
    }

    pub fn set_cheat(&mut self, index: u32, enabled: bool, code: &str) {
        if let Err(refusal) = self.cheats.set(index, enabled, code) {
            self.outbox.refuse(&format!("cheat {code}"), &refusal);
        }
    }

    /// Writes what is unsaved. Call it before the session is dropped.
    pub fn close(&mut self) {
        if !self.shadow {
            self.rig.machine.report().end_line();
            self.outbox.end_frame(&mut self.rig.machine.report().events);
            self.outbox.deliver();
            self.saves.flush(self.rig.machine.as_mut(), &mut self.outbox);
        }
    }
}

const MENU_RATE: u32 = 60;

fn read_exceptions(host: &Host, outbox: &mut Outbox) -> Exceptions {
    let path = host.system_folder.as_ref().map(|system| host.files.locate(system, "quartet/content.tsv"));
    let file = path.and_then(|path| host.files.read(&path, LARGEST_TEXT).ok()).unwrap_or_default();
    let (exceptions, complaints) = Exceptions::new(&file, &options::all());
    complaints.into_iter().take(3).for_each(|complaint| outbox.warn(complaint));
    exceptions
}

fn stem(path: &Path) -> String {
    let name = name_of(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(&name[..], |(stem, _)| stem).to_owned()
}

/// Saves are filed by name and hash. A program whose folder is its drive adds the folder's name, as games that share
/// an engine or a batch file differ only in the files beside it.
fn save_names(path: Option<&Path>, content: &Content, hashes: &[u32]) -> Vec<String> {
    let Some(path) = path else { return vec![format!("quartet-{}", content.system.id)] };
    let portable = |name: &str| {
        name[..name.floor_char_boundary(LONGEST_STEM)]
            .replace(|c: char| c.is_control() || r#"\/:*?"<>|"#.contains(c), "_")
    };
    let mut name = portable(&stem(path));
    if content.plan.shelf.volume.is_some() && content.kind() != Some(Kind::Folder) {
        name = format!("{}-{name}", portable(&open::folder_names(folder_of(path))[0]));
    }
    [content.crc32].iter().chain(hashes).map(|hash| format!("{name}-{hash:08x}")).collect()
}

impl From<crate::state::Damage> for Refusal {
    fn from(damage: crate::state::Damage) -> Self {
        let remedy = if damage == crate::state::Damage::Newer { "update the core" } else { "load another state" };
        Self::new(damage.to_string(), remedy)
    }
}
