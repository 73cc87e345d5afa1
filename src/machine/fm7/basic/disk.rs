//! The statements that only Disk BASIC has: random-access files, directory work and raw sectors.

use super::channels::{Channel, Device, FileName, Mode};
use super::functions::whole;
use super::{Interpreter, Value, code, rom};
use crate::basic::{Dialect, Error, Evaluate, Result, Scan, channels, extended};
use crate::media::fm7::Label;
use crate::media::fm7::d77::SECTOR_SIZE;
use crate::media::fm7::file_system::{Entry, SECTORS_A_CYLINDER};

pub const RECORD_SIZE: u16 = SECTOR_SIZE as u16;
/// Buffer 0 is the one that `FIELD #0`, DSKI$ and DSKO$ use.
const BUFFERS: u8 = ((rom::FIRST_DISK_LINE - rom::RECORD_BUFFERS) / RECORD_SIZE) as u8;
const CYLINDERS: u8 = 40;

pub fn buffer_address(buffer: u8) -> u16 {
    rom::RECORD_BUFFERS + u16::from(buffer % BUFFERS) * RECORD_SIZE
}

impl Interpreter<'_> {
    fn require_disks(&self) -> Result<()> {
        if self.basic.disks { Ok(()) } else { Err(code::DEVICE_UNAVAILABLE) }
    }

    pub(super) fn open_random(&mut self, number: u8, drive: u8, file: FileName) -> Result<()> {
        let is_free = |&buffer: &u8| self.basic.files.open().all(|channel| channel.mode != Mode::Random(buffer));
        let buffer = (1..BUFFERS).find(is_free).ok_or(code::TOO_MANY_FILES)?;
        let mut disk = self.named_disk(drive, file)?;
        let label = Label { name: file.name, kind: Label::DATA, ascii: true };
        let entry = disk.find(&file.name).map_or_else(|| disk.create(label, true), Ok).map_err(code::of_disk)?;
        self.begin(number, Mode::Random(buffer), file.device, entry);
        Ok(())
    }

    pub(super) fn field(&mut self) -> Result<()> {
        self.require_disks()?;
        let record = match channels::number(self)? {
            0 => (buffer_address(0), RECORD_SIZE),
            number => channels::record_of(self, number)?,
        };
        channels::field(self, record)
    }

    /// LSET and RSET.
    pub(super) fn justify(&mut self, to_the_right: bool) -> Result<()> {
        let (descriptor, bytes) = extended::justified(self, to_the_right)?;
        let address = self.word(descriptor.wrapping_add(1));
        if !(rom::RECORD_BUFFERS..rom::FIRST_DISK_LINE).contains(&address) || !self.basic.disks {
            return Err(code::NOT_FIELDED);
        }
        self.poke_all(address, bytes);
        Ok(())
    }

    /// GET and PUT of a record, which count from 1.
    pub(super) fn transfer_record(&mut self, puts: bool) -> Result<()> {
        let (number, record) = (self.file_number()?, self.further(Self::address)?);
        let (buffer, _) = channels::record_of(self, number)?;
        let Channel { device: Device::Disk(drive), entry, passed, .. } = *self.channel(number) else {
            return Err(code::BAD_FILE_MODE);
        };
        let index = record.map_or(Some(passed), |record| record.checked_sub(1)).ok_or(code::BAD_RECORD_NUMBER)?;
        if puts {
            let data = self.bytes_at(buffer);
            self.disk(drive)?.write(&entry, index.into(), &data).map_err(code::of_disk)?;
        } else {
            let data =
                self.disk(drive)?.read(&entry, index.into()).map_err(code::of_disk)?.ok_or(code::BAD_RECORD_NUMBER)?;
            self.poke_all(buffer, data);
        }
        self.channel(number).passed = index.wrapping_add(1);
        Ok(())
    }

    fn existing_file(&mut self, file: FileName) -> Result<(u8, Entry)> {
        let Device::Disk(drive) = file.device else { return Err(code::DEVICE_UNAVAILABLE) };
        Ok((drive, self.named_disk(drive, file)?.find(&file.name).ok_or(code::FILE_NOT_FOUND)?))
    }

    pub(super) fn kill(&mut self) -> Result<()> {
        let (drive, entry) = self.file_name().and_then(|file| self.existing_file(file))?;
        self.disk(drive)?.remove(entry).map_err(code::of_disk)
    }

    pub(super) fn rename(&mut self) -> Result<()> {
        let (old, (), new) = (self.file_name()?, channels::expect_as(self)?, self.file_name()?);
        let (drive, mut entry) = self.existing_file(old)?;
        let mut disk = self.named_disk(drive, new)?;
        if disk.find(&new.name).is_some() {
            return Err(code::FILE_EXISTS);
        }
        entry.label.name = new.name;
        disk.store(&entry).map_err(code::of_disk)
    }

    pub(super) fn format_disk(&mut self) -> Result<()> {
        let drive = self.byte_to(3)?;
        self.disk(drive)?.format().map_err(code::of_disk)
    }

    pub(super) fn free_clusters(&mut self, drive: u8) -> Result<Value> {
        Ok(whole(self.disk(drive)?.free_clusters().map_err(code::of_disk)? as u16))
    }

    /// A drive, and a sector's number on it from its track and its number there.
    fn sector_named(&mut self, [drive, track, sector]: [Value; 3]) -> Result<(u8, usize)> {
        self.require_disks()?;
        let (drive, track, sector) = (self.byte_of(drive)?, self.byte_of(track)?, usize::from(self.byte_of(sector)?));
        let exists = track < CYLINDERS && (1..=SECTORS_A_CYLINDER).contains(&sector);
        exists.then(|| (drive, usize::from(track) * SECTORS_A_CYLINDER + sector - 1)).ok_or(Error::IllegalFunctionCall)
    }

    /// DSKI$, whose value is as much of the sector as a string holds.
    pub(super) fn read_sector(&mut self, arguments: [Value; 3]) -> Result<Value> {
        let (drive, number) = self.sector_named(arguments)?;
        let data = self.disk(drive)?.read_sector(number).map_err(code::of_disk)?;
        self.poke_all(buffer_address(0), data);
        self.basic.engine.text(&data[..SECTOR_SIZE - 1], Default::default()).map(Value::Text)
    }

    pub(super) fn write_sector(&mut self) -> Result<()> {
        let arguments = [self.expression()?, self.then(Self::expression)?, self.then(Self::expression)?];
        let ((drive, number), data) = (self.sector_named(arguments)?, self.bytes_at(buffer_address(0)));
        self.disk(drive)?.write_sector(number, &data).map_err(code::of_disk)
    }
}
