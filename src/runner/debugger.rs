//! Traces, breakpoints, watches, the profile and the last instructions before a crash.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use iced_x86::{Decoder, DecoderOptions, Formatter, NasmFormatter};

use super::call::Debugging;
use super::complain;
use super::symbols::{Address, Symbols};
use crate::cpu::{mc6809, mos6502, z80};
use crate::machine::Machine;
use crate::machine::debug::{Processor, Snapshot, Watcher};
use crate::machine::report::Event;

const HISTORY: usize = 8;
/// A breakpoint in a loop would otherwise bury all else.
const MOST_HITS: u32 = 100;
const PROFILE_ROWS: usize = 30;
/// With no labels, the profile is by pages.
const PAGE: u32 = 0x100;

/// The machine holds one of these as its watcher, and the run another.
#[derive(Clone)]
pub struct Debugger(Arc<Mutex<Findings>>);

#[derive(Clone)]
struct Executed {
    cpu: Snapshot,
    bytes: [u8; 15],
}

struct Watch {
    name: String,
    address: Address,
    /// Where it was last looked for, and what was there.
    seen: Option<(u32, u8)>,
}

struct Findings {
    symbols: Symbols,
    traces: bool,
    breaks: Vec<(String, Address)>,
    watches: Vec<Watch>,
    hits: u32,
    /// The program's own instructions, not the firmware's.
    history: VecDeque<Executed>,
    /// Cycles by the program counter, or under `None` those in the firmware.
    cycles: Option<HashMap<Option<u32>, u64>>,
    last: Option<(Option<u32>, u64)>,
}

impl Debugger {
    pub fn new(program: &Path, wanted: &Debugging) -> Result<Self, String> {
        let symbols = Symbols::read(program, wanted.symbols.as_deref())?;
        let (mut breaks, mut watches) = (Vec::new(), Vec::new());
        for name in &wanted.breaks {
            breaks.push((name.clone(), symbols.resolve(name)?));
        }
        for name in &wanted.watches {
            watches.push(Watch { name: name.clone(), address: symbols.resolve(name)?, seen: None });
        }
        let (traces, cycles) = (wanted.traces, wanted.profiles.then(HashMap::new));
        let findings =
            Findings { symbols, traces, breaks, watches, hits: 0, history: VecDeque::new(), cycles, last: None };
        Ok(Self(Arc::new(Mutex::new(findings))))
    }

    pub fn watcher(&self) -> Box<dyn Watcher> {
        Box::new(self.clone())
    }

    /// The program's last instructions, each with the registers before it.
    pub fn history(&self) -> Vec<String> {
        let findings = self.lock();
        findings.history.iter().map(|executed| findings.line(executed)).collect()
    }

    /// The cycles by label, most first.
    pub fn profile(&self) -> Vec<String> {
        let findings = self.lock();
        let mut by_name = HashMap::<String, u64>::new();
        for (pc, cycles) in findings.cycles.iter().flatten() {
            let name = match (pc, pc.and_then(|pc| findings.symbols.label_of(pc))) {
                (_, Some((label, _))) => label.into(),
                (Some(pc), None) => format!("{:04X}h-{:04X}h", pc & !(PAGE - 1), pc | (PAGE - 1)),
                (None, None) => "(firmware)".into(),
            };
            *by_name.entry(name).or_default() += cycles;
        }
        let total = by_name.values().sum::<u64>().max(1) as f64;
        let mut rows: Vec<_> = by_name.into_iter().map(|(name, cycles)| (cycles, name)).collect();
        rows.sort_by(|a, b| b.cmp(a));
        let row = |(cycles, name): &(u64, String)| {
            format!("profile: {cycles:>12} {:5.1}% {name}", *cycles as f64 * 100.0 / total)
        };
        rows.iter().take(PROFILE_ROWS).map(row).collect()
    }

