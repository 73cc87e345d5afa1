//! How plain values are saved: fixed width, little-endian.

use arrayvec::ArrayVec;

use super::{State, Stream};

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl State for $number {
            fn sync(&mut self, s: &mut Stream) {
                let mut bytes = self.to_le_bytes();
                s.transfer(&mut bytes, size_of_val, |bytes, out| out.copy_from_slice(bytes), |bytes, saved| bytes.copy_from_slice(saved));
                *self = Self::from_le_bytes(bytes);
            }

            fn sync_slice(items: &mut [Self], s: &mut Stream) {
                s.transfer(
                    items,
                    size_of_val,
                    |items, out| out.as_chunks_mut().0.iter_mut().zip(items).for_each(|(o, i)| *o = i.to_le_bytes()),
                    |items, saved| {
                        items.iter_mut().zip(saved.as_chunks().0).for_each(|(i, b)| *i = Self::from_le_bytes(*b))
                    },
                );
            }
        }
    )*};
}
numbers!(i8, u16, i16, u32, i32, u64, i64, u128, i128);

impl State for u8 {
    fn sync(&mut self, s: &mut Stream) {
        s.transfer(self, |_| 1, |byte, out| out[0] = *byte, |byte, saved| *byte = saved[0]);
    }

    fn sync_slice(items: &mut [Self], s: &mut Stream) {
        s.transfer(items, <[u8]>::len, |items, out| out.copy_from_slice(items), <[u8]>::copy_from_slice);
    }
}

/// Four bytes on every host.
impl State for usize {
    fn sync(&mut self, s: &mut Stream) {
        let mut narrow = *self as u32;
        narrow.sync(s);
        if s.loading() {
            *self = narrow as usize;
        }
    }
}

impl State for bool {
    fn sync(&mut self, s: &mut Stream) {
        let mut byte = u8::from(*self);
        byte.sync(s);
        *self = byte != 0;
    }
}

impl State for char {
    fn sync(&mut self, s: &mut Stream) {
        let mut code = u32::from(*self);
        code.sync(s);
        *self = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
    }
}

impl<T: State> State for [T] {
    fn sync(&mut self, s: &mut Stream) {
        T::sync_slice(self, s);
    }
}

impl<T: State, const N: usize> State for [T; N] {
    fn sync(&mut self, s: &mut Stream) {
        T::sync_slice(self, s);
    }

    fn sync_slice(items: &mut [Self], s: &mut Stream) {
        T::sync_slice(items.as_flattened_mut(), s);
    }
}

/// A boxed slice has a fixed length, which is not saved. For a `Vec`, see [`Stream::list`].
impl<T: State + ?Sized> State for Box<T> {
    fn sync(&mut self, s: &mut Stream) {
        (**self).sync(s);
    }
}

impl<A: State, B: State> State for (A, B) {
    fn sync(&mut self, s: &mut Stream) {
        self.0.sync(s);
        self.1.sync(s);
    }
}

impl<T: State + Default> State for Option<T> {
    fn sync(&mut self, s: &mut Stream) {
        let mut present = self.is_some();
        present.sync(s);
        if s.measuring() {
            T::default().sync(s);
        } else if present {
            self.get_or_insert_default().sync(s);
        } else {
            *self = None;
        }
    }
}

impl<T: State + Default, const N: usize> State for ArrayVec<T, N> {
    fn sync(&mut self, s: &mut Stream) {
        if let Some(length) = s.length::<T>(self.len(), N) {
            self.truncate(length);
            self.extend(std::iter::repeat_with(T::default).take(length - self.len()));
            T::sync_slice(self, s);
        }
    }
}
