//! The 1541 firmware's conversions to and from GCR, on the variables that loaders expect them to use.

use super::Connected;
use super::model::c1541::*;
use crate::media::cbm::disk::SECTOR_SIZE;
use crate::media::cbm::gcr;

/// The bytes of a coded block that do not fit its buffer.
const EXCESS: usize = gcr::BLOCK_SIZE / 4 * 5 - SECTOR_SIZE;

impl Connected<'_> {
    fn buffer(&mut self) -> u16 {
        u16::from_le_bytes([self.peek(BUFFER), self.peek(BUFFER + 1)])
    }

    /// The place of coded byte Y. At the end of the page, the next buffer takes over.
    fn next_coded(&mut self) -> u16 {
        let address = self.buffer().wrapping_add(self.unit.cpu.y.into());
        self.unit.cpu.y = self.unit.cpu.y.wrapping_add(1);
        if self.unit.cpu.y == 0 {
            let page = self.peek(NEXT_BUFFER);
            self.poke(BUFFER + 1, page);
            self.unit.cpu.y = self.peek(NEXT_BUFFER + 1);
        }
        self.poke(CODED_INDEX, self.unit.cpu.y);
        address
    }

    pub(super) fn decode_group(&mut self) {
        let coded = [(); 5].map(|()| {
            let address = self.next_coded();
            self.peek(address)
        });
        self.store(GROUP, &gcr::decode(&coded));
    }

    pub(super) fn encode_group(&mut self) {
        self.unit.cpu.y = self.peek(CODED_INDEX);
        for byte in gcr::encode(&self.bytes(GROUP, 4)) {
            let address = self.next_coded();
            self.poke(address, byte);
        }
    }

    /// A block that was read has its excess after the buffer, and one that was coded for writing has it before.
    pub(super) fn decode_block(&mut self, as_read: bool) {
        let buffer = self.buffer() & 0xFF00;
        let coded = if as_read {
            [self.bytes(buffer, SECTOR_SIZE), self.bytes(OVERFLOW, EXCESS)]
        } else {
            [self.bytes(OVERFLOW + 1, EXCESS), self.bytes(buffer, SECTOR_SIZE)]
        };
        let block = gcr::decode(&coded.concat());
        self.poke(FOUND_MARK, block[0]);
        self.store(buffer, &block[1..=SECTOR_SIZE]);
        self.poke(CHECKSUM, block[SECTOR_SIZE + 1]);
        self.poke(BUFFER, 0);
    }

    /// Codes the buffer as a data block, or else as it is.
    pub(super) fn encode_buffer(&mut self, as_block: bool) {
        let buffer = self.buffer() & 0xFF00;
        let mut bytes = self.bytes(buffer, SECTOR_SIZE);
        if as_block {
            bytes = [self.bytes(DATA_MARK, 1), bytes, vec![self.peek(CHECKSUM), 0, 0]].concat();
        }
        let coded = gcr::encode(&bytes);
        self.store(OVERFLOW + 1, &coded[..EXCESS]);
        self.store(buffer, &coded[EXCESS..]);
        self.poke(BUFFER, 0);
    }

    /// The variables hold a header's fields in the opposite order to the disk.
    pub(super) fn decode_header(&mut self) {
        let mut header = gcr::decode(&self.bytes(CODED_HEADER, 10));
        header[1..6].reverse();
        self.store(HEADER_ID, &header[1..6]);
    }

    pub(super) fn encode_header(&mut self) {
        let mut header = [self.bytes(HEADER_MARK, 1), self.bytes(HEADER_ID, 5), vec![0, 0]].concat();
        header[1..6].reverse();
        self.store(CODED_HEADER, &gcr::encode(&header));
    }
}
