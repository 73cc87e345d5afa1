//! What shows when the core is started with no content: our games, and each machine at its prompt.

use super::Session;
use super::menu::Menu;
use super::rig::Rig;
use crate::content::Content;
use crate::content::bundled::GAMES;
use crate::machine::input::Controls;
use crate::machine::settings::Settings;
use crate::machine::{Picture, SYSTEMS};
use crate::media::Refusal;

/// By then each game shows its title, and each machine its prompt.
const PREVIEW_FRAMES: usize = 420;

pub fn menu() -> Menu {
    let games = GAMES.iter().map(|game| game.title.into());
    let prompts = SYSTEMS.iter().map(|system| format!("{} prompt", system.name.trim_start_matches("Commodore ")));
    let mut menu = Menu::new("Quartet", games.chain(prompts).collect(), None);
    menu.is_narrow = true;
    menu
}

pub fn content(item: usize) -> Result<Content, Refusal> {
    match item.checked_sub(GAMES.len()) {
        Some(system) => Ok(Content::none(SYSTEMS[system])),
        None => Content::bundled(item as u8),
    }
}

/// The machine's name, and a line.
fn about(item: usize) -> [&'static str; 2] {
    match GAMES.get(item) {
        Some(game) => {
            [SYSTEMS.iter().find(|system| system.id == game.machine).map_or("", |system| system.name), game.about]
        }
        None => [SYSTEMS[item - GAMES.len()].name, "The bare machine, for typing in programs of your own."],
    }
}

impl Session {
    /// An item's picture is taken from a machine of its own, which runs unseen when the cursor first comes to it.
    pub(super) fn show_start_screen(&mut self) -> Picture<'_> {
        let item = self.menu.cursor;
        if !self.screen.has_preview(item)
            && let Ok(content) = content(item)
            && let Ok(Rig { mut machine, .. }) = Rig::as_chosen(&self.host, &content, &Settings::default())
        {
            machine.start(content.plan.programs.first().map(String::as_str), "");
            for frame in 1..=PREVIEW_FRAMES {
                machine.run_frame(&Controls::default(), frame == PREVIEW_FRAMES, &mut Vec::new());
                machine.report().clear();
            }
            self.screen.keep_preview(item, &machine.picture());
        }
        self.screen.show_start_screen(&self.menu, about(item))
    }
}
