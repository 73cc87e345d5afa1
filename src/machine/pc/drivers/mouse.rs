//! INT 33h: a mouse driver like Microsoft's, which draws its own pointer.

use arrayvec::ArrayVec;

use crate::cpu::x86::{Reg, Seg};
use crate::machine::input::Controls;
use crate::machine::pc::bios::data;
use crate::machine::pc::bios::video::modes::{Layout, Mode};
use crate::machine::pc::bios::video::screen::Screen;
use crate::machine::pc::bus::MOUSE_IRQ;
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::firmware::rom::Entry;
use crate::state::state_struct;

// Functions, in AX.
const RESET: u16 = 0x00;
const SHOW: u16 = 0x01;
const HIDE: u16 = 0x02;
const GET_POSITION: u16 = 0x03;
const SET_POSITION: u16 = 0x04;
const GET_PRESSES: u16 = 0x05;
const GET_RELEASES: u16 = 0x06;
const SET_X_RANGE: u16 = 0x07;
const SET_Y_RANGE: u16 = 0x08;
const SET_SHAPE: u16 = 0x09;
const SET_TEXT_CURSOR: u16 = 0x0A;
const GET_MOTION: u16 = 0x0B;
const SET_HANDLER: u16 = 0x0C;
const SET_RATIOS: u16 = 0x0F;
const SWAP_HANDLER: u16 = 0x14;
const STATE_SIZE: u16 = 0x15;
const SAVE_STATE: u16 = 0x16;
const RESTORE_STATE: u16 = 0x17;
const SET_SENSITIVITY: u16 = 0x1A;
const GET_SENSITIVITY: u16 = 0x1B;
const GET_PAGE: u16 = 0x1E;
const SOFT_RESET: u16 = 0x21;
const GET_LANGUAGE: u16 = 0x23;
const GET_VERSION: u16 = 0x24;
const GET_INFO: u16 = 0x25;
const GET_GREATEST: u16 = 0x26;
const GET_MASKS_AND_MOTION: u16 = 0x27;
const GET_HOT_SPOT: u16 = 0x2A;
const RESET_HARDWARE: u16 = 0x2F;
const GET_RANGES: u16 = 0x31;
const LIST_FUNCTIONS: u16 = 0x32;
const LIGHT_PEN_ON: u16 = 0x0D;
const LIGHT_PEN_OFF: u16 = 0x0E;
const SET_EXCLUSION: u16 = 0x10;
const SET_DOUBLING: u16 = 0x13;
const SET_SHIFTED_HANDLER: u16 = 0x18;
const GET_SHIFTED_HANDLER: u16 = 0x19;
const SET_RATE: u16 = 0x1C;
const SET_PAGE: u16 = 0x1D;
const DISABLE: u16 = 0x1F;
const ENABLE: u16 = 0x20;
const SET_LANGUAGE: u16 = 0x22;

/// In a handler's mask: Shift, Ctrl and Alt.
const SHIFT_KEYS: u16 = 0xE0;
const PS_2: u16 = 4;

const MOVED: u16 = 1;
/// The size that function 15h reports. Functions 16h and 17h keep the state here and not in that buffer.
const SAVED_SIZE: u16 = 16;

/// The pixels to keep and then those to invert, leftmost in the top bit.
#[rustfmt::skip]
const ARROW: [[u16; 16]; 2] = [
    [0x7FFF, 0x3FFF, 0x1FFF, 0x0FFF, 0x07FF, 0x03FF, 0x01FF, 0x00FF, 0x007F, 0x007F, 0x01FF, 0x20FF, 0x70FF, 0xF0FF, 0xF9FF, 0xFFFF],
    [0x0000, 0x0000, 0x4000, 0x6000, 0x7000, 0x7800, 0x7C00, 0x7E00, 0x7F00, 0x7C00, 0x4C00, 0x0600, 0x0600, 0x0600, 0x0000, 0x0000],
];

