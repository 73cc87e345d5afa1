//! The speaker, the FM chip, the Sound Blaster and MIDI.

use super::*;
use crate::testkit::sound;

#[test]
fn each_source_of_sound_has_its_pitch() {
    let speaker = checks("port 43h, 0B6h / port 42h, 0, 4 / port 61h, 3 / jmp $");
    for (code, hertz) in [(speaker, 1165.2), (program("adlib"), 440.0), (program("blaster"), 500.0)] {
        let mut player = Player::start("sound.com", code, &[]);
        let heard = player.run(10).run(30).sound.clone();
        assert!(
            (sound::pitch(&heard) / hertz - 1.0).abs() < 0.002 && sound::peak(&heard) > 3000,
            "{}",
            sound::pitch(&heard)
        );
    }
    assert_eq!(output(start("blaster").run(90).press_key("space", 2)), ["passed"]);
}

#[test]
fn the_sb16s_commands_count_a_stereo_pair_as_one_sample_and_leave_their_length() {
    // 2000 bytes at 10,000 pairs a second take 100 ms. The next block is 2000 mono samples, and takes 200.
    let finished = |ms: u32, bit: u8| {
        format!(
            "service 15h, 8600h, bx, 0, {ms}000 / port 224h, 82h / inc dx / in al, dx / and al, 1 / expect al, e, {bit}"
        )
    };
    let steps = [
        "port 0Bh, 59h / port 0Ah, 1 / port 22Ch, 40h, 156, 0C0h, 20h, 1999 & 255, 1999 >> 8".into(),
        finished(60, 0),
        finished(45, 1),
        "mov dx, 22Eh / in al, dx / port 22Ch, 1Ch".into(),
        [0, 0, 0, 1].map(|bit| finished(60, bit)).join(" / "),
    ];
    assert_eq!(output(&mut Player::start("stereo.com", checks(&steps.join(" / ")), &[])), ["passed"]);
}

#[test]
fn every_sample_format_has_its_pitch_and_its_interrupt() {
    let mut player = start("voices");
    let heard = player.run(100).sound.clone();
    let begin = heard.iter().position(|sample| sample[0].abs() > 1000).unwrap();
    let part = |n: usize| &heard[begin + n * 12_200 + 2000..][..8000];
    let right: Vec<_> = part(1).iter().map(|&[left, right]| [right, left]).collect();
    let tones =
        [(part(0), 500.0), (part(1), 1000.0), (&right, 250.0), (part(2), 500.0), (part(3), 500.0), (part(4), 500.0)];
    for (n, (samples, hertz)) in tones.into_iter().enumerate() {
        let (tone, other) = (sound::amplitude_at(samples, hertz), sound::amplitude_at(samples, hertz * 1.2));
        assert!(tone > 2000.0 && other < tone / 50.0, "tone {n}: {tone} and {other}");
    }
    assert_eq!(output(&mut player), ["passed"]);
}

#[test]
fn the_card_takes_the_interrupt_line_that_a_program_listens_to() {
    let on_line = |line: u8, mask: u8| {
        format!(
            "port 226h, 1, 0 / service 21h, 2508h + {line}, bx, cx, heard / port 21h, {mask} / mov si, 0 / \
             port 22Ch, 0F2h / service 15h, 8600h, bx, 0, 100 / expect si, e, 1 / service 21h, 2508h + {line}, bx, cx, failed"
        )
    };
    let handler = "jmp passed / heard: inc si / port 20h, 20h / iret";
    assert_passes(&[&on_line(5, 0x98), &on_line(7, 0x38), &on_line(7, 0x18), handler].join(" / "));
}

#[test]
fn midi_reaches_the_frontend_in_uart_mode_and_through_the_dsp() {
    let code = "port 330h, 1 / port 331h, 3Fh / in al, dx / and al, 0C0h / expect z / dec dx / in al, dx / \
        expect al, e, 0FEh / port 330h, 90h, 60, 127 / port 22Ch, 38h, 0F8h / jmp $";
    let mut player = Player::start("midi.com", checks(code), &[]);
    assert_eq!(player.run(3).session.outbox.midi, [0x90, 60, 127, 0xF8]);
}

#[test]
fn the_bell_rings_and_stops() {
    let mut player = Player::start("bell.com", checks("service 21h, 0200h, bx, cx, 7 / jmp $"), &[]);
    assert!((sound::pitch(&player.run(4).run(12).sound) - 896.0).abs() < 3.0);
    assert!(sound::peak(&player.run(30).run(5).sound) < 100);
}

fn tone_of(code: &str, options: &[(&str, &str)]) -> (f64, u16) {
    let mut player = Player::start("sound.com", checks(code), options);
    let heard = player.run(10).run(30).sound.clone();
    assert_eq!(player.console(), [""; 0]);
    player.assert_replays_in(&mut Player::start("sound.com", checks(code), options), 8);
    (sound::pitch(&heard), sound::peak(&heard))
}

