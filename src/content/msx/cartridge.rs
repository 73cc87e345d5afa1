//! Cartridge images. They are bare ROM, so where one belongs and which mapper it has is read from its code.

use super::needs::Needs;
use super::{Claim, Plan};
use crate::content::claim::{Evidence, File};
use crate::machine::msx::cartridge::Mapper;
use crate::machine::msx::config::{MAPPER, Model};
use crate::media::{Kind, Refusal};

const EXTENSIONS: [&str; 4] = ["rom", "mx1", "mx2", "ri"];
const PAGE: usize = 0x4000;
/// The code that switches banks comes early, and what follows would only add chance matches.
const SEARCHED: usize = 512 << 10;
const LARGEST: usize = 16 << 20;

/// `LD A,3Fh` and `LD (9000h),A`.
const SCC_SWITCH: [u8; 5] = [0x3E, 0x3F, 0x32, 0x00, 0x90];

/// Marks that development tools put straight after the header.
const MAPPER_MARKS: [(&[u8; 8], Mapper); 7] = [
    (b"ROM_AS8 ", Mapper::Ascii8),
    (b"ROM_AS16", Mapper::Ascii16),
    (b"ROM_KON4", Mapper::Konami),
    (b"ROM_KON5", Mapper::KonamiScc),
    (b"ROM_NEO8", Mapper::Neo8),
    (b"ROM_NE16", Mapper::Neo16),
    (b"ASCII16X", Mapper::Ascii16X),
];

/// The sixteen bytes by which the BIOS knows a cartridge.
struct Header {
    /// Where it is in the image.
    offset: usize,
    /// The addresses of the start-up code, the CALL handler, the device handler and a BASIC program; 0 for none.
    pointers: [u16; 4],
}

impl Header {
    fn at(rom: &[u8], offset: usize) -> Option<Self> {
        let bytes = rom.get(offset..offset + 16)?.strip_prefix(b"AB")?;
        Some(Self { offset, pointers: std::array::from_fn(|n| u16::from_le_bytes([bytes[2 * n], bytes[2 * n + 1]])) })
    }

    /// The program's text lies in the header's own page, after a zero.
    fn basic_program<'a>(&self, rom: &'a [u8]) -> Option<&'a [u8]> {
        let text = usize::from(self.pointers[3]);
        rom.get(self.offset + text % PAGE + 1..).filter(|_| text / PAGE == 2)
    }

    /// The first address that the BIOS would use.
    fn entry(&self) -> Option<usize> {
        self.pointers.iter().map(|&pointer| usize::from(pointer)).find(|&pointer| pointer != 0)
    }
}

/// Copiers and loaders put a short header of their own before the ROM.
fn without_prefix(file: &[u8]) -> &[u8] {
    let prefix = file.len() % 0x2000;
    let has_prefix = prefix <= 1024 && Header::at(file, 0).is_none() && Header::at(file, prefix).is_some();
    if has_prefix && file[0] != 0xFE { &file[prefix..] } else { file }
}

pub fn examine(file: &File) -> Option<Claim> {
    let file = &File { bytes: without_prefix(file.bytes), ..*file };
    let rom = file.bytes;
    let named = EXTENSIONS.contains(&file.extension);
    let header =
        [0, PAGE, 2 * PAGE].into_iter().filter_map(|offset| Header::at(rom, offset)).find(|h| h.entry().is_some());
    let rtype = header.is_none() && rom.len() > 0x17 * PAGE && Header::at(rom, 0x17 * PAGE).is_some();
    if header.is_none() && !rtype {
        let refusal =
            Refusal::new("it lacks the \"AB\" header of an MSX cartridge", "check that it is a whole MSX game");
        return if named { Evidence::Extension.refuse(refusal) } else { None };
    }
    // Text can begin with AB too.
    let is_text = rom.iter().take(16).all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    if !named && (is_text || !rom.len().is_multiple_of(0x2000)) {
        return None;
    }
    let evidence = Evidence::Signature;
    if rom.len() > LARGEST {
        return evidence.refuse(Refusal::damaged("it is larger than 16 MiB, the limit for an MSX cartridge"));
    }
    let (mapper, why) =
        header.as_ref().map_or((Mapper::RType, "header in its fixed bank"), |header| wiring(rom, header));
    let chosen = Mapper::named(file.settings.get(MAPPER));
    let (mapper, why) = chosen.map_or((mapper, why), |mapper| (mapper, "as listed or chosen"));
    let text = header.as_ref().and_then(|header| header.basic_program(rom));
    if let (Mapper::Plain { page }, Some(entry)) = (mapper, header.and_then(|header| header.entry()))
        && (0x4000..0xC000).contains(&entry)
        && entry >= usize::from(page) * PAGE + rom.len()
        && !rom.len().is_multiple_of(0x2000)
    {
        return evidence
            .refuse(Refusal::damaged(format!("the cartridge is cut short: it ends before its start at {entry:04X}h")));
    }
    let reason = format!("MSX cartridge header; {}: {why}", mapper.name());
    let mut plan = Plan::new(file.medium(Kind::Cartridge, "rom"), reason);
    plan.found.mappers[0] = Some(mapper);
    if why == BY_SWITCHES {
        plan.found.rival_mappers = ranked_mappers(rom).into_iter().skip(1).map(|(mapper, _)| mapper).collect();
    }
    // Few games for the MSX1 are larger than a megabit, and those that are run on an MSX2 too.
    let needs = text.map_or_else(|| Needs::of_code(rom), Needs::of_tokens);
    let later = file.extension == "mx2" || rom.len() > 256 << 10 || (needs.model.is_none() && rom.len() > 128 << 10);
    let least = if later { Model::Msx2 } else { Model::Msx1 };
    // BASIC text has no dead library code, and a very large ROM would be slow to try.
    if text.is_none() && rom.len() <= 1 << 20 {
        plan.found.least_model = Some(least);
    }
    evidence.plan(needs.at_least(least).apply(plan))
}

