use serde_json::Value;

use super::*;
use crate::testkit::vectors;

struct Flat {
    ram: Box<[u8; 0x10000]>,
    cycles: Vec<(u16, u8, &'static str)>,
    irq_since: u64,
}

impl Flat {
    fn new(program: &[u8]) -> Self {
        let mut ram = Box::new([0xEA; 0x10000]);
        ram[..program.len()].copy_from_slice(program);
        Self { ram, cycles: Vec::new(), irq_since: NEVER }
    }
}

impl Bus for Flat {
    fn read(&mut self, address: u16, _: u64) -> u8 {
        self.cycles.push((address, self.ram[usize::from(address)], "read"));
        self.ram[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8, _: u64) {
        self.cycles.push((address, value, "write"));
        self.ram[usize::from(address)] = value;
    }

    fn deadline(&self) -> u64 {
        0
    }

    fn irq_since(&self) -> u64 {
        self.irq_since
    }
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

fn registers(state: &Value) -> Mos6502 {
    let [a, x, y, s, p] = ["a", "x", "y", "s", "p"].map(|name| number(&state[name]) as u8);
    let mut cpu = Mos6502 { pc: number(&state["pc"]) as u16, a, x, y, s, ..Mos6502::default() };
    cpu.set_status(p);
    cpu
}

#[test]
fn every_public_vector_passes_with_its_bus_cycles() {
    let Some(folder) = vectors::folder("6502") else { return };
    let mut bus = Flat::new(&[]);
    let visible = |cpu: &Mos6502| (cpu.pc, cpu.a, cpu.x, cpu.y, cpu.s, cpu.status());
    for case in vectors::files(&folder).iter().flat_map(|(_, file)| vectors::cases(file)) {
        let list = |value: &Value| value.as_array().unwrap().clone();
        list(&case["initial"]["ram"]).iter().for_each(|pair| bus.ram[number(&pair[0])] = number(&pair[1]) as u8);
        bus.cycles.clear();
        let mut cpu = registers(&case["initial"]);
        assert_eq!(cpu.run(&mut bus), Stop::Time);
        assert_eq!(visible(&cpu), visible(&registers(&case["final"])), "{}", case["name"]);
        for pair in list(&case["final"]["ram"]) {
            assert_eq!(usize::from(bus.ram[number(&pair[0])]), number(&pair[1]), "{}", case["name"]);
        }
        assert_eq!(serde_json::json!(bus.cycles), case["cycles"], "{}", case["name"]);
        assert_eq!(cpu.now, bus.cycles.len() as u64);
    }
}

/// The address that the handler would return to, when IRQ falls `delay` cycles into the program.
fn interrupted_at(program: &[u8], masked: bool, delay: u64) -> u8 {
    let mut bus = Flat::new(program);
    let mut cpu = Mos6502 { now: 100, s: 0xFF, masked, ..Mos6502::default() };
    bus.irq_since = 100 + delay;
    while cpu.pc != 0xEAEA {
        assert_eq!(cpu.run(&mut bus), Stop::Time);
    }
    assert_eq!(bus.ram[0x1FD] & Status::B.bits(), 0);
    bus.ram[0x1FE]
}

#[test]
fn irq_is_polled_in_the_last_cycle_but_one() {
    assert_eq!([0, 1, 2, 3].map(|delay| interrupted_at(&[], false, delay)), [1, 2, 2, 3]);
}

#[test]
fn cli_and_sei_act_one_instruction_late() {
    assert_eq!(interrupted_at(&[0x58], true, 0), 2);
    assert_eq!(interrupted_at(&[0x58, 0x78], true, 0), 2);
}

#[test]
fn a_short_branch_does_not_poll_in_its_third_cycle() {
    assert_eq!(interrupted_at(&[0x90, 0x00], false, 0), 2);
    assert_eq!(interrupted_at(&[0x90, 0x00], false, 1), 3);
}

#[test]
fn an_unstable_store_across_a_page_corrupts_its_address() {
    let mut bus = Flat::new(&[0x9E, 0xFF, 0x36]);
    assert_eq!(Mos6502 { x: 0x15, y: 2, ..Mos6502::default() }.run(&mut bus), Stop::Time);
    assert_eq!(bus.cycles[3..], [(0x3601, 0xEA, "read"), (0x1501, 0x15, "write")]);
}

#[test]
fn indexed_nops_read_their_operand_and_jams_stay_put() {
    let mut bus = Flat::new(&[0x1C, 0xFF, 0x20, 0x02]);
    let mut cpu = Mos6502 { x: 1, ..Mos6502::default() };
    assert_eq!(cpu.run(&mut bus), Stop::Time);
    assert_eq!((cpu.now, bus.cycles[4].0), (5, 0x2100));
    assert_eq!((cpu.run(&mut bus), cpu.pc), (Stop::Jam, 3));
}