/// How often a button went down, or up, since the program last asked, and where it last did.
#[derive(Clone, Copy, Default)]
struct Clicks {
    count: u16,
    place: [u16; 2],
}
state_struct!(Clicks { count, place });

#[derive(Clone, Copy, Default)]
struct Setup {
    /// The least and greatest coordinate on each axis.
    ranges: [[i16; 2]; 2],
    /// Mickeys to eight pixels.
    ratios: [u16; 2],
    sensitivity: [u16; 3],
    /// The pointer shows while this is 0.
    hidden: u16,
    shape: [[u16; 16]; 2],
    hot_spot: [i16; 2],
    text_masks: [u16; 2],
    handler: u32,
    wanted: u16,
}
state_struct!(Setup { ranges, ratios, sensitivity, hidden, shape, hot_spot, text_masks, handler, wanted });

#[derive(Default)]
pub struct Mouse {
    setup: Setup,
    saved_setup: Setup,
    /// In 256ths of a coordinate.
    position: [i32; 2],
    mickeys: [i16; 2],
    buttons: u8,
    clicks: [[Clicks; 2]; 3],
    /// What the handler has yet to hear of.
    events: u16,
    /// Where the pointer is drawn, and what it covers.
    drawn: Option<[i16; 2]>,
    covered: ArrayVec<u8, 256>,
    /// The video mode has changed since the ranges were set.
    new_mode: bool,
    /// The left, top, right and bottom of where the pointer is not shown.
    exclusion: Option<[i16; 4]>,
    /// Handlers for while some of Shift, Ctrl and Alt are held, each with its mask.
    shifted: ArrayVec<(u16, u32), 3>,
    page: u16,
    is_disabled: bool,
}
state_struct!(Mouse { setup, saved_setup, position, mickeys, buttons, clicks, events, drawn, covered, new_mode, exclusion @ 2, shifted @ 2, page @ 2, is_disabled @ 2 });

/// The size of the screen in the driver's coordinates, and the bits of each that a pixel or a cell spans.
fn geometry(g: &Guest) -> ([i16; 2], [u32; 2]) {
    let screen = Screen::shown(g);
    match (g.bus.vga.frame_buffer, Mode::numbered(g.byte(data::MODE))) {
        (Some(buffer), _) => ([buffer.width, buffer.height].map(|size| size.clamp(1, 2048) as i16), [0, 0]),
        (_, Some(mode)) if mode.layout != Layout::Text => ([640, mode.lines as i16], [(mode.columns == 40).into(), 0]),
        _ => ([640, screen.rows as i16 * 8], [3 + u32::from(screen.columns == 40), 3]),
    }
}

impl Mouse {
    pub fn reset(&mut self, g: &mut Guest) {
        self.erase(g);
        let setup = Setup {
            ratios: [8, 16],
            sensitivity: [50; 3],
            hidden: 1,
            shape: ARROW,
            text_masks: [0x77FF, 0x7700],
            ..Setup::default()
        };
        *self = Self { setup, saved_setup: self.saved_setup, buttons: self.buttons, new_mode: true, ..Self::default() };
        self.fit_mode(g);
    }

    /// A new video mode is about to wipe the pointer away.
    pub fn forget_picture(&mut self) {
        (self.drawn, self.new_mode, self.setup.hidden) = (None, true, 1);
    }

    fn fit_mode(&mut self, g: &Guest) {
        if std::mem::take(&mut self.new_mode) {
            let (size, _) = geometry(g);
            (self.setup.ranges, self.position) =
                (size.map(|size| [0, size - 1]), size.map(|size| i32::from(size) * 128));
        }
    }

    fn confine(&mut self) {
        for (position, [least, greatest]) in self.position.iter_mut().zip(self.setup.ranges) {
            *position = (*position).min(i32::from(greatest) << 8 | 0xFF).max(i32::from(least) << 8);
        }
    }

