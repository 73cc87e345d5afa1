//! The frontend's callbacks, wrapped so that the rest can call them safely.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::PathBuf;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use bitflags::bitflags;
use libretro_rs::sys::*;

use crate::audio::Sample;
use crate::machine::Picture;
use crate::session::Purpose;

/// Newer than libretro-rs.
const GET_SAVESTATE_CONTEXT: c_uint = 72 | RETRO_ENVIRONMENT_EXPERIMENTAL;
const CONTEXT_NORMAL: c_int = 0;
const CONTEXT_RUN_AHEAD: c_int = 1;
const CONTEXT_NETPLAY: c_int = 3;

const MESSAGE_SECONDS: c_uint = 6;

bitflags! {
    #[derive(Clone, Copy)]
    pub struct Enabled: c_int {
        const VIDEO = 1;
        const AUDIO = 1 << 1;
        const FAST_STATES = 1 << 2;
        /// Set only for run-ahead's second instance.
        const AUDIO_NEVER = 1 << 3;
    }
}

#[derive(Clone, Copy)]
pub struct Frontend {
    pub environment: retro_environment_t,
    pub video: retro_video_refresh_t,
    pub audio: retro_audio_sample_batch_t,
    pub input_poll: retro_input_poll_t,
    pub input_state: retro_input_state_t,
}

static FRONTEND: Mutex<Frontend> =
    Mutex::new(Frontend { environment: None, video: None, audio: None, input_poll: None, input_state: None });

/// For run-ahead's second instance RetroArch loads a copy of the core from a folder of its own. It passes that copy's
/// environment calls on, so whatever the copy declared would replace what the real instance has.
pub fn is_second_instance() -> bool {
    own_path().is_some_and(|path| path.parent().is_some_and(|folder| folder.ends_with("retroarch_temp")))
}

#[cfg(windows)]
use process_path::get_dylib_path as own_path;

/// `process_path` does not compile for Android.
#[cfg(unix)]
fn own_path() -> Option<std::path::PathBuf> {
    // SAFETY: Zeros are a valid `Dl_info`, and the name that it gets lasts as long as this library is loaded.
    unsafe {
        let mut info = std::mem::zeroed();
        let is_known = libc::dladdr(own_path as *const _, &mut info) != 0 && !info.dli_fname.is_null();
        is_known.then(|| std::ffi::CStr::from_ptr(info.dli_fname).to_string_lossy().into_owned().into())
    }
}

/// Text for C. A NUL would end it early, so it is left out.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

