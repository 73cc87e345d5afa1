//! There is one IchigoJam, and it has no options.

use super::IchigoJam;
use crate::machine::Machine;
use crate::machine::config::Hardware;
use crate::machine::originals::Roms;
use crate::machine::settings::Settings;
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::{State, Stream};

#[derive(Clone, Debug, Default)]
pub struct Partial;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config;

impl State for Config {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"IJCF", 1, |_| {});
    }
}

impl Hardware for Config {
    type Partial = Partial;

    fn settle(_: &Partial, _: &Settings, _: &Shelf, _: &dyn Roms) -> Result<Self, Refusal> {
        Ok(Self)
    }

    fn tuned(self, _: &Partial, _: &Settings) -> Self {
        self
    }

    fn largest(self, _: &Shelf) -> Self {
        self
    }

    fn boot(self, shelf: Shelf, _: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
        Ok(Box::new(IchigoJam::new(shelf)))
    }

    fn model_name(&self) -> &'static str {
        "ichigojam"
    }

    fn runs_originals(&self) -> bool {
        false
    }
}
