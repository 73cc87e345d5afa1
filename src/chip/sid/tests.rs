use super::*;
use crate::audio::Sample;
use crate::testkit::sound::{amplitude_at, peak, pitch};

const CLOCK: u64 = 886_724;
/// 440 Hz.
const A4: [(u8, u8); 2] = [(0, 0x85), (1, 0x20)];

fn play(writes: &[(u8, u8)]) -> Vec<Sample> {
    let (mut sid, mut synth, mut samples) = (Sid::new(1), Synth::new(CLOCK), Vec::new());
    for &(register, value) in [&A4, &[(6, 0xF0), (MODE_AND_VOLUME, 15)], writes].concat().iter() {
        sid.write(register, value, 0, &mut synth);
    }
    for frame in 1..=60 {
        sid.run_until(frame * CLOCK / 50, &mut synth);
        synth.end_frame(frame * CLOCK / 50, &mut samples);
    }
    samples.split_off(9600)
}

#[test]
fn the_waveforms_have_their_pitch_and_harmonics() {
    let harmonic = |writes, number: f64| {
        let samples = play(writes);
        assert!((pitch(&samples) - 440.0).abs() < 1.0);
        amplitude_at(&samples, 440.0 * number) / amplitude_at(&samples, 440.0)
    };
    assert!((harmonic(&[(4, 0x21)], 2.0) - 0.5).abs() < 0.02, "sawtooth");
    assert!((harmonic(&[(4, 0x11)], 3.0) - 1.0 / 9.0).abs() < 0.01, "triangle");
    assert!(harmonic(&[(3, 8), (4, 0x41)], 2.0) < 0.01, "square");
    assert!(peak(&play(&[(4, 0x20)])) < 10, "a closed gate");
}

#[test]
fn the_low_pass_falls_by_twelve_decibels_an_octave() {
    let open = play(&[(4, 0x21)]);
    let closed = play(&[(4, 0x21), (CUTOFF_HIGH, 9), (RESONANCE_AND_ROUTES, 1), (MODE_AND_VOLUME, LOW_PASS | 15)]);
    let gain = |hz| amplitude_at(&closed, hz) / amplitude_at(&open, hz);
    assert!((gain(440.0) - 0.71).abs() < 0.05, "at the cutoff");
    assert!((gain(1760.0) / gain(3520.0) - 4.0).abs() < 0.2);
}

#[test]
fn the_envelope_keeps_the_data_sheets_times() {
    let (mut sid, synth) = (Sid::new(1), &mut Synth::new(1_000_000));
    for (register, value) in [(19, 0x80), (20, 0x88), (18, 1)] {
        sid.write(register, value, 0, synth);
    }
    assert_eq!(sid.read(ENVELOPE_3, 50_000, synth), 127, "half of an attack of 100 ms");
    assert_eq!(sid.read(ENVELOPE_3, 150_000, synth), 0x88, "sustain");
    sid.write(18, 0, 150_000, synth);
    assert!(sid.read(ENVELOPE_3, 280_000, synth) > 0);
    assert_eq!(sid.read(ENVELOPE_3, 410_000, synth), 0, "a release of 300 ms from the top");
}
