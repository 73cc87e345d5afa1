//! The libretro API: the 25 exports, and the calls back into the frontend.
//!
//! Every export runs under [`guarded`], so no panic unwinds into C. The safety of each pointer that the frontend passes
//! rests on `libretro.h`, which says how long it lives and how much it points to.
#![allow(unsafe_code)]

#[cfg(test)]
mod allocation_tests;
mod core;
mod disks;
mod fast_forward;
mod frontend;
mod input;
mod logger;
mod options;
mod vfs;

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError, TryLockError};

use libretro_rs::sys::*;

use self::core::Core;
use crate::machine::Region;
use frontend::Frontend;

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "\0");
static EXTENSIONS: LazyLock<CString> =
    LazyLock::new(|| frontend::c_string(&(crate::content::extensions().join("|") + "|/")));

static CORE: Mutex<Option<Core>> = Mutex::new(None);

/// Runs `work`, and turns a panic into a log line, a message and `None`.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    let payload = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(value) => return Some(value),
        Err(payload) => payload,
    };
    let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    log::error!("panic: {}; the game is halted", text.unwrap_or("no message"));
    Frontend::get()
        .show("Quartet hit an internal error and halted the game. Load a state or restart, and please report it.");
    None
}

/// Runs `work` on the loaded game, which halts if that panics. Returns the default if there is no game, or if the
/// frontend has called back in from inside one of our calls.
fn with_core<T: Default>(work: impl FnOnce(&mut Core) -> T) -> T {
    let mut slot = match CORE.try_lock() {
        Ok(slot) => slot,
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => return T::default(),
    };
    let Some(core) = slot.as_mut() else { return T::default() };
    let result = guarded(|| {
        let result = work(core);
        core.deliver();
        result
    });
    core.halted |= result.is_none();
    result.unwrap_or_default()
}

fn replace_core(core: Option<Core>) {
    with_core(|old| old.session.close());
    let old = std::mem::replace(&mut *CORE.lock().unwrap_or_else(PoisonError::into_inner), core);
    guarded(|| drop(old));
}

/// # Safety
/// `text` is null or a C string.
unsafe fn path_from(text: *const c_char) -> Option<PathBuf> {
    // SAFETY: The caller vouches for `text`, and it is not null.
    let bytes =
        (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes()).filter(|bytes| !bytes.is_empty())?;
    #[cfg(unix)]
    return Some(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into());
    #[cfg(not(unix))]
    return Some(String::from_utf8_lossy(bytes).into_owned().into());
}

fn region(id: c_uint) -> Option<Region> {
    match id {
        RETRO_MEMORY_SYSTEM_RAM => Some(Region::Ram),
        RETRO_MEMORY_VIDEO_RAM => Some(Region::Video),
        RETRO_MEMORY_SAVE_RAM => Some(Region::Battery),
        _ => None,
    }
}

