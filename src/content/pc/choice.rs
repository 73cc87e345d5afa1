//! Which of many programs is the game.

use std::cmp::Reverse;

use super::program::{self, EXAMINED, Needs, mentions};
use crate::machine::pc::floppy;
use crate::media::source::{Volume, join};
use crate::media::{Refusal, text};

/// These bound the search of a folder that holds a whole collection.
const MOST_PROGRAMS: usize = 100;
const MOST_FOLDERS: usize = 300;
const MOST_READ: usize = 8;

/// A game of more bytes than this came on CD, when PCs had more than 8 MiB.
const LARGE_GAME: u64 = 32 << 20;

/// As much of a program as shows what system it is for.
const HEADERS: usize = 4096;

const EXTENDERS: &str = "dos4gw dos4g dos32a dos32 cwsdpmi cwsdpr0 pmodew go32 go32-v2 32rtm hdpmi32 cw32";
/// Drivers, DOS's utilities, compilers and archivers, by their whole name.
const TOOLS: &str = "cwsparam cwsdstub pmodetsr emu387 rtm dpmiload dpmiinst dpmires cwstub wstub mouse ctmouse gmouse \
    keyb ansi command mode sys format fdisk chkdsk debug edit edlin diskcopy univbe himem emm386 loadfix choice more \
    tc tcc bc bcc tpc bpc turbo tasm masm nasm tlink link lib td cpp grep touch bgiobj binobj qb qbasic brun10 brun20 \
    brun30 brun40 brun45 exe2bin pkunzip pkzip unzip zip arj lha lharc rar unrar upx lzexe pklite deice dosbox \
    ibmbio ibmdos mem xcopy attrib ultramid sbfmdrv sblaster midpak soundrv";
/// Set-up, documentation and building, by the start or the end of their name.
const CHORES: &str = "setup setsnd setsound setblast sndset install instal uninst unins config cfg readme read_me help \
    manual catalog regist vendor dealer license patch update build compile clean make convert editor viewer";
/// What a batch file that starts a game is called.
const STARTERS: [&str; 6] = ["autoexec", "start", "play", "run", "go", "game"];

struct Candidate {
    path: String,
    size: u64,
    /// What a batch file runs, in lower case.
    words: Vec<String>,
}

fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.split('.').next().unwrap_or(name).to_ascii_lowercase()
}

/// Whether it is an extender, a driver or a utility, which come with many games.
pub fn is_shared(path: &str) -> bool {
    let stem = stem(path);
    EXTENDERS.split(' ').chain(TOOLS.split(' ')).any(|tool| tool == stem)
}

pub fn is_tool(path: &str) -> bool {
    let stem = stem(path);
    let is_chore = |chore| stem.starts_with(chore) || stem.strip_suffix(chore).is_some_and(|rest| rest.len() < 5);
    is_shared(path) || CHORES.split(' ').any(is_chore)
}

/// The programs that a batch file runs.
fn batch_words(bytes: &[u8]) -> Vec<String> {
    const RUNNERS: [&str; 7] = ["call", "lh", "loadhigh", "loadfix", "dos4gw", "dos32a", "go32"];
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4096)]).to_ascii_lowercase();
    let command = |line: &str| {
        line.trim_start_matches(['@', ' '])
            .split_ascii_whitespace()
            .map(stem)
            .find(|word| !RUNNERS.contains(&&word[..]))
    };
    text.lines().filter_map(command).collect()
}

impl Candidate {
    fn new(path: String, size: u64, bytes: &[u8]) -> Self {
        let words = if text::extension(&path) == "bat" { batch_words(bytes) } else { Vec::new() };
        Self { path, size, words }
    }

    fn is_batch(&self) -> bool {
        text::extension(&self.path) == "bat"
    }

    fn is_tool(&self) -> bool {
        is_tool(&self.path)
    }

    fn depth(&self) -> usize {
        self.path.matches('/').count()
    }
}

/// One path if a program stands out, and otherwise all of them, the likeliest first. `title` is the name of the whole.
fn choose(candidates: Vec<Candidate>, title: &str) -> Vec<String> {
    let programs: Vec<_> = candidates.iter().filter(|each| !each.is_batch() && !each.is_tool()).collect();
    // A much smaller program whose name is another's and a few letters more is that one's helper: ROGUEOPT.
    let helps = |each: &Candidate| {
        programs.iter().any(|game| {
            game.size > 3 * each.size
                && stem(&each.path).strip_prefix(&stem(&game.path)).is_some_and(|more| more.len() > 1)
        })
    };
    let games: Vec<String> = programs.iter().filter(|each| !helps(each)).map(|each| stem(&each.path)).collect();
    let is_game = |each: &Candidate| match each.is_batch() {
        true => !each.is_tool() && (games.is_empty() || each.words.iter().any(|word| games.contains(word))),
        false => games.contains(&stem(&each.path)),
    };
    let top = candidates.iter().filter(|each| is_game(each)).map(Candidate::depth).min();
    let rank = |each: &Candidate| {
        let (stem, folder) = (stem(&each.path), stem(each.path.rsplit('/').nth(1).unwrap_or(title)));
        match () {
            () if !is_game(each) => 0,
            () if Some(each.depth()) != top => 1,
            // A batch file that starts the game is there because the game needs it.
            () if each.is_batch() && (STARTERS.contains(&&stem[..]) || games.len() == 1) => {
                4 + u8::from(stem == "autoexec")
            }
            () if folder == stem || folder.split([' ', '_', '-']).next() == Some(&stem) => 3,
            () => 2,
        }
    };
    let mut ranked: Vec<_> =
        candidates.iter().map(|each| (Reverse(rank(each)), Reverse(each.size), &each.path)).collect();
    ranked.sort();
    if matches!(&ranked[..], [first, second, ..] if first.0 != second.0) {
        ranked.truncate(1);
    }
    ranked.into_iter().map(|(.., path)| path.clone()).collect()
}

