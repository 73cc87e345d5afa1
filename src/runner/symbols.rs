//! The labels that assemblers and linkers write.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::media::text::Text;
use crate::session::cheats;

/// Of the files beside a program, in the order in which they are preferred.
const EXTENSIONS: [&str; 7] = ["lbl", "dbg", "noi", "sym", "symbol", "symbols", "map"];

#[derive(Default)]
pub struct Symbols {
    addresses: BTreeMap<String, u32>,
    /// The best name for each address.
    names: BTreeMap<u32, String>,
}

/// Where a breakpoint or a watch is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Address {
    /// As labels are: within the program's segment, on a machine that has segments.
    Offset(u32),
    Linear(u32),
}

impl Symbols {
    /// From the given file, or else from the one beside the program if there is one.
    pub fn read(program: &Path, given: Option<&Path>) -> Result<Self, String> {
        let beside = EXTENSIONS.iter().flat_map(|end| [program.with_extension(end), program.with_added_extension(end)]);
        let Some(path) = given.map(Path::to_owned).or_else(|| beside.into_iter().find(|path| path.is_file())) else {
            return Ok(Self::default());
        };
        let bytes = fs::read(&path).map_err(|error| format!("{} cannot be read ({error})", path.display()))?;
        Ok(Self::parse(&Text::decode(&bytes).string))
    }

    fn parse(text: &str) -> Self {
        let mut symbols = Self::default();
        for (name, address) in text.lines().flat_map(labels) {
            // Linkers add names for the start and the length of each section.
            let is_generated =
                name.starts_with("__") || name.starts_with("s__") || name.starts_with("l__") || name.starts_with('.');
            if !is_generated {
                symbols.names.entry(address).or_insert_with(|| name.into());
            }
            symbols.addresses.insert(name.into(), address);
        }
        symbols
    }

    /// A label, with or without the underscore that C compilers put before it, or a number as in cheats.
    pub fn resolve(&self, text: &str) -> Result<Address, String> {
        let label = self.addresses.get(text).or_else(|| self.addresses.get(&format!("_{text}")));
        match (label, cheats::address(text)) {
            (Some(&address), _) => Ok(Address::Offset(address)),
            (None, Some(address)) if text.contains(':') || address > 0xFFFF => Ok(Address::Linear(address)),
            (None, Some(address)) => Ok(Address::Offset(address)),
            (None, None) if self.addresses.is_empty() => {
                Err(format!("{text} is no address, and there is no symbol file"))
            }
            (None, None) => Err(format!("{text} is neither an address nor in the symbol file")),
        }
    }

    /// The nearest label at or below an address, and the distance from it.
    pub fn label_of(&self, address: u32) -> Option<(&str, u32)> {
        self.names.range(..=address).next_back().map(|(start, name)| (&name[..], address - start))
    }
}

fn labels(line: &str) -> Vec<(&str, u32)> {
    let hex = |digits: &str| u32::from_str_radix(digits.trim_start_matches("0x").trim_end_matches(['H', 'h']), 16).ok();
    let words: Vec<_> = line.split_whitespace().collect();
    let label = match words[..] {
        // ld65 -Ln, and --dbgfile.
        ["al", address, name] => {
            hex(address.trim_start_matches("C:")).map(|address| (name.trim_start_matches('.'), address))
        }
        ["sym", fields] if fields.contains("type=lab") => {
            let field = |key: &str| fields.split(',').find_map(|field| field.strip_prefix(key));
            field("name=").map(|name| name.trim_matches('"')).zip(field("val=").and_then(hex))
        }
        // ld65 -m has two labels to a line.
        [_, _, "RLA" | "LA" | "RLZ" | "REA" | "REZ", ..] => {
            let labels = words.as_chunks().0.iter().filter(|[_, _, kind]| kind.contains('L'));
            return labels.filter_map(|[name, address, _]| Some((*name, hex(address)?))).collect();
        }
        // sdcc's .noi.
        ["DEF", name, address] => hex(address).map(|address| (name, address)),
        // pasmo, and other assemblers' lists of equates.
        [name, "EQU" | "equ" | "=", value] => {
            let address =
                if value.ends_with(['H', 'h']) { hex(value) } else { cheats::address(&value.replace('#', "$")) };
            address.map(|address| (name.trim_end_matches(':'), address))
        }
        // nasm's map has the address in the file and then that in memory.
        [real, address, name] if hex(real).is_some() && hex(address).is_some() => {
            hex(address).map(|address| (name, address))
        }
        // sdcc's .map.
        [address, name] | [address, name, _] if address.len() == 8 => hex(address).map(|address| (name, address)),
        _ => None,
    };
    label.into_iter().collect()
}

#[cfg(test)]
#[test]
fn each_tools_file_is_read() {
    for text in [
        "al 00100D ._main\nal 001000 .__MAIN_START__",
        "sym\tid=0,name=\"_main\",addrsize=absolute,scope=0,def=1,val=0x100D,seg=0,type=lab",
        "_exit                     001040 RLA    _main                     00100D RLA",
        "DEF _main 0x100D",
        "     0000100D  _main                              test",
        "main\t\tEQU 0100DH",
        "Real              Virtual           Name\n             10D              100D  main",
    ] {
        let symbols = Symbols::parse(text);
        assert!(symbols.resolve("main") == Ok(Address::Offset(0x100D)), "{text}");
        assert_eq!(
            symbols.label_of(0x100F).map(|(name, offset)| (name.trim_start_matches('_'), offset)),
            Some(("main", 2))
        );
    }
}
