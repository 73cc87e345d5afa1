//! INT 10h: modes, the cursor, and text.

mod fonts;
pub mod modes;
pub mod old_cards;
mod palette;
pub mod rom;
pub mod screen;
mod snapshot;
pub mod vesa;

use super::data;
use crate::chip::cga::Kind;
use crate::chip::vga::{attribute, crtc};
use crate::cpu::x86::{Reg, Seg};
use crate::machine::pc::firmware::guest::Guest;
use crate::machine::pc::port;
use crate::machine::pc::{charset, config, pace};
use crate::state::state_struct;
use modes::{Layout, Mode};
use screen::{Place, Screen};

// Functions, in AH.
const SET_MODE: u8 = 0x00;
const SET_CURSOR_SHAPE: u8 = 0x01;
const SET_CURSOR: u8 = 0x02;
const GET_CURSOR: u8 = 0x03;
const LIGHT_PEN: u8 = 0x04;
const SHOW_PAGE: u8 = 0x05;
const SCROLL_UP: u8 = 0x06;
const SCROLL_DOWN: u8 = 0x07;
const READ_CHARACTER: u8 = 0x08;
const WRITE_COLOURED: u8 = 0x09;
const WRITE_CHARACTER: u8 = 0x0A;
const CGA_PALETTE: u8 = 0x0B;
const WRITE_PIXEL: u8 = 0x0C;
const READ_PIXEL: u8 = 0x0D;
const TELETYPE: u8 = 0x0E;
const GET_MODE: u8 = 0x0F;
const PALETTE: u8 = 0x10;
const FONTS: u8 = 0x11;
const OPTIONS: u8 = 0x12;
const WRITE_STRING: u8 = 0x13;
const DISPLAY_CODE: u8 = 0x1A;
const DESCRIBE: u8 = 0x1B;
const SNAPSHOT: u8 = 0x1C;
const VESA: u8 = 0x4F;

// The OPTIONS, in BL.
const GET_EGA_INFO: u8 = 0x10;
const SCAN_LINES: u8 = 0x30;
const PALETTE_LOADING: u8 = 0x31;
const ADDRESSING: u8 = 0x32;
const GREY_SUMMING: u8 = 0x33;
const CURSOR_EMULATION: u8 = 0x34;
const REFRESH: u8 = 0x36;

pub const GREY_ON_BLACK: u8 = 0x07;
const KEEP_MEMORY: u8 = 0x80;
const USUAL_CURSOR: u16 = 0x0607;

// The data area's video options.
const KEEP_COLOURS: u8 = 0x08;
const LINES_400: u8 = 0x10;
const LINES_200: u8 = 0x80;

#[derive(Default)]
pub struct Video {
    /// Where the last character of the console log's line was written.
    logged: Option<Place>,
    /// Frames until the bell stops. The program goes on meanwhile.
    bell: u8,
}
state_struct!(Video { logged, bell });

pub fn cursor(g: &Guest, page: u8) -> Place {
    g.array(data::CURSORS + 2 * u32::from(page & 7))
}

pub fn set_cursor(g: &mut Guest, page: u8, place @ [column, row]: Place) {
    g.store(data::CURSORS + 2 * u32::from(page & 7), &place);
    if page == g.byte(data::PAGE) {
        let address = u16::from(row)
            .wrapping_mul(g.word(data::COLUMNS))
            .wrapping_add(g.word(data::PAGE_START) / 2 + u16::from(column));
        set_crtc(g, crtc::CURSOR, address.to_be_bytes());
    }
}

/// Sets two registers that the VGA and the 6845 both have.
fn set_crtc(g: &mut Guest, first: usize, bytes: [u8; 2]) {
    match &mut g.bus.old_card {
        Some(card) => card.crtc[first..][..2].copy_from_slice(&bytes),
        None => g.bus.vga.registers.crtc[first..][..2].copy_from_slice(&bytes),
    }
}

/// A shape that is given in the CGA's eight lines is stretched to the font's height.
fn set_cursor_shape(g: &mut Guest, shape: u16) {
    g.set_word(data::CURSOR_SHAPE, shape);
    let ([first, last], height) = (shape.to_be_bytes(), g.byte(data::FONT_HEIGHT).min(32));
    let lines = match (first, last) {
        _ if first & 0x60 != 0 => [0x20, 0],
        _ if g.bus.old_card.is_some() => [first, last],
        (..8, ..8) if height > 8 && g.byte(data::VIDEO_CONTROL) & 1 == 0 && first <= last => match last - first {
            _ if last < 4 => [first, last],
            0..=2 => [height - 2 - (last - first), height - 2],
            _ => [if first < 2 { 0 } else { height / 2 }, height - 1],
        },
        _ => [first, last & 31],
    };
    set_crtc(g, crtc::CURSOR_START, lines);
}

