//! A machine's hardware as a value.
//!
//! Detection finds a [`Partial`]. The player's options overrule it, and the machine's defaults and the ROMs at hand
//! fill in the rest, which gives a [`Config`]. That is the only input to building a machine, and a state records it
//! whole.

use super::originals::Roms;
use super::settings::Settings;
use super::{Machine, System, fm7, ichigojam, msx, pc, plus4};
use crate::media::Refusal;
use crate::media::shelf::Shelf;
use crate::state::state_enum;

/// What every machine's `Config` can do.
pub trait Hardware: Copy + PartialEq {
    /// As much of it as detection can find out.
    type Partial;

    fn settle(found: &Self::Partial, options: &Settings, shelf: &Shelf, roms: &dyn Roms) -> Result<Self, Refusal>;

    /// This hardware, with what can change while it runs set as the options say.
    fn tuned(self, found: &Self::Partial, options: &Settings) -> Self;

    /// Of all that the options could make of the same content, the one with the largest state.
    fn largest(self, shelf: &Shelf) -> Self;

    /// Builds the machine, switched on and yet to run. A reset builds another and copies its state.
    fn boot(self, shelf: Shelf, roms: &dyn Roms) -> Result<Box<dyn Machine>, Refusal>;

    /// For the `content:` log line.
    fn model_name(&self) -> &'static str;

    fn runs_originals(&self) -> bool;
}

macro_rules! configs {
    ($($tag:literal $variant:ident $machine:ident),*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Config {
            $($variant($machine::config::Config),)*
        }
        state_enum!(Config { $($tag => $variant(config)),* });

        #[derive(Clone, Debug)]
        pub enum Partial {
            $($variant($machine::config::Partial),)*
        }

        $(impl From<$machine::config::Partial> for Partial {
            fn from(partial: $machine::config::Partial) -> Self {
                Self::$variant(partial)
            }
        })*

        impl Partial {
            pub fn settle(&self, options: &Settings, shelf: &Shelf, roms: &dyn Roms) -> Result<Config, Refusal> {
                match self {
                    $(Self::$variant(found) => Hardware::settle(found, options, shelf, roms).map(Config::$variant),)*
                }
            }
        }

        impl Config {
            pub fn system(&self) -> &'static System {
                match self {
                    $(Self::$variant(_) => &$machine::SYSTEM,)*
                }
            }

            pub fn tuned(self, found: &Partial, options: &Settings) -> Self {
                match (self, found) {
                    $((Self::$variant(config), Partial::$variant(found)) => Self::$variant(config.tuned(found, options)),)*
                    _ => self,
                }
            }

            pub fn largest(self, shelf: &Shelf) -> Self {
                match self {
                    $(Self::$variant(config) => Self::$variant(config.largest(shelf)),)*
                }
            }

            pub fn boot(self, shelf: Shelf, roms: &dyn Roms) -> Result<Box<dyn Machine>, Refusal> {
                match self {
                    $(Self::$variant(config) => config.boot(shelf, roms),)*
                }
            }

            pub fn model_name(&self) -> &'static str {
                match self {
                    $(Self::$variant(config) => config.model_name(),)*
                }
            }

            pub fn runs_originals(&self) -> bool {
                match self {
                    $(Self::$variant(config) => config.runs_originals(),)*
                }
            }
        }
    };
}
configs!(0 Plus4 plus4, 1 Msx msx, 2 Fm7 fm7, 3 Pc pc, 4 IchigoJam ichigojam);

impl Config {
    /// Whether the two differ at most in what [`Machine::tune`] can change.
    pub fn is_built_like(self, other: Self) -> bool {
        let (nothing, defaults) = ((self.system().nothing_found)(), Settings::default());
        self.tuned(&nothing, &defaults) == other.tuned(&nothing, &defaults)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self::Plus4(Default::default())
    }
}
