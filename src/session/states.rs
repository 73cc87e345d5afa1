//! Saving and loading the whole session.
//!
//! A state names its content and records the setup of its machine, so it loads whatever the options say now. It is
//! loaded in place over a backup, which is put back if any check fails.

use std::collections::VecDeque;

use super::outbox::LONGEST_ROLLBACK;
use super::rig::{Rig, Setup};
use super::{Session, saves};
use crate::content::{Content, Game, Identity, Match};
use crate::machine::settings::{MACHINE, Settings};
use crate::machine::{Region, SYSTEMS};
use crate::media::pool::Pool;
use crate::media::{Kind, Refusal};
use crate::state::{Body, Damage, Envelope, HEADER_SIZE, State, Stream, sync_fields};

const LONGEST_RECIPE: usize = 512;
/// RetroArch's rewind buffer unless the player has set it, in MiB. It must hold a whole state besides the history.
const REWIND_BUFFER: usize = 20;
const LARGEST_TO_REWIND: usize = 16 << 20;
/// Only rewinding saves so many states that the player may keep.
const SAVES_THAT_SHOW_REWINDING: u32 = 60;

/// Why the frontend saves or loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A state that the player will see again: a slot, or rewinding.
    Keep,
    /// The frames that follow the save will be undone by the load. The state stays in this process.
    RunAhead,
    /// The same, from a frontend too old to say where the state goes.
    Fast,
    /// The copy to run-ahead's second instance.
    Mirror,
    Netplay,
}

#[derive(Default)]
pub struct Keeper {
    size: usize,
    backup: Vec<u8>,
    /// The headers of the states last saved, each with its frame. Those are known to be good, so they need no backup.
    own: VecDeque<([u8; HEADER_SIZE], u64)>,
    kept_count: u32,
    /// Stands for the checksum in run-ahead's states.
    serial: u32,
    heading: Heading,
    /// Room for the heading of a state that is being loaded, so that run-ahead allocates nothing.
    incoming: Heading,
    /// The hash of the battery RAM when a state last set it.
    battery_hash: Option<u32>,
}

#[derive(Default)]
struct Heading {
    crc32: u32,
    setup: Setup,
    /// A loaded state's stays, so that both sides of netplay save the same.
    identity: Identity,
    /// What version 1 has in place of a setup: options as `key=value`, with spaces between.
    recipe: String,
}

impl State for Heading {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"GAME", 2, |s| {
            sync_fields!(self, s; crc32, setup @ 2, identity @ 2; skip: recipe);
            if s.version() == 1 {
                s.text(&mut self.recipe, LONGEST_RECIPE);
            }
        });
    }
}

impl Session {
    pub fn state_size(&self) -> usize {
        self.states.size
    }

    pub(super) fn name_game_in_states(&mut self) {
        self.states.heading.crc32 = self.content.crc32;
        self.states.heading.identity = self.game.identity.clone();
    }

    /// The size serves whatever the options may make of the content, and with no content whichever machine is picked.
    pub(super) fn fix_state_size(&mut self) {
        let contents = match self.path {
            Some(_) => vec![self.content.clone()],
            None => SYSTEMS.iter().map(|&system| Content::none(system)).collect(),
        };
        let mut options = self.options.clone();
        options.set(crate::machine::settings::FIRMWARE, "builtin");
        for content in contents {
            let Ok(setup) = Setup::settle(&self.host, &content, &options) else { continue };
            let largest = Setup { config: setup.config.largest(&content.plan.shelf), ..setup };
            if let Ok(mut rig) = Rig::boot(&self.host, &content, largest) {
                rig.machine.shelf().pool = Pool::new((content.system.pool_size)(&content.settings(&options)));
                let running = std::mem::replace(&mut self.rig, rig);
                self.make_room_in_states();
                self.rig = running;
            }
        }
        self.make_room_in_states();
    }

    /// The size grows after loading only for a state that needs more room.
    fn make_room_in_states(&mut self) {
        self.states.size = self.states.size.max(self.room_needed());
    }

    /// Whether the states of this machine would fit the size that the frontend was told.
    pub(super) fn has_room_for(&mut self, rig: &mut Rig) -> bool {
        rig.machine.shelf().pool = self.rig.machine.shelf().pool.clone();
        std::mem::swap(rig, &mut self.rig);
        let needed = self.room_needed();
        std::mem::swap(rig, &mut self.rig);
        needed <= self.states.size
    }

    fn room_needed(&mut self) -> usize {
        HEADER_SIZE + Stream::measure(|s| self.sync(s))
    }

