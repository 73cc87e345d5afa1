//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::prelude::*;

use crate::machine::settings::Settings;
use crate::session::Automation;
use crate::session::options::{self, CONSOLE_LOG, QUIT_ON_EXIT};

pub const USAGE: &str = "\
usage: quartet run FILE [OPTIONS] [-- ARGUMENTS]   run a program; its output is ours, and so is its exit code
       quartet test FOLDER [OPTIONS]               run each program that has a .keys or .expected file
       quartet info FILE [OPTIONS]                 say what a file is, and why

  --keys SCRIPT     type and check as this file says, in place of FILE's .keys
  --frames N        give up after so many frames (3000)
  --opt KEY=VALUE   set a core option; the quartet_ may be left off
  --files FOLDER    put the files that the program wrote there
  --system FOLDER   look for original ROMs and content.tsv there
  --retroarch       run it in retroarch --verbose, with the core that is beside this command
  --junit FILE      write a test run's results as JUnit XML
  --verbose         show the whole log, with the calls that were ignored

  --trace           show each of the program's instructions
  --break ADDRESS   show the registers and the last instructions whenever the program comes there
  --watch ADDRESS   show each change of that byte
  --profile         show the cycles spent after each label
  --symbols FILE    take labels from there, and not from the .lbl, .dbg, .noi, .sym or .map beside FILE

status: 0 to 123 the program's own, 124 the frames ran out, 125 a crash, 126 a failed check, 127 a bad file or call
";

const USUAL_FRAMES: u32 = 3000;

pub enum Call {
    Help,
    Version,
    Info(Run),
    Run(Run),
    /// The run's file is the folder.
    Test {
        run: Run,
        junit: Option<PathBuf>,
    },
}

#[derive(Clone, Default)]
pub struct Run {
    pub file: PathBuf,
    pub frames: u32,
    /// Whole keys, and their values.
    pub options: Vec<(&'static str, &'static str)>,
    pub automation: Automation,
    pub system: Option<PathBuf>,
    pub in_retroarch: bool,
    pub is_verbose: bool,
    pub debugging: Debugging,
}

#[derive(Clone, Default)]
pub struct Debugging {
    pub traces: bool,
    pub profiles: bool,
    pub breaks: Vec<String>,
    pub watches: Vec<String>,
    pub symbols: Option<PathBuf>,
}

impl Debugging {
    pub fn is_wanted(&self) -> bool {
        self.traces || self.profiles || !self.breaks.is_empty() || !self.watches.is_empty()
    }
}

impl Run {
    pub fn settings(&self) -> Settings {
        options::read(|key| self.options.iter().rfind(|(chosen, _)| *chosen == key).map(|(_, value)| (*value).into()))
    }
}

impl Call {
    pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, lexopt::Error> {
        let mut ours: Vec<OsString> = arguments.into_iter().collect();
        let guests = ours.iter().position(|argument| argument == "--").map(|at| ours.split_off(at)).unwrap_or_default();
        let mut run = Run { frames: USUAL_FRAMES, ..Run::default() };
        run.automation.arguments =
            guests.iter().skip(1).map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
        let (mut parser, mut words, mut junit) = (lexopt::Parser::from_args(ours), Vec::new(), None);
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => return Ok(Self::Help),
                Short('V') | Long("version") => return Ok(Self::Version),
                Long("keys") => run.automation.script = Some(parser.value()?.into()),
                Long("frames") => run.frames = parser.value()?.parse()?,
                Long("opt") => run.options.push(option(&parser.value()?.string()?)?),
                Long("files") => run.automation.files = Some(parser.value()?.into()),
                Long("system") => run.system = Some(parser.value()?.into()),
                Long("retroarch") => run.in_retroarch = true,
                Long("junit") => junit = Some(parser.value()?.into()),
                Short('v') | Long("verbose") => run.is_verbose = true,
                Long("trace") => run.debugging.traces = true,
                Long("profile") => run.debugging.profiles = true,
                Long("break") => run.debugging.breaks.push(parser.value()?.string()?),
                Long("watch") => run.debugging.watches.push(parser.value()?.string()?),
                Long("symbols") => run.debugging.symbols = Some(parser.value()?.into()),
                Value(word) => words.push(word),
                _ => return Err(argument.unexpected()),
            }
        }
        run.options.extend([(CONSOLE_LOG, "enabled"), (QUIT_ON_EXIT, "enabled")]);
        if run.in_retroarch && run.debugging.is_wanted() {
            return Err("--trace, --break, --watch and --profile do not work through RetroArch".into());
        }
        if run.frames == 0 {
            return Err("--frames must be at least 1".into());
        }
        let [verb, file] =
            <[OsString; 2]>::try_from(words).map_err(|_| "give run, test or info, and one file or folder")?;
        run.file = file.into();
        match verb.to_str() {
            Some("run") => Ok(Self::Run(run)),
            Some("info") => Ok(Self::Info(run)),
            Some("test") => Ok(Self::Test { run, junit }),
            _ => Err(format!("there is no command {}", verb.display()).into()),
        }
    }
}

fn option(text: &str) -> Result<(&'static str, &'static str), String> {
    let (key, value) = text.split_once('=').ok_or(format!("--opt {text} is not KEY=VALUE"))?;
    let is_meant = |known: &str| known == key || known.strip_prefix("quartet_") == Some(key);
    let setting =
        options::all().into_iter().find(|setting| is_meant(setting.key)).ok_or(format!("there is no option {key}"))?;
    let values = || setting.values.iter().map(|&(value, _)| value);
    match values().find(|known| *known == value) {
        Some(value) => Ok((setting.key, value)),
        None => Err(format!("{key} cannot be {value}, but only {}", values().collect::<Vec<_>>().join(", "))),
    }
}
