//! INT 21h: from registers to the kernel's operations and back.

use super::drive::HARD_DISK;
use super::files::{CREATE, Device, File, INPUT, OPEN, OUTPUT, REPLACE, UPDATING};
use super::folders::Cursor;
use super::functions::*;
use super::process::{Arguments, Ending};
use super::{Kernel, fcb, memory, tables};
use crate::chip::mc146818::{DAY, Date};
use crate::cpu::x86::{Eflags, Reg, Seg};
use crate::dos::drive::Info;
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::bios::data;
use crate::machine::pc::bios::time::{self, TICKS_A_DAY};
use crate::machine::pc::firmware::guest::{address, far, follow};
use crate::machine::pc::firmware::rom::Entry;
use crate::media::fat::{Attributes, Name, Stamp};

const VERSION: u16 = 5;
const CODE_PAGE: u16 = 437;
const HUNDREDTHS_A_DAY: u64 = DAY * 100;
const FAILED: u8 = 0xFF;

impl Kernel<'_> {
    pub(super) fn call(&mut self) {
        let function = self.g.ah();
        self.g.set_byte(follow(tables::IN_DOS), 0);
        let outcome = match function {
            TERMINATE | EXIT => {
                return self.terminate(Ending::Normal, if function == TERMINATE { 0 } else { self.g.al() });
            }
            STAY_RESIDENT => return self.stay_resident(self.g.dx(), self.g.al()),
            READ_ECHOED..=FLUSH_AND_READ => self.character_call(function),
            FCB_OPEN..=FCB_RENAME | FCB_READ_RANDOM..=FCB_SET_RANDOM_RECORD | FCB_READ_BLOCK | FCB_WRITE_BLOCK => {
                let status = self.fcb_call(function).unwrap_or(FAILED);
                return self.g.set_al(status);
            }
            EXECUTE => match self.execute() {
                Ok(true) => return,
                outcome => outcome.map(drop),
            },
            MAKE_FOLDER..=CURRENT_FOLDER
            | FIND_FIRST
            | FIND_NEXT
            | RENAME
            | FILE_STAMP
            | CREATE_TEMPORARY..=LOCK
            | TRUE_NAME
            | SET_HANDLE_COUNT
            | COMMIT
            | COMMIT_TOO
            | EXTENDED_OPEN => self.file_call(function),
            COUNTRY
            | ALLOCATE..=RESIZE
            | MEMORY_POLICY
            | SERVER..=REDIRECTION
            | DOUBLE_BYTES
            | EXTENDED_COUNTRY
            | GLOBAL_CODE_PAGE
            | SERIAL_NUMBER => self.system_call(function),
            _ => return self.plain_call(function),
        };
        match outcome {
            Err(Error::Waiting) if self.dos.console.is_writing(self.g.stacked(0)) => self.g.resume_at(Entry::Dos),
            Err(Error::Waiting) => {
                self.g.set_byte(follow(tables::IN_DOS), 1);
                self.wait_for_key();
            }
            Err(Error::Break) => self.g.resume_at(Entry::DosBreak),
            _ if function <= FLUSH_AND_READ => {}
            outcome => self.finish(outcome),
        }
    }

    fn character_call(&mut self, function: u8) -> Outcome {
        let (buffer, byte) = (self.g.at(Seg::Ds, Reg::Dx), self.g.dl());
        let al = match function {
            READ_ECHOED => {
                let key = self.character(true)?;
                self.print(&[key]);
                key
            }
            DIRECT_CONSOLE if byte == 0xFF => {
                let is_ready = self.has_input(INPUT)?;
                self.g.return_flag(Eflags::ZF, !is_ready);
                if is_ready { self.character(false)? } else { 0 }
            }
            WRITE_CHARACTER | DIRECT_CONSOLE => {
                self.print(&[byte]);
                byte
            }
            READ_RAW | READ_UNECHOED => self.character(function == READ_UNECHOED)?,
            WRITE_STRING => {
                let text = self.g.text(buffer, b'$', 0xFFFF);
                if !text.is_empty() && self.write_in_turns(OUTPUT, &text) == Err(Error::Waiting) {
                    return Err(Error::Waiting);
                }
                b'$'
            }
            READ_LINE if self.g.byte(buffer) > 0 => {
                let line = self.line(usize::from(self.g.byte(buffer)) - 1)?;
                self.g.store(buffer + 1, &[&[line.len() as u8][..], &line, b"\r"].concat());
                b'\r'
            }
            INPUT_STATUS => u8::from(self.has_input(INPUT)?) * 0xFF,
            FLUSH_AND_READ => {
                self.flush_keys();
                let function = self.g.al();
                if matches!(function, READ_ECHOED | DIRECT_CONSOLE..=READ_UNECHOED | READ_LINE) {
                    // If it has to wait, it starts again without the flush.
                    self.g.set_ah(function);
                    return self.character_call(function);
                }
                0
            }
            READ_AUXILIARY..=PRINT => {
                self.g.unanswered(0x21);
                0
            }
            _ => 0,
        };
        self.g.set_al(al);
        Ok(())
    }

    /// The drive in a register that has 0 for the current one and 1 for A:.
    fn numbered_drive(&self, number: u8) -> Outcome<u8> {
        self.current(number.checked_sub(1)).map(|folder| folder.drive)
    }

    /// Sets AX, CX and DX to a drive's sectors in a cluster, sector size and clusters. Returns its free clusters.
    fn describe_drive(&mut self, number: u8) -> Outcome<u16> {
        let drive = self.numbered_drive(number)?;
        let (cluster, free, total) = self.drive(drive)?.space();
        let sector = if self.dos.mount_of(drive).is_cd() { cluster } else { 512 };
        self.g.set_ax(cluster / sector);
        self.g.set_cx(sector);
        self.g.set_dx(total);
        Ok(free)
    }

    /// The calls that leave the carry alone.
    fn plain_call(&mut self, function: u8) {
        let (al, dl, pointer) = (self.g.al(), self.g.dl(), self.g.pointer(Seg::Ds, Reg::Dx));
        match function {
            RESET_DISKS | SET_LOOKAHEAD => {}
            SELECT_DRIVE => {
                if self.current(Some(dl)).is_ok() {
                    self.dos.drive = dl;
                }
                self.g.set_al(tables::LAST_DRIVE);
            }
            CURRENT_DRIVE => self.g.set_al(self.dos.drive),
            SET_DTA => self.dos.transfer_area = pointer,
            CURRENT_DRIVE_DATA | DRIVE_DATA => {
                let number = if function == CURRENT_DRIVE_DATA { 0 } else { dl };
                match self.numbered_drive(number).and_then(|drive| self.drive_block(drive)) {
                    Ok((_, media)) if self.describe_drive(number).is_ok() => {
                        self.g.set_pointer(Seg::Ds, Reg::Bx, media)
                    }
                    _ => self.g.set_al(FAILED),
                }
            }
            CURRENT_DPB | GET_DPB => {
                let drive = self.numbered_drive(if function == CURRENT_DPB { 0 } else { dl });
                self.g.set_al(FAILED);
                if let Ok(drive) = drive
                    && !self.dos.mount_of(drive).is_cd()
                    && let Ok((block, _)) = self.drive_block(drive)
                {
                    self.g.set_al(0);
                    self.g.set_pointer(Seg::Ds, Reg::Bx, block);
                }
            }
            SET_VECTOR => self.g.set_vector(al, pointer),
            CREATE_PSP => {
                let (segment, own) = (self.g.dx(), self.g.array::<0x100>(self.in_psp(0)));
                self.save_caller();
                self.make_psp(segment, self.g.word(self.in_psp(2)), false);
                self.g.store(address(segment, 0x5C), &own[0x5C..]);
            }
            PARSE_NAME => {
                let (target, text) = (self.g.at(Seg::Es, Reg::Di), self.g.array::<128>(self.g.at(Seg::Ds, Reg::Si)));
                let mut name = self.g.array::<12>(target);
                let length = fcb::parse_name(&text, al, &mut name);
                self.g.store(target, &name);
                self.g.set_si(self.g.si().wrapping_add(length as u16));
                let has_wildcards = name[1..].contains(&b'?');
                self.g.set_al(if self.numbered_drive(name[0]).is_ok() { has_wildcards.into() } else { FAILED });
            }
            GET_DATE..=SET_TIME => self.clock_call(function),
            SET_VERIFY => self.dos.verifies = al != 0,
            GET_DTA => self.g.set_pointer(Seg::Es, Reg::Bx, self.dos.transfer_area),
            GET_VERSION => {
                self.g.set_ax(VERSION);
                self.g.set_bx(0xFF00);
                self.g.set_cx(0);
            }
            SYSTEM_VALUES => match al {
                GET_BREAK => self.g.set_dl(self.dos.checks_break.into()),
                SET_BREAK => self.dos.checks_break = dl != 0,
                SWAP_BREAK => self.g.set_dl(std::mem::replace(&mut self.dos.checks_break, dl != 0).into()),
                BOOT_DRIVE => self.g.set_dl(HARD_DISK + 1),
                TRUE_VERSION => {
                    self.g.set_bx(VERSION);
                    self.g.set_dx(0);
                }
                _ => {
                    self.g.unanswered(0x21);
                    self.g.set_al(FAILED);
                }
            },
            IN_DOS_FLAG => self.g.set_pointer(Seg::Es, Reg::Bx, tables::IN_DOS),
            GET_VECTOR => self.g.set_pointer(Seg::Es, Reg::Bx, self.g.vector(al)),
            FREE_SPACE => match self.describe_drive(dl) {
                Ok(free) => self.g.set_bx(free),
                Err(_) => self.g.set_ax(0xFFFF),
            },
            SWITCH_CHARACTER => {
                self.g.set_al(0);
                self.g.set_dl(if al < 2 { b'/' } else { 0xFF });
            }
            CHILD_RESULT => {
                self.g.set_ax(u16::from_le_bytes(std::mem::take(&mut self.dos.ending)));
                self.g.return_carry(false);
            }
            SET_PSP => {
                self.save_caller();
                self.set_psp(self.g.bx());
            }
            GET_PSP_UNDOCUMENTED | GET_PSP => self.g.set_bx(self.dos.psp),
            LIST_OF_LISTS => self.g.set_pointer(Seg::Es, Reg::Bx, tables::LIST_OF_LISTS),
            BUILD_DPB => self.build_block(self.g.at(Seg::Ds, Reg::Si), self.g.at(Seg::Es, Reg::Bp)),
            GET_VERIFY => self.g.set_al(self.dos.verifies.into()),
            CREATE_CHILD_PSP => {
                self.save_caller();
                self.make_psp(self.g.dx(), self.g.si(), true);
                self.set_psp(self.g.dx());
            }
            EXTENDED_ERROR => {
                let is_missing = [Error::NoFile as u16, Error::NoPath as u16, Error::NoMoreFiles as u16]
                    .contains(&self.dos.last_error);
                self.g.set_ax(self.dos.last_error);
                self.g.set_bx(if is_missing { 0x0803 } else { 0x0D04 });
                self.g.set_ch(1);
            }
            // Programs probe for later versions and for networks, and this is how DOS 5 declines.
            LONG_NAMES => {
                self.g.set_al(0);
                self.g.return_carry(true);
            }
            _ => {
                self.g.unanswered(0x21);
                self.g.set_al(0);
            }
        }
    }

    /// The date is the CMOS clock's. The time follows the BIOS's tick, which games speed up and reset.
    fn clock_call(&mut self, function: u8) {
        let g = &mut *self.g;
        match function {
            GET_DATE => {
                let days = time::seconds(g) / DAY;
                let Date { year, month, day } = Date::from_days(days);
                g.set_al(Date::weekday(days));
                g.set_cx(year);
                g.set_dx(u16::from_be_bytes([month, day]));
            }
            SET_DATE => {
                let is_valid = time::set_date(g, Date { year: g.cx(), month: g.dh(), day: g.dl() });
                g.set_al(if is_valid { 0 } else { FAILED });
            }
            GET_TIME => {
                let now = u64::from(g.dword(data::TICKS)) * HUNDREDTHS_A_DAY / TICKS_A_DAY;
                g.set_cx(u16::from_be_bytes([(now / 360_000 % 24) as u8, (now / 6000 % 60) as u8]));
                g.set_dx(u16::from_be_bytes([(now / 100 % 60) as u8, (now % 100) as u8]));
            }
            _ => {
                let is_valid = time::set_time_and_ticks(g, [g.ch(), g.cl(), g.dh(), g.dl()]);
                g.set_al(if is_valid { 0 } else { FAILED });
            }
        }
    }

    fn system_call(&mut self, function: u8) -> Outcome {
        let g = &mut *self.g;
        let (block, size, buffer) = (g.seg(Seg::Es), g.bx(), g.at(Seg::Ds, Reg::Dx));
        match (function, g.al()) {
            (COUNTRY, _) if g.dx() == 0xFFFF => {}
            (COUNTRY, _) => {
                g.store(buffer, &tables::country(g));
                g.set_ax(1);
                g.set_bx(1);
            }
            (ALLOCATE, _) => match memory::allocate(g, size, self.dos.psp, self.dos.strategy) {
                Ok(segment) => g.set_ax(segment),
                Err(error) => {
                    let largest = memory::largest(g);
                    g.set_bx(largest);
                    return Err(error);
                }
            },
            (FREE, _) => memory::free(g, block)?,
            (RESIZE, _) => {
                if let Err(error) = memory::resize(g, block, size) {
                    g.set_bx(memory::size(g, block));
                    return Err(error);
                }
                memory::set_owner(g, block, self.dos.psp)?;
                g.set_ax(block);
            }
            (MEMORY_POLICY, GET_STRATEGY) => g.set_ax(self.dos.strategy.into()),
            (MEMORY_POLICY, SET_STRATEGY) => self.dos.strategy = g.bl(),
            (MEMORY_POLICY, GET_UPPER_LINK) => {
                let is_linked = memory::is_linked(g);
                g.set_al(is_linked.into());
            }
            (MEMORY_POLICY, SET_UPPER_LINK) => memory::link(g, size & 1 != 0)?,
            // The machine has no name on a network.
            (NETWORK, 0) => g.set_cx(0),
            (EXTENDED_COUNTRY, YES_OR_NO) => g.set_ax(match g.dl().to_ascii_uppercase() {
                b'N' => 0,
                b'Y' => 1,
                _ => 2,
            }),
            (SERVER, GET_SWAPPABLE_AREA) => {
                g.set_pointer(Seg::Ds, Reg::Si, tables::SWAPPABLE_AREA);
                g.set_cx(0x18);
                g.set_dx(0x18);
            }
            (SERVER, SET_EXTENDED_ERROR) | (GLOBAL_CODE_PAGE, SET_CODE_PAGE) => {}
            (DOUBLE_BYTES, 0) => g.set_pointer(Seg::Ds, Reg::Si, tables::DOUBLE_BYTE_TABLE + 2),
            (EXTENDED_COUNTRY, kind @ (GENERAL_INFO | UPPER_CASE_TABLE | NAME_CASE_TABLE..=DOUBLE_BYTE_TABLE)) => {
                let mut answer = vec![kind];
                match kind {
                    GENERAL_INFO => answer
                        .extend([&[38, 0, 1, 0][..], &CODE_PAGE.to_le_bytes(), &tables::country(g), &[0; 10]].concat()),
                    NAME_END_TABLE => answer.extend(tables::FILE_NAME_TABLE.to_le_bytes()),
                    COLLATING_TABLE => answer.extend(tables::COLLATING_TABLE.to_le_bytes()),
                    DOUBLE_BYTE_TABLE => answer.extend(tables::DOUBLE_BYTE_TABLE.to_le_bytes()),
                    _ => answer.extend(tables::UPPER_CASE_TABLE.to_le_bytes()),
                }
                answer.truncate(g.cx().into());
                g.store(g.at(Seg::Es, Reg::Di), &answer);
                g.set_cx(answer.len() as u16);
            }
            (EXTENDED_COUNTRY, CAPITALISE_CHARACTER) => g.set_dl(g.dl().to_ascii_uppercase()),
            (EXTENDED_COUNTRY, CAPITALISE_COUNTED) => {
                let text = g.fetch(buffer, g.cx().into());
                g.store(buffer, &text.to_ascii_uppercase());
            }
            (EXTENDED_COUNTRY, CAPITALISE_STRING) => g.store(buffer, &g.text(buffer, 0, 0x400).to_ascii_uppercase()),
            (GLOBAL_CODE_PAGE, GET_CODE_PAGE) => {
                g.set_bx(CODE_PAGE);
                g.set_dx(CODE_PAGE);
            }
            (SERIAL_NUMBER, 0) => self.describe_volume(self.numbered_drive(size as u8)?, buffer)?,
            _ => return self.decline(),
        }
        Ok(())
    }

    fn decline<T>(&mut self) -> Outcome<T> {
        self.g.unanswered(0x21);
        Err(Error::Function)
    }

    fn path_at(&self, seg: Seg, reg: Reg) -> Outcome<Path> {
        self.parse(&self.g.text(self.g.at(seg, reg), 0, 128))
    }

    /// Returns whether the program was started, and not just loaded.
    fn execute(&mut self) -> Outcome<bool> {
        let (path, block, g) = (self.relocated(self.path_at(Seg::Ds, Reg::Dx)?), self.g.at(Seg::Es, Reg::Bx), &*self.g);
        let fcbs = [6, 10].map(|field| g.array(follow(g.dword(block + field))));
        let arguments = Arguments { environment: g.word(block), tail: g.array(follow(g.dword(block + 2))), fcbs };
        match g.al() {
            LOAD_AND_RUN => return self.run(&path, &arguments).map(|()| true),
            LOAD_ONLY => {
                let (stack, entry) = self.load(&path, &arguments)?;
                let stack = far((stack >> 16) as u16, (stack as u16).wrapping_sub(2));
                self.g.set_word(follow(stack), 0);
                self.g.set_dword(block + 0x0E, stack);
                self.g.set_dword(block + 0x12, entry);
            }
            LOAD_OVERLAY => self.load_overlay(&path, g.word(block), g.word(block + 2))?,
            SET_EXECUTION_STATE => {}
            _ => return self.decline(),
        }
        Ok(false)
    }

    fn file_call(&mut self, function: u8) -> Outcome {
        let (al, handle, count, buffer) = (self.g.al(), self.g.bx(), self.g.cx(), self.g.at(Seg::Ds, Reg::Dx));
        let attributes = Attributes::from_bits_retain(self.g.cl());
        let path = |this: &Self| this.path_at(Seg::Ds, Reg::Dx);
        let ax = match function {
            MAKE_FOLDER => return self.make_folder(&path(self)?),
            REMOVE_FOLDER => return self.remove_folder(&path(self)?),
            // Games find their folder by cutting their own path at its last backslash. That leaves nothing when they
            // are in the root, where no installer would have put them but a zip does.
            CHANGE_FOLDER if self.g.byte(buffer) == 0 => return self.change_folder(&Path::root(self.dos.drive)),
            CHANGE_FOLDER => return self.change_folder(&path(self).or(Err(Error::NoPath))?),
            CREATE_FILE => self.open(path(self)?, UPDATING, CREATE | REPLACE, attributes)?.0,
            OPEN_FILE => self.open(path(self)?, al, OPEN, attributes)?.0,
            CLOSE_FILE => return self.close(handle),
            READ => {
                let bytes = self.read(handle, count.into())?;
                self.g.store(buffer, &bytes);
                bytes.len() as u16
            }
            WRITE => {
                let bytes = self.g.fetch(buffer, count.into());
                self.write_in_turns(handle, &bytes)? as u16
            }
            DELETE => return self.delete(&path(self)?),
            SEEK => {
                let position = self.seek(handle, al, far(count, self.g.dx()))?;
                self.g.set_dx((position >> 16) as u16);
                position as u16
            }
            FILE_ATTRIBUTES => return self.attributes_call(&path(self)?),
            IOCTL => return self.control(),
            DUPLICATE => self.duplicate(handle, None)?,
            FORCE_DUPLICATE => self.duplicate(handle, Some(count))?,
            CURRENT_FOLDER => {
                let text = self.current(self.g.dl().checked_sub(1))?.text();
                self.g.store(self.g.at(Seg::Ds, Reg::Si), &[&text[3..], &[0]].concat());
                0x0100
            }
            FIND_FIRST | FIND_NEXT => {
                self.find(function == FIND_FIRST)?;
                0
            }
            RENAME => return self.rename(&path(self)?, &self.path_at(Seg::Es, Reg::Di)?),
            FILE_STAMP => return self.stamp_call(),
            CREATE_TEMPORARY => {
                let folder = self.parse(&[&self.g.text(buffer, 0, 128)[..], b"."].concat()).or_else(|_| path(self))?;
                let mut names =
                    (0..9999).filter_map(|n| folder.join(Name::parse(format!("TEMP{n:04}").as_bytes())?).ok());
                let path = names.find(|path| self.info(path).is_err()).ok_or(Error::Denied)?;
                self.g.store(buffer, &[path.text(), vec![0]].concat());
                self.open(path, UPDATING, CREATE, attributes)?.0
            }
            CREATE_NEW => self.open(path(self)?, UPDATING, CREATE, attributes)?.0,
            TRUE_NAME => {
                let text = self.path_at(Seg::Ds, Reg::Si)?.text();
                self.g.store(self.g.at(Seg::Es, Reg::Di), &[text, vec![0]].concat());
                0
            }
            SET_HANDLE_COUNT => return self.set_handle_count(handle),
            EXTENDED_OPEN => {
                let (handle, done) =
                    self.open(self.path_at(Seg::Ds, Reg::Si)?, self.g.bl(), self.g.dl(), attributes)?;
                self.g.set_cx(done);
                handle
            }
            // Locking and committing have nothing to do.
            _ => return self.file(handle).map(drop),
        };
        self.g.set_ax(ax);
        Ok(())
    }

    fn attributes_call(&mut self, path: &Path) -> Outcome {
        let (old, fixed) = (self.info(path)?, Attributes::FOLDER | Attributes::LABEL);
        if self.g.al() == 0 {
            self.g.set_ax(old.attributes.bits().into());
            self.g.set_cx(old.attributes.bits().into());
            return Ok(());
        }
        path.split()?;
        let attributes = old.attributes & fixed | (Attributes::from_bits_truncate(self.g.cl()) - fixed);
        self.drive(path.drive)?.update(&path.names, Info { attributes, ..old })
    }

    fn stamp_call(&mut self) -> Outcome {
        let (sets, stamp) = (self.g.al() == 1, Stamp { time: self.g.cx(), date: self.g.dx() });
        let file = self.file(self.g.bx())?;
        file.stamped |= sets;
        let File { device, path, .. } = file.clone();
        let old = if device.is_some() { Info { stamp: self.stamp(), ..Info::default() } } else { self.info(&path)? };
        if !sets {
            self.g.set_cx(old.stamp.time);
            self.g.set_dx(old.stamp.date);
        } else if device.is_none() {
            self.drive(path.drive)?.update(&path.names, Info { stamp, ..old })?;
        }
        Ok(())
    }

    fn find(&mut self, is_first: bool) -> Outcome {
        const CURSOR: u32 = 13;
        let area = follow(self.dos.transfer_area);
        if is_first {
            let (folder, pattern) = self.path_at(Seg::Ds, Reg::Dx)?.split().or(Err(Error::NoMoreFiles))?;
            let header =
                [&[folder.drive + 1][..], &pattern.0, &[self.g.cl()], &self.begin_search(folder).bytes()].concat();
            self.g.store(area, &header);
        }
        let mut cursor = Cursor::from_bytes(self.g.array(area + CURSOR));
        let info = self.search(
            &mut cursor,
            Name(self.g.array(area + 1)),
            Attributes::from_bits_retain(self.g.byte(area + 12)),
        )?;
        self.g.store(area + CURSOR, &cursor.bytes());
        self.g.set_byte(area + 21, info.attributes.bits());
        self.g.set_words(area + 22, &[info.stamp.time, info.stamp.date, info.size as u16, (info.size >> 16) as u16]);
        self.g.store(area + 30, &info.name.text().chain([0; 13]).take(13).collect::<Vec<_>>());
        Ok(())
    }

    /// Function 44h.
    fn control(&mut self) -> Outcome {
        const RAW: u16 = 0x20;
        let (handle, drive) = (self.g.bx(), self.numbered_drive(self.g.bl()));
        match self.g.al() {
            GET_DEVICE_INFO => {
                let file = self.file(handle)?;
                let word = match file.device {
                    Some(Device::Console) => 0x80D3 | (u16::from(file.raw) * RAW),
                    Some(Device::Null) => 0x8084,
                    Some(Device::Driver | Device::Cd) => 0xC080,
                    None => u16::from(file.path.drive) | u16::from(!file.written) << 6,
                };
                self.g.set_ax(word);
                self.g.set_dx(word);
            }
            SET_DEVICE_INFO => self.file(handle)?.raw = self.g.dx() & RAW != 0,
            IS_INPUT_READY => {
                let is_ready = self.has_input(handle)?;
                self.g.set_al(u8::from(is_ready) * 0xFF);
            }
            READ_CONTROL | WRITE_CONTROL if self.file(handle)?.device == Some(Device::Cd) => {
                self.cd_control(self.g.al() == WRITE_CONTROL, self.g.at(Seg::Ds, Reg::Dx)).or(Err(Error::Denied))?;
                self.g.set_ax(self.g.cx());
            }
            IS_OUTPUT_READY => self.g.set_al(0xFF),
            IS_REMOVABLE if self.dos.mount_of(drive?).is_cd() => return Err(Error::Function),
            IS_REMOVABLE => self.g.set_ax((drive? >= HARD_DISK).into()),
            IS_DRIVE_REMOTE => {
                // To DOS a CD is a drive on a network.
                self.g.set_dx(if self.dos.mount_of(drive?).is_cd() { 0x1000 } else { 0x0802 });
            }
            IS_HANDLE_REMOTE => self.g.set_dx(0),
            SET_RETRIES => {}
            GENERIC_BLOCK => self.describe_device(drive?, self.g.cl(), self.g.at(Seg::Ds, Reg::Dx))?,
            GET_DRIVE_MAP | SET_DRIVE_MAP => {
                drive?;
                self.g.set_al(0);
            }
            _ => return self.decline(),
        }
        Ok(())
    }
}
