//! A PAL television's delay line, which gives each line the mean of its own colour and that of the line above, and
//! leaves its brightness alone. Pictures are drawn with this in mind, to get hues that TED does not have.

pub fn blend(pixels: &[u32], width: usize, blended: &mut Vec<u32>) {
    blended.clear();
    blended.extend_from_slice(pixels);
    for (pixel, &above) in blended[width..].iter_mut().zip(pixels) {
        if *pixel != above {
            *pixel = mix(*pixel, above);
        }
    }
}

fn mix(own: u32, above: u32) -> u32 {
    let [own, above] = [own, above].map(|pixel| [16, 8, 0].map(|shift| (pixel >> shift & 0xFF) as i32));
    let luma = |[red, green, blue]: [i32; 3]| (77 * red + 150 * green + 29 * blue) >> 8;
    let brighter = luma(own) - luma(above);
    let channel = |index: usize| ((own[index] + above[index] + brighter) / 2).clamp(0, 0xFF) as u32;
    channel(0) << 16 | channel(1) << 8 | channel(2)
}

#[cfg(test)]
#[test]
fn hues_mix_and_brightness_does_not() {
    let mut blended = Vec::new();
    blend(&[0x00_0000, 0xB0_6080, 0xFF_FFFF, 0x50_A080], 2, &mut blended);
    assert_eq!(blended, [0x00_0000, 0xB0_6080, 0xFF_FFFF, 0x84_8484]);
}
