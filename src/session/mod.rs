//! One loaded game: its machine, and everything around the machine that the four have in common.
//!
//! The session is plain safe Rust. It is handed input and options, and leaves a picture, sound and an [`Outbox`].

mod automation;
pub mod cheats;
mod disks;
mod host;
pub mod input;
mod menu;
mod netplay;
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
mod written;

use std::path::{Path, PathBuf};

use crate::audio::{LONGEST_FRAME, SAMPLE_RATE, Sample};
use crate::content::{self, Content, Exceptions, Game, Wishes};
use crate::machine::report::Event;
use crate::machine::settings::{MACHINE, Settings};
use crate::machine::{Mapped, Picture, Region, SYSTEMS};
use crate::media::{Kind, Refusal};
pub use automation::Automation;
use cheats::Cheats;
pub use host::{Files, Host, NativeFiles, Stat};
use host::{folder_of, name_of, stem};
use input::Input;
use input::host::HostInput;
use input::pad::Command;
use menu::Menu;
use options::{CONSOLE_LOG, MEMORY_MAP, QUIT_ON_EXIT};
pub use outbox::{LONGEST_GUESS, Outbox, escaped};
use rig::Rig;
use saves::{Saves, Set};
use screen::Screen;
pub use states::Purpose;

const LARGEST_TEXT: usize = 1 << 20;
/// The suffixes of what the save directory remembers: the program picked from the menu, and a need for more memory.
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
                self.menu = Menu::new("Quartet", SYSTEMS.iter().map(|system| system.name.into()).collect(), None);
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
        if self.path.is_none() && !self.outbox.guessing() && !self.shadow {
            self.announce();
        }
    }

    fn announce(&mut self) {
        if self.shadow {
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
        self.options = options;
        self.configure();
    }

    fn configure(&mut self) {
        if self.is_in_netplay() {
            self.input.follow_preferences(self.rig.machine.as_ref());
        } else {
            let settings = self.content.settings(&self.options);
            self.rig.machine.tune(self.rig.machine.config().tuned(&self.content.plan.found, &settings));
            self.input.configure(&self.options, self.rig.machine.as_ref());
        }
        self.outbox.logs_console = self.options.enabled(CONSOLE_LOG);
        self.rig.machine.report().console = self.outbox.logs_console;
        self.rig.machine.report().dialogue = Some(self.content.system.dialogue);
        self.screen.configure(&self.options);
        self.revision += 1;
    }

    /// Switches the machine off and on, with the options as they are now. Saves and battery RAM stay.
    pub fn reset(&mut self, options: Settings) {
        self.options = options;
        find_installed_game(&mut self.content, &mut self.rig);
        match self.fresh_rig() {
            Ok(fresh) => self.restart_with(fresh),
            Err(refusal) => self.outbox.refuse("restart", &refusal),
        }
    }

    fn restart_with(&mut self, fresh: Rig) {
        self.power_on(fresh);
        let (script, preferences) = (self.input.script.restarted(), self.input.preferences);
        self.input = Input::default();
        self.input.script = script;
        self.input.preferences = preferences;
        self.tray = disks::Tray::default();
        self.begin();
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

    pub fn run(&mut self, host: &HostInput, wanted: Wanted) {
        self.shadow = wanted.shadow;
        self.count_netplay_frame(host);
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
        self.frames += 1;
        self.run_checks();
        let machine = self.rig.machine.as_mut();
        let complains = |event: &Event| matches!(event, Event::Console(line) if content::asks_for_memory(line));
        let lacks_memory = machine.report().events.iter().any(complains);
        let stands = !self.shadow && !self.outbox.guessing();
        if !self.shadow {
            self.outbox.hurry.end_frame(machine.report().busy_loading && self.options.enabled(options::FAST_FORWARD));
            self.outbox.end_frame(&mut machine.report().events);
            machine.report().midi_is_taken = self.outbox.midi_is_taken;
        }
        if !self.shadow && self.automation.is_none() {
            self.saves.end_frame(machine, stands, &mut self.outbox);
        }
        machine.report().clear();
        if lacks_memory && !self.shadow && !self.is_in_netplay() {
            self.restart_with_more_memory();
        }
    }

    /// A DOS game gets no more memory than lets it be rewound, until it says that this is too little.
    fn restart_with_more_memory(&mut self) {
        let setup = |session: &Self| rig::Setup::settle(&session.host, &session.content, &session.options).ok();
        let before = setup(self);
        if content::give_all_memory(&mut self.content.plan)
            && setup(self) != before
            && let Ok(fresh) = Rig::as_chosen(&self.host, &self.content, &self.options)
        {
            self.saves.remember(MEMORY_NEED, "This game needs more than 8 MiB.\n", &mut self.outbox);
            self.outbox
                .tell("The game needs more memory, and restarts with it. Load it again to use save states.".into());
            self.restart_with(fresh);
        }
    }

    fn run_menu(&mut self, host: &HostInput) {
        self.audio.resize((SAMPLE_RATE / MENU_RATE) as usize, [0; 2]);
        self.outbox.end_frame(&mut Vec::new());
        let Some(item) = self.menu.update(self.input.pad.for_menu(host), host) else { return };
        if self.path.is_some() {
            let program = self.menu.items[item].clone();
            if !self.shadow && !self.outbox.guessing() {
                self.saves.remember(CHOICE, &program, &mut self.outbox);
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
