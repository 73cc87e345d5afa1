//! The package, and installing from it.

use std::fs;
use std::process::Command;

use crate::common::{GAMES, bundled, root};
use crate::retroarch::harness::RetroArch;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_package_installs_elsewhere_and_runs_with_states() {
    let mut retroarch = RetroArch::new(&[
        ("libretro_directory", "~/my cores"),
        ("libretro_info_path", "~/my info"),
        ("savestate_auto_save", "true"),
    ]);
    let archive = output(Command::new("scripts/package.sh").args(["target/dist", "trial"]).current_dir(root()));
    let archive = root().join(archive.trim());
    fs::create_dir_all(retroarch.path(".config/retroarch")).unwrap();
    fs::copy(retroarch.path("retroarch.cfg"), retroarch.path(".config/retroarch/retroarch.cfg")).unwrap();
    output(Command::new("tar").arg("-xzf").arg(&archive).arg("--strip-components=1").current_dir(retroarch.path("")));
    fs::remove_file(archive).unwrap();
    output(Command::new(retroarch.path("install.sh")).env("HOME", retroarch.path("")).env_remove("XDG_CONFIG_HOME"));

    let info = output(Command::new(retroarch.path(".local/bin/quartet")).arg("info").arg(bundled(GAMES[0])));
    assert!(info.contains("msx"), "{info}");

    retroarch.core = retroarch.path("my cores/quartet_libretro.so");
    for (machine, name) in GAMES {
        retroarch.run(&retroarch.path(&format!("test_roms/{machine}/{name}")), 5);
        let state = retroarch.path(name).with_extension("state.auto");
        assert!(fs::remove_file(state).is_ok(), "no state was saved: {}", retroarch.log());
    }
}
