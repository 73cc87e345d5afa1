//! Saving and loading the whole session.
//!
//! A state names its content and records the setup of its machine, so it loads whatever the options say now. It is
//! loaded in place over a backup, which is put back if any check fails.

use std::collections::VecDeque;

use super::rig::{Rig, Setup};
use super::{LONGEST_GUESS, Session};
use crate::content::Content;
use crate::machine::settings::{MACHINE, Settings};
use crate::machine::{Region, SYSTEMS};
use crate::media::pool::Pool;
use crate::media::{Kind, Refusal};
use crate::state::{Body, Damage, Envelope, HEADER_SIZE, State, Stream, sync_fields};

const LONGEST_RECIPE: usize = 512;

/// Why the frontend saves or loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A state that the player will see again: a slot, or rewinding.
    Keep,
    /// The frames that follow the save will be undone by the load. The state stays in this process.
    RunAhead,
    /// The same, from a frontend too old to say where the state goes.
    Fast,
    /// Netplay, or the copy to run-ahead's second instance.
    Mirror,
}

#[derive(Default)]
pub struct Keeper {
    size: usize,
    backup: Vec<u8>,
    /// The headers of the states last saved. Those are known to be good, so they need no backup.
    own: VecDeque<[u8; HEADER_SIZE]>,
    /// Stands for the checksum in run-ahead's states.
    serial: u32,
    heading: Heading,
    /// The hash of the battery RAM when a state last set it.
    battery_hash: Option<u32>,
}

#[derive(Default)]
struct Heading {
    crc32: u32,
    setup: Setup,
    /// What version 1 has in place of a setup: options as `key=value`, with spaces between.
    recipe: String,
}

impl State for Heading {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"GAME", 2, |s| {
            sync_fields!(self, s; crc32, setup @ 2; skip: recipe);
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
        self.states.own.truncate(LONGEST_GUESS as usize);
        self.states.own.push_front(*buffer.first_chunk().expect("the header was written"));
        if matches!(purpose, Purpose::RunAhead | Purpose::Fast) {
            self.outbox.begin_guess();
        }
        true
    }

    pub fn load_state(&mut self, state: &[u8], purpose: Purpose) -> bool {
        let result = self.try_load(state, purpose);
        result.map_err(|refusal| self.outbox.refuse("save state", &refusal)).is_ok()
    }

    fn try_load(&mut self, state: &[u8], purpose: Purpose) -> Result<(), Refusal> {
        let is_own = state.first_chunk().is_some_and(|header| self.states.own.contains(header));
        let is_private = is_own && purpose == Purpose::RunAhead;
        let body = if is_private { Envelope::STATE.open_unchecked(state) } else { Envelope::STATE.open(state) }?;
        body.load(|s| self.states.heading.sync(s))?;
        let crc32 = self.states.heading.crc32;
        if crc32 != self.content.crc32 && !self.hashes.contains(&crc32) {
            let cause = format!("it is from other content (CRC32 {crc32:08x})");
            return Err(Refusal::new(cause, "load that content first"));
        }
        let kept = purpose == Purpose::Keep && !self.shadow;
        let mut battery = None;
        if kept {
            battery = self.rig.machine.memory(Region::Battery).map(|bytes| bytes.to_vec());
            self.outbox.deliver();
            self.saves.flush(self.rig.machine.as_mut(), &mut self.outbox);
        }
        let (was_started, running) = (self.started, self.rig.setup());
        if is_own && self.states.heading.setup == running {
            body.load(|s| self.sync(s))?;
        } else if body.format == 1 {
            self.load_format_1(body)?;
        } else {
            self.load_over_backup(body, self.states.heading.setup)?;
        }
        if self.rig.setup() != running {
            self.rig_changed(false);
            self.make_room_in_states();
        }
        self.revision += u32::from(self.started != was_started);
        self.outbox.undo_guess();
        if kept {
            self.saves.state_loaded(&self.rig.machine.shelf().pool);
            self.guard_battery(battery);
        }
        Ok(())
    }

    /// Format 1 does not say whether there was a blank medium, so each kind is tried.
    fn load_format_1(&mut self, body: Body) -> Result<(), Refusal> {
        let recipe: Settings = self.states.heading.recipe.split(' ').filter_map(|pair| pair.split_once('=')).collect();
        let content = self.content_for(recipe.get(MACHINE))?;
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
        if system.id != self.rig.machine.config().system().id {
            pool = Pool::new((system.pool_size)(&self.options));
        }
        if !self.take_built_like(wanted) {
            let built = Rig::boot(&self.host, &self.content_for(system.id)?, wanted)?;
            self.spares.push(std::mem::replace(&mut self.rig, built));
        }
        self.rig.machine.shelf().pool = pool;
        Ok(())
    }

    /// What a state's machine, named by its id, would be running here.
    fn content_for(&self, id: &str) -> Result<Content, Refusal> {
        match SYSTEMS.iter().find(|system| system.id == id) {
            Some(system) if system.id == self.content.system.id => Ok(self.content.clone()),
            Some(system) if self.path.is_none() => Ok(Content::none(system)),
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
        self.states.heading.crc32 = self.content.crc32;
        self.states.heading.setup = self.rig.setup();
        if purpose != Purpose::RunAhead {
            return Envelope::STATE.seal(buffer, |s| self.sync(s));
        }
        self.states.serial = self.states.serial.wrapping_add(1);
        let serial = self.states.serial;
        Envelope::STATE.seal_with(buffer, |s| self.sync(s), |_| serial)
    }
}

impl State for Session {
    fn sync(&mut self, s: &mut Stream) {
        self.states.heading.sync(s);
        s.chunk(b"SESS", 2, |s| {
            sync_fields!(self, s; started, menu, input, screen, tray;
                skip: outbox, host, options, exceptions, content, path, hashes, rig, spares, saves, cheats, states, audio,
                shadow, revision);
        });
        let machine = self.rig.machine.as_mut();
        machine.shelf().sync(s);
        machine.report().sync(s);
        machine.sync(s);
    }
}
