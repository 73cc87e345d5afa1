//! The boundary between a ROM's assembly and the Rust behind it.
//!
//! A state brings the ROM image that it was made with, so Rust may rely only on what every released image agrees on.
//! `NAME.interface`, beside `NAME.rom.asm`, lists that. Rust sees no other label, and the build fails if the assembly
//! departs from the list. Lines are added to a list, and never changed or removed.
//!
//! | Line | Rust gets |
//! |---|---|
//! | `trap NAME NUMBER [GROUP]` | a variant of `Trap`, or of the enum for its group |
//! | `fixed LABEL ADDRESS` | a constant; the label may never move |
//! | `entry LABEL [ADDRESS]` | a variant of `Entry`, which indexes a table in the loaded image; the label may move. The address is where images without a table have it. |
//! | `layout LABEL` | a constant, to be used only on today's image, before a machine has it |
//!
//! Constants of the assembly that are written in capitals are exported too. Labels in capitals, listed or not, mark where
//! a program may enter the code, as does the start of each piece of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;

use crate::assemble::Assembly;

#[derive(Default)]
pub struct Interface<'a> {
    /// By group, where `""` is none: each name and number.
    traps: BTreeMap<&'a str, Vec<(&'a str, u16)>>,
    fixed: Vec<(&'a str, u16)>,
    /// Each with its address today, and in images without a table.
    entries: Vec<(&'a str, u16, Option<u16>)>,
    layout: Vec<(&'a str, u16)>,
}

impl<'a> Interface<'a> {
    /// Reads a list and holds the assembly to it.
    pub fn check(list: &'a str, assembly: &Assembly) -> Result<Self, String> {
        let mut interface = Self::default();
        for line in list.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            interface.add(line, assembly).map_err(|fault| format!("{line}: {fault}"))?;
        }
        let listed: Vec<_> = interface.traps.values().flatten().collect();
        for (name, number) in assembly.constants.iter().filter(|(name, _)| name.starts_with("TRAP_")) {
            // A ROM without traps of its own may share another's.
            if !listed.is_empty() && !listed.iter().any(|(known, _)| known == name) {
                return Err(format!("add the line `trap {name} {number:#04X}`"));
            }
            if listed.iter().filter(|(_, known)| known == number).count() > 1 {
                return Err(format!("two traps have the number {number:#04X}"));
            }
        }
        Ok(interface)
    }

    fn add(&mut self, line: &'a str, assembly: &Assembly) -> Result<(), String> {
        let [kind, name, ref rest @ ..] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err("a name is missing".into());
        };
        let symbols = if kind == "trap" { &assembly.constants } else { &assembly.labels };
        let today = *symbols.get(name).ok_or("the assembly no longer has it")?;
        let number = |hex: &&str| u16::from_str_radix(hex.trim_start_matches("0x"), 16);
        let listed = rest.first().map(number).transpose().map_err(|error| error.to_string())?;
        match kind {
            "trap" | "fixed" if listed != Some(today) => {
                return Err(format!("the assembly has it at {today:#X}, and saved states rely on the listed number"));
            }
            "trap" => self.traps.entry(rest.get(1).unwrap_or(&"")).or_default().push((name, today)),
            "fixed" => self.fixed.push((name, today)),
            "entry" => self.entries.push((name, today, listed)),
            "layout" => self.layout.push((name, today)),
            _ => return Err("a line begins with trap, fixed, entry or layout".into()),
        }
        Ok(())
    }

    /// The module that stands for the ROM. `image` is the name of its file, in the same folder.
    pub fn to_rust(&self, assembly: &Assembly, image: &str) -> String {
        let routines: Vec<_> = self.fixed.iter().map(|&(_, start)| self.routine(assembly, start)).collect();
        let interiors = interiors(assembly);
        let image = format!(
            "#[allow(clippy::single_range_in_vec_init)]\n\
             pub static IMAGE: crate::machine::image::Image = crate::machine::image::Image {{ \
             bytes: include_bytes!({image:?}), origin: {}, filler: &{:?}, routines: &{routines:?}, \
             interiors: &{interiors:?} }};\n",
            assembly.origin, assembly.filler
        );
        self.constants(assembly) + &self.trap_enums() + &self.entry_enum(assembly) + &image
    }

    /// From a listed label to the next one, or to the end of the code that it stands in.
    fn routine(&self, assembly: &Assembly, start: u16) -> Range<usize> {
        let labels = self.fixed.iter().map(|fixed| fixed.1).chain(self.entries.iter().map(|entry| entry.1));
        let next = labels.filter(|&address| address > start).min().map_or(usize::MAX, usize::from);
        let (start, origin) = (usize::from(start), usize::from(assembly.origin));
        let length = assembly.is_code[start - origin..].iter().take_while(|&&is_code| is_code).count();
        start..next.min(start + length)
    }

    fn constants(&self, assembly: &Assembly) -> String {
        let constants = assembly.constants.iter().map(|(name, &value)| (name.as_str(), value));
        let labels = self.fixed.iter().chain(&self.layout).copied();
        let (mut rust, mut names) = (String::new(), String::new());
        for (name, value) in constants.filter(|(name, _)| is_in_capitals(name)).chain(labels) {
            writeln!(rust, "pub const {name}: u16 = {value:#06X};").unwrap();
            write!(names, "{name}, ").unwrap();
        }
        // Most constants serve the assembly alone; naming them all here keeps the dead-code lint for real mistakes.
        format!("{rust}const _: &[u16] = &[{names}];\n")
    }

    fn trap_enums(&self) -> String {
        if self.traps.is_empty() {
            return String::new();
        }
        let (mut rust, mut variants, mut arms) = (String::new(), Vec::new(), String::new());
        for (group, traps) in &self.traps {
            let group = camel_case(group);
            let names: Vec<_> = traps.iter().map(|(name, _)| camel_case(name.trim_start_matches("TRAP_"))).collect();
            for (name, (_, number)) in names.iter().zip(traps) {
                let value = if group.is_empty() { name.clone() } else { format!("{group}({group}Trap::{name})") };
                write!(arms, "{number} => Some(Self::{value}), ").unwrap();
            }
            if group.is_empty() {
                variants.extend(names);
            } else {
                rust += &enumeration(&format!("{group}Trap"), &names);
                variants.push(format!("{group}({group}Trap)"));
            }
        }
        rust += &enumeration("Trap", &variants);
        rust + &format!(
            "impl Trap {{ pub fn numbered(number: u8) -> Option<Self> {{ match number {{ {arms}_ => None }} }} }}\n"
        )
    }

    fn entry_enum(&self, assembly: &Assembly) -> String {
        if self.entries.is_empty() {
            return String::new();
        }
        let names: Vec<_> = self.entries.iter().map(|(name, ..)| camel_case(name)).collect();
        let places: Vec<_> = self.entries.iter().map(|&(_, today, old)| (self.routine(assembly, today), old)).collect();
        let count = places.len();
        enumeration("Entry", &names)
            + &format!("pub static ENTRIES: [(std::ops::Range<usize>, Option<u16>); {count}] = {places:?};\n")
    }
}

fn is_in_capitals(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// The code between the places at which a program may enter it.
fn interiors(assembly: &Assembly) -> Vec<Range<usize>> {
    let labels = assembly.labels.iter().filter(|(name, _)| is_in_capitals(name));
    let entrances: BTreeSet<_> = labels.map(|(_, &address)| usize::from(address)).collect();
    let pairs = (usize::from(assembly.origin) + 1..).zip(assembly.is_code.windows(2));
    let inside = pairs.filter(|(address, pair)| pair[0] && pair[1] && !entrances.contains(address));
    let addresses: Vec<_> = inside.map(|(address, _)| address).collect();
    addresses.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len()).collect()
}

fn enumeration(name: &str, variants: &[String]) -> String {
    format!("#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum {name} {{ {} }}\n", variants.join(", "))
}

fn camel_case(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..].to_ascii_lowercase()).collect()
}
