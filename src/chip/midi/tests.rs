use super::*;
use crate::audio::Sample;
use crate::testkit::sound;

/// Half a second after these bytes. The samples are at the OPL's rate, so every pitch is 3.6% low to the test kit.
fn heard(module: &mut Module, start: u64, bytes: &[u8]) -> Vec<Sample> {
    module.run_until(start, |_, _| {});
    for &byte in bytes {
        module.write(byte);
    }
    let mut samples = vec![[0; 2]; 24_000];
    module.run_until(start + 23_999, |time, level| samples[(time - start) as usize] = level.map(|side| side as i16));
    samples
}

fn pitch(samples: &[Sample]) -> f64 {
    sound::pitch(&samples[4000..20_000]) * 49_716.0 / 48_000.0
}

/// One looped sine of 100 samples at 44 kHz, as the first instrument, with its root on the A at 440 Hz.
fn font() -> Vec<u8> {
    let chunk = |tag: &[u8], body: &[u8]| [tag, &(body.len() as u32).to_le_bytes(), body].concat();
    let list = |tag: &[u8], chunks: &[Vec<u8>]| chunk(b"LIST", &[tag, &chunks.concat()].concat());
    let words = |words: &[u16]| -> Vec<u8> { words.iter().flat_map(|word| word.to_le_bytes()).collect() };
    let named = |fields: &[u16]| [&[b'x'; 20][..], &words(fields)].concat();
    let sine: Vec<u16> =
        (0..300).map(|n| ((f64::from(n) * 0.02 * std::f64::consts::PI).sin() * 2e4) as i16 as u16).collect();
    let tables = [
        chunk(b"phdr", &[named(&[0; 9]), named(&[0, 0, 1, 0, 0, 0, 0, 0, 0])].concat()),
        chunk(b"pbag", &words(&[0, 0, 1, 0])),
        chunk(b"pmod", &[0; 10]),
        chunk(b"pgen", &words(&[41, 0, 0, 0])),
        chunk(b"inst", &[named(&[0]), named(&[1])].concat()),
        chunk(b"ibag", &words(&[0, 0, 2, 0])),
        chunk(b"imod", &[0; 10]),
        chunk(b"igen", &words(&[54, 1, 53, 0, 0, 0])),
        chunk(b"shdr", &[named(&[0, 0, 250, 0, 100, 0, 200, 0, 44_000, 0, 69, 0, 1]), named(&[0; 13])].concat()),
    ];
    let lists = [
        list(b"INFO", &[chunk(b"ifil", &words(&[2, 1]))]),
        list(b"sdta", &[chunk(b"smpl", &words(&sine))]),
        list(b"pdta", &tables),
    ];
    chunk(b"RIFF", &[&b"sfbk"[..], &lists.concat()].concat())
}

#[test]
fn notes_have_their_pitch_bend_side_and_end_with_a_font_and_without() {
    for has_font in [false, true] {
        let mut module = Module::default();
        if has_font {
            module.set_sound_font(Arc::new(font()));
        }
        assert!((pitch(&heard(&mut module, 0, &[0xC0, 79, 0x90, 81, 127])) / 880.0 - 1.0).abs() < 0.003);
        assert_eq!((module.complaint.clone(), module.sampler.is_sounding()), (None, has_font));
        assert!((pitch(&heard(&mut module, 24_000, &[0xE0, 0, 0])) / 783.99 - 1.0).abs() < 0.003);
        let sustained = heard(&mut module, 48_000, &[0xB0, 64, 127, 10, 0, 0x80, 81, 0]);
        assert!(sound::peak(&sustained[20_000..]) > 1000 && sustained[20_000..].iter().all(|pair| pair[1].abs() < 40));
        assert!(sound::peak(&heard(&mut module, 72_000, &[0xB0, 64, 0])[20_000..]) < 10);
    }
}

#[test]
fn every_instrument_and_drum_is_heard_without_a_font() {
    for program in 0..128 {
        let peak = sound::peak(&heard(&mut Module::default(), 0, &[0xC0, program, 0x90, 60, 127]));
        assert!(peak > 300, "program {program}: {peak}");
    }
    for key in 35..82 {
        let sound = heard(&mut Module::default(), 0, &[0x99, key, 127, key, 0]);
        assert!(sound::peak(&sound) > 500, "drum {key}");
    }
}

#[test]
fn a_damaged_font_is_named_and_fm_plays_instead() {
    let mut module = Module::default();
    module.set_sound_font(Arc::new(font()[..300].to_vec()));
    assert!(sound::peak(&heard(&mut module, 0, &[0x90, 60, 127])) > 1000 && module.complaint.is_some());
}

#[test]
fn an_mt32s_programs_and_timbres_become_the_nearest_instruments() {
    let mut module = Module::default();
    let store =
        |address: [u8; 3], data: &[u8]| [&[0xF0, 0x41, 0x10, 0x16, 0x12][..], &address, data, &[0, 0xF7]].concat();
    let messages = [store([8, 2, 0], b"Flute  MS "), store([5, 0, 8], &[2, 1]), vec![0xC1, 88, 0xC2, 1]];
    heard(&mut module, 0, &messages.concat());
    assert_eq!([1, 2].map(|n| module.channels[n].program), [56, 73]);
    heard(&mut module, 24_000, &[0xF0, 0x7E, 0x7F, 9, 1, 0xF7, 0xC1, 88]);
    assert_eq!(module.channels[1].program, 88);
}
