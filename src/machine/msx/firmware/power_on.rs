//! Finding the RAM and giving the work area its first values.

use super::guest::Guest;
use super::rom::*;
use super::{msx2, music, screen};

const RET: u8 = 0xC9;
const JP: u8 = 0xC3;
const NOP: u8 = 0x00;
const EXPANDED: u8 = 0x80;
/// The original disk ROM's hook is a far call. Ours runs as two NOPs and a RET, so it outlives games that overwrite the
/// slot routines. Loaders turn the hook off with a RET over its first byte and later put an RST there, so the rest is also
/// the main ROM's slot and the address of a RET.
pub const DRIVE_TIMER_HOOK: [u8; 4] = [NOP, 0, PLAIN_RETURN as u8, (PLAIN_RETURN >> 8) as u8];

/// Selects RAM for pages 2 and 3, clears the work area and records the slots' layout. There is no stack yet.
pub fn find_ram(g: &mut Guest) {
    let mut expanded = [false; 4];
    for (primary, expanded) in (0..).zip(&mut expanded) {
        g.output(PPI_SLOTS, primary << 6);
        // A subslot register reads back inverted.
        *expanded = [0xF0, 0x00].into_iter().all(|value| {
            g.poke(SUBSLOT, value);
            g.peek(SUBSLOT) == !value
        });
    }
    g.output(PPI_SLOTS, 0);

    let slots = (0..4u8).flat_map(|primary| {
        let (subslots, flag) = if expanded[usize::from(primary)] { (4, EXPANDED) } else { (1, 0) };
        (0..subslots).map(move |subslot| flag | subslot << 2 | primary)
    });
    let (mut primaries, mut subslots, mut bottom) = (0, [0; 4], 0xC000);
    for (page, probe) in [(3, 0xEF00), (2, 0xBF00)] {
        // Cartridges come last, since a write to one may switch its banks.
        if let Some(slot) = slots.clone().rev().find(|&slot| g.in_slot(slot, probe, |g| is_ram(g, probe))) {
            primaries |= (slot & 3) << (page * 2);
            subslots[usize::from(slot & 3)] |= (slot >> 2 & 3) << (page * 2);
            bottom = page << 14;
        }
    }
    for primary in (0..4).filter(|&primary| expanded[usize::from(primary)]) {
        g.output(PPI_SLOTS, primary << 6);
        g.poke(SUBSLOT, subslots[usize::from(primary)]);
    }
    g.output(PPI_SLOTS, primaries);

    g.fill(RDPRIM, SUBSLOT - RDPRIM, 0);
    g.set_bytes(EXPTBL, &expanded.map(|expanded| if expanded { EXPANDED } else { 0 }));
    g.set_bytes(SLTTBL, &subslots);
    g.set_word(BOTTOM, bottom);
}

fn is_ram(g: &mut Guest, address: u16) -> bool {
    let old = g.peek(address);
    g.poke(address, !old);
    let changed = g.peek(address) == !old;
    g.poke(address, old);
    changed
}

/// Leaves the machine as cartridges expect to find it: in SCREEN 1.
pub fn initialise(g: &mut Guest) {
    let japanese = g.config().japanese;
    // Programs call EXTBIO without asking whether it was set up.
    g.fill(H_KEYI, RG8SAV - H_KEYI, RET);
    if g.bus.has_drive() {
        g.set_bytes(H_TIMI, &DRIVE_TIMER_HOOK);
    }
    for n in 0..10 {
        g.set_word(USRTAB + 2 * n, FCERR);
    }
    g.set_bytes(LINL40, &[if japanese { 39 } else { 37 }, 29, 29, 24, 14]);
    for (index, base) in (0..).zip(screen::DEFAULT_TABLES.as_flattened()) {
        g.set_word(TXTNAM + 2 * index, *base);
    }
    g.set_bytes(FORCLR, &[15, 4, if japanese { 7 } else { 4 }]);
    g.set_bytes(CS1200, &[83, 92, 38, 45, 15, 37, 45, 14, 22, 31]);
    g.set_bytes(LOW, &g.bytes::<5>(CS1200));
    g.fill(OLDKEY, KEYBUF - OLDKEY, 0xFF);
    for (address, value) in [
        (CLIKSW, 1),
        // The MSX2's VDP has no bit for the size of its RAM.
        (RG1SAV, if msx2::is_present(g) { 0x60 } else { 0xE0 }),
        (TRGFLG, 0xFF),
        (MAXUPD, JP),
        (MINUPD, JP),
        (ATRBYT, 15),
        (FRCNEW, 0xFF),
        (SCNCNT, 1),
        (REPCNT, 1),
        (ENDPRG, b':'),
        (KBFMIN, b':'),
        (BUFMIN, b','),
    ] {
        g.poke(address, value);
    }
    for (address, value) in [
        (QUEUES, QUETAB),
        (PUTPNT, KEYBUF),
        (GETPNT, KEYBUF),
        (ASPCT1, 0x100),
        (ASPCT2, 0x100),
        (CGPNT + 1, FONT),
        (PRMPRV, PRMSTK),
        (HIMEM, RDPRIM),
    ] {
        g.set_word(address, value);
    }
    default_function_keys(g);
    music::silence(g);
    if msx2::is_present(g) {
        g.set_word(TXTNAM + 2, screen::BLINK_TABLE);
        msx2::power_on(g);
    }
    screen::change_mode(g, 1);
    // Nobody is waiting for a logo.
    g.owed = 0;
}

pub fn default_function_keys(g: &mut Guest) {
    let colour = if g.config().japanese { "color 15,4,7\r" } else { "color 15,4,4\r" };
    let keys =
        ["color ", "auto ", "goto ", "list ", "run\r", colour, "cload\"", "cont\r", "list.\r\x1E\x1E", "\x0Crun\r"];
    g.fill(FNKSTR, 160, 0);
    for (index, text) in (0..).zip(keys) {
        g.set_bytes(FNKSTR + 16 * index, text.as_bytes());
    }
}
