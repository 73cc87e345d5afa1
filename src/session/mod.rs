//! One loaded game: its machine, and everything around the machine that the four have in common.
//!
//! The session is plain safe Rust. It is handed input and options, and leaves a picture, sound and an [`Outbox`].

mod automation;
pub mod cheats;
mod disks;
mod frame;
mod host;
pub mod input;
mod menu;
mod netplay;
mod open;
pub mod options;
mod outbox;
mod overlay;
mod rig;
mod roms;
mod saves;
mod screen;
mod start_screen;
mod states;
#[cfg(test)]
mod tests;
mod written;

use std::path::{Path, PathBuf};

use crate::audio::{LONGEST_FRAME, Sample};
use crate::content::{self, Content, Exceptions, Game, Wishes};
use crate::machine::settings::{MACHINE, Settings};
use crate::machine::{Mapped, Region, SYSTEMS};
use crate::media::{Kind, Refusal};
pub use automation::Automation;
use cheats::Cheats;
pub use host::{Files, Host, NativeFiles, Stat};
use host::{folder_of, name_of, stem};
use input::Input;
use input::pad::BUTTON_SETTINGS;
use input::profile::{PACED, Profile};
use menu::Menu;
use options::{CONSOLE_LOG, MEMORY_MAP, QUIT_ON_EXIT};
pub use outbox::{LONGEST_GUESS, Outbox, escaped};
use rig::Rig;
use saves::{Saves, Set};
use screen::Screen;
pub use states::Purpose;

const LARGEST_TEXT: usize = 1 << 20;
/// The suffixes of what the save directory remembers: the overlay's settings, the program picked from the menu, and a
/// need for more memory.
const PROFILE: &str = "controls";
const CHOICE: &str = "start";
const MEMORY_NEED: &str = "memory";

