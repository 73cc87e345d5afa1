//! Reading the player's devices, and describing them to the frontend.

use std::ffi::{c_uint, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use libretro_rs::sys::*;

use super::frontend::Frontend;
use super::options::{Strings, terminated};
use crate::machine::input::MouseButtons;
use crate::machine::keyboard::HOST_KEYS;
use crate::session::input::host::{HostInput, KeyEvent, KeyEvents, KeyFilter};
use crate::session::input::pad::Pad;
use crate::session::input::{Buttons, KeySet};

/// The keys of a US keyboard that are named by their character.
const CHARACTER_KEYS: &[u8] = b"abcdefghijklmnopqrstuvwxyz0123456789`-=[]\\;',./";

/// The callback can come at any time, also from inside `retro_run`, so it has a lock of its own.
static REPORTED: Mutex<KeyEvents> = Mutex::new(KeyEvents::new_const());
/// Netplay gives each player a port, and carries the keys of those whose device is a keyboard.
const NETPLAY_PORTS: c_uint = 2;
static PAD_PLUGGED: [AtomicBool; 2] = [const { AtomicBool::new(true) }; 2];

fn reported() -> MutexGuard<'static, KeyEvents> {
    REPORTED.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn on_key(down: bool, key: c_uint, character: u32, _modifiers: u16) {
    let key = u16::try_from(key).ok().filter(|&key| key < KeySet::CAPACITY).unwrap_or(0);
    reported().try_push(KeyEvent { key, down, character: char::from_u32(character).filter(|&c| c != '\0') }).ok();
}

pub fn declare_controllers(frontend: &Frontend) {
    // The frontend keeps these pointers, so they are constants.
    const TYPES: &[retro_controller_description] = &[
        retro_controller_description { desc: c"RetroPad".as_ptr(), id: RETRO_DEVICE_JOYPAD },
        retro_controller_description { desc: c"Keyboard and mouse only".as_ptr(), id: RETRO_DEVICE_KEYBOARD },
    ];
    const PORT: retro_controller_info =
        retro_controller_info { types: TYPES.as_ptr(), num_types: TYPES.len() as c_uint };
    const PORTS: &[retro_controller_info] = &[PORT, PORT, retro_controller_info { types: ptr::null(), num_types: 0 }];
    // SAFETY: The list is constant and ends in a null entry, and the frontend only reads it.
    unsafe { frontend.call(RETRO_ENVIRONMENT_SET_CONTROLLER_INFO, PORTS.as_ptr().cast_mut()) };
}

pub fn set_device(port: c_uint, device: c_uint) {
    if let Some(plugged) = PAD_PLUGGED.get(port as usize) {
        plugged.store(
            ![RETRO_DEVICE_NONE, RETRO_DEVICE_KEYBOARD].contains(&(device & RETRO_DEVICE_MASK)),
            Ordering::Relaxed,
        );
    }
}

pub struct Reader {
    input: HostInput,
    filter: KeyFilter,
    has_bitmasks: bool,
    frames: u32,
    /// The frontend keeps pointers to the descriptions.
    descriptions: Strings,
}

impl Reader {
    pub fn new(frontend: &Frontend, shadow: bool) -> Self {
        reported().clear();
        if !shadow {
            listen(frontend);
        }
        // SAFETY: The command takes no data.
        let has_bitmasks = unsafe { frontend.call(RETRO_ENVIRONMENT_GET_INPUT_BITMASKS, ptr::null_mut::<c_void>()) };
        Self {
            input: HostInput::default(),
            filter: KeyFilter::default(),
            has_bitmasks,
            frames: 0,
            descriptions: Strings::default(),
        }
    }

    pub fn describe(&mut self, frontend: &Frontend, pad: &Pad) {
        let mut strings = Strings::default();
        let buttons = pad.descriptions().map(|(port, id, text)| (port, RETRO_DEVICE_JOYPAD, 0, id, text.to_owned()));
        let sticks = pad.stick_descriptions().into_iter().enumerate().filter_map(|(side, role)| Some((side, role?)));
        let axes = sticks.flat_map(|(side, role)| {
            [(0, "X"), (1, "Y")].map(|(id, axis)| (0, RETRO_DEVICE_ANALOG, side, id, format!("{role} {axis}")))
        });
        let descriptors = buttons.chain(axes).map(|(port, device, index, id, text)| retro_input_descriptor {
            port: port as c_uint,
            device,
            index: index as c_uint,
            id: id as c_uint,
            description: strings.add(&text),
        });
        // SAFETY: All zeros end the list. The frontend copies it, and its strings live on in `self.descriptions`.
        unsafe { frontend.call(RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS, terminated(descriptors).as_mut_ptr()) };
        self.descriptions = strings;
    }

    pub fn read(&mut self, frontend: &Frontend, shadow: bool, in_netplay: bool) -> &HostInput {
        frontend.poll_input();
        for (port, plugged) in (0..).zip(&PAD_PLUGGED) {
            let read = |device, index, id| {
                if plugged.load(Ordering::Relaxed) { frontend.input(port, device, index, id) } else { 0 }
            };
            self.input.pads[port as usize] = Buttons(if self.has_bitmasks {
                read(RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_MASK) as u16
            } else {
                (0..16).map(|id| u16::from(read(RETRO_DEVICE_JOYPAD, 0, id) != 0) << id).sum()
            });
            self.input.sticks[port as usize] =
                [0, 1].map(|side| [0, 1].map(|axis| read(RETRO_DEVICE_ANALOG, side, axis)));
        }
        let mouse = |id| frontend.input(0, RETRO_DEVICE_MOUSE, 0, id);
        self.input.mouse_motion = [RETRO_DEVICE_ID_MOUSE_X, RETRO_DEVICE_ID_MOUSE_Y].map(mouse);
        self.input.mouse_buttons.set(MouseButtons::LEFT, mouse(RETRO_DEVICE_ID_MOUSE_LEFT) != 0);
        self.input.mouse_buttons.set(MouseButtons::RIGHT, mouse(RETRO_DEVICE_ID_MOUSE_RIGHT) != 0);
        self.input.mouse_buttons.set(MouseButtons::MIDDLE, mouse(RETRO_DEVICE_ID_MOUSE_MIDDLE) != 0);
        let pointer = |id| frontend.input(0, RETRO_DEVICE_POINTER, 0, id);
        self.input.pointer = [RETRO_DEVICE_ID_POINTER_X, RETRO_DEVICE_ID_POINTER_Y].map(pointer);
        self.input.is_touching = pointer(RETRO_DEVICE_ID_POINTER_PRESSED) != 0;
        if in_netplay {
            self.read_shared_keys(frontend);
        } else {
            self.read_keys(frontend, shadow);
        }
        &self.input
    }

    /// The callback hears only this side's keyboard, so it has no say.
    fn read_shared_keys(&mut self, frontend: &Frontend) {
        let has_keyboard = PAD_PLUGGED.iter().any(|plugged| !plugged.load(Ordering::Relaxed));
        self.input.typed_in_vain = reported().drain(..).any(|event| event.down) && !has_keyboard;
        self.input.key_events.clear();
        self.input.keys = poll_keys(frontend, 0..NETPLAY_PORTS);
        self.filter = KeyFilter::default();
    }

    fn read_keys(&mut self, frontend: &Frontend, shadow: bool) {
        let polled = poll_keys(frontend, 0..1);
        let mut events = reported();
        self.filter.apply(&events, polled, &mut self.input);
        events.clear();
        drop(events);
        // A second instance that does not know itself for one takes the callback when it is loaded, just after our
        // first frame or whenever the player turns run-ahead on. The instance whose frames count takes it back.
        self.frames = self.frames.saturating_add(1);
        if (std::mem::take(&mut self.filter.missed) || self.frames == 3) && !shadow {
            listen(frontend);
        }
    }
}

fn poll_keys(frontend: &Frontend, ports: std::ops::Range<c_uint>) -> KeySet {
    let mut polled = KeySet::default();
    for port in ports {
        for key in CHARACTER_KEYS.iter().map(|&key| key.into()).chain(HOST_KEYS.iter().map(|&(_, key)| key)) {
            if frontend.input(port, RETRO_DEVICE_KEYBOARD, 0, key.into()) != 0 {
                polled.set(key, true);
            }
        }
    }
    polled
}

fn listen(frontend: &Frontend) {
    // SAFETY: The command copies a `retro_keyboard_callback`.
    unsafe {
        frontend.tell(RETRO_ENVIRONMENT_SET_KEYBOARD_CALLBACK, retro_keyboard_callback { callback: Some(on_key) })
    };
}
