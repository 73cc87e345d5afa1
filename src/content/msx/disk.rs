//! Disk images, which are bare sectors, and the single files that need a disk around them.

use super::needs::Needs;
use super::{Claim, Plan};
use crate::content::claim::{Evidence, File};
use crate::machine::msx::autostart::title;
use crate::machine::msx::config::Model;
use crate::machine::msx::disk::survey::{self, AUTOEXEC_BAS, AUTOEXEC_BAT, Boot, Program};
use crate::machine::msx::disk::{self, DOUBLE_SIDED, SECTOR_SIZE};
use crate::machine::settings::MACHINE;
use crate::media::fat::{Attributes, Entry, Fat, Name, ROOT, Stamp};
use crate::media::{Kind, Medium, Refusal, dmk};

pub const EXTENSIONS: [&str; 3] = ["dsk", "di1", "di2"];
/// 82 tracks of 10 sectors on both sides, the most that a drive can reach.
const LARGEST: usize = 82 * 10 * 2 * SECTOR_SIZE;
const SINGLE_SIDED: usize = 80 * 9 * SECTOR_SIZE;

pub fn examine(file: &File) -> Option<Claim> {
    let Some(plain) = dmk::decode(file.bytes) else { return examine_sectors(file) };
    let mut claim = examine_sectors(&File { extension: "dsk", bytes: &plain.image, ..*file })?;
    if let (Ok(plan), true) = (&mut claim.outcome, plain.is_irregular) {
        plan.notice = Some("The disk has irregular sectors, which are left out. A copy protection may notice.".into());
    }
    Some(claim)
}

fn examine_sectors(file: &File) -> Option<Claim> {
    let (bytes, named) = (file.bytes, EXTENSIONS.contains(&file.extension));
    let fat = disk::open(bytes).filter(|fat| fat.geometry.size() <= LARGEST);
    let sector = bytes.first_chunk::<SECTOR_SIZE>();
    // A PC's boot sector has a signature, and zeros where the MSX's code begins.
    let bootable = sector.is_some_and(|sector| survey::has_boot_code(sector) && !sector.ends_with(&[0x55, 0xAA]));
    let has_basic = fat.as_ref().is_some_and(|fat| {
        fat.find(ROOT, &AUTOEXEC_BAS).is_some()
            || fat.entries(ROOT).any(|file| survey::kind(fat, &file) == Some(Program::Binary))
    });
    let standard_size = [SINGLE_SIDED, 2 * SINGLE_SIDED].contains(&bytes.len());
    let evidence = match fat {
        Some(_) if has_basic || (bootable && (named || standard_size)) => Evidence::Structure(1000),
        _ if named && (fat.is_some() || standard_size) => Evidence::Structure(1),
        _ if named => {
            let cause =
                format!("it has neither the size ({} bytes) nor the layout of a 360K or 720K MSX disk", bytes.len());
            return Evidence::Extension.refuse(Refusal::new(cause, "check that it is a whole disk image"));
        }
        _ => return None,
    };
    if bytes.len() > LARGEST {
        return evidence.refuse(Refusal::damaged("it is larger than any MSX floppy disk"));
    }
    let Some(fat) = fat else {
        return match bootable {
            true => {
                let plan = Plan::new(file.medium(Kind::Disk, "dsk"), "MSX boot sector");
                evidence.plan(Needs::of_code(bytes).at_least(Model::Msx2).apply(plan))
            }
            // So it is with the later disks of a set.
            false if file.settings.get(MACHINE) == "msx" => {
                evidence.plan(Plan::new(file.medium(Kind::Disk, "dsk"), "MSX disk of bare data"))
            }
            false => evidence.refuse(Refusal::damaged("the disk has neither a file system nor a boot sector")),
        };
    };
    if bytes.len() < fat.geometry.data_offset() {
        return evidence.refuse(Refusal::damaged("the disk image is cut short, before the end of its directory"));
    }
    // Some tools leave a disk's unused end out. A single-sided game may also claim a second side that it never uses.
    let mut image = bytes.to_vec();
    if !standard_size {
        image.resize(fat.geometry.size().max(bytes.len().next_multiple_of(SECTOR_SIZE)), 0);
    }
    let plan = plan(&fat, Medium::new(Kind::Disk, "dsk", file.name, image));
    evidence.plan(Plan { notice: damage(&fat, bytes.len()), ..plan })
}

