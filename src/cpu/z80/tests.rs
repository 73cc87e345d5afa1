use std::collections::VecDeque;

use serde_json::Value;

use super::*;
use crate::testkit::vectors;

/// Flat RAM that notes each access as the vectors do: the time of its strobe, its address and its pins.
struct Flat<const WAIT: u64> {
    ram: Box<[u8; 0x10000]>,
    inputs: VecDeque<u8>,
    outputs: Vec<u8>,
    accesses: Option<Vec<(u64, u16, &'static str)>>,
    interrupt: u64,
}

impl<const WAIT: u64> Flat<WAIT> {
    fn new(program: &[u8]) -> Self {
        let mut ram = Box::new([0; 0x10000]);
        ram[..program.len()].copy_from_slice(program);
        Self { ram, inputs: VecDeque::new(), outputs: Vec::new(), accesses: None, interrupt: NEVER }
    }

    fn note(&mut self, time: u64, address: u16, pins: &'static str) {
        if let Some(accesses) = &mut self.accesses {
            accesses.push((time, address, pins));
        }
    }
}

impl<const WAIT: u64> Bus for Flat<WAIT> {
    const M1_WAIT: u64 = WAIT;

    fn read(&mut self, address: u16, time: u64) -> u8 {
        self.note(time + 1, address, "r-m-");
        self.ram[usize::from(address)]
    }

    fn write(&mut self, address: u16, value: u8, time: u64) {
        self.note(time + 1, address, "-wm-");
        self.ram[usize::from(address)] = value;
    }

    fn input(&mut self, port: u16, time: u64) -> u8 {
        self.note(time + 2, port, "r--i");
        self.inputs.pop_front().unwrap()
    }

    fn output(&mut self, port: u16, value: u8, time: u64) {
        self.note(time + 2, port, "-w-i");
        self.outputs.push(value);
    }

    fn interrupt_time(&self) -> u64 {
        self.interrupt
    }

    fn take_device_read(&mut self) -> bool {
        false
    }