/// `None` if there are no programs, and a refusal if there are only such as cannot run.
pub fn in_volume(volume: &dyn Volume, title: &str) -> Option<Result<(Vec<String>, Needs), Refusal>> {
    let (mut candidates, mut refusal, mut folders, mut examined) = (Vec::new(), None, vec![String::new()], 0);
    let mut total_size = 0;
    for next in 0..MOST_FOLDERS {
        let Some(folder) = folders.get(next).cloned() else { break };
        for entry in
            volume.list(&folder).into_iter().filter(|entry| !entry.name.starts_with('.') && entry.name != "__MACOSX")
        {
            let path = join(&folder, &entry.name);
            total_size += entry.size;
            if entry.is_folder {
                folders.push(path);
            } else if matches!(&text::extension(&path)[..], "com" | "exe" | "bat")
                && entry.size > 0
                && examined < MOST_PROGRAMS
            {
                examined += 1;
                let bytes = volume.open(&path).and_then(|file| file.head(HEADERS)).map_err(crate::content::unreadable);
                let fault =
                    |bytes: &[u8]| program::is_exe(bytes).then(|| program::fault(bytes, entry.size as usize)).flatten();
                match bytes.and_then(|bytes| fault(&bytes).map_or(Ok(bytes), Err)) {
                    Ok(bytes) => candidates.push(Candidate::new(path, entry.size, &bytes)),
                    Err(Refusal { cause, remedy }) => {
                        _ = refusal.get_or_insert(Refusal::new(format!("{path}: {cause}"), remedy))
                    }
                }
            }
        }
    }
    if candidates.iter().all(|each| each.is_batch() || each.is_tool()) && refusal.is_some() || candidates.is_empty() {
        return refusal.map(Err);
    }
    let has_extender = candidates.iter().any(|each| EXTENDERS.split(' ').any(|name| name == stem(&each.path)));
    let started: Vec<_> = candidates.iter().flat_map(|each| each.words.clone()).collect();
    let by_batch: Vec<_> =
        candidates.iter().map(|each| each.path.clone()).filter(|path| started.contains(&stem(path))).collect();
    let chosen = choose(candidates, title);
    let needs = |path: &String| {
        let bytes = volume.open(path).ok()?.head(EXAMINED).ok()?;
        Some(Needs::of(&bytes).max(needs_of_others(volume, path, &bytes)))
    };
    let paths = chosen.iter().take(MOST_READ).chain(by_batch.iter().take(MOST_READ));
    let mut needs = paths.filter_map(needs).max().unwrap_or(Needs::Usual);
    if has_extender {
        needs = needs.max(Needs::Extender);
    }
    if needs == Needs::Extender && total_size > LARGE_GAME {
        needs = Needs::LargeExtender;
    }
    Some(Ok((chosen, needs)))
}

pub fn on_floppy(image: &[u8]) -> Vec<String> {
    let candidate = |entry: &crate::media::fat::Entry| {
        let bytes = floppy::file_system(image)?.read_all(entry).ok()?;
        let name = String::from_utf8(entry.name.text().collect()).ok().filter(|name| !name.starts_with("IBM"))?;
        Some(Candidate::new(format!("A:\\{name}"), entry.size.into(), &bytes))
    };
    choose(floppy::programs(image).iter().filter_map(candidate).collect(), "")
}

fn most_needed(volume: &dyn Volume, paths: impl Iterator<Item = String>) -> Needs {
    let needs = |path: String| Some(Needs::of(&volume.open(&path).ok()?.head(EXAMINED).ok()?));
    paths.take(MOST_READ).filter_map(needs).max().unwrap_or(Needs::Usual)
}

/// What the programs need that a batch file or a launcher names in its own folder.
pub fn needs_of_others(folder: &dyn Volume, path: &str, bytes: &[u8]) -> Needs {
    /// Anything larger is the game itself.
    const LARGEST_LAUNCHER: usize = 48 << 10;
    if bytes.len() > LARGEST_LAUNCHER {
        return Needs::Usual;
    }
    let (words, text) = (Candidate::new(path.into(), 0, bytes).words, bytes.to_ascii_lowercase());
    let is_named = |name: &String| words.contains(&stem(name)) || mentions(&text, name.to_ascii_lowercase().as_bytes());
    let own_folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let names =
        folder.list(own_folder).into_iter().map(|entry| entry.name).filter(|name| text::extension(name) == "exe");
    most_needed(folder, names.take(MOST_PROGRAMS).filter(is_named).map(|name| join(own_folder, &name)))
}
