//! From a file to a plan for starting it. Nothing here touches the host or a running machine.
//!
//! Every machine's [`Detector`] examines the file and the strongest [`Evidence`] wins, so a wrong or missing extension
//! does no harm where the contents speak. The extension, and then the folder's name, settle ties. The table of
//! [`Exceptions`] and the player's options overrule the catalogue, and that overrules what was found.

mod archive;
pub mod asked;
mod bare;
mod beside;
pub mod bundled;
mod catalogue;
mod claim;
mod exceptions;
mod fm7;
mod folder;
mod foreign;
mod ichigojam;
mod identity;
mod listing;
mod mount;
mod msx;
pub mod neighbours;
mod pc;
mod plus4;

use std::io;
use std::sync::Arc;

use crate::machine::System;
use crate::machine::config::Partial;
use crate::machine::settings::{AUTO, MACHINE, Settings};
use crate::media::archive::{self as packed, Archive};
use crate::media::source::{Reader, Source, Volume};
use crate::media::{Kind, Refusal, text, tzx, wav};
pub use catalogue::CATALOGUE;
pub use claim::Plan;
use claim::{Claim, Detector, Evidence, File};
pub use exceptions::Exceptions;
pub use identity::{Game, Identity, Match, is_program};
pub use mount::Mount;
pub use pc::installed::{asks_for_memory, give_all_memory, start_installed};

/// In the order in which they win a tie.
static DETECTORS: &[&Detector] =
    &[&msx::DETECTOR, &plus4::DETECTOR, &fm7::DETECTOR, &pc::DETECTOR, &ichigojam::DETECTOR];

/// Sixteen times the largest cartridge.
const LARGEST_FILE: u64 = 64 << 20;
/// All that the format can hold: over six hours of CD quality.
const LARGEST_RECORDING: u64 = 4 << 30;
const LARGEST_ARCHIVE: u64 = 2 << 30;
/// A file is known by the CRC32 of this much of it, so that a large archive need not be read through.
const HASHED: u64 = 32 << 20;

/// A file to identify.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    pub name: &'a str,
    /// The names of the folders above it, nearest first.
    pub folders: &'a [String],
    pub source: &'a Arc<dyn Source>,
    /// The folder that it is in.
    pub beside: Option<&'a Arc<dyn Volume>>,
}

/// What the player has said.
#[derive(Clone, Copy)]
pub struct Wishes<'a> {
    pub options: &'a Settings,
    pub exceptions: &'a Exceptions,
    /// Which of several disks or tapes to start with.
    pub first_medium: usize,
}

#[derive(Clone)]
pub struct Content {
    pub system: &'static System,
    pub crc32: u32,
    pub plan: Plan,
    /// What the table of exceptions says of it.
    pub exception: Settings,
    pub catalogued: Option<catalogue::Row>,
    /// Which of [`bundled::GAMES`] it is.
    pub bundled: Option<u8>,
}

/// Every extension that the core opens, sorted.
pub fn extensions() -> Vec<&'static str> {
    let shared = packed::EXTENSIONS.into_iter().chain(["m3u", "m3u8", "flac", "ogg", "tsx"]);
    let mut all: Vec<_> = DETECTORS.iter().flat_map(|d| d.extensions).copied().chain(shared).collect();
    all.sort();
    all.dedup();
    all
}

