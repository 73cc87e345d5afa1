//! The WAV container. Recorders that were stopped early leave wrong lengths in it, so the file's own size rules.

use super::BLOCK;
use crate::media::Refusal;
use crate::media::source::Source;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;
const MOST_CHUNKS: usize = 256;
/// Samples are scaled to 20 bits, which leaves room to add them up.
const FULL_SCALE: f32 = (1 << 19) as f32;

pub struct Format {
    pub rate: u32,
    pub channels: usize,
    pub frames: u64,
    start: u64,
    sample_size: usize,
    float: bool,
}

impl Format {
    pub fn read(source: &dyn Source) -> Result<Self, Refusal> {
        let (mut position, mut description) = (12, None);
        for _ in 0..MOST_CHUNKS {
            let mut header = [0; 8];
            if source.read_at(position, &mut header).is_err() {
                break;
            }
            let (start, size) = (position + 8, u64::from(u32::from_le_bytes(header.as_chunks().0[1])));
            let left = source.size() - start;
            match (&header[..4], description) {
                (b"data", Some(description)) => {
                    return Self::new(description, start, if size == 0 { left } else { size.min(left) });
                }
                (b"fmt ", _) => {
                    let mut bytes = [0; 26];
                    source.read_at(start, &mut bytes[..size.min(left).min(26) as usize]).map_err(unreadable)?;
                    description = Some(bytes);
                }
                _ => {}
            }
            position = start + size.next_multiple_of(2);
        }
        Err(Refusal::damaged("the recording's header is cut or corrupt"))
    }

    /// Bare samples, as on a CD.
    pub fn of_cd(size: u64) -> Self {
        Self { rate: 44_100, channels: 2, frames: size / 4, start: 0, sample_size: 2, float: false }
    }

    fn new(description: [u8; 26], start: u64, size: u64) -> Result<Self, Refusal> {
        let word = |at: usize| u16::from_le_bytes([description[at], description[at + 1]]);
        let coding = if word(0) == EXTENSIBLE { word(24) } else { word(0) };
        let (channels, rate) = (usize::from(word(2)), u32::from(word(4)) | u32::from(word(6)) << 16);
        let sample_size = usize::from(word(14)).div_ceil(8);
        if !matches!((coding, sample_size), (PCM, 1..=4) | (FLOAT, 4 | 8)) {
            let cause = format!("its samples are compressed or unusual (format {coding}, {} bits)", word(14));
            return Err(Refusal::new(cause, "convert it to PCM"));
        }
        if !(1..=8).contains(&channels) || !(8_000..=384_000).contains(&rate) {
            return Err(Refusal::new(
                format!("it has {channels} channels at {rate} Hz"),
                "convert it to mono at 44100 Hz",
            ));
        }
        let frames = size / (channels * sample_size) as u64;
        Ok(Self { rate, channels, frames, start, sample_size, float: coding == FLOAT })
    }

    /// Up to a block of frames from `first`, with the first two channels mixed by `weights`.
    pub fn samples(
        &self,
        source: &dyn Source,
        first: u64,
        weights: [i32; 2],
        bytes: &mut Vec<u8>,
        out: &mut Vec<i32>,
    ) -> Result<(), Refusal> {
        let frame_size = self.channels * self.sample_size;
        bytes.resize((self.frames - first).min(BLOCK as u64) as usize * frame_size, 0);
        source.read_at(self.start + first * frame_size as u64, bytes).map_err(unreadable)?;
        out.clear();
        let scaled = |value: f32| (value.clamp(-2.0, 2.0) * FULL_SCALE) as i32;
        match (self.sample_size, self.float) {
            (1, _) => self.mix(bytes, weights, out, |[byte]| (i32::from(byte) - 128) << 12),
            (2, _) => self.mix(bytes, weights, out, |bytes| i32::from(i16::from_le_bytes(bytes)) << 4),
            (3, _) => self.mix(bytes, weights, out, |[a, b, c]| i32::from_le_bytes([0, a, b, c]) >> 12),
            (4, false) => self.mix(bytes, weights, out, |bytes| i32::from_le_bytes(bytes) >> 12),
            (4, true) => self.mix(bytes, weights, out, |bytes| scaled(f32::from_le_bytes(bytes))),
            _ => self.mix(bytes, weights, out, |bytes| scaled(f64::from_le_bytes(bytes) as f32)),
        }
        Ok(())
    }

    fn mix<const SIZE: usize>(
        &self,
        bytes: &[u8],
        weights: [i32; 2],
        out: &mut Vec<i32>,
        value: impl Fn([u8; SIZE]) -> i32,
    ) {
        let samples = bytes.as_chunks::<SIZE>().0;
        match self.channels {
            1 => out.extend(samples.iter().map(|&sample| value(sample))),
            channels => out.extend(
                samples.chunks_exact(channels).map(|frame| value(frame[0]) * weights[0] + value(frame[1]) * weights[1]),
            ),
        }
    }
}

pub fn unreadable(error: std::io::Error) -> Refusal {
    Refusal::damaged(format!("the recording cannot be read ({error})"))
}
