//! The real RetroArch, in a scratch home folder, with no network.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::{TempDir, tempdir};

use crate::common::{core, root};

/// Only so that a hang ends. No test depends on how fast the host is.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        sleep(Duration::from_millis(5));
    }
}

/// A child process that does not outlive its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct RetroArch {
    home: TempDir,
    pub core: PathBuf,
    pub display: Option<String>,
}

impl RetroArch {
    /// `settings` are RetroArch's, and overrule the headless ones; those that start with `quartet_` are core options.
    pub fn new(settings: &[(&str, &str)]) -> Self {
        let (home, dist) = (tempdir().unwrap(), root().join("target/dist"));
        let ours = [
            ("libretro_directory", dist.to_str().unwrap()),
            ("libretro_info_path", dist.to_str().unwrap()),
            ("system_directory", "~/"),
            ("savefile_directory", "~/"),
            ("savestate_directory", "~/"),
            ("savestate_file_compression", "false"),
            ("core_options_path", "~/options.cfg"),
            ("global_core_options", "true"),
            ("threaded_data_runloop_enable", "false"),
            ("stdin_cmd_enable", "true"),
            ("network_cmd_enable", "false"),
            ("menu_driver", "rgui"),
            ("quartet_console_log", "enabled"),
        ];
        // Of two lines with one key, RetroArch takes the first.
        let lines: String = settings.iter().chain(&ours).map(|(key, value)| format!("{key} = \"{value}\"\n")).collect();
        fs::write(home.path().join("options.cfg"), &lines).unwrap();
        fs::write(home.path().join("retroarch.cfg"), lines + include_str!("../../../scripts/headless.cfg")).unwrap();
        Self { home, core: core(), display: None }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.path("log")).unwrap()).into()
    }

    /// The core's log lines that start with `prefix`, without it.
    pub fn lines(&self, prefix: &str) -> Vec<String> {
        let prefix = format!("[Quartet] {prefix}");
        self.log().lines().filter_map(|line| Some(line.split_once(&prefix)?.1.into())).collect()
    }

    pub fn start(&self, content: Option<&Path>, arguments: &[&str]) -> Running {
        // RetroArch does not flush its replies.
        let mut command = Command::new("stdbuf");
        command.args(["-oL", "retroarch"]);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path());
        // Run-ahead's second instance is a copy of the core under a fixed name there, which another test would overwrite.
        command.env("TMPDIR", self.home.path());
        // Where GameMode is installed, RetroArch would abort for want of a session bus.
        command.env("DBUS_FATAL_WARNINGS", "0");
        command.envs(self.display.iter().map(|display| ("DISPLAY", display)));
        command.arg("--verbose").arg("-c").arg(self.path("retroarch.cfg")).arg("-L").arg(&self.core);
        command.args(arguments).args(content).stdin(Stdio::piped()).stdout(File::create(self.path("replies")).unwrap());
        let child = command.stderr(File::create(self.path("log")).unwrap()).spawn().expect("RetroArch is installed");
        Running { replies: BufReader::new(File::open(self.path("replies")).unwrap()), process: Process(child) }
    }

    /// Runs a number of frames and returns the last picture.
    pub fn run(&self, content: &Path, frames: usize) -> Vec<u32> {
        let shot = self.path("shot.png");
        let arguments =
            [&format!("--max-frames={frames}"), "--max-frames-ss", &format!("--max-frames-ss-path={}", shot.display())];
        assert!(self.start(Some(content), &arguments).finish(), "{}", self.log());
        let mut reader = png::Decoder::new(File::open(shot).unwrap()).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size()];
        reader.next_frame(&mut bytes).unwrap();
        bytes
            .chunks(reader.info().bytes_per_pixel())
            .map(|rgb| u32::from_be_bytes([0, rgb[0], rgb[1], rgb[2]]))
            .collect()
    }
}

impl Drop for RetroArch {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("RetroArch's log:\n{}", String::from_utf8_lossy(&fs::read(self.path("log")).unwrap_or_default()));
        }
    }
}

pub struct Running {
    pub process: Process,
    replies: BufReader<File>,
}

impl Running {
    pub fn send(&mut self, command: &str) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{command}").unwrap();
    }

    /// The answer also shows that a frame has begun since everything sent before.
    fn ask(&mut self, command: &str) -> String {
        self.send(command);
        let mut reply = String::new();
        wait_until("RetroArch answers", || self.replies.read_line(&mut reply).is_ok() && reply.ends_with('\n'));
        reply
    }

    pub fn peek(&mut self, address: u32, count: usize) -> Vec<u8> {
        let reply = self.ask(&format!("READ_CORE_MEMORY {address:x} {count}"));
        reply.split_whitespace().skip(2).map(|byte| u8::from_str_radix(byte, 16).expect(&reply)).collect()
    }

    pub fn wait_frames(&mut self, frames: usize) {
        for _ in 0..frames {
            self.ask("VERSION");
        }
    }

    /// Whether it exited with success.
    pub fn finish(mut self) -> bool {
        wait_until("RetroArch exits", || self.process.0.try_wait().unwrap().is_some());
        self.process.0.wait().unwrap().success()
    }
}
