//! DOS 5. What programs walk themselves (memory blocks, PSPs, handle tables, environments) is in guest memory; open
//! files and current folders are here.

mod calls;
mod console;
mod drive;
mod drive_tables;
pub mod export;
mod fcb;
mod files;
mod folders;
mod functions;
mod hooks;
mod host_files;
pub mod memory;
pub mod mounts;
mod mscdex;
mod overlay;
mod process;
pub mod shell;
mod tables;

use arrayvec::ArrayVec;

use super::bios::video::Video;
use super::firmware::guest::{Guest, follow};
use super::firmware::rom::{DosTrap, Entry};
use super::floppy::SECTOR_SIZE;
use crate::cpu::x86::{Reg, Seg};
use crate::dos::drive::Drive;
use crate::dos::path::{Error, Outcome, Path};
use crate::media::shelf::{self, Shelf};
use crate::state::{State, Stream, sync_fields};
use console::Console;
use drive::Mounts;
use drive::{BUILT_IN, Drives, FLOPPY, HARD_DISK};
use files::File;
use hooks::Hooks;
use mounts::{Backing, ImageFile, Mount, Names};
use process::Ending;

const LETTERS: usize = 26;
const MOST_FILES: usize = 127;
const MOST_SEARCHES: usize = 256;

// INT 2Fh's functions, in AX.
const DOS_INSTALLED: u16 = 0x1200;
const ANSI_INSTALLED: u16 = 0x1A00;
const XMS_INSTALLED: u16 = 0x4300;
const XMS_ENTRY: u16 = 0x4310;
const QUERY_HIGH_AREA: u16 = 0x4A01;
const ALLOCATE_HIGH_AREA: u16 = 0x4A02;

const VECTORS: [(u8, Entry); 11] = [
    (0x00, Entry::DivideError),
    (0x1B, Entry::BreakKey),
    (0x20, Entry::Terminate),
    (0x21, Entry::Dos),
    (0x23, Entry::Break),
    (0x24, Entry::CriticalError),
    (0x25, Entry::AbsoluteRead),
    (0x26, Entry::AbsoluteWrite),
    (0x27, Entry::Stay),
    (0x29, Entry::FastConsole),
    (0x2F, Entry::Multiplex),
];

pub struct Dos {
    drives: Drives,
    files: Vec<Option<File>>,
    /// The folders that searches and FCBs refer to by number, and the number that is to be used next.
    searched: ArrayVec<Path, MOST_SEARCHES>,
    next_search: u8,
    drive: u8,
    /// The current folder of each drive.
    folders: [Names; LETTERS],
    mounts: Mounts,
    /// The folder that a pack's own paths start from.
    pack_folder: Names,
    /// The request that the CD's driver is to serve next.
    cd_request: u32,
    psp: u16,
    transfer_area: u32,
    /// How the last program ended, and its exit code.
    ending: [u8; 2],
    last_error: u16,
    strategy: u8,
    checks_break: bool,
    verifies: bool,
    console: Console,
    hooks: Hooks,
}

/// DOS at work, with the machine that it works on.
pub struct Kernel<'a> {
    dos: &'a mut Dos,
    video: &'a mut Video,
    g: &'a mut Guest,
}

impl Dos {
    pub fn new(shelf: &Shelf) -> Self {
        let mut drives = Drives::new(shelf);
        Self {
            mounts: drives.mounts(shelf),
            drives,
            pack_folder: Names::new(),
            cd_request: 0,
            files: Vec::new(),
            searched: ArrayVec::new(),
            next_search: 0,
            drive: HARD_DISK,
            folders: Default::default(),
            psp: 0,
            transfer_area: 0,
            ending: [0; 2],
            last_error: 0,
            strategy: 0,
            checks_break: false,
            verifies: false,
            console: Console::default(),
            hooks: Hooks::default(),
        }
    }

    pub fn install(&mut self, g: &mut Guest) {
        *self = Self::new(&g.bus.shelf);
        for (number, entry) in VECTORS {
            g.connect(number, entry);
        }
        tables::install(g);
    }

    pub fn psp(&self) -> u16 {
        self.psp
    }

    fn mount_of(&self, drive: u8) -> Mount {
        self.mounts.get(usize::from(drive)).cloned().unwrap_or_default()
    }

    /// The first image that is mounted as a hard disk, which the BIOS serves too.
    pub fn hard_disk_image<'a>(&'a mut self, shelf: &'a mut Shelf) -> Option<ImageFile<'a>> {
        let path = self.mounts[HARD_DISK.into()..].iter().find_map(|mount| match &mount.backing {
            Backing::Image(path) => Some(path),
            _ => None,
        })?;
        self.drives.image(shelf, path).ok()
    }

    pub fn on<'a>(&'a mut self, video: &'a mut Video, g: &'a mut Guest) -> Kernel<'a> {
        Kernel { dos: self, video, g }
    }
}