/// What the frontend says of the game to load.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// `None` for the start screen.
    pub path: Option<&'a Path>,
    /// Which of several disks or tapes to start with.
    pub first_medium: usize,
    pub automation: Option<&'a Automation>,
    /// See [`Wanted::shadow`].
    pub shadow: bool,
}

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
    /// The CRC32s of a playlist's files.
    hashes: Vec<u32>,
    automation: Option<Automation>,
    /// Since the game was loaded.
    frames: u64,
    game: Game,
    set: Set,
    netplay: netplay::Netplay,
    rig: Rig,
    /// Machines that were replaced. The frontend may still hold pointers into their memory.
    spares: Vec<Rig>,
    saves: Saves,
    /// False while the menu shows.
    started: bool,
    menu: Menu,
    input: Input,
    /// The game's controls as the save directory has them.
    kept_profile: Profile,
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
    pub fn load(host: Host, request: Request, options: Settings) -> Result<Self, Box<Outbox>> {
        let mut outbox = Outbox::default();
        let mut session = match Self::try_load_game(host, request, options, &mut outbox) {
            Ok(session) => session,
            Err(refusal) => {
                outbox.refuse(&request.path.map_or_else(|| "no content".into(), name_of), &refusal);
                return Err(Box::new(outbox));
            }
        };
        if let Err((script, refusal)) = session.read_script() {
            session.outbox.refuse(&script, &refusal);
            return Err(Box::new(session.outbox));
        }
        session.read_profile();
        session.begin();
        session.fix_state_size();
        Ok(session)
    }

    fn try_load_game(
        mut host: Host,
        request: Request,
        options: Settings,
        outbox: &mut Outbox,
    ) -> Result<Self, Refusal> {
        let Request { path, first_medium, automation, shadow } = request;
        if automation.is_some() {
            host.save_folder = None;
        }
        let exceptions = read_exceptions(&host, outbox);
        let wishes = Wishes { options: &options, exceptions: &exceptions, first_medium };
        let chosen = SYSTEMS.iter().copied().find(|system| system.id == options.get(MACHINE));
        let (mut content, hashes) = match path {
            Some(path) => open::open(&host, path, wishes)?,
            None => (Content::none(chosen.unwrap_or(SYSTEMS[0])), Vec::new()),
        };
        content.refine(&options);

        let mut game = Game::of(&content);
        let set = match path {
            Some(path) => Set::find(&host, path, &content, &game, &hashes),
            None => Set::of_machine(content.system.id),
        };
        if let Some(mount) = set.mount() {
            content.mount(mount);
            game = Game::of(&content);
        }
        if Saves::recall(&host, &set, MEMORY_NEED).is_some() {
            content::give_all_memory(&mut content.plan);
        }
        let mut rig = Rig::as_chosen(&host, &content, &options)?;
        let mut saves = Saves::open(&host, &set, &game.identity, &mut rig.machine.shelf().pool, outbox);
        if !shadow {
            saves.adopt(rig.machine.as_mut(), outbox);
        }
        if find_installed_game(&mut content, &mut rig) {
            let pool = std::mem::take(&mut rig.machine.shelf().pool);
            rig = Rig::as_chosen(&host, &content, &options)?;
            rig.machine.shelf().pool = pool;
        }
        if let Some(kind) = rig::blank_kind(&options)
            && rig.setup().blank.is_none()
        {
            outbox.tell(format!("There is no blank {} for the {}.", kind.name(), content.system.name));
        }
        Ok(Self {
            outbox: std::mem::take(outbox),
            host,
            options,
            exceptions,
            content,
            path: path.map(PathBuf::from),
            hashes,
            automation: automation.cloned(),
            frames: 0,
            game,
            set,
            netplay: netplay::Netplay::default(),
            rig,
            spares: Vec::new(),
            saves,
            started: false,
            menu: Menu::default(),
            input: Input::default(),
            kept_profile: Profile::default(),
            screen: Screen::default(),
            cheats: Cheats::default(),
            tray: disks::Tray::default(),
            states: states::Keeper::default(),
            audio: Vec::with_capacity(LONGEST_FRAME),
            shadow,
            revision: 0,
        })
    }

    /// Starts the machine, or puts up the menu that comes first.
    fn begin(&mut self) {
        self.configure();
        self.name_game_in_states();
        self.started = false;
        let programs = &self.content.plan.programs;
        match &self.path {
            None => {
                self.menu = start_screen::menu();
                if self.options.get(MACHINE) == self.content.system.id {
                    self.start(None);
                }
            }
            Some(path) => {
                let installed = programs.first().filter(|first| first.starts_with(INSTALLED)).cloned();
                let remembered = Saves::recall(&self.host, &self.set, CHOICE);
                let remembered = remembered.filter(|choice| installed.is_none() || choice.starts_with(INSTALLED));
                self.menu = Menu::new(&name_of(path), programs.clone(), remembered.or(installed));
                let (count, only) = (programs.len(), programs.first().cloned());
                self.announce();
                if count <= 1 || self.automation.is_some() {
                    self.start(only.as_deref());
                }
            }
        }
    }

    fn start(&mut self, program: Option<&str>) {
        self.rig.machine.start(program, self.automation.as_ref().map_or("", |automation| &automation.arguments));
        self.started = true;
        self.revision += 1;
        if self.path.is_none() {
            self.announce();
        }
        let is_watched = !self.shadow && !self.outbox.guessing() && !self.options.enabled(CONSOLE_LOG);
        if let Some(button) = self.input.pad.overlay_buttons().next().filter(|_| is_watched && self.frames == 0) {
            let name = BUTTON_SETTINGS[button].name;
            self.outbox.messages.push(format!("Press {name} for the keyboard, controls and disks."));
        }
    }

    fn announce(&mut self) {
        if self.shadow || self.outbox.guessing() {
            return;
        }
        let field = |(name, value): &(&str, String)| match *name {
            "file" | "reason" | "title" => format!("{name}=\"{value}\""),
            _ => format!("{name}={value}"),
        };
        log::info!("content: {}", self.description().iter().map(field).collect::<Vec<_>>().join(" "));
        if let Some(notice) = self.content.plan.notice.take() {
            self.outbox.tell(notice);
        }
    }

    /// What runs and why, as the fields of the `content:` line.
    pub fn description(&self) -> Vec<(&'static str, String)> {
        let (Content { system, crc32, plan, .. }, config) = (&self.content, self.rig.machine.config());
        let mut fields = vec![
            ("machine", system.id.into()),
            ("model", config.model_name().into()),
            ("media", self.content.kind().map_or("none", Kind::name).into()),
            ("firmware", if config.runs_originals() { "original" } else { "builtin" }.into()),
            ("crc32", format!("{crc32:08x}")),
            ("file", self.path.as_deref().map_or_else(String::new, name_of)),
            ("reason", plan.reason.clone()),
        ];
        fields.extend(self.content.catalogued.as_ref().map(|row| ("title", row.title.into())));
        fields
    }

    /// The media and the programs that were found.
    pub fn inventory(&self) -> Vec<(&'static str, String)> {
        let shelf = &self.content.plan.shelf;
        let media = shelf
            .cartridges
            .iter()
            .flatten()
            .chain(&shelf.removable)
            .map(|medium| (medium.kind.name(), medium.label.clone()));
        media.chain(self.content.plan.programs.iter().map(|program| ("program", program.clone()))).collect()
    }

    pub fn set_options(&mut self, options: Settings) {
        let waiting = |setting: &&_| {
            let crate::machine::settings::Setting { key, needs_restart, .. } = **setting;
            needs_restart && options.get(key) != self.options.get(key)
        };
        if let Some(setting) = options::all().iter().find(waiting) {
            self.outbox.tell(format!("{} takes effect when the game is restarted.", setting.name));
        }
        if self.is_in_netplay() {
            self.outbox.tell("Options that steer the game take effect when netplay ends.".into());
        }
        // The latest word counts, be it in the overlay or in the frontend's menu.
        for (key, pace) in PACED.iter().zip(&mut self.input.profile.paces) {
            if options.get(key) != self.options.get(key) && !self.netplay.goes_on() {
                *pace = None;
            }
        }
        self.options = options;
        self.configure();
    }

    /// What the overlay, the options and the tables say, in that order of strength.
    fn settings(&self) -> Settings {
        self.input.profile.over(&self.content.settings(&self.options))
    }

    fn read_profile(&mut self) {
        let text = Saves::recall(&self.host, &self.set, PROFILE).unwrap_or_default();
        let (profile, bad_lines) = Profile::parse(&text, self.rig.machine.layout());
        if let Some(line) = bad_lines.first() {
            self.outbox
                .warn(format!("{}.{PROFILE}, line {line}: it is not understood, and is left out.", self.set.name));
        }
        self.kept_profile = profile.clone();
        self.input.profile = profile;
    }

    /// In netplay the controls are the host's, and last only as long as that.
    fn keep_profile(&mut self) {
        if self.input.profile != self.kept_profile && !self.is_in_netplay() && self.automation.is_none() {
            self.kept_profile = self.input.profile.clone();
            self.saves.remember(PROFILE, &self.kept_profile.spell(self.rig.machine.layout()), &mut self.outbox);
        }
    }

    fn configure(&mut self) {
        if self.is_in_netplay() {
            self.input.follow_preferences(self.rig.machine.as_ref());
        } else {
            let settings = self.settings();
            self.rig.machine.tune(self.rig.machine.config().tuned(&self.content.plan.found, &settings));
            self.input.configure(&settings, self.rig.machine.as_ref());
            self.outbox.hurry.is_allowed = settings.enabled(options::FAST_FORWARD);
        }
        self.outbox.logs_console = self.options.enabled(CONSOLE_LOG);
        self.rig.machine.report().console = self.outbox.logs_console;
        // A script may wait for a line.
        self.rig.machine.report().is_overheard = !self.input.script.is_empty() || self.content.system.is_overheard;
        self.rig.machine.report().dialogue = Some(self.content.system.dialogue);
        self.screen.configure(&self.options);
        self.revision += 1;
    }

    /// Switches the machine off and on, with the options as they are now. Saves and battery RAM stay.
    pub fn reset(&mut self, options: Settings) {
        self.options = options;
        self.restart(None);
    }

    /// With no program, it begins as when the game was loaded.
    fn restart(&mut self, program: Option<&str>) {
        find_installed_game(&mut self.content, &mut self.rig);
        match self.fresh_rig() {
            Ok(fresh) => self.restart_with(fresh, program),
            Err(refusal) => self.outbox.refuse("restart", &refusal),
        }
    }

    fn restart_with(&mut self, fresh: Rig, program: Option<&str>) {
        self.power_on(fresh);
        self.input = self.input.restarted();
        self.tray = disks::Tray::default();
        if program.is_some() {
            self.configure();
            self.start(program);
        } else {
            self.begin();
        }
    }

    /// As the options have it, unless its states would outgrow their size.
    fn fresh_rig(&mut self) -> Result<Rig, Refusal> {
        if self.is_in_netplay() {
            return Rig::boot(&self.host, &self.content, self.rig.setup());
        }
        let mut fresh = Rig::as_chosen(&self.host, &self.content, &self.options)?;
        if self.has_room_for(&mut fresh) {
            return Ok(fresh);
        }
        self.outbox.tell("More memory takes effect when the game is closed and loaded again.".into());
        Rig::boot(&self.host, &self.content, self.rig.setup())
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

    pub fn has_moving_map(&self) -> bool {
        self.content.system.has_moving_map
    }

    /// Where the frontend's cheats and achievements are to find the RAM.
    pub fn memory_map(&mut self) -> Vec<Mapped> {
        let map = self.rig.machine.memory_map();
        if map.is_empty() || self.options.get(MEMORY_MAP) == "flat" {
            let size = self.memory(Region::Ram).map_or(0, |ram| ram.len());
            return vec![Mapped { places: 0..size, address: 0 }];
        }
        map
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
        (std::mem::take(&mut self.outbox.exited) && self.options.enabled(QUIT_ON_EXIT)) || self.outbox.quits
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
        if self.shadow {
            return;
        }
        self.rig.machine.report().flush();
        self.outbox.end_frame(&mut self.rig.machine.report().events);
        self.outbox.deliver();
        if self.automation.is_some() {
            self.hand_over_files();
            log::info!("summary: frames={} cycles={}", self.frames, self.rig.machine.snapshot().cycles);
        } else {
            self.keep_profile();
            self.saves.close(self.rig.machine.as_mut(), &mut self.outbox);
        }
    }
}

