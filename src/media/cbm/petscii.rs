//! PETSCII, the screen codes that stand for it in the video matrix, and Unicode.

/// Screen codes $40 to $7F in the upper-case font.
const GRAPHICS: [char; 64] = [
    '─', '♠', '🭲', '🭸', '🭷', '🭶', '🭺', '🭱', '🭴', '╮', '╰', '╯', '🭼', '╲', '╱', '🭽', //
    '🭾', '●', '🭻', '♥', '🭰', '╭', '╳', '○', '♣', '🭵', '♦', '┼', '🮌', '│', 'π', '◥', //
    '\u{A0}', '▌', '▄', '▔', '▁', '▏', '▒', '▕', '🮏', '◤', '🮇', '├', '▗', '└', '┐', '▂', //
    '┌', '┴', '┬', '┤', '▎', '▍', '🮈', '🮂', '🮃', '▃', '🭿', '▖', '▝', '┘', '▘', '▚',
];

pub const PI: u8 = 0xFF;

/// The control codes by the names that listings give them between braces.
#[rustfmt::skip]
const CONTROLS: &[(u8, &str)] = &[
    (3, "stop"), (5, "wht white"), (8, "dish"), (9, "ensh"), (13, "return"), (14, "swlc lowercase"), (17, "down cd crsrdown"),
    (18, "rvon rvson reverseon rvs"), (19, "home"), (20, "del delete"), (27, "esc"), (28, "red"),
    (29, "rght right cr crsrright"), (30, "grn green"), (31, "blu blue"), (32, "space spaces"), (129, "orng orange"),
    (130, "flon flashon"), (132, "flof flashoff"), (141, "sret"), (142, "swuc uppercase"), (144, "blk black"),
    (145, "up cu crsrup"), (146, "rvof rvsoff reverseoff off"), (147, "clr clear"), (148, "inst insert"), (149, "brn brown"),
    (150, "lred yellowgreen"), (151, "gry1 pink"), (152, "gry2 bluegreen"), (153, "lgrn lightblue"), (154, "lblu darkblue"),
    (155, "gry3 lightgreen"), (156, "pur purple"), (157, "left cl crsrleft"), (158, "yel yellow"), (159, "cyn cyan"),
    (160, "shiftspace"), (PI, "pi"), (92, "pound"), (94, "arrowup uparrow"), (95, "arrowleft leftarrow"),
    (133, "f1"), (134, "f3"), (135, "f5"), (136, "f7"), (137, "f2"), (138, "f4"), (139, "f6"), (140, "f8 help"),
    (150, "lightred"), (151, "darkgray darkgrey"), (152, "gray grey"), (155, "lightgray lightgrey"),
];

/// What the letters give with the Commodore key.
const COMMODORE_LETTERS: [u8; 26] = [
    176, 191, 188, 172, 177, 187, 165, 180, 162, 181, 161, 182, 167, //
    170, 185, 175, 171, 178, 174, 163, 184, 190, 179, 189, 183, 173,
];

/// The other keys that have graphics: their names, and what they give with SHIFT and with the Commodore key.
const GRAPHIC_KEYS: [(&[&str], u8, u8); 7] = [
    (&["*", "asterisk"], 192, 223),
    (&["+", "plus"], 219, 166),
    (&["-", "minus"], 221, 220),
    (&["@", "at"], 186, 164),
    (&["£", "pound"], 169, 168),
    (&["^", "arrow up", "up arrow"], 222, 222),
    (&["space"], 160, 160),
];

/// The glyph of a screen code, its inverse bit aside.
pub fn glyph(code: u8, lower_case: bool) -> char {
    match (code & 0x7F, lower_case) {
        (0x1C, _) => '£',
        (0x1E, _) => '↑',
        (0x1F, _) => '←',
        (code @ 0x01..=0x1A, true) => (code + 0x60).into(),
        (code @ ..0x20, _) => (code + 0x40).into(),
        (code @ ..=0x3F, _) | (code @ 0x41..=0x5A, true) => code.into(),
        (0x5E, true) => '🮖',
        (0x5F, true) => '🮘',
        (0x69, true) => '🮙',
        (0x7A, true) => '✓',
        (code, _) => GRAPHICS[usize::from(code - 0x40)],
    }
}

