//! Laying out the tabs. The bar stays at one edge of the picture, and the page lies beside it.

use super::{Act, Item, Look, Page, Rect, SIZE, Step, Tab};
use crate::machine::keyboard::{Cap, Layout};
use crate::machine::settings::Setting;
use crate::media::shelf::Drive;
use crate::session::Session;
use crate::session::input::profile::{PACED, paced_setting};
use crate::session::options;

/// The bar and seven rows of keys make a third of the picture.
pub(super) const KEY_HEIGHT: usize = 20;
const BAR_HEIGHT: usize = 20;
const TAB_NAMES: [&str; 5] = ["Keyboard", "Controls", "Media", "Programs", "Speed"];
const LINE_HEIGHT: usize = 26;
const MARGIN: usize = 16;
const LINES_A_PAGE: usize = 12;

const LIST_HELP: [&str; 2] = ["B choose   L R tabs", "Select close"];

/// Hands out the lines of a page from the top down.
pub(super) struct Lines(usize);

impl Lines {
    pub(super) fn next(&mut self) -> Rect {
        self.0 += LINE_HEIGHT;
        Rect::new(MARGIN, self.0 - LINE_HEIGHT, SIZE.0 - 2 * MARGIN, LINE_HEIGHT)
    }

    pub(super) fn gap(&mut self) {
        self.0 += LINE_HEIGHT / 3;
    }
}

/// Every row is as wide as the picture.
pub(super) fn keyboard(layout: &Layout, top: usize, layer: usize, is_down: impl Fn(u8) -> bool) -> Vec<Vec<Item>> {
    let mut rows = Vec::new();
    for (index, caps) in layout.rows.iter().enumerate() {
        let line = Rect::new(0, top + index * KEY_HEIGHT, SIZE.0, KEY_HEIGHT);
        let whole = caps.iter().map(|cap| usize::from(cap.width)).sum();
        let (mut row, mut left) = (Vec::new(), 0);
        for cap in *caps {
            let right = left + usize::from(cap.width);
            let mut item = Item::new(line.columns(left, right, whole), key_label(cap, layer), Act::Key(cap.code));
            if !cap.label.is_empty() || cap.is_on_keypad() {
                item.look = Look::Dark;
            }
            row.push(item.on(is_down(cap.code)));
            left = right;
        }
        rows.push(row);
    }
    rows
}

fn key_label(cap: &Cap, layer: usize) -> String {
    match cap.character(layer) {
        _ if !cap.label.is_empty() => cap.label.into(),
        Some(character) => character.into(),
        // Shift leaves such a key as it is, and the other layers have nothing on it.
        None if layer <= 1 || cap.is_on_keypad() => cap.character(0).map(String::from).unwrap_or_default(),
        None => String::new(),
    }
}

impl Session {
    pub(in crate::session) fn overlay_page(&mut self) -> Page {
        let (overlay, layout) = (&self.input.overlay, self.rig.machine.layout());
        let height = match overlay.tab {
            Tab::Keyboard => layout.rows.len() * KEY_HEIGHT,
            Tab::Speed => self.paces().len() * LINE_HEIGHT + LINE_HEIGHT / 2,
            _ => SIZE.1 - BAR_HEIGHT,
        };
        let (bar_top, top) =
            if overlay.at_top { (0, BAR_HEIGHT) } else { (SIZE.1 - BAR_HEIGHT, SIZE.1 - BAR_HEIGHT - height) };
        let mut page = Page { panel: Rect::new(0, top.min(bar_top), SIZE.0, height + BAR_HEIGHT), ..Page::default() };
        let bar = Rect::new(0, bar_top, SIZE.0, BAR_HEIGHT);
        for (index, tab) in Tab::ALL.into_iter().enumerate() {
            let item = Item::new(bar.columns(9 * index, 9 * index + 9, 80), TAB_NAMES[index], Act::Show(tab));
            page.bar.push(Item { look: Look::Dark, ..item.on(tab == overlay.tab) });
        }
        page.bar.push(Item { look: Look::Dark, ..Item::new(bar.columns(77, 80, 80), "x", Act::Back) });
        page.help = (bar.columns(46, 77, 80), LIST_HELP);

        let mut lines = Lines(top + LINE_HEIGHT / 4);
        match (overlay.tab, overlay.step) {
            (Tab::Keyboard, _) => {
                let keys = &overlay.keyboard;
                page.rows = keyboard(layout, top, keys.layer(layout), |key| keys.is_down(key));
                page.help.1 = ["B press  A Return  Y Rub out  L2 Shift", "X move   L R tabs  Select close"];
            }
            (Tab::Controls, Step::Picking(slot)) => self.lay_out_picker(&mut page, lines, slot.into(), top + height),
            (Tab::Controls, _) => self.lay_out_controls(&mut page, lines),
            (Tab::Media, _) => self.lay_out_media(&mut page, &mut lines),
            (Tab::Programs, _) => self.lay_out_programs(&mut page, &mut lines),
            (Tab::Speed, _) => self.lay_out_speed(&mut page, &mut lines),
        }
        page
    }