pub fn identify(input: Input, wishes: Wishes) -> Result<Content, Refusal> {
    if input.source.size() == 0 {
        return Err(Refusal::damaged("the file is empty"));
    }
    let head = input.source.head(16).map_err(unreadable)?;
    if Archive::has_signature(&head) {
        return archive::identify(input, wishes);
    }
    // A program that unpacks itself gives way to the game in it.
    if head.starts_with(b"MZ")
        && packed::ends_as_a_zip(input.source.as_ref())
        && let Ok(content) = archive::identify(input, wishes)
    {
        return Ok(content);
    }
    let extension = text::extension(input.name);
    foreign::refuse(&head, &extension)?;
    let by_code = |refusal| {
        let code = input.source.head(bare::EXAMINED).map_err(unreadable)?;
        let guess = bare::extension(&code).filter(|&guess| guess != extension);
        guess.and_then(|guess| identify_file(input, guess, wishes).ok()).ok_or(refusal)
    };
    identify_file(input, &extension, wishes).or_else(by_code).map_err(|refusal| match &extension[..] {
        kind if packed::EXTENSIONS.contains(&kind) && input.source.size() <= LARGEST_FILE => {
            Refusal::damaged(format!("it is no {kind}, or its start is corrupt"))
        }
        _ => refusal,
    })
}

pub use archive::identify_member;
pub use folder::identify_folder;

fn identify_file(input: Input, extension: &str, wishes: Wishes) -> Result<Content, Refusal> {
    if candidates(wishes.options).any(|detector| detector.system.id == pc::DETECTOR.system.id)
        && let Some(content) = pc::identify_streamed(input, extension)
    {
        return Ok(wishes.apply(content?));
    }
    let head = input.source.head(12).map_err(unreadable)?;
    let (is_sound, is_pulses) = (wav::has_signature(&head), tzx::has_signature(&head));
    let is_recording = is_sound || is_pulses;
    check_size(input.source.size(), if is_sound { LARGEST_RECORDING } else { LARGEST_FILE })?;
    let (bytes, crc32, extension) = if is_sound {
        (wav::decode_any(input.source)?, hash(input.source)?, "wav")
    } else if is_pulses {
        (tzx::decode(&input.source.head(LARGEST_FILE as usize).map_err(unreadable)?)?, hash(input.source)?, "wav")
    } else {
        let bytes = input.source.head(LARGEST_FILE as usize).map_err(unreadable)?;
        let crc32 = crc32fast::hash(&bytes[..bytes.len().min(HASHED as usize)]);
        (bytes, crc32, extension)
    };
    let settings = wishes.settings_for(crc32);
    let file = File { name: input.name, extension, bytes: &bytes, beside: input.beside, settings: &settings };
    let examine =
        |detector: &Detector| if is_recording { detector.examine_recording?(&file) } else { (detector.examine)(&file) };
    let claims = candidates(&settings).filter_map(|detector| Some((detector, examine(detector)?)));
    match decide(claims.collect(), extension, input.folders, crc32) {
        Some(content) => {
            let content = content?;
            if content.kind() == Some(Kind::Listing) && settings.get(MACHINE) == AUTO {
                foreign::refuse_pc_listing(&bytes)?;
            }
            Ok(wishes.apply(content))
        }
        None if is_pulses => {
            Err(Refusal::new("the tape holds nothing for the MSX", "load it with a Spectrum or CPC core"))
        }
        None if is_recording => {
            Err(Refusal::new("no computer's data can be read from the recording", "record the tape again"))
        }
        None => Err(unknown(&settings, extension)),
    }
}

fn candidates(settings: &Settings) -> impl Iterator<Item = &'static Detector> {
    DETECTORS.iter().copied().filter(|detector| [AUTO, detector.system.id].contains(&settings.get(MACHINE)))
}

