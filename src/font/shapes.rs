//! Box, block and mosaic characters, which are geometry rather than drawings and must meet their neighbours exactly.

/// The 8x8 glyph of `c`, if it is one of those.
pub fn draw(c: char) -> Option<[u8; 8]> {
    let mut rows = [0; 8];
    for (y, row) in (0..).zip(&mut rows) {
        for x in 0..8 {
            *row = *row << 1 | u8::from(is_ink(c, x, y)?);
        }
    }
    Some(rows)
}

/// The row and column in which thin lines run.
const AXIS: u32 = 3;

fn is_ink(c: char, x: u32, y: u32) -> Option<bool> {
    let (left, right) = (y == AXIS && x <= AXIS, y == AXIS && x >= AXIS);
    let (up, down) = (x == AXIS && y <= AXIS, x == AXIS && y >= AXIS);
    let (west, north) = (x < 4, y < 4);
    let (top_wedge, bottom_wedge) = (y <= x && y <= 7 - x, y >= x && y >= 7 - x);
    let (left_wedge, right_wedge) = (x <= y && x <= 7 - y, x >= y && x >= 7 - y);
    let code = u32::from(c);
    Some(match c {
        ' ' | '\u{A0}' => false,
        '─' => left || right,
        '│' => up || down,
        '┌' => right || down,
        '┐' => left || down,
        '└' => right || up,
        '┘' => left || up,
        '├' => up || down || right,
        '┤' => up || down || left,
        '┬' => left || right || down,
        '┴' => left || right || up,
        '┼' => left || right || up || down,
        '╭' => right != down,
        '╮' => left != down,
        '╰' => right != up,
        '╯' => left != up,
        '═' => y.abs_diff(AXIS) == 1,
        '╞' => up || down || y.abs_diff(AXIS) == 1 && x > AXIS,
        '╡' => up || down || y.abs_diff(AXIS) == 1 && x < AXIS,
        '╪' => up || down || y.abs_diff(AXIS) == 1,
        '\u{1FBAF}' => left || right || x == AXIS && y.abs_diff(AXIS) <= 2,
        '╱' => x == 7 - y,
        '╲' => x == y,
        '╳' => x == y || x == 7 - y,
        '▀' => north,
        '▁'..='█' => 7 - y <= code - u32::from('▁'),
        '▉'..='▏' => x <= u32::from('▏') - code,
        '▐' => !west,
        '▔' => y == 0,
        '▕' => x == 7,
        '\u{1FB70}'..='\u{1FB75}' => x == code - 0x1_FB70 + 1,
        '\u{1FB76}'..='\u{1FB7B}' => y == code - 0x1_FB76 + 1,
        '\u{1FB7C}' => x == 0 || y == 7,
        '\u{1FB7D}' => x == 0 || y == 0,
        '\u{1FB7E}' => x == 7 || y == 0,
        '\u{1FB7F}' => x == 7 || y == 7,
        '\u{1FB82}' => y < 2,
        '\u{1FB83}' => y < 3,
        '\u{1FB85}' => y < 6,
        '\u{1FB87}' => x >= 6,
        '\u{1FB88}' => x >= 5,
        '\u{1FB8A}' => x >= 2,
        '▬' => (2..6).contains(&x) && (3..5).contains(&y),
        '▘' => north && west,
        '▝' => north && !west,
        '▖' => !north && west,
        '▗' => !north && !west,
        '▚' => north == west,
        '▞' => north != west,
        '▛' => north || west,
        '▜' => north || !west,
        '▙' => !north || west,
        '▟' => !north || !west,
        '░' => (y % 2, (x + y) % 4) == (0, 0),
        '▒' => x % 2 == y % 2,
        '▓' => (y % 2, (x + y) % 4) != (0, 0),
        '\u{1FB96}' => (x / 2 + y / 2) % 2 == 1,
        '\u{1FB98}' => x % 4 == y % 4,
        '\u{1FB99}' => (x + y) % 4 == 3,
        '◢' => x >= 7 - y,
        '◣' => x <= y,
        '◤' => x <= 7 - y,
        '◥' => x >= y,
        '\u{1FB6C}' => left_wedge,
        '\u{1FB6D}' => top_wedge,
        '\u{1FB6E}' => right_wedge,
        '\u{1FB6F}' => bottom_wedge,
        '\u{1FB9A}' => top_wedge || bottom_wedge,
        '\u{1FB9B}' => left_wedge || right_wedge,
        _ => return None,
    })
}
