//! The speed that a program gets without an option.

use super::*;

/// Instructions per millisecond, as the program counts them after `first`.
fn speed_after(first: &str, options: &[(&str, &str)]) -> u32 {
    let code = format!(
        "{first} / service 15h, 8600h, bx, 1, 0 / mov ebx, 0 / \
         port 70h, 0 / in al, 71h / mov ah, al / edge: in al, 71h / cmp al, ah / je edge / mov ah, al / \
         second: mov cx, 1000 / loop $ / inc ebx / in al, 71h / cmp al, ah / je second / \
         mov eax, ebx / push 0 / pop es / mov [es:4F0h], eax / jmp passed / times 600 db 1"
    );
    let mut player = Player::start("pace.com", checks(&code), options);
    assert_eq!(output(&mut player), ["passed"]);
    u32::from_le_bytes(player.ram()[0x4F0..0x4F4].try_into().unwrap())
}

#[test]
fn speed_follows_the_era_that_a_program_shows() {
    let late = "service 10h, 13h / port 43h, 36h / port 40h, 0, 20h / service 67h, 4300h, 4";
    let cases = [
        ("nop", "auto", 6000),
        ("service 10h, 4", "auto", 300),
        ("service 10h, 4", "1500", 1500),
        ("service 10h, 1A00h / service 10h, 4", "auto", 6000),
        ("service 10h, 4 / jmp on / db 'Runtime error ' / on: nop", "auto", 6000),
        ("service 10h, 13h / service 67h, 4300h, 4", "auto", 6000),
        (late, "auto", 25_000),
    ];
    for (first, option, wanted) in cases {
        let speed = speed_after(first, &[("quartet_pc_speed", option)]);
        assert!(speed.abs_diff(wanted) < wanted / 20, "{first}: {speed}");
    }
}

#[test]
fn a_program_whose_timing_loop_overflows_starts_again_more_slowly() {
    let code = "push 0 / pop es / hlt / mov bl, [es:46Ch] / xor esi, esi / count: inc esi / cmp bl, [es:46Ch] / je count / \
        mov eax, esi / mov edx, esi / shr edx, 16 / mov cx, 1 / div cx / jmp passed / times 600 db 1";
    assert_eq!(output(&mut Player::start("loop.com", checks(code), &[])), ["Divide overflow", "passed"]);
    assert_eq!(
        output(&mut Player::start("loop.com", checks(code), &[("quartet_pc_speed", "6000")])),
        ["Divide overflow"]
    );
}

#[test]
fn it_then_finds_the_vectors_and_the_interrupts_as_they_were() {
    let code = "push 0 / pop es / expect word [es:1Ch * 4 + 2], ae, 0F000h / in al, 21h / test al, 2 / expect z / \
        service 21h, 251Ch, bx, cx, tick / port 21h, 0FEh / hlt / mov bl, [es:46Ch] / xor esi, esi / \
        count: inc esi / cmp bl, [es:46Ch] / je count / mov eax, esi / mov edx, esi / shr edx, 16 / mov cx, 1 / div cx / \
        jmp passed / tick: iret / times 600 db 1";
    assert_eq!(output(&mut Player::start("loop.com", checks(code), &[])), ["Divide overflow", "passed"]);
}
