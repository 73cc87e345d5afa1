//! Disk images. Several Japanese computers share the formats, so the boot sector has to say whose a disk is.

use super::{Claim, Plan};
use crate::content::claim::{Evidence, File};
use crate::machine::fm7::autostart::{self, Boot};
use crate::machine::fm7::charset;
use crate::media::fm7::d77;
use crate::media::fm7::file_system::FileSystem;
use crate::media::shelf::Drive;
use crate::media::{Kind, Medium, Refusal};

pub fn examine(file: &File) -> Option<Claim> {
    let (evidence, disks) = match file.extension {
        _ if d77::has_header(file.bytes) => (Evidence::Structure(1), images(file)),
        "d77" | "d88" | "2d" if file.bytes.len() == d77::PLAIN_SIZE => {
            (Evidence::Structure(1), Ok(vec![file.medium(Kind::Disk, d77::PLAIN_FORMAT)]))
        }
        "d77" | "d88" => (Evidence::Extension, images(file)),
        "2d" => (Evidence::Extension, short_dump(file)),
        _ => return None,
    };
    Some(Claim { evidence, outcome: disks.and_then(|disks| plan(disks, file.extension == "d77")) })
}

fn images(file: &File) -> Result<Vec<Medium>, Refusal> {
    let images = d77::split(file.bytes)?;
    if !d77::is_2d(images[0]) {
        let cause = "it is a 2DD or 2HD disk, for a later FM77AV or another computer";
        return Err(Refusal::new(cause, "the FM-7 takes 2D disks: use an emulator of that computer"));
    }
    let label = |number: usize, image| match charset::decode(d77::title(image)) {
        _ if images.len() == 1 => file.name.into(),
        title => format!("{} ({number}) {title}", file.name).trim_end().to_owned(),
    };
    Ok((1..).zip(&images).map(|(n, &image)| Medium::new(Kind::Disk, d77::FORMAT, &label(n, image), image)).collect())
}

/// A dump may leave out the unused tracks at the end.
fn short_dump(file: &File) -> Result<Vec<Medium>, Refusal> {
    let size = file.bytes.len();
    if size > d77::PLAIN_SIZE * 21 / 20 || !size.is_multiple_of(d77::SECTOR_SIZE) {
        return Err(Refusal::damaged(format!("it has {size} bytes, and a 2D disk has {}", d77::PLAIN_SIZE)));
    }
    Ok(vec![file.medium(Kind::Disk, d77::PLAIN_FORMAT)])
}

fn plan(disks: Vec<Medium>, named_for_the_fm7: bool) -> Result<Plan, Refusal> {
    let mut plan = Plan::default();
    for disk in disks {
        plan.shelf.add(disk);
    }
    plan.shelf.insert(0);
    let first = &plan.shelf.removable[0];
    let floppy = d77::layout(first.format, first.bytes());
    if floppy.tracks.iter().all(Vec::is_empty) {
        return Err(Refusal::damaged("no sector of the disk can be read"));
    }
    let disk = FileSystem { floppy: &floppy, shelf: &mut plan.shelf, drive: Drive::A };
    let (boot, programs) = (Boot::of(&disk), autostart::programs(&disk));
    plan.reason = match boot {
        Boot::Foreign if !named_for_the_fm7 => {
            let cause = "its boot sector is for another computer, such as a PC-88, a PC-98 or an X1";
            return Err(Refusal::new(cause, "use an emulator of that computer, or if it is the FM-7's, call it .d77"));
        }
        Boot::Own { dos: true } => {
            plan.found.dos_mode = true;
            "2D disk with a boot sector for DOS mode"
        }
        Boot::Own { dos: false } | Boot::Foreign => "2D disk with its own boot sector",
        Boot::DiskBasic => "F-BASIC system disk",
        Boot::Files => "F-BASIC disk without system tracks",
        Boot::Nothing => {
            plan.notice = Some("This disk has neither a boot sector nor F-BASIC files.".into());
            "2D data disk"
        }
    }
    .into();
    if matches!(boot, Boot::DiskBasic | Boot::Files) {
        plan.programs = programs.iter().map(|label| charset::decode(label.trimmed_name())).collect();
    }
    Ok(plan)
}
