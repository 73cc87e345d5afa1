//! The bridge from the `log` crate to the frontend's log.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use libretro_rs::sys::*;
use log::{Level, LevelFilter, Log, Metadata, Record};

use super::frontend::{Frontend, c_string};
use crate::session::escaped;

static PRINT: Mutex<retro_log_printf_t> = Mutex::new(None);

fn print() -> MutexGuard<'static, retro_log_printf_t> {
    PRINT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// RetroArch sets the environment again after init and offers no log then, so the first one is kept.
pub fn connect(frontend: &Frontend) {
    // SAFETY: The command fills in a `retro_log_callback`.
    let offered = unsafe { frontend.ask(RETRO_ENVIRONMENT_GET_LOG_INTERFACE, retro_log_callback { log: None }) };
    if let Some(retro_log_callback { log: log @ Some(_) }) = offered {
        *print() = log;
    }
    if log::set_logger(&Bridge).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

pub fn disconnect() {
    *print() = None;
}

struct Bridge;

impl Log for Bridge {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let level = match record.level() {
            Level::Error => retro_log_level_RETRO_LOG_ERROR,
            Level::Warn => retro_log_level_RETRO_LOG_WARN,
            Level::Info => retro_log_level_RETRO_LOG_INFO,
            Level::Debug | Level::Trace => retro_log_level_RETRO_LOG_DEBUG,
        };
        let (line, print) = (escaped(&record.args().to_string()), *print());
        match print {
            // SAFETY: The format is ours, and takes the one C string that follows.
            Some(print) => unsafe { print(level, c"[Quartet] %s\n".as_ptr(), c_string(&line).as_ptr()) },
            None => _ = writeln!(std::io::stderr(), "[Quartet] {line}"),
        }
    }

    fn flush(&self) {}
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_control_characters_are_escaped() {
        assert_eq!(super::escaped("a\\b %s \"é\"\n\x1b[0m\0\u{9b}"), r#"a\b %s "é"\x0a\x1b[0m\x00\x9b"#);
    }
}
