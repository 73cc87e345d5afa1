//! MSCDEX 2.23, which is INT 2Fh's function 15h, and the CD's device driver behind it.

use std::sync::Arc;

use super::mounts::{self, Backing};
use super::{Kernel, LETTERS, tables};
use crate::cpu::x86::{Reg, Seg};
use crate::dos::path::Error;
use crate::machine::pc::firmware::guest::follow;
use crate::machine::pc::firmware::rom::Entry;
use crate::machine::pc::sound::cd_player::Motion;
use crate::media::Kind;
use crate::media::cd::iso::FIRST_DESCRIPTOR;
use crate::media::cd::{DATA_SIZE, Disc, LEAD_IN, RAW_SIZE, sectors_in, time_of};
use crate::media::shelf::Drive;
use crate::media::source::Source;

// Functions, in AX.
pub const INSTALLED: u16 = 0x1100;
pub const FIRST: u16 = COUNT_DRIVES;
pub const LAST: u16 = 0x15FF;
const COUNT_DRIVES: u16 = 0x1500;
const LIST_DEVICES: u16 = 0x1501;
const COPYRIGHT_FILE: u16 = 0x1502;
const BIBLIOGRAPHY_FILE: u16 = 0x1504;
const READ_DESCRIPTOR: u16 = 0x1505;
const DEBUGGING_ON: u16 = 0x1506;
const DEBUGGING_OFF: u16 = 0x1507;
const READ_SECTORS: u16 = 0x1508;
const CHECK_DRIVE: u16 = 0x150B;
const GET_VERSION: u16 = 0x150C;
const LIST_LETTERS: u16 = 0x150D;
const DESCRIPTOR_PREFERENCE: u16 = 0x150E;
const GET_RECORD: u16 = 0x150F;
const SEND_REQUEST: u16 = 0x1510;

// The driver's commands.
const CONTROL_INPUT: u8 = 3;
const FLUSH_INPUT: u8 = 7;
const CONTROL_OUTPUT: u8 = 12;
const OPEN: u8 = 13;
const CLOSE: u8 = 14;
const READ_LONG: u8 = 128;
const PREFETCH: u8 = 130;
const SEEK: u8 = 131;
const PLAY: u8 = 132;
const STOP: u8 = 133;
const RESUME: u8 = 136;

// What a control input asks for.
const HEADER_ADDRESS: u8 = 0;
const HEAD_LOCATION: u8 = 1;
const CHANNEL_INFO: u8 = 4;
const DRIVE_BYTES: u8 = 5;
const DEVICE_STATUS: u8 = 6;
const SECTOR_SIZE: u8 = 7;
const VOLUME_SIZE: u8 = 8;
const MEDIA_CHANGED: u8 = 9;
const DISC_INFO: u8 = 10;
const TRACK_INFO: u8 = 11;
const Q_CHANNEL: u8 = 12;
const PRODUCT_CODE: u8 = 14;
const AUDIO_STATUS: u8 = 15;

// What a control output does.
const EJECT: u8 = 0;
const LOCK: u8 = 1;
const RESET: u8 = 2;
const SET_CHANNELS: u8 = 3;
const CLOSE_TRAY: u8 = 5;

// A request's status.
const DONE: u16 = 0x0100;
const BUSY: u16 = 0x0200;
const FAILED: u16 = 0x8000;
const NOT_READY: u8 = 2;
const UNKNOWN_COMMAND: u8 = 3;
const NO_SECTOR: u8 = 8;
const GENERAL_FAILURE: u8 = 12;

/// A sector is given by its time on the disc, not by its number.
const RED_BOOK: u8 = 1;
/// No request reaches further than real mode does.
const MOST_SECTORS: u16 = 320;

type Status<T = ()> = Result<T, u8>;

fn red_book(sector: u32) -> u32 {
    let [minutes, seconds, sectors] = time_of(sector.saturating_add(LEAD_IN));
    u32::from_le_bytes([sectors, seconds, minutes, 0])
}

fn sector_number(addressing: u8, address: u32) -> u32 {
    let [sectors, seconds, minutes, _] = address.to_le_bytes();
    if addressing == RED_BOOK { sectors_in([minutes, seconds, sectors]).saturating_sub(LEAD_IN) } else { address }
}

