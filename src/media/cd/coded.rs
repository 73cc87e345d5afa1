//! A sound file in FLAC, Ogg Vorbis, MP3 or WAV as the samples that a CD would hold.
//!
//! What a lossy decoder gives depends on where it began. So the sound is decoded a second at a time, each from a seek
//! of its own, and a state that is loaded in the middle of a track hears the very same samples.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use symphonia::core::codecs::audio::AudioDecoderOptions;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::core::meta::MetadataOptions;
use symphonia::core::units::Timestamp;

use crate::media::source::{Reader, Source};

const RATE: u64 = 44_100;
const PAIR_SIZE: u64 = 4;
const SECOND_SIZE: u64 = RATE * PAIR_SIZE;
/// The samples that a decoder gets to settle in.
const RUN_UP: i64 = 6000;

pub fn has_signature(head: &[u8]) -> bool {
    [&b"OggS"[..], b"fLaC", b"RIFF", b"ID3"].iter().any(|mark| head.starts_with(mark))
}

struct Stream {
    reader: Reader,
    size: u64,
}

impl io::Read for Stream {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.reader.read(out)
    }
}

impl io::Seek for Stream {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

impl MediaSource for Stream {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.size)
    }
}

struct Decoding {
    format: Box<dyn FormatReader>,
    /// The seconds that were decoded last, with their numbers. Run-ahead goes to and fro between two.
    seconds: Vec<(u64, Vec<u8>)>,
}

pub struct Coded {
    /// The file's own rate, and its length at that rate.
    rate: u64,
    length: u64,
    decoding: Mutex<Decoding>,
}

impl Coded {
    pub fn open(file: Arc<dyn Source>) -> io::Result<Self> {
        let stream = Box::new(Stream { size: file.size(), reader: Reader::new(file) });
        let stream = MediaSourceStream::new(stream, Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, FormatOptions::default(), MetadataOptions::default())
            .map_err(io::Error::other)?;
        let measures = format.default_track(TrackType::Audio).and_then(|track| {
            let rate = track.codec_params.as_ref()?.audio()?.sample_rate?;
            Some((u64::from(rate), track.num_frames?))
        });
        match measures {
            Some((rate @ 4000..=192_000, length @ ..0x1_0000_0000)) => {
                Ok(Self { rate, length, decoding: Mutex::new(Decoding { format, seconds: Vec::new() }) })
            }
            _ => Err(io::Error::other("it holds no sound of a known length")),
        }
    }

    /// Fills `pairs` with the file's own samples from the `first` on, as far as there are any.
    fn decode(format: &mut dyn FormatReader, first: i64, pairs: &mut [[i16; 2]]) -> Option<()> {
        let track = format.default_track(TrackType::Audio)?;
        let (track_id, parameters) = (track.id, track.codec_params.as_ref()?.audio()?);
        let codecs = symphonia::default::get_codecs();
        let mut decoder = codecs.make_audio_decoder(parameters, &AudioDecoderOptions::default()).ok()?;
        let ts = Timestamp::new((first - RUN_UP).max(0));
        format.seek(SeekMode::Accurate, SeekTo::Timestamp { ts, track_id }).ok()?;
        let mut samples = Vec::<i16>::new();
        loop {
            let packet = format.next_packet().ok()??;
            let start = packet.pts.get().saturating_add(packet.trim_start.get() as i64).saturating_sub(first);
            if start >= pairs.len() as i64 {
                return Some(());
            }
            let sound = match decoder.decode(&packet) {
                Ok(sound) => sound,
                Err(Error::DecodeError(_)) => continue,
                Err(_) => return None,
            };
            let channels = sound.spec().channels().count().max(1);
            sound.copy_to_vec_interleaved(&mut samples);
            for (place, frame) in (start..).zip(samples.chunks_exact(channels)) {
                if let Some(pair) = usize::try_from(place).ok().and_then(|place| pairs.get_mut(place)) {
                    *pair = [frame[0], frame[1 % channels]];
                }
            }
        }
    }

    /// One second at the CD's rate. What is damaged is silent.
    fn second(&self, format: &mut dyn FormatReader, number: u64) -> Vec<u8> {
        let mut pairs = vec![[0; 2]; self.rate as usize + 1];
        Self::decode(format, (number * self.rate) as i64, &mut pairs);
        let mut bytes = Vec::with_capacity(SECOND_SIZE as usize);
        for place in (0..RATE).map(|n| n * self.rate) {
            let (index, fraction) = ((place / RATE) as usize, (place % RATE) as i64);
            for (before, after) in pairs[index].map(i64::from).into_iter().zip(pairs[index + 1].map(i64::from)) {
                bytes.extend(((before + (after - before) * fraction / RATE as i64) as i16).to_le_bytes());
            }
        }
        bytes
    }
}

impl Source for Coded {
    fn size(&self) -> u64 {
        self.length * RATE / self.rate * PAIR_SIZE
    }

    fn read_at(&self, mut offset: u64, mut out: &mut [u8]) -> io::Result<()> {
        let Decoding { format, seconds } = &mut *self.decoding.lock().unwrap_or_else(PoisonError::into_inner);
        while !out.is_empty() {
            let number = offset / SECOND_SIZE;
            let index = seconds.iter().position(|(known, _)| *known == number).unwrap_or_else(|| {
                seconds.truncate(1);
                seconds.insert(0, (number, self.second(format.as_mut(), number)));
                0
            });
            let there = &seconds[index].1[(offset % SECOND_SIZE) as usize..];
            let (part, rest) = out.split_at_mut(there.len().min(out.len()));
            part.copy_from_slice(&there[..part.len()]);
            offset += part.len() as u64;
            out = rest;
        }
        Ok(())
    }
}