fn wiring(rom: &[u8], header: &Header) -> (Mapper, &'static str) {
    let mark = rom.get(header.offset + 16..header.offset + 24);
    if let Some(&(_, mapper)) = MAPPER_MARKS.iter().find(|(known, _)| Some(&known[..]) == mark) {
        return (mapper, "marked after the header");
    }
    // Konami's games know Game Master 2 in the other slot by these letters.
    if rom.len() == 8 * PAGE && mark.is_some_and(|mark| mark.starts_with(b"YZ")) {
        return (Mapper::GameMaster2, "marked after the header");
    }
    // Konami's mapper starts out as a plain 32K ROM, so a small game may have it only for its sound chip.
    if rom.len() <= 2 * PAGE
        && first_page(rom, header) == 1
        && rom.windows(SCC_SWITCH.len()).any(|code| code == SCC_SWITCH)
    {
        return (Mapper::KonamiScc, "it switches the SCC in");
    }
    let (mapper, votes) = ranked_mappers(rom)[0];
    // Up to 64K fit the slot. From 48K that takes a header in the second page, unless the ROM runs up to FFFFh.
    let fits = rom.len() <= 2 * PAGE || (rom.len() <= 4 * PAGE && (header.offset > 0 || votes < CLEAR_VOTE));
    if fits { (Mapper::Plain { page: first_page(rom, header) }, "by its addresses") } else { (mapper, BY_SWITCHES) }
}

/// The BIOS looks for a header at 4000h and at 8000h, and the header's first pointer leads into the ROM.
fn first_page(rom: &[u8], header: &Header) -> u8 {
    let entry_page = header.entry().unwrap_or(0) / PAGE;
    match (header.offset / PAGE, entry_page) {
        (0, 0) if rom.len() <= PAGE => 0,
        (0, 2) if rom.len() <= PAGE => 2,
        // A BASIC program always lies at 8000h, even in an image that holds it twice.
        (0, 2) if header.pointers[..3] == [0; 3] && header.pointers[3] < 0x8100 => 2,
        // An image of the whole slot, from a cartridge that shows its header in page 0 too.
        (0, _) if rom.len() > 2 * PAGE && Header::at(rom, PAGE).is_some() => 0,
        (0, _) => 1,
        (1, 2) if rom.len() <= 2 * PAGE => 1,
        _ => 0,
    }
}

/// What one bank switch in plain code scores.
const CLEAR_VOTE: i32 = 4;
/// No game switches its banks at more places within a register's 2K.
const MOST_PLACES: usize = 4;
pub const BY_SWITCHES: &str = "by its bank switches";

/// The mapper, its registers, other addresses that its games write to, and its largest ROM.
const COMMON_MAPPERS: [(Mapper, &[usize], &[usize], usize); 4] = [
    (Mapper::Ascii16, &[0x6000, 0x7000], &[], LARGEST),
    (Mapper::Ascii8, &[0x6000, 0x6800, 0x7000, 0x7800], &[], 2 << 20),
    (Mapper::Konami, &[0x6000, 0x8000, 0xA000], &[0x4000], 2 << 20),
    (Mapper::KonamiScc, &[0x5000, 0x7000, 0x9000, 0xB000], &[0x9800], 2 << 20),
];

pub fn registers(mapper: Mapper) -> &'static [usize] {
    COMMON_MAPPERS.iter().find(|common| common.0 == mapper).map_or(&[], |common| common.1)
}

