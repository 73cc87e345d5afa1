//! RetroArch in a real window under Xvfb, with real key presses from xdotool.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use super::SECOND_INSTANCE;
use super::harness::{Process, RetroArch, Running, wait_until};

struct Window {
    running: Running,
    retroarch: RetroArch,
    _server: Process,
}

impl Window {
    /// An MSX at its prompt, or with `content`.
    fn open(settings: &[(&str, &str)], content: Option<&Path>) -> Self {
        let mut server = Command::new("Xvfb");
        // RetroArch closes and opens the display as it starts, and a server that is resetting refuses it.
        server.args(["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset"]);
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let windowed = [
            ("video_driver", "gl"),
            ("input_driver", "x"),
            ("video_scale", "1"),
            ("menu_enable_widgets", "false"),
            ("vrr_runloop_enable", "true"),
            ("quartet_machine", "msx"),
        ];
        let mut retroarch = RetroArch::new(&[settings, &windowed].concat());
        retroarch.display = Some(format!(":{number}"));
        let mut window = Self { running: retroarch.start(content, &[]), retroarch, _server: server };
        window.wait_for("Ok");
        window.xdotool(&["search", "--sync", "--name", "RetroArch", "windowfocus", "--sync"]);
        window
    }

    /// The core queues typed keys, so only pad buttons need to be held for a number of frames.
    fn xdotool(&mut self, arguments: &[&str]) {
        let display = self.retroarch.display.as_ref().unwrap();
        assert!(Command::new("xdotool").args(arguments).env("DISPLAY", display).status().unwrap().success());
        self.running.wait_frames(3);
    }

    /// Presses pad buttons by RetroArch's default keys for them. The game is stepped, or on a busy host a button could
    /// stay down long enough to repeat.
    fn pad(&mut self, keys: &str) {
        self.command("PAUSE_TOGGLE");
        for (key, action) in keys.split(' ').flat_map(|key| [(key, "keydown"), (key, "keyup")]) {
            self.xdotool(&[action, key]);
            (0..3).for_each(|_| self.command("FRAMEADVANCE"));
        }
        self.command("PAUSE_TOGGLE");
    }

    fn command(&mut self, command: &str) {
        self.running.send(command);
        self.running.wait_frames(3);
    }

    fn wait_for(&mut self, line: &str) {
        let shown = || self.retroarch.lines("console: ").iter().any(|logged| logged.trim() == line);
        wait_until(&format!("{line:?} is printed"), shown);
    }
}

#[test]
fn a_line_is_typed_on_the_keyboard_even_with_a_second_instance_running_ahead() {
    let mut window = Window::open(
        &[&SECOND_INSTANCE[..], &[("input_auto_game_focus", "2"), ("quartet_msx_locale", "japanese")]].concat(),
        None,
    );
    window.xdotool(&["type", "print \"Az: (x)\";6*7\r"]);
    window.wait_for("Az: (x) 42");
    assert_eq!(window.retroarch.lines("console: Az").len(), 1);
}

#[test]
fn a_line_is_typed_with_pad_buttons_alone() {
    /// The key code of the right Shift, which is Select. By its name xdotool would press the left one too.
    const SELECT: &str = "62";
    let mut window = Window::open(&[], None);
    // The keyboard opens on G. B presses it and its neighbour, and A is Return.
    window.pad(&format!("{SELECT} z Right z x"));
    window.wait_for("gh");
}