#[unsafe(no_mangle)]
extern "C" fn retro_api_version() -> c_uint {
    RETRO_API_VERSION
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_environment(callback: retro_environment_t) {
    guarded(|| {
        Frontend::update(|frontend| frontend.environment = callback);
        let frontend = Frontend::get();
        logger::connect(&frontend);
        if !frontend::is_second_instance() {
            frontend.declare_abilities();
            options::declare(&frontend);
            input::declare_controllers(&frontend);
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_video_refresh(callback: retro_video_refresh_t) {
    Frontend::update(|frontend| frontend.video = callback);
}

/// Sound goes out a frame at a time, through the batch callback.
#[unsafe(no_mangle)]
extern "C" fn retro_set_audio_sample(_callback: retro_audio_sample_t) {}

#[unsafe(no_mangle)]
extern "C" fn retro_set_audio_sample_batch(callback: retro_audio_sample_batch_t) {
    Frontend::update(|frontend| frontend.audio = callback);
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_input_poll(callback: retro_input_poll_t) {
    Frontend::update(|frontend| frontend.input_poll = callback);
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_input_state(callback: retro_input_state_t) {
    Frontend::update(|frontend| frontend.input_state = callback);
}

#[unsafe(no_mangle)]
extern "C" fn retro_init() {
    guarded(|| {
        if !frontend::is_second_instance() {
            disks::declare(&Frontend::get());
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn retro_deinit() {
    replace_core(None);
    logger::disconnect();
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_get_system_info(info: *mut retro_system_info) {
    if !info.is_null() {
        // DOS games need the folder beside the file, or the whole archive.
        let filled = retro_system_info {
            library_name: c"Quartet".as_ptr(),
            library_version: VERSION.as_ptr().cast(),
            valid_extensions: EXTENSIONS.as_ptr(),
            need_fullpath: true,
            block_extract: true,
        };
        // SAFETY: The frontend gives room for one, and the strings are static.
        unsafe { info.write(filled) };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_get_system_av_info(info: *mut retro_system_av_info) {
    if !info.is_null() {
        let format = with_core(|core| core.format);
        // SAFETY: The frontend gives room for one.
        unsafe { info.write(format.av_info()) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn retro_set_controller_port_device(port: c_uint, device: c_uint) {
    input::set_device(port, device);
}

#[unsafe(no_mangle)]
extern "C" fn retro_reset() {
    with_core(Core::reset);
}

#[unsafe(no_mangle)]
extern "C" fn retro_run() {
    if !with_core(Core::run) {
        guarded(|| Frontend::get().idle_frame());
    }
}

#[unsafe(no_mangle)]
extern "C" fn retro_serialize_size() -> usize {
    with_core(|core| core.session.state_size())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_serialize(data: *mut c_void, size: usize) -> bool {
    // SAFETY: The frontend gives `size` bytes at `data` for this call.
    !data.is_null() && with_core(|core| core.save_state(unsafe { std::slice::from_raw_parts_mut(data.cast(), size) }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_unserialize(data: *const c_void, size: usize) -> bool {
    // SAFETY: The frontend gives `size` bytes at `data` for this call.
    !data.is_null() && with_core(|core| core.load_state(unsafe { std::slice::from_raw_parts(data.cast(), size) }))
}

#[unsafe(no_mangle)]
extern "C" fn retro_cheat_reset() {
    with_core(|core| core.session.clear_cheats());
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_cheat_set(index: c_uint, enabled: bool, code: *const c_char) {
    if !code.is_null() {
        // SAFETY: `code` is a C string for this call.
        with_core(|core| core.session.set_cheat(index, enabled, &unsafe { CStr::from_ptr(code) }.to_string_lossy()));
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn retro_load_game(game: *const retro_game_info) -> bool {
    replace_core(None);
    // SAFETY: `game` is null or valid for this call, and its path is null or a C string.
    let path = unsafe { game.as_ref() }.and_then(|game| unsafe { path_from(game.path) });
    let core = guarded(|| Core::load(path.as_deref())).flatten();
    let loaded = core.is_some();
    replace_core(core);
    loaded
}

/// The core declares no subsystems.
#[unsafe(no_mangle)]
extern "C" fn retro_load_game_special(_kind: c_uint, _games: *const retro_game_info, _count: usize) -> bool {
    false
}

#[unsafe(no_mangle)]
extern "C" fn retro_unload_game() {
    replace_core(None);
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_region() -> c_uint {
    if with_core(|core| core.session.frame_rate() < 55.0) { RETRO_REGION_PAL } else { RETRO_REGION_NTSC }
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_memory_data(id: c_uint) -> *mut c_void {
    with_core(|core| Some(core.session.memory(region(id)?)?.as_mut_ptr())).unwrap_or_default().cast()
}

#[unsafe(no_mangle)]
extern "C" fn retro_get_memory_size(id: c_uint) -> usize {
    with_core(|core| Some(core.session.memory(region(id)?)?.len())).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testkit::{Player, test_rom};

    #[test]
    fn a_panic_halts_the_game_until_it_is_reset() {
        let mut player = Player::start("game.rom", test_rom("msx/game.rom"), &[]);
        let other = Player::start("game.rom", test_rom("msx/game.rom"), &[]).session;
        replace_core(Some(Core::new(std::mem::replace(&mut player.session, other), &Frontend::get())));
        assert!(with_core(Core::run));
        with_core::<()>(|_| panic!("on purpose"));
        assert_eq!(player.log("panic: "), ["on purpose; the game is halted"]);
        assert!(!with_core(Core::run));
        retro_reset();
        assert!(with_core(Core::run));
        retro_unload_game();
    }
}
