//! A recording of a tape, turned into a [`signal`](super::signal) without ever holding its samples.

mod edges;
mod format;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Refusal;
use super::cd::coded::Coded;
use super::source::Source;
use edges::{Filter, Slicer, Squelch};
use format::Format;

/// Frames read at a time.
const BLOCK: usize = 8192;
/// The places at which a stereo recording is sampled to see how its channels relate.
const PROBES: u64 = 48;
/// Two hours at a CD's rate.
const LARGEST_DECODED: u64 = 7200 * 44_100 * 4;

pub fn has_signature(head: &[u8]) -> bool {
    is_coded(head) || (head.starts_with(b"RIFF") && head.get(8..12) == Some(b"WAVE"))
}

fn is_coded(head: &[u8]) -> bool {
    head.starts_with(b"fLaC") || head.starts_with(b"OggS")
}

/// For a file in WAV, FLAC or Ogg Vorbis.
pub fn decode_any(source: &Arc<dyn Source>) -> Result<Vec<u8>, Refusal> {
    if !is_coded(&source.head(4).map_err(format::unreadable)?) {
        return decode(source.as_ref());
    }
    let samples = Coded::open(source.clone()).map_err(format::unreadable)?;
    if samples.size() > LARGEST_DECODED {
        return Err(Refusal::new("the recording is over two hours long", "cut it down to one side of the tape"));
    }
    decode_samples(&samples, Format::of_cd(samples.size()))
}

pub fn decode(source: &dyn Source) -> Result<Vec<u8>, Refusal> {
    decode_samples(source, Format::read(source)?)
}

fn decode_samples(source: &dyn Source, format: Format) -> Result<Vec<u8>, Refusal> {
    let weights = if format.channels > 1 { channel_weights(source, &format)? } else { [1, 0] };
    let (mut filter, mut squelch) = (Filter::new(format.rate), Squelch::default());
    let mut slicer = Slicer::new(filter.rate());
    let (mut bytes, mut samples) = (Vec::new(), Vec::new());
    for first in (0..format.frames).step_by(BLOCK) {
        format.samples(source, first, weights, &mut bytes, &mut samples)?;
        slicer.run(filter.run(&samples), &mut squelch);
    }
    slicer.run(filter.flush(), &mut squelch);
    squelch.finish().ok_or_else(|| {
        let seconds = format.frames / u64::from(format.rate);
        let cause = format!("there is no tape signal anywhere in its {}:{:02} of sound", seconds / 60, seconds % 60);
        Refusal::new(cause, "record the tape again, louder")
    })
}

/// How much of the left and right channel to take. They may be the same, opposite in phase, or one of them empty.
fn channel_weights(source: &dyn Source, format: &Format) -> Result<[i32; 2], Refusal> {
    let (mut bytes, mut samples) = (Vec::new(), Vec::new());
    let (mut energy, mut product, mut regularity) = ([0.0; 2], 0.0, [0; 2]);
    for probe in 0..PROBES {
        let mut sides = [Vec::new(), Vec::new()];
        for (side, weights) in [[1, 0], [0, 1]].into_iter().enumerate() {
            format.samples(source, format.frames * probe / PROBES, weights, &mut bytes, &mut samples)?;
            let (mut filter, mut squelch) = (Filter::new(format.rate), Squelch::default());
            let mut slicer = Slicer::new(filter.rate());
            sides[side] = filter.run(&samples).to_vec();
            slicer.run(&sides[side], &mut squelch);
            regularity[side] += usize::from(squelch.finish().is_some());
        }
        for (&left, &right) in sides[0].iter().zip(&sides[1]) {
            let (left, right) = (f64::from(left), f64::from(right));
            energy = [energy[0] + left * left, energy[1] + right * right];
            product += left * right;
        }
    }
    Ok(if product * product > energy[0] * energy[1] / 2.0 {
        [1, if product > 0.0 { 1 } else { -1 }]
    } else if (regularity[0], energy[0]) >= (regularity[1], energy[1]) {
        [1, 0]
    } else {
        [0, 1]
    })
}
