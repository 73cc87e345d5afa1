//! The processor on flat RAM: against a real 286's vectors, iced-x86, and wide arithmetic.

use iced_x86::{Decoder, DecoderOptions, OpKind, Register};
use proptest::prelude::*;
use serde_json::Value;

use super::decode::{BADLY_LOCKED, decode};
use super::*;
use crate::testkit::{seeded, vectors};

struct Nothing;

impl Bus for Nothing {
    fn input(&mut self, _: &mut Memory, _: u64, _: u16, _: Size) -> u32 {
        u32::MAX
    }
    fn output(&mut self, _: &mut Memory, _: u64, _: u16, _: Size, _: u32) {}
    fn read(&mut self, _: &mut Memory, _: u32) -> u8 {
        0xFF
    }
    fn write(&mut self, _: &mut Memory, _: u32, _: &[u8]) {}
    fn copy(&mut self, _: &mut Memory, _: u32, _: u32, _: u32) {}
    fn poll(&self) -> (u64, bool) {
        (u64::MAX, false)
    }
    fn acknowledge(&mut self) -> u8 {
        0
    }
}

pub const HLT: u8 = 0xF4;

pub fn processor() -> Box<Cpu> {
    Box::new(Cpu::new(Memory::new(0x11_0000, 0, 0), Nothing))
}

fn run_to_halt(cpu: &mut Cpu) {
    cpu.halted = false;
    cpu.run(cpu.now() + 200_000);
}

const REGISTERS: [&str; 8] = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
const SEGMENTS: [&str; 4] = ["es", "cs", "ss", "ds"];

fn ram(state: &Value) -> impl Iterator<Item = (u32, u8)> {
    state["ram"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| (pair[0].as_u64().unwrap() as u32, pair[1].as_u64().unwrap() as u8))
}

/// Why a 386 does not do what the 286 did in this case.
fn known_difference(name: &str, case: &Value) -> Option<&'static str> {
    let bytes: Vec<u8> = case["bytes"].as_array().unwrap().iter().map(|byte| byte.as_u64().unwrap() as u8).collect();
    let (instruction, exception) = (decode(&bytes, Size::Word)?, case["exception"]["number"].as_u64());
    let overran = exception == Some(13);
    Some(match name {
        _ if instruction.opcode == BADLY_LOCKED => "LOCK is invalid on this instruction",
        _ if overran && instruction.length > 10 => "the 286 takes at most ten bytes",
        "8C" | "8E" if matches!(instruction.field, 4 | 5) => "FS and GS",
        "6D" | "6F" | "A5" | "A7" | "AB" | "AD" | "AF" | "8F" | "60" | "61" if overran => {
            "a fault undoes the instruction"
        }
        _ => return None,
    })
}

fn check_vector(cpu: &mut Cpu, name: &str, case: &Value, mut flag_mask: u32) -> Result<(), String> {
    let before = |register: &str| case["initial"]["regs"][register].as_u64().unwrap() as u32;
    let after =
        |register: &str| case["final"]["regs"][register].as_u64().map_or(before(register), |value| value as u32);
    cpu.reset();
    Reg::ALL.into_iter().zip(REGISTERS).for_each(|(reg, name)| cpu.regs[reg] = before(name));
    Seg::ALL.into_iter().zip(SEGMENTS).for_each(|(seg, name)| cpu.load_real(seg, before(name) as u16));
    cpu.eip = before("ip");
    cpu.flags.load(Eflags::all(), before("flags") & 0xFFF);
    ram(&case["initial"]).for_each(|(address, byte)| cpu.memory.poke(address, byte));
    if case["exception"]["number"] == 13 {
        // A 386 has a vector of its own for overruns of the stack segment.
        let used = |address| ram(&case["initial"]).any(|(at, _)| at == address);
        (48..52).filter(|&at| !used(at)).for_each(|at| cpu.memory.poke(at, cpu.memory.peek(at + 4)));
    }
    // With the TLB filled, the fast handlers do the work.
    ram(&case["initial"]).chain(ram(&case["final"])).for_each(|(address, _)| _ = cpu.target(address, true, false));
    run_to_halt(cpu);

    // A 386 can set IOPL and NT in real mode, and OF is undefined after a shift by more than one.
    flag_mask &= if ["C0", "C1", "D2", "D3"].contains(&&name[..2]) { 0x7FF } else { 0xFFF };
    let same = |what: &str, ours: u32, theirs: u32| match ours == theirs {
        true => Ok(()),
        false => Err(format!("{name} #{} {}: {what} is {ours:X}, not {theirs:X}", case["idx"], case["name"])),
    };
    same("ip", cpu.eip, after("ip"))?;
    Reg::ALL.into_iter().zip(REGISTERS).try_for_each(|(reg, name)| same(name, cpu.regs[reg], after(name)))?;
    Seg::ALL.into_iter().zip(SEGMENTS).try_for_each(|(seg, name)| same(name, cpu.selector(seg), after(name)))?;
    same("flags", cpu.flags.bits() & flag_mask, after("flags") & flag_mask)?;
    let pushed_flags = case.get("exception").map(|_| after("ss") * 16 + ((after("sp") + 4) & 0xFFFF));
    let expected: std::collections::BTreeMap<_, _> = ram(&case["initial"]).chain(ram(&case["final"])).collect();
    expected.into_iter().try_for_each(|(address, byte)| {
        let mask = pushed_flags
            .and_then(|at| address.checked_sub(at))
            .filter(|&n| n < 2)
            .map_or(0xFF, |n| flag_mask >> (8 * n));
        same("memory", u32::from(cpu.memory.peek(address)) & mask, u32::from(byte) & mask)
    })
}