const MENU_RATE: u32 = 60;
/// How the path of a program begins that an installer has written.
const INSTALLED: &str = "C:\\";

/// Returns whether one was added to the plan's programs.
fn find_installed_game(content: &mut Content, rig: &mut Rig) -> bool {
    // The programs on the image of a hard disk are on drive C: too, and no installer of ours put them there.
    if content.plan.shelf.program.as_ref().is_some_and(|medium| medium.kind == Kind::Disk) {
        return false;
    }
    content.plan.programs.retain(|program| !program.starts_with(INSTALLED));
    let written = rig.machine.hard_disk().map(|mut disk| disk.written(&content::is_program));
    written.is_some_and(|programs| content::start_installed(&mut content.plan, programs))
}

fn read_exceptions(host: &Host, outbox: &mut Outbox) -> Exceptions {
    let path = host.system_folder.as_ref().map(|system| host.files.locate(system, "quartet/content.tsv"));
    let file = path.and_then(|path| host.files.read(&path, LARGEST_TEXT).ok()).unwrap_or_default();
    let (exceptions, complaints) = Exceptions::new(&file, &options::all());
    complaints.into_iter().take(3).for_each(|complaint| outbox.warn(complaint));
    exceptions
}

impl From<crate::state::Damage> for Refusal {
    fn from(damage: crate::state::Damage) -> Self {
        let remedy = if damage == crate::state::Damage::Newer { "update the core" } else { "load another state" };
        Self::new(damage.to_string(), remedy)
    }
}
