//! Which files are the Plus/4's. Its formats are shared with Commodore's other machines, whose programs are refused.

use super::claim::{self, Detector, Evidence, File, widen};
use super::{beside, listing};
use crate::machine::plus4::basic::tokens::{self, POKE, SYS};
use crate::machine::plus4::{self, config};
use crate::media::cbm::cartridge::{self, Cartridge, ROM_SIZE};
use crate::media::cbm::disk::{Disk, Fault, Format, PRG};
use crate::media::cbm::program::{self, Program};
use crate::media::cbm::tape::{self, Block, Header};
use crate::media::cbm::{g64, petscii};
use crate::media::pool::Pool;
use crate::media::{Kind, Medium, Refusal, contents, signal};

type Claim = claim::Claim<config::Partial>;
type Plan = claim::Plan<config::Partial>;

pub static DETECTOR: Detector = Detector {
    system: &plus4::SYSTEM,
    extensions: &["prg", "p00", "t64", "d64", "g64", "d71", "d81", "tap", "wav", "crt", "bin", "bas"],
    folder_words: &["plus4", "c16", "c116", "c264", "commodore", "cplus4"],
    examine: |file| widen(examine(file)),
    examine_recording: Some(|file| widen(examine_recording(file))),
    refine: None,
    examine_volume: None,
};

const BASIC_START: u16 = 0x1001;
const FOREIGN_CARTRIDGES: [(&[u8], &str); 4] = [
    (b"C64 CARTRIDGE", "C64"),
    (b"VIC20 CARTRIDGE", "VIC-20"),
    (b"C128 CARTRIDGE", "C128"),
    (b"CBM2 CARTRIDGE", "CBM-II"),
];

fn examine(file: &File) -> Option<Claim> {
    let mut claim = by_signature(file).map(|outcome| Claim { evidence: Evidence::Signature, outcome });
    claim = claim.or_else(|| by_contents(file));
    if let Some(Claim { outcome: Ok(plan), .. }) = &mut claim
        && file.name.to_ascii_lowercase().contains("(ntsc)")
    {
        plan.found.ntsc = true;
    }
    claim
}

fn by_signature(file: &File) -> Option<Result<Plan, Refusal>> {
    let bytes = file.bytes;
    if let Some((_, machine)) = FOREIGN_CARTRIDGES.iter().find(|(signature, _)| bytes.starts_with(signature)) {
        return Some(Err(foreign(machine, "cartridge")));
    }
    Some(match bytes.get(4..9) {
        Some(b"\xC3\xC2\xCD80") => Err(foreign("C64", "cartridge")),
        Some(b"A0\xC3\xC2\xCD") => Err(foreign("VIC-20", "cartridge")),
        _ if bytes.starts_with(cartridge::SIGNATURE) => plan_cartridge(file, "crt"),
        _ if bytes.starts_with(g64::SIGNATURE) => g64::check(bytes).and_then(|()| {
            plan_disk(file, &Disk { format: Format::G64, image: bytes, id: 0, pool: &mut Pool::default() })
        }),
        _ if cartridge::is_marked(bytes) && !["prg", "d64", "d71", "d81"].contains(&file.extension) => {
            plan_cartridge(file, "bin")
        }
        _ if bytes.starts_with(tape::SIGNATURE) || bytes.starts_with(b"C64-TAPE-RAW") => plan_tap(file),
        _ if program::is_t64(bytes) => plan_t64(file),
        _ => plan_program(file, program::unwrap_p00(bytes)?),
    })
}

fn by_contents(file: &File) -> Option<Claim> {
    let claim = |evidence, outcome| Some(Claim { evidence, outcome });
    let is_disk = ["d64", "d71", "d81"].contains(&file.extension);
    let unpadded = if file.extension == "d64" { Format::unpadded_d64_size(file.bytes.len()) } else { None };
    let image = &file.bytes[..unpadded.unwrap_or(file.bytes.len())];
    if let Some(format) = Format::of_size(image.len()) {
        let disk = Disk { format, image, id: 0, pool: &mut Pool::default() };
        if is_disk || disk.read(format.header()).is_ok_and(|header| header[0] == format.header().track) {
            return claim(Evidence::Structure(1), plan_disk(file, &disk));
        }
    }
    if let Some((listing, evidence)) = listing::examine(file, plus4::SYSTEM.id) {
        let medium = |bytes| Medium::new(Kind::Listing, "prg", file.name, bytes);
        return claim(
            evidence,
            tokens::program_file(&listing).map(|bytes| {
                let mut plan = Plan::new(medium(bytes), "a BASIC 3.5 listing");
                plan.shelf.volume = file.beside.cloned();
                add_files_beside(file, &mut plan);
                plan
            }),
        );
    }
    if is_kernal(file.bytes) {
        let plan = Plan::new(file.medium(Kind::Cartridge, config::KERNAL_FORMAT), "a ROM with its own reset vector");
        return Evidence::Structure(1).plan(plan);
    }
    if Program::parse(file.bytes).is_some_and(|program| program.is_basic() && program.address as u8 == 1) {
        return claim(Evidence::Structure(1), plan_program(file, file.bytes));
    }
    let damaged = |cause| Evidence::Extension.refuse(Refusal::damaged(cause));
    match file.extension {
        "prg" => claim(Evidence::Extension, plan_program(file, file.bytes)),
        "p00" | "t64" | "g64" | "tap" | "crt" => {
            damaged(format!("it does not begin as a Commodore .{} file does", file.extension))
        }
        _ if is_disk => damaged(format!("{} bytes is not the size of a .{} image", file.bytes.len(), file.extension)),
        _ => None,
    }
}

