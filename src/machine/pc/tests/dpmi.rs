//! The DPMI host, through a client of 16 bits and one of 32.

use super::*;

/// The exit code of a client that has run to its end. It is not 0, which a reset of the machine gives too.
const PASSED: u8 = 250;

/// A client that fails with the number of the line as its exit code, since it cannot print.
fn client(bits: u8, lines: &str) -> Vec<u8> {
    let (iret, retf, size) = if bits == 32 { ("iretd", "o32 retf", 4) } else { ("iret", "retf", 2) };
    let source = format!(
        "org 100h / %define IRET {iret} / %define RETF {retf} / %define SIZE {size} / \
         %macro need 1 / j%1 %%fine / mov ax, 4C00h + (__LINE__ & 255) / int 21h / %%fine: / %endmacro / \
         mov ah, 4Ah / mov bx, 1000h / int 21h / mov [real], cs / mov ax, 1687h / int 2Fh / test ax, ax / need z / \
         mov [entry], di / mov [entry + 2], es / mov bx, si / mov ah, 48h / int 21h / mov es, ax / mov ax, {} / \
         call far [entry] / need nc / mov [data], ds / push ds / pop es / {lines} / \
         done: mov ax, 4C00h + {PASSED} / int 21h / entry: dd 0 / real: dw 0 / data: dw 0 / count: dw 0 / regs: times 50 db 0",
        bits / 32
    );
    assemble(&source.replace(" / ", "\n"))
}

fn assert_client_passes(lines: &str) {
    for bits in [16, 32] {
        let mut player = Player::start("client.com", client(bits, lines), &[]);
        player.run_until_logged("exit:", 100);
        assert_eq!(player.log("exit: "), [format!("code={PASSED}")], "{bits} bits");
    }
}

#[test]
fn memory_is_reached_through_a_descriptor_and_keeps_its_contents_when_it_grows() {
    assert_client_passes(
        "mov ax, 501h / mov bx, 1 / xor cx, cx / int 31h / need nc / push bx / push cx / xor ax, ax / mov cx, 1 / int 31h / \
         mov bx, ax / mov bp, ax / pop dx / pop cx / mov ax, 7 / int 31h / mov ax, 8 / xor cx, cx / mov dx, -1 / int 31h / \
         mov fs, bp / mov word [fs:0FFF0h], 1234h / push si / push di / mov ax, 501h / mov bx, 1 / int 31h / pop di / pop si / \
         mov ax, 503h / mov bx, 2 / xor cx, cx / int 31h / need nc / mov dx, cx / mov cx, bx / mov bx, bp / mov ax, 7 / int 31h / \
         cmp word [fs:0FFF0h], 1234h / need e / mov ax, 502h / int 31h / need nc / mov ax, 502h / int 31h / need c / \
         mov ax, 1 / int 31h / mov ax, fs / test ax, ax / need z",
    );
}

#[test]
fn a_fault_reaches_its_handler_which_moves_the_program_on() {
    assert_client_passes(
        "mov ax, 203h / mov bl, 13 / mov cx, cs / mov edx, fault / int 31h / mov ax, 1234h / mov fs, ax / cmp word [count], 1234h / \
         need e / jmp done / fault: mov ax, [esp + 2 * SIZE] / mov [count], ax / add word [esp + 3 * SIZE], 2 / RETF",
    );
}

#[test]
fn the_timer_reaches_its_handler_from_both_modes_and_real_mode_can_call_back() {
    assert_client_passes(
        "mov ax, 204h / mov bl, 8 / int 31h / mov [old], edx / mov [old + SIZE], cx / mov ax, 205h / mov cx, cs / mov edx, tick / \
         int 31h / spin: cmp word [count], 2 / jb spin / mov ax, 8600h / mov cx, 3 / xor dx, dx / int 15h / cmp word [count], 5 / \
         need ae / push ds / push cs / pop ds / mov esi, back / mov edi, regs / mov ax, 303h / int 31h / pop ds / need nc / \
         mov [block + 2Ah], dx / mov [block + 2Ch], cx / mov edi, block / xor cx, cx / mov ax, 301h / int 31h / \
         cmp word [block + 1Ch], 77 / need e / jmp done / \
         tick: push ds / mov ds, [cs:data] / inc word [count] / pop ds / %if SIZE = 4 / pushfd / call dword far [cs:old] / \
         %else / pushf / call far [cs:old] / %endif / IRET / \
         back: mov eax, [si] / mov [es:di + 2Ah], eax / add word [es:di + 2Eh], 4 / mov word [es:di + 1Ch], 77 / IRET / \
         old: dq 0 / block: times 50 db 0",
    );
}

#[test]
fn the_host_is_there_only_for_a_program_that_asks_for_one() {
    let asks = checks("mov ax, 1600h / mov al, 87h / int 2Fh / expect ax, ne, 0");
    let faults = client(32, "mov ax, 1234h / mov fs, ax");
    let lines = batch(
        "asks\r\ncwsdpmi\r\nfaults\r\nif errorlevel 255 echo ended\r\nasks",
        &[("asks.com", &asks), ("faults.com", &faults)],
    );
    assert_eq!(lines, ["passed", "ended", "passed"]);
}

#[test]
fn a_state_replays_in_a_client() {
    let start = || Player::start("client.com", client(32, "again: mov ax, 0E2Eh / int 10h / jmp again"), &[]);
    let mut player = start();
    player.run(3).assert_replays_in(&mut start(), 5);
    assert!(player.log("exit:").is_empty());
}