pub fn plan(fat: &Fat<&[u8]>, medium: Medium) -> Plan {
    let has = |name: &Name| fat.find(ROOT, name).is_some();
    let boot = survey::boot(fat);
    let automatic = match boot {
        Boot::Own => Some("its own boot sector"),
        Boot::Dos if survey::has_foreign_command(fat) => Some("its own COMMAND.COM"),
        Boot::Dos => has(&AUTOEXEC_BAT).then_some("AUTOEXEC.BAT"),
        Boot::Basic => has(&AUTOEXEC_BAS).then_some("AUTOEXEC.BAS"),
    };
    let programs = if automatic.is_some() { Vec::new() } else { survey::programs(fat) };
    let mut programs: Vec<_> = programs.iter().map(|file| title(&file.name)).collect();
    if programs.first() == Some(&title(&AUTOEXEC_BAS)) {
        programs.truncate(1);
    }
    let reason =
        automatic.map_or("MSX disk that starts nothing by itself".into(), |how| format!("MSX disk, started by {how}"));
    let mut plan = needs(fat, boot).apply(Plan { programs, ..Plan::new(medium, reason) });
    plan.found.two_drives = boot == Boot::Basic && survey::wants_two_drives(fat);
    plan.found.lacks_dos = boot == Boot::Dos && !survey::has_system_files(fat);
    plan.found.is_from_a_pc = survey::has_pc_boot_sector(fat) || survey::has_unix_listing(fat);
    plan
}

/// What the disk's programs show. Most machine code on disk was written for the MSX2, and is often packed or kept in
/// bare sectors, so it gets an MSX1 only if there is little of it and that little is plainly for one, or if it is a
/// collection of such programs.
fn needs(fat: &Fat<&[u8]>, boot: Boot) -> Needs {
    const SMALL: usize = 96 << 10;
    const COLLECTION: usize = 3;
    const SYSTEM_FILES: [&[u8]; 4] = [b"COMMAND", b"MSXDOS", b"XBASIC", b"KUN"];
    let is_system = |file: &Entry| SYSTEM_FILES.iter().any(|name| file.name.stem().starts_with(name));
    let files = fat.entries(ROOT).filter(|file| file.is_file() && !is_system(file)).take(256);
    /// `CALL PHYDIO`.
    const READS_SECTORS: [u8; 3] = [0xCD, 0x44, 0x01];
    let (mut needs, mut size, mut reads_sectors) = (Needs::default(), 0, false);
    let mut plain_commands = 0;
    for (file, bytes) in files.map_while(|file| fat.read_all(&file).ok().map(|bytes| (file, bytes))) {
        size += bytes.len();
        reads_sectors |= bytes.windows(READS_SECTORS.len()).any(|code| code == READS_SECTORS);
        let own = Needs::of_file(&bytes);
        plain_commands += usize::from(file.name.extension() == b"COM" && own.model == Some(Model::Msx1));
        needs = needs.and(own);
        if size > LARGEST {
            break;
        }
    }
    let shows_msx1 = needs.model.is_some() && (size <= SMALL || plain_commands >= COLLECTION);
    let is_only_a_loader = reads_sectors && size <= SMALL;
    if !is_only_a_loader && (boot == Boot::Basic || shows_msx1) { needs } else { needs.at_least(Model::Msx2) }
}

/// Games with a loader of their own often fill their directory with nonsense, which is no damage.
fn damage(fat: &Fat<&[u8]>, length: usize) -> Option<String> {
    if survey::boot(fat) == Boot::Own {
        return None;
    }
    let mut files = fat.entries(ROOT).filter(Entry::is_file);
    let file = files.find(|file| !fat.is_sound(file) || fat.extent(file) > length)?;
    let why = if fat.is_sound(&file) { "the image is cut short" } else { "the file allocation table is damaged" };
    Some(format!("{} cannot be read whole: {why}", title(&file.name)))
}

/// A disk with the files that lie beside `file`, as many as fit, for a program that loads its other parts by name.
pub fn beside(file: &File) -> Medium {
    let mut fat = Fat { image: disk::blank_image(DOUBLE_SIDED), geometry: DOUBLE_SIDED };
    add(&mut fat, file.name, file.bytes);
    // Only files that something on the disk names are taken, so the disk is the same whatever else the folder holds.
    if let Some(volume) = file.beside {
        let mut waiting = volume.list("");
        waiting.retain(|entry| !entry.is_folder && entry.name != file.name && entry.size < DOUBLE_SIDED.size() as u64);
        waiting.retain(|entry| !is_companion(&entry.name));
        let mut naming = vec![file.bytes.to_ascii_uppercase()];
        while let Some(text) = naming.pop() {
            let is_named = |name: &str| {
                let stem = name.split('.').next().unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
                let stem = stem.to_ascii_uppercase().into_bytes();
                let stem = &stem[..stem.len().min(8)];
                !stem.is_empty()
                    && text
                        .windows(stem.len() + 1)
                        .any(|found| found[1..] == *stem && !found[0].is_ascii_alphanumeric())
            };
            for entry in waiting.extract_if(.., |entry| is_named(&entry.name)) {
                if let Ok(bytes) = volume.open(&entry.name).and_then(|source| source.head(DOUBLE_SIDED.size()))
                    && let Some(added) = add(&mut fat, &entry.name, &bytes)
                    && survey::kind(&fat, &added).is_some()
                {
                    naming.push(bytes.to_ascii_uppercase());
                }
            }
        }
    }
    Medium::new(Kind::Disk, "dsk", file.name, fat.image)
}

