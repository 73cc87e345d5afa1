//! Assembles the built-in firmware and the test programs, so that `cargo build` needs no outside tool.
//!
//! | Source | Result in `$OUT_DIR` |
//! |---|---|
//! | `src/machine/<machine>/**/NAME.rom.asm` | `<machine>/NAME.rom`, and in `NAME.rs` what its [`interface`] lets Rust see |
//! | `test_roms/<machine>/NAME.EXT.asm` | `test_roms/<machine>/NAME.EXT`, listed for the tests in `test_roms.rs` |
//! | `test_roms/pc/games/NAME.EXT.asm` | `test_roms/pc/NAME.EXT`, likewise |
//! | `test_roms/<machine>/NAME.bas` | the same, unchanged |
//! | `test_roms/msx/bounder.bas` | also as a tape, a recording and a disk |
//!
//! The test programs are also put beside the core, in `target/<profile>/test_roms`, where `make` finds them.
//!
//! Any other `.asm` file is only there to be included. `#include "/src/cpu/z80/rules.asm"` names a file from the
//! project's root; without the slash it is relative to the including file. The rest of `test_roms/pc/` is left to nasm.

mod assemble;
mod interface;
mod kanji;
mod msx_media;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    for folder in ["src/cpu", "src/machine", "test_roms"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let out = out_dir();
    build_firmware(&out);
    write_if_changed(&out.join("kanji.bin"), &kanji::sheet());
    build_test_roms(&out);
}

fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").expect("cargo sets OUT_DIR").into()
}

/// Where Cargo puts the core: the folder above its `build`.
fn profile_dir(out: &Path) -> &Path {
    out.ancestors().find(|folder| folder.ends_with("build")).and_then(Path::parent).unwrap_or(out)
}

fn build_firmware(out: &Path) {
    for machine in entries("src/machine") {
        for source in files_below(&machine) {
            if let Some(name) = file_name(&source).strip_suffix(".rom.asm") {
                let image = out.join(file_name(&machine)).join(format!("{name}.rom"));
                assemble::refresh(&source, &image, Some(&source.replace(".rom.asm", ".interface")));
            }
        }
    }
}

fn build_test_roms(out: &Path) {
    let mut built = Vec::new();
    for folder in entries("test_roms") {
        let sources = if file_name(&folder) == "pc" { entries("test_roms/pc/games") } else { entries(&folder) };
        for source in sources {
            if let Some(name) = file_name(&source).strip_suffix(".asm").filter(|name| name.contains('.')) {
                let path = format!("{folder}/{name}");
                assemble::refresh(&source, &out.join(&path), None);
                built.push(path);
            } else if source.ends_with(".bas") {
                write_if_changed(&out.join(&source), &fs::read(&source).expect("a listed file is readable"));
                built.push(source);
            }
        }
    }
    let game = fs::read_to_string("test_roms/msx/bounder.bas").expect("the game is in the repository");
    for (extension, bytes) in msx_media::all(&game) {
        let path = format!("test_roms/msx/bounder.{extension}");
        write_if_changed(&out.join(&path), &bytes);
        built.push(path);
    }
    let mut list = String::from("&[\n");
    for path in built {
        let (name, file) = (path.trim_start_matches("test_roms/"), out.join(&path));
        writeln!(list, "    ({name:?}, include_bytes!({path:?}) as &[u8]),").unwrap();
        write_if_changed(&profile_dir(out).join(&path), &fs::read(file).expect("it was just built"));
    }
    write_if_changed(&out.join("test_roms.rs"), (list + "]\n").as_bytes());
}

/// The paths in a folder, sorted, with forward slashes. A file or a missing folder has none.
fn entries(folder: &str) -> Vec<String> {
    let listing = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing.map(|entry| format!("{folder}/{}", entry.file_name().display())).collect();
    paths.sort();
    paths
}

fn files_below(path: &str) -> Vec<String> {
    if Path::new(path).is_dir() {
        entries(path).iter().flat_map(|entry| files_below(entry)).collect()
    } else {
        vec![path.to_owned()]
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn write_if_changed(path: &Path, bytes: &[u8]) {
    if fs::read(path).ok().as_deref() != Some(bytes) {
        fs::create_dir_all(path.parent().expect("outputs lie in OUT_DIR")).expect("OUT_DIR is writable");
        fs::write(path, bytes).expect("OUT_DIR is writable");
    }
}
