//! Programs: loading them, their PSPs and environments, and their end.

use super::{Kernel, memory, tables};
use crate::cpu::x86::{Eflags, Reg, Seg};
use crate::dos::path::{Error, Outcome, Path};
use crate::machine::pc::firmware::rom::Entry;

use crate::machine::pc::firmware::guest::{address, far, follow};

// Fields of a PSP.
const MEMORY_END: u16 = 0x02;
const SAVED_VECTORS: u16 = 0x0A;
const PARENT: u16 = 0x16;
const OWN_HANDLES: u16 = 0x18;
pub const ENVIRONMENT: u16 = 0x2C;
const SAVED_STACK: u16 = 0x2E;
pub const HANDLE_COUNT: u16 = 0x32;
pub const HANDLES: u16 = 0x34;
const FCBS: [u16; 2] = [0x5C, 0x6C];
pub const TAIL: u16 = 0x80;

pub const PSP_PARAGRAPHS: u16 = 0x10;
pub const USUAL_HANDLES: u16 = 20;
/// The terminate, break and critical error vectors.
const INHERITED_VECTORS: u32 = 0x22 * 4;
const LARGEST_ENVIRONMENT: usize = 0x8000;

/// What a parent gets back when its child ends, besides DS and ES.
const SAVED_REGISTERS: [Reg; 7] = [Reg::Ax, Reg::Bx, Reg::Cx, Reg::Dx, Reg::Si, Reg::Di, Reg::Bp];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Normal = 0,
    Break = 1,
    Resident = 3,
}

/// What a program is started with.
pub struct Arguments {
    /// The segment of the environment to copy, or 0 for the parent's.
    pub environment: u16,
    /// With its length in front.
    pub tail: [u8; 128],
    pub fcbs: [[u8; 16]; 2],
}

/// A program file, as far as it is loaded.
struct Image {
    code: Vec<u8>,
    /// The words of an EXE's header, and its relocations.
    header: Option<([u16; 14], Vec<u8>)>,
}

