//! A session, joined to the frontend.

use std::ffi::c_uint;
use std::path::Path;
use std::ptr;

use libretro_rs::sys::*;

use super::fast_forward::FastForward;
use super::frontend::{Enabled, Frontend, is_second_instance};
use super::{disks, input, options, vfs};
use crate::audio::SAMPLE_RATE;
use crate::machine::{LARGEST_PICTURE, Mapped, Picture, Region};
use crate::session::{self, Automation, Host, LONGEST_GUESS, Outbox, Request, Session, Wanted};

/// The frames from one look at the memory map to the next.
const MAP_INTERVAL: u32 = 8;

/// The picture's shape and rate, as the frontend knows them.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    width: c_uint,
    height: c_uint,
    aspect: f32,
    rate: f64,
}

impl Default for Format {
    fn default() -> Self {
        Self { width: 320, height: 240, aspect: 4.0 / 3.0, rate: 60.0 }
    }
}

impl Format {
    fn new(picture: &Picture, rate: f64) -> Self {
        let aspect = picture.width as f32 * picture.pixel_aspect / picture.height as f32;
        Self { width: picture.width as c_uint, height: picture.height as c_uint, aspect, rate }
    }

    pub fn av_info(self) -> retro_system_av_info {
        let geometry = retro_game_geometry {
            base_width: self.width,
            base_height: self.height,
            max_width: LARGEST_PICTURE.0 as c_uint,
            max_height: LARGEST_PICTURE.1 as c_uint,
            aspect_ratio: self.aspect,
        };
        retro_system_av_info {
            geometry,
            timing: retro_system_timing { fps: self.rate, sample_rate: SAMPLE_RATE.into() },
        }
    }
}

pub struct Core {
    pub session: Session,
    /// After a panic nothing runs until a state is loaded or the game is reset.
    pub halted: bool,
    pub format: Format,
    input: input::Reader,
    /// The session's revision that the frontend has been told about.
    described: Option<u32>,
    /// The RAM's address and the pieces of it that the memory map was made for.
    mapped: (usize, Vec<Mapped>),
    is_second_instance: bool,
    frames: u32,
    /// Since the frontend last wanted a picture.
    unseen_frames: u32,
    fast_forward: FastForward,
}

impl Core {
    pub fn load(path: Option<&Path>) -> Option<Self> {
        let frontend = Frontend::get();
        if !frontend.use_xrgb8888() {
            let refusal = crate::media::Refusal::new("the frontend has no 32-bit colour", "use a newer frontend");
            let mut outbox = Outbox::default();
            outbox.refuse(&path.map_or("no content".into(), Path::to_string_lossy), &refusal);
            show_messages(&mut outbox);
            return None;
        }
        let host = Host {
            files: vfs::files(&frontend),
            system_folder: frontend.system_folder(),
            save_folder: frontend.save_folder(),
        };
        let settings = session::options::read(|key| frontend.option(key));
        let automation = Automation::from_environment();
        let request = Request {
            path,
            automation: automation.as_ref(),
            first_medium: disks::take_first_medium(),
            shadow: is_second_instance(),
        };
        let loaded = Session::load(host, request, settings);
        Some(Self::new(loaded.map_err(|mut outbox| show_messages(&mut outbox)).ok()?, &frontend))
    }

    pub fn new(mut session: Session, frontend: &Frontend) -> Self {
        let rate = session.frame_rate();
        let is_second_instance = is_second_instance();
        let mut core = Self {
            format: Format::new(&session.picture(), rate),
            session,
            halted: false,
            input: input::Reader::new(frontend, is_second_instance),
            described: None,
            mapped: Default::default(),
            is_second_instance,
            frames: 0,
            unseen_frames: u32::MAX,
            fast_forward: FastForward::default(),
        };
        if !is_second_instance {
            core.describe(frontend);
        }
        core.deliver();
        core
    }

    pub fn reset(&mut self) {
        let frontend = Frontend::get();
        self.session.reset(session::options::read(|key| frontend.option(key)));
        self.halted = false;
    }

    /// Returns whether a frame was run.
    pub fn run(&mut self) -> bool {
        if self.halted {
            return false;
        }
        let frontend = Frontend::get();
        if frontend.options_changed() {
            self.session.set_options(session::options::read(|key| frontend.option(key)));
        }
        let enabled = frontend.enabled();
        // With its null video driver RetroArch never wants a picture, yet takes screenshots and crashes without one.
        // So pictures are left out only between wanted ones, which is where run-ahead saves the time.
        self.unseen_frames = if enabled.contains(Enabled::VIDEO) { 0 } else { self.unseen_frames.saturating_add(1) };
        let wanted = Wanted {
            picture: self.unseen_frames == 0 || self.unseen_frames > LONGEST_GUESS,
            shadow: self.is_second_instance || enabled.contains(Enabled::AUDIO_NEVER),
        };
        let input = self.input.read(&frontend, wanted.shadow, self.session.is_in_netplay());
        self.session.run(input, wanted);
        if wanted.shadow {
            self.session.outbox.messages.clear();
        } else {
            self.describe(&frontend);
        }
        self.present(&frontend, wanted.picture);
        if enabled.contains(Enabled::AUDIO) {
            frontend.play(self.session.audio());
        }
        self.fast_forward.request(self.session.outbox.hurry.wanted);
        if self.session.wants_to_quit() {
            frontend.shut_down();
        }
        true
    }

