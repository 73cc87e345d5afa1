//! Games that come packed for DOSBox, by GOG, eXoDOS or js-dos: which file starts one, and the hardware that it names.

use super::Plan;
use super::program::Needs;
use crate::machine::pc::conf::{self, Conf};
use crate::machine::pc::config::{Midi, Model, Partial, SPEEDS, Video};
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

fn base(value: &str) -> Option<u16> {
    u16::from_str_radix(value, 16).ok().filter(|port| (0x210..=0x300).contains(port) && port % 16 == 0)
}

/// An interrupt line or a DMA channel. The AT has IRQ 2 on line 9.
fn line(value: &str, known: &[u8]) -> Option<u8> {
    let number = if value == "2" { 9 } else { value.parse().ok()? };
    known.contains(&number).then_some(number)
}

/// `None` for a setting that matters to a game and cannot be honoured. Most concern only DOSBox's window and mixer.
fn set(found: &mut Partial, section: &str, key: &str, value: &str) -> Option<()> {
    match (section, key) {
        ("cpu", "cycles" | "cpu_cycles") => set_speed(found, value)?,
        ("dosbox", "memsize") => found.mebibytes = Some(value.parse::<u32>().ok()?.clamp(2, 32) as u8),
        ("dosbox", "machine") => {
            found.video = match value {
                "svga_et4000" | "svga_et3000" => Video::Et4000,
                "ega" => Video::Ega,
                "cga" | "cga_rgb" | "cga_mono" => Video::Cga,
                "cga_composite" | "cga_composite2" => Video::Composite,
                "tandy" => Video::Tandy,
                "pcjr" => Video::Pcjr,
                "hercules" => Video::Hercules,
                _ if ["svga", "vesa", "vga", "mcga"].iter().any(|start| value.starts_with(start)) => Video::Vga,
                _ => return None,
            }
        }
        ("sblaster", "sbtype") => {
            found.blaster.model = match value {
                "sb16" | "sb16vibra" => Model::Sixteen,
                "sbpro1" | "sbpro2" => Model::Pro,
                "sb2" => Model::Two,
                "sb1" => Model::One,
                "none" => Model::AdLib,
                _ => return None,
            }
        }
        ("sblaster", "sbbase") => found.blaster.base = base(value)?,
        ("sblaster", "irq") => found.blaster.irq = Some(line(value, &[5, 7, 9, 10])?),
        ("sblaster", "dma") => found.blaster.channels[0] = line(value, &[0, 1, 3])?,
        // With an 8-bit channel here, DOSBox has none for 16 bits.
        ("sblaster", "hdma") => found.blaster.channels[1] = line(value, &[5, 6, 7]).unwrap_or(5),
        ("gus", "gus") => found.has_ultrasound = switch(value)?,
        ("gus", "gusbase") => found.ultrasound.base = base(value)?,
        ("gus", "gusirq" | "irq1") => found.ultrasound.irq = line(value, &[3, 5, 7, 9, 11, 12, 15])?,
        ("gus", "gusdma" | "dma1") => found.ultrasound.channel = line(value, &[1, 3, 5, 6, 7])?,
        ("speaker", "tandy") => found.has_tandy_sound = switch(value).unwrap_or(false),
        ("speaker", "disney") => found.has_disney = switch(value)?,
        ("speaker", "lpt_dac") => found.has_disney = value == "disney",
        ("midi", "mididevice") if value == "mt32" => found.midi = Midi::Mt32,
        ("dos", "ems") => found.lacks_ems = switch(value) == Some(false),
        ("dos", "umb") => found.lacks_upper_memory = !switch(value)?,
        ("dos", "ver") if !matches!(value, "" | "5" | "5.0" | "5.00" | "auto") => return None,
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
    found.speed_is_firm = !value.starts_with("max");
    found.speed = Some(speed.clamp(*SPEEDS.start(), 200_000));
    Some(())
}
