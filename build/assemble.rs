//! One source file to one image, with `customasm`.
//!
//! A source that defines `FILL` has its unassembled gaps filled with that constant's bytes, repeated.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io, process};

use customasm::asm;
use customasm::diagn::{Report, Span};
use customasm::util::{FileServer, FileServerHandle, SymbolKind};

use crate::interface::Interface;
use crate::write_if_changed;

#[derive(Default)]
pub struct Assembly {
    pub bytes: Vec<u8>,
    /// For each byte, whether it was assembled.
    pub is_code: Vec<bool>,
    /// The address of the first byte.
    pub origin: u16,
    pub filler: Vec<u8>,
    /// Those that fit 16 bits.
    pub constants: BTreeMap<String, u16>,
    pub labels: BTreeMap<String, u16>,
}

/// Assembles `source` into `image`, unless neither it nor anything it includes has changed since the last time. With
/// the path of an interface, it also writes the image's Rust module.
pub fn refresh(source: &str, image: &Path, interface: Option<&str>) {
    let stamp = crate::out_dir().join("inputs").join(source);
    let recorded = fs::read_to_string(&stamp).unwrap_or_default();
    if image.exists() && recorded == fingerprint(recorded.lines().skip(1)) {
        return;
    }
    let mut sources = Sources::default();
    let assembly = assemble(source, &mut sources);
    write_if_changed(image, &assembly.bytes);
    if let Some(path) = interface {
        let list = fs::read_to_string(path).unwrap_or_else(|error| fail(path, error));
        let interface = Interface::check(&list, &assembly).unwrap_or_else(|fault| fail(path, fault));
        let rust = interface.to_rust(&assembly, &image.file_name().unwrap_or_default().to_string_lossy());
        write_if_changed(&image.with_extension("rs"), rust.as_bytes());
        sources.names.push(path.into());
    }
    write_if_changed(&stamp, fingerprint(sources.names.iter().map(String::as_str)).as_bytes());
}

fn fail(path: &str, fault: impl std::fmt::Display) -> ! {
    eprintln!("{path}: {fault}");
    process::exit(1);
}

fn assemble(source: &str, sources: &mut Sources) -> Assembly {
    let mut report = Report::new();
    let result = asm::assemble(&mut report, &asm::AssemblyOptions::new(), sources, &[source]);
    let (Some(bits), Some(decls), Some(defs), false) = (result.output, result.decls, result.defs, report.has_errors())
    else {
        report.print_all(&mut io::stderr(), sources, false);
        process::exit(1);
    };

    let mut assembly = Assembly { bytes: bits.format_binary(&mut report), ..Assembly::default() };
    decls.symbols.format(&decls, &defs, &mut |_, symbol, name, value| {
        if name == "FILL" {
            let pattern = value.maybe_into::<u64>().expect("FILL is at most eight bytes");
            assembly.filler = pattern.to_be_bytes().into_iter().skip_while(|&byte| byte == 0).collect();
        } else if let Some(value) = value.maybe_into::<u16>() {
            let is_label = matches!(symbol.kind, SymbolKind::Label);
            let symbols = if is_label { &mut assembly.labels } else { &mut assembly.constants };
            symbols.insert(name.into(), value);
        }
    });
    assembly.is_code = vec![false; assembly.bytes.len()];
    for span in bits.spans.iter().filter(|span| span.size > 0) {
        if let Some(offset) = span.offset {
            assembly.is_code[offset / 8..(offset + span.size).div_ceil(8)].fill(true);
            assembly.origin = span.addr.maybe_into::<usize>().unwrap_or(0).wrapping_sub(offset / 8) as u16;
        }
    }
    if !assembly.filler.is_empty() {
        assembly.fill_gaps();
    }
    assembly
}

impl Assembly {
    /// Each gap ends on a whole pattern, so that a CPU that strays into it is always caught before the next routine.
    fn fill_gaps(&mut self) {
        let mut distance = 0;
        for (byte, &is_code) in self.bytes.iter_mut().zip(&self.is_code).rev() {
            if is_code {
                distance = 0;
            } else {
                *byte = self.filler[self.filler.len() - 1 - distance % self.filler.len()];
                distance += 1;
            }
        }
    }
}

/// A hash of the named files and of this program's build time, then their names, one a line.
fn fingerprint<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut hasher = DefaultHasher::new();
    env::current_exe().and_then(fs::metadata).and_then(|program| program.modified()).ok().hash(&mut hasher);
    let mut lines = String::new();
    for name in names {
        fs::read(name).ok().hash(&mut hasher);
        writeln!(lines, "{name}").unwrap();
    }
    format!("{:016x}\n{lines}", hasher.finish())
}

/// Reads sources from the project and remembers which were read.
#[derive(Default)]
struct Sources {
    names: Vec<String>,
}

impl FileServer for Sources {
    fn get_handle(&mut self, _: &mut Report, _: Option<Span>, name: &str) -> Result<FileServerHandle, ()> {
        let name = name.trim_start_matches('/');
        Ok(self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() - 1
        }))
    }

    fn get_filename(&self, handle: FileServerHandle) -> &str {
        &self.names[handle]
    }

    fn get_bytes(&self, report: &mut Report, _: Option<Span>, handle: FileServerHandle) -> Result<Vec<u8>, ()> {
        let name = &self.names[handle];
        fs::read(name).map_err(|error| report.error(format!("cannot read {name}: {error}")))
    }

    fn write_bytes(&mut self, report: &mut Report, _: Option<Span>, name: &str, _: &Vec<u8>) -> Result<(), ()> {
        report.error(format!("sources cannot write {name}"));
        Err(())
    }
}