    pub fn save_state(&mut self, buffer: &mut [u8], purpose: Purpose) -> bool {
        let Ok(length) = self.seal(buffer, purpose) else { return false };
        if purpose != Purpose::RunAhead {
            // Netplay compares whole buffers, and rewinding stores their differences.
            buffer[length..].fill(0);
        }
        self.states.own.truncate(LONGEST_ROLLBACK as usize);
        self.states.own.push_front((*buffer.first_chunk().expect("the header was written"), self.outbox.frame));
        match purpose {
            Purpose::RunAhead | Purpose::Fast => self.outbox.begin_guess(),
            Purpose::Netplay => self.netplay_goes_on(),
            Purpose::Keep => self.advise_on_rewinding(),
            Purpose::Mirror => {}
        }
        if purpose != Purpose::RunAhead && !self.shadow {
            self.saves.state_saved(&self.rig.machine.shelf().pool, purpose == Purpose::Keep, &mut self.outbox);
        }
        true
    }

    fn advise_on_rewinding(&mut self) {
        self.states.kept_count = self.states.kept_count.saturating_add(1);
        if self.states.kept_count == SAVES_THAT_SHOW_REWINDING && self.states.size > LARGEST_TO_REWIND {
            let size = self.states.size.div_ceil(1 << 20);
            let buffer = (2 * size + REWIND_BUFFER).next_multiple_of(10);
            let advice =
                format!("To rewind this game, set Rewind Buffer Size to {buffer} MB or more: a state is {size} MiB.");
            self.outbox.tell(advice);
        }
    }

    pub fn load_state(&mut self, state: &[u8], purpose: Purpose) -> bool {
        let result = self.try_load(state, purpose);
        result.map_err(|refusal| self.outbox.refuse("save state", &refusal)).is_ok()
    }

    fn try_load(&mut self, state: &[u8], purpose: Purpose) -> Result<(), Refusal> {
        let own = self.states.own.iter().find(|(header, _)| state.starts_with(header)).map(|&(_, frame)| frame);
        let is_private = own.is_some() && purpose == Purpose::RunAhead;
        let body = if is_private { Envelope::STATE.open_unchecked(state) } else { Envelope::STATE.open(state) }?;
        let mut heading = std::mem::take(&mut self.states.incoming);
        body.load(|s| heading.sync(s))?;
        let found = self.recognise(&heading)?;

        let kept = purpose == Purpose::Keep && !self.shadow;
        let mut battery = None;
        if kept || (purpose == Purpose::Netplay && own.is_none()) {
            battery = self.rig.machine.memory(Region::Battery).map(|bytes| bytes.to_vec());
            self.outbox.deliver();
            self.saves.flush(self.rig.machine.as_mut(), &mut self.outbox);
        }
        let (was_started, running, preferences) = (self.started, self.rig.setup(), self.input.preferences);
        let profile = self.input.profile.clone();
        if own.is_some() && heading.setup == running {
            body.load(|s| self.sync(s))?;
        } else if body.format == 1 {
            self.load_format_1(body, &heading.recipe)?;
            self.name_game_in_states();
        } else {
            self.load_over_backup(body, heading.setup)?;
        }

        if purpose == Purpose::Netplay {
            self.netplay_goes_on();
        }
        if purpose == Purpose::Keep {
            // Like the options, the controls are the player's and do not go back in time.
            self.input.profile = profile.clone();
        }
        if self.rig.setup() != running || self.input.preferences != preferences || self.input.profile != profile {
            self.rig_changed(false);
            self.make_room_in_states();
        }
        self.revision += u32::from(self.started != was_started);
        self.outbox.undo_guess(own.filter(|_| purpose != Purpose::Keep));
        if let Some(found) = found {
            self.fit_files_to_state(&found);
        }
        if kept {
            self.saves.state_loaded(&self.rig.machine.shelf().pool);
        } else if purpose == Purpose::Netplay && own.is_none() {
            self.saves.become_guest(&self.rig.machine.shelf().pool);
        }
        self.guard_battery(battery);
        self.states.incoming = heading;
        Ok(())
    }

    /// Refuses another game's state. Returns how the game's files have changed since, if they have.
    fn recognise(&self, heading: &Heading) -> Result<Option<Match>, Refusal> {
        let Heading { crc32, identity, .. } = heading;
        let has_same_hash = *crc32 == self.content.crc32 || self.hashes.contains(crc32);
        if *identity == self.states.heading.identity && *crc32 == self.states.heading.crc32 {
            return Ok(None);
        }
        let is_former = *identity == self.saves.former && *identity != Identity::default();
        match self.game.recognises(identity, is_former || has_same_hash) {
            None if !has_same_hash => {
                Err(Refusal::new(format!("it is from other content (CRC32 {crc32:08x})"), "load that content first"))
            }
            found => Ok(found),
        }
    }

    fn fit_files_to_state(&mut self, found: &Match) {
        if !found.mount.changes_nothing() {
            self.content.mount(&found.mount);
            self.game = Game::of(&self.content);
            self.saves.rename_files(&self.game.identity);
            for rig in self.spares.iter_mut().chain([&mut self.rig]) {
                rig.machine.shelf().volume = self.content.plan.shelf.volume.clone();
                rig.machine.medium_changed(Kind::Folder);
            }
        }
        if !found.is_sure {
            saves::renew_changed_files(self.rig.machine.as_mut(), &mut self.outbox);
        }
    }

