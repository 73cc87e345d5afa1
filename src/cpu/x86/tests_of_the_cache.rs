//! The processor against itself without the cache.

use super::tests::{HLT, processor};
use super::*;

/// Random bytes are a program that overwrites itself, faults, changes modes and jumps anywhere.
#[test]
fn the_cache_never_shows() {
    assert_same_without_cache(|random| vec![Some(random()).filter(|&byte| byte != HLT).unwrap_or(0x66)]);
}

/// Runs of arithmetic on registers, with something that looks at the flags now and then.
#[test]
fn nor_do_dropped_flags_and_fused_jumps() {
    assert_same_without_cache(|random| {
        let [kind, choice, modrm, value] = [(); 4].map(|()| random());
        let (registers, row, wide) = (0xC0 | modrm, choice & 0x38, choice & 1);
        let instruction: &[u8] = match kind % 16 {
            0..=2 => &[choice & 0x3B, registers],
            3 => &[0x80 + wide * 3, registers, value & 3],
            4 => &[0x80 + wide * 3, 0xF8 | modrm, value],
            5 => &[0x40 + choice % 16],
            6 => &[0xFE + wide, registers & 0xCF],
            7 => &[0xC0 + wide, registers, value % 34],
            8 => &[0xD0 + wide, registers],
            9 => &[0x84 + choice % 8, registers],
            10 => &[0x80 + wide * 3, row | 7, value],
            11 => &[[0x9C, 0x9F, 0x98, 0xF5][usize::from(choice % 4)]],
            _ => &[0x70 + choice % 16, 1, 0x45],
        };
        [&[0x66][..usize::from(kind >> 7 & u8::from(kind % 16 < 12))], instruction].concat()
    });
}

/// Loops that store into the immediate or the displacement of an instruction just ahead, as texture mappers do.
#[test]
fn nor_do_rewritten_constants() {
    assert_same_without_cache(|random| {
        let [kind, choice, modrm, value] = [(); 4].map(|()| random());
        // AX, DX or BX, so that the count stays.
        let reg = [0, 2, 3][usize::from(modrm % 3)];
        let rewritten: &[u8] = match kind % 8 {
            0 => &[0x81, 0xC0 | choice & 0x38 | reg, value, 0],
            1 => &[0x90, 0x80, 0xC0 | choice & 0x38 | reg, value],
            2 => &[0x90, 0xB8 + reg, value, 0],
            3 => &[0x90, 0x05 | choice & 0x38, value, 0],
            4 => &[0x8A + choice % 2, 0x87 | reg << 3, value, 0],
            5 => &[0x02 + choice % 2, 0x80 | reg << 3, value, 0],
            6 => &[0x88 + choice % 2, 0x85 | reg << 3, value, 0],
            _ => &[0x8D, 0x81 | reg << 3, value, 0],
        };
        // MOV CX,5; CALL $+3; POP SI; and then the loop: ADD [CS:SI+7 or 8],CL; the instruction; LOOP.
        let last = 7 + u8::from(kind % 8 == 1 || value % 2 == 0);
        [&[0xB9, 5, 0, 0xE8, 0, 0, 0x5E, 0x2E, 0x00, 0x4C, last][..], rewritten, &[0xE2, 0xF6]].concat()
    });
}

/// Each of the x87's instructions, on registers and on whatever memory holds.
#[test]
fn nor_do_the_short_ways_of_the_x87() {
    assert_same_without_cache(|random| {
        let [kind, opcode, modrm, value] = [(); 4].map(|()| random());
        match kind % 16 {
            0 => vec![0xDB, 0xE3, 0xDF, 0x07, 0xDB, 0x47, value, 0xD9, 0xEB],
            1 => vec![0xDF, 0xE0, 0x9E],
            2 => vec![0xDD, 0x5F, value],
            3..=6 => vec![0xD8 + opcode % 8, 0x47 | modrm & 0x38, value],
            _ => vec![0xD8 + opcode % 8, 0xC0 | modrm & 0x3B],
        }
    });
}

/// What compilers make for a flat model. EBP points into the code, ESI at the start of extended memory and EDI at its end.
#[test]
fn nor_do_the_short_ways_of_flat_programs() {
    assert_same_from(enter_flat_model, |random| {
        let [kind, choice, modrm, value] = [(); 4].map(|()| random());
        let (reg, wide) = (modrm & 0x18, choice & 1);
        let registers = [0xC0 | modrm & 0x1B];
        let based = [0x45 + modrm % 3 + reg, value];
        let indexed = [0x44 | reg, choice & 0xC0 | 0x18 | (5 + modrm % 3), value];
        let memory = if kind >> 6 == 0 { &indexed[..] } else { &based };
        let field = |field: u8| [&[memory[0] & 0xC7 | field << 3], &memory[1..]].concat();
        let parts: &[&[u8]] = match kind % 32 {
            0..=7 => &[&[0x88 + choice % 4], memory],
            8 => &[&[0x66, 0x89 + wide * 2], memory],
            9 | 10 => &[&[choice & 0x3B], memory],
            11 => &[&[0x80 + wide * 3], &field(choice >> 5), &[value]],
            12 => &[&[0x80 + wide * 3], &field(7), &[value & 1, 0x72 + choice % 14, 1, 0x40]],
            13 => &[&[0x3B], memory, &[0x72 + choice % 14, 1, 0x41]],
            14 => &[&[0x0F, 0xB6 | choice & 9], memory],
            15 => &[&[0xFF], &field([0, 1, 6][usize::from(choice % 3)])],
            16 => &[&[0xF7], &field(5)],
            17 => &[&[0x8D], memory],
            18 | 19 => &[&[0x50 + choice % 4, 0x6A, value, 0x58 + modrm % 4, 0x58]],
            20 | 21 => &[&[[0x01, 0x29, 0x33, 0x8B][usize::from(choice % 4)]], &registers],
            22 => &[&[0x83, 0xC0 | choice & 0x23, value]],
            23 | 24 => &[&[0xC1, 0xE0 | modrm & 0x1B, value % 33]],
            25 => &[&[0x0F, 0xA4], &registers, &[value % 33]],
            // CALL $+7; JMP over the RET.
            26 => &[&[0xE8, 2, 0, 0, 0, 0xEB, 1, 0xC3]],
            27 => &[&[0x6A, if choice % 4 == 0 { SHIFTED_DATA } else { FLAT_DATA } as u8, 0x1F]],
            // CALL $+5; POP EDX; MOV ECX,4; and then the loop: ADD [EDX+11],CL; ADD EAX,constant; PUSH EAX; POP EBX; LOOP.
            28 => &[b"\xE8\0\0\0\0\x5A\xB9\x04\0\0\0\x00\x4A\x0B\x81\xC0\x01\0\0\0\x50\x5B\xE2\xF3"],
            _ => &[&[0xBB, value & 15, 0, 0, 0]],
        };
        parts.concat()
    });
}

