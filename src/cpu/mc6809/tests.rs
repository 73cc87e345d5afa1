use serde_json::Value;

use super::*;
use crate::testkit::vectors;

struct Flat {
    memory: Box<[u8; 0x10000]>,
    lines: u8,
    deadline: u64,
}

impl Bus for Flat {
    fn read(&mut self, address: u16, _: u64) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8, _: u64) {
        self.memory[usize::from(address)] = value;
    }

    fn lines(&self) -> u8 {
        self.lines
    }

    fn deadline(&self) -> u64 {
        self.deadline
    }
}

const START: u16 = 0x1000;
const STACK: u16 = 0x8000;

/// Each vector points at its own address less $F000.
fn board(program: &[u8]) -> (Mc6809, Flat) {
    let mut memory = Box::new([0; 0x10000]);
    memory[usize::from(START)..][..program.len()].copy_from_slice(program);
    for vector in (0xFFF2..=0xFFFC).step_by(2) {
        memory[vector..][..2].copy_from_slice(&(vector as u16 - 0xF000).to_be_bytes());
    }
    (Mc6809 { s: STACK, ..Mc6809::new(START, 1) }, Flat { memory, lines: 0, deadline: 0 })
}

/// Returns the cycles taken.
fn step(cpu: &mut Mc6809, bus: &mut Flat) -> u64 {
    let before = cpu.now;
    bus.deadline = before + 1;
    cpu.run(bus);
    cpu.now - before
}

fn registers(state: &Value) -> [u16; 9] {
    ["pc", "x", "y", "u", "s", "a", "b", "dp", "cc"].map(|name| state["regs"][name].as_u64().unwrap() as u16)
}

fn cells(state: &Value) -> impl Iterator<Item = (usize, u8)> {
    let number = |value: &Value| value.as_u64().unwrap();
    state["ram"].as_array().unwrap().iter().map(move |cell| (number(&cell[0]) as usize, number(&cell[1]) as u8))
}

#[test]
fn public_vectors_pass_with_cycle_counts() {
    let Some(folder) = vectors::folder("6809") else { return };
    let (_, mut bus) = board(&[]);
    let mut faults = Vec::new();
    for (_, file) in vectors::files(&folder) {
        faults.extend(vectors::cases(&file).find_map(|case| {
            // The vectors give CC and DP ones above them in every transfer to 16 bits, and a real chip does not.
            if matches!(
                [0, 1].map(|at| case["bytes"][at].as_u64()),
                [Some(0x1E | 0x1F), Some(0xA0..=0xA5 | 0xB0..=0xB5)]
            ) {
                return None;
            }
            let [pc, x, y, u, s, a, b, dp, cc] = registers(&case["initial"]);
            let [a, b, dp, cc] = [a, b, dp, cc].map(|value| value as u8);
            let mut cpu = Mc6809 { pc, x, y, u, s, a, b, dp, cc, cycle: 1, ..Mc6809::default() };
            cells(&case["initial"]).for_each(|(address, value)| bus.memory[address] = value);
            let cycles = step(&mut cpu, &mut bus) as usize;
            let got = [cpu.pc, cpu.x, cpu.y, cpu.u, cpu.s, cpu.a.into(), cpu.b.into(), cpu.dp.into(), cpu.cc.into()];
            let (got, expected) =
                ((got, cycles), (registers(&case["final"]), case["cycles"].as_array().unwrap().len()));
            let right = got == expected && cells(&case["final"]).all(|(address, value)| bus.memory[address] == value);
            (!right).then(|| format!("{} {}: {got:x?}, not {expected:x?}", case["name"], case["bytes"]))
        }));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn transfers_between_sizes() {
    const TFR: u8 = 0x1F;
    let (mut cpu, mut bus) = board(&[TFR, 0xB1, TFR, 0xA2, TFR, 0x83, TFR, 0x19]);
    (cpu.dp, cpu.cc, cpu.a) = (0x34, 0x55, 0x12);
    for _ in 0..4 {
        step(&mut cpu, &mut bus);
    }
    assert_eq!((cpu.x, cpu.y, cpu.u, cpu.b), (0x3434, 0x5555, 0xFF12, 0x34));
}

#[test]
fn irq_stacks_everything_and_firq_only_pc_and_cc() {
    for (lines, cycles, stacked, handler, flags) in
        [(IRQ, 19, 12, 0x0FF8, cc::E | cc::I), (IRQ | FIRQ, 10, 3, 0x0FF6, cc::F | cc::I)]
    {
        let (mut cpu, mut bus) = board(&[0x1C, 0x00]);
        bus.lines = lines;
        assert_eq!(step(&mut cpu, &mut bus), 3, "masked until ANDCC is over");
        assert_eq!(step(&mut cpu, &mut bus), cycles);
        assert_eq!((cpu.s, cpu.pc, cpu.cc), (STACK - stacked, handler, flags));
    }
}

#[test]
fn nmi_is_ignored_until_s_is_loaded() {
    let (mut cpu, mut bus) = board(&[0x10, 0xCE, 0x70, 0x00]);
    cpu.nmi();
    step(&mut cpu, &mut bus);
    assert_eq!(cpu.pc, START + 4);
    cpu.nmi();
    assert_eq!(step(&mut cpu, &mut bus), 19);
    assert_eq!((cpu.pc, cpu.s), (0x0FFC, 0x7000 - 12));
}

#[test]
fn sync_goes_on_after_a_masked_interrupt() {
    let (mut cpu, mut bus) = board(&[0x13, 0x4C]);
    bus.deadline = 1000;
    cpu.run(&mut bus);
    assert_eq!((cpu.now, cpu.a), (1000, 0));
    bus.lines = IRQ;
    assert_eq!(step(&mut cpu, &mut bus) + step(&mut cpu, &mut bus), 4);
    assert_eq!((cpu.a, cpu.s), (1, STACK));
}

#[test]
fn cwai_stacks_once_and_entirely_even_for_firq() {
    let (mut cpu, mut bus) = board(&[0x3C, !cc::F]);
    assert_eq!(step(&mut cpu, &mut bus), 16);
    bus.lines = IRQ;
    step(&mut cpu, &mut bus);
    assert_eq!(cpu.pc, START + 2, "IRQ is still masked");
    bus.lines = FIRQ;
    assert_eq!(step(&mut cpu, &mut bus), 4);
    assert_eq!((cpu.pc, cpu.s), (0x0FF6, STACK - 12));
    assert_ne!(bus.memory[usize::from(cpu.s)] & cc::E, 0);
}

#[test]
fn the_test_opcodes_lock_up_for_good() {
    let (mut cpu, mut bus) = board(&[0x1C, 0x00, 0x14]);
    bus.deadline = 100;
    cpu.run(&mut bus);
    (bus.lines, bus.deadline) = (IRQ, 200);
    cpu.run(&mut bus);
    assert_eq!((cpu.now, cpu.pc), (200, START + 3));
}

#[test]
fn memory_full_of_prefixes_does_not_hang() {
    let (mut cpu, mut bus) = board(&[]);
    bus.memory.fill(0x10);
    bus.deadline = 100_000;
    assert_eq!(cpu.run(&mut bus), Stop::Time);
    assert_eq!(cpu.now, 100_000);
}
