//! The `quartet` command: runs a program with no frontend, and ends with a status that says how that went.

mod call;
mod debugger;
mod direct;
mod retroarch;
mod suite;
mod symbols;
mod verdict;

use std::ffi::OsString;
use std::io::Write;

use call::{Call, Run, USAGE};
use verdict::{BAD_CALL, Verdict};

/// Runs the `quartet` command with the arguments that follow its name, and returns its exit status.
pub fn command(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match Call::parse(arguments) {
        Ok(Call::Help) => say(USAGE),
        Ok(Call::Version) => say(concat!("quartet ", env!("CARGO_PKG_VERSION"), "\n")),
        Ok(Call::Info(run)) => direct::info(&run),
        Ok(Call::Run(run)) => execute(&run, Verdict::printing(run.is_verbose)).status(),
        Ok(Call::Test { run, junit }) => suite::test(&run, junit.as_deref()),
        Err(fault) => {
            complain(format_args!("{fault}; try quartet --help"));
            BAD_CALL
        }
    }
}

fn execute(run: &Run, verdict: Verdict) -> Verdict {
    if run.in_retroarch { retroarch::run(run, verdict) } else { direct::run(run, verdict) }
}

/// A reader that has gone away is no reason to stop.
fn say(text: &str) -> u8 {
    std::io::stdout().write_all(text.as_bytes()).ok();
    0
}

/// A line on standard error. It may hold a guest's text or a file's name, so control characters are escaped.
fn complain(text: std::fmt::Arguments) {
    writeln!(std::io::stderr(), "quartet: {}", crate::session::escaped(&text.to_string())).ok();
}
