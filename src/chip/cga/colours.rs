//! What a monitor and a television make of the card's four lines: red, green, blue and intensity.

use std::sync::LazyLock;

/// The colour monitor turns dark yellow into brown.
pub const MONITOR: [u32; 16] = [
    0x00_0000, 0x00_00AA, 0x00_AA00, 0x00_AAAA, 0xAA_0000, 0xAA_00AA, 0xAA_5500, 0xAA_AAAA, 0x55_5555, 0x55_55FF,
    0x55_FF55, 0x55_FFFF, 0xFF_5555, 0xFF_55FF, 0xFF_FF55, 0xFF_FFFF,
];

/// A cycle of the colour carrier is four dots long. This is the hue, in degrees, that the first of them stands for.
const FIRST_HUE: f32 = 175.0;
/// The hues of blue, green, cyan, red, magenta and yellow.
const HUES: [f32; 6] = [350.0, 235.0, 280.0, 100.0, 55.0, 170.0];
/// The share of the signal that the intensity line makes.
const INTENSITY: f32 = 0.28;
const SATURATION: f32 = 0.55;

/// What each colour adds to red, green and blue, at each of the four places in a cycle, without and with the burst.
static SHARES: LazyLock<[[[[i32; 3]; 16]; 4]; 2]> = LazyLock::new(|| {
    [0.0, SATURATION]
        .map(|saturation| std::array::from_fn(|place| std::array::from_fn(|colour| share(place, colour, saturation))))
});

fn share(place: usize, colour: usize, saturation: f32) -> [i32; 3] {
    let angle = (FIRST_HUE - 90.0 * place as f32).to_radians();
    let wave = match colour & 7 {
        0 => 0.0,
        7 => 1.0,
        hue => 0.5 + 0.5 * libm::cosf(angle - HUES[hue - 1].to_radians()),
    };
    let level = (wave * (1.0 - INTENSITY) + (colour >> 3) as f32 * INTENSITY) / 4.0;
    let [u, v] = [libm::cosf(angle), libm::sinf(angle)].map(|part| 2.0 * saturation * level * part);
    [level + 1.14 * v, level - 0.395 * u - 0.581 * v, level + 2.032 * u].map(|part| (part * 255.0 * 256.0) as i32)
}

/// Each pixel is decoded from the cycle of dots around it.
pub fn television(dots: &[u8], has_burst: bool, out: &mut [u32]) {
    let shares = &SHARES[usize::from(has_burst)];
    for (x, pixel) in out.iter_mut().enumerate() {
        let mut sum = [0; 3];
        for at in x.saturating_sub(1)..(x + 3).min(dots.len()) {
            let share = shares[at % 4][usize::from(dots[at] & 15)];
            sum = [0, 1, 2].map(|part| sum[part] + share[part]);
        }
        let [red, green, blue] = sum.map(|part| (part >> 8).clamp(0, 255) as u8);
        *pixel = u32::from_be_bytes([0, red, green, blue]);
    }
}