fn examine_recording(file: &File) -> Option<Claim> {
    let blocks = tape::read_blocks(file.bytes);
    let read = blocks.iter().map(|block| block.bytes.len() as u32).sum();
    let outcome = plan_tape(file, file.medium(Kind::Tape, signal::FORMAT), &blocks);
    blocks
        .iter()
        .any(|block| Header::parse(&block.bytes).is_some())
        .then_some(Claim { evidence: Evidence::Structure(read), outcome })
}

fn foreign(machine: &str, what: &str) -> Refusal {
    Refusal::new(format!("it is a Commodore {machine} {what}, not one for the Plus/4"), format!("use a {machine} core"))
}

/// Each machine's BASIC starts at its own address. The unexpanded VIC-20's is ours, so there its chips give it away.
fn foreign_machine(program: Program) -> Option<&'static str> {
    let numbers = |token| program.lines().flat_map(move |(_, text)| tokens::numbers_after(text, token));
    let uses = |registers: std::ops::Range<u16>| {
        let stores = program.bytes.windows(3).filter(|code| (0x8C..=0x8E).contains(&code[0]));
        let stored = stores.map(|code| u16::from_le_bytes([code[1], code[2]]));
        2 * numbers(POKE).filter(|to| registers.contains(to)).count()
            + stored.filter(|to| registers.contains(to)).count()
    };
    // Some programs are made to start on several machines, and some cover the screen on their way up to ours.
    let also_ours = program.from(BASIC_START).is_some_and(|basic| {
        basic.is_basic() && basic.lines().any(|(_, text)| tokens::numbers_after(text, SYS).next().is_some())
    });
    match program.address {
        _ if !program.is_basic() => None,
        BASIC_START => {
            (uses(0x9000..0x9010) >= 2 && uses(0xFF00..0xFF40) == 0 && program.end() <= 0x2000).then_some("VIC-20")
        }
        _ if also_ours => None,
        0x0401 => Some("PET or VIC-20"),
        0x0801 => Some("C64"),
        0x1201 => Some("VIC-20"),
        0x1C01 => Some("C128"),
        _ => None,
    }
}

fn plan_program(file: &File, bytes: &[u8]) -> Result<Plan, Refusal> {
    let program = Program::parse(bytes).ok_or_else(|| Refusal::damaged("it is too short to be a program"))?;
    if let Some(machine) = foreign_machine(program) {
        return Err(foreign(machine, "program"));
    }
    if program.end() > 0x10000 {
        return Err(Refusal::damaged(format!("it does not fit in memory from ${:04X}", program.address)));
    }
    if file.settings.get(config::MODEL) == "c16" && program.end() > 0x4000 && program.bytes.len() > 0x3000 {
        return Err(Refusal::new("it does not fit in the C16's 16K", format!("set {} to auto", config::MODEL)));
    }
    let reason = format!("a Commodore program for ${:04X}", program.address);
    let mut plan = Plan::new(Medium::new(Kind::Program, "prg", file.name, bytes), reason);
    plan.shelf.volume = file.beside.cloned();
    add_files_beside(file, &mut plan);
    Ok(plan)
}

/// A program that names data files in its folder gets a disk with them. LOAD finds other programs there without one.
fn add_files_beside(file: &File, plan: &mut Plan) {
    let Some(program) = &plan.shelf.program else { return };
    let files = beside::named_files(file, program.bytes(), &["prg", "seq", "usr"]);
    if files.iter().any(|(name, _)| !name.ends_with(".prg")) {
        plan.shelf.add(Medium::new(Kind::Disk, "d64", "Files beside the program", contents::commodore_disk(&files)));
        plan.shelf.insert(0);
    }
}