impl Frontend {
    pub fn get() -> Self {
        *FRONTEND.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn update(change: impl FnOnce(&mut Self)) {
        change(&mut FRONTEND.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// # Safety
    /// `data` points to what `libretro.h` says that `command` takes.
    pub unsafe fn call<T>(&self, command: c_uint, data: *mut T) -> bool {
        // SAFETY: The caller vouches for `data`, and the callback lasts as long as the core is loaded.
        self.environment.is_some_and(|environment| unsafe { environment(command, data.cast()) })
    }

    /// # Safety
    /// `command` fills in a `T`.
    pub unsafe fn ask<T>(&self, command: c_uint, mut value: T) -> Option<T> {
        // SAFETY: `value` is a `T` that outlives the call.
        unsafe { self.call(command, &raw mut value) }.then_some(value)
    }

    /// # Safety
    /// `command` reads a `T`, and any pointers in it are valid for as long as the frontend keeps them.
    pub unsafe fn tell<T>(&self, command: c_uint, value: T) -> bool {
        // SAFETY: The caller vouches for the same as `ask` needs.
        unsafe { self.ask(command, value) }.is_some()
    }

    pub fn declare_abilities(&self) {
        // SAFETY: Both commands take a `bool`.
        unsafe {
            self.tell(RETRO_ENVIRONMENT_SET_SUPPORT_NO_GAME, true);
            self.tell(RETRO_ENVIRONMENT_SET_SUPPORT_ACHIEVEMENTS, true);
        }
    }

    pub fn use_xrgb8888(&self) -> bool {
        // SAFETY: The command takes a `retro_pixel_format`.
        unsafe { self.tell(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, retro_pixel_format_RETRO_PIXEL_FORMAT_XRGB8888) }
    }

    pub fn system_folder(&self) -> Option<PathBuf> {
        // SAFETY: The command gives a C string or null, which is copied at once.
        unsafe { super::path_from(self.ask(RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY, ptr::null::<c_char>())?) }
    }

    pub fn save_folder(&self) -> Option<PathBuf> {
        // SAFETY: The command gives a C string or null, which is copied at once.
        unsafe { super::path_from(self.ask(RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY, ptr::null::<c_char>())?) }
    }

    pub fn option(&self, key: &str) -> Option<String> {
        let key = c_string(key);
        let asked = retro_variable { key: key.as_ptr(), value: ptr::null() };
        // SAFETY: The command takes a `retro_variable`, whose key outlives the call.
        let value = unsafe { self.ask(RETRO_ENVIRONMENT_GET_VARIABLE, asked) }?.value;
        // SAFETY: A value that is not null is a C string, valid until the next call.
        (!value.is_null()).then(|| unsafe { CStr::from_ptr(value) }.to_string_lossy().into())
    }

    pub fn options_changed(&self) -> bool {
        // SAFETY: The command fills in a `bool`.
        unsafe { self.ask(RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE, false) == Some(true) }
    }

    pub fn enabled(&self) -> Enabled {
        // SAFETY: The command fills in an `int`.
        let bits = unsafe { self.ask::<c_int>(RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE, 0) };
        bits.map_or(Enabled::VIDEO | Enabled::AUDIO, Enabled::from_bits_retain)
    }

    pub fn state_purpose(&self) -> Purpose {
        // SAFETY: The command fills in an `int`.
        match unsafe { self.ask(GET_SAVESTATE_CONTEXT, CONTEXT_NORMAL) } {
            Some(CONTEXT_NORMAL) => Purpose::Keep,
            Some(CONTEXT_RUN_AHEAD) => Purpose::RunAhead,
            Some(CONTEXT_NETPLAY) => Purpose::Netplay,
            Some(_) => Purpose::Mirror,
            None if self.enabled().contains(Enabled::FAST_STATES) => Purpose::Fast,
            None => Purpose::Keep,
        }
    }

    /// Puts a message on the screen.
    pub fn show(&self, text: &str) {
        let text = c_string(&crate::session::escaped(text));
        let extended = retro_message_ext {
            msg: text.as_ptr(),
            duration: MESSAGE_SECONDS * 1000,
            priority: 1,
            level: retro_log_level_RETRO_LOG_INFO,
            target: retro_message_target_RETRO_MESSAGE_TARGET_OSD,
            type_: retro_message_type_RETRO_MESSAGE_TYPE_NOTIFICATION,
            progress: -1,
        };
        // SAFETY: Each command gets its own structure, and the frontend copies `text` during the call.
        unsafe {
            if self.ask::<c_uint>(RETRO_ENVIRONMENT_GET_MESSAGE_INTERFACE_VERSION, 0) >= Some(1) {
                self.tell(RETRO_ENVIRONMENT_SET_MESSAGE_EXT, extended);
            } else {
                self.tell(
                    RETRO_ENVIRONMENT_SET_MESSAGE,
                    retro_message { msg: text.as_ptr(), frames: MESSAGE_SECONDS * 60 },
                );
            }
        }
    }

    pub fn shut_down(&self) {
        // SAFETY: The command takes no data.
        unsafe { self.call(RETRO_ENVIRONMENT_SHUTDOWN, ptr::null_mut::<c_void>()) };
    }

    pub fn show_picture(&self, picture: &Picture) {
        let Picture { pixels, width, height, pitch, .. } = *picture;
        assert!(width <= pitch && height > 0 && (height - 1) * pitch + width <= pixels.len(), "the picture is whole");
        if let Some(video) = self.video {
            // SAFETY: The assertion has shown that the frontend reads only within `pixels`.
            unsafe { video(pixels.as_ptr().cast(), width as c_uint, height as c_uint, pitch * size_of::<u32>()) };
        }
    }

    /// Has the last picture shown again.
    pub fn repeat_picture(&self, width: c_uint, height: c_uint) {
        if let Some(video) = self.video {
            // SAFETY: A null picture stands for the last one, and nothing is read.
            unsafe { video(ptr::null(), width, height, 0) };
        }
    }

    pub fn play(&self, mut samples: &[Sample]) {
        while let Some(audio) = self.audio.filter(|_| !samples.is_empty()) {
            // SAFETY: A `Sample` is the left and the right `int16_t` of one frame, and `samples` has that many.
            let taken = unsafe { audio(samples.as_ptr().cast(), samples.len()) };
            samples = samples.get(taken..).filter(|_| taken > 0).unwrap_or(&[]);
        }
    }

    /// Keeps the frontend alive and at its pace while the game is halted.
    pub fn idle_frame(&self) {
        self.poll_input();
        self.repeat_picture(1, 1);
        self.play(&[[0; 2]; crate::audio::SAMPLE_RATE as usize / 60]);
    }

    /// Returns whether the frontend has an output for them.
    pub fn send_midi(&self, bytes: &[u8]) -> bool {
        let blank =
            retro_midi_interface { input_enabled: None, output_enabled: None, read: None, write: None, flush: None };
        // SAFETY: RetroArch fills in the structure itself, and its functions take only numbers.
        unsafe {
            let midi = self.ask(RETRO_ENVIRONMENT_GET_MIDI_INTERFACE, blank).unwrap_or(blank);
            let (Some(enabled), Some(write), Some(flush)) = (midi.output_enabled, midi.write, midi.flush) else {
                return false;
            };
            if !enabled() {
                return false;
            }
            for &byte in bytes {
                write(byte, 0);
            }
            flush();
        }
        true
    }

    pub fn poll_input(&self) {
        if let Some(poll) = self.input_poll {
            // SAFETY: The callback takes nothing.
            unsafe { poll() };
        }
    }

    pub fn input(&self, port: c_uint, device: c_uint, index: c_uint, id: c_uint) -> i16 {
        // SAFETY: The callback takes only numbers, and answers 0 to those that it does not know.
        self.input_state.map_or(0, |state| unsafe { state(port, device, index, id) })
    }
}
