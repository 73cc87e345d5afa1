//! What a program uses beyond a bare machine, from the marks that this leaves in its code.

use memchr::memmem;

use super::{Plan, cartridge};
use crate::content::claim::File;
use crate::machine::msx::config::{AddOns, SECOND_SLOT};
use crate::machine::msx::disk::survey::{self, AUTOEXEC_BAS, AUTOEXEC_BAT, Boot};
use crate::machine::msx::disk::{self};
use crate::media::fat::{Entry, Fat, ROOT};
use crate::media::{Kind, Medium, cas};

/// How much of a medium is searched.
const SEARCHED: usize = 2 << 20;
/// The cartridge that the option for the second slot can name.
const SECOND_CARTRIDGE: &str = "slot2.rom";
const LARGEST_SECOND: usize = 4 << 20;

const LD_A: u8 = 0x3E;
const LD_C: u8 = 0x0E;
const LD_BC: u8 = 0x01;
const LD_HL: u8 = 0x21;
const STORE_A: u8 = 0x32;
const STORE_HL: u8 = 0x22;
const STORE_AT_HL: u8 = 0x36;
const OUT: u8 = 0xD3;
const IN: u8 = 0xDB;
const CALL: u8 = 0xCD;
const JP: u8 = 0xC3;

fn has(bytes: &[u8], mark: &[u8]) -> bool {
    memmem::find(bytes, mark).is_some()
}

fn places<'a>(bytes: &'a [u8], mark: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    memmem::find_iter(bytes, mark)
}

/// Whether the marks come in this order, each soon after the one before. Two or three bytes alone turn up by chance.
fn has_run(bytes: &[u8], marks: &[&[u8]]) -> bool {
    const SOON: usize = 20;
    places(bytes, marks[0]).any(|mut at| {
        marks[1..].iter().all(|mark| {
            let next = memmem::find(&bytes[at + 1..bytes.len().min(at + SOON)], mark);
            next.inspect(|distance| at += 1 + distance).is_some()
        })
    })
}

/// Whether a BASIC program, as text or as tokens, has a CALL of this name.
pub fn has_statement(bytes: &[u8], name: &[u8]) -> bool {
    const CALL_TOKEN: u8 = 0xCA;
    (0..(bytes.len() + 1).saturating_sub(name.len())).any(|at| {
        bytes[at..at + name.len()].eq_ignore_ascii_case(name) && {
            let before = bytes[at.saturating_sub(8)..at].trim_ascii_end().to_ascii_uppercase();
            let is_short =
                before.strip_suffix(b"_").is_some_and(|rest| !rest.last().is_some_and(u8::is_ascii_alphabetic));
            is_short || before.ends_with(b"CALL") || before.ends_with(&[CALL_TOKEN])
        }
    })
}

fn of_code(bytes: &[u8]) -> AddOns {
    let writes_pair = |first: u8| has_run(bytes, &[&[OUT, first], &[OUT, first + 1]]);
    AddOns {
        scc: has(bytes, &[LD_A, 0x3F, STORE_A, 0x00, 0x90])
            || has(bytes, &[LD_HL, 0x00, 0x90, STORE_AT_HL, 0x3F])
            || has_run(bytes, &[&[LD_HL, 0x00, 0x90], &[0x1E, 0x3F]]),
        fm_pac: has_run(bytes, &[b"M", &[0xFE, 0x5F], b"i", &[0xFF, 0x5F]])
            || has_run(bytes, &[&[0xFE, 0x5F], b"M", b"i"]) && has(bytes, b"PAC2")
            || has(bytes, &[LD_HL, b'M', b'i', STORE_HL, 0xFE, 0x5F]),
        audio: writes_pair(0xC0) && (has(bytes, &[IN, 0xC0]) || places(bytes, &[OUT, 0xC1]).count() > 3),
        kanji: writes_pair(0xD8)
            || has_run(bytes, &[&[OUT, 0xD9], &[OUT, 0xD8]])
            || has(bytes, b"\xB3KANJI")
            || has(bytes, b"\xB3 KANJI"),
        ..AddOns::default()
    }
}

pub fn of_basic(bytes: &[u8]) -> AddOns {
    let kanji_basic = has_statement(bytes, b"KANJI");
    AddOns {
        dos_2: [&b"CHDIR"[..], b"MKDIR", b"CHDRV", b"RAMDISK"].iter().any(|name| has_statement(bytes, name)),
        kanji: kanji_basic || has_run(&bytes.to_ascii_uppercase(), &[b"PUT", b"KANJI"]),
        kanji_basic,
        ..AddOns::default()
    }
}

fn both(one: AddOns, other: AddOns) -> AddOns {
    AddOns {
        dos_2: one.dos_2 || other.dos_2,
        dos_2_files: one.dos_2_files || other.dos_2_files,
        scc: one.scc || other.scc,
        fm_pac: one.fm_pac || other.fm_pac,
        audio: one.audio || other.audio,
        kanji: one.kanji || other.kanji,
        kanji_basic: one.kanji_basic || other.kanji_basic,
    }
}

/// Whether a .COM file calls a function that only MSX-DOS 2 has, or speaks of it.
fn needs_dos_2(code: &[u8]) -> bool {
    let calls = places(code, &[CALL, 5, 0]).chain(places(code, &[JP, 5, 0]));
    let mut functions = calls.filter_map(|at| {
        (at.saturating_sub(12)..at).rev().find_map(|before| match code[before..at] {
            [LD_C, function, ..] | [LD_BC, function, _, ..] => Some(function),
            _ => None,
        })
    });
    let text = code.to_ascii_uppercase();
    functions.any(|function| (0x40..=0x70).contains(&function)) || has(&text, b"DOS2") || has(&text, b"DOS 2")
}

