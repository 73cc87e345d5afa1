//! The same run through `retroarch --verbose`.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use super::call::Run;
use super::verdict::Verdict;
use crate::session::Automation;

const HEADLESS: &str = include_str!("../../scripts/headless.cfg");
const INFO: &str = include_str!("../../info/quartet_libretro.info");
/// RetroArch puts its own words before a core's line.
const MARK: &str = "] [Quartet] ";

pub fn run(run: &Run, mut verdict: Verdict) -> Verdict {
    match read_retroarch(run, &mut verdict) {
        Ok(true) => verdict.finish(run.frames),
        Ok(false) => verdict.refuse("RetroArch did not run the core; check that it starts"),
        Err(error) => verdict.refuse(&format!("RetroArch cannot be run ({error})")),
    }
}

/// Returns whether the core was heard from.
fn read_retroarch(run: &Run, verdict: &mut Verdict) -> io::Result<bool> {
    let core = env::current_exe()?.with_file_name(format!("quartet_libretro{}", env::consts::DLL_SUFFIX));
    if !core.is_file() {
        return Err(io::Error::other(format!("there is no core at {}", core.display())));
    }
    let home = tempfile::tempdir()?;
    write_configuration(run, home.path())?;
    let (log, writer) = io::pipe()?;
    let mut command = Command::new("retroarch");
    command.arg("--verbose").arg("-c").arg(home.path().join("retroarch.cfg")).arg("-L").arg(core);
    command.arg(format!("--max-frames={}", run.frames)).arg(std::path::absolute(&run.file)?);
    // Where GameMode is installed without a session bus, its warning would abort RetroArch.
    command.env("HOME", home.path()).env("XDG_CONFIG_HOME", home.path()).env("DBUS_FATAL_WARNINGS", "0");
    command.env(Automation::RUN, &run.automation.arguments);
    let Automation { script, files, pictures, .. } = &run.automation;
    for (name, path) in [(Automation::SCRIPT, script), (Automation::FILES, files), (Automation::PICTURES, pictures)] {
        match path {
            Some(path) => command.env(name, path),
            None => command.env_remove(name),
        };
    }
    let mut child = command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer).spawn()?;
    drop(command);
    let mut was_heard = false;
    for line in BufReader::new(log).split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if let Some((_, line)) =
            line.trim_end_matches('\r').split_once(MARK).filter(|(start, _)| start.starts_with("[libretro "))
        {
            verdict.read(line);
            was_heard = true;
        }
    }
    child.wait()?;
    Ok(was_heard)
}

fn write_configuration(run: &Run, home: &Path) -> io::Result<()> {
    let system = run.system.as_deref().map_or(Ok(home.into()), std::path::absolute)?;
    let mut configuration = String::from("global_core_options = \"true\"\nlibretro_log_level = \"0\"\n");
    for (key, path) in [
        ("libretro_info_path", home),
        ("savefile_directory", home),
        ("system_directory", &system),
        ("core_options_path", &home.join("options.cfg")),
    ] {
        configuration += &format!("{key} = \"{}\"\n", path.display());
    }
    // Of a key that stands twice, RetroArch takes the first.
    fs::write(home.join("retroarch.cfg"), configuration + HEADLESS)?;
    fs::write(home.join("quartet_libretro.info"), INFO)?;
    let options = run.options.iter().rev().map(|(key, value)| format!("{key} = \"{value}\"\n"));
    fs::write(home.join("options.cfg"), options.collect::<String>())
}
