//! The public probes, whose screens were taken from the original ROMs.

use std::fs;

use super::{MSX1, start};
use crate::testkit::vectors;

const WIDTH: usize = 40;

/// Word for word, but that numbers may differ by this share of their size, or by `slack`.
fn is_alike(found: &str, wanted: &str, share: f64, slack: f64) -> bool {
    let words = |line: &str| line.split_whitespace().map(String::from).collect::<Vec<_>>();
    let is_near = |(found, wanted): (&String, &String)| match (found.parse::<f64>(), wanted.parse::<f64>()) {
        (Ok(found), Ok(wanted)) => (found - wanted).abs() <= slack.max(share * wanted.abs()),
        _ => found == wanted,
    };
    let (found, wanted) = (words(found), words(wanted));
    found.len() == wanted.len() && found.iter().zip(&wanted).all(is_near)
}

#[test]
fn the_probes_print_what_the_originals_print() {
    let Some(folder) = vectors::oracles("msx") else { return };
    let listings = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in listings.filter(|path| path.extension().is_some_and(|extension| extension == "bas")) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        for (ending, locale, region) in [("txt", "international", "pal"), ("jp60.txt", "japanese", "ntsc")] {
            let options = [MSX1, &[("quartet_msx_locale", locale), ("quartet_region", region)]].concat();
            let mut player = start(&fs::read_to_string(&path).unwrap(), &options);
            // One probe is about the error that ends it.
            player.run_until_logged(if name == "errmsg" { "exit: " } else { "console: DONE" }, 20_000);
            let screen = player.run(5).video_ram().to_vec();
            let expected = fs::read(path.with_extension(ending)).unwrap();
            for (found, wanted) in screen.chunks(WIDTH).zip(expected.split(|&byte| byte == b'\n').take(24)) {
                // The cursor is character FFh.
                let text =
                    |row: &[u8]| row.iter().filter(|&&code| code != 0xFF).map(|&code| char::from(code)).collect();
                let [found, wanted]: [String; 2] = [text(found), text(wanted)];
                let is_right = match name {
                    "play" | "speedcpu" | "speedgfx" => is_alike(&found, &wanted, 0.15, 2.0),
                    "math" => is_alike(&found, &wanted, 1e-11, 1e-11),
                    _ => found.trim_end() == wanted.trim_end(),
                };
                assert!(is_right, "{name}.{ending}: {found:?} for {wanted:?}");
            }
        }
    }
}