#[test]
fn does_what_a_real_286_does() {
    let Some(folder) = vectors::folder("x86/80286") else { return };
    let metadata: Value = serde_json::from_slice(&std::fs::read(folder.join("metadata.json")).unwrap()).unwrap();
    let (mut cpu, mut failures, mut passed) = (processor(), Vec::new(), 0);
    let mut differences = std::collections::BTreeMap::<_, u32>::new();
    for (name, file) in vectors::files(&folder) {
        let opcode = &metadata["opcodes"][&name[..2]];
        let entry = name.split_once('.').map_or(opcode, |(_, field)| &opcode["reg"][field]);
        let mask = entry["flags-mask"].as_u64().unwrap_or(0xFFFF) as u32;
        for case in vectors::cases(&file) {
            match (check_vector(&mut cpu, &name, &case, mask), known_difference(&name, &case)) {
                (Ok(()), _) => passed += 1,
                (Err(_), Some(reason)) => *differences.entry(reason).or_default() += 1,
                (Err(failure), None) => failures.push(failure),
            }
        }
    }
    println!("{passed} cases agree; differences between 286 and 386: {differences:#?}");
    let count = failures.len();
    failures.dedup_by(|a, b| a[..4] == b[..4]);
    assert!(failures.is_empty(), "{count} failures, such as\n{}", failures.join("\n"));
}

fn iced_reg(register: Register) -> Reg {
    if register == Register::None { Reg::Zero } else { Reg::numbered(register.number() as u8) }
}

/// Edge values are as likely as random ones.
fn operands() -> impl Strategy<Value = u32> {
    prop_oneof![
        any::<u32>(),
        (0..32_u32, -2..3).prop_map(|(bit, near)| (1_u32 << bit).wrapping_add_signed(near)),
        0..3_u32
    ]
}

/// What a shift does, one bit at a time as the manual describes it.
fn shifted(operation: u8, mut value: u32, mut carry: bool, count: u32) -> (u32, bool) {
    for _ in 0..count {
        let (top, bottom) = (value >> 31 != 0, value & 1 != 0);
        let incoming = u32::from([top, bottom, carry, carry, false, false, false, top][usize::from(operation)]);
        (value, carry) =
            if operation & 1 == 0 { (value << 1 | incoming, top) } else { (value >> 1 | incoming << 31, bottom) };
    }
    (value, carry)
}

