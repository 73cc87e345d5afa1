//! The text of a test program. Each line is one of these:
//!
//! | Line | Meaning |
//! |---|---|
//! | `PRINT 1` | a line of BASIC. They are numbered 10, 20 and so on, and `~2` is the number of the line two further on |
//! | `9000 PRINT 1` | one with a number of its own |
//! | `>LIST` | a line to type after RUN, as an answer or a command |
//! | `@C000 3E41` | bytes to put in memory first |
//! | `?F3DC 2` | memory to compare afterwards |
//! | `!` | the console's log is not compared, since one firmware prints something without going through it |
//!
//! In BASIC, hexadecimal bytes between backticks are put into free memory, and their address stands in their place. In
//! a line to type, those between bars are the codes of keys.

#[derive(Default)]
pub struct Program {
    /// In order.
    pub lines: Vec<(u16, String)>,
    pub typed: Vec<String>,
    pub bytes: Vec<(u16, Vec<u8>)>,
    /// Each address and length.
    pub watched: Vec<(u16, u16)>,
    pub ignores_log: bool,
}

const STEP: u16 = 10;

impl Program {
    pub fn parse(text: &str, mut free: u16) -> Self {
        let mut program = Self::default();
        let mut number = 0;
        for line in text.lines().filter(|line| !line.is_empty()) {
            let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
            if line == "!" {
                program.ignores_log = true;
            } else if let Some(keys) = line.strip_prefix('>') {
                program.typed.push(with_control_keys(keys));
            } else if let Some(address) = first.strip_prefix('@') {
                program.bytes.push((word(address), bytes(rest)));
            } else if let Some(address) = first.strip_prefix('?') {
                program.watched.push((word(address), rest.parse().expect("a length")));
            } else if let Ok(own) = first.parse() {
                let code = program.place_bytes(rest, &mut free);
                program.lines.retain(|&(earlier, _)| earlier != own);
                program.lines.push((own, code));
            } else {
                number += STEP;
                let code = program.place_bytes(&with_line_numbers(line, number), &mut free);
                program.lines.push((number, code));
            }
        }
        program.lines.sort();
        program
    }

    fn place_bytes(&mut self, line: &str, free: &mut u16) -> String {
        let mut code = String::new();
        for (index, part) in line.split('`').enumerate() {
            if index % 2 == 0 {
                code += part;
                continue;
            }
            let bytes = bytes(part);
            code += &free.to_string();
            let next = *free + bytes.len() as u16;
            self.bytes.push((*free, bytes));
            *free = next;
        }
        code
    }
}

fn with_line_numbers(line: &str, own: u16) -> String {
    let mut code = line.to_owned();
    for distance in 0..10 {
        code = code.replace(&format!("~{distance}"), &(own + STEP * distance).to_string());
    }
    code
}

fn with_control_keys(line: &str) -> String {
    let mut keys = String::new();
    for (index, part) in line.split('|').enumerate() {
        if index % 2 == 0 { keys += part } else { keys.extend(bytes(part).into_iter().map(char::from)) }
    }
    keys
}

fn word(hex: &str) -> u16 {
    u16::from_str_radix(hex, 16).unwrap_or_else(|_| panic!("{hex} is not hexadecimal"))
}

fn bytes(hex: &str) -> Vec<u8> {
    let digits = hex.replace(' ', "");
    (0..digits.len()).step_by(2).map(|at| word(&digits[at..at + 2]) as u8).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_numbered_and_code_is_placed() {
        let program = Program::parse("5 A=0\nGOTO ~1\n>Y\nSYS `EA 60`:SYS `60`\n@1000 01\n?2000 3", 4096);
        assert_eq!(program.lines, [(5, "A=0".into()), (10, "GOTO 20".into()), (20, "SYS 4096:SYS 4098".into())]);
        assert_eq!(program.bytes, [(4096, vec![0xEA, 0x60]), (4098, vec![0x60]), (0x1000, vec![1])]);
        assert_eq!((program.typed, program.watched), (vec!["Y".into()], vec![(0x2000, 3)]));
    }
}
