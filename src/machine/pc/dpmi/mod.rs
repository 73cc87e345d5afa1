//! A DPMI 0.9 host, for programs that bring none.
//!
//! An extender that finds a host uses it in place of its own, so this one answers only once it has been asked for: by
//! the config, or by running `CWSDPMI`, as DJGPP's programs do when they find none.
//!
//! A client runs at privilege 3 without paging. Every interrupt leads to a trap, which takes the client's registers as a
//! [`Context`] and ends by going on with another one, in either mode. The same row of traps, one for each vector, serves
//! as the gates, as the handlers that a client chains to, and in real mode as the way up to the client.

mod client;
mod descriptors;
mod services;

use super::drivers::Drivers;
use super::firmware::guest::{Guest, address};
use super::firmware::rom::{DpmiTrap, Entry};
use crate::cpu::x86::{Context, Cpu, Eflags, Reg, Seg};
use crate::state::{State, Stream, sync_fields};
use client::{Client, REAL_STACK_PARAGRAPHS};
use descriptors::{BIG, CODE, DATA, Descriptor, Descriptors, STUB_SIZE};

/// INT 2Fh's function that finds a host.
pub const FIND_HOST: u16 = 0x1687;
const MOST_CLIENTS: usize = 4;
const PSP_ENVIRONMENT: u16 = 0x2C;

/// Why a client cannot go on.
pub type Fatal = String;

#[derive(Default)]
pub struct Dpmi {
    /// The PSP of the `CWSDPMI` that has asked for the host. It leaves when its client does.
    resident: Option<u16>,
    /// A client may start another.
    clients: Vec<Client>,
}

impl State for Dpmi {
    fn sync(&mut self, s: &mut Stream) {
        s.chunk(b"DPMI", 1, |s| {
            sync_fields!(self, s; resident; skip: clients);
            s.list(&mut self.clients, MOST_CLIENTS);
        });
    }
}

fn cpu(g: &mut Guest) -> &mut Cpu {
    g
}

impl Dpmi {
    pub fn is_offered(&self, g: &Guest) -> bool {
        self.resident.is_some() || g.bus.config.has_dpmi
    }

    pub fn describe(&self, g: &mut Guest) {
        const TAKES_32_BITS: u16 = 1;
        g.set_ax(0);
        g.set_bx(TAKES_32_BITS);
        g.set_cl(4);
        g.set_dx(services::VERSION);
        g.set_si(REAL_STACK_PARAGRAPHS);
        g.set_pointer(Seg::Es, Reg::Di, g.entry(Entry::DpmiEnter));
    }

    /// `psp` is DOS's current one. After an error the processor is in real mode, for DOS to end the program.
    pub fn trap(&mut self, trap: DpmiTrap, g: &mut Guest, drivers: &mut Drivers, psp: u16) -> Result<(), Fatal> {
        let (context, privilege) = (cpu(g).context(), cpu(g).privilege());
        let outcome = match (trap, self.clients.last_mut()) {
            (DpmiTrap::DpmiInstall, _) => {
                self.resident = Some(psp);
                return Ok(());
            }
            (DpmiTrap::DpmiEnter, _) => self.enter(g, drivers, psp, context),
            (_, None) => Err("a call to the DPMI host from no client".into()),
            (DpmiTrap::DpmiStub, Some(client)) => {
                let distance = (context.eip as u16).wrapping_sub(g.offset_of(Entry::DpmiStubs));
                let vector = (distance / STUB_SIZE).wrapping_sub(1) as u8;
                match privilege {
                    None => client.come_up(g, vector, context),
                    Some(0) => client.take_interrupt(g, drivers, vector, context),
                    Some(_) => client.take_chained(g, drivers, vector, context),
                }
            }
            (DpmiTrap::DpmiBack, Some(client)) => client.come_back(g, context),
            (DpmiTrap::DpmiReturn, Some(client)) => client.end_handler(g, context),
            (DpmiTrap::DpmiRecover, Some(client)) => client.end_exception(g, context),
            (DpmiTrap::DpmiSwitch, Some(client)) => client.switch(g, privilege.is_some(), context),
            (DpmiTrap::DpmiUnhandled, Some(_)) => {
                Err("an exception that the program passed on to the DPMI host".into())
            }
        };
        if outcome.is_err() {
            cpu(g).enter_real(&Context::default());
        }
        outcome
    }

    /// A far call, which returns in protected mode.
    fn enter(&mut self, g: &mut Guest, drivers: &mut Drivers, psp: u16, mut context: Context) -> Result<(), Fatal> {
        context.eip = g.word(g.stacked(0)).into();
        context[Seg::Cs] = g.word(g.stacked(1));
        context[Reg::Sp] = g.sp().wrapping_add(4).into();
        let number = self.clients.len() as u8;
        let has_room = self.clients.len() < MOST_CLIENTS;
        let Some(start) = has_room.then(|| drivers.lend(g, number, descriptors::SIZE)).flatten() else {
            context.flags |= Eflags::CF.bits();
            cpu(g).enter_real(&context);
            return Ok(());
        };
        g.set_a20(true);
        let (tables, is_32_bit) = (Descriptors(start), context[Reg::Ax] & 1 != 0);
        tables.install(g, is_32_bit);
        let client = Client::new(g, number, tables, is_32_bit, psp, context[Seg::Es]);

        let mut select = |descriptor: Descriptor| tables.allocate(g, 1, descriptor).unwrap_or(0);
        let (data, stack) = (context[Seg::Ds], context[Seg::Ss]);
        context[Seg::Cs] = select(Descriptor::of_segment(context[Seg::Cs], CODE));
        context[Seg::Ds] =
            select(Descriptor::of_segment(data, DATA | if is_32_bit && data == stack { BIG } else { 0 }));
        context[Seg::Ss] = if data == stack { context[Seg::Ds] } else { select(Descriptor::of_segment(stack, DATA)) };
        context[Seg::Es] = select(Descriptor { limit: 0xFF, ..Descriptor::of_segment(psp, DATA) });
        (context[Seg::Fs], context[Seg::Gs]) = (0, 0);
        let environment = g.word(address(psp, PSP_ENVIRONMENT));
        if environment != 0 {
            let selector = tables.allocate(g, 1, Descriptor::of_segment(environment, DATA)).unwrap_or(0);
            g.set_word(address(psp, PSP_ENVIRONMENT), selector);
        }
        context.flags &= !Eflags::CF.bits();
        let outcome = client.resume(g, &context);
        self.clients.push(client);
        outcome
    }

    /// Call it after DOS has worked. However a client has ended, its PSP is then no longer its own.
    pub fn forget_ended(&mut self, g: &mut Guest, drivers: &mut Drivers) {
        while let Some(client) =
            self.clients.pop_if(|client| g.word(address(client.psp.wrapping_sub(1), 1)) != client.psp)
        {
            client.restore_vectors(g);
            drivers.take_back_all(client.number);
            if self.clients.is_empty() {
                drivers.restore_a20(g);
                if let Some(psp) = self.resident.take() {
                    super::dos::memory::free_all(g, psp);
                }
            }
        }
    }
}