/// What frontends and scripts put beside a game under its name. On its disk, they would part the game from its saves.
fn is_companion(name: &str) -> bool {
    let extension = crate::media::text::extension(name);
    let kind = extension.trim_end_matches(|c: char| c.is_ascii_digit());
    ["keys", "expected", "status", "png", "srm", "state", "auto"].contains(&kind)
}

fn add(fat: &mut Fat<Vec<u8>>, name: &str, bytes: &[u8]) -> Option<Entry> {
    let name = short_name(name);
    let fits = fat.find(ROOT, &name).is_none() && bytes.len() <= fat.free_clusters() * fat.geometry.cluster_size();
    let mut entry = fits.then(|| fat.create(ROOT, name, Attributes::empty(), Stamp::default()).ok())??;
    fat.write(&mut entry, 0, bytes).ok().map(|()| entry)
}

/// The entry in the menu of programs for the file that [`beside`] was given.
pub fn title_of(file: &File) -> String {
    title(&short_name(file.name))
}

/// What a host file is called on the disk.
pub fn short_name(name: &str) -> Name {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let plain = |part: &str| part.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_$&#@!%'()".contains(c), "_");
    Name::parse(format!("{}.{}", plain(stem), plain(extension)).as_bytes()).unwrap_or(Name(*b"PROGRAM    "))
}

/// A plan that starts `file` from a disk made for it.
fn plan_alone(file: &File, reason: &str) -> Plan {
    let mut plan = Plan { programs: vec![title(&short_name(file.name))], ..Plan::new(beside(file), reason) };
    plan.shelf.program = Some(file.medium(Kind::Program, "bin"));
    plan
}

/// A `BSAVE`d program on its own: its header gives its first and last address and where it starts.
pub fn examine_binary(file: &File) -> Option<Claim> {
    let [0xFE, header @ ..] = *file.bytes.first_chunk::<7>()? else { return None };
    let [first, last, start] = [0, 2, 4].map(|at| usize::from(u16::from_le_bytes([header[at], header[at + 1]])));
    let padding = (file.bytes.len() + first).checked_sub(7 + last);
    if first < 0x8000 || !(first..=last).contains(&start) || padding.is_none_or(|padding| padding > 1024) {
        return None;
    }
    Evidence::Structure(1000).plan(Needs::of_code(file.bytes).apply(plan_alone(file, "MSX BLOAD header")))
}

/// An MSX-DOS program on its own. A PC's has the same extension, so the calls that it makes decide.
pub fn examine_command(file: &File) -> Option<Claim> {
    const LARGEST: usize = 0xDB00;
    if file.extension != "com" || file.bytes.len() > LARGEST {
        return None;
    }
    let (evidence, reason) = if calls_msx_dos(file.bytes) {
        (Evidence::Signature, "calls to MSX-DOS")
    } else {
        (Evidence::Extension, "taken for an MSX-DOS program")
    };
    let needs = Needs::of_code(file.bytes);
    let needs = needs.at_least(needs.model.unwrap_or(Model::Msx2));
    let mut plan = needs.apply(plan_alone(file, reason));
    plan.found.lacks_dos = true;
    evidence.plan(plan)
}

/// Any three bytes turn up by chance in a packed program, so a call counts only after the `LD C,n` that picks its
/// function, or the `LD IX,nn` that names a BIOS routine.
pub fn calls_msx_dos(code: &[u8]) -> bool {
    let is_call = |at: usize| {
        let before = &code[at.saturating_sub(12)..at];
        match code[at..] {
            [0xCD | 0xC3, 0x05, 0x00, ..] => before.windows(2).any(|load| matches!(load, [0x0E, ..0x70])),
            [0xCD | 0xC3, 0x1C, 0x00, ..] => before.windows(4).any(|load| matches!(load, [0xDD, 0x21, _, 0 | 1])),
            _ => false,
        }
    };
    let z80_calls = (0..code.len()).filter(|&at| is_call(at)).count();
    // MOV AH,n and then INT 21h, 10h or 16h.
    let pc_calls = code.windows(4).filter(|call| matches!(call, [0xB4, _, 0xCD, 0x21 | 0x10 | 0x16])).count();
    z80_calls > pc_calls
}
