//! A small libretro frontend for tests and benchmarks. Cores keep global state, so only one lives at a time.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::ptr;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use libretro_rs::sys::*;

const GET_SAVESTATE_CONTEXT: c_uint = 72 | RETRO_ENVIRONMENT_EXPERIMENTAL;

/// Declares the 25 exports as a table, and as `lookup!`, which fills the table in by a macro of the caller's.
macro_rules! api {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Api { $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)* }

        impl Api {
            /// The library stays loaded for good.
            pub fn open(path: &Path) -> Self {
                // SAFETY: A libretro core runs nothing when it is loaded.
                let library = Box::leak(Box::new(unsafe { libloading::Library::new(path) }.unwrap()));
                // SAFETY: The table gives each export the type that `libretro.h` gives it.
                Self { $($name: *unsafe { library.get(concat!("retro_", stringify!($name)).as_bytes()) }.unwrap(),)* }
            }

            /// The core that is linked into this program, which must name the crate somewhere for that.
            pub fn linked() -> Self {
                unsafe extern "C" {$(
                    #[link_name = concat!("retro_", stringify!($name))]
                    fn $name($(_: $argument),*) $(-> $result)?;
                )*}
                Self { $($name,)* }
            }
        }
    };
}

api! {
    api_version() -> c_uint;
    set_environment(retro_environment_t);
    set_video_refresh(retro_video_refresh_t);
    set_audio_sample(retro_audio_sample_t);
    set_audio_sample_batch(retro_audio_sample_batch_t);
    set_input_poll(retro_input_poll_t);
    set_input_state(retro_input_state_t);
    init();
    deinit();
    get_system_info(*mut retro_system_info);
    get_system_av_info(*mut retro_system_av_info);
    set_controller_port_device(c_uint, c_uint);
    reset();
    run();
    serialize_size() -> usize;
    serialize(*mut c_void, usize) -> bool;
    unserialize(*const c_void, usize) -> bool;
    cheat_reset();
    cheat_set(c_uint, bool, *const c_char);
    load_game(*const retro_game_info) -> bool;
    load_game_special(c_uint, *const retro_game_info, usize) -> bool;
    unload_game();
    get_region() -> c_uint;
    get_memory_data(c_uint) -> *mut c_void;
    get_memory_size(c_uint) -> usize;
}

/// What the frontend offers, and what it has been given.
#[derive(Default)]
pub struct Shared {
    pub options: HashMap<String, CString>,
    pub options_changed: bool,
    pub options_version: c_uint,
    pub folder: CString,
    pub pad: u16,
    pub running_ahead: bool,
    /// Pictures are not copied while this is set.
    pub timing: bool,

    /// Each option's key and values.
    pub declared: Vec<(String, Vec<String>)>,
    pub hidden: Vec<String>,
    pub descriptors: Vec<String>,
    pub memory_map: Vec<(usize, usize)>,
    pub disks: Option<retro_disk_control_ext_callback>,
    pub log: Vec<String>,
    pub messages: Vec<String>,
    pub picture: Vec<u32>,
    pub samples: usize,
    pub sound: crc32fast::Hasher,
    pub rate: f64,
    pub shut_down: bool,
}

static SHARED: LazyLock<Mutex<Shared>> = LazyLock::new(Mutex::default);
static TURN: Mutex<()> = Mutex::new(());

pub fn shared() -> MutexGuard<'static, Shared> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Frontend {
    pub api: Api,
    _turn: MutexGuard<'static, ()>,
}

