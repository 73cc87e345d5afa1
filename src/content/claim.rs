//! How a machine says that a file is its own.

use std::sync::Arc;

use crate::machine::System;
use crate::machine::config::Partial;
use crate::machine::settings::Settings;
use crate::media::shelf::Shelf;
use crate::media::source::Volume;
use crate::media::{Kind, Medium, Refusal};

type ExamineVolume = fn(&Arc<dyn Volume>, &str) -> Option<Claim>;

/// One machine's knowledge of file formats.
pub struct Detector {
    pub system: &'static System,
    /// In lower case. A file with another extension is examined too, and can be claimed by its signature.
    pub extensions: &'static [&'static str],
    /// Words in a folder's name, in lower case without punctuation, that decide a tie in this machine's favour.
    pub folder_words: &'static [&'static str],
    pub examine: fn(&File) -> Option<Claim>,
    /// For a machine with a cassette port. The file's bytes are the recording as a [`crate::media::signal`].
    pub examine_recording: Option<fn(&File) -> Option<Claim>>,
    /// For a machine that takes a whole folder or archive as a drive. It is also given its name.
    pub examine_volume: Option<ExamineVolume>,
    /// Settles what doubt is left by running the game unseen. It is called once, for the plan that has won.
    pub refine: Option<fn(&mut Plan, &Settings)>,
}

/// A file that is neither empty nor above the size limit.
pub struct File<'a> {
    /// Without its folder.
    pub name: &'a str,
    /// In lower case.
    pub extension: &'a str,
    pub bytes: &'a [u8],
    /// The folder or archive that it is in, in which `name` is its path.
    pub beside: Option<&'a Arc<dyn Volume>>,
    /// What the player's options and the table of exceptions say. They overrule the plan's own settings.
    pub settings: &'a Settings,
}

impl File<'_> {
    /// The file as it is.
    pub fn medium(&self, kind: Kind, format: &'static str) -> Medium {
        Medium::new(kind, format, self.name, self.bytes)
    }
}

/// The strongest claim wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The extension is this machine's, but the contents show nothing.
    Extension,
    /// The contents make sense for this machine. The number ranks rivals: how many keywords of a listing it knows,
    /// or how many bytes of a recording it can read.
    Structure(u32),
    /// A mark that no other machine's files have.
    Signature,
}

/// `F` is what can be found out about the hardware: one machine's `Partial`, or any's.
pub struct Claim<F = Partial> {
    pub evidence: Evidence,
    /// A refusal says that the file is of this machine's kind but cannot be played.
    pub outcome: Result<Plan<F>, Refusal>,
}

/// One machine's claim as any's.
pub fn widen<F: Into<Partial>>(claim: Option<Claim<F>>) -> Option<Claim> {
    let Claim { evidence, outcome } = claim?;
    let widened = |Plan { shelf, found, programs, reason, notice }: Plan<F>| Plan {
        shelf,
        found: found.into(),
        programs,
        reason,
        notice,
    };
    Some(Claim { evidence, outcome: outcome.map(widened) })
}

impl Evidence {
    pub fn plan<F>(self, plan: Plan<F>) -> Option<Claim<F>> {
        Some(Claim { evidence: self, outcome: Ok(plan) })
    }

    pub fn refuse<F>(self, refusal: Refusal) -> Option<Claim<F>> {
        Some(Claim { evidence: self, outcome: Err(refusal) })
    }
}

/// How to start a file.
#[derive(Clone, Default)]
pub struct Plan<F = Partial> {
    pub shelf: Shelf,
    /// The model and whatever else was found out about the hardware.
    pub found: F,
    /// What could be started. One is started at once; several are offered in a menu, the likeliest first.
    pub programs: Vec<String>,
    /// Why this machine and these settings, in a few words for the log.
    pub reason: String,
    /// Shown on screen when the game starts: a doubt, or damage that does not stop it.
    pub notice: Option<String>,
}

impl<F: Default> Plan<F> {
    /// The medium goes into its drive or slot.
    pub fn new(medium: Medium, reason: impl Into<String>) -> Self {
        let mut shelf = Shelf::default();
        match medium.kind {
            Kind::Cartridge => shelf.cartridges[0] = Some(medium),
            Kind::Program | Kind::Listing | Kind::Folder => shelf.program = Some(medium),
            Kind::Disk | Kind::Tape | Kind::Cd => {
                shelf.add(medium);
                shelf.insert(0);
            }
        }
        Self { shelf, reason: reason.into(), ..Self::default() }
    }
}
