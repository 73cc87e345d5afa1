//! A bare machine-code program. It is put on a tape, from which either firmware loads it.

use super::{Claim, Plan};
use crate::content::claim::{Evidence, File};
use crate::media::fm7::machine_code::{self, Program};
use crate::media::fm7::{Label, tape};
use crate::media::{Kind, Medium, Refusal, signal};

const S_RECORD_EXTENSIONS: [&str; 3] = ["srec", "s19", "mot"];
/// From here on are the boot stack, shared RAM and the I/O page.
const MEMORY_END: usize = 0xFC80;

pub fn examine(file: &File) -> Option<Claim> {
    if let Some(program) = Program::from_loadm(file.bytes) {
        return Some(Claim { evidence: Evidence::Signature, outcome: plan(file, &program, "F-BASIC LOADM file") });
    }
    let (text, ..) = encoding_rs::UTF_8.decode(file.bytes);
    let evidence = if machine_code::s_record(text.split_whitespace().next()?).is_some() {
        Evidence::Signature
    } else if S_RECORD_EXTENSIONS.contains(&file.extension) {
        Evidence::Extension
    } else {
        return None;
    };
    let outcome = Program::from_s_records(&text).and_then(|program| plan(file, &program, "Motorola S-records"));
    Some(Claim { evidence, outcome })
}

fn plan(file: &File, program: &Program, reason: &str) -> Result<Plan, Refusal> {
    if program.addresses.end > MEMORY_END {
        let cause =
            format!("it reaches ${:04X}, and the FM-7's RAM ends below ${MEMORY_END:04X}", program.addresses.end - 1);
        return Err(Refusal::new(cause, "link it for a lower address"));
    }
    let recorded = tape::file(Label::new(b"PROGRAM", Label::MACHINE_CODE, false), &program.loadm_file());
    Ok(Plan::new(Medium::new(Kind::Tape, signal::FORMAT, file.name, tape::modulate(&recorded)), reason))
}
