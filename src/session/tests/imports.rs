//! Imports point down the list of layers, no machine imports another, and no bus imports its firmware.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top. A layer may use those in later rows.
const LAYERS: [&[&str]; 10] = [
    &["bin", "runner"],
    &["libretro"],
    &["session"],
    &["content"],
    &["machine"],
    &["basic", "dos"],
    &["cpu", "chip"],
    &["media"],
    &["audio", "font"],
    &["state"],
];

fn source_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            source_files(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
}

/// The name that follows each `prefix` in the code.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let name = |rest: &'a str| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap();
    code.split(prefix).skip(1).map(name).collect()
}

#[test]
fn imports_point_down() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    source_files(&root, &mut files);
    let row = |layer: &str| LAYERS.iter().position(|row| row.contains(&layer));
    let machines: Vec<_> = crate::machine::SYSTEMS.iter().map(|system| system.id).collect();
    let mut faults = Vec::new();
    for file in &files {
        let parts: Vec<_> = file.strip_prefix(&root).unwrap().iter().map(|part| part.to_str().unwrap()).collect();
        let Some(own_row) = row(parts[0]).filter(|_| !parts.iter().any(|part| part.starts_with("tests"))) else {
            continue;
        };
        let text = fs::read_to_string(file).unwrap();
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        let mut forbidden = names_after(&code, "crate::");
        forbidden.retain(|&layer| layer != parts[0] && row(layer).is_some_and(|row| row <= own_row));
        if parts[0] == "machine" && machines.contains(&parts[1]) {
            let others = names_after(&code, "machine::").into_iter();
            forbidden.extend(others.filter(|&name| name != parts[1] && machines.contains(&name)));
            if matches!(parts[2], "bus.rs" | "memory.rs") {
                forbidden.extend(["firmware::", "basic::", "bios::"].into_iter().filter(|name| code.contains(name)));
            }
        }
        faults.extend(forbidden.iter().map(|name| format!("{} uses {name}", parts.join("/"))));
    }
    assert!(files.len() > 100);
    assert_eq!(faults, [""; 0]);
}