impl Frontend {
    /// `folder` is both the system and the save directory.
    pub fn new(api: Api, folder: &Path, options: &[(&str, &str)], options_version: c_uint) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let options = options.iter().map(|&(key, value)| (key.into(), CString::new(value).unwrap())).collect();
        *shared() = Shared { options, options_version, folder: c_path(folder), ..Shared::default() };
        // SAFETY: These calls come in the order that `libretro.h` asks for, and the callbacks are static.
        unsafe {
            (api.set_environment)(Some(environment));
            (api.init)();
            (api.set_video_refresh)(Some(video));
            (api.set_audio_sample)(Some(sample));
            (api.set_audio_sample_batch)(Some(samples));
            (api.set_input_poll)(Some(poll));
            (api.set_input_state)(Some(input));
        }
        Self { api, _turn: turn }
    }

    pub fn load(&self, path: Option<&Path>) -> bool {
        // SAFETY: Both structures are plain data.
        let (mut info, mut av) = unsafe { std::mem::zeroed::<(retro_system_info, retro_system_av_info)>() };
        // SAFETY: `info` has room for the answer.
        unsafe { (self.api.get_system_info)(&raw mut info) };
        let bytes = path.filter(|_| !info.need_fullpath).map(|path| std::fs::read(path).unwrap().leak());
        let (data, size) = bytes.map_or((ptr::null(), 0), |bytes| (bytes.as_ptr().cast(), bytes.len()));
        let path = path.map(c_path);
        let game = path.as_ref().map(|path| retro_game_info { path: path.as_ptr(), data, size, meta: ptr::null() });
        // SAFETY: The path outlives the call, and the data are leaked.
        let loaded = unsafe { (self.api.load_game)(game.as_ref().map_or(ptr::null(), ptr::from_ref)) };
        if loaded {
            // SAFETY: A game is loaded, and `av` has room for the answer.
            unsafe { (self.api.get_system_av_info)(&raw mut av) };
            shared().rate = av.timing.fps;
        }
        loaded
    }

    pub fn unload(&self) {
        // SAFETY: The core is initialised.
        unsafe { (self.api.unload_game)() };
    }

    pub fn run(&self, frames: usize) {
        // SAFETY: The callbacks are set.
        (0..frames).for_each(|_| unsafe { (self.api.run)() });
    }

    pub fn state_size(&self) -> usize {
        // SAFETY: The core is initialised.
        unsafe { (self.api.serialize_size)() }
    }

    pub fn save(&self, state: &mut Vec<u8>) {
        state.resize(self.state_size(), 0);
        // SAFETY: `state` has the length that is passed.
        assert!(unsafe { (self.api.serialize)(state.as_mut_ptr().cast(), state.len()) });
    }

    pub fn restore(&self, state: &[u8]) -> bool {
        // SAFETY: `state` has the length that is passed.
        unsafe { (self.api.unserialize)(state.as_ptr().cast(), state.len()) }
    }

    /// A frame, and then one that is undone.
    pub fn run_ahead(&self, state: &mut Vec<u8>) {
        self.run(1);
        shared().running_ahead = true;
        self.save(state);
        self.run(1);
        assert!(self.restore(state));
        shared().running_ahead = false;
    }

    pub fn ram(&mut self) -> &mut [u8] {
        self.memory(RETRO_MEMORY_SYSTEM_RAM)
    }

    /// Empty if the machine has none of this kind.
    pub fn memory(&mut self, id: c_uint) -> &mut [u8] {
        // SAFETY: The call has no preconditions.
        if unsafe { (self.api.get_memory_size)(id) } == 0 {
            return &mut [];
        }
        // SAFETY: The core keeps this memory while the game is loaded, and `&mut self` keeps it from running.
        unsafe { std::slice::from_raw_parts_mut((self.api.get_memory_data)(id).cast(), (self.api.get_memory_size)(id)) }
    }
}

impl Drop for Frontend {
    fn drop(&mut self) {
        self.unload();
        // SAFETY: The game is unloaded, and no call follows.
        unsafe { (self.api.deinit)() };
    }
}

pub fn c_path(path: &Path) -> CString {
    CString::new(path.as_os_str().as_encoded_bytes()).unwrap()
}

/// # Safety
/// `pointer` is a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: The caller vouches for `pointer`.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into()
}

/// A C array up to the entry whose `key` is null.
unsafe fn entries<'a, T: 'a>(first: *const T, key: fn(&T) -> *const c_char) -> impl Iterator<Item = &'a T> {
    // SAFETY: Nothing is read beyond the entry that ends the array.
    (0..).map(move |index| unsafe { &*first.add(index) }).take_while(move |entry| !key(entry).is_null())
}

impl Shared {
    unsafe fn declare(&mut self, key: *const c_char, values: Vec<String>, default: *const c_char) {
        // SAFETY: The core declares its options with C strings.
        let (key, default) = unsafe { (text(key), if default.is_null() { values[0].clone() } else { text(default) }) };
        self.options.entry(key.clone()).or_insert_with(|| CString::new(default).unwrap());
        self.declared.push((key, values));
    }
}

