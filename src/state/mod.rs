//! Save states.
//!
//! One [`State::sync`] per component measures, saves and loads it, so the three cannot drift apart:
//!
//! ```text
//! impl State for Timer {
//!     fn sync(&mut self, s: &mut Stream) {
//!         s.chunk(b"TIMR", 1, |s| sync_fields!(self, s; count, latch, mode; skip: rate_table));
//!         s.require(self.mode < MODES, "timer mode");
//!     }
//! }
//! ```
//!
//! A state is untrusted input. Whatever could later index out of range, divide by zero or make a loop run for ever
//! (times above all) is checked with [`Stream::require`]; when a check fails the session puts the old state back.
//! Loading happens in place, so RAM keeps the address that the frontend was given.
//!
//! To add a field to a released chunk, raise the chunk's version and list the field as `name @ VERSION`. A test holds
//! every chunk's layout to the committed schema, so a change without a new version fails.

mod file;
mod format1;
#[cfg(test)]
mod schema;
mod stream;
#[cfg(test)]
mod tests;
mod values;

pub use file::{Body, Damage, Envelope, FORMAT, HEADER_SIZE};
#[cfg(test)]
pub use schema::Schema;
pub use stream::Stream;

/// Something that is part of a save state.
pub trait State {
    fn sync(&mut self, s: &mut Stream);

    /// Numbers override this with a bulk copy.
    fn sync_slice(items: &mut [Self], s: &mut Stream)
    where
        Self: Sized,
    {
        #[cfg(test)]
        if s.is_describing() && items.len() > 1 {
            s.note(format_args!("{} of", items.len()));
            return items[0].sync(s);
        }
        for item in items {
            item.sync(s);
        }
    }
}

/// Syncs the named fields in order. Every other field must stand after `skip:` (constants, caches, and fields that
/// are synced by hand), so a forgotten one does not compile.
///
/// `field @ 2` came with version 2 of the chunk, and an older state gives it its default. `field @ card` is an optional
/// part of the machine (see [`Stream::card`]).
macro_rules! sync_fields {
    ($this:expr, $s:expr; $($field:ident $(@ $how:tt)?),* $(,)? $(; skip: $($skipped:ident),* $(,)?)?) => {{
        let Self { $($field,)* $($($skipped: _,)*)? } = &mut *$this;
        $($crate::state::sync_field!($s, $field $(, $how)?);)*
    }};
}
pub(crate) use sync_fields;

macro_rules! sync_field {
    ($s:expr, $field:ident) => {
        $s.note(format_args!("{}", stringify!($field)));
        $crate::state::State::sync($field, $s)
    };
    ($s:expr, $field:ident, $since:literal) => {
        if $s.version() >= $since {
            $crate::state::sync_field!($s, $field);
        } else {
            *$field = Default::default();
        }
    };
    ($s:expr, $field:ident, $method:ident) => {
        $s.$method($field)
    };
}
pub(crate) use sync_field;

/// Implements [`State`] for a small struct whose every field is saved and needs no check. With a tag and a version
/// after its name, it is a chunk.
macro_rules! state_struct {
    ($name:ty { $($fields:tt)* }) => {
        impl $crate::state::State for $name {
            fn sync(&mut self, s: &mut $crate::state::Stream) {
                $crate::state::sync_fields!(self, s; $($fields)*);
            }
        }
    };
    ($name:ty, $tag:literal, $version:literal, { $($fields:tt)* }) => {
        impl $crate::state::State for $name {
            fn sync(&mut self, s: &mut $crate::state::Stream) {
                s.chunk($tag, $version, |s| $crate::state::sync_fields!(self, s; $($fields)*));
            }
        }
    };
}
pub(crate) use state_struct;

/// Implements [`State`] for an enum: `state_enum!(Task { 0 => Idle, 1 => Wait(time), 2 => Paint { x, y } })`.
/// The numbers are the file format, so they never change. Fields must implement `Default`.
macro_rules! state_enum {
    ($name:ty { $($tag:literal => $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* $(,)? }) => {
        impl $crate::state::State for $name {
            fn sync(&mut self, s: &mut $crate::state::Stream) {
                let tag = match self { $(Self::$variant { .. } => $tag,)* };
                s.variant(
                    self,
                    tag,
                    |tag| match tag {
                        $($tag => {
                            $($(let $item = Default::default();)*)?
                            Some(Self::$variant $(($($item),*))? $({$($field: Default::default()),*})?)
                        })*
                        _ => None,
                    },
                    |this, _s| match this {
                        $(Self::$variant $(($($item),*))? $({$($field),*})? => {
                            $($($crate::state::State::sync($item, _s);)*)?
                            $($($crate::state::State::sync($field, _s);)*)?
                        })*
                    },
                );
            }
        }
    };
}
pub(crate) use state_enum;

/// Implements [`State`] for `bitflags` types, keeping unnamed bits.
macro_rules! state_flags {
    ($($name:ty),* $(,)?) => {$(
        impl $crate::state::State for $name {
            fn sync(&mut self, s: &mut $crate::state::Stream) {
                let mut bits = self.bits();
                $crate::state::State::sync(&mut bits, s);
                *self = Self::from_bits_retain(bits);
            }
        }
    )*};
}
pub(crate) use state_flags;
