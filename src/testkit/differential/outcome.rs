//! What a program did, and how that differs from what it did on the other firmware.

use std::fmt;

/// How far two runs' frames may be apart, beyond a tenth. A run begins and ends anywhere within a frame.
const FRAME_SLACK: u32 = 3;

#[derive(Default)]
pub struct Outcome {
    /// The console's lines, then anything unsupported, then the watched memory.
    pub text: Vec<String>,
    pub screen: Vec<u8>,
    pub frames: u32,
    pub finished: bool,
}

pub enum Difference {
    Text { ours: Vec<String>, original: Vec<String> },
    Screen { count: usize, first: Vec<(usize, u8, u8)> },
    Pace { ours: u32, original: u32 },
}

pub fn is_same_pace(ours: u32, original: u32) -> bool {
    ours.abs_diff(original) <= original / 10 + FRAME_SLACK
}

fn squeezed(text: &[String]) -> String {
    text.concat().replace(' ', "")
}

/// The first lines in which two texts part. The logs may break lines in other places, but the screens show that.
pub fn text_difference(ours: &[String], original: &[String]) -> Option<Difference> {
    const SHOWN: usize = 2;
    let same = ours.iter().zip(original).take_while(|(a, b)| a == b).count();
    let from_there = |text: &[String]| text[same..].iter().take(SHOWN).cloned().collect();
    (squeezed(ours) != squeezed(original))
        .then(|| Difference::Text { ours: from_there(ours), original: from_there(original) })
}

impl Outcome {
    /// A program that one firmware did not finish was cut off at another point, so only the text so far counts.
    pub fn difference(&self, original: &Self) -> Option<Difference> {
        let pace = Difference::Pace { ours: self.frames, original: original.frames };
        if !self.finished || !original.finished {
            let (ours, theirs) = (squeezed(&self.text), squeezed(&original.text));
            let is_start = ours.starts_with(&theirs) || theirs.starts_with(&ours);
            let text = text_difference(&self.text, &original.text).filter(|_| !is_start);
            if text.is_some() || is_same_pace(self.frames, original.frames) {
                return text;
            }
            // One that took a fraction of the other's time has gone another way.
            if self.frames.min(original.frames) * 2 > self.frames.max(original.frames) {
                return Some(pace);
            }
            let end = |outcome: &Self| vec![format!("(ran for {} frames)", outcome.frames)];
            return Some(Difference::Text { ours: end(self), original: end(original) });
        }
        if let Some(text) = text_difference(&self.text, &original.text) {
            return Some(text);
        }
        if self.screen != original.screen {
            let pairs = self.screen.iter().zip(&original.screen).enumerate();
            let unequal: Vec<_> = pairs.filter(|(_, (a, b))| a != b).map(|(at, (&a, &b))| (at, a, b)).collect();
            return Some(Difference::Screen { count: unequal.len(), first: unequal.into_iter().take(5).collect() });
        }
        (!is_same_pace(self.frames, original.frames)).then_some(pace)
    }
}

impl Difference {
    pub fn is_pace(&self) -> bool {
        matches!(self, Self::Pace { .. })
    }
}

/// As remarks of a file of cases.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text { ours, original } => write!(f, "= ours     {ours:?}\n= original {original:?}"),
            Self::Pace { ours, original } => write!(f, "= {ours} frames for the original's {original}"),
            Self::Screen { count, first } => {
                write!(f, "= {count} bytes of the screen (place ours/original):")?;
                for (at, ours, original) in first {
                    write!(f, " {at:X} {ours:02X}/{original:02X}")?;
                }
                Ok(())
            }
        }
    }
}
