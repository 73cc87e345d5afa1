//! The AT's pair of 8259A interrupt controllers, edge-triggered, the second cascaded into line 2 of the first.

use crate::state::state_struct;

const CASCADE: u8 = 2;
const SPURIOUS: u8 = 7;

#[derive(Clone, Copy, Default)]
struct Controller {
    requests: u8,
    in_service: u8,
    mask: u8,
    base: u8,
    /// The line with the highest priority.
    first: u8,
    /// A bit for each of ICW2 to ICW4 that is still to come.
    expected: u8,
    auto_eoi: bool,
    special_mask: bool,
    reads_in_service: bool,
    polled: bool,
}
state_struct!(Controller {
    requests,
    in_service,
    mask,
    base,
    first,
    expected,
    auto_eoi,
    special_mask,
    reads_in_service,
    polled
});

impl Controller {
    /// 0 for the highest priority among `lines`, and 8 if there are none.
    fn rank(&self, lines: u8) -> u32 {
        lines.rotate_right(self.first.into()).trailing_zeros()
    }

    fn best(&self, lines: u8) -> u8 {
        self.first.wrapping_add(self.rank(lines) as u8) & 7
    }

    #[inline]
    fn pending(&self, cascaded: u8) -> Option<u8> {
        let wanted = (self.requests | cascaded) & !self.mask;
        let busy = if self.special_mask { self.in_service & !self.mask } else { self.in_service };
        (wanted != 0 && self.rank(wanted) < self.rank(busy)).then(|| self.best(wanted))
    }

    fn serve(&mut self, line: Option<u8>) -> u8 {
        let Some(line) = line else { return self.base | SPURIOUS };
        self.requests &= !(1 << line);
        self.in_service |= u8::from(!self.auto_eoi) << line;
        self.base | line
    }

    fn command(&mut self, byte: u8) {
        if byte & 0x10 != 0 {
            *self = Self { expected: 1 | !byte & 2 | (byte & 1) << 2, base: self.base, ..Self::default() };
        } else if byte & 0x08 != 0 {
            self.polled = byte & 0x04 != 0;
            self.reads_in_service = if byte & 0x02 != 0 { byte & 0x01 != 0 } else { self.reads_in_service };
            self.special_mask = if byte & 0x40 != 0 { byte & 0x20 != 0 } else { self.special_mask };
        } else {
            let (rotate, specific, end) = (byte & 0x80 != 0, byte & 0x40 != 0, byte & 0x20 != 0);
            let line = if specific { byte & 7 } else { self.best(self.in_service) };
            self.in_service &= !(u8::from(end) << line);
            if rotate && (end || specific) {
                self.first = (line + 1) & 7;
            }
        }
    }

    fn data(&mut self, byte: u8) {
        match self.expected.trailing_zeros() {
            0 => self.base = byte & !7,
            1 => {}
            2 => self.auto_eoi = byte & 2 != 0,
            _ => self.mask = byte,
        }
        self.expected &= self.expected.wrapping_sub(1);
    }
}

#[derive(Default)]
pub struct Pic {
    controllers: [Controller; 2],
}
state_struct!(Pic, b"PIC ", 1, { controllers });

impl Pic {
    pub fn raise(&mut self, line: u8) {
        self.controllers[usize::from(line / 8)].requests |= 1 << (line % 8);
    }

    /// A request that is withdrawn before it is served is lost.
    pub fn lower(&mut self, line: u8) {
        self.controllers[usize::from(line / 8)].requests &= !(1 << (line % 8));
    }

    #[inline]
    fn line(&self) -> Option<u8> {
        self.controllers[0].pending(u8::from(self.controllers[1].pending(0).is_some()) << CASCADE)
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        self.line().is_some()
    }

    pub fn is_masked(&self, line: u8) -> bool {
        self.controllers[usize::from(line / 8)].mask >> (line % 8) & 1 != 0
    }

    pub fn is_in_service(&self, line: u8) -> bool {
        self.controllers[usize::from(line / 8)].in_service >> (line % 8) & 1 != 0
    }

    pub fn acknowledge(&mut self) -> u8 {
        let line = self.line();
        let [master, slave] = &mut self.controllers;
        let vector = master.serve(line);
        if line == Some(CASCADE) { slave.serve(slave.pending(0)) } else { vector }
    }

    /// Ports 20h, 21h, A0h and A1h.
    /// A request shows only while its line is high, and `low` has a bit for each line that is not.
    pub fn read(&mut self, port: u16, low: u16) -> u8 {
        let controller = &mut self.controllers[usize::from(port >> 7 & 1)];
        if std::mem::take(&mut controller.polled) {
            let line = controller.pending(0);
            return controller.serve(line) & 7 | u8::from(line.is_some()) << 7;
        }
        match (port & 1, controller.reads_in_service) {
            (0, true) => controller.in_service,
            (0, false) => controller.requests & !low.to_le_bytes()[usize::from(port >> 7 & 1)],
            _ => controller.mask,
        }
    }

    pub fn write(&mut self, port: u16, byte: u8) {
        let controller = &mut self.controllers[usize::from(port >> 7 & 1)];
        if port & 1 == 0 { controller.command(byte) } else { controller.data(byte) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_served_by_priority_through_the_cascade() {
        let mut pic = Pic::default();
        for (port, base) in [(0x20, 0x08), (0xA0, 0x70)] {
            pic.write(port, 0x11);
            [base, 4, 1].into_iter().for_each(|byte| pic.write(port + 1, byte));
        }
        [5, 12].into_iter().for_each(|line| pic.raise(line));
        assert_eq!((pic.acknowledge(), pic.is_pending()), (0x74, false));
        pic.raise(0);
        assert_eq!(pic.acknowledge(), 0x08);
        pic.write(0x20, 0x20);
        assert!(!pic.is_pending(), "line 2 is still in service");
        pic.write(0x20, 0x20);
        assert_eq!(pic.acknowledge(), 0x0D);
    }
}
