//! The game's files with the guest's changes laid over them.
//!
//! Every change lives in the pool, and so in states and in the save file. One pool file is a catalogue of records of
//! equal size, one for each path that was made, changed or deleted. Each record has a pool file of its own with the
//! blocks that differ from the host file that it began as.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrayvec::ArrayVec;

use super::host_files::HostFiles;
use crate::dos::drive::{Drive, Info};
use crate::dos::path::{DEEPEST, Error, Outcome};
use crate::media::fat::{Attributes, Name};
use crate::media::pool::{BLOCK_SIZE, Pool};
use crate::media::source::{Entry, Volume};
use crate::state::{State, Stream, state_enum, state_struct};

const CATALOGUE: u32 = 0xD05F_0000;
const RECORD_SIZE: usize = 256;
const MOST_RECORDS: usize = 8192;
const LARGEST_FILE: u32 = i32::MAX as u32;

/// A disk of 512 MiB with 250 free, whatever it holds. Old programs miscount more.
const CLUSTER_SIZE: usize = 16 << 10;
const CLUSTERS: u16 = 32_765;
const FREE_CLUSTERS: usize = 16_000;

type Names = ArrayVec<Name, DEEPEST>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Use {
    /// Ends the catalogue.
    #[default]
    Never,
    Spare,
    Deleted,
    Present,
}
state_enum!(Use { 0 => Never, 1 => Spare, 2 => Deleted, 3 => Present });
state_struct!(Info { name, attributes, stamp, size });

#[derive(Clone, Default)]
struct Record {
    usage: Use,
    folder: ArrayVec<Name, { DEEPEST - 1 }>,
    info: Info,
    /// The host file or folder that it began as, and how many of that file's bytes it still has.
    origin: Option<Names>,
    inherited: u32,
    /// A hash of that file, by which it shows when the player replaces it. Format 1 has zeros here, so none.
    origin_hash: Option<u32>,
}
state_struct!(Record { usage, folder, info, origin, inherited, origin_hash });

impl Record {
    fn path(&self) -> Vec<Name> {
        [&self.folder[..], &[self.info.name]].concat()
    }

    fn moved_to(self, path: &[Name]) -> Outcome<Self> {
        let (&name, folder) = path.split_last().ok_or(Error::NoPath)?;
        Ok(Self { folder: folder.try_into().or(Err(Error::NoPath))?, info: Info { name, ..self.info }, ..self })
    }
}

/// What is kept between calls. All of it follows from the volume and the pool.
pub struct Overlay {
    pub host: HostFiles,
    records: Vec<Record>,
    by_path: BTreeMap<Vec<Name>, usize>,
    /// The pool's stamp when the records were last in step with it.
    stamp: Option<u64>,
}

impl Overlay {
    pub fn new(volume: Arc<dyn Volume>) -> Self {
        Self { host: HostFiles::new(volume), records: Vec::new(), by_path: BTreeMap::new(), stamp: None }
    }
}

pub struct Layered<'a> {
    overlay: &'a mut Overlay,
    pool: &'a mut Pool,
}

impl Drop for Layered<'_> {
    fn drop(&mut self) {
        self.overlay.stamp = Some(self.pool.stamp());
    }
}

fn contents(index: usize) -> u32 {
    CATALOGUE + 1 + index as u32
}

fn host_info(name: Name, entry: &Entry) -> Info {
    match entry.is_folder {
        true => Info::folder(name),
        false => Info {
            attributes: Attributes::ARCHIVE,
            size: entry.size.min(LARGEST_FILE.into()) as u32,
            ..Info::folder(name)
        },
    }
}

/// Fills `out` with what a record still has of its host file.
fn read_inherited(host: &mut HostFiles, record: &Record, offset: u32, out: &mut [u8]) -> Outcome {
    let (inherited, rest) = out.split_at_mut(out.len().min(record.inherited.saturating_sub(offset) as usize));
    rest.fill(0);
    record.origin.as_ref().map_or(Ok(()), |origin| host.read(origin, offset, inherited))
}

impl<'a> Layered<'a> {
    pub fn new(overlay: &'a mut Overlay, pool: &'a mut Pool) -> Self {
        if overlay.stamp != Some(pool.stamp()) {
            let read = |index: usize| {
                let (mut bytes, mut record) = ([0; RECORD_SIZE], Record::default());
                pool.read(CATALOGUE, &[], index * RECORD_SIZE, &mut bytes);
                Stream::load(&bytes, |s| record.sync(s)).ok().filter(|_| record.usage != Use::Never).map(|_| record)
            };
            overlay.records = (0..MOST_RECORDS).map_while(read).collect();
            let used = overlay.records.iter().enumerate().filter(|(_, record)| record.usage != Use::Spare);
            overlay.by_path = used.map(|(index, record)| (record.path(), index)).collect();
        }
        Self { overlay, pool }
    }

