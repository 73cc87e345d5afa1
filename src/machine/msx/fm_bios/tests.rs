use super::*;
use crate::machine::msx::firmware::rig::Rig;

const TUNE: u16 = 0xC100;

/// The first voice's control register after each interrupt, as a tune with drums plays `melody`.
fn controls(melody: &[u8], plays: u8, interrupts: usize) -> Vec<u8> {
    let mut rig = Rig::idle(&[("quartet_msx_model", "msx2")]);
    let mut bios = FmBios::default();
    rig.guest().set_bytes(TUNE, &[&[14, 0, 15, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, END], melody].concat());
    (rig.msx.cpu.hl, rig.msx.cpu.a) = (TUNE, plays);
    bios.trap(TRAP_MSTART as u8, &mut rig.msx.cpu, &mut rig.msx.bus);
    let tick = |_| {
        bios.trap(TRAP_OPLDRV as u8, &mut rig.msx.cpu, &mut rig.msx.bus);
        rig.msx.bus.opll_register(CONTROL + 5)
    };
    (0..interrupts).map(tick).collect()
}

#[test]
fn notes_have_their_octave_gate_and_sustain() {
    let melody = [0x31, 2, 0x86, 4, 0x80, 0x20, 4, END];
    assert_eq!(controls(&melody, 1, 8), [0x18, 0x18, 0x35, 0x35, 0x25, 0x25, 0x25, 0x25]);
}

#[test]
fn a_tune_repeats_as_often_as_asked() {
    let keyed =
        |plays| controls(&[0x01, 1, 0x00, 1, END], plays, 20).iter().filter(|&&control| control & KEY != 0).count();
    assert_eq!([1, 3, 0].map(keyed), [1, 3, 10]);
}

#[test]
fn a_part_without_notes_ends() {
    assert_eq!(controls(&[0x84; 500], 0, 3), [0; 3]);
}