#[track_caller]
fn assert_tone(code: &str, options: &[(&str, &str)], hertz: f64) {
    let (pitch, peak) = tone_of(code, options);
    assert!((pitch / hertz - 1.0).abs() < 0.004 && peak > 1500, "{pitch} Hz, peak {peak}");
}

#[test]
fn midi_is_played_in_the_core_unless_it_is_left_to_the_frontend() {
    let code = "port 331h, 3Fh / port 330h, 0C0h, 79, 90h, 69, 127 / jmp $";
    assert_tone(code, &[], 440.0);
    assert_eq!(tone_of(code, &[("quartet_pc_midi", "frontend")]).1, 0);
}

#[test]
fn the_tandys_voices_and_the_covox_have_their_pitch() {
    assert_tone("port 0C0h, 8Eh, 0Fh, 90h / jmp $", &[("quartet_pc_video", "tandy")], 440.4);
    let square = "port 43h, 36h / port 40h, 1193 & 255, 1193 >> 8 / again: hlt / port 378h, 40h / hlt / port 378h, 0C0h / jmp again";
    assert_tone(square, &[], 500.1);
}

#[test]
fn the_disney_sound_source_takes_7000_bytes_a_second() {
    let code = "mov bl, 0 / again: mov dx, 379h / in al, dx / test al, 40h / jnz again / inc bl / mov al, bl / shl al, 4 / \
        dec dx / out dx, al / port 37Ah, 0Ch, 04h / jmp again";
    assert_tone(code, &[("quartet_pc_printer_port", "disney")], 7000.0 / 16.0);
}

#[test]
fn the_ultrasound_takes_a_wave_by_dma_and_loops_it_with_interrupts() {
    let set = |register: u8, word: u16| format!("port 343h, {register} / mov dx, 344h / mov ax, {word} / out dx, ax");
    let steps = [
        "service 21h, 250Dh, bx, cx, heard / port 21h, 98h / push 8000h / pop es / xor di, di / mov cx, 50".into(),
        "mov al, 0C0h / rep stosb / mov cx, 50 / mov al, 40h / rep stosb / mov byte [es:di], 0C0h".into(),
        "port 0Bh, 4Bh / port 0Ch, 0 / port 6, 0, 0 / port 7, 100, 0 / port 82h, 8 / port 0Ah, 3 / xor si, si".into(),
        [set(0x42, 0), set(0x41, 0xA100)].join(" / "),
        "service 15h, 8600h, bx, 0, 2000 / expect si, e, 1".into(),
        [set(0x43, 60), set(0x44, 0)].join(" / ") + " / mov dx, 347h / in al, dx / expect al, e, 0C0h / port 342h, 3",
        [set(1, 0x400), set(5, 100 << 9), set(9, 0xFFF0), set(0, 0x2800)].join(" / "),
        "service 15h, 8600h, bx, 1, 86A0h / expect si, ae, 44 / expect si, be, 46 / jmp $".into(),
        "heard: pusha / port 343h, 41h / add dx, 2 / in al, dx / port 343h, 8Fh / add dx, 2 / in al, dx".into(),
        "port 20h, 20h / popa / inc si / iret".into(),
    ];
    assert_tone(&steps.join(" / "), &[("quartet_pc_ultrasound", "enabled")], 441.0);
}

#[test]
fn the_mpu_plays_a_track_in_its_own_time() {
    // At 120 beats a minute and 120 ticks a beat, 120 ticks take half a second.
    let code = "service 21h, 250Ah, bx, cx, asked / mov si, track / port 331h, 0FFh, 0E0h / port 330h, 120 / port 331h, 0ECh / \
        port 330h, 1 / port 331h, 0B8h, 0Ah / jmp $ / \
        asked: push ax / push dx / next: mov dx, 331h / in al, dx / test al, 80h / jnz done / dec dx / in al, dx / cmp al, 0F0h / \
        jne next / lodsb / movzx cx, al / rep outsb / jmp next / done: port 20h, 20h / pop dx / pop ax / iret / \
        track: db 4, 0, 91h, 60, 100, 3, 120, 60, 0, 2, 0, 0FCh";
    let mut player = Player::start("mpu.com", checks(code), &[]);
    assert_eq!(player.run(34).session.outbox.midi, [0x91, 60, 100]);
    assert_eq!(player.run(4).session.outbox.midi, [0x91, 60, 100, 0x91, 60, 0]);
}

#[test]
fn the_card_is_on_the_line_that_is_hooked_or_that_the_option_says() {
    let code = "service 21h, 250Dh, bx, cx, heard / port 21h, 18h / xor si, si / port 22Ch, 0F2h / expect si, e, 0 / \
        service 15h, 8600h, bx, 0, 100 / expect si, e, 1 / jmp passed / heard: inc si / port 20h, 20h / iret";
    assert_passes(code);
    assert_ne!(output(&mut Player::start("irq.com", checks(code), &[("quartet_pc_sound_irq", "7")])), ["passed"]);
}