impl Kernel<'_> {
    fn drive(&mut self, drive: u8) -> Outcome<Box<dyn Drive + '_>> {
        self.dos.drives.get(&mut self.g.bus.shelf, self.dos.mounts.get(usize::from(drive)).ok_or(Error::Drive)?)
    }

    pub fn trap(&mut self, trap: DosTrap) {
        match trap {
            DosTrap::Dos => self.call(),
            DosTrap::Terminate => self.terminate(Ending::Normal, 0),
            DosTrap::Stay => self.stay_resident(self.g.dx().div_ceil(16), 0),
            DosTrap::AbsoluteRead | DosTrap::AbsoluteWrite => {
                self.g.flags.carry = self.sectors(trap == DosTrap::AbsoluteWrite).is_none()
            }
            DosTrap::FastConsole => return self.fast_console(),
            DosTrap::Deferred => return self.next_deferred(),
            DosTrap::Peeked | DosTrap::Taken => return self.note_answer(trap),
            DosTrap::Multiplex => self.multiplex(),
            DosTrap::CdStrategy => return self.dos.cd_request = self.g.pointer(Seg::Es, Reg::Bx),
            DosTrap::CdInterrupt => return self.cd_request(follow(self.dos.cd_request)),
            DosTrap::Divide => {
                self.show(b"\r\nDivide overflow\r\n");
                super::debug::unhandled(self.g, "a division by zero or overflow");
                self.abort();
            }
            DosTrap::Break => self.terminate(Ending::Break, 0),
            DosTrap::BreakKey => self.dos.console.interrupted = true,
            // CP/M's `call 5`: a far return address above the near one becomes an interrupt's frame.
            DosTrap::Cpm => {
                let (g, flags) = (&mut *self.g, 0x0202);
                g.set_words(g.stacked(0), &[g.word(g.stacked(2)), g.word(g.stacked(1)), flags]);
                g.set_ah(g.cl());
            }
        }
        self.call_hooks();
    }

    /// Ends a program that cannot go on.
    pub fn abort(&mut self) {
        self.terminate(Ending::Break, 0xFF);
    }

    /// INT 25h and 26h. Only the floppy has sectors.
    fn sectors(&mut self, write: bool) -> Option<()> {
        let (g, packet) = (&*self.g, self.g.at(Seg::Ds, Reg::Bx));
        let (first, count, buffer) = match g.cx() {
            0xFFFF => (g.word(packet), g.word(packet + 4), follow(g.dword(packet + 6))),
            count => (g.dx(), count, packet),
        };
        let has_disk = g.al() == FLOPPY && g.bus.shelf.in_drive(shelf::Drive::A).is_some();
        let (disk, g) = (has_disk.then_some(shelf::Drive::A), &mut *self.g);
        let (offset, mut bytes) =
            (usize::from(first) * SECTOR_SIZE, g.fetch(buffer, usize::from(count.min(128)) * SECTOR_SIZE));
        g.set_ax(0x8002);
        g.charge(bytes.len());
        if write {
            return g.bus.shelf.write(disk?, offset, &bytes).ok();
        }
        g.bus.shelf.read(disk?, offset, &mut bytes);
        g.store(buffer, &bytes);
        Some(())
    }

    /// INT 2Fh. Whatever is not answered is thereby not installed.
    fn multiplex(&mut self) {
        match self.g.ax() {
            DOS_INSTALLED | ANSI_INSTALLED => self.g.set_al(0xFF),
            XMS_INSTALLED => self.g.set_al(0x80),
            XMS_ENTRY => self.g.set_pointer(Seg::Es, Reg::Bx, self.g.entry(Entry::Xms)),
            QUERY_HIGH_AREA | ALLOCATE_HIGH_AREA => {
                self.g.set_bx(0);
                self.g.set_pointer(Seg::Es, Reg::Di, u32::MAX);
            }
            mscdex::INSTALLED | mscdex::FIRST..=mscdex::LAST if !self.cd_drives().is_empty() => self.mscdex(),
            _ => self.g.unanswered(0x2F),
        }
    }

    /// Reports how a call went, in the carry and AX.
    fn finish(&mut self, outcome: Outcome) {
        self.g.return_carry(outcome.is_err());
        if let Err(error) = outcome {
            self.dos.last_error = error as u16;
            // The older calls know only the older codes.
            let code = match error {
                Error::DiskFull | Error::ReadFault => Error::Denied,
                Error::NotReady => Error::NoPath,
                _ => error,
            };
            self.g.set_ax(code as u16);
        }
    }
}

impl Dos {
    /// Version 1 has three drives, and a path for each.
    fn sync_three_folders(&mut self, s: &mut Stream) {
        let mut paths = <[Path; 3]>::default();
        paths.sync(s);
        self.mounts = drive::plain_mounts();
        self.folders = Default::default();
        for (drive, path) in [FLOPPY, HARD_DISK, BUILT_IN].into_iter().zip(paths) {
            self.folders[usize::from(drive)] = path.names;
        }
    }
}

impl State for Dos {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"DOS ", 3, |s| {
            sync_fields!(self, s; searched, next_search, drive; skip: folders, mounts, pack_folder, cd_request, psp,
                transfer_area, ending, last_error, strategy, checks_break, verifies, console, hooks, drives, files);
            if s.version() == 1 {
                self.sync_three_folders(s);
            }
            sync_fields!(self, s; psp, transfer_area, ending, last_error, strategy, checks_break, verifies, console,
                hooks, pack_folder @ 2, cd_request @ 2; skip: searched, next_search, drive, folders, mounts, drives, files);
            if s.version() > 1 {
                self.folders.sync(s);
                self.mounts.sync(s);
            }
            s.list(&mut self.files, MOST_FILES);
        });
    }
}
