//! The built-in firmware's conversions to and from GCR, on the variables that loaders expect them to use.

use super::Connected;
use super::model::c1541::*;
use super::model::c1551;
use crate::media::cbm::disk::SECTOR_SIZE;
use crate::media::cbm::gcr;

/// The bytes of a coded block that do not fit its buffer.
const EXCESS: usize = gcr::BLOCK_SIZE / 4 * 5 - SECTOR_SIZE;

/// Where the 1541 or the 1551 keeps the parts of a block.
struct Block {
    buffer: u16,
    /// The part of a coded block that comes before the buffer.
    overflow: u16,
    checksum: u16,
    found_mark: u16,
    found_checksum: u16,
}

impl Connected<'_> {
    /// The 1551 codes a track's headers in its first buffer, wherever the pointer leads.
    fn block(&mut self, of_headers: bool) -> Block {
        let pointer = if self.unit.is_parallel() { c1551::BUFFER } else { BUFFER };
        if self.unit.is_parallel() && of_headers {
            self.store(pointer, &FIRST_BUFFER.to_le_bytes());
        }
        self.poke(pointer, 0);
        let buffer = self.buffer_at(pointer);
        if self.unit.is_parallel() {
            use c1551::{CHECKSUM, FOUND_CHECKSUM, FOUND_MARK, OVERFLOW};
            Block {
                buffer,
                overflow: OVERFLOW,
                checksum: CHECKSUM,
                found_mark: FOUND_MARK,
                found_checksum: FOUND_CHECKSUM,
            }
        } else {
            Block {
                buffer,
                overflow: OVERFLOW + 1,
                checksum: CHECKSUM,
                found_mark: FOUND_MARK,
                found_checksum: CHECKSUM,
            }
        }
    }

    fn buffer_at(&mut self, pointer: u16) -> u16 {
        u16::from_le_bytes([self.peek(pointer), self.peek(pointer + 1)])
    }

    /// The place of coded byte Y. At the end of the page, the next buffer takes over.
    fn next_coded(&mut self) -> u16 {
        let address = self.buffer_at(BUFFER).wrapping_add(self.unit.cpu.y.into());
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

    /// A block that a 1541 has read has its excess after the buffer, and any other has it before.
    pub(super) fn decode_block(&mut self, as_read: bool) {
        let block = self.block(false);
        let coded = if as_read {
            [self.bytes(block.buffer, SECTOR_SIZE), self.bytes(OVERFLOW, EXCESS)]
        } else {
            [self.bytes(block.overflow, EXCESS), self.bytes(block.buffer, SECTOR_SIZE)]
        };
        let bytes = gcr::decode(&coded.concat());
        self.poke(block.found_mark, bytes[0]);
        self.store(block.buffer, &bytes[1..=SECTOR_SIZE]);
        self.poke(block.found_checksum, bytes[SECTOR_SIZE + 1]);
    }

    /// Codes the buffer as a data block, or else as it is.
    pub(super) fn encode_buffer(&mut self, as_block: bool) {
        let block = self.block(!as_block);
        let mut bytes = self.bytes(block.buffer, SECTOR_SIZE);
        if as_block {
            let mark = if self.unit.is_parallel() { gcr::DATA_MARK } else { self.peek(DATA_MARK) };
            bytes = [vec![mark], bytes, vec![self.peek(block.checksum), 0, 0]].concat();
        }
        let coded = gcr::encode(&bytes);
        self.store(block.overflow, &coded[..EXCESS]);
        self.store(block.buffer, &coded[EXCESS..]);
    }

    pub(super) fn header_byte(&mut self) -> u8 {
        let (place, _) = self.job_target();
        let id = self.bytes(self.unit.board.model.firmware().disk_id, 2);
        let mut header = [gcr::HEADER_MARK, 0, place.sector, place.track, id[1], id[0], 0, 0];
        header[1] = gcr::checksum(&header[2..]);
        gcr::encode(&header)[usize::from(self.unit.cpu.y & 7)]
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
