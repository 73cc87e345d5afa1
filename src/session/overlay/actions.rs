//! One frame of the overlay, and what its items do to the session.

use super::{Act, Page, Pointer, Step, Tab};
use crate::content::asked;
use crate::machine::Region;
use crate::machine::input::Button;
use crate::machine::keyboard::host_key;
use crate::session::Session;
use crate::session::input::Buttons;
use crate::session::input::binding::{Acts, Binding, Chord};
use crate::session::input::host::HostInput;
use crate::session::input::profile::{SLOTS, paced_setting};

/// The buttons that type on the Keyboard tab, wherever the cursor is.
const SHORTCUTS: [(Button, &str); 4] =
    [(Button::A, "return"), (Button::Y, "backspace"), (Button::Start, "space"), (Button::L2, "lshift")];
/// The keyboard opens on the key that types this. It is in the middle, and ends no game.
const FIRST_KEY: char = 'g';

impl Session {
    pub(in crate::session) fn open_overlay(&mut self, host: &HostInput) {
        let [first, second] = self.input.pad.buttons(host, self.input.script.buttons());
        let overlay = &mut self.input.overlay;
        overlay.shown = true;
        overlay.presses.update(first);
        overlay.second_held = second.0;
        overlay.touching = host.is_touching;
        overlay.pointer = Pointer::resting(host);
        // A hasty press must not restart the game.
        let tab = if overlay.tab == Tab::Programs { Tab::Keyboard } else { overlay.tab };
        self.act(Act::Show(tab));
    }

    pub(in crate::session) fn run_overlay(&mut self, host: &HostInput) {
        let [mut held, second] = self.input.pad.buttons(host, self.input.script.buttons());
        let page = self.overlay_page();
        let overlay = &mut self.input.overlay;
        if overlay.pauses() && overlay.step != Step::Listening {
            held = host.with_menu_keys(held);
        }
        let presses = overlay.presses.update(held);
        let second_presses = second.0 & !std::mem::replace(&mut overlay.second_held, second.0);
        let is_typing = held.has(Button::B) || SHORTCUTS.iter().any(|shortcut| held.has(shortcut.0));
        overlay.keyboard.age(is_typing || host.is_touching);

        let cursor = overlay.cursor;
        let touched = overlay.point(&page, host);
        let slots = u32::from(presses.0) | u32::from(second_presses) << 16;
        let act = if overlay.step == Step::Listening && slots != 0 {
            Some(Act::Change(slots.trailing_zeros() as u8))
        } else {
            touched.or_else(|| self.act_of_presses(&page, presses))
        };
        if self.input.overlay.step == Step::Confirming && self.input.overlay.cursor != cursor {
            self.input.overlay.step = Step::Browsing;
        }
        if let Some(act) = act {
            self.act(act);
        }
    }

    fn act_of_presses(&mut self, page: &Page, presses: Buttons) -> Option<Act> {
        if self.input.pad.overlay_buttons().any(|button| presses.0 >> button & 1 != 0) {
            return Some(Act::Back);
        }
        let overlay = &mut self.input.overlay;
        for (button, step) in [(Button::L, Tab::ALL.len() - 1), (Button::R, 1)] {
            if presses.has(button) {
                return Some(Act::Show(Tab::ALL[(overlay.tab as usize + step) % Tab::ALL.len()]));
            }
        }
        overlay.at_top ^= presses.has(Button::X) && !overlay.pauses();
        if overlay.tab == Tab::Speed
            && presses.has_any(&[Button::Left, Button::Right])
            && let Act::Pace(index, _) = page.at(overlay.cursor)?.act
        {
            return Some(Act::Pace(index, if presses.has(Button::Left) { -1 } else { 1 }));
        }
        overlay.steer(page, presses);
        if overlay.tab == Tab::Keyboard
            && let Some((_, name)) = SHORTCUTS.into_iter().find(|shortcut| presses.has(shortcut.0))
        {
            return self.rig.machine.layout().keys_at(host_key(name)?).last().map(|&key| Act::Key(key));
        }
        let item = page.at(overlay.cursor).filter(|_| presses.has_any(&[Button::B, Button::A, Button::Start]))?;
        Some(item.act.clone())
    }

