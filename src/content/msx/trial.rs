//! Finding a cartridge's mapper, and its plainest model, by trying it.
//!
//! Detection sees all the code that a ROM holds, and the libraries that games are built on hold routines for every
//! model, used or not. So a cartridge whose code points to a later model is run unseen for a few seconds, with fire
//! pressed now and then. If it uses less than its code suggests, and comes to the same picture on the model that has
//! just that much, that model is taken.

use super::cartridge::{BY_SWITCHES, explains, registers};
use crate::content::Plan;
use crate::machine::config::{Hardware, Partial};
use crate::machine::msx::cartridge::Mapper;
use crate::machine::msx::config::{Config, MAPPER, MODEL, Model};
use crate::machine::msx::probe::Probe;
use crate::machine::originals::NoRoms;
use crate::machine::settings::{AUTO, FIRMWARE, Settings};
use crate::media::shelf::Shelf;

const FRAMES: usize = 140;
/// A game with the wrong mapper goes astray at its first switches.
const CRASH_FRAMES: usize = 60;
/// Fire is pressed for the last few frames of each such stretch.
const STRETCH: usize = 40;
const PRESS: usize = 6;
const SHARED_VRAM: usize = 0x4000;
/// The models take different times to start, so what moves is not at the same place in both.
const MOST_DIFFERENCES: usize = SHARED_VRAM / 32;

pub fn refine(plan: &mut Plan, options: &Settings) {
    let Partial::Msx(found) = &mut plan.found else { return };
    let mut options = options.clone();
    options.set(FIRMWARE, "builtin");
    if !found.rival_mappers.is_empty()
        && options.get(MAPPER) == AUTO
        && let Ok(config) = Config::settle(found, &options, &plan.shelf, &NoRoms)
        && let Some(mapper) = better_mapper(config, &plan.shelf, &found.rival_mappers)
    {
        found.mappers[0] = Some(mapper);
        let guess = format!("{}: {BY_SWITCHES}", config.mapper.name());
        plan.reason = plan.reason.replace(&guess, &format!("{}: by a trial run", mapper.name()));
    }
    if let Some(least) = found.least_model
        && least < found.model
        && options.get(MODEL) == AUTO
        && let Ok(config) = Config::settle(found, &options, &plan.shelf, &NoRoms)
        && let Some(plainer) = plainer_model(config, &plan.shelf, least)
    {
        found.model = plainer;
    }
}

/// A rival wins if the guess crashes, or if it explains the writes that the game was seen to make and the guess does not.
fn better_mapper(config: Config, shelf: &Shelf, rivals: &[Mapper]) -> Option<Mapper> {
    let mut probe = Probe::new(config, shelf);
    // In its first frame the firmware writes to every slot, looking for RAM.
    probe.run_frame(false);
    probe.take_writes();
    let crashes = probe.crashes_within(CRASH_FRAMES);
    let written = probe.take_writes();
    // No two mappers share so many, so whatever went wrong has another cause.
    if registers(config.mapper).iter().filter(|register| written.contains(register)).count() >= 3 {
        return None;
    }
    let mut rivals = rivals.to_vec();
    rivals.sort_by_key(|&rival| !explains(rival, &written));
    if !crashes {
        rivals.retain(|&rival| explains(rival, &written) && !explains(config.mapper, &written));
    }
    rivals.into_iter().find(|&mapper| comes_up(Config { mapper, ..config }, shelf))
}

fn comes_up(config: Config, shelf: &Shelf) -> bool {
    let mut probe = Probe::new(config, shelf);
    !probe.crashes_within(CRASH_FRAMES) && probe.is_showing()
}

/// `config` has the model that the code points to.
fn plainer_model(config: Config, shelf: &Shelf, least: Model) -> Option<Model> {
    let mut fuller = Probe::new(config, shelf);
    let mut used = least;
    for frame in 0..FRAMES {
        if !play(&mut fuller, frame) || fuller.model_in_use() >= config.model {
            return None;
        }
        used = used.max(fuller.model_in_use());
    }
    if !fuller.is_showing() {
        return None;
    }
    // Most games come to rest at a title, so the second run seldom needs all its time.
    let mut plainer = Probe::new(Config { model: used, ..config }, shelf);
    for frame in 0..FRAMES {
        if !play(&mut plainer, frame) {
            return None;
        }
        if frame % 10 == 9 && look_alike(&mut fuller, &mut plainer) {
            return Some(used);
        }
    }
    None
}

fn play(probe: &mut Probe, frame: usize) -> bool {
    probe.run_frame(frame % STRETCH >= STRETCH - PRESS)
}

fn look_alike(one: &mut Probe, other: &mut Probe) -> bool {
    if !other.is_showing() || !one.shows_as(other) {
        return false;
    }
    let pairs = one.vram()[..SHARED_VRAM].iter().zip(&other.vram()[..SHARED_VRAM]);
    pairs.filter(|(one, other)| one != other).count() <= MOST_DIFFERENCES
}
