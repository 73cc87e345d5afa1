//! MSX-MUSIC's statements, beside what the original writes to the chip.

use super::*;
use crate::chip::ym2413::{CONTROL, KEY, PITCH, VOICE};
use crate::machine::msx::firmware::rig::Rig;

#[test]
fn a_part_plays_in_tune_and_in_time() {
    let listing = "10 CALL MUSIC:PLAY#2,\"@3V15O4>A2&A2\",\"\",\"R4\",\"V0BS!4\":TIME=0\n\
        20 CALL PLAY(0,A):IF A THEN 20\n30 PRINT (TIME+1)\\4\n";
    let mut player = start(listing, MSX2);
    player.run_until_logged("console: RUN", 200);
    let sound = player.run(50).run(25).sound.clone();
    let pitch = crate::testkit::sound::pitch(&sound);
    assert!((pitch - 440.0).abs() < 4.0, "{pitch}");
    player.run_until_logged("exit: code=0", 100);
    assert_eq!(printed(&player), [" 25"]);
}

/// Each change on the first channel while its key is down: the frame, the voice register and the pitch.
fn notes(rig: &mut Rig, command: &str) -> Vec<(usize, u8, u16)> {
    rig.type_text(&format!("FOR I=0 TO 200:NEXT:{command}\r"));
    let mut notes: Vec<(usize, u8, u16)> = Vec::new();
    for frame in 0..150 {
        rig.frames(1);
        let [low, control, voice] = [PITCH, CONTROL, VOICE].map(|register| rig.msx.bus.opll_register(register));
        let pitch = u16::from_le_bytes([low, control & 1]) << (control >> 1 & 7);
        if control & KEY != 0 && notes.last().is_none_or(|last| (last.1, last.2) != (voice, pitch)) {
            notes.push((frame, voice, pitch));
        }
    }
    notes.iter().map(|&(frame, voice, pitch)| (frame - notes[0].0, voice, pitch)).collect()
}

fn with_music() -> Rig {
    let mut rig = Rig::new(MSX2, None);
    rig.frames(30);
    rig.type_text("_MUSIC\r");
    rig
}

#[test]
fn the_macro_language_gives_the_originals_notes() {
    let rig = &mut with_music();
    assert_eq!(notes(rig, r#"PLAY#2,"{CD}2O1C""#), [(0, 0x33, 1380), (25, 0x33, 1548), (50, 0x33, 172)]);
    assert_eq!(notes(rig, r#"PLAY#2,"O4V0CV15@V20@2C""#), [(0, 0x37, 1380), (25, 0x16, 1380)]);
    assert_eq!(notes(rig, r#"_TRANSPOSE(700):PLAY#2,"@V127Y48,32A""#), [(0, 0x20, 3480)]);
}

#[test]
fn an_array_defines_a_voice() {
    let rig = &mut with_music();
    rig.type_text("DIM V%(15):V%(4)=&H200:V%(5)=14:V%(8)=&H1221:V%(9)=&H3456:V%(12)=&HC131:V%(13)=&H789A\r");
    assert_eq!(notes(rig, r#"_VOICE COPY(V%,@63):PLAY#2,"@63C""#), [(0, 0x03, 1548)]);
    let registers = [0, 1, 2, 3, 4, 5, 6, 7].map(|register| rig.msx.bus.opll_register(register));
    assert_eq!(registers, [0x21, 0x31, 0x12, 0xC7, 0x56, 0x9A, 0x34, 0x78]);
}

#[test]
fn call_music_takes_memory_and_play_can_wait() {
    let listing = "10 A=1:_MUSIC:PRINT A;&HF380-(PEEK(&HFC4B)-256)*256-PEEK(&HFC4A)\n\
        20 _BGM(0):TIME=0:PLAY#2,\"C\":PRINT TIME>24;PLAY(0)\n";
    assert_eq!(output(listing, MSX2), [" 0  807", "-1  0"]);
}
