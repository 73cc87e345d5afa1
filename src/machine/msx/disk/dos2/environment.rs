//! Environment strings.

use arrayvec::ArrayVec;

use super::error::{Error, Outcome};
use super::names::ends_name;
use crate::state::state_struct;

const LONGEST: usize = 255;
const ROOM: usize = 4096;

#[derive(Default)]
pub struct Environment {
    /// Each name and each value ends in a zero. The newest come first.
    bytes: ArrayVec<u8, ROOM>,
}
state_struct!(Environment { bytes });

fn checked(name: &[u8]) -> Outcome<Vec<u8>> {
    match name {
        _ if name.len() > LONGEST => Err(Error::VariableTooLong),
        _ if name.iter().any(|&byte| ends_name(byte)) => Err(Error::InvalidVariable),
        _ => Ok(name.to_ascii_uppercase()),
    }
}

impl Environment {
    pub fn items(&self) -> Vec<(&[u8], &[u8])> {
        let strings: Vec<_> = self.bytes.split(|&byte| byte == 0).collect();
        strings.as_chunks().0.iter().map(|&[name, value]| (name, value)).collect()
    }

    /// Empty if it is not set.
    pub fn get(&self, name: &[u8]) -> Outcome<Vec<u8>> {
        let name = checked(name)?;
        Ok(self.items().iter().find(|(known, _)| *known == name).map_or(Vec::new(), |(_, value)| value.to_vec()))
    }

    /// An empty value removes it.
    pub fn set(&mut self, name: &[u8], value: &[u8]) -> Outcome {
        let name = checked(name)?;
        if name.is_empty() {
            return Ok(());
        }
        if value.len() > LONGEST {
            return Err(Error::VariableTooLong);
        }
        let mut items = self.items();
        items.retain(|(known, _)| *known != name);
        if !value.is_empty() {
            items.insert(0, (&name, value));
        }
        let bytes: Vec<u8> = items.iter().flat_map(|&(name, value)| [name, &[0], value, &[0]].concat()).collect();
        self.bytes = bytes[..].try_into().or(Err(Error::NoMemory))?;
        Ok(())
    }
}