/// The control bits of a track, in the upper half, and its kind of address.
fn track_control(disc: &Disc, index: usize) -> u8 {
    if disc.tracks()[index].is_audio() { 0x00 } else { 0x40 }
}

struct Loaded(Arc<dyn Source>);

impl Loaded {
    fn disc(&self) -> Status<&Disc> {
        self.0.disc().ok_or(NOT_READY)
    }
}

impl Kernel<'_> {
    pub(super) fn cd_drives(&self) -> Vec<u8> {
        (0..LETTERS as u8).filter(|&drive| self.dos.mounts[usize::from(drive)].is_cd()).collect()
    }

    /// Its header is followed by a far jump for each of its two entries.
    pub(super) fn install_cd_driver(&mut self) {
        const JUMPS: u32 = 0x16;
        let (drives, header) = (self.cd_drives(), follow(tables::CD_DRIVER));
        let Some(first) = drives.first() else { return };
        self.g.set_words(header, &[0xFFFF, 0xFFFF, 0xC800, JUMPS as u16, JUMPS as u16 + 5]);
        self.g.store(header + 10, &[&b"MSCD001 \0\0"[..], &[first + 1, drives.len() as u8]].concat());
        for (at, entry) in [(JUMPS, Entry::CdStrategy), (JUMPS + 5, Entry::CdInterrupt)] {
            self.g.set_byte(header + at, 0xEA);
            self.g.set_dword(header + at + 1, self.g.entry(entry));
        }
        self.g.set_dword(follow(tables::CONSOLE_DRIVER), tables::CD_DRIVER);
    }

    fn loaded(&self) -> Loaded {
        let medium = self.g.bus.shelf.in_drive(Drive::Cd);
        Loaded(medium.map_or_else(|| Arc::new(Vec::new()) as _, |medium| medium.source.clone()))
    }

    pub(super) fn mscdex(&mut self) {
        let (drives, buffer) = (self.cd_drives(), self.g.at(Seg::Es, Reg::Bx));
        let unit = drives.iter().position(|&drive| u16::from(drive) == self.g.cx());
        match self.g.ax() {
            INSTALLED => {
                // The caller's word is below the interrupt's frame.
                if self.g.word(self.g.stacked(3)) == 0xDADA {
                    self.g.set_word(self.g.stacked(3), 0xADAD);
                }
                self.g.set_al(0xFF);
            }
            COUNT_DRIVES => {
                self.g.set_bx(drives.len() as u16);
                self.g.set_cx(drives[0].into());
            }
            LIST_DEVICES => {
                for unit in 0..drives.len() as u32 {
                    self.g.set_byte(buffer + 5 * unit, unit as u8);
                    self.g.set_dword(buffer + 5 * unit + 1, tables::CD_DRIVER);
                }
            }
            CHECK_DRIVE => {
                self.g.set_ax(if unit.is_some() { 0x5AD8 } else { 0 });
                self.g.set_bx(0xADAD);
            }
            GET_VERSION => self.g.set_bx(0x0217),
            LIST_LETTERS => self.g.store(buffer, &drives),
            DEBUGGING_ON | DEBUGGING_OFF => {}
            _ => {
                let outcome = unit.ok_or(Error::Drive).and_then(|unit| self.drive_function(unit as u8, buffer));
                self.g.return_carry(outcome.is_err());
                if let Err(error) = outcome {
                    self.g.set_ax(error as u16);
                }
            }
        }
    }

    /// The functions that take a drive in CX.
    fn drive_function(&mut self, unit: u8, buffer: u32) -> Result<(), Error> {
        let loaded = self.loaded();
        let disc = loaded.disc().or(Err(Error::NotReady));
        match self.g.ax() {
            function @ COPYRIGHT_FILE..=BIBLIOGRAPHY_FILE => {
                let descriptor = disc?.descriptor().ok_or(Error::NotReady)?;
                let name = &descriptor[702 + 37 * usize::from(function - COPYRIGHT_FILE)..][..37];
                self.g.store(buffer, &[name.trim_ascii_end(), &[0]].concat());
            }
            READ_DESCRIPTOR => {
                self.read_cd(FIRST_DESCRIPTOR + u32::from(self.g.dx()), 1, false, buffer).or(Err(Error::NotReady))?;
                let kind = self.g.byte(buffer + if self.g.array(buffer + 9) == *b"CDROM" { 8 } else { 0 });
                self.g.set_ax(if matches!(kind, 1 | 0xFF) { kind.into() } else { 0 });
            }
            READ_SECTORS => {
                let first = u32::from(self.g.si()) << 16 | self.g.regs[Reg::Di] & 0xFFFF;
                self.read_cd(first, self.g.dx(), false, buffer).or(Err(Error::NotReady))?;
                self.g.set_ax(0);
            }
            DESCRIPTOR_PREFERENCE if self.g.bx() == 0 => self.g.set_dx(0x0100),
            DESCRIPTOR_PREFERENCE => {}
            GET_RECORD => {
                let text = self.g.text(buffer, 0, 128);
                let path = self.parse(
                    &[&[b'A' + self.g.cl(), b':'], text.rsplit(|&byte| byte == b':').next().unwrap_or(&[])].concat(),
                )?;
                let files = disc?.file_system().ok_or(Error::NotReady)?;
                let mut bytes = [0; 255];
                files.disc.read_at(mounts::record(&files, &path.names)?.place, &mut bytes).or(Err(Error::NotReady))?;
                let target = u32::from(self.g.si()) * 16 + (self.g.regs[Reg::Di] & 0xFFFF);
                self.g.store(target, &bytes[..bytes[0].into()]);
                self.g.set_ax((!files.is_high_sierra).into());
            }
            SEND_REQUEST => {
                self.g.set_byte(buffer + 1, unit);
                self.cd_request(buffer);
            }
            _ => {
                self.g.unanswered(0x2F);
                return Err(Error::Function);
            }
        }
        Ok(())
    }

    fn read_cd(&mut self, first: u32, count: u16, is_raw: bool, mut buffer: u32) -> Status {
        let loaded = self.loaded();
        let (disc, mut raw, mut data) = (loaded.disc()?, [0; RAW_SIZE], [0; DATA_SIZE]);
        self.g.bus.report.activity = Some(Kind::Cd);
        for sector in first..first.saturating_add(count.min(MOST_SECTORS).into()) {
            let read = if is_raw { disc.read_raw(sector, &mut raw) } else { disc.read_data(sector, &mut data) };
            read.or(Err(NO_SECTOR))?;
            let bytes = if is_raw { &raw[..] } else { &data };
            self.g.store(buffer, bytes);
            self.g.charge(bytes.len());
            buffer += bytes.len() as u32;
        }
        Ok(())
    }

    pub(super) fn cd_request(&mut self, request: u32) {
        let outcome = self.cd_command(request);
        let busy = if self.g.bus.sound.cd.motion == Motion::Playing { BUSY } else { 0 };
        self.g.set_word(request + 3, DONE | busy | outcome.err().map_or(0, |error| FAILED | u16::from(error)));
    }

    fn cd_command(&mut self, request: u32) -> Status {
        let (addressing, buffer) = (self.g.byte(request + 13), follow(self.g.dword(request + 14)));
        let sector = sector_number(addressing, self.g.dword(request + 20));
        let player = &mut self.g.bus.sound.cd;
        match self.g.memory.peek(request + 2) {
            command @ (CONTROL_INPUT | CONTROL_OUTPUT) => self.cd_control(command == CONTROL_OUTPUT, buffer)?,
            FLUSH_INPUT | OPEN | CLOSE | PREFETCH => {}
            READ_LONG => self.read_cd(sector, self.g.word(request + 18), self.g.byte(request + 24) == 1, buffer)?,
            SEEK => player.seek(sector),
            PLAY => {
                let (start, end) =
                    (sector_number(addressing, self.g.dword(request + 14)), self.loaded().disc()?.sectors());
                if start >= end {
                    return Err(NO_SECTOR);
                }
                let end = start.saturating_add(self.g.dword(request + 18)).min(end);
                self.g.bus.sound.cd.play(start, end);
            }
            // The first stop is a pause.
            STOP if player.motion == Motion::Playing => {
                player.motion = Motion::Paused;
                player.span[0] = player.sector();
            }
            STOP => player.seek(player.sector()),
            RESUME if player.motion == Motion::Paused => player.motion = Motion::Playing,
            RESUME => return Err(GENERAL_FAILURE),
            command => {
                self.g.bus.report.note(format_args!("CD command {command} is not served"));
                return Err(UNKNOWN_COMMAND);
            }
        }
        Ok(())
    }

    /// `block` begins with the code of what is asked or told.
    pub(super) fn cd_control(&mut self, is_output: bool, block: u32) -> Status {
        let [code, given @ ..] = self.g.array::<5>(block);
        if !is_output {
            let answer = self.cd_answer(code, given[0])?;
            self.g.store(block + 1, &answer);
            return Ok(());
        }
        let player = &mut self.g.bus.sound.cd;
        match code {
            EJECT | RESET => player.seek(0),
            LOCK => player.is_locked = given[0] != 0,
            SET_CHANNELS => player.channels = [[given[0], given[1]], [given[2], given[3]]],
            CLOSE_TRAY => {}
            _ => return Err(UNKNOWN_COMMAND),
        }
        Ok(())
    }

    fn cd_answer(&mut self, code: u8, given: u8) -> Status<Vec<u8>> {
        /// It reads raw sectors, plays and steers audio, and takes Red Book addresses.
        const ABILITIES: u32 = 0x0314;
        const NO_DISC: u32 = 0x0801;
        /// A folder that stands in for a CD is one track of data, an hour long.
        const FOLDER_SECTORS: u32 = 270_000;
        let loaded = self.loaded();
        let is_folder = self.dos.mounts.iter().any(|mount| matches!(mount.backing, Backing::CdFolder(_)));
        let (disc, player) = (loaded.disc(), &mut self.g.bus.sound.cd);
        let (sector, is_folder) = (player.sector(), is_folder && disc.is_err());
        let with = |first: &[u8], number: u32| [first, &number.to_le_bytes()].concat();
        Ok(match code {
            HEADER_ADDRESS => with(&[], tables::CD_DRIVER),
            HEAD_LOCATION => with(&[given], if given == RED_BOOK { red_book(sector) } else { sector }),
            CHANNEL_INFO => [player.channels.as_flattened(), &[2, 0, 3, 0]].concat(),
            DRIVE_BYTES => vec![0],
            DEVICE_STATUS => {
                let state = u32::from(!player.is_locked) << 1 | u32::from(player.motion == Motion::Playing) << 10;
                with(&[], ABILITIES | state | if disc.is_ok() || is_folder { 0 } else { NO_DISC })
            }
            SECTOR_SIZE => {
                [&[given][..], &(if given == 1 { RAW_SIZE } else { DATA_SIZE } as u16).to_le_bytes()].concat()
            }
            MEDIA_CHANGED => vec![if std::mem::take(&mut player.is_changed) { 0xFF } else { 1 }],
            VOLUME_SIZE if is_folder => with(&[], FOLDER_SECTORS),
            DISC_INFO if is_folder => with(&[1, 1], red_book(FOLDER_SECTORS)),
            TRACK_INFO if is_folder => [with(&[given], red_book(0)), vec![0x40]].concat(),
            VOLUME_SIZE => with(&[], disc?.sectors()),
            DISC_INFO => with(&[1, disc?.tracks().len() as u8], red_book(disc?.sectors())),
            TRACK_INFO => {
                let index = usize::from(given).wrapping_sub(1);
                let start = disc?.tracks().get(index).ok_or(NO_SECTOR)?.start;
                [with(&[given], red_book(start)), vec![track_control(disc?, index)]].concat()
            }
            Q_CHANNEL => {
                let index = disc?.track_at(sector);
                let (number, within) = (index as u8 + 1, sector.saturating_sub(disc?.tracks()[index].start));
                let heading = [track_control(disc?, index) | 1, number / 10 * 16 + number % 10, 1];
                [&heading[..], &time_of(within), &[0], &time_of(sector + LEAD_IN)].concat()
            }
            PRODUCT_CODE => return Err(NO_SECTOR),
            AUDIO_STATUS => {
                let [start, end] = if player.span == [0; 2] { [0; 2] } else { player.span.map(red_book) };
                with(&with(&[(player.motion == Motion::Paused).into(), 0], start), end)
            }
            _ => return Err(UNKNOWN_COMMAND),
        })
    }
}
