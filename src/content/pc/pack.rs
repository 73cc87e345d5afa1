//! Games that come packed for DOSBox, by GOG, eXoDOS or js-dos: which file starts one, and the hardware that it names.

use super::Plan;
use super::program::Needs;
use crate::machine::pc::conf::{self, Conf};
use crate::machine::pc::config::{Partial, SPEEDS};
use crate::media::source::Volume;
use crate::media::text;

/// GOG's other ways of starting a game, by the end of their name.
const SIDE_DOORS: [&str; 7] = ["client", "server", "settings", "setup", "multi", "network", "editor"];
const MOST_CONFS: usize = 16;

pub struct Pack {
    /// The conf or the batch file that starts the game, if one does.
    pub start: Option<String>,
    /// All of its confs, one over the other, with the commands of the one that starts.
    conf: Conf,
}

fn last_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

fn is_side_door(path: &str) -> bool {
    SIDE_DOORS.iter().any(|end| last_name(path).trim_end_matches(".conf").ends_with(end))
}

impl Pack {
    /// `chosen` is the conf that the player has loaded, if that is what was loaded.
    pub fn find(volume: &dyn Volume, files: &[(String, u64)], chosen: Option<&str>) -> Option<Self> {
        let read = |path: &str| volume.open(path).and_then(|file| file.head(conf::LARGEST)).unwrap_or_default();
        let mut paths: Vec<&str> = files.iter().map(|(path, _)| &path[..]).collect();
        let batch = paths.iter().copied().find(|path| last_name(path) == "dosbox.bat" && chosen.is_none());
        // GOG keeps the settings in dosboxGAME.conf, and what starts the game in dosboxGAME_single.conf.
        let belongs = |path: &str| match chosen {
            Some(chosen) => chosen.to_lowercase().starts_with(path.to_lowercase().trim_end_matches(".conf")),
            None => !is_side_door(path),
        };
        paths.retain(|path| text::extension(path) == "conf" && belongs(path));
        // The conf in the folder of DOSBox itself is the one that it came with.
        let depth = |path: &str| path.matches('/').count();
        let top = paths.iter().map(|path| depth(path)).min();
        paths.retain(|path| Some(depth(path)) == top);
        paths.sort_by_key(|path| (last_name(path).ends_with("_single.conf"), path.len()));

        let mut pack = Self { start: None, conf: Conf::default() };
        for path in paths.into_iter().take(MOST_CONFS) {
            let Some(conf) = Conf::parse(&read(path)) else { continue };
            if conf.commands().any(|words| conf::starts_something(&words)) {
                pack.start = Some(path.into());
                pack.conf.autoexec = conf.autoexec;
            }
            pack.conf.settings.extend(conf.settings);
        }
        if let Some(batch) = batch {
            pack.start = Some(batch.into());
            pack.conf.autoexec = read(batch);
        }
        (pack.start.is_some() || !pack.conf.settings.is_empty()).then_some(pack)
    }

    /// The names of the files that its commands speak of, in lower case.
    pub fn names(&self, command: Option<&str>) -> Vec<String> {
        let lines = self.conf.commands().filter(|words| command.is_none_or(|name| words[0].eq_ignore_ascii_case(name)));
        lines.flatten().map(|word| last_name(&word)).collect()
    }

    /// What the programs need that its commands name.
    pub fn needs(&self, volume: &dyn Volume, files: &[(String, u64)]) -> Needs {
        let names = self.names(None);
        let mut needs = Needs::Usual;
        let is_named = |path: &str| {
            let name = last_name(path);
            let stem = [".exe", ".com", ".bat"].iter().find_map(|extension| name.strip_suffix(extension));
            stem.is_some_and(|stem| names.iter().any(|word| word == stem || *word == name))
        };
        for (path, _) in files.iter().filter(|(path, _)| is_named(path)).take(MOST_CONFS) {
            let bytes = volume.open(path).and_then(|file| file.head(super::program::EXAMINED)).unwrap_or_default();
            needs = needs.max(Needs::of(&bytes)).max(super::choice::needs_of_others(volume, path, &bytes));
        }
        needs
    }

    /// Lays its settings over what detection has found.
    pub fn apply(&self, plan: &mut Plan) {
        for ((section, key), value) in &self.conf.settings {
            if set(&mut plan.found, section, key, value).is_none() && plan.notice.is_none() {
                plan.notice = Some(format!(
                    "The pack's conf asks for {key}={value}, which Quartet lacks. If the game needs it, run its set-up."
                ));
            }
        }
    }
}

fn switch(value: &str) -> Option<bool> {
    match value {
        "true" | "on" | "1" | "yes" | "enabled" => Some(true),
        "false" | "off" | "0" | "no" | "none" | "disabled" => Some(false),
        _ => None,
    }
}

/// `None` for a setting that matters to a game and cannot be honoured. Most concern only DOSBox's window and mixer.
fn set(found: &mut Partial, section: &str, key: &str, value: &str) -> Option<()> {
    match (section, key) {
        ("cpu", "cycles" | "cpu_cycles") => set_speed(found, value)?,
        ("dosbox", "memsize") => found.mebibytes = Some(value.parse::<u32>().ok()?.clamp(2, 32) as u8),
        //SETTINGS
        ("ipx", "ipx") if switch(value) == Some(true) => {}
        _ => {}
    }
    Some(())
}

/// `fixed 8000`, `8000`, `max`, or `auto` with or without a speed for real mode.
fn set_speed(found: &mut Partial, value: &str) -> Option<()> {
    const UNLIMITED: u32 = 50_000;
    let is_protected = found.mebibytes > Some(4);
    let speed = match value.split_whitespace().collect::<Vec<_>>()[..] {
        ["auto", number, ..] if !is_protected && number.parse::<u32>().is_ok() => number.parse().ok()?,
        [] | ["auto", ..] => return Some(()),
        ["max", .., "limit", number] => number.parse::<u32>().ok()?.min(UNLIMITED),
        ["max", ..] => UNLIMITED,
        ["fixed", number, ..] | [number, ..] => number.parse().ok()?,
    };
    found.speed = Some(speed.clamp(*SPEEDS.start(), 200_000));
    Some(())
}