fn show_page(g: &mut Guest, page: u8) {
    let start = u16::from(page).wrapping_mul(g.word(data::PAGE_SIZE));
    g.set_byte(data::PAGE, page);
    g.set_word(data::PAGE_START, start);
    let address = if Screen::shown(g).layout == Layout::Text { start / 2 } else { start };
    set_crtc(g, crtc::START, address.to_be_bytes());
    set_cursor(g, page, cursor(g, page));
}

/// Lets the beam catch up before registers change behind the ports' back.
fn catch_up(g: &mut Guest) {
    let now = g.now();
    g.bus.draw_until(&mut g.memory, now);
}

pub fn set_mode(g: &mut Guest, request: u8) {
    const CGA_MODES: [u8; 8] = [0x2C, 0x28, 0x2D, 0x29, 0x2A, 0x2E, 0x1E, 0x29];
    if old_cards::set_mode(g, request) || vesa::set_tseng_mode(g, request) {
        return;
    }
    let Some(mut mode) = Mode::numbered(request & !KEEP_MEMORY) else { return };
    let is_ega = g.bus.config.video == config::Video::Ega;
    if matches!(mode.layout, Layout::Sixteen | Layout::Paired) || (is_ega && mode.number > 0x10) {
        return;
    }
    g.bus.give_screen_to(&mut g.memory, None);
    let (options, is_text) = (g.byte(data::VIDEO_OPTIONS), mode.layout == Layout::Text);
    if is_text && (is_ega || options & (LINES_400 | LINES_200) == 0) {
        (mode.lines, mode.font_height) = (350, 14);
    }
    catch_up(g);
    let cga = [*CGA_MODES.get(usize::from(mode.number)).unwrap_or(&0x29), if mode.number == 6 { 0x3F } else { 0x30 }];
    let vga = &mut g.bus.vga;
    vga.set_cga(cga[0], cga[1]);
    vga.leave_extensions();
    (vga.registers, vga.frame_buffer, vga.attribute_index) = (mode.registers(), None, attribute::SHOWN);
    if options & KEEP_COLOURS == 0 {
        (vga.dac.colours, vga.dac.mask) = (mode.colours(), 0xFF);
    }
    g.bus.map(&mut g.memory);
    if request & KEEP_MEMORY == 0 {
        let blank = if is_text { [b' ', GREY_ON_BLACK, 0, 0] } else { [0; 4] };
        g.memory.split_mut().1.as_chunks_mut().0[..0x1_0000].fill(blank);
        g.charge(0x1_0000);
    }

    g.set_byte(data::MODE, mode.number);
    g.set_words(data::COLUMNS, &[mode.columns.into(), mode.page_size, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    g.set_byte(data::PAGE, 0);
    g.set_word(data::CRTC_PORT, if mode.is_mono() { port::MONO_CRTC } else { port::COLOUR_CRTC });
    g.store(data::CGA_MODE, &cga);
    g.store(data::LAST_ROW, &[(mode.lines / u16::from(mode.font_height)) as u8 - 1, mode.font_height, 0]);
    g.set_byte(data::VIDEO_CONTROL, 0x60 | request & KEEP_MEMORY);
    g.set_vector(0x43, rom::font(if is_text { 8 } else { mode.font_height }));
    if is_text {
        fonts::load_built_in(g, mode.font_height, 0);
        g.bus.vga.registers.crtc[crtc::MAX_SCAN_LINE] = 0x40 | (mode.font_height - 1);
        set_cursor_shape(g, USUAL_CURSOR);
    }
}

impl Video {
    pub fn power_on(&mut self, g: &mut Guest) {
        match old_cards::fitted(g.bus.config.video) {
            None => g.store(data::VIDEO_SWITCHES, &[0x09, 0x41 | LINES_400, 0x0B]),
            Some(Kind::Hercules) => g.set_byte(data::EQUIPMENT, g.byte(data::EQUIPMENT) | 0x30),
            Some(_) => {}
        }
        g.set_vector(0x1F, rom::FONT_8_UPPER);
        set_mode(g, 3);
    }

    /// A third of a second at 896 Hz.
    fn ring(&mut self, g: &mut Guest) {
        g.out(port::TIMER_CONTROL, 0xB6);
        g.out(port::TIMER_2, 0x33);
        g.out(port::TIMER_2, 0x05);
        g.out(port::SPEAKER, 0x03);
        self.bell = 23;
    }

    pub fn begin_frame(&mut self, g: &mut Guest) {
        if self.bell == 1 {
            g.out(port::SPEAKER, 0);
        }
        self.bell = self.bell.saturating_sub(1);
    }

    pub fn service(&mut self, g: &mut Guest) {
        let page = g.bh();
        match (g.ah(), g.al() & !KEEP_MEMORY) {
            (SET_MODE, 4..=6) => pace::note_cga_graphics(g),
            (SET_MODE, 0x0D..) | (FONTS | OPTIONS | DISPLAY_CODE | DESCRIBE | VESA, _) => g.bus.pace.note_later_card(),
            _ => {}
        }
        if !is_offered(g) {
            return g.unanswered(0x10);
        }
        match g.ah() {
            SHOW_PAGE if g.al() >= old_cards::GET_PAGES => old_cards::pages(g),
            PALETTE if g.bus.old_card.is_some() => old_cards::palette(g),
            SET_MODE => {
                g.bus.report.end_line();
                let request = g.al();
                set_mode(g, request);
                g.set_al(if request & !KEEP_MEMORY > 7 {
                    0x20
                } else if request == 6 {
                    0x3F
                } else {
                    0x30
                });
            }
            SET_CURSOR_SHAPE => set_cursor_shape(g, g.cx()),
            SET_CURSOR => set_cursor(g, page, [g.dl(), g.dh()]),
            GET_CURSOR => {
                g.set_dx(u16::from_le_bytes(cursor(g, page)));
                g.set_cx(g.word(data::CURSOR_SHAPE));
            }
            LIGHT_PEN => g.set_ah(0),
            SHOW_PAGE if g.al() < 8 => show_page(g, g.al()),
            function @ (SCROLL_UP | SCROLL_DOWN) => {
                let distance = isize::from(g.al()) * if function == SCROLL_UP { 1 } else { -1 };
                g.bus.report.end_line();
                Screen::shown(g).scroll(g, [g.cl(), g.ch()], [g.dl(), g.dh()], distance, g.bh());
            }
            READ_CHARACTER => g.set_ax(u16::from_le_bytes(Screen::page(g, page).character(g, cursor(g, page)))),
            function @ (WRITE_COLOURED | WRITE_CHARACTER) => self.repeat_character(g, function == WRITE_CHARACTER),
            CGA_PALETTE => palette::set_cga(g),
            WRITE_PIXEL => Screen::page(g, page).set_pixel(g, g.cx().into(), g.dx().into(), g.al()),
            READ_PIXEL => g.set_al(Screen::page(g, page).pixel(g, g.cx().into(), g.dx().into())),
            TELETYPE => self.teletype(g, g.byte(data::PAGE), g.al(), g.bl(), true),
            GET_MODE => {
                g.set_al(g.byte(data::MODE) | g.byte(data::VIDEO_CONTROL) & KEEP_MEMORY);
                g.set_ah(g.byte(data::COLUMNS));
                g.set_bh(g.byte(data::PAGE));
            }
            PALETTE => palette::service(g),
            FONTS => fonts::service(g),
            OPTIONS => options(g),
            WRITE_STRING => self.write_string(g),
            DISPLAY_CODE => {
                if g.al() == 0 {
                    g.set_bx(0x0008);
                }
                g.set_al(DISPLAY_CODE);
            }
            DESCRIBE => describe(g),
            SNAPSHOT if snapshot::service(g, g.al()).is_some() => g.set_al(SNAPSHOT),
            VESA => vesa::service(g),
            // Programs try the functions of many other cards to find out which they have.
            _ => g.unanswered(0x10),
        }
    }

    /// Many programs write each character twice, first for its colour and then to move the cursor.
    fn log(&mut self, g: &mut Guest, place @ [column, row]: Place, code: u8) {
        let report = &mut g.bus.report;
        match self.logged.replace(place) {
            Some(last) if last == place => report.print('\x08'),
            Some([last, same]) if same == row && last < column => {
                for _ in last + 1..column {
                    report.print(' ');
                }
            }
            Some(_) => report.end_line(),
            None => {}
        }
        report.print(charset::character(code));
    }

    fn repeat_character(&mut self, g: &mut Guest, keep: bool) {
        let (page, code) = (if Screen::shown(g).layout == Layout::Packed { 0 } else { g.bh() }, g.al());
        let (screen, start @ [column, row]) = (Screen::page(g, page), cursor(g, page));
        if g.cx() == 1 {
            self.log(g, start, code);
        }
        for cell in (usize::from(column)..).take(usize::from(g.cx()).min(screen.columns * screen.rows)) {
            let place = [(cell % screen.columns) as u8, row.wrapping_add((cell / screen.columns) as u8)];
            screen.set_character(g, place, code, g.bl(), keep);
        }
        g.charge(g.cx().into());
    }

    pub fn teletype(&mut self, g: &mut Guest, page: u8, code: u8, colour: u8, keep: bool) {
        let (screen, [mut column, mut row]) = (Screen::page(g, page), cursor(g, page));
        match code {
            0x07 => return self.ring(g),
            0x08 => {
                column = column.saturating_sub(1);
                g.bus.report.print('\x08');
                self.logged = None;
            }
            b'\n' => {
                row = row.saturating_add(1);
                g.bus.report.print('\n');
                self.logged = None;
            }
            b'\r' => column = 0,
            _ => {
                self.log(g, [column, row], code);
                screen.set_character(g, [column, row], code, colour, keep);
                column = column.saturating_add(1);
            }
        }
        if usize::from(column) >= screen.columns {
            (column, row, self.logged) = (0, row.saturating_add(1), None);
        }
        if usize::from(row) >= screen.rows {
            row = screen.rows as u8 - 1;
            let blank = if screen.layout == Layout::Text { screen.character(g, [column, row])[1] } else { 0 };
            screen.scroll(g, [0, 0], [0xFF, 0xFF], 1, blank);
        }
        set_cursor(g, page, [column, row]);
        g.stall(20);
    }

    fn write_string(&mut self, g: &mut Guest) {
        let (page, moves, has_colours) = (g.bh(), g.al() & 1 != 0, g.al() & 2 != 0);
        let (before, step) = (cursor(g, page), 1 + usize::from(has_colours));
        set_cursor(g, page, [g.dl(), g.dh()]);
        for cell in g.fetch(g.at(Seg::Es, Reg::Bp), usize::from(g.cx()).min(0x2000) * step).chunks(step) {
            self.teletype(g, page, cell[0], *cell.get(1).unwrap_or(&g.bl()), false);
        }
        if !moves {
            set_cursor(g, page, before);
        }
    }
}

/// Whether the BIOS of the card that is fitted has the function in AH.
fn is_offered(g: &Guest) -> bool {
    match g.ah() {
        ..=PALETTE | WRITE_STRING => true,
        _ if old_cards::fitted(g.bus.config.video).is_some() => false,
        FONTS => true,
        OPTIONS if g.bl() == GET_EGA_INFO => true,
        _ => g.bus.config.video != config::Video::Ega,
    }
}

/// Function 12h.
fn options(g: &mut Guest) {
    let (choice, options) = (g.al(), g.byte(data::VIDEO_OPTIONS));
    match g.bl() {
        GET_EGA_INFO => {
            g.set_bx(0x0003);
            return g.set_cx(0x0009);
        }
        SCAN_LINES if choice < 3 => {
            g.set_byte(
                data::VIDEO_OPTIONS,
                options & !(LINES_200 | LINES_400) | [LINES_200, 0, LINES_400][usize::from(choice)],
            );
        }
        PALETTE_LOADING => g.set_byte(data::VIDEO_OPTIONS, options & !KEEP_COLOURS | ((choice & 1) * KEEP_COLOURS)),
        ADDRESSING | GREY_SUMMING => {}
        CURSOR_EMULATION => g.set_byte(data::VIDEO_CONTROL, g.byte(data::VIDEO_CONTROL) & !1 | choice & 1),
        REFRESH => {
            g.out(port::SEQUENCER, 1);
            g.out(port::SEQUENCER_DATA, g.bus.vga.registers.sequencer[1] & !0x20 | (choice & 1) << 5);
        }
        _ => return g.unanswered(0x10),
    }
    g.set_al(OPTIONS);
}

/// Function 1Bh.
fn describe(g: &mut Guest) {
    let (table, Some(mode)) = (g.at(Seg::Es, Reg::Di), Mode::numbered(g.byte(data::MODE))) else { return };
    let colours: u16 = match mode.layout {
        Layout::CgaColour => 4,
        Layout::Packed => 256,
        _ if matches!(mode.number, 6 | 0x11) => 2,
        _ => 16,
    };
    g.store(table, &[0; 64]);
    g.set_dword(table, rom::CAPABILITIES);
    g.store(table + 4, &g.array::<30>(data::MODE));
    g.store(table + 0x22, &[g.byte(data::LAST_ROW).wrapping_add(1), g.byte(data::FONT_HEIGHT), 0, 0x08]);
    g.set_word(table + 0x27, colours);
    let lines = [200, 350, 400, 480].iter().position(|&lines| lines == mode.lines).unwrap_or(0) as u8;
    g.store(table + 0x29, &[(0xFFFF / mode.page_size + 1).min(8) as u8, lines, 0, 0, 0x31, 0, 0, 0, 3]);
    g.set_al(DESCRIBE);
}
