use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;

use super::disk;
use crate::media::shelf::Drive;
use crate::media::source::Source;
use crate::session::{Files, Host, NativeFiles, Purpose, Stat, Wanted};
use crate::testkit::{Home, Player, settings};

const PLACE: usize = 100_000;

fn home() -> Home {
    Home::new().with("games/a.dsk", disk(0))
}

fn load(home: &Home) -> Player {
    home.load("a.dsk", &[]).unwrap()
}

/// As the guest would.
fn write(player: &mut Player, value: u8) -> &mut Player {
    player.session.rig.machine.shelf().write(Drive::A, PLACE, &[value]).unwrap();
    player
}

fn read(player: &mut Player) -> u8 {
    let mut byte = [0];
    player.session.rig.machine.shelf().read(Drive::A, PLACE, &mut byte);
    byte[0]
}

fn files(home: &Home, ending: &str) -> Vec<PathBuf> {
    let mut files = NativeFiles.list(&home.path("saves"));
    files.retain(|path| path.to_str().unwrap().ends_with(ending));
    files
}

/// A disk that fails every change once a number of them have been made, leaving half of what was being written.
struct Failing {
    changes_left: AtomicUsize,
    /// Whether there is a rename, which in an Android folder or over SMB there is not.
    replaces: bool,
}

impl Failing {
    fn host(home: &Home, changes: usize, replaces: bool) -> (Host, Arc<Self>) {
        let files = Arc::new(Self { changes_left: changes.into(), replaces });
        (Host { files: files.clone(), ..home.host() }, files)
    }

    fn spend(&self) -> io::Result<()> {
        let spent = self.changes_left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |left| left.checked_sub(1));
        spent.map(drop).map_err(|_| io::ErrorKind::StorageFull.into())
    }
}

impl Files for Failing {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        NativeFiles.open(path)
    }

    fn stat(&self, path: &Path) -> Option<Stat> {
        NativeFiles.stat(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        NativeFiles.list(folder)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        std::fs::write(path, &bytes[..bytes.len() / 2])?;
        self.spend().and_then(|()| std::fs::write(path, bytes))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        if !self.replaces {
            return Err(io::ErrorKind::Unsupported.into());
        }
        self.spend().and_then(|()| NativeFiles.rename(from, to))
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        self.spend().and_then(|()| NativeFiles.remove(path))
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        NativeFiles.create_folder(path)
    }
}

#[test]
fn a_write_outlasts_a_reset_and_a_killed_process_and_the_image_is_untouched() {
    let home = home();
    let mut player = load(&home);
    write(&mut player, 7).run(31);
    player.session.reset(settings(&[]));
    assert_eq!(read(&mut player), 7);
    drop(player);
    assert_eq!(read(&mut load(&home)), 7);
    assert!(std::fs::read(home.path("games/a.dsk")).unwrap() == disk(0));
}

#[test]
fn a_game_that_writes_nothing_leaves_no_files() {
    let mut player = load(&home());
    player.run(40);
    assert!(!player.close().path("saves").exists());
}

#[test]
fn wherever_saving_stops_a_whole_save_is_left() {
    for (changes, replaces) in (0..6).flat_map(|changes| [(changes, true), (changes, false)]) {
        let mut player = load(&home());
        write(&mut player, 1);
        let home = player.close();
        let mut player = home.load_on(Failing::host(&home, changes, replaces).0, "a.dsk", &[], 0).unwrap();
        write(&mut player, 2).session.close();
        let (told, found) = (!player.session.outbox.messages.is_empty(), read(&mut load(&home)));
        assert!(found == 2 || (found == 1 && told), "{changes} {replaces}: {found}");
    }
}

#[test]
fn the_player_is_told_once_of_a_full_disk_and_saving_is_tried_again() {
    let home = home();
    let (host, disk) = Failing::host(&home, 0, true);
    let mut player = home.load_on(host, "a.dsk", &[], 0).unwrap();
    player.session.outbox.messages.clear();
    write(write(&mut player, 1).run(40), 2).run(40);
    disk.changes_left.store(100, Ordering::Relaxed);
    let messages = &player.run(600).session.outbox.messages;
    assert!(messages[0].contains("cannot be written") && messages[1].contains("now been written"), "{messages:?}");
    assert_eq!((messages.len(), read(&mut load(&home))), (2, 2));
}