/// Whether a game for this mapper would write to the 2K from each of these addresses.
pub fn explains(mapper: Mapper, addresses: &[usize]) -> bool {
    COMMON_MAPPERS.iter().any(|(common, registers, others, _)| {
        *common == mapper && addresses.iter().all(|address| registers.contains(address) || others.contains(address))
    })
}

/// Each write to an address that some mapper uses speaks for those that do and against the others. The likeliest
/// comes first.
fn ranked_mappers(rom: &[u8]) -> Vec<(Mapper, i32)> {
    let mut weights = [0; 0x10];
    let mut switches = Vec::new();
    for (offset, code) in rom.windows(7).take(SEARCHED).enumerate() {
        let Some((address, weight)) = store(code) else { continue };
        let is_in_range = (0x6000..0x8000).contains(&address) && offset < 2 * PAGE && weight > 2;
        if is_usual_register(address) || is_in_range {
            // The bank that is in place at power-on is sure to hold code.
            switches.push((address, weight * if offset < PAGE { 2 } else { 1 }));
        }
    }
    // A register answers throughout its 2K. So many addresses turn up in data too, and an unusual one counts only in the
    // first banks' code, and if another switch uses the same place in its 2K.
    let mut uses = [0; 0x800];
    for &(address, _) in &switches {
        uses[usize::from(address & 0x7FF)] += 1;
    }
    // A game that is copied to RAM keeps its variables in this range, and those have many more places than a mapper.
    let has_variables = uses.iter().filter(|&&count| count > 1).count() > MOST_PLACES;
    for (address, weight) in switches {
        if is_usual_register(address) || (uses[usize::from(address & 0x7FF)] > 1 && !has_variables) {
            weights[usize::from(address - 0x4000) >> 11] += weight;
        }
    }
    // Data repeats, and code rarely switches one bank in dozens of places: many hits prove little more than a few.
    let weight = |address: usize| i32::isqrt(weights[(address - 0x4000) >> 11] * CLEAR_VOTE);
    let fitting = COMMON_MAPPERS.into_iter().filter(|candidate| rom.len() <= candidate.3);
    let scored = fitting.map(|(mapper, registers, others, _)| {
        let own: i32 = registers.iter().map(|&address| weight(address)).sum();
        let harmless: i32 = others.iter().map(|&address| weight(address)).sum();
        // A mapper that shares registers with ASCII16 must earn its others.
        let shared =
            registers.iter().filter(|address| [0x6000, 0x7000].contains(address)).map(|&address| weight(address));
        let handicap = if mapper == Mapper::Ascii16 { 0 } else { (shared.max().unwrap_or(0) / 3).max(2) };
        (mapper, own + harmless / 2 - handicap)
    });
    let mut ranked: Vec<_> = scored.collect();
    ranked.sort_by_key(|&(_, score)| -score);
    // These take a write anywhere, so only a trial can speak for them.
    ranked.extend([(Mapper::Generic8, 0), (Mapper::Generic16, 0)]);
    ranked
}

/// The address of a write that ends with `code`'s last byte, and how unlikely that is to be chance.
fn store(code: &[u8]) -> Option<(u16, i32)> {
    const LD_A_N: u8 = 0x3E;
    const LD_A_NN: u8 = 0x3A;
    const LD_NN_A: u8 = 0x32;
    const LD_HL_NN: u8 = 0x21;
    let (address, weight) = match *code {
        [.., LD_A_N, _, LD_NN_A, low, high] | [_, LD_A_NN | LD_NN_A, _, 0xC0..=0xFF, LD_NN_A, low, high] => {
            ([low, high], CLEAR_VOTE)
        }
        // After XOR A, INC A, DEC A, POP AF, DI, RET or LD A,r.
        [.., 0xAF | 0x3C | 0x3D | 0xF1 | 0xF3 | 0xC9 | 0x78..=0x7E, LD_NN_A, low, high] => ([low, high], 3),
        [.., LD_NN_A, low, high] => ([low, high], 1),
        // Before LD (HL),n or LD (HL),r.
        [.., LD_HL_NN, low, high, 0x36 | 0x70..=0x73 | 0x77] => ([low, high], 2),
        _ => return None,
    };
    Some((u16::from_le_bytes(address), weight))
}

