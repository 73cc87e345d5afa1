//! A machine's keyboard as data. The one table serves typing by character, typing by position, typed scripts and the
//! on-screen keyboard.

/// The keys of the player's keyboard that have longer names, with their libretro key codes. Every other key is named
/// by the unshifted character that it has on a US keyboard: `a`, `1`, `;`.
#[rustfmt::skip]
pub const HOST_KEYS: &[(&str, u16)] = &[
    ("space", 32), ("return", 13), ("escape", 27), ("tab", 9), ("backspace", 8), ("delete", 127), ("pause", 19),
    ("up", 273), ("down", 274), ("right", 275), ("left", 276),
    ("insert", 277), ("home", 278), ("end", 279), ("pageup", 280), ("pagedown", 281),
    ("f1", 282), ("f2", 283), ("f3", 284), ("f4", 285), ("f5", 286), ("f6", 287),
    ("f7", 288), ("f8", 289), ("f9", 290), ("f10", 291), ("f11", 292), ("f12", 293),
    ("lshift", 304), ("rshift", 303), ("lctrl", 306), ("rctrl", 305), ("lalt", 308), ("ralt", 307),
    ("numlock", 300), ("capslock", 301), ("scrolllock", 302), ("print", 316), ("menu", 319), ("oem102", 323),
    ("kp0", 256), ("kp1", 257), ("kp2", 258), ("kp3", 259), ("kp4", 260),
    ("kp5", 261), ("kp6", 262), ("kp7", 263), ("kp8", 264), ("kp9", 265),
    ("kp.", 266), ("kp/", 267), ("kp*", 268), ("kp-", 269), ("kp+", 270), ("kpenter", 271), ("kp=", 272),
];

/// The libretro key code of a host key's name.
pub fn host_key(name: &str) -> Option<u16> {
    match name.as_bytes() {
        &[character] => Some(character.into()),
        _ => HOST_KEYS.iter().find(|(known, _)| *known == name).map(|&(_, code)| code),
    }
}

pub struct Layout {
    /// The keys as they lie on the real keyboard, top row first. The overlay has room for 7 rows of 64 quarter keys.
    pub rows: &'static [&'static [Cap]],
    /// The ways to type a character: plain first, shifted second, then any others.
    pub layers: &'static [Layer],
    /// The keys that are held together with others, which the on-screen keyboard makes sticky.
    pub modifiers: &'static [u8],
    /// Host keys that stand for several keys at once, modifiers first: the MSX's F6 is Shift and F1.
    pub chords: &'static [(&'static str, &'static [u8])],
}

#[derive(Clone, Copy)]
pub struct Layer {
    /// The modifiers to hold.
    pub hold: &'static [u8],
    /// A locking key, such as kana, that is pressed once before and once after.
    pub lock: Option<u8>,
}

impl Layer {
    pub const fn held(hold: &'static [u8]) -> Self {
        Self { hold, lock: None }
    }
}

/// One key.
#[derive(Clone, Copy)]
pub struct Cap {
    /// The machine's own number for it, such as a matrix position or a scan code.
    pub code: u8,
    /// The names of the host keys that press it, with spaces between.
    pub host: &'static str,
    /// Shown on the on-screen keyboard, 6 characters to a plain key's width. If empty, what the key types is shown.
    pub label: &'static str,
    /// The character that it types in each layer, `\0` for none. Return types `\n`. A letter that is missing is typed
    /// in its other case.
    pub types: &'static str,
    /// In quarters of a plain key.
    pub width: u8,
}

impl Cap {
    /// A plain key that types characters.
    pub const fn typing(code: u8, host: &'static str, types: &'static str) -> Self {
        Self { code, host, label: "", types, width: 4 }
    }

    /// A key that is known by its label.
    pub const fn named(code: u8, host: &'static str, label: &'static str, width: u8) -> Self {
        Self { code, host, label, types: "", width }
    }

    /// For a named key that also types: Space, Return, Tab.
    pub const fn types(self, types: &'static str) -> Self {
        Self { types, ..self }
    }

    /// What to call it in a menu.
    pub fn name(&self) -> String {
        let name = match (self.label, self.character(0).or(self.character(1))) {
            (_, Some(' ')) => "Space".into(),
            ("", Some(character)) => character.to_uppercase().collect(),
            (label, _) => label.to_owned(),
        };
        if self.is_on_keypad() { format!("Keypad {name}") } else { name }
    }

    pub fn is_on_keypad(&self) -> bool {
        self.host.starts_with("kp")
    }

    pub fn character(&self, layer: usize) -> Option<char> {
        self.types.chars().nth(layer).filter(|&c| c != '\0')
    }
}

impl Layout {
    pub fn caps(&self) -> impl Iterator<Item = &'static Cap> + use<> {
        self.rows.iter().copied().flatten()
    }

    pub fn cap(&self, code: u8) -> Option<&'static Cap> {
        self.caps().find(|cap| cap.code == code)
    }

    /// The layer that keys type in while these modifiers are held.
    pub fn layer(&self, held: &[u8], is_locked: impl Fn(u8) -> bool) -> usize {
        // Either Shift key will do, though a layer names only one.
        let label = |key: u8| self.cap(key).map(|cap| cap.label);
        let is_held = |key: &u8| held.iter().any(|&other| label(other) == label(*key));
        let mut best = (0, 0);
        for (index, layer) in self.layers.iter().enumerate() {
            if layer.hold.iter().all(is_held) && layer.lock.is_none_or(&is_locked) {
                best = best.max((layer.hold.len() + usize::from(layer.lock.is_some()), index));
            }
        }
        best.1
    }

    /// The keys in a host key's place, modifiers first.
    pub fn keys_at(&self, host: u16) -> &'static [u8] {
        let is_host = |name| host_key(name) == Some(host);
        if let Some((_, keys)) = self.chords.iter().find(|(name, _)| is_host(name)) {
            return keys;
        }
        self.caps().find(|cap| cap.host.split(' ').any(is_host)).map_or(&[], |cap| std::slice::from_ref(&cap.code))
    }

    /// The key and the layer that type a character. The main block goes before the keypad, then the earliest layer.
    pub fn stroke(&self, character: char) -> Option<(u8, usize)> {
        let find = |character| {
            let strokes = self.caps().filter_map(|cap| {
                let layer = cap.types.chars().position(|c| c == character && c != '\0')?;
                Some((cap.is_on_keypad(), layer, cap.code))
            });
            strokes.min().map(|(_, layer, code)| (code, layer))
        };
        find(character)
            .or_else(|| find(character.to_ascii_uppercase()))
            .or_else(|| find(character.to_ascii_lowercase()))
    }
}
