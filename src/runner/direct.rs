//! A run in this process.

use std::cell::RefCell;
use std::sync::Arc;

use super::call::Run;
use super::debugger::Debugger;
use super::verdict::{BAD_CALL, CRASH, Verdict};
use super::{complain, say};
use crate::session::input::host::HostInput;
use crate::session::{Host, NativeFiles, Request, Session, Wanted, escaped};

/// A crash is noticed at the end of a frame, and its cause may lie in the one before.
const REPLAYED_FRAMES: u32 = 2;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Capture;

impl log::Log for Capture {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            LOG.with_borrow_mut(|log| log.push(escaped(&record.args().to_string())));
        }
    }

    fn flush(&self) {}
}

fn load(run: &Run) -> Option<Session> {
    log::set_logger(&Capture).ok();
    log::set_max_level(log::LevelFilter::Debug);
    let host = Host { files: Arc::new(NativeFiles), system_folder: run.system.clone(), save_folder: None };
    let request = Request { path: Some(&run.file), automation: Some(&run.automation), ..Request::default() };
    Session::load(host, request, run.settings()).ok()
}

fn read_log(verdict: &mut Verdict) {
    for line in LOG.take() {
        verdict.read(&line);
    }
}

fn run_frame(session: &mut Session) {
    session.run(&HostInput::default(), Wanted { picture: session.takes_pictures(), shadow: false });
}

pub fn run(run: &Run, mut verdict: Verdict) -> Verdict {
    let session = load(run);
    read_log(&mut verdict);
    let Some(mut session) = session else { return verdict };
    let mut debugger = None;
    if run.debugging.is_wanted() {
        match Debugger::new(&run.file, &run.debugging) {
            Ok(made) => debugger = Some(made),
            Err(fault) => return verdict.refuse(&fault),
        }
    }
    let mut frames = 0;
    while frames < run.frames && !verdict.has_ended() {
        // The program may be started in the middle of the frame, so the debugger is there from the first.
        if let Some(debugger) = &debugger {
            session.set_watcher(debugger.watcher());
        }
        run_frame(&mut session);
        frames += 1;
        read_log(&mut verdict);
    }
    if verdict.status() == CRASH {
        let history = debugger.as_ref().map(Debugger::history).or_else(|| replay(run, frames));
        for line in history.unwrap_or_default() {
            verdict.remark(&line);
        }
    }
    session.close();
    read_log(&mut verdict);
    for line in debugger.map(|debugger| debugger.profile()).unwrap_or_default() {
        verdict.remark(&line);
    }
    verdict.finish(run.frames)
}

/// Runs the program again, as exactly as it will, and watches only the last frames before the crash. So no run pays for
/// a history that it does not need.
fn replay(run: &Run, frames: u32) -> Option<Vec<String>> {
    let debugger = Debugger::new(&run.file, &run.debugging).ok()?;
    let mut session = load(run)?;
    for frame in 0..frames {
        if frame + REPLAYED_FRAMES >= frames {
            session.set_watcher(debugger.watcher());
        }
        run_frame(&mut session);
    }
    LOG.take();
    Some(debugger.history())
}

pub fn info(run: &Run) -> u8 {
    let Some(session) = load(run) else {
        for line in LOG.take() {
            complain(format_args!("{line}"));
        }
        return BAD_CALL;
    };
    let notes = session.outbox.messages.iter().map(|message| ("note", message.clone()));
    for (name, value) in session.description().into_iter().chain(session.inventory()).chain(notes) {
        say(&format!("{name}: {}\n", escaped(&value)));
    }
    0
}