    /// Text positions are those of whole cells.
    fn place(&self, g: &Guest) -> [u16; 2] {
        let (_, grain) = geometry(g);
        [0, 1].map(|axis| (self.position[axis] >> 8 >> grain[axis] << grain[axis]) as u16)
    }

    pub fn begin_frame(&mut self, g: &mut Guest, controls: &Controls) {
        let mut events = 0;
        if controls.mouse_motion != [0; 2] {
            self.fit_mode(g);
            for (axis, motion) in controls.mouse_motion.into_iter().enumerate() {
                self.mickeys[axis] = self.mickeys[axis].wrapping_add(motion);
                self.position[axis] = self.position[axis]
                    .saturating_add(i32::from(motion) * 2048 / i32::from(self.setup.ratios[axis].max(1)));
            }
            self.confine();
            self.draw(g);
            events = MOVED;
        }
        let changed = std::mem::replace(&mut self.buttons, controls.mouse_buttons.bits()) ^ self.buttons;
        for button in (0..3).filter(|button| changed >> button & 1 != 0) {
            let (released, place) = (usize::from(self.buttons >> button & 1 == 0), self.place(g));
            let clicks = &mut self.clicks[button][released];
            *clicks = Clicks { count: clicks.count.wrapping_add(1), place };
            events |= 2 << (2 * button + released);
        }
        if events & self.handler(g).0 != 0 && !self.is_disabled {
            self.events |= events;
            g.bus.pic.raise(MOUSE_IRQ);
        }
    }

    /// The mask and the address of the handler for the keys that are held.
    fn handler(&self, g: &Guest) -> (u16, u32) {
        let state = u16::from(g.byte(data::SHIFT_STATE));
        let keys = u16::from(state & 3 != 0) << 5 | (state & 12) << 4;
        let shifted = self.shifted.iter().find(|(mask, _)| mask & SHIFT_KEYS == keys);
        shifted.map_or((self.setup.wanted, self.setup.handler), |&(mask, handler)| (mask & !SHIFT_KEYS, handler))
    }

    /// Calls the program's handler from the interrupt, to which it returns.
    pub fn call_handler(&mut self, g: &mut Guest) {
        let events = std::mem::take(&mut self.events);
        let (wanted, handler) = self.handler(g);
        if events & wanted != 0 && handler != 0 {
            g.set_ax(events);
            self.report(g, self.buttons.into(), self.place(g));
            g.set_si(self.mickeys[0] as u16);
            g.regs[Reg::Di] = (self.mickeys[1] as u16).into();
            g.push_word(g.seg(Seg::Cs));
            g.push_word(g.eip as u16);
            g.jump_to(handler);
        }
    }

    fn report(&self, g: &mut Guest, bx: u16, [cx, dx]: [u16; 2]) {
        g.set_bx(bx);
        g.set_cx(cx);
        g.set_dx(dx);
    }