    /// The record of a path, with its number if it is in the catalogue.
    fn find(&mut self, path: &[Name]) -> Outcome<(Option<usize>, Record)> {
        let Some((name, folder)) = path.split_last() else {
            return Ok((
                None,
                Record { origin: Some(Names::new()), info: Info::folder(Name::ANY), ..Record::default() },
            ));
        };
        if let Some(&index) = self.overlay.by_path.get(path) {
            let record = Some(&self.overlay.records[index]).filter(|record| record.usage == Use::Present);
            return Ok((Some(index), record.ok_or(Error::NoFile)?.clone()));
        }
        let mut origin = self.folder_origin(folder)?.ok_or(Error::NoFile)?;
        let info = host_info(*name, self.overlay.host.entry(&origin, name).ok_or(Error::NoFile)?);
        origin.try_push(*name).or(Err(Error::NoPath))?;
        Ok((
            None,
            Record { usage: Use::Present, info, origin: Some(origin), inherited: info.size, ..Record::default() }
                .moved_to(path)?,
        ))
    }

    fn folder_origin(&mut self, folder: &[Name]) -> Outcome<Option<Names>> {
        self.find(folder)
            .ok()
            .filter(|(_, record)| record.info.is_folder())
            .map(|(_, record)| record.origin)
            .ok_or(Error::NoPath)
    }

    fn store(&mut self, index: usize, mut record: Record) -> Outcome {
        let mut bytes = [0; RECORD_SIZE];
        Stream::save(&mut bytes, |s| record.sync(s)).or(Err(Error::NoPath))?;
        self.pool.write(CATALOGUE, &[], index * RECORD_SIZE, &bytes)?;
        let Overlay { records, by_path, .. } = &mut *self.overlay;
        records.resize_with(records.len().max(index + 1), Record::default);
        if matches!(records[index].usage, Use::Present | Use::Deleted) {
            by_path.remove(&records[index].path());
        }
        if record.usage != Use::Spare {
            by_path.insert(record.path(), index);
        }
        records[index] = record;
        Ok(())
    }

    /// Enters a record in the catalogue, in place of any for the same path, and returns its number.
    fn enter(&mut self, record: Record) -> Outcome<usize> {
        let record = self.with_origin_hash(record);
        let Overlay { records, by_path, .. } = &*self.overlay;
        let spare = || records.iter().position(|record| record.usage == Use::Spare).unwrap_or(records.len());
        let index =
            Some(by_path.get(&record.path()).copied().unwrap_or_else(spare)).filter(|&index| index < MOST_RECORDS);
        let index = index.ok_or(Error::DiskFull)?;
        self.store(index, record).map(|()| index)
    }

    fn with_origin_hash(&mut self, mut record: Record) -> Record {
        if record.usage == Use::Present && record.inherited > 0 && record.origin_hash.is_none() {
            record.origin_hash = record.origin.as_ref().and_then(|origin| self.overlay.host.hash(origin));
        }
        record
    }

    /// The path and the size of each file that the guest has made or changed.
    pub fn changed_files(&self) -> Vec<(Vec<Name>, u32)> {
        let records = self.overlay.by_path.values().map(|&index| &self.overlay.records[index]);
        let files = records.filter(|record| record.usage == Use::Present && !record.info.is_folder());
        files.map(|record| (record.path(), record.info.size)).collect()
    }

    /// A file that is partly the guest's and partly the host's would be nonsense once the host's has changed, so it
    /// becomes the host's new file. Returns the paths of those.
    pub fn drop_stale_writes(&mut self) -> Vec<Vec<Name>> {
        let mut renewed = Vec::new();
        for index in 0..self.overlay.records.len() {
            let record = self.overlay.records[index].clone();
            let (Use::Present, 1.., Some(origin), Some(then)) =
                (record.usage, record.inherited, &record.origin, record.origin_hash)
            else {
                continue;
            };
            let (Some(now), Some((name, folder))) = (self.overlay.host.hash(origin), origin.split_last()) else {
                continue;
            };
            if now != then
                && let Some(entry) = self.overlay.host.entry(folder, name)
            {
                let size = host_info(*name, entry).size;
                if self.pool.holds(contents(index)) {
                    renewed.push(record.path());
                }
                self.pool.discard(contents(index), 0);
                let info = Info { size, ..record.info };
                self.store(index, Record { info, inherited: size, origin_hash: Some(now), ..record }).ok();
            }
        }
        renewed
    }

    /// Whether the host has something at a path, which would show again unless a record hides it.
    fn host_has(&mut self, path: &[Name]) -> bool {
        let Some((name, folder)) = path.split_last() else { return true };
        self.folder_origin(folder).ok().flatten().is_some_and(|origin| self.overlay.host.entry(&origin, name).is_some())
    }

    /// The numbers of the records below a folder.
    fn below(&self, folder: &[Name]) -> Vec<usize> {
        let inside = self.overlay.by_path.range(folder.to_vec()..).take_while(|(path, _)| path.starts_with(folder));
        inside.filter(|(path, _)| path.len() > folder.len()).map(|(_, &index)| index).collect()
    }
}