const FLAT_DATA: u16 = 0x13;
const SHIFTED_DATA: u16 = 0x1B;

fn enter_flat_model(cpu: &mut Cpu) {
    const TABLE: usize = 0x500;
    // None, code, data, data that begins at 16, an LDT and a task.
    let descriptors: [u64; 6] =
        [0, 0x00CF_FB00_0000_FFFF, 0x00CF_F300_0000_FFFF, 0x00CF_F300_0010_FFFF, 0x8200_0000_0000, 0x8B00_0000_0067];
    cpu.memory.bytes_mut(TABLE..TABLE + 48).copy_from_slice(descriptors.map(u64::to_le_bytes).as_flattened());
    let mut context = cpu.context();
    for seg in Seg::ALL {
        context[seg] = if seg == Seg::Cs { 0x0B } else { FLAT_DATA };
    }
    context.eip = 0x10_0400;
    for (reg, value) in [(Reg::Bp, 0x10_2400), (Reg::Si, 0x10_0000), (Reg::Di, 0x11_0000), (Reg::Sp, 0x10_F000)] {
        context[reg] = value;
    }
    let tables = Tables { gdt: (TABLE as u32, 47), idt: (0, 0), ldt: 0x20, task: 0x28 };
    cpu.enter_protected(&tables, &context).unwrap();
}

/// An instruction that lies across two pages is the same while they are neighbours, and another when they are not.
#[test]
fn an_instruction_across_two_pages_follows_their_mapping() {
    let mut cpu = processor();
    // MOV AX,1234h; HLT.
    cpu.memory.bytes_mut(0x1FFE..0x2002).copy_from_slice(&[0xB8, 0x34, 0x12, HLT]);
    cpu.memory.bytes_mut(0x5000..0x5002).copy_from_slice(&[0x56, HLT]);
    let run = |cpu: &mut Cpu| {
        cpu.load_real(Seg::Cs, 0);
        (cpu.eip, cpu.halted) = (0x1FFE, false);
        cpu.run(cpu.now() + 10);
        cpu.regs[Reg::Ax]
    };
    assert_eq!([run(&mut cpu), run(&mut cpu)], [0x1234; 2]);
    cpu.memory.poke(0x2000, 0x78);
    assert_eq!([run(&mut cpu), run(&mut cpu)], [0x7834; 2]);
    cpu.memory.map(0x2000..0x3000, memory::Page::Ram(0x5000));
    assert_eq!([run(&mut cpu), run(&mut cpu)], [0x5634; 2]);
}

fn assert_same_without_cache(instruction: impl Fn(&mut dyn FnMut() -> u8) -> Vec<u8>) {
    assert_same_from(|cpu| cpu.eip = 0x1000, instruction);
}

fn assert_same_from(start: fn(&mut Cpu), instruction: impl Fn(&mut dyn FnMut() -> u8) -> Vec<u8>) {
    let mut seed = 1_u32;
    let (mut cached, mut plain, mut forgetful) = (processor(), processor(), processor());
    for program in 0..150 {
        let mut random = || {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (seed >> 24) as u8
        };
        let mut bytes: Vec<u8> = std::iter::repeat_with(|| instruction(&mut random)).flatten().take(0x1_0000).collect();
        bytes[..0x400].chunks_mut(4).for_each(|vector| vector[2..].fill(0));
        for cpu in [&mut cached, &mut plain, &mut forgetful] {
            cpu.reset();
            cpu.memory.bytes_mut(0..0x11_0000).chunks_mut(0x1_0000).for_each(|part| part.copy_from_slice(&bytes));
            start(cpu);
        }
        for _ in 0..40 {
            let until = cached.now() + 50;
            cached.run(until);
            forgetful.memory.bytes_mut(0..0x2_0000);
            forgetful.memory.bytes_mut(0x10_0000..0x10_4000);
            forgetful.memory.flush_tlb();
            forgetful.run(until);
            plain.run_without_cache(until, cached.now());
            let seen = |cpu: &Cpu| (cpu.now(), cpu.regs, cpu.eip, cpu.flags.bits(), cpu.segments, cpu.fpu.status());
            assert_eq!(seen(&cached), seen(&forgetful), "program {program}");
            assert_eq!(seen(&cached), seen(&plain), "program {program}");
        }
        assert!(cached.memory.bytes() == plain.memory.bytes(), "program {program}");
    }
}