    pub fn service(&mut self, g: &mut Guest) {
        self.fit_mode(g);
        let (function, pair, pointer) = (g.ax(), [g.cx(), g.dx()], g.pointer(Seg::Es, Reg::Dx));
        let (setup, signed) = (&mut self.setup, pair.map(|value| value as i16));
        match function {
            RESET | SOFT_RESET => {
                self.reset(g);
                g.set_ax(0xFFFF);
                g.set_bx(2);
            }
            SHOW => {
                setup.hidden = setup.hidden.saturating_sub(1);
                self.exclusion = None;
            }
            HIDE => setup.hidden = setup.hidden.saturating_add(1),
            GET_POSITION => self.report(g, self.buttons.into(), self.place(g)),
            SET_POSITION => self.position = signed.map(|value| i32::from(value) << 8),
            GET_PRESSES | GET_RELEASES => {
                let clicks = &mut self.clicks[usize::from(g.bx().min(2))][usize::from(function - GET_PRESSES)];
                let (count, place) = (std::mem::take(&mut clicks.count), clicks.place);
                g.set_ax(self.buttons.into());
                self.report(g, count, place);
            }
            SET_X_RANGE | SET_Y_RANGE => {
                setup.ranges[usize::from(function - SET_X_RANGE)] = [signed[0].min(signed[1]), signed[0].max(signed[1])]
            }
            SET_SHAPE => {
                let masks = g.at(Seg::Es, Reg::Dx);
                setup.shape = [masks, masks + 32].map(|mask| std::array::from_fn(|y| g.word(mask + 2 * y as u32)));
                setup.hot_spot = [g.bx() as i16, signed[0]];
            }
            SET_TEXT_CURSOR if g.bx() == 0 => setup.text_masks = pair,
            GET_MOTION => {
                let mickeys = std::mem::take(&mut self.mickeys);
                self.report(g, g.bx(), mickeys.map(|count| count as u16));
            }
            SET_HANDLER | SWAP_HANDLER => {
                let old =
                    (std::mem::replace(&mut setup.wanted, pair[0]), std::mem::replace(&mut setup.handler, pointer));
                if function == SWAP_HANDLER {
                    g.set_cx(old.0);
                    g.set_pointer(Seg::Es, Reg::Dx, old.1);
                }
            }
            SET_RATIOS if !pair.contains(&0) => setup.ratios = pair,
            STATE_SIZE => g.set_bx(SAVED_SIZE),
            SAVE_STATE => self.saved_setup = *setup,
            RESTORE_STATE => *setup = self.saved_setup,
            SET_SENSITIVITY => setup.sensitivity = [g.bx(), pair[0], pair[1]],
            GET_SENSITIVITY => {
                self.report(g, self.setup.sensitivity[0], [self.setup.sensitivity[1], self.setup.sensitivity[2]])
            }
            SET_PAGE => self.page = g.bx(),
            GET_PAGE => g.set_bx(self.page),
            GET_LANGUAGE => g.set_bx(0),
            LIGHT_PEN_ON | LIGHT_PEN_OFF | SET_RATE | SET_LANGUAGE => {}
            SET_DOUBLING => setup.sensitivity[2] = pair[1].min(100),
            SET_EXCLUSION => self.exclusion = Some([signed[0], signed[1], g.si() as i16, g.regs[Reg::Di] as i16]),
            SET_SHIFTED_HANDLER => {
                self.shifted.retain(|(mask, _)| (*mask ^ pair[0]) & SHIFT_KEYS != 0);
                if pair[0] & SHIFT_KEYS == 0 || self.shifted.try_push((pair[0], pointer)).is_err() {
                    g.set_ax(0xFFFF);
                }
            }
            GET_SHIFTED_HANDLER => {
                let found = self.shifted.iter().find(|(mask, _)| (mask ^ pair[0]) & SHIFT_KEYS == 0);
                let (mask, handler) = found.copied().unwrap_or((0, 0));
                self.report(g, (handler >> 16) as u16, [mask, handler as u16]);
            }
            DISABLE => {
                self.is_disabled = true;
                g.set_pointer(Seg::Es, Reg::Bx, g.entry(Entry::Return));
            }
            ENABLE => self.is_disabled = false,
            // Version 8.05.
            GET_VERSION => self.report(g, 0x0805, [PS_2 << 8, pair[1]]),
            // A pointer that is drawn, 100 reports a second; and it is neither locked nor busy.
            GET_INFO => {
                g.set_ax(if Screen::shown(g).layout == Layout::Text { 0x4300 } else { 0x6300 });
                self.report(g, 0, [0, 0]);
            }
            GET_MASKS_AND_MOTION => {
                let ([keep, invert], mickeys) = (setup.text_masks, std::mem::take(&mut self.mickeys));
                g.set_ax(keep);
                self.report(g, invert, mickeys.map(|count| count as u16));
            }
            GET_HOT_SPOT => {
                let (hidden, [x, y]) = (setup.hidden, setup.hot_spot);
                g.set_ax(hidden.wrapping_neg());
                self.report(g, x as u16, [y as u16, PS_2]);
            }
            RESET_HARDWARE => g.set_ax(0xFFFF),
            GET_RANGES => {
                let [[left, right], [top, bottom]] = setup.ranges.map(|range| range.map(|end| end as u16));
                g.set_ax(left);
                self.report(g, top, [right, bottom]);
            }
            // A bit for each function from 25h on, the first at the top.
            LIST_FUNCTIONS => {
                g.set_ax(0xE42C);
                self.report(g, 0, [0, 0]);
            }
            GET_GREATEST => self.report(g, 0, self.setup.ranges.map(|[_, greatest]| greatest as u16)),
            _ => g.unanswered(0x33),
        }
        if matches!(
            function,
            SHOW | HIDE | SET_POSITION | SET_X_RANGE..=SET_TEXT_CURSOR | RESTORE_STATE | SET_EXCLUSION
        ) {
            self.confine();
            self.draw(g);
        }
    }