    /// Format 1 does not say whether there was a blank medium, so each kind is tried.
    fn load_format_1(&mut self, body: Body, recipe: &str) -> Result<(), Refusal> {
        let recipe: Settings = recipe.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        let content = self.content_for(recipe.get(MACHINE), None)?;
        let content = Content { exception: Settings::default(), ..content };
        let with_blank = |session: &Self, blank: Option<Kind>| {
            let mut options = session.options.under(&recipe);
            options.set(super::options::BLANK_MEDIUM, blank.map_or("none", Kind::name));
            Setup::of_recipe(&session.host, &content, &options)
        };
        let chosen = self.rig.setup().blank;
        for blank in [chosen, Some(Kind::Disk), Some(Kind::Tape), None] {
            if let Ok(setup) = with_blank(self, blank)
                && self.load_over_backup(body, setup).is_ok()
                && !self.rig.machine.shelf().misses_a_medium()
            {
                return Ok(());
            }
        }
        self.load_over_backup(body, with_blank(self, chosen)?)
    }

    fn load_over_backup(&mut self, body: Body, wanted: Setup) -> Result<(), Refusal> {
        let running = self.rig.setup();
        let mut backup = std::mem::take(&mut self.states.backup);
        backup.resize(self.states.size.max(self.room_needed()), 0);
        self.seal(&mut backup, Purpose::RunAhead)?;
        let pool = self.rig.machine.shelf().pool.clone();
        let result = self.switch_rig(wanted).and_then(|()| Ok(body.load(|s| self.sync(s))?));
        if result.is_err() {
            self.take_built_like(running);
            self.rig.machine.shelf().pool = pool;
            Stream::load(&backup[HEADER_SIZE..], |s| self.sync(s)).expect("a session reads what it wrote");
        }
        self.states.backup = backup;
        result
    }

    fn switch_rig(&mut self, wanted: Setup) -> Result<(), Refusal> {
        let system = wanted.config.system();
        let mut pool = self.rig.machine.shelf().pool.clone();
        if !wanted.shares_saves_with(self.rig.setup()) {
            pool = Pool::new((system.pool_size)(&self.options));
        }
        if !self.take_built_like(wanted) {
            let built = Rig::boot(&self.host, &self.content_for(system.id, wanted.bundled)?, wanted)?;
            self.spares.push(std::mem::replace(&mut self.rig, built));
        }
        self.rig.machine.shelf().pool = pool;
        Ok(())
    }

    /// What a state's machine, named by its id, would be running here.
    pub(super) fn content_for(&self, id: &str, bundled: Option<u8>) -> Result<Content, Refusal> {
        match SYSTEMS.iter().find(|system| system.id == id) {
            _ if (id, bundled) == (self.content.system.id, self.content.bundled) => Ok(self.content.clone()),
            Some(system) if self.path.is_none() => bundled.map_or(Ok(Content::none(system)), Content::bundled),
            _ => Err(Refusal::new("it is from another machine", format!("set {MACHINE} as it was then"))),
        }
    }

    /// The frontend will write the state's battery RAM over the .srm file, so a newer save in it is kept first.
    fn guard_battery(&mut self, before: Option<Vec<u8>>) {
        let (Some(before), Some(now)) = (before, self.rig.machine.memory(Region::Battery)) else { return };
        let is_blank = before.iter().all(|&byte| byte == before[0]);
        let from_a_state = self.states.battery_hash.replace(crc32fast::hash(now)) == Some(crc32fast::hash(&before));
        if before != now && !is_blank && !from_a_state {
            self.saves.keep_battery(&before, &mut self.outbox);
        }
    }

    fn seal(&mut self, buffer: &mut [u8], purpose: Purpose) -> Result<usize, Damage> {
        self.states.heading.setup = self.rig.setup();
        if purpose != Purpose::RunAhead {
            return Envelope::STATE.seal(buffer, |s| self.sync(s));
        }
        self.states.serial = self.states.serial.wrapping_add(1);
        let serial = self.states.serial;
        let sync = |s: &mut Stream| {
            s.serial = Some(serial);
            self.sync(s);
        };
        Envelope::STATE.seal_with(buffer, sync, |_| serial)
    }
}

impl State for Session {
    fn sync(&mut self, s: &mut Stream) {
        self.states.heading.sync(s);
        s.chunk(b"SESS", 2, |s| {
            sync_fields!(self, s; started, menu, input, screen, tray;
                skip: outbox, host, options, exceptions, content, path, hashes, automation, frames, game, set,
                netplay, rig, spares, saves, kept_profile, cheats, states, audio, shadow, revision);
        });
        let machine = self.rig.machine.as_mut();
        machine.shelf().sync(s);
        machine.report().sync(s);
        machine.sync(s);
    }
}
