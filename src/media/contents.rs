//! The files on a disk image, and disks made to hold given files.

use super::cbm::{disk as cbm, petscii};
use super::fat::{Attributes, Fat, Geometry, ROOT};
use super::fm7::file_system::{self, FileSystem};
use super::fm7::{Label, d77};
use super::pool::Pool;
use super::shelf::{Drive, Shelf};
use super::source::join;
use super::{Kind, Medium};

/// A path and its contents.
pub type File = (String, Vec<u8>);

/// Bounds the search of a disk whose folders run in a circle.
const MOST_FOLDERS: usize = 256;
const END_OF_TEXT: u8 = 0x1A;
const ROOM: usize = 1 << 20;

/// `None` unless the image has a file system.
pub fn files(format: &'static str, image: &[u8]) -> Option<Vec<File>> {
    match format {
        "dsk" | "img" => fat_files(image),
        "d64" | "d71" | "d81" => commodore_files(image),
        d77::FORMAT | d77::PLAIN_FORMAT => fm7_files(format, image),
        _ => None,
    }
}

fn fat_files(image: &[u8]) -> Option<Vec<File>> {
    let fat = Fat::open(image, |media| Some(Geometry::floppy(media, 80, 1 + u16::from(media & 1), 9)))?;
    let (mut files, mut folders) = (Vec::new(), vec![(String::new(), ROOT)]);
    for next in 0..MOST_FOLDERS {
        let Some((folder, cluster)) = folders.get(next).cloned() else { break };
        for entry in fat.entries(cluster).filter(|entry| entry.name.0[0] != b'.') {
            let path = join(&folder, &entry.name.text().map(char::from).collect::<String>().replace('/', "_"));
            if entry.is_file() {
                files.extend(fat.read_all(&entry).ok().map(|bytes| (path, bytes)));
            } else if entry.attributes.contains(Attributes::FOLDER) {
                folders.push((path, entry.cluster));
            }
        }
    }
    Some(files)
}

fn commodore_files(image: &[u8]) -> Option<Vec<File>> {
    let disk = cbm::Disk { format: cbm::Format::of_size(image.len())?, image, id: 0, pool: &mut Pool::default() };
    let file =
        |entry: cbm::Entry| Some((petscii::to_string(entry.name()).replace('/', "_"), disk.contents(&entry).ok()?));
    Some(disk.slots().filter(|entry| entry.is_used()).filter_map(file).collect())
}

fn fm7_files(format: &'static str, image: &[u8]) -> Option<Vec<File>> {
    let (floppy, mut shelf) = (d77::layout(format, image), holding(format, image));
    let disk = FileSystem { floppy: &floppy, shelf: &mut shelf, drive: Drive::A };
    let mut files = Vec::new();
    for entry in disk.entries() {
        let mut bytes: Vec<u8> = (0..).map_while(|n| disk.read(&entry, n).ok().flatten()).flatten().collect();
        if entry.label.ascii && !entry.random_access {
            bytes.truncate(bytes.iter().position(|&byte| byte == END_OF_TEXT).unwrap_or(bytes.len()));
        }
        let name: String = entry.label.trimmed_name().iter().map(|&code| char::from(code)).collect();
        files.push((name.replace('/', "_"), bytes));
    }
    disk.is_formatted().then_some(files)
}

fn holding(format: &'static str, image: &[u8]) -> Shelf {
    let mut shelf = Shelf::default();
    shelf.pool = Pool::new(ROOM);
    shelf.add(Medium::new(Kind::Disk, format, "", image));
    shelf.insert(0);
    shelf
}

/// A .d64 with as many of the files as fit. An extension that names a file's type is no part of its name.
pub fn commodore_disk(files: &[File]) -> Vec<u8> {
    let format = cbm::Format::D64 { tracks: 35 };
    let (mut image, mut pool) = (cbm::Disk::blank(format, b"FILES"), Pool::new(ROOM));
    let mut disk = cbm::Disk { format, image: &image, id: 0, pool: &mut pool };
    for (name, bytes) in files {
        let name = name.to_ascii_uppercase();
        let typed = [(".PRG", cbm::PRG), (".SEQ", cbm::SEQ), (".USR", cbm::USR)];
        let (name, kind) =
            typed.iter().find_map(|&(end, kind)| Some((name.strip_suffix(end)?, kind))).unwrap_or((&name, cbm::SEQ));
        let name: Vec<u8> = name.chars().filter_map(petscii::from_char).take(cbm::NAME_LENGTH).collect();
        add_commodore_file(&mut disk, &name, kind, bytes).ok();
    }
    pool.patch(0, 0, &mut image);
    image
}

fn add_commodore_file(disk: &mut cbm::Disk, name: &[u8], kind: u8, bytes: &[u8]) -> Result<(), cbm::Fault> {
    const PAYLOAD: usize = cbm::SECTOR_SIZE - 2;
    let count = bytes.len().div_ceil(PAYLOAD).max(1);
    if count > disk.free_blocks().into() {
        return Err(cbm::Fault::Full);
    }
    let mut entry = disk.new_entry()?;
    let places = (0..count).map(|_| disk.allocate()).collect::<Result<Vec<_>, _>>()?;
    for (index, &place) in places.iter().enumerate() {
        let piece = &bytes[index * PAYLOAD..bytes.len().min((index + 1) * PAYLOAD)];
        let mut sector = [0; cbm::SECTOR_SIZE];
        let link = places.get(index + 1).map_or([0, piece.len() as u8 + 1], |next| [next.track, next.sector]);
        sector[..2].copy_from_slice(&link);
        sector[2..][..piece.len()].copy_from_slice(piece);
        disk.write(place, &sector)?;
    }
    entry.rename(name);
    entry.set_contents(kind, places[0]);
    entry.set_blocks(count as u16);
    entry.close();
    disk.store(&entry)
}

/// An F-BASIC disk with as many of the files as fit, as data files.
pub fn fm7_disk(files: &[File]) -> Vec<u8> {
    let blank = d77::from_plain(&file_system::blank());
    let (floppy, mut shelf) = (d77::layout(d77::FORMAT, &blank), holding(d77::FORMAT, &blank));
    let mut disk = FileSystem { floppy: &floppy, shelf: &mut shelf, drive: Drive::A };
    for (name, bytes) in files {
        // The records of text end in a carriage return, whatever the host's do.
        let mut bytes = match str::from_utf8(bytes) {
            Ok(text) => text.replace("\r\n", "\n").replace('\n', "\r\n").into_bytes(),
            Err(_) => bytes.clone(),
        };
        bytes.push(END_OF_TEXT);
        bytes.resize(bytes.len().next_multiple_of(d77::SECTOR_SIZE), 0);
        let room = disk.free_clusters().unwrap_or(0) * file_system::CLUSTER_SECTORS * d77::SECTOR_SIZE;
        if bytes.len() <= room
            && let Ok(entry) = disk.create(Label::new(name.as_bytes(), Label::DATA, true), false)
        {
            for (number, sector) in bytes.as_chunks().0.iter().enumerate() {
                disk.write(&entry, number, sector).ok();
            }
        }
    }
    shelf.written_images().pop().map_or(blank, |(_, image)| image)
}