fn of_disk(fat: &Fat<&[u8]>) -> AddOns {
    let files: Vec<Entry> = fat.entries(ROOT).filter(Entry::is_file).take(256).collect();
    let read = |file: &Entry| if file.size <= 0x1_0000 { fat.read_all(file).unwrap_or_default() } else { Vec::new() };
    let mut found = AddOns { dos_2_files: survey::has_dos_2_files(fat), ..AddOns::default() };
    let (mut commands, mut scripts) = (Vec::new(), Vec::new());
    let (boot, starts_itself) = (survey::boot(fat), fat.find(ROOT, &AUTOEXEC_BAT).is_some());
    let is_started = starts_itself || fat.find(ROOT, &AUTOEXEC_BAS).is_some();
    // A disk that starts by itself may carry tools that it never runs.
    let is_never_run = |file: &Entry| {
        let stem = file.name.stem();
        let names_it = |other: &Entry| other.name != file.name && has(&read(other).to_ascii_uppercase(), stem);
        is_started && file.name != AUTOEXEC_BAS && (stem.is_empty() || !files.iter().any(names_it))
    };
    for file in &files {
        match survey::kind(fat, file) {
            Some(survey::Program::Basic) => {
                let mut own = of_basic(&read(file));
                own.dos_2 = own.dos_2 && !found.dos_2 && !is_never_run(file);
                found = both(found, own);
            }
            Some(survey::Program::Dos) if file.name.extension() == b"BAT" => {
                scripts.extend(read(file).to_ascii_uppercase())
            }
            Some(survey::Program::Dos) => commands.push(file),
            _ => {}
        }
    }
    // A disk with a DOS of its own runs its batch file too.
    if (boot == Boot::Dos && !survey::has_foreign_command(fat)) || (boot == Boot::Own && starts_itself) {
        commands.retain(|file| !starts_itself || (!file.name.stem().is_empty() && has(&scripts, file.name.stem())));
        found.dos_2 |= (found.dos_2_files && !survey::has_system_files(fat))
            || scripts.contains(&b'\\')
            || commands.into_iter().any(|file| needs_dos_2(&read(file)));
    }
    found
}

fn of_medium(medium: &Medium) -> AddOns {
    let bytes = &medium.bytes()[..medium.bytes().len().min(SEARCHED)];
    match medium.kind {
        Kind::Disk => both(of_code(bytes), disk::open(medium.bytes()).map(|fat| of_disk(&fat)).unwrap_or_default()),
        Kind::Tape => {
            let recorded: Vec<u8> = cas::demodulate(bytes).flat_map(|(_, block)| block).collect();
            of_code(&recorded)
        }
        Kind::Cartridge => of_code(bytes),
        _ => both(of_code(bytes), if medium.format == "bin" { AddOns::default() } else { of_basic(bytes) }),
    }
}

/// A turbo R's program switches its CPU. One that also runs elsewhere first reads which model it is on.
fn needs_turbo_r(code: &[u8]) -> bool {
    let switches = [[LD_A, 0x81], [LD_A, 0x82]].iter().any(|mode| {
        has(code, &[&mode[..], &[CALL, 0x80, 0x01]].concat()) || has_run(code, &[mode, &[0xDD, LD_HL, 0x80, 0x01]])
    });
    switches && !has(code, &[0x3A, 0x2D, 0x00]) && !has(code, &[LD_HL, 0x2D, 0x00]) && !has(code, &[0x3A, 0x80, 0x01])
}

/// Notes in a plan what its media use.
pub fn survey(plan: &mut Plan) {
    let shelf = &plan.shelf;
    for medium in shelf.program.iter().chain(shelf.cartridges.iter().flatten()).chain(&shelf.removable) {
        plan.found.add_ons = both(plan.found.add_ons, of_medium(medium));
        if plan.notice.is_none() && needs_turbo_r(&medium.bytes()[..medium.bytes().len().min(SEARCHED)]) {
            plan.notice = Some("This program seems to need an MSX turbo R, which Quartet does not have.".into());
        }
    }
    if plan.found.add_ons.kanji_basic {
        plan.found.japanese = Some(true);
    }
}

/// Plugs in the cartridge beside the game, if the player has asked for that.
pub fn plug_second_cartridge(plan: &mut Plan, file: &File) {
    if file.settings.get(SECOND_SLOT) != "file" {
        return;
    }
    let second = file.beside.and_then(|volume| {
        let name = volume.list("").into_iter().find(|entry| entry.name.eq_ignore_ascii_case(SECOND_CARTRIDGE))?.name;
        let bytes = volume.open(&name).ok()?.head(LARGEST_SECOND).ok().filter(|bytes| !bytes.is_empty())?;
        cartridge::examine(&File { name: &name, extension: "rom", bytes: &bytes, ..*file })?.outcome.ok()
    });
    match second {
        Some(Plan { shelf, found, .. }) => {
            [plan.shelf.cartridges[1], _] = shelf.cartridges;
            plan.found.mappers[1] = found.mappers[0];
        }
        None => {
            plan.notice =
                Some(format!("The second slot is empty: no cartridge {SECOND_CARTRIDGE} lies beside the game."))
        }
    }
}
