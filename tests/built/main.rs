//! Tests of the core as it ships: through the C API, in the real RetroArch, and installed from a package.

mod api;
#[cfg(target_os = "linux")]
mod automation;
#[path = "../common/mod.rs"]
pub mod common;
mod games;
#[cfg(target_os = "linux")]
mod retroarch;
#[cfg(target_os = "linux")]
mod shipping;