impl Kernel<'_> {
    pub(super) fn in_psp(&self, field: u16) -> u32 {
        address(self.dos.psp, field)
    }

    pub(super) fn set_psp(&mut self, psp: u16) {
        self.dos.psp = psp;
        self.g.set_word(follow(tables::CURRENT_PSP), psp);
    }

    fn read_image(&mut self, path: &Path) -> Outcome<Image> {
        let info = self.info(path).ok().filter(|info| !info.is_folder()).ok_or(Error::NoFile)?;
        let mut read = |offset: usize, length: usize| {
            let mut bytes = vec![0; length];
            let count = self.drive(path.drive)?.read(&path.names, offset as u32, &mut bytes)?;
            bytes.truncate(count);
            self.g.charge(count / 16);
            Ok::<_, Error>(bytes)
        };
        let start = read(0, 28)?;
        if !matches!(start[..], [b'M', b'Z', ..] | [b'Z', b'M', ..]) || start.len() < 26 {
            return if info.size == 0 {
                Err(Error::Format)
            } else {
                Ok(Image { code: read(0, 0xFF00)?, header: None })
            };
        }
        let header: [u16; 14] =
            std::array::from_fn(|n| start.as_chunks().0.get(n).map_or(0, |&word| u16::from_le_bytes(word)));
        let [_, _, pages, relocations, paragraphs, .., table, _] = header.map(usize::from);
        let length = ((pages & 0x7FF) * 512).checked_sub(paragraphs * 16).ok_or(Error::Format)?;
        Ok(Image { code: read(paragraphs * 16, length)?, header: Some((header, read(table, relocations * 4)?)) })
    }

    fn place_image(&mut self, image: &Image, segment: u16, factor: u16) {
        self.g.store(address(segment, 0), &image.code);
        for &[a, b, c, d] in image.header.iter().flat_map(|(_, relocations)| relocations.as_chunks().0) {
            let at = address(segment.wrapping_add(u16::from_le_bytes([c, d])), u16::from_le_bytes([a, b]));
            self.g.set_word(at, self.g.word(at).wrapping_add(factor));
        }
    }

    pub(super) fn load_overlay(&mut self, path: &Path, segment: u16, factor: u16) -> Outcome {
        let mut image = self.read_image(path)?;
        if let Some(([_, last_page @ 1..512, pages, _, paragraphs, ..], _)) = image.header {
            image.code.truncate(
                (usize::from(pages) * 512 + usize::from(last_page)).saturating_sub(512 + usize::from(paragraphs) * 16),
            );
        }
        self.place_image(&image, segment, factor);
        Ok(())
    }

    /// The variables of an environment, each with its terminating 0.
    pub(super) fn environment(&self, segment: u16) -> Vec<u8> {
        let mut variables = Vec::new();
        while segment != 0 && variables.len() < LARGEST_ENVIRONMENT {
            match self.g.text(address(segment, variables.len() as u16), 0, 1024) {
                variable if variable.is_empty() => break,
                variable => variables.extend(variable.into_iter().chain([0])),
            }
        }
        variables
    }

    /// A PSP whose parent is the current one. With `inherit` the open files gain a user.
    pub(super) fn make_psp(&mut self, segment: u16, end: u16, inherit: bool) {
        let handles: Vec<u8> = (0..USUAL_HANDLES).map(|handle| self.bequeath(handle, inherit)).collect();
        let (g, field) = (&mut *self.g, |offset| address(segment, offset));
        let (environment, vectors) = (g.word(address(self.dos.psp, ENVIRONMENT)), g.array::<12>(INHERITED_VECTORS));
        g.store(field(0), &[0; 0x100]);
        g.store(field(0), b"\xCD\x20\0\0\0\x9A\xF0\xFE\x1D\xF0");
        g.set_word(field(MEMORY_END), end);
        g.store(field(SAVED_VECTORS), &vectors);
        g.set_word(field(PARENT), self.dos.psp);
        g.store(field(OWN_HANDLES), &handles);
        g.set_word(field(ENVIRONMENT), environment);
        g.set_words(field(HANDLE_COUNT), &[USUAL_HANDLES, OWN_HANDLES, segment, 0xFFFF, 0xFFFF, 0, 0, 5]);
        g.store(field(0x50), b"\xCD\x21\xCB");
        g.store(field(TAIL), b"\0\r");
    }

    /// Leaves the caller's registers below its stack, where the end of a child will look for them.
    pub(super) fn save_caller(&mut self) {
        let (g, stack) = (&mut *self.g, address(self.dos.psp, SAVED_STACK));
        let sp = g.sp();
        for word in
            SAVED_REGISTERS.map(|reg| g.regs[reg] as u16).into_iter().chain([g.seg(Seg::Ds), g.seg(Seg::Es)]).rev()
        {
            g.push_word(word);
        }
        g.set_dword(stack, g.pointer(Seg::Ss, Reg::Sp));
        g.set_sp(sp);
    }

    /// Makes a program the current process, and returns its stack and its entry. An interrupt's frame is on the stack.
    pub(super) fn load(&mut self, path: &Path, arguments: &Arguments) -> Outcome<(u32, u32)> {
        let image = self.read_image(path)?;
        let inherited =
            if arguments.environment != 0 { arguments.environment } else { self.g.word(self.in_psp(ENVIRONMENT)) };
        let variables = self.environment(inherited);
        let environment =
            [&variables[..], if variables.is_empty() { &[0] } else { &[] }, &[0, 1, 0], &path.text(), &[0]].concat();
        let environment_segment = memory::allocate(self.g, environment.len().div_ceil(16) as u16, memory::SYSTEM, 0)?;

        let [_, _, pages, _, header_size, least, most, ss, sp, _, ip, cs, ..] =
            image.header.as_ref().map_or([0; 14], |(header, _)| *header);
        let paragraphs = if image.header.is_some() {
            (pages & 0x7FF) * 32 - header_size
        } else {
            (image.code.len() / 16 + 2) as u16
        };
        let needed = PSP_PARAGRAPHS.saturating_add(paragraphs);
        let wanted = if most == 0 { u16::MAX } else { needed.saturating_add(most) };
        let (strategy, upper) = (self.dos.strategy & memory::UPPER_FIRST, memory::largest_upper(self.g));
        let room = if strategy != 0 && upper >= needed.saturating_add(least) { upper } else { memory::largest(self.g) };
        let size = wanted.min(room).max(needed.saturating_add(least));
        let psp = memory::allocate(self.g, size, memory::SYSTEM, strategy)
            .inspect_err(|_| _ = memory::free(self.g, environment_segment))?;
        memory::set_owner(self.g, psp, psp)?;
        memory::set_owner(self.g, environment_segment, psp)?;
        let mut name = [0; 8];
        for (to, from) in name.iter_mut().zip(path.name().stem()) {
            *to = *from;
        }
        self.g.store(address(psp - 1, 8), &name);
        self.g.store(address(environment_segment, 0), &environment);

        self.save_caller();
        self.g.set_vector(0x22, self.g.dword(self.g.stacked(0)));
        self.make_psp(psp, psp + size, true);
        self.set_psp(psp);
        self.g.set_word(self.in_psp(ENVIRONMENT), environment_segment);
        for (field, fcb) in FCBS.into_iter().zip(&arguments.fcbs) {
            self.g.store(address(psp, field), fcb);
        }
        self.g.store(self.in_psp(TAIL), &arguments.tail);
        self.dos.transfer_area = far(psp, TAIL);

        let loads_high = image.header.is_some() && (least, most) == (0, 0);
        let start = if loads_high { psp + size - paragraphs } else { psp + PSP_PARAGRAPHS };
        self.place_image(&image, start, start);
        if image.header.is_some() {
            return Ok((far(start.wrapping_add(ss), sp), far(start.wrapping_add(cs), ip)));
        }
        // A near return leads to the INT 20h at the start of the PSP.
        let stack = far(psp, (size.min(0x1000) << 4).wrapping_sub(2));
        self.g.set_word(follow(stack), 0);
        Ok((stack, far(psp, 0x100)))
    }

    /// Small programs count on every one of these values, which are what MS-DOS happens to leave.
    pub(super) fn run(&mut self, path: &Path, arguments: &Arguments) -> Outcome {
        let (stack, entry) = self.load(path, arguments)?;
        let bad_drives =
            arguments.fcbs.map(|fcb| u8::from(fcb[0] != 0 && self.current(Some(fcb[0] - 1)).is_err()) * 0xFF);
        let (g, psp, drives) = (&mut *self.g, self.dos.psp, u16::from_le_bytes(bad_drives));
        let values = [drives, 0x00FF, psp, drives, stack as u16, 0x091C, entry as u16, stack as u16];
        for (reg, value) in Reg::ALL.into_iter().zip(values) {
            g.regs[reg] = value.into();
        }
        for (seg, value) in [(Seg::Ds, psp), (Seg::Es, psp), (Seg::Fs, 0), (Seg::Gs, 0)] {
            g.load_real(seg, value);
        }
        g.set_pointer(Seg::Ss, Reg::Sp, stack);
        g.flags.load(Eflags::all(), (Eflags::IF | Eflags::IOPL | Eflags::NT).bits());
        g.jump_to(entry);
        Ok(())
    }

    pub(super) fn stay_resident(&mut self, paragraphs: u16, code: u8) {
        memory::resize(self.g, self.dos.psp, paragraphs.max(6)).ok();
        self.terminate(Ending::Resident, code);
    }

    pub(super) fn terminate(&mut self, ending: Ending, code: u8) {
        let (psp, parent) = (self.dos.psp, self.g.word(self.in_psp(PARENT)));
        self.dos.ending = [code, ending as u8];
        self.g.store(INHERITED_VECTORS, &self.g.array::<12>(self.in_psp(SAVED_VECTORS)));
        // A shell is its own parent, and outlives everything.
        if ending != Ending::Resident && parent != psp {
            for handle in 0..self.g.word(self.in_psp(HANDLE_COUNT)).min(256) {
                self.close(handle).ok();
            }
            memory::free_all(self.g, psp);
        }
        self.set_psp(parent);
        self.dos.transfer_area = far(parent, TAIL);
        let g = &mut *self.g;
        g.set_pointer(Seg::Ss, Reg::Sp, g.dword(address(parent, SAVED_STACK)));
        for reg in SAVED_REGISTERS {
            g.regs[reg] = g.pop_word().into();
        }
        for seg in [Seg::Ds, Seg::Es] {
            let selector = g.pop_word();
            g.load_real(seg, selector);
        }
        g.set_dword(g.stacked(0), g.vector(0x22));
        g.set_word(g.stacked(2), 0x7202);
        g.resume_at(Entry::Return);
    }

    /// Makes the first process, of `size` paragraphs and with room for variables, which has only a shell in it.
    pub(super) fn create_first_process(&mut self, size: u16, variables: &[u8], room: u16) -> Outcome {
        let psp = memory::allocate(self.g, size, memory::SYSTEM, 0)?;
        let environment = memory::allocate(self.g, room, psp, 0)?;
        memory::set_owner(self.g, psp, psp)?;
        self.g.store(address(psp - 1, 8), b"COMMAND\0");
        self.g.store(address(environment, 0), variables);
        self.g.connect(0x22, Entry::Shell);
        self.make_psp(psp, psp + size, false);
        self.set_psp(psp);
        self.g.set_word(self.in_psp(PARENT), psp);
        self.g.set_word(self.in_psp(ENVIRONMENT), environment);
        self.open_standard_files();
        Ok(())
    }
}