fn plan_cartridge(file: &File, format: &'static str) -> Result<Plan, Refusal> {
    Cartridge::parse(file.bytes)?;
    Ok(Plan::new(file.medium(Kind::Cartridge, format), "a Plus/4 cartridge"))
}

/// A whole high ROM whose reset vector leads into it, and that sets up TED.
fn is_kernal(rom: &[u8]) -> bool {
    let ted_stores = rom.windows(3).filter(|code| matches!(code, [0x8C..=0x8E | 0x9D, 0x00..0x40, 0xFF])).count();
    rom.len() == ROM_SIZE && rom[0x3FFD] >= 0xC0 && ted_stores >= 2 && !rom.starts_with(b"AB")
}

/// Starts the first of the programs that is ours, or offers them all.
fn offer<'a>(file: &File, mut plan: Plan, what: &str, programs: &[(&'a [u8], Program<'a>)]) -> Result<Plan, Refusal> {
    let machines: Vec<_> = programs.iter().map(|&(_, program)| foreign_machine(program)).collect();
    let is_certainly_ours = |index: usize| machines[index].is_none() && programs[index].1.is_basic();
    let first = match machines.first() {
        Some(Some(machine)) => {
            (0..programs.len()).find(|&index| is_certainly_ours(index)).ok_or_else(|| foreign(machine, what))?
        }
        Some(None) => 0,
        None => {
            plan.notice = Some(format!("The {what} has no program to start."));
            return Ok(plan);
        }
    };
    let count = if file.settings.enabled(config::MENU) { programs.len() } else { 1 };
    let ours = (first..programs.len()).filter(|&index| machines[index].is_none()).take(count);
    plan.programs = ours.map(|index| petscii::to_string(programs[index].0).trim_end().into()).collect();
    Ok(plan)
}

fn plan_disk(file: &File, disk: &Disk) -> Result<Plan, Refusal> {
    let entries: Vec<_> = disk.slots().filter(|entry| entry.kind() == PRG && entry.is_closed()).collect();
    let wanted = |index: usize| index < 16 || file.settings.enabled(config::MENU);
    let files: Vec<_> =
        (0..entries.len()).take_while(|&index| wanted(index)).map(|index| disk.contents(&entries[index])).collect();
    let mut plan =
        Plan::new(Medium::new(Kind::Disk, disk.format.extension(), file.name, disk.image), "a Commodore disk");
    if let Some(Err(Fault::NoSuchSector(place) | Fault::Unreadable(_, place))) = files.first() {
        let (name, track, sector) = (petscii::to_string(entries[0].name()), place.track, place.sector);
        plan.notice =
            Some(format!("The disk is damaged: \"{name}\" breaks off or loops at track {track}, sector {sector}."));
        return Ok(plan);
    }
    let programs = entries
        .iter()
        .zip(&files)
        .filter_map(|(entry, file)| Some((entry.name(), Program::parse(file.as_ref().ok()?)?)));
    offer(file, plan, "disk", &programs.collect::<Vec<_>>())
}

fn plan_t64(file: &File) -> Result<Plan, Refusal> {
    let plan = Plan::new(file.medium(Kind::Tape, "t64"), "a Commodore tape archive");
    offer(file, plan, "tape", &program::unwrap_t64(file.bytes)?)
}

fn plan_tap(file: &File) -> Result<Plan, Refusal> {
    match file.bytes.get(13).filter(|_| !file.bytes.starts_with(tape::SIGNATURE)) {
        Some(1) => return Err(foreign("VIC-20", "tape")),
        Some(2) | None => {}
        Some(_) => return Err(foreign("C64", "tape")),
    }
    let signal = tape::signal_of_tap(file.bytes)?;
    let blocks = tape::read_blocks(&signal);
    let mut plan = plan_tape(file, Medium::new(Kind::Tape, signal::FORMAT, file.name, signal), &blocks)?;
    plan.found.ntsc = tape::is_ntsc_tap(file.bytes);
    Ok(plan)
}

fn plan_tape(file: &File, medium: Medium, blocks: &[Block]) -> Result<Plan, Refusal> {
    let programs = blocks.windows(2).filter_map(|pair| {
        let header = Header::parse(&pair[0].bytes).filter(|header| header.is_program())?;
        Some((header.name(), Program { address: header.start(), bytes: &pair[1].bytes }))
    });
    let mut plan = offer(file, Plan::new(medium, "a Plus/4 tape"), "tape", &programs.collect::<Vec<_>>())?;
    if let Some(block) = blocks.iter().find(|block| !block.intact) {
        plan.notice = Some(format!("The tape has a read error before {}.", block.end.clock()));
    }
    Ok(plan)
}
