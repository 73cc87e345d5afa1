//! BASIC 2.0's COPY, between rectangles of the screen, arrays and files.

use super::graphics::Point;
use super::number::kind;
use super::{Interpreter, token};
use crate::basic::{Error, Evaluate, Result, Scan};
use crate::machine::msx::firmware::msx2::blocks::{Block, LEFTWARDS, UPWARDS};
use crate::machine::msx::firmware::pixels::bitmap::Bitmap;
use crate::machine::msx::firmware::rom::*;
use crate::media::fat::Name;

pub const PAGE_ROWS: u16 = 256;
/// The width and height that come before the pixels in an array or file.
const HEADER_SIZE: u32 = 4;
const CHUNK_SIZE: usize = 1024;

/// What holds a rectangle off the screen.
enum Store {
    Array { address: u16, size: u32 },
    File(Name),
}

impl Interpreter<'_> {
    pub(super) fn copy(&mut self) -> Result<()> {
        if !self.is_msx2() {
            return self.disk_statement(token::COPY);
        } else if self.accept(token::SCREEN) {
            // There is no digitiser to copy from.
            return self.optional(Self::byte).map(drop);
        } else if self.is_at_point() {
            return self.copy_from_screen();
        }
        let source = self.store_operand()?;
        let direction = self.further(|this| this.byte_to(3))?.unwrap_or(0);
        let has_target = self.accept(token::TO);
        if has_target && self.is_at_point() {
            return self.copy_to_screen(source, direction << 2);
        }
        match (source, has_target.then(|| self.store_operand()).transpose()?) {
            (Store::Array { address, size }, Some(Store::File(name))) => {
                self.write_file(name, &[], address.into(), size, false)
            }
            (Store::File(name), Some(Store::Array { address, size })) => {
                let file = self.find_file(name)?;
                self.read_range(&file, 0, address.into(), size, false)
            }
            (Store::File(name), target) => {
                self.copy_files(name, if let Some(Store::File(to)) = target { Some(to) } else { None })
            }
            _ => Err(Error::IllegalFunctionCall),
        }
    }

    fn is_at_point(&mut self) -> bool {
        matches!(self.token(), b'(' | token::STEP | token::MINUS)
    }

    /// The name of a numeric array, or else a file's.
    fn store_operand(&mut self) -> Result<Store> {
        let start = self.basic.engine.at;
        if let Some(name) = self.read_name().ok().filter(|name| !kind::is_string(name[0])) {
            let elements = self.find_array(name).map(|array| self.elements(array)).ok_or(Error::IllegalFunctionCall)?;
            return Ok(Store::Array { address: elements.start, size: elements.len() as u32 });
        }
        self.basic.engine.at = start;
        self.disk_pattern().map(Store::File)
    }

    fn bitmap(&self) -> Result<Bitmap> {
        Bitmap::current(&self.g).ok_or(Error::IllegalFunctionCall)
    }

    pub(super) fn page(&mut self) -> Result<u8> {
        self.byte_to((self.bitmap()?.rows() / PAGE_ROWS - 1) as u8)
    }

    /// A corner in all of video RAM, from a point and the page that may follow it.
    fn corner(&mut self, (x, y): Point) -> Result<(u16, u16)> {
        let page = self.further(Self::page)?.unwrap_or(self.g.peek(ACPAGE) & 3);
        let (x, y) = self.on_page((x, y))?;
        Ok((x, y + PAGE_ROWS * u16::from(page)))
    }

    /// A corner lies within the picture, though what is copied may run on below it. Compiled code reaches every row.
    fn on_page(&self, (x, y): Point) -> Result<(u16, u16)> {
        let rows = if self.is_compiled() { PAGE_ROWS } else { self.canvas()?.height as u16 };
        Ok(((x.max(0) as u16).min(self.bitmap()?.width() - 1), (y.max(0) as u16).min(rows - 1)))
    }

    fn copy_from_screen(&mut self) -> Result<()> {
        let cursor = self.graphic_cursor();
        let first = if self.token() == token::MINUS { cursor } else { self.coordinates(cursor)? };
        self.expect(token::MINUS)?;
        let second = self.coordinates(first)?;
        let bitmap = self.bitmap().inspect_err(|_| self.set_graphic_cursor(second))?;
        let (from, (x1, y1), (x2, y2)) = (self.corner(first)?, self.on_page(first)?, self.on_page(second)?);
        let argument = if x2 < x1 { LEFTWARDS } else { 0 } | if y2 < y1 { UPWARDS } else { 0 };
        let block = Block { width: x1.abs_diff(x2) + 1, height: y1.abs_diff(y2) + 1, argument };
        self.set_graphic_cursor(second);
        self.expect(token::TO)?;
        if self.token() == token::STEP {
            return Err(Error::Syntax);
        } else if self.is_at_point() {
            let target = self.coordinates(second)?;
            let (to, operation) = (self.corner(target)?, self.logical_operation()?);
            self.set_graphic_cursor(target);
            self.g.poke(LOGOPR, operation);
            block.copy(&mut self.g, bitmap, from, to, operation);
            return Ok(());
        }
        match self.store_operand()? {
            Store::Array { size, .. } if size < block.array_size(bitmap) => return Err(Error::IllegalFunctionCall),
            Store::Array { address, .. } => block.save(&mut self.g, bitmap, from, address),
            Store::File(name) => self.save_picture(name, bitmap, block, from)?,
        }
        Ok(())
    }

    fn copy_to_screen(&mut self, source: Store, argument: u8) -> Result<()> {
        let target = self.coordinates(self.graphic_cursor())?;
        let bitmap = self.bitmap().inspect_err(|_| self.set_graphic_cursor(target))?;
        let (to, operation) = (self.corner(target)?, self.logical_operation()?);
        self.set_graphic_cursor(target);
        self.g.poke(LOGOPR, operation);
        match source {
            Store::Array { address, .. } => {
                Block::of_array(&self.g, address, argument).load(&mut self.g, bitmap, address, to, operation)
            }
            Store::File(name) => self.load_picture(name, bitmap, argument, to, operation)?,
        }
        Ok(())
    }

    fn save_picture(&mut self, name: Name, bitmap: Bitmap, block: Block, from: (u16, u16)) -> Result<()> {
        let (mut file, mut chunk) = (self.create_file(name)?, arrayvec::ArrayVec::<u8, CHUNK_SIZE>::new());
        chunk.extend([block.width, block.height].into_iter().flat_map(u16::to_le_bytes));
        let mut pixels = block.pixels(bitmap, from).peekable();
        while pixels.peek().is_some() {
            let colours = (0..8 / bitmap.bits)
                .map(|_| pixels.next().flatten().map_or(0, |pixel| bitmap.read(&mut self.g, pixel)));
            chunk.push(colours.fold(0, |byte, colour| u8::wrapping_shl(byte, bitmap.bits.into()) | colour));
            if chunk.is_full() || pixels.peek().is_none() {
                let end = file.size;
                self.write_bytes(&mut file, end, &chunk.take())?;
            }
        }
        Ok(())
    }

    fn load_picture(&mut self, name: Name, bitmap: Bitmap, argument: u8, to: (u16, u16), operation: u8) -> Result<()> {
        let (file, mut chunk) = (self.find_file(name)?, [0; CHUNK_SIZE]);
        self.read_bytes(&file, 0, &mut chunk)?;
        let [width, height] = [0, 2].map(|at| u16::from_le_bytes([chunk[at], chunk[at + 1]]));
        let mut pixels = Block { width, height, argument }.pixels(bitmap, to).peekable();
        for offset in (HEADER_SIZE..file.size).step_by(CHUNK_SIZE) {
            let count = self.read_bytes(&file, offset, &mut chunk)?;
            let colours = chunk[..count]
                .iter()
                .flat_map(|byte| (0..8).step_by(bitmap.bits.into()).rev().map(move |shift| byte >> shift));
            for (colour, pixel) in colours.zip(&mut pixels) {
                pixel.inspect(|&pixel| bitmap.write(&mut self.g, pixel, colour, operation));
            }
            if pixels.peek().is_none() {
                break;
            }
        }
        Ok(())
    }
}
