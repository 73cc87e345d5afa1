//! `make bench`: speed, state and memory figures for each machine. docs/performance.md explains them.
//!
//! `CONTENT=file` measures that instead of the bundled games. `PEER=core.so` times another core on it in turns, with
//! `SYSTEM=folder` as its system directory. `OPTIONS="key=value ..."` go to both.

#[path = "../tests/common/mod.rs"]
pub mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use common::frontend::{Api, Frontend, shared};
use libretro_rs::sys::*;

const WARM_UP_FRAMES: usize = 300;
const TIMED_FRAMES: usize = 2000;
const STATES: usize = 200;
/// Each core runs this often, in a process of its own, and the medians are shown.
const TURNS: usize = 5;

const COLUMNS: [&str; 8] =
    ["x real time", "frame us", "worst frame us", "run-ahead us", "save+load us", "state KiB", "load ms", "peak MiB"];

fn main() {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    if let [core, content, system] = &arguments[..] {
        return println!("{}", measure(core, content, system).map(|figure| figure.to_string()).join(" "));
    }
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let mut cores = vec![(common::core(), scratch.path().to_owned())];
    cores.extend(variable("PEER").map(|peer| (peer, variable("SYSTEM").unwrap_or(scratch.path().into()))));

    println!("| content | core | {} |\n|---|---|{}", COLUMNS.join(" | "), "---:|".repeat(COLUMNS.len()));
    for content in variable("CONTENT").map_or_else(|| common::GAMES.map(common::bundled).to_vec(), |one| vec![one]) {
        let turn = |_| cores.iter().map(|(core, system)| measure_apart(core, &content, system)).collect();
        let turns: Vec<Vec<_>> = (0..TURNS).map(turn).collect();
        let name = content.strip_prefix(common::root().join("target/dist/test_roms")).unwrap_or(&content).display();
        for (index, (core, _)) in cores.iter().enumerate() {
            let column = |column: usize| median(turns.iter().filter_map(|turn| Some(turn[index].as_ref()?[column])));
            let figures: Vec<_> = (0..COLUMNS.len()).map(|index| format!("{:.1}", column(index))).collect();
            println!("| {name} | {} | {} |", core.file_stem().unwrap_or_default().display(), figures.join(" | "));
        }
        let ratio = median(turns.iter().filter_map(|turn| Some(turn[0].as_ref()?[0] / turn.get(1)?.as_ref()?[0])));
        if ratio.is_finite() {
            println!("| {name} | ratio | {ratio:.2} |");
        }
    }
    let size = fs::metadata(common::core()).map_or(0, |metadata| metadata.len());
    println!("\nThe core is {} KiB.", size / 1024);
    time_the_command(scratch.path());
}

fn time_the_command(folder: &Path) {
    const TESTS: usize = 100;
    for (number, machine) in (0..TESTS).zip(["plus4", "msx", "fm7"].into_iter().cycle()) {
        let program = folder.join(machine).join(format!("{number}.bas"));
        fs::create_dir_all(folder.join(machine)).expect("a folder");
        fs::write(&program, format!("10 FOR I=1 TO 20:S=S+{number}:NEXT\n20 PRINT S\n")).expect("a program");
        fs::write(program.with_extension("expected"), format!(" {}", number * 20)).expect("its output");
    }
    let time = |words: &[&str]| {
        let mut command = Command::new(common::command());
        micros(|| assert!(command.args(words).current_dir(folder).output().is_ok_and(|ran| ran.status.success())))
    };
    let start = median((0..TURNS).map(|_| time(&["run", "msx/1.bas"]))) / 1e3;
    println!(
        "The command runs one short BASIC test in {start:.1} ms, and {TESTS} in {:.2} s.",
        time(&["test", "."]) / 1e6
    );
}

/// `None` if the core does not take the content.
fn measure_apart(core: &Path, content: &Path, system: &Path) -> Option<Vec<f64>> {
    let output = Command::new(env::current_exe().ok()?).args([core, content, system]).output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let figures: Vec<f64> = text.lines().last()?.split(' ').map_while(|figure| figure.parse().ok()).collect();
    (figures.len() == COLUMNS.len()).then_some(figures)
}

fn measure(core: &Path, content: &Path, system: &Path) -> [f64; COLUMNS.len()] {
    let options = env::var("OPTIONS").unwrap_or_default();
    let options: Vec<_> = options.split_whitespace().filter_map(|pair| pair.split_once('=')).collect();
    let frontend = Frontend::new(Api::open(core), system, &options, 2);
    shared().timing = true;
    let load = micros(|| assert!(frontend.load(Some(content))));
    // Fire and steer blindly, so that a game leaves its title.
    let steer = |frame: usize| {
        let ways = [
            RETRO_DEVICE_ID_JOYPAD_RIGHT,
            RETRO_DEVICE_ID_JOYPAD_UP,
            RETRO_DEVICE_ID_JOYPAD_LEFT,
            RETRO_DEVICE_ID_JOYPAD_DOWN,
        ];
        shared().pad = if frame % 50 < 10 { 1 << RETRO_DEVICE_ID_JOYPAD_B } else { 1 << ways[frame / 50 % 4] };
    };
    let timed = |count: usize, work: &mut dyn FnMut()| -> Vec<f64> {
        let each = |frame| {
            steer(frame);
            micros(&mut *work)
        };
        (0..count).map(each).collect()
    };
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    let frames = timed(WARM_UP_FRAMES + TIMED_FRAMES, &mut || frontend.run(1));
    let (frame, worst) = (mean(&frames[WARM_UP_FRAMES..]), frames.iter().copied().fold(0.0, f64::max));
    let peak = peak_mebibytes();
    let mut state = Vec::new();
    frontend.save(&mut state);
    let ahead = mean(&timed(STATES, &mut || frontend.run_ahead(&mut state)));
    let states = mean(&timed(STATES, &mut || {
        frontend.save(&mut state);
        assert!(frontend.restore(&state));
    }));
    let rate = shared().rate;
    [1e6 / frame / rate, frame, worst, ahead, states, state.len() as f64 / 1024.0, load / 1000.0, peak]
}

fn micros(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// Known on Linux only.
fn peak_mebibytes() -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    kibibytes.unwrap_or(f64::NAN) / 1024.0
}
