//! The outer loop, and the clock.

use super::access::{Target, rest_of_page};
use super::cache::Exit;
use super::cursor::Ops;
use super::decode::{Instruction, LONGEST, decode};
use super::{Cpu, Eflags, Fault, Flow, Outcome, Seg, Size, Stop};
use crate::state::{State, Stream, sync_fields};

/// The most instructions in one chain of handlers. It bounds the host's stack where tail calls are not optimised.
const LONGEST_CHAIN: u64 = 1000;

/// Time is counted in instructions while handlers run, and converted when someone asks.
pub struct Clock {
    time: u64,
    /// Instructions before `time`.
    count: u64,
    /// When the run is to end, and the earlier of that and the bus's next event.
    until: u64,
    deadline: u64,
    /// The time of one instruction.
    period: u64,
    /// The instructions that fit in the time of a port access.
    port_cost: u32,
    /// The chain must end once this is negative, which the host tests for free. It was `granted` at `time`.
    pub(super) fuel: i32,
    granted: i32,
}

impl Default for Clock {
    fn default() -> Self {
        Self { time: 0, count: 0, until: 0, deadline: 0, period: 1, port_cost: 0, fuel: 0, granted: 0 }
    }
}

impl Clock {
    fn spent(&self) -> u64 {
        (self.granted - self.fuel) as u64
    }

    fn now(&self) -> u64 {
        self.time + self.spent() * self.period
    }

    pub(super) fn instructions(&self) -> u64 {
        self.count.wrapping_add(self.spent())
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, instructions: u32) {
        self.fuel -= instructions as i32;
    }

    #[inline(always)]
    pub(super) fn is_spent(&self) -> bool {
        self.fuel < 0
    }

    pub(super) fn until_deadline(&self) -> u32 {
        self.deadline.saturating_sub(self.now()).div_ceil(self.period).min(1 << 20) as u32
    }

    fn settle(&mut self) {
        (self.time, self.count) = (self.now(), self.instructions());
        (self.fuel, self.granted) = (0, 0);
    }

    fn refuel(&mut self) {
        let far = self.time + LONGEST_CHAIN * self.period <= self.deadline;
        self.granted = if far { LONGEST_CHAIN as i32 } else { self.until_deadline() as i32 } - 1;
        self.fuel = self.granted;
    }
}

impl State for Clock {
    fn sync(&mut self, s: &mut Stream) {
        sync_fields!(self, s; time, count; skip: until, deadline, period, port_cost, fuel, granted);
    }
}

impl<B: ?Sized> Cpu<B> {
    pub fn now(&self) -> u64 {
        self.clock.now()
    }

    /// Sets the time that an instruction takes, and what a port access takes on top.
    pub fn set_pace(&mut self, instruction: u64, port: u64) {
        (self.clock.period, self.clock.port_cost) = (instruction, (port / instruction) as u32);
    }

    /// Lets the time of some instructions pass between two runs.
    pub fn stall(&mut self, instructions: u32) {
        self.sleep(u64::from(instructions) * self.clock.period);
    }

    pub fn instructions(&self) -> u64 {
        self.clock.instructions()
    }

    pub fn is_halted(&self) -> bool {
        self.halted
    }

    pub fn is_paging(&self) -> bool {
        self.cr0.contains(super::Cr0::PG)
    }

    pub fn sleep(&mut self, time: u64) {
        self.clock.time += time;
    }
}

impl Cpu {
    /// Runs to the first checkpoint at or after `until` or the bus's next event.
    pub fn run(&mut self, until: u64) -> Stop {
        let mut ops = self.ops.take().unwrap_or_else(Ops::new);
        self.clock.until = until;
        let stop = self.run_with(&mut ops);
        self.clock.settle();
        self.ops = Some(ops);
        stop
    }

    /// As [`Self::run`], for one instruction or interrupt at most.
    pub fn run_one(&mut self, until: u64) -> Stop {
        let (event, interrupt) = self.bus.poll();
        self.clock.until = until;
        self.clock.deadline = until.min(event);
        let flow = if self.clock.time >= self.clock.deadline {
            return Stop::Time;
        } else if !self.shadowed && interrupt && self.flags.has(Eflags::IF) {
            let vector = self.bus.acknowledge();
            self.clock.spend(1);
            self.accept(vector)
        } else if self.halted {
            return self.run(until);
        } else {
            self.step()
        };
        self.clock.settle();
        self.shadowed = flow == Flow::Shadow;
        if let Flow::Stop(stop) = flow { stop } else { Stop::Time }
    }

