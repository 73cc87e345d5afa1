//! The `quartet` command as it ships: the recipes of docs/automation.md word for word.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::common::command;

struct Ran {
    status: i32,
    output: String,
    log: String,
}

/// Runs `quartet` with these words in a folder that holds `files`.
fn quartet(folder: &Path, files: &[(&str, &[u8])], words: &str) -> Ran {
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
    let ran = Command::new(command()).args(words.split(' ')).current_dir(folder).output().unwrap();
    let [output, log] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: ran.status.code().unwrap(), output, log }
}

fn run(files: &[(&str, &[u8])], words: &str) -> Ran {
    quartet(tempfile::tempdir().unwrap().path(), files, format!("run {} {words}", files[0].0).trim_end())
}

#[test]
fn each_recipe_prints_what_the_page_says() {
    let page = include_str!("../../docs/automation.md");
    let blocks =
        |kind: &str| -> String { page.split("```").skip(1).step_by(2).filter_map(|b| b.strip_prefix(kind)).collect() };
    let home = tempfile::tempdir().unwrap();
    let path = format!("{}:{}", command().parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(blocks("sh\n")).current_dir(home.path()).env_clear();
    let ran = shell.env("PATH", path).env("HOME", home.path()).output().unwrap();
    let printed: String =
        String::from_utf8_lossy(&ran.stdout).lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    assert_eq!(printed, blocks("text\n"), "{}", String::from_utf8_lossy(&ran.stderr));
}

#[test]
fn the_output_is_the_programs_alone_even_where_it_looks_like_a_prompt() {
    for machine in ["plus4", "msx", "fm7"] {
        let name = format!("{machine}/a.bas");
        let ran = run(&[(&name, b"10 PRINT\n20 PRINT \"READY.\"\n30 PRINT \"B\";\n")], "");
        assert_eq!((ran.status, &ran.output[..]), (0, "\nREADY.\nB\n"), "{machine}");
        assert_eq!(run(&[(&name, b"10 STOP\n")], "").status, 120, "{machine}");
        assert_eq!(run(&[(&name, b"10 GOTO 10\n")], "--frames 50").status, 124, "{machine}");
    }
}

#[test]
fn a_batch_file_fails_by_exit_or_by_a_command_that_is_not_there() {
    let status = |text: &[u8]| run(&[("a.bat", text)], "").status;
    assert_eq!([status(b"@ECHO A\r\n"), status(b"@NOSUCH\r\n"), status(b"@EXIT 7\r\n")], [0, 1, 7]);
}

#[test]
fn a_crash_shows_the_last_instructions_on_each_cpu() {
    let programs: [(&str, &[u8], &str); 4] = [
        ("plus4/a.prg", b"\x01\x10\x0B\x10\x0A\x00\x9E4109\0\0\0\xA9\x5A\x02", "lda #$5a"),
        ("msx/a.bin", b"\xFE\x00\xC0\x03\xC0\x00\xC0\x3E\x5A\xF3\x76", "halt"),
        ("fm7/a.bas", b"10 POKE &H6000,&H86:POKE &H6001,&H5A:POKE &H6002,&H14:EXEC &H6000\n", "lda #$5a"),
        ("dos/a.com", b"\xB0\x5A\xFA\xF4", "hlt"),
    ];
    for (name, bytes, instruction) in programs {
        let ran = run(&[(name, bytes)], "");
        assert_eq!(ran.status, 125, "{name}: {}", ran.log);
        assert!(ran.log.to_lowercase().contains(instruction), "{name}: {}", ran.log);
    }
}

#[test]
fn a_program_reads_the_file_beside_it_and_gives_back_what_it_wrote() {
    let copies = [
        ("plus4", "10 OPEN 1,8,2,\"IN.DAT,S,R\":INPUT#1,A$:CLOSE 1:OPEN 1,8,2,\"OUT,S,W\":PRINT#1,A$:CLOSE 1\n"),
        ("msx", "10 OPEN \"IN.DAT\" FOR INPUT AS 1:INPUT#1,A$:CLOSE:OPEN \"OUT\" FOR OUTPUT AS 1:PRINT#1,A$:CLOSE\n"),
        ("fm7", "10 OPEN \"I\",#1,\"IN.DAT\":INPUT#1,A$:CLOSE:OPEN \"O\",#1,\"OUT\":PRINT#1,A$:CLOSE\n"),
    ];
    for (machine, listing) in copies {
        let folder = tempfile::tempdir().unwrap();
        let (program, data) = (format!("{machine}/a.bas"), format!("{machine}/in.dat"));
        let files = [(&program[..], listing.as_bytes()), (&data[..], b"HELLO\r\n")];
        let ran = quartet(folder.path(), &files, &format!("run {program} --files out"));
        assert_eq!(ran.status, 0, "{machine}: {}{}", ran.output, ran.log);
        let written: Vec<_> =
            fs::read_dir(folder.path().join("out")).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(
            matches!(&written[..], [one] if fs::read(one).unwrap().starts_with(b"HELLO")),
            "{machine}: {written:?}"
        );
    }
}

#[test]
fn labels_name_what_is_broken_at_watched_and_profiled() {
    let program = b"\xFE\x00\xC0\x07\xC0\x00\xC0\x3E\x5A\x32\x00\xC1\x00\x00\xC9";
    let symbols = b"begin EQU 0C000H\nstore EQU 0C002H\nscore EQU 0C100H\n";
    let ran = run(&[("msx/a.bin", program), ("msx/a.sym", symbols)], "--break store --watch score --profile");
    assert_eq!(ran.status, 0, "{}", ran.log);
    for (start, label) in [("break:", "store"), ("watch:", "score"), ("profile:", "begin")] {
        assert!(ran.log.lines().any(|line| line.contains(start) && line.contains(label)), "{}", ran.log);
    }
}

#[test]
fn a_bad_script_names_its_place_and_nothing_runs() {
    let ran = run(&[("msx/a.bas", b"10 PRINT 1\n"), ("msx/a.keys", b"a\n {pad jump 3}")], "");
    assert_eq!((ran.status, &ran.output[..]), (127, ""));
    assert!(ran.log.contains("line 2, column 2"), "{}", ran.log);
}

#[test]
fn guest_text_is_neither_an_escape_nor_markup() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 2] = [("t/a.com", b"\xB0\x1B\xE6\xE9\xB0<\xE6\xE9\xC3"), ("t/a.expected", b"other")];
    let ran = quartet(folder.path(), &files, "test t --junit r.xml");
    let xml = fs::read_to_string(folder.path().join("r.xml")).unwrap();
    assert!(ran.status == 126 && xml.contains("&lt;"), "{xml}");
    assert!(![ran.output, ran.log, xml].concat().contains('\x1B'));
}
