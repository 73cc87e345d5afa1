//! Building machines, and replacing one by another without pulling memory from under the frontend.

use super::Session;
use super::host::Host;
use super::options::BLANK_MEDIUM;
use super::roms::SystemRoms;
use super::saves::{Saves, Set};
use crate::content::{Content, Game};
use crate::machine::config::Config;
use crate::machine::settings::Settings;
use crate::machine::{Machine, Region};
use crate::media::pool::Pool;
use crate::media::shelf::Shelf;
use crate::media::{Kind, Refusal};
use crate::state::{Stream, state_struct};

/// All that makes one machine for some content differ from another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Setup {
    pub config: Config,
    /// The kind of empty medium at the end of the list.
    pub blank: Option<Kind>,
    /// The game that was picked on the start screen.
    pub bundled: Option<u8>,
}
state_struct!(Setup { config, blank, bundled });

impl Setup {
    /// As the options and the ROMs at hand have it.
    pub fn settle(host: &Host, content: &Content, options: &Settings) -> Result<Self, Refusal> {
        let settings = content.settings(options);
        let blank = blank_kind(&settings).filter(|&kind| (content.system.blank)(kind).is_some());
        let config = content.plan.found.settle(&settings, &shelf(content, blank), &SystemRoms::new(host))?;
        Ok(Self { config, blank, bundled: content.bundled })
    }

    /// For a state of format 1, whose recipe has set `options`. What detection finds now must not add to that.
    pub fn of_recipe(host: &Host, content: &Content, options: &Settings) -> Result<Self, Refusal> {
        let mut content = content.clone();
        content.plan.found = (content.system.nothing_found)();
        content.plan.shelf.cartridges[1] = None;
        content.catalogued = None;
        Self::settle(host, &content, options)
    }

    pub fn is_built_like(self, other: Self) -> bool {
        self.blank == other.blank && self.bundled == other.bundled && self.config.is_built_like(other.config)
    }

    /// Each game and machine of the start screen has saves of its own.
    pub fn shares_saves_with(self, other: Self) -> bool {
        self.bundled == other.bundled && self.config.system().id == other.config.system().id
    }
}

/// What the player has asked for.
pub fn blank_kind(settings: &Settings) -> Option<Kind> {
    settings.choice(BLANK_MEDIUM, &[("disk", Kind::Disk), ("tape", Kind::Tape)])
}

/// The content's media, and the blank one. That goes into its drive if the drive is empty.
fn shelf(content: &Content, blank: Option<Kind>) -> Shelf {
    let mut shelf = content.plan.shelf.clone();
    if let Some(medium) = blank.and_then(content.system.blank) {
        let (leading, is_first_of_its_kind) = (shelf.leading_index(), !shelf.has(medium.kind));
        shelf.add(medium);
        if is_first_of_its_kind {
            shelf.insert(shelf.removable.len() - 1);
        }
        if let Some(index) = leading {
            shelf.insert(index);
        }
    }
    shelf
}

pub struct Rig {
    pub machine: Box<dyn Machine>,
    built_for: Setup,
}

impl Rig {
    /// Its pool is yet to be given.
    pub fn boot(host: &Host, content: &Content, setup: Setup) -> Result<Self, Refusal> {
        let machine = setup.config.boot(shelf(content, setup.blank), &SystemRoms::new(host))?;
        Ok(Self { machine, built_for: setup })
    }

    /// With the setup that the options give.
    pub fn as_chosen(host: &Host, content: &Content, options: &Settings) -> Result<Self, Refusal> {
        let mut rig = Self::boot(host, content, Setup::settle(host, content, options)?)?;
        rig.machine.shelf().pool = Pool::new((content.system.pool_size)(&content.settings(options)));
        Ok(rig)
    }

    pub fn setup(&self) -> Setup {
        Setup { config: self.machine.config(), ..self.built_for }
    }
}

impl Session {
    /// Makes `fresh` the running machine, with the saves and the battery RAM of the one before.
    pub(super) fn power_on(&mut self, mut fresh: Rig) {
        if !self.shadow && !self.outbox.guessing() {
            self.saves.flush(self.rig.machine.as_mut(), &mut self.outbox);
        }
        let same_saves = fresh.setup().shares_saves_with(self.rig.setup());
        if same_saves {
            fresh.machine.shelf().pool = self.rig.machine.shelf().pool.clone();
            if !self.is_in_netplay() {
                self.saves.take_newest(&mut fresh.machine.shelf().pool);
            }
            if let (Some(old), Some(new)) =
                (self.rig.machine.memory(Region::Battery), fresh.machine.memory(Region::Battery))
            {
                let shared = old.len().min(new.len());
                new[..shared].copy_from_slice(&old[..shared]);
            }
        }
        if self.take_built_like(fresh.setup()) {
            copy_machine(fresh.machine.as_mut(), self.rig.machine.as_mut());
        } else {
            self.spares.push(std::mem::replace(&mut self.rig, fresh));
        }
        self.rig_changed(!same_saves);
    }

    /// Makes the running machine one that is built like this, if it is or a spare is.
    pub(super) fn take_built_like(&mut self, setup: Setup) -> bool {
        if !self.rig.setup().is_built_like(setup) {
            let Some(spare) = self.spares.iter_mut().find(|spare| spare.setup().is_built_like(setup)) else {
                return false;
            };
            std::mem::swap(spare, &mut self.rig);
        }
        self.rig.machine.tune(setup.config);
        true
    }

    /// With no content each machine has saves of its own, which `read_saves` puts in its pool.
    pub(super) fn rig_changed(&mut self, read_saves: bool) {
        let (system, bundled) = (self.rig.machine.config().system(), self.rig.setup().bundled);
        if (self.content.system.id, self.content.bundled) != (system.id, bundled)
            && let Ok(content) = self.content_for(system.id, bundled)
        {
            self.content = content;
            self.game = Game::default();
            self.set = bundled.map_or_else(|| Set::of_machine(system.id), Set::of_bundled);
            let pool = &mut self.rig.machine.shelf().pool;
            let mut saved = pool.clone();
            self.saves = Saves::open(&self.host, &self.set, &self.game.identity, &mut saved, &mut self.outbox);
            if read_saves {
                *pool = saved;
            } else {
                pool.set_store(self.saves.store());
            }
            self.read_profile();
        }
        self.configure();
    }
}

fn copy_machine(from: &mut dyn Machine, to: &mut dyn Machine) {
    *to.shelf() = from.shelf().clone();
    *to.report() = std::mem::take(from.report());
    let mut state = vec![0; Stream::measure(|s| from.sync(s))];
    let copied = Stream::save(&mut state, |s| from.sync(s)).and_then(|_| Stream::load(&state, |s| to.sync(s)));
    copied.expect("machines that are built alike read each other's states");
}
