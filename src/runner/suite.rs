//! `quartet test`: every program below a folder that has something to check.
//!
//! Beside a program `NAME.EXT` may lie `NAME.keys`, its script; `NAME.expected`, its output; and `NAME.status`, its
//! status if that is not 0. A picture `X.png` that the script takes is compared with `X.expected.png` there.

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::call::Run;
use super::verdict::{BAD_CALL, FAILED_CHECK, Verdict};
use super::{complain, execute, say};
use crate::content;
use crate::media::text::{self, Text};
use crate::session::escaped;

const DEEPEST: usize = 8;

struct Outcome {
    name: String,
    seconds: f64,
    /// Empty if it passed.
    faults: Vec<String>,
}

pub fn test(run: &Run, junit: Option<&Path>) -> u8 {
    let mut programs = Vec::new();
    if let Err(error) = find_programs(&run.file, 0, &mut programs) {
        complain(format_args!("{} cannot be read ({error})", run.file.display()));
        return BAD_CALL;
    }
    if programs.is_empty() {
        complain(format_args!("no program in {} has a .keys or .expected file beside it", run.file.display()));
        return BAD_CALL;
    }
    let mut outcomes = Vec::new();
    for program in &programs {
        let name = escaped(&program.strip_prefix(&run.file).unwrap_or(program).to_string_lossy());
        show_progress(&format!("[{}/{}] {name}", outcomes.len() + 1, programs.len()));
        let start = Instant::now();
        let faults = try_program(run, program).unwrap_or_else(|error| vec![error.to_string()]);
        if !faults.is_empty() {
            show_progress("");
            say(&format!(
                "FAILED {name}\n{}",
                faults.iter().map(|line| format!("  {}\n", escaped(line))).collect::<String>()
            ));
        }
        outcomes.push(Outcome { name, seconds: start.elapsed().as_secs_f64(), faults });
    }
    show_progress("");
    let failed = outcomes.iter().filter(|outcome| !outcome.faults.is_empty()).count();
    say(&format!("{} passed, {failed} failed\n", outcomes.len() - failed));
    if let Some(path) = junit
        && let Err(error) = fs::write(path, as_junit(&outcomes, failed))
    {
        complain(format_args!("{} cannot be written ({error})", path.display()));
        return BAD_CALL;
    }
    if failed == 0 { 0 } else { FAILED_CHECK }
}

/// On a terminal each takes the place of the last. A log gets a line for each.
fn show_progress(text: &str) {
    let mut out = io::stderr();
    if out.is_terminal() {
        write!(out, "\r\x1b[K{text}").ok();
    } else if !text.is_empty() {
        writeln!(out, "{text}").ok();
    }
}

fn find_programs(folder: &Path, depth: usize, programs: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let is_program = content::extensions().contains(&&text::extension(&path.to_string_lossy())[..]);
        if path.is_dir() && !path.is_symlink() && depth < DEEPEST {
            find_programs(&path, depth + 1, programs)?;
        } else if is_program && ["keys", "expected", "status"].iter().any(|end| path.with_extension(end).is_file()) {
            programs.push(path);
        }
    }
    Ok(())
}

/// Returns what is wrong, as lines.
fn try_program(suite: &Run, program: &Path) -> io::Result<Vec<String>> {
    let read =
        |extension: &str| fs::read(program.with_extension(extension)).ok().map(|bytes| Text::decode(&bytes).string);
    let expected_status: u8 = match read("status") {
        Some(text) => {
            text.trim().parse().map_err(|_| io::Error::other("its .status file holds no number up to 255"))?
        }
        None => 0,
    };
    let pictures = tempfile::tempdir()?;
    let mut run = Run { file: program.into(), ..suite.clone() };
    run.automation.pictures = Some(pictures.path().into());
    let verdict = execute(&run, Verdict::default());

    let mut faults = Vec::new();
    if verdict.status() != expected_status {
        faults.push(format!("the status is {}, not {expected_status}", verdict.status()));
    }
    if let Some(expected) = read("expected") {
        faults.extend(differences(&expected, &verdict.output));
    }
    let mut shots = fs::read_dir(pictures.path())?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    shots.sort();
    for shot in shots {
        faults.extend(compare_picture(&shot, &program.with_file_name(shot.file_name().unwrap_or_default()))?);
    }
    if !faults.is_empty() {
        faults.extend(verdict.remarks.into_iter().filter(|remark| !remark.starts_with("summary: ")));
    }
    Ok(faults)
}

/// Blanks at the end of a line and empty lines at the end do not count, since editors take them away.
fn differences(expected: &str, output: &str) -> Vec<String> {
    let [expected, output] =
        [expected, output].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
    if expected == output {
        return Vec::new();
    }
    let mut lines = vec!["the output differs (- expected, + printed):".to_owned()];
    for change in similar::capture_diff_slices(similar::Algorithm::Myers, &expected, &output) {
        if change.tag() != similar::DiffTag::Equal {
            lines.push(format!("at line {}", change.old_range().start + 1));
            lines.extend(expected[change.old_range()].iter().map(|line| format!("-{line}")));
            lines.extend(output[change.new_range()].iter().map(|line| format!("+{line}")));
        }
    }
    lines
}

/// A picture that differs, or that has nothing to be compared with, is left at `place` to be looked at.
fn compare_picture(shot: &Path, place: &Path) -> io::Result<Option<String>> {
    let reference = place.with_extension("expected.png");
    if !reference.is_file() {
        return fs::copy(shot, place).map(|_| None);
    }
    let ((size, taken), (expected_size, expected)) = (pixels(shot)?, pixels(&reference)?);
    let count = taken.iter().zip(&expected).filter(|(one, other)| one != other).count();
    if size == expected_size && count == 0 {
        return Ok(None);
    }
    fs::copy(shot, place)?;
    let how = if size == expected_size { format!("in {count} pixels") } else { "in size".into() };
    Ok(Some(format!("{} differs from {} {how}", place.display(), reference.display())))
}

type Pixels = ((u32, u32), Vec<[u8; 3]>);

/// Whatever form an editor or an optimiser has saved it in.
fn pixels(path: &Path) -> io::Result<Pixels> {
    let mut decoder = png::Decoder::new(fs::File::open(path)?);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let mut samples = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut samples)?;
    let colour = |pixel: &[u8]| if pixel.len() < 3 { [pixel[0]; 3] } else { [pixel[0], pixel[1], pixel[2]] };
    Ok(((frame.width, frame.height), samples.chunks(frame.color_type.samples()).map(colour).collect()))
}

fn as_junit(outcomes: &[Outcome], failed: usize) -> String {
    let text = |text: &str| {
        let plain = escaped(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
        plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
    };
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuite name=\"quartet\" tests=\"{}\" failures=\"{failed}\">\n", outcomes.len());
    for Outcome { name, seconds, faults } in outcomes {
        xml += &format!("  <testcase classname=\"quartet\" name=\"{}\" time=\"{seconds:.3}\">", text(name));
        if let Some(first) = faults.first() {
            let lines: Vec<_> = faults.iter().map(|line| text(line)).collect();
            xml += &format!("<failure message=\"{}\">{}</failure>", text(first), lines.join("\n"));
        }
        xml += "</testcase>\n";
    }
    xml + "</testsuite>\n"
}