fn decide(
    claims: Vec<(&'static Detector, Claim)>,
    extension: &str,
    folders: &[String],
    crc32: u32,
) -> Option<Result<Content, Refusal>> {
    let rank = |(detector, claim): &(&Detector, Claim)| {
        let own_extension = detector.extensions.contains(&extension);
        // Contents that merely make sense do not outweigh another machine's extension unless that is all it has.
        let class = match claim.evidence {
            Evidence::Signature => 3,
            Evidence::Structure(_) => 1 + u8::from(own_extension),
            Evidence::Extension => 0,
        };
        (class, claim.evidence, own_extension, folder::nearness(detector, folders), claim.outcome.is_ok())
    };
    let best = claims.iter().map(rank).max()?;
    let mut winners = claims.into_iter().filter(|claim| rank(claim) == best);
    let (detector, claim) = winners.next()?;
    let open = winners.next().is_some();
    Some(claim.outcome.map(|mut plan| {
        if open {
            let name = detector.system.name;
            plan.reason += "; another machine would fit too";
            plan.notice = Some(format!("Starting as {name}. If it is for another machine, set Machine ({MACHINE})."));
        }
        Content {
            system: detector.system,
            crc32,
            plan,
            exception: Settings::default(),
            catalogued: None,
            bundled: None,
        }
    }))
}

impl Wishes<'_> {
    fn settings_for(&self, crc32: u32) -> Settings {
        let chosen = self.exceptions.get(crc32).cloned().unwrap_or_default().under(self.options);
        self.catalogued(crc32).unwrap_or_default().settings.under(&chosen)
    }

    fn catalogued(&self, crc32: u32) -> Option<catalogue::Row> {
        self.exceptions.catalogued(crc32).filter(|_| self.options.get(CATALOGUE) != "disabled")
    }

    fn apply(&self, mut content: Content) -> Content {
        let plan = &mut content.plan;
        content.catalogued = self.catalogued(content.crc32);
        plan.reason += if content.catalogued.is_some() { "; known by its hash" } else { "; guessed from its contents" };
        if let Some(exception) = self.exceptions.get(content.crc32) {
            content.exception = exception.clone();
            plan.reason += "; listed in the table of exceptions";
        }
        match self.settings_for(content.crc32).get(exceptions::START) {
            AUTO => {}
            program => plan.programs = vec![program.into()],
        }
        if (1..plan.shelf.removable.len()).contains(&self.first_medium) {
            plan.shelf.begin_with(self.first_medium);
            // A drive full of files is started in the same way whichever CD is beside it.
            if plan.shelf.volume.is_none() {
                plan.programs.clear();
            }
        }
        content
    }
}

impl Content {
    /// A machine with nothing in it.
    pub fn none(system: &'static System) -> Self {
        let (found, reason) = ((system.nothing_found)(), "no content".into());
        let plan = Plan { shelf: Default::default(), found, programs: Vec::new(), reason, notice: None };
        Self { system, crc32: 0, plan, exception: Settings::default(), catalogued: None, bundled: None }
    }

    /// The player's options, with the table of exceptions and then the catalogue where they leave the choice open.
    pub fn settings(&self, options: &Settings) -> Settings {
        self.catalogued.clone().unwrap_or_default().settings.under(&self.exception.under(options))
    }

    /// The plan's programs, and then the others on a DOS game's drive, such as its SETUP.
    pub fn all_programs(&self) -> Vec<String> {
        let mut programs = self.plan.programs.clone();
        if let Some(volume) = self.plan.shelf.volume.as_ref().filter(|_| self.system.id == pc::DETECTOR.system.id) {
            let others = folder::files(volume.as_ref()).into_iter().map(|(path, _)| path);
            programs.extend(others.filter(|path| is_program(path) && !self.plan.programs.contains(path)));
        }
        programs
    }

    /// Adds to what is shown when the game starts.
    pub fn mention(&mut self, remark: String) {
        self.plan.notice = Some(self.plan.notice.take().into_iter().chain([remark]).collect::<Vec<_>>().join(" "));
    }

    /// Moves the files of its drive.
    pub fn mount(&mut self, mount: &Mount) {
        self.plan.shelf.volume = self.plan.shelf.volume.take().map(|volume| mount.apply(volume));
        for program in &mut self.plan.programs {
            if let Some(moved) = mount.place_of(program) {
                *program = moved;
            }
        }
    }

    /// Runs the trials that the machine's detector has for this content.
    pub fn refine(&mut self, options: &Settings) {
        let settings = self.settings(options);
        if let Some(detector) = DETECTORS.iter().find(|detector| detector.system.id == self.system.id)
            && let Some(refine) = detector.refine
        {
            refine(&mut self.plan, &settings);
        }
    }

