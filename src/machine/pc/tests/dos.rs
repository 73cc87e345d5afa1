//! DOS: its shell, its files and its console.

use super::*;

#[test]
fn batch_files_branch_loop_call_and_redirect() {
    let lines = "set WHO=you\necho hi %WHO%> a.txt\necho more>>a.txt\ncopy a.txt b.txt>nul\ntype b.txt | more\n\
        for %%f in (*.txt) do call sub %%f\nthree\nif errorlevel 4 goto end\nif errorlevel 3 echo three\n\
        if not exist c.txt goto end\necho skipped\n:end\ncommand /c echo nested\ndel *.txt\ndir /b";
    let files: [(&str, &[u8]); 2] =
        [("sub.bat", b"if \"%1\"==\"B.TXT\" echo got %1"), ("three.com", b"\xB8\x03\x4C\xCD\x21")];
    assert_eq!(
        batch(lines, &files),
        ["hi you", "more", "got B.TXT", "three", "nested", "GO.BAT", "SUB.BAT", "THREE.COM"]
    );
}

#[test]
fn the_overlay_renames_and_hides_the_hosts_files() {
    let lines = "ren data\\one.txt two.txt\necho 2>>data\\two.txt\ntype data\\two.txt\ndel data\\longna~1.txt\ndir /b data\n\
        del data\\two.txt\nrd data\nmd data\ndir /b data\ntype ..\\secret";
    let files: [(&str, &[u8]); 3] = [("data/one.txt", b"1"), ("data/Long name.txt", b""), ("../secret", b"no")];
    assert_eq!(batch(lines, &files), ["12", "TWO.TXT", "Path not found"]);
}

#[test]
fn a_file_is_found_without_the_folder_that_its_author_had() {
    assert_eq!(batch("\\games\\quest\\data\\two\n", &[("data/two.bat", b"echo found")]), ["found"]);
}

#[test]
fn a_tsr_stays_while_later_programs_run() {
    let resident = checks("service 21h, 2560h, bx, cx, it / service 21h, 3100h, bx, cx, 40h / it: mov ax, 7 / iret");
    let user = checks("int 60h / expect ax, e, 7");
    assert_eq!(batch("tsr\nuser", &[("tsr.com", &resident), ("user.com", &user)]), ["passed"]);
}

#[test]
fn writes_outlast_the_session_and_leave_the_players_files_alone() {
    let home = Home::new()
        .with("games/go.bat", "@echo off\necho again>>log.txt\ntype log.txt")
        .with("games/log.txt", "first\r\n");
    for runs in 1..=2 {
        let mut player = home.load("go.bat", &[]).unwrap();
        assert_eq!(output(&mut player).len(), 1 + runs);
        player.close();
    }
    assert_eq!(fs::read(home.path("games/log.txt")).unwrap(), b"first\r\n");
}

#[test]
fn a_file_may_outgrow_what_a_state_holds() {
    let code = "service 21h, 3C00h, bx, 0, name / xor si, si / more: inc si / service 21h, 4000h, 5, 8000h, 0 / expect nc / \
        expect ax, e, 8000h / cmp si, 80 / jb more / jmp passed / name: db 'big', 0";
    assert_eq!(output(&mut Player::start("full.com", checks(code), &[("quartet_pc_overlay", "1")])), ["passed"]);
}

#[test]
fn escape_sequences_move_colour_erase_and_report() {
    let code = "service 21h, 0900h, bx, cx, text / push 0B800h / pop es / expect word [es:4 * 160 + 18], e, 1C41h / \
        expect word [es:6 * 160 + 14], e, 0742h / expect word [es:4 * 160 + 20], e, 0720h / \
        service 21h, 3F00h, 0, 8, 8000h / expect dword [8002h], e, '5;11' / jmp passed / \
        text: db `\\e[2J\\e[5;10H\\e[1;31;44mA\\e[sx\\e[0m\\e[2B\\e[4DB\\e[u\\e[K\\e[6n\\n$`";
    assert_eq!(output(&mut Player::start("ansi.com", checks(code), &[])), ["Ax", "B", "passed"]);
}

