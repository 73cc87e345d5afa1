//! One frame of a session: of a menu, of the overlay, or of the machine.

use super::input::binding::Acts;
use super::input::host::HostInput;
use super::rig::{Rig, Setup};
use super::{CHOICE, MEMORY_NEED, Session, Wanted, start_screen};
use crate::audio::SAMPLE_RATE;
use crate::content;
use crate::machine::Picture;
use crate::machine::input::Controls;
use crate::machine::report::Event;

impl Session {
    pub fn run(&mut self, host: &HostInput, wanted: Wanted) {
        self.shadow = wanted.shadow;
        self.count_netplay_frame(host);
        self.audio.clear();
        if !self.started {
            return self.run_menu(host);
        }
        let controls = self.take_input(host);
        if self.input.overlay.pauses() || !self.started {
            self.be_silent();
        } else {
            self.run_machine(controls, wanted.picture);
            self.frames += 1;
            self.run_checks();
        }
        self.end_frame();
    }

    fn take_input(&mut self, host: &HostInput) -> Controls {
        let (was_shown, was_paused) = (self.input.overlay.shown, self.input.overlay.pauses());
        if was_shown {
            self.run_overlay(host);
        } else {
            self.input.overlay.keyboard.age(false);
        }
        // Keys that steer a page of the overlay are not typed.
        let without_keys = HostInput { pads: host.pads, sticks: host.sticks, ..HostInput::default() };
        let reading =
            self.input.update(if was_paused { &without_keys } else { host }, was_shown, self.rig.machine.as_mut());
        if was_paused && !self.input.overlay.pauses() {
            self.input.ignore_held_keys(host);
        }
        if reading.pressed.contains(Acts::OVERLAY) && !was_shown {
            self.open_overlay(host);
        }
        if reading.pressed.contains(Acts::NEXT_MEDIUM) {
            self.next_medium();
        }
        if reading.pressed.contains(Acts::REWIND_TAPE) {
            self.rewind_tape();
        }
        reading.controls
    }

    fn run_machine(&mut self, mut controls: Controls, draw: bool) {
        let (machine, haste) = (self.rig.machine.as_mut(), self.input.preferences.haste.clamp(1, 4).into());
        for frame in 1..=haste {
            self.cheats.apply(machine);
            machine.run_frame(&controls, draw && frame == haste, &mut self.audio);
            controls.mouse_motion = [0; 2];
        }
        self.screen.end_frame(machine.report().activity);
        if haste > 1 {
            let mean = |samples: &[[i16; 2]], side: usize| {
                (samples.iter().map(|sample| i32::from(sample[side])).sum::<i32>() / samples.len() as i32) as i16
            };
            self.audio = self.audio.chunks(haste).map(|samples| [mean(samples, 0), mean(samples, 1)]).collect();
        }
    }

    fn be_silent(&mut self) {
        self.audio.resize((f64::from(SAMPLE_RATE) / self.frame_rate()).round() as usize, [0; 2]);
    }

    fn end_frame(&mut self) {
        let machine = self.rig.machine.as_mut();
        let complains = |event: &Event| matches!(event, Event::Console(line) if content::asks_for_memory(line));
        let lacks_memory = machine.report().events.iter().any(complains);
        let stands = !self.shadow && !self.outbox.guessing();
        if !self.shadow {
            self.outbox.hurry.end_frame(machine.report().busy_loading);
            self.outbox.end_frame(&mut machine.report().events);
            machine.report().midi_is_taken = self.outbox.midi_is_taken;
        }
        if !self.shadow && self.automation.is_none() {
            self.saves.end_frame(machine, stands, &mut self.outbox);
        }
        machine.report().clear();
        if stands {
            self.keep_profile();
        }
        if lacks_memory && !self.shadow && !self.is_in_netplay() {
            self.restart_with_more_memory();
        }
    }

    /// A DOS game gets no more memory than lets it be rewound, until it says that this is too little.
    fn restart_with_more_memory(&mut self) {
        let setup = |session: &Self| Setup::settle(&session.host, &session.content, &session.options).ok();
        let before = setup(self);
        if content::give_all_memory(&mut self.content.plan)
            && setup(self) != before
            && let Ok(fresh) = Rig::as_chosen(&self.host, &self.content, &self.options)
        {
            self.saves.remember(MEMORY_NEED, "This game needs more than 8 MiB.\n", &mut self.outbox);
            self.outbox
                .tell("The game needs more memory, and restarts with it. Load it again to use save states.".into());
            self.restart_with(fresh, None);
        }
    }

    fn run_menu(&mut self, host: &HostInput) {
        self.be_silent();
        self.outbox.end_frame(&mut Vec::new());
        let Some(item) = self.menu.update(self.input.pad.for_menu(host), host) else { return };
        if self.path.is_some() {
            let program = self.menu.items[item].clone();
            if !self.shadow && !self.outbox.guessing() {
                self.saves.remember(CHOICE, &program, &mut self.outbox);
            }
            self.start(Some(&program));
        } else {
            match start_screen::content(item).and_then(|content| Rig::as_chosen(&self.host, &content, &self.options)) {
                Ok(fresh) => self.power_on(fresh),
                Err(refusal) => return self.outbox.refuse(&self.menu.items[item], &refusal),
            }
            self.start(self.content.plan.programs.first().cloned().as_deref());
        }
        self.input.ignore_held_keys(host);
    }

    pub fn picture(&mut self) -> Picture<'_> {
        if self.started {
            let page = self.input.overlay.shown.then(|| self.overlay_page());
            self.screen.show(self.rig.machine.as_ref(), &self.input, page)
        } else if self.path.is_some() {
            self.screen.show_menu(&self.menu)
        } else {
            self.show_start_screen()
        }
    }
}