    fn is_trap(&self, address: u16) -> bool {
        address < 0x100
    }
}

fn number(value: &Value) -> u16 {
    value.as_u64().unwrap() as u16
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

fn from_vector(state: &Value) -> Z80 {
    let word = |name: &str| number(&state[name]);
    let pair = |high, low| word(high) << 8 | word(low);
    let stamp = |name| if word(name) != 0 { 0 } else { NEVER };
    Z80 {
        a: word("a") as u8,
        f: word("f") as u8,
        bc: pair("b", "c"),
        de: pair("d", "e"),
        hl: pair("h", "l"),
        ix: word("ix"),
        iy: word("iy"),
        sp: word("sp"),
        pc: word("pc"),
        alternate: ["af_", "bc_", "de_", "hl_"].map(word),
        i: word("i") as u8,
        iff1: word("iff1") != 0,
        iff2: word("iff2") != 0,
        interrupt_mode: word("im") as u8,
        memptr: word("wz"),
        r_offset: word("r") as u8,
        flags_stamp: stamp("q"),
        iff_read_stamp: stamp("p"),
        shielded_until: word("ei").into(),
        ..Z80::default()
    }
}

/// Everything that the vectors list.
fn visible(cpu: &Z80) -> ([u16; 9], [u16; 4], [u8; 4], [bool; 4]) {
    let q = if cpu.flags_stamp == cpu.fetches { cpu.f } else { 0 };
    (
        [cpu.af(), cpu.bc, cpu.de, cpu.hl, cpu.ix, cpu.iy, cpu.sp, cpu.pc, cpu.memptr],
        cpu.alternate,
        [cpu.i, cpu.r(), cpu.interrupt_mode, q],
        [cpu.iff1, cpu.iff2, cpu.iff_read_stamp == cpu.fetches, cpu.shielded_until > cpu.now],
    )
}

#[test]
fn every_vector_passes_with_the_time_of_each_access() {
    let Some(folder) = vectors::folder("z80") else { return };
    let mut bus = Flat::<0>::new(&[]);
    for case in vectors::files(&folder).iter().flat_map(|(_, file)| vectors::cases(file)) {
        let name = &case["name"];
        let ports = |kind| list(&case["ports"]).filter(move |port| port[2] == kind).map(|port| number(&port[1]) as u8);
        for cell in list(&case["initial"]["ram"]) {
            bus.ram[usize::from(number(&cell[0]))] = number(&cell[1]) as u8;
        }
        (bus.inputs, bus.outputs, bus.accesses) = (ports("r").collect(), Vec::new(), Some(Vec::new()));
        let mut cpu = from_vector(&case["initial"]);
        cpu.run(&mut bus, 1);

        assert_eq!(visible(&cpu), visible(&from_vector(&case["final"])), "{name}");
        for cell in list(&case["final"]["ram"]) {
            assert_eq!(bus.ram[usize::from(number(&cell[0]))], number(&cell[1]) as u8, "{name}");
        }
        assert_eq!(bus.outputs, ports("w").collect::<Vec<_>>(), "{name}");
        assert_eq!(cpu.now, list(&case["cycles"]).count() as u64, "{name}");
        let strobes = (0..).zip(list(&case["cycles"])).filter(|(_, cycle)| cycle[2] != "----");
        let expected: Vec<_> =
            strobes.map(|(time, cycle)| (time, number(&cycle[0]), cycle[2].as_str().unwrap())).collect();
        assert_eq!(bus.accesses.take().unwrap(), expected, "{name}");
    }
}

/// Frank Cringle's exerciser takes minutes, so it runs only when `QUARTET_ZEXALL` names its .com file.
#[test]
fn zexall_passes() {
    const PRINT: u8 = 1;
    let Some(path) = std::env::var_os("QUARTET_ZEXALL") else { return };
    let program = std::fs::read(path).unwrap();
    // CP/M's exit at 0, and at 5 a jump to the top of memory, from where another leads to the console trap.
    let mut bus = Flat::<0>::new(&[0xED, 0xFE, 0, 0, 0, 0xC3, 0x00, 0xFE, 0xED, 0xFE, PRINT, 0xC9]);
    bus.ram[0xFE00..][..3].copy_from_slice(&[0xC3, 0x08, 0x00]);
    bus.ram[0x100..][..program.len()].copy_from_slice(&program);
    let mut cpu = Z80 { pc: 0x100, ..Z80::default() };
    let mut text = String::new();
    while cpu.run(&mut bus, NEVER) == Stop::Trap(PRINT) {
        match cpu.c() {
            2 => text.push(cpu.e().into()),
            _ => text.extend(bus.ram[cpu.de.into()..].iter().map(|&c| char::from(c)).take_while(|&c| c != '$')),
        }
    }
    assert_eq!(text.matches("OK").count(), 67, "{text}");
}

fn interrupted(program: &[u8], at: u64) -> (Z80, Flat<1>) {
    (Z80 { sp: 0x8000, interrupt_mode: 1, ..Z80::default() }, Flat { interrupt: at, ..Flat::new(program) })
}

fn return_address(bus: &Flat<1>) -> u16 {
    u16::from_le_bytes([bus.ram[0x7FFE], bus.ram[0x7FFF]])
}

#[test]
fn the_wait_state_is_added_to_each_opcode_fetch() {
    let timed: [(&[u8], u64); 4] =
        [(&[0x00], 5), (&[0xCB, 0x00], 10), (&[0xDD, 0xCB, 0, 0x06], 25), (&[0xED, 0xA0], 18)];
    for (program, states) in timed {
        let (mut cpu, mut bus) = interrupted(program, NEVER);
        cpu.run(&mut bus, 1);
        assert_eq!(cpu.now, states, "{program:02X?}");
    }
}

#[test]
fn an_interrupt_waits_for_the_instruction_after_ei_and_for_a_row_of_prefixes() {
    for (program, resume) in [(&[0xFB, 0xFB, 0x00][..], 3), (&[0xFB, 0xDD, 0xFD, 0xDD, 0x23], 5)] {
        let (mut cpu, mut bus) = interrupted(program, 0);
        cpu.run(&mut bus, 60);
        assert_eq!((return_address(&bus), cpu.iff1), (resume, false));
    }
}

#[test]
fn halt_counts_refreshes_until_the_interrupt() {
    let (mut cpu, mut bus) = interrupted(&[0xFB, 0x76], 498);
    cpu.run(&mut bus, 501);
    assert_eq!((cpu.pc, cpu.now, cpu.r(), return_address(&bus)), (0x38, 513, 101, 2));
}

#[test]
fn mode_2_reads_its_vector_with_a_floating_bus() {
    let (mut cpu, mut bus) = interrupted(&[0xED, 0x5E, 0xFB, 0x00], 0);
    cpu.i = 0x40;
    bus.ram[0x40FF..][..2].copy_from_slice(&[0x34, 0x12]);
    cpu.run(&mut bus, 21);
    assert_eq!((cpu.pc, cpu.now), (0x1234, 20 + 19));
}

#[test]
fn an_interrupt_straight_after_ld_a_i_hides_that_interrupts_were_on() {
    let (mut cpu, mut bus) = interrupted(&[0xFB, 0xED, 0x57], 0);
    cpu.run(&mut bus, 17);
    assert_eq!((cpu.pc, cpu.flag(flag::PARITY)), (0x38, false));
}

#[test]
fn a_trap_is_taken_only_where_the_bus_says() {
    let (mut cpu, mut bus) = interrupted(&[0xED, 0xFE, 0x3C], NEVER);
    assert_eq!((cpu.run(&mut bus, 1000), cpu.pc), (Stop::Trap(0x3C), 3));
    bus.ram.copy_within(0..3, 0x200);
    (cpu.pc, cpu.a) = (0x200, 0);
    assert_eq!((cpu.run(&mut bus, 1000), cpu.a), (Stop::Time, 1));
}

#[test]
fn skipping_a_waiting_loop_changes_nothing() {
    let loops: [&[u8]; 5] = [
        &[0x18, 0xFE],                               // JR to itself
        &[0x3A, 0x00, 0x90, 0xB7, 0x28, 0xFA],       // until the handler sets a byte
        &[0x37, 0x3F, 0x18, 0xFC],                   // SCF and CCF, which depend on Q
        &[0xED, 0x5F, 0xE6, 0x7F, 0x3D, 0x20, 0xF9], // until R is 1
        &[0x03, 0x18, 0xFD],                         // counting
    ];
    for code in loops {
        let [whole, stepped] = [100_000, 1].map(|stride| {
            let (mut cpu, mut bus) = interrupted(&[&[0xFB], code].concat(), 70_001);
            bus.ram[0x38..][..5].copy_from_slice(&[0x21, 0x00, 0x90, 0x34, 0xC9]);
            while cpu.now < 100_000 {
                cpu.run(&mut bus, (cpu.now + stride).min(100_000));
            }
            format!("{cpu:?}")
        });
        assert_eq!(whole, stepped, "{code:02X?}");
    }
}