    fn lock(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher for Debugger {
    fn before_instruction(&mut self, machine: &mut dyn Machine) {
        let report = machine.report();
        let has_crashed = report.events.iter().any(|event| matches!(event, Event::Crash(_)));
        if report.progress.is_launched() && !has_crashed {
            self.lock().see(machine);
        }
    }
}

impl Findings {
    fn see(&mut self, machine: &mut dyn Machine) {
        let cpu = machine.snapshot();
        let owner = (!cpu.is_in_firmware).then_some(cpu.pc);
        if let (Some(cycles), Some((pc, since))) = (&mut self.cycles, self.last) {
            *cycles.entry(pc).or_default() += cpu.cycles.saturating_sub(since);
        }
        // A CPU that stops for the machine, or for an interrupt, is seen twice before one instruction.
        let is_repeat = self.last.replace((owner, cpu.cycles)) == Some((owner, cpu.cycles));
        self.check_watches(machine, &cpu);
        if cpu.is_halted || is_repeat {
            return;
        }
        let linear = cpu.base.wrapping_add(cpu.pc);
        let is_here = |address: Address| match address {
            Address::Offset(offset) => offset == cpu.pc && (cpu.base == 0 || !cpu.is_in_firmware),
            Address::Linear(address) => address == linear,
        };
        let hit = self.breaks.iter().find(|(_, address)| is_here(*address)).map(|(name, _)| name.clone());
        if cpu.is_in_firmware && hit.is_none() {
            return;
        }
        let executed = Executed { bytes: std::array::from_fn(|n| machine.code(linear.wrapping_add(n as u32))), cpu };
        if self.traces {
            complain(format_args!("trace: {}", self.line(&executed)));
        }
        self.remember(executed);
        if let Some(name) = hit
            && self.may_report()
        {
            complain(format_args!("break: {name}"));
            for executed in &self.history {
                complain(format_args!("{}", self.line(executed)));
            }
        }
    }

    /// A run through empty memory is kept as its first instruction, so that what led there stays.
    fn remember(&mut self, executed: Executed) {
        let is_blank = |executed: &Executed| executed.bytes[..4] == [0; 4] || executed.bytes[..4] == [0xFF; 4];
        if is_blank(&executed) && self.history.back().is_some_and(is_blank) {
            return;
        }
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back(executed);
    }

    fn check_watches(&mut self, machine: &mut dyn Machine, cpu: &Snapshot) {
        for index in 0..self.watches.len() {
            let watch = &mut self.watches[index];
            let address = match (watch.address, watch.seen) {
                (Address::Linear(address), _) | (Address::Offset(_), Some((address, _))) => address,
                (Address::Offset(_), None) if cpu.is_in_firmware && cpu.base != 0 => continue,
                (Address::Offset(offset), None) => cpu.base.wrapping_add(offset),
            };
            let now = machine.peek(address);
            if let Some((_, before)) = watch.seen.replace((address, now))
                && before != now
                && self.may_report()
            {
                let writer = self
                    .history
                    .back()
                    .filter(|_| !cpu.is_in_firmware)
                    .map_or("the firmware".into(), |by| self.line(by));
                complain(format_args!(
                    "watch: {} went from {before:02X}h to {now:02X}h by {}",
                    self.watches[index].name,
                    writer.trim()
                ));
            }
        }
    }

    fn may_report(&mut self) -> bool {
        self.hits = self.hits.saturating_add(1);
        if self.hits == MOST_HITS + 1 {
            complain(format_args!("there were over {MOST_HITS} breaks and changes, and the rest are not shown"));
        }
        self.hits <= MOST_HITS
    }

    fn line(&self, Executed { cpu, bytes }: &Executed) -> String {
        let label = match self.symbols.label_of(cpu.pc) {
            Some((name, 0)) => name.into(),
            Some((name, offset @ ..0x1000)) => format!("{name}+{offset}"),
            _ => String::new(),
        };
        format!("  {} {label:<16} {:<22} {cpu}", cpu.place(), disassemble(cpu, bytes))
    }
}

fn disassemble(cpu: &Snapshot, bytes: &[u8; 15]) -> String {
    let at = cpu.pc as u16;
    match cpu.processor {
        Processor::Mos6502 => mos6502::instructions::decode(at, std::array::from_fn(|n| bytes[n])).0.to_string(),
        Processor::Z80 => z80::disassemble(at, std::array::from_fn(|n| bytes[n])).0,
        Processor::Mc6809 => mc6809::disassemble(at, std::array::from_fn(|n| bytes[n])).0,
        Processor::Basic => String::new(),
        Processor::X86 { bits, .. } => {
            let mut text = String::new();
            NasmFormatter::new()
                .format(&Decoder::with_ip(bits, bytes, cpu.pc.into(), DecoderOptions::NONE).decode(), &mut text);
            text
        }
    }
}