impl Drive for Layered<'_> {
    fn list(&mut self, folder: &[Name]) -> Outcome<Vec<Info>> {
        let mut all = BTreeMap::new();
        if let Some(origin) = self.folder_origin(folder)? {
            all.extend(self.overlay.host.list(&origin).map(|(&name, entry)| (name, host_info(name, entry))));
        }
        for record in self.below(folder).into_iter().map(|index| &self.overlay.records[index]) {
            match record.usage {
                _ if record.folder.len() > folder.len() => None,
                Use::Present => all.insert(record.info.name, record.info),
                _ => all.remove(&record.info.name),
            };
        }
        Ok(all.into_values().collect())
    }

    fn info(&mut self, path: &[Name]) -> Outcome<Info> {
        self.find(path).map(|(_, record)| record.info)
    }

    fn read(&mut self, path: &[Name], offset: u32, out: &mut [u8]) -> Outcome<usize> {
        let (index, record) = self.find(path)?;
        let count = out.len().min(record.info.size.saturating_sub(offset) as usize);
        read_inherited(&mut self.overlay.host, &record, offset, &mut out[..count])?;
        index.inspect(|&index| self.pool.patch(contents(index), offset as usize, &mut out[..count]));
        Ok(count)
    }

    fn write(&mut self, path: &[Name], offset: u32, data: &[u8]) -> Outcome {
        let end = offset.checked_add(data.len() as u32).filter(|&end| end <= LARGEST_FILE).ok_or(Error::DiskFull)?;
        let (_, record) = self.find(path)?;
        let mut record = self.with_origin_hash(record);
        let (index, mut fault) = (self.enter(record.clone())?, Ok(()));
        self.pool.write_over(contents(index), offset as usize, data, |at, block| {
            fault = fault.and(read_inherited(&mut self.overlay.host, &record, at as u32, block));
        })?;
        record.info.size = record.info.size.max(end);
        self.store(index, record).and(fault)
    }

    fn update(&mut self, path: &[Name], info: Info) -> Outcome {
        let ((_, old), size) = (self.find(path)?, info.size as usize);
        let shrinks = Some(info.size < old.info.size).filter(|_| info.size <= LARGEST_FILE).ok_or(Error::DiskFull)?;
        let record = Record { info, inherited: old.inherited.min(info.size), ..old };
        let index = self.enter(record.clone())?;
        if shrinks {
            self.pool.discard(contents(index), size);
            // The rest of the last block must read as zeros if the file grows again. If there is no room for that
            // block, it held nothing.
            let zeros = &[0; BLOCK_SIZE][..size.next_multiple_of(BLOCK_SIZE) - size];
            let base =
                |at: usize, block: &mut [u8]| _ = read_inherited(&mut self.overlay.host, &record, at as u32, block);
            self.pool.write_over(contents(index), size, zeros, base).ok();
        }
        Ok(())
    }

    fn create(&mut self, folder: &[Name], info: Info) -> Outcome {
        self.folder_origin(folder)?;
        let record = Record { usage: Use::Present, info, ..Record::default() };
        self.enter(record.moved_to(&[folder, &[info.name]].concat())?).map(drop)
    }

    fn remove(&mut self, path: &[Name]) -> Outcome {
        let (_, record) = self.find(path)?;
        let usage = if self.host_has(path) { Use::Deleted } else { Use::Spare };
        let index = self.enter(Record { usage, ..record })?;
        self.pool.discard(contents(index), 0);
        self.below(path)
            .into_iter()
            .try_for_each(|index| self.store(index, Record { usage: Use::Spare, ..Record::default() }))
    }

    fn rename(&mut self, from: &[Name], to: &[Name]) -> Outcome {
        let ((_, record), hides) = (self.find(from)?, self.host_has(from));
        // A rename takes up to two records, and must not stop half way.
        if self.pool.free_bytes() < 8 * BLOCK_SIZE || self.overlay.by_path.len() + 2 > MOST_RECORDS {
            return Err(Error::DiskFull);
        }
        let index = self.enter(record.clone())?;
        if let Some(&hidden) = self.overlay.by_path.get(to) {
            self.store(hidden, Record { usage: Use::Spare, ..Record::default() })?;
        }
        for index in [index].into_iter().chain(self.below(from)) {
            let record = self.overlay.records[index].clone();
            let path = [to, &record.path()[from.len()..]].concat();
            self.store(index, record.moved_to(&path)?)?;
        }
        if hides { self.enter(Record { usage: Use::Deleted, ..record }).map(drop) } else { Ok(()) }
    }

    fn space(&mut self) -> (u16, u16, u16) {
        (CLUSTER_SIZE as u16, FREE_CLUSTERS.min(self.pool.free_bytes() / CLUSTER_SIZE) as u16, CLUSTERS)
    }
}
