//! The disk control interface.

use std::ffi::{c_char, c_uint};
use std::sync::atomic::{AtomicU32, Ordering};

use libretro_rs::sys::*;

use super::frontend::Frontend;
use super::{path_from, with_core};

/// The frontend names it before it loads the game.
static FIRST_MEDIUM: AtomicU32 = AtomicU32::new(0);

pub fn take_first_medium() -> usize {
    FIRST_MEDIUM.swap(0, Ordering::Relaxed) as usize
}

pub fn declare(frontend: &Frontend) {
    let all = retro_disk_control_ext_callback {
        set_eject_state: Some(set_eject_state),
        get_eject_state: Some(get_eject_state),
        get_image_index: Some(get_image_index),
        set_image_index: Some(set_image_index),
        get_num_images: Some(get_num_images),
        replace_image_index: Some(replace_image_index),
        add_image_index: Some(add_image_index),
        set_initial_image: Some(set_initial_image),
        get_image_path: Some(get_image_path),
        get_image_label: Some(get_image_label),
    };
    // SAFETY: Both commands copy a table of functions, and the older structure is the start of the newer one.
    unsafe {
        if frontend.ask::<c_uint>(RETRO_ENVIRONMENT_GET_DISK_CONTROL_INTERFACE_VERSION, 0) >= Some(1) {
            frontend.tell(RETRO_ENVIRONMENT_SET_DISK_CONTROL_EXT_INTERFACE, all);
        } else {
            frontend.tell(RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE, all);
        }
    }
}

extern "C" fn set_eject_state(ejected: bool) -> bool {
    with_core(|core| {
        core.session.set_tray_open(ejected);
        true
    })
}

extern "C" fn get_eject_state() -> bool {
    with_core(|core| core.session.tray_is_open())
}

extern "C" fn get_image_index() -> c_uint {
    with_core(|core| core.session.selected_medium() as c_uint)
}

extern "C" fn set_image_index(index: c_uint) -> bool {
    with_core(|core| core.session.select_medium(index as usize))
}

extern "C" fn get_num_images() -> c_uint {
    with_core(|core| core.session.media().len() as c_uint)
}

unsafe extern "C" fn replace_image_index(index: c_uint, info: *const retro_game_info) -> bool {
    // SAFETY: `info` is null or valid for this call, and its path is null or a C string.
    let path = unsafe { info.as_ref() }.and_then(|info| unsafe { path_from(info.path) });
    with_core(|core| core.session.replace_medium(index as usize, path.as_deref()))
}

extern "C" fn add_image_index() -> bool {
    with_core(|core| {
        core.session.add_medium();
        true
    })
}

extern "C" fn set_initial_image(index: c_uint, _path: *const c_char) -> bool {
    FIRST_MEDIUM.store(index, Ordering::Relaxed);
    true
}

unsafe extern "C" fn get_image_path(index: c_uint, out: *mut c_char, size: usize) -> bool {
    // SAFETY: The frontend gives `size` bytes at `out`.
    unsafe { copy_out(with_core(|core| core.session.medium_path(index as usize)), out, size) }
}

unsafe extern "C" fn get_image_label(index: c_uint, out: *mut c_char, size: usize) -> bool {
    // SAFETY: The frontend gives `size` bytes at `out`.
    unsafe { copy_out(with_core(|core| Some(core.session.media().get(index as usize)?.label.clone())), out, size) }
}

/// # Safety
/// `out` is null or has room for `size` bytes.
unsafe fn copy_out(text: Option<String>, out: *mut c_char, size: usize) -> bool {
    let Some(text) = text.filter(|text| !text.is_empty() && !out.is_null() && size > 0) else { return false };
    let length = text.floor_char_boundary(size - 1);
    // SAFETY: `out` is not null, and `length` is less than `size`.
    let out = unsafe { std::slice::from_raw_parts_mut(out.cast::<u8>(), length + 1) };
    out[..length].copy_from_slice(&text.as_bytes()[..length]);
    out[length] = 0;
    true
}