    /// Several files as one game, which starts as the one that holds its `first_medium`th disk or tape does.
    pub fn combine(parts: Vec<Content>, first_medium: usize) -> Result<Content, Refusal> {
        let first = parts.first().ok_or_else(|| Refusal::new("it lists no files", "put one file name on each line"))?;
        if let Some(other) = parts.iter().find(|part| part.system.id != first.system.id) {
            let cause = format!("it mixes files for the {} and the {}", first.system.name, other.system.name);
            return Err(Refusal::new(cause, "keep one game to a list"));
        }
        let owners: Vec<_> =
            parts.iter().flat_map(|part| part.plan.shelf.removable.iter().map(move |m| (part, m))).collect();
        let inserted = if first_medium < owners.len() { first_medium } else { 0 };
        // A cartridge or program is the game, and the disks and tapes beside it are its data.
        let main = parts.iter().find(|part| part.plan.shelf.removable.is_empty());
        let mut whole = main.or(owners.get(inserted).map(|(part, _)| *part)).unwrap_or(first).clone();
        whole.crc32 = first.crc32;
        whole.plan.shelf.removable.clear();
        for (_, medium) in owners {
            whole.plan.shelf.add(medium.clone());
        }
        whole.plan.shelf.begin_with(inserted);
        if let Some(second) = parts.iter().filter(|part| part.kind() == Some(Kind::Cartridge)).nth(1)
            && let (Partial::Msx(found), Partial::Msx(seconds)) = (&mut whole.plan.found, &second.plan.found)
        {
            whole.plan.shelf.cartridges[1] = second.plan.shelf.cartridges[0].clone();
            found.mappers[1] = seconds.mappers[0];
            found.model = found.model.max(seconds.model);
        }
        let mut cartridges = parts.iter().filter_map(|part| part.plan.shelf.cartridges[0].as_ref());
        if let Some(left) = cartridges.nth(whole.plan.shelf.cartridges.iter().flatten().count()) {
            whole.mention(format!("There is no slot left for {}.", left.label));
        }
        Ok(whole)
    }

    pub fn kind(&self) -> Option<Kind> {
        let shelf = &self.plan.shelf;
        match shelf.cartridges[0].as_ref().or(shelf.program.as_ref()).or(shelf.leading()) {
            Some(medium) => Some(medium.kind),
            None => shelf.volume.is_some().then_some(Kind::Folder),
        }
    }
}

/// The CRC32 by which a file is known.
pub fn hash(source: &Arc<dyn Source>) -> Result<u32, Refusal> {
    let mut reader = flate2::CrcReader::new(io::Read::take(Reader::new(source.clone()), HASHED));
    io::copy(&mut io::BufReader::with_capacity(64 << 10, &mut reader), &mut io::sink()).map_err(unreadable)?;
    Ok(reader.crc().sum())
}

fn check_size(size: u64, largest: u64) -> Result<(), Refusal> {
    if size <= largest {
        return Ok(());
    }
    let cause = format!("it is {} MiB, and the limit is {} MiB", size.div_ceil(1 << 20), largest >> 20);
    Err(Refusal::new(cause, "check that this is the game's file"))
}

pub fn unreadable(error: io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::NotFound => Refusal::new("there is no such file", "check its path"),
        _ => Refusal::new(format!("it cannot be read ({error})"), "check the file and its permissions"),
    }
}

fn unknown(settings: &Settings, extension: &str) -> Refusal {
    match candidates(settings).next().filter(|_| settings.get(MACHINE) != AUTO) {
        Some(Detector { system, .. }) => {
            Refusal::new(format!("it is no file for the {}", system.name), format!("set {MACHINE} to auto"))
        }
        None if extensions().contains(&extension) => Refusal::new(
            format!("it does not hold what a .{extension} file should"),
            "check that this is the game's file",
        ),
        None => Refusal::new("its format is unknown", format!("load one of .{}", extensions().join(" ."))),
    }
}
