//! Where the built-in DOS meets the drive's memory: the memory commands, and the buffers of the block commands.

use super::model::Model;
use super::model::c1541::{self, COMMAND_BUFFER, FIRST_BUFFER};
use super::{Connected, Power};
use crate::machine::plus4::drive::Request;
use crate::media::cbm::disk::{Place, SECTOR_SIZE};

/// Where U3 leads. U4 to U8 follow, three bytes apart.
const USER_CODE: u16 = 0x0500;

impl Connected<'_> {
    /// A read by the drive's CPU.
    pub(super) fn peek(&mut self, address: u16) -> u8 {
        self.unit.board.read(address, self.unit.cpu.now, &mut self.slot)
    }

    pub(super) fn poke(&mut self, address: u16, value: u8) {
        self.unit.board.write(address, value, self.unit.cpu.now, &mut self.slot);
    }

    pub(super) fn bytes(&mut self, address: u16, length: usize) -> Vec<u8> {
        (0..length).map(|offset| self.peek(address.wrapping_add(offset as u16))).collect()
    }

    pub(super) fn store(&mut self, address: u16, bytes: &[u8]) {
        for (offset, &byte) in bytes.iter().enumerate() {
            self.poke(address.wrapping_add(offset as u16), byte);
        }
    }

    pub(super) fn buffer_address(&self, number: u8) -> u16 {
        (FIRST_BUFFER + (u16::from(number & 15) << 8)) % self.unit.board.ram_size()
    }

    /// The secondary address after LISTEN or TALK.
    pub(super) fn select(&mut self, secondary: u8) {
        if self.unit.power != Power::Off && !self.unit.runs_original {
            self.unit.board.head.leave_track(&mut self.slot);
            for (channel, number) in self.dos.direct_channels() {
                let address = usize::from(self.buffer_address(number));
                self.dos.direct_buffer(channel).copy_from_slice(&self.unit.board.ram[address..][..SECTOR_SIZE]);
            }
        }
        self.dos.select(secondary, self.slot.disk());
    }

    /// UNLISTEN, at which a name or a command takes effect.
    pub(super) fn finish_listening(&mut self) {
        let text = self.dos.command().to_vec();
        self.dos.release(self.slot.disk());
        let request = self.dos.request.take();
        if self.unit.runs_original {
            return;
        }
        if self.unit.power == Power::Off {
            self.switch_on();
        }
        if !text.is_empty() {
            self.store(COMMAND_BUFFER, &text);
            self.poke(self.unit.board.model.firmware().command_size, text.len() as u8);
        }
        if let Some(place) = self.dos.visited.take() {
            self.note_visit(place);
        }
        for (channel, number) in self.dos.direct_channels() {
            let address = usize::from(self.buffer_address(number));
            self.unit.board.ram[address..][..SECTOR_SIZE].copy_from_slice(self.dos.direct_buffer(channel));
        }
        if let Some(request) = request {
            self.unit.identified = true;
            self.serve(request);
        }
    }

    fn serve(&mut self, request: Request) {
        match request {
            Request::Identify => {}
            Request::Read { address, count } => {
                let bytes = self.bytes(address, count);
                self.dos.reply(&bytes);
            }
            Request::Write { address, bytes } => self.store(address, &bytes),
            Request::Execute(address) => self.unit.start = Some(address),
            Request::ExecuteUser(number) => self.unit.start = Some(USER_CODE + 3 * u16::from(number)),
            Request::ExecuteBuffer(number) => self.unit.start = Some(self.buffer_address(number)),
            Request::Utility(pieces) => {
                for (address, bytes) in &pieces {
                    self.store(*address, bytes);
                }
                self.unit.start = pieces.first().map(|&(address, _)| address);
            }
        }
        if self.unit.start.is_some() || self.next_job().is_some() {
            self.wake();
        }
    }

    /// Leaves the head and the variables as a real DOS would that had just read this sector. Loaders open a file
    /// through the KERNAL, and then look there for where it begins.
    fn note_visit(&mut self, place: Place) {
        self.note_disk();
        self.seek(place.track);
        self.note_header(place);
        if self.unit.board.model == Model::C1541 {
            self.store(c1541::TRACK, &[place.track, place.sector]);
            self.poke(c1541::FILE_TRACK, place.track);
            self.poke(c1541::FILE_SECTOR, place.sector);
        }
    }
}