    fn lay_out_media(&mut self, page: &mut Page, lines: &mut Lines) {
        let shelf = self.rig.machine.shelf();
        if shelf.removable.is_empty() {
            page.notes.push((lines.next(), "This game has no disks or tapes to change.".into()));
            page.notes.push((lines.next(), "The option \"Blank tape or disk\" gives it one to save on.".into()));
            return;
        }
        page.notes.push((lines.next(), "Choose a disk or tape to insert it.".into()));
        let mut list = Vec::new();
        for (index, medium) in shelf.removable.iter().enumerate() {
            let is_in = |drive| shelf.in_drive(drive).is_some_and(|inserted| inserted.id == medium.id);
            let drives = [(Drive::A, "in the drive"), (Drive::Tape, "in the deck"), (Drive::Cd, "in the drive")];
            let drive = drives.into_iter().find(|&(drive, _)| is_in(drive)).map(|(_, name)| name);
            let item = Item::new(Rect::default(), format!("{}. {}", index + 1, medium.label), Act::Insert(index));
            list.push(item.line(drive.unwrap_or(medium.kind.name())).on(drive.is_some()));
        }
        let mut buttons = vec![("Eject", Act::Eject)];
        if shelf.in_drive(Drive::Tape).is_some() {
            buttons.push(("Rewind the tape", Act::RewindTape));
        }
        self.lay_out_list(page, lines, list, buttons);
    }

    fn lay_out_programs(&mut self, page: &mut Page, lines: &mut Lines) {
        let programs = self.content.all_programs();
        let advice = match self.input.overlay.step {
            Step::Confirming => "Press again to end the running game. What it has saved is kept.",
            _ if programs.is_empty() => "There is no other program to start.",
            _ => "Choose a program to restart the machine with it.",
        };
        page.notes.push((lines.next(), advice.into()));
        let item = |program: String| Item::new(Rect::default(), program.clone(), Act::Run(program)).line("");
        let restart = if self.path.is_some() { "Restart" } else { "Start screen" };
        self.lay_out_list(page, lines, programs.into_iter().map(item).collect(), vec![(restart, Act::Restart)]);
    }

    fn lay_out_list(&mut self, page: &mut Page, lines: &mut Lines, list: Vec<Item>, mut buttons: Vec<(&str, Act)>) {
        let pages = list.len().div_ceil(LINES_A_PAGE).max(1);
        let current = usize::from(self.input.overlay.page).min(pages - 1);
        for item in list.into_iter().skip(current * LINES_A_PAGE).take(LINES_A_PAGE) {
            page.rows.push(vec![Item { place: lines.next(), ..item }]);
        }
        if current > 0 {
            buttons.push(("Previous page", Act::TurnPage(-1)));
        }
        if current + 1 < pages {
            buttons.push(("Next page", Act::TurnPage(1)));
        }
        lines.gap();
        let line = lines.next();
        let button = |(index, (label, act))| Item::new(line.columns(index, index + 1, 4), label, act);
        page.rows.push(buttons.into_iter().enumerate().map(button).collect());
    }

    /// Those of [`PACED`] that the running machine has, each with its index there.
    fn paces(&self) -> Vec<(usize, Setting)> {
        let mut categories = options::categories();
        categories.retain(|category| category.shows_for(Some(self.content.system.id)));
        let is_offered =
            |key| categories.iter().flat_map(|category| category.settings).any(|setting| setting.key == key);
        (0..PACED.len()).filter(|&index| is_offered(PACED[index])).map(|index| (index, paced_setting(index))).collect()
    }

    fn lay_out_speed(&self, page: &mut Page, lines: &mut Lines) {
        if self.is_in_netplay() {
            return page.notes.push((lines.next(), "The speed cannot be changed during netplay.".into()));
        }
        let settings = self.settings();
        for (index, setting) in self.paces() {
            let line = lines.next();
            let value = setting.values.iter().find(|value| value.0 == settings.get(setting.key));
            let label = value.unwrap_or(&setting.values[0]).1;
            page.rows.push(vec![
                Item::new(line.columns(0, 13, 15), setting.name, Act::Pace(index, 1)).line(label),
                Item::new(line.columns(13, 14, 15), "←", Act::Pace(index, -1)),
                Item::new(line.columns(14, 15, 15), "→", Act::Pace(index, 1)),
            ]);
        }
        page.help.1 = ["Left Right change   X move", "L R tabs   Select close"];
    }
}
