//! A chunk's layout never changes without a new version.
//!
//! `tests/golden/schema.txt` has a line for each layout that a chunk has had. `QUARTET_REWRITE=1` adds the lines of new
//! chunks and versions, and never takes one away.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::machine::SYSTEMS;
use crate::state::{Schema, State, Stream};
use crate::testkit::{Home, Player};

/// The layouts of each machine at its plainest, and with all that can be fitted.
fn current() -> BTreeSet<String> {
    let mut schema = Schema::default();
    for system in SYSTEMS {
        let mut session = Home::new().load("", &[("quartet_machine", system.id)]).unwrap().session;
        schema = Stream::describe(schema, |s| session.sync(s));
        let shelf = session.rig.machine.shelf().clone();
        let largest = session.rig.machine.config().largest(&shelf);
        let mut machine = largest.boot(shelf, &crate::machine::originals::NoRoms).unwrap();
        schema = Stream::describe(schema, |s| machine.sync(s));
    }
    let mut session = Player::start("a.bas", "10 LED 1:CLT", &[]).session;
    Stream::describe(schema, |s| session.sync(s)).lines
}

#[test]
fn no_layout_changes_without_a_new_version() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/schema.txt");
    let committed: BTreeSet<String> = fs::read_to_string(&path).unwrap().lines().map(String::from).collect();
    let current = current();
    let chunk = |line: &String| line.split(':').next().unwrap().to_owned();
    let in_use: BTreeSet<_> = current.iter().map(chunk).collect();
    let changed: Vec<_> = committed.difference(&current).map(chunk).filter(|chunk| in_use.contains(chunk)).collect();
    assert_eq!(changed, [""; 0], "these chunks have changed, so each needs a new version");
    if std::env::var_os("QUARTET_REWRITE").is_some() {
        fs::write(path, committed.union(&current).map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    } else {
        let missing: Vec<_> = current.difference(&committed).map(chunk).collect();
        assert_eq!(missing, [""; 0], "run this test with QUARTET_REWRITE=1 to add these to the schema");
    }
}