proptest! {
    #![proptest_config(seeded(30_000))]

    #[test]
    fn decodes_as_iced_does(prefixes in 0..8_usize, extended: bool, rest: [u8; 12], wide: bool) {
        let bytes = [[&[0x66][..], &[0x67], &[0x64, 0x66, 0x67]].get(prefixes).unwrap_or(&&[][..]), &[0x0F][..extended.into()], &rest].concat();
        let theirs = Decoder::new(if wide { 32 } else { 16 }, &bytes, DecoderOptions::NONE).decode();
        let old = |feature: &iced_x86::CpuidFeature| ["INTEL", "FPU"].iter().any(|name| format!("{feature:?}").starts_with(name));
        let undefined = format!("{:?}", theirs.mnemonic()).starts_with("Ud");
        if !theirs.is_invalid() && !undefined && theirs.cpuid_features().iter().all(old) && !format!("{:?}", theirs.mnemonic()).contains("nop") {
            let ours = decode(&bytes, if wide { Size::Dword } else { Size::Word }).unwrap();
            prop_assert_eq!(usize::from(ours.length), theirs.len());
            if theirs.op_kinds().any(|kind| kind == OpKind::Memory) && ours.opcode != 0xD7 {
                let address = ours.address;
                prop_assert!(ours.in_memory);
                prop_assert_eq!((address.base, address.index), (iced_reg(theirs.memory_base()), iced_reg(theirs.memory_index())));
                prop_assert!(address.index == Reg::Zero || 1 << address.scale == theirs.memory_index_scale());
                prop_assert_eq!(address.displacement & ours.address_size.mask(), theirs.memory_displacement32());
                prop_assert_eq!(address.seg as usize, theirs.memory_segment().number());
            }
        }
    }

    #[test]
    fn arithmetic_of_32_bits_agrees_with_unbounded_integers(a in operands(), b in operands(), high in operands(), carry: bool) {
        let start = || { let mut flags = Flags::default(); flags.carry = carry; flags };
        for (operation, sign, uses_carry) in [(0, 1, false), (2, 1, true), (3, -1, true), (5, -1, false)] {
            let exact = |a: i128, b: i128| a + sign * (b + i128::from(carry && uses_carry));
            let (unsigned, signed) = (exact(a.into(), b.into()), exact((a as i32).into(), (b as i32).into()));
            let expected = [
                (Eflags::CF, u32::try_from(unsigned).is_err()),
                (Eflags::OF, i32::try_from(signed).is_err()),
                (Eflags::AF, !(0..16).contains(&exact((a % 16).into(), (b % 16).into()))),
                (Eflags::ZF, unsigned as u32 == 0),
                (Eflags::SF, (unsigned as i32) < 0),
                (Eflags::PF, (unsigned as u8).count_ones().is_multiple_of(2)),
            ];
            let mut flags = start();
            prop_assert_eq!(flags.binary(operation, Size::Dword, a, b), unsigned as u32);
            prop_assert_eq!(flags.bits() & !2, expected.iter().map(|&(flag, set)| flag.bits() * u32::from(set)).sum::<u32>());
        }
        for operation in 0..8 {
            let mut flags = start();
            prop_assert_eq!((flags.shift(operation, Size::Dword, a, b), flags.carry), shifted(operation, a, carry, b % 32));
        }
        let joined = u128::from(high) << 64 | u128::from(a) << 32 | u128::from(high);
        prop_assert_eq!(start().shift_double(true, Size::Dword, a, high, b), (joined << (b % 32) >> 32) as u32);
        prop_assert_eq!(start().shift_double(false, Size::Dword, a, high, b), (joined >> (b % 32) >> 32) as u32);

        let whole = u64::from(high) << 32 | u64::from(a);
        let split = |product: i128| Some((product as u32, (product >> 32) as u32));
        let divided = |n: i128, d: i128, fits: fn(i128) -> bool| n.checked_div(d).filter(|&q| fits(q)).map(|q| (q as u32, (n % d) as u32));
        for (operation, expected) in (4..).zip([
            split(i128::from(a) * i128::from(b)),
            split(i128::from(a as i32) * i128::from(b as i32)),
            divided(whole.into(), b.into(), |q| u32::try_from(q).is_ok()),
            divided((whole as i64).into(), (b as i32).into(), |q| i32::try_from(q).is_ok()),
        ]) {
            let mut regs = Registers::default();
            (regs[Reg::Ax], regs[Reg::Dx]) = (a, high);
            let done = regs.multiply_or_divide(&mut start(), operation, Size::Dword, b);
            prop_assert_eq!(done.map(|()| (regs[Reg::Ax], regs[Reg::Dx])), expected);
        }
    }
}

/// States are saved and loaded as run-ahead and preemptive frames do it, while a program writes all over memory.
#[test]
fn loading_only_touched_pages_gives_the_whole_state_back() {
    use crate::state::{State, Stream};
    // ADD AX,1357h; MOV ES,AX; STOSW; MOV CX,40; REP STOSB; JMP to the start.
    const SCRIBBLE: [u8; 13] = [0x05, 0x57, 0x13, 0x8E, 0xC0, 0xAB, 0xB9, 40, 0, 0xF3, 0xAA, 0xEB, 0xF3];
    let mut cpu = processor();
    cpu.memory.bytes_mut(0x10_FF00..0x10_FF0D).copy_from_slice(&SCRIBBLE);
    cpu.load_real(Seg::Cs, 0xFFFF);
    cpu.eip = 0xFF10;
    let sync = |cpu: &mut Cpu, serial: usize, s: &mut Stream| {
        s.serial = Some(serial as u32);
        cpu.memory.sync(s);
    };
    let mut states = Vec::new();
    for serial in 0..12 {
        let mut state = vec![0; cpu.memory.bytes().len()];
        Stream::save(&mut state, |s| sync(&mut cpu, serial, s)).unwrap();
        states.push(state);
        cpu.run(cpu.now() + 400);
        cpu.memory.poke(0x1234 * serial as u32, 0xEE);
        assert!(cpu.memory.bytes() != states[serial]);
        for back in [serial % 3, serial / 8] {
            Stream::load(&states[serial - back], |s| sync(&mut cpu, serial - back, s)).unwrap();
            assert!(cpu.memory.bytes() == states[serial - back], "{back} before {serial}");
        }
        cpu.run(cpu.now() + 400);
    }
}