fn is_usual_register(address: u16) -> bool {
    matches!(address, 0x4000 | 0x5000 | 0x8000 | 0x9000 | 0xA000 | 0xB000)
        || ((0x6000..0x8000).contains(&address) && matches!(address & 0x7FF, 0 | 0x7FF))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testkit::Player;

    /// An image of `size` KiB of noise, with a header at `offset` and `code` after it.
    fn image(size: usize, offset: usize, pointers: [u16; 4], code: &[u8]) -> Vec<u8> {
        let mut seed = size as u64;
        let noise = std::iter::repeat_with(|| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 56) as u8
        });
        let mut rom: Vec<u8> = noise.take(size << 10).collect();
        let start = [b"AB", pointers.map(u16::to_le_bytes).as_flattened(), &[0; 6], code].concat();
        rom[offset..][..start.len()].copy_from_slice(&start);
        rom
    }

    fn mapper(rom: &[u8], offset: usize) -> &'static str {
        wiring(rom, &Header::at(rom, offset).unwrap()).0.name()
    }

    fn switches(addresses: &[u16]) -> Vec<u8> {
        addresses.iter().flat_map(|address| [0x3E, 1, 0x32, *address as u8, (address >> 8) as u8]).collect()
    }

    #[test]
    fn a_plain_rom_goes_where_its_pointers_lead() {
        let cases = [
            (8, 0, [0x4010, 0, 0, 0], "rom4000"),
            (16, 0, [0x8010, 0, 0, 0], "rom8000"),
            (16, 0, [0x0010, 0, 0, 0], "rom0000"),
            (16, 0, [0, 0, 0, 0x8010], "rom8000"),
            (32, 0, [0x8010, 0, 0, 0], "rom4000"),
            (32, PAGE, [0x4010, 0, 0, 0], "rom0000"),
            (48, PAGE, [0x4010, 0, 0, 0], "rom0000"),
            (48, 0, [0x4010, 0, 0, 0], "rom4000"),
            (64, PAGE, [0x8010, 0, 0, 0], "rom0000"),
        ];
        for (size, offset, pointers, expected) in cases {
            assert_eq!(mapper(&image(size, offset, pointers, &[]), offset), expected, "{size}K, {pointers:04X?}");
        }
    }

    #[test]
    fn a_few_bank_switches_show_the_mapper_among_any_amount_of_data() {
        let cases: [(&[u16], &str); 9] = [
            (&[0x6FF8, 0x77F8, 0x7FF8], "ascii8"),
            (&[0x6000, 0x8000, 0xA000], "konami"),
            (&[0x8000, 0xA000], "konami"),
            (&[0x5000, 0x7000, 0x9000, 0xB000], "konami_scc"),
            (&[0x9000, 0xB000], "konami_scc"),
            (&[0x6000, 0x6800, 0x7000, 0x7800], "ascii8"),
            (&[0x7000, 0x7800], "ascii8"),
            (&[0x6000, 0x7000], "ascii16"),
            (&[0x77FF], "ascii16"),
        ];
        for size in [64, 128, 512, 2048] {
            for (addresses, expected) in cases {
                let rom = image(size, 0, [0x4010, 0, 0, 0], &switches(addresses));
                assert_eq!(mapper(&rom, 0), expected, "{size}K, {addresses:04X?}");
            }
        }
        assert_eq!(mapper(&image(32, 0, [0x4010, 0, 0, 0], &SCC_SWITCH), 0), "konami_scc");
    }

    #[test]
    fn a_games_variables_are_no_bank_switches() {
        let variables = (0x6850..0x6860).flat_map(|address| [address; 2]);
        let addresses: Vec<u16> = [0x6000, 0x7000].into_iter().chain(variables).collect();
        assert_eq!(mapper(&image(64, 0, [0x4010, 0, 0, 0], &switches(&addresses)), 0), "ascii16");
    }

    #[test]
    fn switches_that_only_running_shows_decide_the_mapper() {
        // LD HL,8F00h; INC H; LD (HL),2; LD H,B0h; LD (HL),3; show the screen; and an unused LD (8000h),A.
        let code = b"\x21\x00\x8F\x24\x36\x02\x26\xB0\x36\x03\xCD\x44\x00\x18\xFE\x3E\x01\x32\x00\x80";
        let mut rom = image(128, 0, [0x4010, 0, 0, 0], code);
        // The game selects itself in page 2 first: LD A,D4h; OUT (A8h),A.
        rom.splice(0x10..0x10, [0x3E, 0xD4, 0xD3, 0xA8]);
        let player = Player::start("x.rom", &rom[..128 << 10], &[]);
        assert!(player.log("content: ")[0].contains("konami_scc: by a trial run"), "{:?}", player.log(""));
    }

    #[test]
    fn the_header_outweighs_the_files_name() {
        let player = Player::start("x.com", image(16, 0, [0x4010, 0, 0, 0], &[0x18, 0xFE]), &[]);
        assert!(player.log("content: ")[0].starts_with("machine=msx model=msx1 media=cartridge"));
    }

    #[test]
    fn what_is_no_whole_cartridge_is_refused() {
        assert!(Player::refusal("x.rom", [0; 0x4000]).contains("lacks the \"AB\" header"));
        assert!(Player::refusal("x.rom", &image(32, 0, [0x9000, 0, 0, 0], &[])[..20_000]).contains("cut short"));
    }
}
