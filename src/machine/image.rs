//! Built-in ROM images.
//!
//! A state brings the image that it was made with, since its return addresses point into that. An older image may lack
//! a routine that Rust now sends the guest to, and is then given today's. So a new routine goes where every released
//! image has filler, and refers only to itself and to fixed labels. `build/interface.rs` has the rest of the contract.

use std::ops::Range;

/// As the build script describes it.
pub struct Image {
    pub bytes: &'static [u8],
    /// The address of the first byte.
    pub origin: usize,
    /// The trap that repeats through every gap.
    pub filler: &'static [u8],
    /// The addresses of the routines at the fixed labels.
    pub routines: &'static [Range<usize>],
    /// The addresses of the code that no program should enter, in order.
    pub interiors: &'static [Range<usize>],
}

impl Image {
    /// Gives a loaded image the routines at fixed labels that it lacks. Returns whether there were any.
    pub fn complete(&self, loaded: &mut [u8]) -> bool {
        let mut changed = false;
        for routine in self.routines {
            changed |= self.graft(loaded, routine);
        }
        changed
    }

    /// Copies a routine into a loaded image, if that has only filler in its place.
    pub fn graft(&self, loaded: &mut [u8], routine: &Range<usize>) -> bool {
        let places = routine.start - self.origin..routine.end - self.origin;
        let (ours, theirs) = (&self.bytes[places.clone()], &mut loaded[places]);
        let is_lacking = self.is_filler(theirs) && ours != theirs;
        if is_lacking {
            theirs.copy_from_slice(ours);
        }
        is_lacking
    }

    pub fn is_interior(&self, address: usize) -> bool {
        let before = self.interiors.partition_point(|interior| interior.end <= address);
        self.interiors.get(before).is_some_and(|interior| interior.contains(&address))
    }

    pub fn is_filler(&self, bytes: &[u8]) -> bool {
        let pattern = |phase: usize| self.filler.iter().cycle().skip(phase);
        (0..self.filler.len()).any(|phase| bytes.iter().zip(pattern(phase)).all(|(byte, filler)| byte == filler))
    }
}

#[cfg(test)]
#[test]
fn only_what_an_old_image_lacks_is_copied_into_it() {
    let routines = &[0x100..0x102, 0x103..0x106];
    let today = Image { bytes: &[1, 2, 9, 4, 5, 6], origin: 0x100, filler: &[8, 9], routines, interiors: &[] };
    let mut old = [7, 7, 8, 9, 8, 9];
    assert!(today.complete(&mut old));
    assert_eq!(old, [7, 7, 8, 4, 5, 6]);
    assert!(!today.complete(&mut old));
}