    fn act(&mut self, act: Act) {
        let (overlay, layout) = (&mut self.input.overlay, self.rig.machine.layout());
        match act {
            Act::Show(tab) => {
                overlay.tab = tab;
                overlay.page = 0;
                overlay.keyboard.release_modifiers();
                self.begin_step(Step::Browsing);
            }
            Act::Back if matches!(overlay.step, Step::Listening | Step::Picking(_)) => self.begin_step(Step::Browsing),
            Act::Back => self.close_overlay(),
            Act::Key(key) if overlay.tab == Tab::Keyboard => overlay.keyboard.press(key, layout),
            Act::Key(key) => {
                let is_new = !overlay.chord.contains(&key) && overlay.chord.try_push(key).is_ok();
                if !(is_new && layout.modifiers.contains(&key)) {
                    let keys = overlay.chord.clone();
                    self.give(Acts::empty(), keys);
                }
            }
            Act::ShowPad(pad) => overlay.pad = pad,
            Act::UseSet(set) => {
                self.input.profile.set = set;
                for slot in 0..SLOTS / 2 {
                    self.input.profile.bind(slot, None);
                }
                self.configure();
            }
            Act::Listen => {
                overlay.step = if overlay.step == Step::Listening { Step::Browsing } else { Step::Listening }
            }
            Act::Change(slot) => self.begin_picking(slot),
            Act::Give(acts) => self.give(acts, Chord::new()),
            Act::GiveKeys(keys) => self.give(Acts::empty(), keys),
            Act::GiveDefault => self.bind(None),
            Act::ToggleAutofire => overlay.autofire ^= true,
            Act::Insert(index) => {
                self.change_medium(index);
                self.close_overlay();
            }
            Act::Eject => self.eject(),
            Act::RewindTape => {
                self.rewind_tape();
                self.close_overlay();
            }
            Act::TurnPage(step) => {
                overlay.page = overlay.page.saturating_add_signed(step as i16);
                overlay.cursor = (0, 0);
            }
            Act::Run(_) | Act::Restart if overlay.step != Step::Confirming => overlay.step = Step::Confirming,
            Act::Run(program) => self.restart(Some(&program)),
            Act::Restart => self.restart(None),
            Act::Pace(index, step) => self.step_pace(index, step),
        }
    }

    fn close_overlay(&mut self) {
        self.input.overlay.shown = false;
        self.input.overlay.keyboard.release_modifiers();
    }

    /// The cursor begins on what is most likely wanted, and never on a key that ends a game.
    fn begin_step(&mut self, step: Step) {
        self.input.overlay.step = step;
        let first_key = self.rig.machine.layout().stroke(FIRST_KEY).map(|(key, _)| Act::Key(key));
        let is_first = |act: &Act| matches!(act, Act::GiveKeys(_)) || Some(act) == first_key.as_ref();
        let page = self.overlay_page();
        self.input.overlay.cursor =
            page.items().find(|(_, item)| is_first(&item.act)).map_or((0, 0), |(index, _)| index);
    }

    fn begin_picking(&mut self, slot: u8) {
        let machine = self.rig.machine.as_mut();
        let (config, shelf, text) = (machine.config(), machine.shelf().clone(), machine.text_screen());
        let overlay = &mut self.input.overlay;
        overlay.asked = asked::characters(config, machine.memory(Region::Ram).unwrap_or_default(), &shelf, &text);
        overlay.pad = slot / 16;
        overlay.chord.clear();
        overlay.autofire = false;
        self.begin_step(Step::Picking(slot));
    }

    fn give(&mut self, mut acts: Acts, keys: Chord) {
        let fires = !keys.is_empty() || acts.intersects(Acts::JOYSTICK | Acts::CLICKS);
        acts.set(Acts::AUTOFIRE, self.input.overlay.autofire && fires);
        self.bind(Some(Binding { acts, keys }));
    }

    fn bind(&mut self, binding: Option<Binding>) {
        let Step::Picking(slot) = self.input.overlay.step else { return };
        let before = self.input.profile.clone();
        self.input.profile.bind(usize::from(slot) % SLOTS, binding);
        self.configure();
        if self.input.pad.overlay_buttons().next().is_none() {
            self.input.profile = before;
            self.configure();
            self.rig.machine.report().message(format_args!("Give another button of pad 1 the overlay first."));
        }
        self.begin_step(Step::Browsing);
    }

    /// Values that are numbers are stepped through in their order, wherever the default stands among them.
    fn step_pace(&mut self, index: usize, step: isize) {
        let (setting, settings) = (paced_setting(index), self.settings());
        let mut order: Vec<_> = (0..setting.values.len()).collect();
        order.sort_by_key(|&value| setting.values[value].0.parse::<u32>().unwrap_or(0));
        let current = order.iter().position(|&value| setting.values[value].0 == settings.get(setting.key));
        let next = (current.unwrap_or(0) as isize + step).rem_euclid(order.len() as isize);
        self.input.profile.paces[index] = Some(order[next as usize] as u8);
        self.configure();
    }
}