#[test]
fn hooks_see_the_consoles_output() {
    for vector in ["10h", "29h"] {
        let code = format!(
            "service 21h, 3500h + {vector} / mov [old], bx / mov [old + 2], es / service 21h, 2500h + {vector}, bx, cx, hook / \
             jmp passed / hook: cmp al, 'a' / jne chain / mov al, 'A' / chain: jmp far [cs:old] / old: dd 0"
        );
        let mut player = Player::start("hook.com", checks(&code), &[]);
        assert_eq!(player.run(5).console()[0], "pAssed", "INT {vector}");
    }
}

#[test]
fn a_hook_of_int_16h_supplies_the_consoles_keys() {
    assert_passes(
        "service 21h, 2516h, bx, cx, hook / service 21h, 0B00h / expect al, e, 0FFh / service 21h, 0600h, bx, cx, 0FFh / \
         expect al, e, 'k' / service 21h, 0800h / expect al, e, 'l' / service 21h, 0B00h / expect al, e, 0 / jmp passed / \
         hook: test ah, ah / mov ax, [cs:key] / jnz peek / inc word [cs:key] / peek: cmp al, 'm' / retf 2 / key: dw 'k'",
    );
}

#[test]
fn choice_takes_its_default_in_time() {
    assert_eq!(batch("choice /c:abc /t:b,1 Which\nif errorlevel 2 echo second", &[]), ["Which[A,B,C]?B", "second"]);
}

#[test]
fn trees_are_copied_listed_and_deleted() {
    let lines = "md old\r\nmd old\\sub\r\nmd old\\void\r\necho 1>old\\b.dat\r\necho 22>old\\sub\\a.dat\r\nxcopy old new/s/q\r\n\
        dir new /s/b/a-d\r\nif not exist new\\void\\nul echo no void\r\nxcopy old old\\sub /s\r\nmove new\\b.dat new\\sub\r\n\
        dir new\\sub /b /o-s /l\r\ndeltree /y new\r\nif not exist new\\nul echo gone\r\ndir /z";
    let wanted = [
        "        2 File(s) copied",
        "C:\\NEW\\B.DAT",
        "C:\\NEW\\SUB\\A.DAT",
        "no void",
        "Cannot perform a cyclic copy",
        "a.dat",
        "b.dat",
        "gone",
        "Invalid switch",
    ];
    assert_eq!(batch(lines, &[]), wanted);
}

#[test]
fn the_clock_is_set_and_text_is_filtered() {
    let lines = "date 03-04-97\r\ntime 3:05p\r\ndate\r\ntime\r\ndate 2-30-97\r\ntype a.txt | sort /r | find /i /n \"B\"\r\n\
        attrib +r a.txt\r\ndel a.txt";
    let wanted =
        ["Current date is 03-04-1997", "Current time is 15:05", "Invalid date", "[1]cb", "[3]ab", "Access denied"];
    assert_eq!(batch(lines, &[("a.txt", b"ab\r\ncb\r\nc\r\n")]), wanted);
}

#[test]
fn programs_and_blocks_go_to_upper_memory_on_request() {
    let is_high = checks("mov ax, cs / expect ax, a, 0C800h");
    let asks = checks(
        "service 21h, 4A00h, 1000h / service 21h, 5803h, 1 / expect nc / service 21h, 5801h, 80h / service 21h, 4800h, 100h / \
         expect ax, e, 0C801h / service 21h, 5801h, 0 / service 21h, 5803h, 0 / mov ax, cs / expect ax, b, 1000h",
    );
    let files: [(&str, &[u8]); 2] = [("high.com", &is_high), ("asks.com", &asks)];
    assert_eq!(batch("lh high\r\nasks\r\nasks", &files), ["passed"; 3]);
}

#[test]
fn the_tables_of_drives_can_be_walked() {
    assert_passes(
        "service 21h, 5200h / lds si, [es:bx + 16h] / expect dword [si + 2 * 58h], e, 'C:\\' / les bx, [es:bx] / \
         expect byte [es:bx], e, 0 / les bx, [es:bx + 19h] / expect byte [es:bx], e, 2 / expect word [es:bx + 19h], e, -1 / \
         push cs / pop ds",
    );
}

#[test]
fn a_program_in_the_root_can_change_to_the_folder_that_its_own_path_names() {
    assert_passes("service 21h, 3B00h, bx, cx, nothing / expect nc / jmp passed / nothing: db 0");
}
