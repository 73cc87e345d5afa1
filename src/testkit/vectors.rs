//! Public test data that is kept outside the repository.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use serde_json::Value;

/// A folder of CPU vectors, such as `"z80"`, below `QUARTET_VECTORS`.
pub fn folder(cpu: &str) -> Option<PathBuf> {
    find("QUARTET_VECTORS", "vectors", cpu)
}

/// A machine's folder of BASIC probes and what the original ROMs print for them, below `QUARTET_ORACLES`.
pub fn oracles(machine: &str) -> Option<PathBuf> {
    find("QUARTET_ORACLES", "oracles", machine)
}

/// The articles behind the project, which are others' work, below `QUARTET_SHARED`.
pub fn articles() -> Option<PathBuf> {
    find("QUARTET_SHARED", "", "articles")
}

/// Without the folder the test says that it was skipped, or fails if `QUARTET_NO_SKIPS` is set.
fn find(variable: &str, default: &str, name: &str) -> Option<PathBuf> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(default);
    let folder = std::env::var_os(variable).map_or_else(beside, PathBuf::from).join(name);
    if folder.is_dir() {
        return Some(folder);
    }
    assert!(std::env::var_os("QUARTET_NO_SKIPS").is_none(), "{} is missing", folder.display());
    // Written past the harness, which hides the output of a test that passes.
    writeln!(std::io::stderr(), "skipped: {} is missing; set {variable}", folder.display()).unwrap();
    None
}

/// Each opcode's name (`"dd_21"`) and file, in order.
pub fn files(folder: &Path) -> Vec<(String, PathBuf)> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let named = |path: PathBuf| Some((path.file_name()?.to_str()?.strip_suffix(".jsonl.gz")?.to_owned(), path));
    let mut files: Vec<_> = paths.filter_map(named).collect();
    assert!(!files.is_empty(), "no vectors in {}", folder.display());
    files.sort();
    files
}

pub fn cases(file: &Path) -> impl Iterator<Item = Value> + use<> {
    let lines = BufReader::new(GzDecoder::new(File::open(file).unwrap())).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}
