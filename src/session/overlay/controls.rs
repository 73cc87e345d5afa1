//! The Controls tab: the list of buttons, and the page that gives one of them something to do.

use super::pages::{KEY_HEIGHT, Lines, keyboard};
use super::{Act, Item, Page, Rect, Step};
use crate::content::asked;
use crate::machine::input::Button::{self, *};
use crate::session::Session;
use crate::session::input::binding::{Acts, Binding, Chord, WORDS};
use crate::session::input::pad::BUTTON_SETTINGS;
use crate::session::input::sets::Set;

const LISTED: [[Button; 2]; 8] =
    [[Up, B], [Down, A], [Left, Y], [Right, X], [L, R], [L2, R2], [L3, R3], [Select, Start]];

/// A heading, and its acts: each with its index in [`WORDS`] and a short label.
#[rustfmt::skip]
const GROUPS: [(&str, &[(usize, &str)]); 4] = [
    ("Joystick", &[(0, "↑"), (1, "↓"), (2, "←"), (3, "→"), (4, "Fire 1"), (5, "Fire 2")]),
    ("Mouse", &[(12, "↑"), (13, "↓"), (14, "←"), (15, "→"), (6, "Left"), (7, "Right"), (8, "Middle")]),
    ("Roguelike", &[(16, "↑"), (17, "↓"), (18, "←"), (19, "→"), (20, "Things"), (21, "Deeds"), (22, "Letters")]),
    ("Quartet", &[(9, WORDS[9].1), (10, WORDS[10].1), (11, WORDS[11].1)]),
];

/// Puts a heading at the left of a line, and returns the rest.
fn headed(page: &mut Page, line: Rect, heading: &str) -> Rect {
    page.notes.push((line.columns(0, 1, 6), heading.into()));
    line.columns(1, 6, 6)
}

/// Items of equal width.
fn spread(line: Rect, count: usize, items: impl IntoIterator<Item = (String, Act)>) -> Vec<Item> {
    let item = |(index, (label, act))| Item::new(line.columns(index, index + 1, count), label, act);
    items.into_iter().enumerate().map(item).collect()
}

impl Session {
    pub(super) fn lay_out_controls(&self, page: &mut Page, mut lines: Lines) {
        let (overlay, layout) = (&self.input.overlay, self.rig.machine.layout());
        page.notes.push((lines.next(), "These controls are kept for this game.".into()));
        let is_listening = overlay.step == Step::Listening;
        let label = if is_listening { "Now press the button, on either pad" } else { "Change a button by pressing it" };
        page.rows.push(vec![Item::new(lines.next(), label, Act::Listen).on(is_listening)]);
        lines.gap();

        let line = headed(page, lines.next(), "Ready set");
        let mut sets = spread(line, 5, Set::ALL.map(|set| (set.name().into(), Act::UseSet(set))));
        sets[self.input.profile.set as usize].is_on = true;
        let line = headed(page, lines.next(), "Buttons of");
        let mut pads = spread(line, 5, [0, 1].map(|pad| (format!("Pad {}", pad + 1), Act::ShowPad(pad))));
        pads[usize::from(overlay.pad & 1)].is_on = true;
        page.rows.extend([sets, pads]);
        lines.gap();

        for pair in LISTED {
            let (line, mut row) = (lines.next(), Vec::new());
            for (column, button) in pair.into_iter().enumerate() {
                let slot = 16 * (overlay.pad & 1) + button as u8;
                let item = Item::new(
                    line.columns(column, column + 1, 2),
                    BUTTON_SETTINGS[button as usize].name,
                    Act::Change(slot),
                );
                row.push(item.line(self.input.pad.bindings[usize::from(slot)].describe(layout)));
            }
            page.rows.push(row);
        }
        lines.gap();
        page.notes.push((lines.next(), "Choosing a ready set forgets the changes to the first pad.".into()));
    }

    pub(super) fn lay_out_picker(&self, page: &mut Page, mut lines: Lines, slot: usize, bottom: usize) {
        let (overlay, layout) = (&self.input.overlay, self.rig.machine.layout());
        let (pad, button) = (slot / 16 % 2 + 1, BUTTON_SETTINGS[slot % 16].name);
        page.notes.push((lines.next(), format!("What shall {button} on pad {pad} do?")));

        let mut offered = Vec::new();
        for (key, layer) in overlay.asked.iter().filter_map(|&character| layout.stroke(asked::typed(character))) {
            let keys: Chord = layout.layers[layer].hold.iter().copied().chain([key]).collect();
            let label = layout.cap(key).and_then(|cap| cap.character(layer)).filter(|c| c.is_ascii_punctuation());
            let label = label
                .map_or_else(|| Binding { acts: Acts::empty(), keys: keys.clone() }.describe(layout), String::from);
            offered.push((label, Act::GiveKeys(keys)));
        }
        let count = offered.len().min(asked::MOST / 2);
        for (index, part) in offered.chunks(asked::MOST / 2).enumerate() {
            let line = headed(page, lines.next(), if index == 0 { "Game's keys" } else { "" });
            page.rows.push(spread(line, count.max(7), part.iter().cloned()));
        }
        lines.gap();
        for (heading, acts) in GROUPS {
            let line = headed(page, lines.next(), heading);
            let count = if acts.len() < 6 { acts.len() } else { 7 };
            page.rows.push(spread(
                line,
                count,
                acts.iter().map(|&(word, label)| (label.into(), Act::Give(Acts::of_word(word)))),
            ));
        }
        lines.gap();
        let others = [
            ("Autofire", Act::ToggleAutofire),
            ("Nothing", Act::Give(Acts::empty())),
            ("Default", Act::GiveDefault),
            ("Cancel", Act::Back),
        ];
        let mut others = spread(headed(page, lines.next(), ""), 4, others.map(|(label, act)| (label.into(), act)));
        others[0].is_on = overlay.autofire;
        page.rows.push(others);

        let top = bottom - layout.rows.len() * KEY_HEIGHT;
        let advice = "Pick Shift or Ctrl and then a key for both, or twice for it alone.";
        page.notes.push((Rect { y: top - 26, ..lines.next() }, advice.into()));
        let layer = layout.layer(&overlay.chord, |_| false);
        page.rows.extend(keyboard(layout, top, layer, |key| overlay.chord.contains(&key)));
        page.help.1 = ["B choose", "Select cancel"];
    }
}