    fn present(&mut self, frontend: &Frontend, wanted: bool) {
        if !wanted {
            return frontend.repeat_picture(self.format.width, self.format.height);
        }
        let rate = self.session.frame_rate();
        let picture = self.session.picture();
        let format = Format::new(&picture, rate);
        // A new rate makes the frontend restart its drivers, which a new size alone must not.
        if format.rate != self.format.rate {
            // SAFETY: The command takes a `retro_system_av_info`, which holds no pointers.
            unsafe { frontend.tell(RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO, format.av_info()) };
        } else if format != self.format {
            // SAFETY: The command takes a `retro_game_geometry`, which holds no pointers.
            unsafe { frontend.tell(RETRO_ENVIRONMENT_SET_GEOMETRY, format.av_info().geometry) };
        }
        self.format = format;
        frontend.show_picture(&picture);
    }

    pub fn save_state(&mut self, buffer: &mut [u8]) -> bool {
        !self.halted && self.session.save_state(buffer, Frontend::get().state_purpose())
    }

    pub fn load_state(&mut self, state: &[u8]) -> bool {
        let loaded = self.session.load_state(state, Frontend::get().state_purpose());
        self.halted &= !loaded;
        loaded
    }

    /// Passes on what the session has for the player.
    pub fn deliver(&mut self) {
        let outbox = &mut self.session.outbox;
        if self.is_second_instance {
            outbox.messages.clear();
        }
        show_messages(outbox);
        if !outbox.midi.is_empty() {
            outbox.midi_is_taken = Frontend::get().send_midi(&outbox.midi);
            outbox.midi.clear();
        }
    }

    /// Tells the frontend of the buttons, options and memory, if they have changed.
    fn describe(&mut self, frontend: &Frontend) {
        let revision = self.session.revision();
        let is_revised = self.described.replace(revision) != Some(revision);
        if is_revised {
            self.input.describe(frontend, self.session.pad());
            options::show_for(frontend, self.session.machine_id());
        }
        if is_revised || (self.session.has_moving_map() && self.frames.is_multiple_of(MAP_INTERVAL)) {
            let address = self.session.memory(Region::Ram).map_or(0, |ram| ram.as_ptr().addr());
            let mapped = (address, self.session.memory_map());
            if mapped != self.mapped {
                self.mapped = mapped;
                self.map_memory(frontend);
            }
        }
        self.frames = self.frames.wrapping_add(1);
    }

    /// The other regions lie above any machine's RAM.
    fn map_memory(&mut self, frontend: &Frontend) {
        let ram = self
            .mapped
            .1
            .iter()
            .map(|piece| (Region::Ram, RETRO_MEMDESC_SYSTEM_RAM, piece.address, Some(&piece.places)));
        let others = [
            (Region::Video, RETRO_MEMDESC_VIDEO_RAM, 0x1000_0000, None),
            (Region::Battery, RETRO_MEMDESC_SAVE_RAM, 0x2000_0000, None),
        ];
        let described = ram.chain(others).filter_map(|(region, flags, start, places)| {
            let whole = self.session.memory(region).filter(|memory| !memory.is_empty())?;
            let memory = if let Some(places) = places { &mut whole[places.clone()] } else { whole };
            // A piece that does not lie on a border of its size is known by its start and length alone.
            let span = memory.len().next_power_of_two();
            let select = if start.is_multiple_of(span) { 0x3FFF_FFFF & !(span - 1) } else { 0 };
            let (ptr, len, addrspace) = (memory.as_mut_ptr().cast(), memory.len(), ptr::null());
            Some(retro_memory_descriptor {
                flags: flags.into(),
                ptr,
                offset: 0,
                start,
                select,
                disconnect: 0,
                len,
                addrspace,
            })
        });
        let descriptors: Vec<_> = described.collect();
        let map = retro_memory_map { descriptors: descriptors.as_ptr(), num_descriptors: descriptors.len() as c_uint };
        // SAFETY: The frontend copies the descriptors. The memory stays allocated until the game is closed, even if
        // its machine is replaced.
        unsafe { frontend.tell(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, map) };
    }
}

fn show_messages(outbox: &mut Outbox) {
    outbox.messages.drain(..).for_each(|message| Frontend::get().show(&message));
}