unsafe extern "C" fn environment(command: c_uint, data: *mut c_void) -> bool {
    let shared = &mut *shared();
    // SAFETY: `data` points to what `libretro.h` says that each command takes.
    unsafe {
        let values =
            |list: &[retro_core_option_value]| entries(list.as_ptr(), |v| v.value).map(|v| text(v.value)).collect();
        match command {
            RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY | RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY => {
                *data.cast() = shared.folder.as_ptr();
            }
            // Stable Rust cannot define a variadic function. Only Apple's Arm passes the third argument differently.
            RETRO_ENVIRONMENT_GET_LOG_INTERFACE if !cfg!(all(target_vendor = "apple", target_arch = "aarch64")) => {
                *data.cast::<unsafe extern "C" fn(c_uint, *const c_char, *const c_char)>() = log;
            }
            RETRO_ENVIRONMENT_GET_CORE_OPTIONS_VERSION => *data.cast() = shared.options_version,
            RETRO_ENVIRONMENT_SET_VARIABLES => entries(data.cast::<retro_variable>(), |v| v.key).for_each(|v| {
                let list = text(v.value).split_once("; ").unwrap().1.split('|').map(String::from).collect();
                shared.declare(v.key, list, ptr::null());
            }),
            RETRO_ENVIRONMENT_SET_CORE_OPTIONS => entries(data.cast::<retro_core_option_definition>(), |d| d.key)
                .for_each(|d| shared.declare(d.key, values(&d.values), d.default_value)),
            RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2 | RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2_INTL => {
                let all: *const retro_core_options_v2 =
                    if command == RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2 { data.cast() } else { *data.cast() };
                entries((*all).definitions, |d| d.key)
                    .for_each(|d| shared.declare(d.key, values(&d.values), d.default_value));
            }
            RETRO_ENVIRONMENT_GET_VARIABLE => {
                let variable = &mut *data.cast::<retro_variable>();
                let value = shared.options.get(CStr::from_ptr(variable.key).to_str().unwrap());
                variable.value = value.map_or(ptr::null(), |value| value.as_ptr());
                return value.is_some();
            }
            RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE => *data.cast() = std::mem::take(&mut shared.options_changed),
            RETRO_ENVIRONMENT_SET_CORE_OPTIONS_DISPLAY if !data.is_null() => {
                let display = *data.cast::<retro_core_option_display>();
                shared.hidden.retain(|key| *key != text(display.key));
                shared.hidden.extend((!display.visible).then(|| text(display.key)));
            }
            RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS => {
                let all = entries(data.cast::<retro_input_descriptor>(), |d| d.description);
                shared.descriptors =
                    all.map(|d| format!("{} {} {}: {}", d.port, d.device, d.id, text(d.description))).collect();
            }
            RETRO_ENVIRONMENT_SET_MEMORY_MAPS => {
                let map = *data.cast::<retro_memory_map>();
                let all = std::slice::from_raw_parts(map.descriptors, map.num_descriptors as usize);
                shared.memory_map = all.iter().map(|d| (d.ptr.addr(), d.len)).collect();
            }
            RETRO_ENVIRONMENT_GET_DISK_CONTROL_INTERFACE_VERSION => *data.cast::<c_uint>() = 1,
            RETRO_ENVIRONMENT_SET_DISK_CONTROL_EXT_INTERFACE => shared.disks = Some(*data.cast()),
            RETRO_ENVIRONMENT_SET_MESSAGE => shared.messages.push(text(*data.cast())),
            RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO => shared.rate = (*data.cast::<retro_system_av_info>()).timing.fps,
            RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE => {
                *data.cast::<c_int>() = if shared.running_ahead { 4 } else { 3 }
            }
            GET_SAVESTATE_CONTEXT if !data.is_null() => *data.cast::<c_int>() = shared.running_ahead.into(),
            RETRO_ENVIRONMENT_SHUTDOWN => shared.shut_down = true,
            RETRO_ENVIRONMENT_GET_CAN_DUPE => *data.cast() = true,
            RETRO_ENVIRONMENT_SET_PIXEL_FORMAT
            | RETRO_ENVIRONMENT_GET_INPUT_BITMASKS
            | RETRO_ENVIRONMENT_SET_GEOMETRY => {}
            _ => return false,
        }
    }
    true
}

unsafe extern "C" fn log(_level: c_uint, format: *const c_char, line: *const c_char) {
    // SAFETY: The format is a C string.
    if unsafe { CStr::from_ptr(format) } == c"[Quartet] %s\n" {
        // SAFETY: This format is followed by one C string.
        shared().log.push(unsafe { text(line) });
    }
}

unsafe extern "C" fn video(data: *const c_void, width: c_uint, height: c_uint, pitch: usize) {
    let mut shared = shared();
    if !data.is_null() && !shared.timing {
        shared.picture.clear();
        for y in 0..height as usize {
            // SAFETY: The core gives `height` rows of `pitch` bytes.
            let row = unsafe { std::slice::from_raw_parts(data.byte_add(y * pitch).cast::<u32>(), width as usize) };
            shared.picture.extend(row.iter().map(|pixel| pixel & 0xFF_FFFF));
        }
    }
}

extern "C" fn sample(_left: i16, _right: i16) {}

unsafe extern "C" fn samples(data: *const i16, frames: usize) -> usize {
    let mut shared = shared();
    shared.samples += frames;
    if !shared.timing {
        // SAFETY: The core gives `frames` pairs of samples.
        shared.sound.update(unsafe { std::slice::from_raw_parts(data.cast(), frames * size_of::<[i16; 2]>()) });
    }
    frames
}

extern "C" fn poll() {}

extern "C" fn input(port: c_uint, device: c_uint, _index: c_uint, id: c_uint) -> i16 {
    match (port, device & RETRO_DEVICE_MASK, id) {
        (0, RETRO_DEVICE_JOYPAD, RETRO_DEVICE_ID_JOYPAD_MASK) => shared().pad as i16,
        (0, RETRO_DEVICE_JOYPAD, _) => (shared().pad >> id & 1) as i16,
        _ => 0,
    }
}
