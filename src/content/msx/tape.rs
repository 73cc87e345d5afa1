//! Tapes: .cas files and recordings.

use super::needs::Needs;
use super::{Claim, Plan};
use crate::content::claim::{Evidence, File};
use crate::media::cas::{self, FileType, Header, MARKER};
use crate::media::{Kind, Medium, Refusal, signal};

/// Over five hours of tape.
const LARGEST: usize = 2 << 20;

/// A block, and where a player would look for its end.
struct Block<'a> {
    bytes: &'a [u8],
    end: String,
}

pub fn examine(file: &File) -> Option<Claim> {
    if !(file.bytes.starts_with(&MARKER) || (file.extension == "cas" && cas::blocks(file.bytes).next().is_some())) {
        let refusal =
            Refusal::new("it lacks the marker that begins an MSX tape", "check that it is a whole MSX .cas file");
        return if file.extension == "cas" { Evidence::Extension.refuse(refusal) } else { None };
    }
    if file.bytes.len() > LARGEST {
        return Evidence::Signature.refuse(Refusal::damaged("it is larger than 2 MiB, the limit for an MSX tape"));
    }
    let blocks =
        cas::blocks(file.bytes).map(|(start, bytes)| Block { bytes, end: format!("byte {}", start + bytes.len()) });
    let blocks: Vec<_> = blocks.take(4096).collect();
    let outcome = plan(&blocks, || {
        Medium::new(Kind::Tape, signal::FORMAT, file.name, cas::modulate(blocks.iter().map(|block| block.bytes), 1200))
    });
    Some(Claim { evidence: Evidence::Signature, outcome })
}

pub fn examine_recording(file: &File) -> Option<Claim> {
    let read: Vec<_> = cas::demodulate(file.bytes).collect();
    let blocks: Vec<_> = read.iter().map(|(end, bytes)| Block { bytes, end: end.clock() }).collect();
    let length: usize = blocks.iter().map(|block| block.bytes.len()).sum();
    // Other machines' tapes can give a few bytes by chance.
    if length < 64 && !blocks.iter().any(|block| Header::of(block.bytes).is_some()) {
        return None;
    }
    Some(Claim {
        evidence: Evidence::Structure(length as u32),
        outcome: plan(&blocks, || file.medium(Kind::Tape, signal::FORMAT)),
    })
}

fn plan(blocks: &[Block], medium: impl FnOnce() -> Medium) -> Result<Plan, Refusal> {
    let files = blocks.chunk_by(|_, next| Header::of(next.bytes).is_none());
    let files: Vec<_> = files.filter_map(|file| Header::of(file[0].bytes).map(|header| (header, file))).collect();
    let mut damage = files.iter().filter_map(|(header, file)| {
        let data: Vec<_> = file[1..].iter().map(|block| block.bytes).collect();
        let block = &file[(header.first_short_block(&data)? + 1).min(data.len())];
        Some(format!("the tape's file \"{}\" breaks off at {}", header.name.trim_ascii().escape_ascii(), block.end))
    });
    let notice = damage.next();
    let Some((first, _)) = files.first() else {
        let plan = Plan::new(medium(), "MSX tape blocks");
        return Ok(Plan { notice: Some("The tape has data, but no program that BASIC can load".into()), ..plan });
    };
    if let Some(cause) = notice.as_ref().filter(|_| 1 + damage.count() == files.len()) {
        return Err(Refusal::new(cause, "record the tape again, or get a good copy"));
    }
    let kind = match first.file_type {
        FileType::Tokenised => "a BASIC program",
        FileType::Text => "a BASIC listing",
        FileType::Binary => "machine code",
    };
    let needs = files.iter().fold(Needs::default(), |needs, (header, file)| {
        let data: Vec<u8> = file[1..].iter().flat_map(|block| block.bytes).copied().collect();
        needs.and(match header.file_type {
            FileType::Tokenised => Needs::of_tokens(&data),
            FileType::Text => Needs::of_text(&data),
            // Games on tape are for the MSX1, and many fail on anything later.
            FileType::Binary => Needs::default(),
        })
    });
    Ok(needs.apply(Plan { notice, ..Plan::new(medium(), format!("MSX tape that begins with {kind}")) }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testkit::{Home, Player, Recording};

    const HEADER: &[u8] = b"\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0\xD0GAME  ";

    fn binary(length: usize) -> Vec<u8> {
        [&[0x00, 0x90, 0xFF, 0x90, 0x00, 0x90], &vec![0xC9; length][..]].concat()
    }

    #[test]
    fn a_broken_file_is_named_with_its_place() {
        let cas = [&MARKER, HEADER, &MARKER, &binary(100)].concat();
        assert!(Player::refusal("x.cas", cas).contains("the tape's file \"GAME\" breaks off at byte 138"));
        let recording = Recording::CLEAN.of(&cas::modulate([HEADER, &binary(200)], 1200));
        assert!(Player::refusal("x.wav", recording).contains("the tape's file \"GAME\" breaks off at 0:06"));
    }

    #[test]
    fn a_listed_command_loads_the_tape() {
        let cas = [&MARKER, HEADER, &MARKER, &binary(256)].concat();
        let row = format!("{:08x}\tstart=POKE&HC100,7:BLOAD\"CAS:\",R\n", crc32fast::hash(&cas));
        let home = Home::new().with("games/x.cas", cas).with("system/quartet/content.tsv", row);
        let mut player = home.load("x.cas", &[]).unwrap();
        let ram = player.run(100).ram();
        assert_eq!((ram[0xC100], ram[0x9000]), (7, 0xC9));
    }

    #[test]
    fn a_tape_with_one_whole_file_plays_and_warns_of_the_rest() {
        let cas = [&MARKER, HEADER, &MARKER, &binary(256), &MARKER, HEADER].concat();
        assert!(Player::start("x.cas", cas, &[]).log("").iter().any(|line| line.contains("breaks off")));
    }
}