/// A control code gives the inverse glyph that stands for it between quotes.
pub fn screen_code(code: u8) -> u8 {
    match code {
        ..0x20 => code | 0x80,
        0x20..0x40 => code,
        0x40..0x60 | 0xA0..0xC0 => code - 0x40,
        0x60..0x80 => code - 0x20,
        0x80..0xA0 => code + 0x40,
        PI => 0x5E,
        0xC0.. => code - 0x80,
    }
}

/// What a screen code reads as. Only between quotes does an inverse glyph stand for a control code.
pub fn from_screen(code: u8, quoted: bool) -> u8 {
    match if quoted { code } else { code & 0x7F } {
        control @ 0x80..0xA0 => control - 0x80,
        control @ 0xC0..0xE0 => control - 0x40,
        code => match code & 0x7F {
            0x5E => PI,
            code @ (..0x20 | 0x60..) => code + 0x40,
            code @ 0x20..0x40 => code,
            code => code + 0x80,
        },
    }
}

/// `None` for a control code.
pub fn to_char(code: u8, lower_case: bool) -> Option<char> {
    (code & 0x60 != 0).then(|| glyph(screen_code(code), lower_case))
}

pub fn to_string(codes: &[u8]) -> String {
    codes.iter().map(|&code| to_char(code, false).unwrap_or('?')).collect()
}

/// Letters of either case become the unshifted ones.
pub fn from_char(character: char) -> Option<u8> {
    match character {
        '^' | '\\' | '_' => Some(character as u8),
        '|' => Some(0xDD),
        _ => {
            let wanted = character.to_ascii_uppercase();
            (0..0x80).find(|&code| glyph(code, false) == wanted).map(|code| from_screen(code, false))
        }
    }
}

/// A key with a modifier, as petcat writes it (`cbm-a`) or CBM prg Studio (`cm a`).
fn chord(name: &str) -> Option<u8> {
    let (modifier, key) = name.split_once([' ', '-'])?;
    let (shifted, commodore, control) = match *key.as_bytes() {
        [letter @ b'a'..=b'z'] => (letter + 0x60, COMMODORE_LETTERS[usize::from(letter - b'a')], Some(letter & 31)),
        _ => GRAPHIC_KEYS.iter().find(|(names, ..)| names.contains(&key)).map(|key| (key.1, key.2, None))?,
    };
    match modifier {
        "shift" | "sh" => Some(shifted),
        "cbm" | "cm" => Some(commodore),
        "ctrl" | "ct" => control,
        _ => None,
    }
}

/// The code and the count of `{clr}`, `{3 down}`, `{down*3}`, `{$93}` or `{147}`, given what is between the braces.
pub fn control(name: &str) -> Option<(u8, usize)> {
    let name = name.to_ascii_lowercase();
    let (name, count) = match (name.rsplit_once('*'), name.split_once(' ')) {
        (Some((name, count)), _) if !count.is_empty() => (name, count.parse::<u8>().ok()?),
        (_, Some((count, name))) if count.parse::<u8>().is_ok() => (name, count.parse().ok()?),
        _ => (&name[..], 1),
    };
    if let Some(code) = chord(name) {
        return Some((code, count.into()));
    }
    let name = name.replace([' ', '-'], "");
    let named = CONTROLS.iter().find(|(_, names)| names.split(' ').any(|known| known == name)).map(|(code, _)| *code);
    let numbered = || name.strip_prefix('$').map_or_else(|| name.parse().ok(), |hex| u8::from_str_radix(hex, 16).ok());
    Some((named.or_else(numbered)?, count.into()))
}