#[test]
fn an_old_state_does_not_destroy_a_newer_save() {
    let home = home();
    let mut player = load(&home);
    let old = write(&mut player, 1).run(40).save_state();
    write(&mut player, 2).run(1).load_state(&old).run(40);
    assert_eq!((read(&mut player), read(&mut load(&home))), (1, 2), "loading alone writes nothing");

    write(&mut player, 3).run(40);
    assert!(player.session.outbox.messages.last().unwrap().contains("kept as a-"));
    assert_eq!(read(&mut load(&home)), 3);
    let [kept] = &files(&home, ".kept-1.sav")[..] else { panic!("nothing was kept") };
    std::fs::rename(kept, kept.to_str().unwrap().replace(".kept-1", "")).unwrap();
    assert_eq!(read(&mut load(&home)), 2);
}

#[test]
fn what_run_ahead_undoes_is_never_written() {
    let home = home();
    let mut player = load(&home);
    let mut state = vec![0; player.session.state_size()];
    for _ in 0..80 {
        assert!(player.run(1).session.save_state(&mut state, Purpose::RunAhead));
        assert!(write(&mut player, 9).run(12).session.load_state(&state, Purpose::RunAhead));
    }
    let mut shadow = load(&home);
    write(&mut shadow, 9);
    (0..40).for_each(|_| shadow.session.run(&shadow.input, Wanted { picture: true, shadow: true }));
    shadow.close();
    assert!(!player.close().path("saves").exists());
}

#[test]
fn saving_works_where_there_is_no_rename() {
    let home = home();
    for value in [1, 2] {
        let mut player = home.load_on(Failing::host(&home, 100, false).0, "a.dsk", &[], 0).unwrap();
        write(&mut player, value).session.close();
        assert_eq!((read(&mut load(&home)), player.log("warning").len()), (value, 0));
    }
    assert!(files(&home, ".new").is_empty());
}

#[test]
fn nothing_is_written_while_rewinding_and_a_restart_has_the_newest_save() {
    let home = home();
    let mut player = load(&home);
    let oldest = player.save_state();
    write(&mut player, 7).run(40);
    for _ in 0..100 {
        write(player.load_state(&oldest), 1).run(1);
    }
    assert_eq!((read(&mut load(&home)), files(&home, ".sav").len()), (7, 1));
    player.session.reset(settings(&[]));
    assert_eq!(read(&mut player), 7);
}

#[test]
fn no_copy_is_kept_twice() {
    let home = home();
    let mut player = load(&home);
    let old = write(&mut player, 1).run(40).save_state();
    for value in [2, 3, 2, 3, 2, 3] {
        write(player.load_state(&old), value).run(40);
    }
    assert_eq!(files(&home, ".sav").len(), 3);
}

#[test]
fn a_second_running_copy_does_not_overwrite_the_first_unnoticed() {
    let home = home();
    let (mut first, mut second) = (load(&home), load(&home));
    write(&mut first, 1).run(40);
    write(&mut second, 2).run(40);
    assert!(second.session.outbox.messages.last().unwrap().starts_with("Another running copy"));
    assert_eq!(recoverable(&home), [1, 2]);
}

#[test]
fn a_guest_in_netplay_plays_the_hosts_save_and_keeps_its_own() {
    let mut guest = load(&home());
    write(&mut guest, 1).run(40);
    let mut host = home().load("a.dsk", &[("quartet_msx_model", "msx2plus"), ("quartet_pad_b", "key_x")]).unwrap();
    let mut states = [(); 2].map(|()| vec![0; host.session.state_size()]);
    assert!(write(&mut host, 2).run(40).session.save_state(&mut states[0], Purpose::Netplay));
    assert!(guest.session.load_state(&states[0], Purpose::Netplay));
    for frame in 0..60 {
        for (player, state) in [&mut host, &mut guest].into_iter().zip(&mut states) {
            player.input.pads[0].0 = frame & 1;
            assert!(write(player, 3).run(1).session.save_state(state, Purpose::Netplay));
        }
        assert!(states[0] == states[1], "frame {frame}");
    }
    let home = guest.close();
    assert_eq!((read(&mut load(&home)), files(&home, ".netplay.sav").len()), (1, 1));
}