    fn run_with(&mut self, ops: &mut Ops) -> Stop {
        loop {
            self.clock.settle();
            let (event, interrupt) = self.bus.poll();
            self.clock.deadline = self.clock.until.min(event);
            if self.clock.time >= self.clock.deadline {
                return Stop::Time;
            }
            let flow = if self.shadowed {
                self.step()
            } else if interrupt && self.flags.has(Eflags::IF) {
                let vector = self.bus.acknowledge();
                self.clock.spend(1);
                self.accept(vector)
            } else if self.halted {
                self.clock.refuel();
                self.clock.spend(self.clock.until_deadline());
                continue;
            } else if self.flags.has(Eflags::TF) {
                self.step()
            } else {
                self.clock.refuel();
                self.run_blocks(ops)
            };
            match flow {
                Flow::Stop(stop) => return stop,
                flow => self.shadowed = flow == Flow::Shadow,
            }
        }
    }

    /// Whether the loop above would go straight back to the blocks, with the same deadline.
    #[inline]
    pub(super) fn is_undisturbed(&self) -> bool {
        let (event, interrupt) = self.bus.poll();
        let is_due = self.clock.is_spent() || self.clock.until.min(event) != self.clock.deadline;
        !(is_due || (interrupt && self.flags.has(Eflags::IF)) || self.memory.code_changed())
    }

    /// The reference for [`Self::run`], which has stopped at `end`.
    #[cfg(test)]
    pub(super) fn run_without_cache(&mut self, until: u64, end: u64) {
        self.clock.deadline = until;
        while self.now() < end {
            if self.halted { self.clock.spend(1) } else { _ = self.step() }
        }
        self.clock.settle();
    }

    /// Runs cached code up to a checkpoint.
    fn run_blocks(&mut self, ops: &mut Ops) -> Flow {
        let mut unlinked = None;
        self.note_flatness();
        loop {
            let Some(at) = self.block(ops, unlinked.take()) else { return self.step() };
            match ops.run(self, at) {
                Exit::Checkpoint => return Flow::Checkpoint,
                Exit::Shadow => return Flow::Shadow,
                Exit::Step => return self.step(),
                Exit::Stop => return Flow::Stop(self.blocks.stop),
                Exit::Resume => {}
                Exit::Link => unlinked = Some(self.blocks.unlinked),
            }
        }
    }

    /// Runs one instruction without the cache.
    pub(super) fn step(&mut self) -> Flow {
        const SINGLE_STEP: u32 = 1 << 14;
        let tracing = self.flags.has(Eflags::TF);
        self.clock.spend(1);
        self.set_restart();
        let flow = match self.fetch() {
            Ok(instruction) => self.perform(&instruction),
            Err(fault) => self.raise(fault),
        };
        if tracing && matches!(flow, Flow::Next | Flow::Checkpoint) {
            self.debug[6] |= SINGLE_STEP;
            return self.accept(Fault::DEBUG.vector);
        }
        flow
    }

    /// Runs the instruction that is at EIP.
    #[inline]
    pub(super) fn perform(&mut self, instruction: &Instruction) -> Flow {
        self.set_restart();
        self.eip = self.eip.wrapping_add(instruction.length.into()) & self.segment(Seg::Cs).size().mask();
        self.execute(instruction).unwrap_or_else(|fault| self.raise(fault))
    }

    /// Touches the next page only if the instruction reaches into it.
    fn fetch(&mut self) -> Outcome<Instruction> {
        let code = *self.segment(Seg::Cs);
        let room = (u64::from(code.limit) + 1).saturating_sub(self.eip.into()).min(LONGEST as u64) as usize;
        let (mut bytes, mut length) = ([0; LONGEST], 0);
        while length < room {
            let linear = code.base.wrapping_add(self.eip).wrapping_add(length as u32);
            let end = room.min(length + rest_of_page(linear) as usize);
            let target = self.target(linear, false, false)?;
            for (n, byte) in bytes[length..end].iter_mut().enumerate() {
                *byte = match target {
                    Target::Ram(place) | Target::Rom(place) => self.memory.bytes()[place + n],
                    Target::Device(address) => self.bus.read(&mut self.memory, address + n as u32),
                };
            }
            length = end;
            if let Some(instruction) = decode(&bytes[..length], code.size()) {
                return Ok(instruction);
            }
        }
        Err(Fault::GENERAL)
    }

    pub(super) fn input(&mut self, port: u16, size: Size) -> u32 {
        self.clock.spend(self.clock.port_cost);
        self.bus.input(&mut self.memory, self.clock.now(), port, size) & size.mask()
    }

    pub(super) fn output(&mut self, port: u16, size: Size, value: u32) {
        self.clock.spend(self.clock.port_cost);
        self.bus.output(&mut self.memory, self.clock.now(), port, size, value);
    }
}
