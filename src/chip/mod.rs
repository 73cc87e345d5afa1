//! Video, sound and I/O chips. None knows the machine around it.

pub mod cia8520;
pub mod dma;
pub mod fdc;
pub mod fm;
pub mod i8042;
pub mod mc146818;
pub mod mouse;
pub mod opl;
pub mod pic;
pub mod pit;
pub mod psg;
pub mod rp5c01;
pub mod sb;
pub mod scc;
pub mod sid;
pub mod ted;
pub mod tpi6523;
pub mod vdp;
pub mod vga;
pub mod via6522;
pub mod y8950;
pub mod ym2203;
pub mod ym2413;