#[test]
fn a_patched_disk_keeps_the_saves_that_the_patch_does_not_touch() {
    let home = home();
    write(&mut load(&home), 5).session.close();
    assert_eq!(read(&mut load(&home.clone().with("games/a.dsk", disk(1)))), 5);
    let mut clashing = disk(2);
    clashing[PLACE + 1] = 9;
    let mut player = load(&home.with("games/a.dsk", clashing));
    assert_eq!(read(&mut player), 0);
    assert!(player.session.outbox.messages.iter().any(|message| message.contains("starts as new")));
}

/// The marked byte of each save file in turn, when it is given the name of the one in use.
fn recoverable(home: &Home) -> Vec<u8> {
    let mut values = Vec::new();
    for file in files(home, ".sav") {
        let copy = self::home().with("saves/copy.sav", std::fs::read(file).unwrap());
        values.push(read(&mut load(&copy)));
    }
    values.sort();
    values
}

#[derive(Clone, Debug)]
enum Step {
    Save,
    TakeState,
    LoadState(prop::sample::Index),
    /// Each frame of it writes what the game then wrote.
    Rewind(prop::sample::Index),
    Restart,
    Kill,
    Quit,
}

proptest! {
    #![proptest_config(crate::testkit::seeded(12))]
    #[test]
    fn every_save_can_be_had_back_unless_the_game_itself_replaced_it(steps in prop::collection::vec(prop_oneof![
        3 => Just(Step::Save),
        2 => Just(Step::TakeState),
        1 => any::<prop::sample::Index>().prop_map(Step::LoadState),
        1 => any::<prop::sample::Index>().prop_map(Step::Rewind),
        1 => Just(Step::Restart),
        1 => Just(Step::Kill),
        1 => Just(Step::Quit),
    ], 12)) {
        let home = home();
        let mut player = load(&home);
        let (mut states, mut newest, mut owed) = (vec![player.save_state()], 0, Vec::new());
        for step in steps {
            match step {
                Step::Save => {
                    let replaced = read(&mut player);
                    owed.retain(|&value| value != replaced);
                    newest += 1;
                    owed.push(newest);
                    write(&mut player, newest).run(31);
                }
                Step::TakeState => states.push(player.save_state()),
                Step::LoadState(which) => _ = player.load_state(which.get::<Vec<u8>>(&states)).run(20),
                Step::Rewind(which) => {
                    for _ in 0..3 {
                        write(player.load_state(which.get::<Vec<u8>>(&states)), 200).run(1);
                    }
                    player.load_state(which.get::<Vec<u8>>(&states));
                }
                Step::Restart => player.session.reset(settings(&[])),
                Step::Kill => player = load(&home),
                Step::Quit => player = load(&player.close()),
            }
        }
        prop_assert_eq!(read(&mut load(&home)), newest);
        let found = recoverable(&home);
        prop_assert!(owed.iter().all(|value| found.contains(value)) && !found.contains(&200), "{owed:?} {found:?}");
    }
}

#[test]
fn a_damaged_save_is_reported_and_kept() {
    let mut player = load(&home());
    write(&mut player, 1);
    let home = player.close();
    std::fs::write(&files(&home, ".sav")[0], "damaged").unwrap();
    let mut player = load(&home);
    assert!(player.session.outbox.messages[0].contains("cannot be used: it is cut short"));
    write(&mut player, 2).run(40);
    assert_eq!(std::fs::read(&files(&home, ".kept-1.sav")[0]).unwrap(), b"damaged");
}

#[test]
fn games_of_one_name_have_saves_of_their_own() {
    let home = home().with("games/other/a.dsk", disk(1));
    write(&mut load(&home), 1).session.close();
    write(&mut home.load("other/a.dsk", &[]).unwrap(), 2).session.close();
    assert_eq!((read(&mut load(&home)), files(&home, ".sav").len()), (1, 2));
}

#[test]
fn saves_follow_a_disk_when_its_playlist_is_reordered() {
    let home = home().with("games/b.dsk", disk(1)).with("games/list.m3u", "a.dsk\nb.dsk");
    write(&mut home.load("list.m3u", &[]).unwrap(), 5).session.close();
    let mut player = home.with("games/list.m3u", "b.dsk\na.dsk").load("list.m3u", &[]).unwrap();
    let (_, image) = &player.session.rig.machine.shelf().written_images()[0];
    assert_eq!((image[PLACE], image.last()), (5, Some(&0)));
}
