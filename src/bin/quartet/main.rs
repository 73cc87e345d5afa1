//! The `quartet` command. `docs/automation.md` is its manual.

fn main() -> std::process::ExitCode {
    quartet_libretro::command(std::env::args_os().skip(1)).into()
}
