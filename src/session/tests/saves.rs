use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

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
    /// Whether a rename replaces a file, which on Windows it does not.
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
        if !self.replaces && to.exists() {
            return Err(io::ErrorKind::AlreadyExists.into());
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