    /// The pixels of the screen under a pointer whose corner is at `corner`, each with its row and bit in the shape.
    fn pixels(g: &Guest, corner: [i16; 2]) -> impl Iterator<Item = ([usize; 2], usize, u16)> + use<> {
        let ([width, height], [grain, _]) = geometry(g);
        (0..256_i16).filter_map(move |n| {
            let (x, y) = (corner[0].saturating_add(n % 16), corner[1].saturating_add(n / 16));
            ((0..width >> grain).contains(&x) && (0..height).contains(&y)).then_some((
                [x as usize, y as usize],
                n as usize / 16,
                0x8000 >> (n % 16),
            ))
        })
    }

    fn erase(&mut self, g: &mut Guest) {
        let (Some(corner), screen) = (self.drawn.take(), Screen::shown(g)) else { return };
        if let (Layout::Text, &[code, colours]) = (screen.layout, &self.covered[..]) {
            return screen.set_character(g, corner.map(|cell| cell as u8), code, colours, false);
        }
        for (([x, y], ..), &colour) in Self::pixels(g, corner).zip(&self.covered) {
            screen.set_pixel(g, x, y, colour);
        }
    }

    fn draw(&mut self, g: &mut Guest) {
        self.erase(g);
        let [x, y] = self.place(g).map(|coordinate| coordinate as i16);
        let is_excluded =
            |[left, top, right, bottom]: [i16; 4]| (left..=right).contains(&x) && (top..=bottom).contains(&y);
        if self.setup.hidden != 0 || self.exclusion.is_some_and(is_excluded) {
            return;
        }
        let (screen, (_, grain), place) = (Screen::shown(g), geometry(g), self.place(g));
        let spot = [0, 1].map(|axis| place[axis] as i16 >> grain[axis]);
        self.covered.clear();
        g.stall(200);
        if screen.layout == Layout::Text {
            let (cell, [keep, invert]) = (spot.map(|cell| cell as u8), self.setup.text_masks);
            let old = screen.character(g, cell);
            let [code, colours] = (u16::from_le_bytes(old) & keep ^ invert).to_le_bytes();
            self.covered.extend(old);
            self.drawn = Some(spot);
            return screen.set_character(g, cell, code, colours, false);
        }
        let corner = *self.drawn.insert([0, 1].map(|axis| spot[axis].saturating_sub(self.setup.hot_spot[axis])));
        for ([x, y], row, bit) in Self::pixels(g, corner) {
            let (old, [keep, invert]) =
                (screen.pixel(g, x, y), self.setup.shape.map(|mask| u8::from(mask[row] & bit != 0)));
            self.covered.push(old);
            screen.set_pixel(g, x, y, (old * keep) ^ (invert * 15));
        }
    }
}
