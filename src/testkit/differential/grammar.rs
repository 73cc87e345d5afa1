//! Programs made from a grammar, and made shorter again.
//!
//! A grammar is a list of rules: a name and a colon, and under it one indented line for each alternative, the
//! simplest first. `3* ` before one makes it three times as likely. In it, `{name}` is another rule, `{1..9}` a number,
//! `{x0..255}` a byte in hexadecimal, `{}` nothing and `\n` a new line. `include NAME` reads another file, and naming a
//! rule again adds to it. Lines that begin with `#` are remarks.

use std::collections::HashMap;
use std::fs;

/// From this depth on every rule takes its first alternative, so that programs end.
const DEEPEST: usize = 9;

enum Part {
    Text(String),
    Rule(String),
    Number { low: i64, high: i64, hex: bool },
}

struct Alternative {
    weight: u64,
    parts: Vec<Part>,
}

#[derive(Default)]
pub struct Grammar {
    rules: HashMap<String, Vec<Alternative>>,
}

/// The choices that made a program.
#[derive(Clone, PartialEq)]
pub enum Tree {
    Rule { name: String, alternative: usize, children: Vec<Tree> },
    Number { value: i64, simplest: i64 },
}

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed ^ mixed >> 31) % end
    }
}

impl Alternative {
    fn parse(line: &str) -> Self {
        let weighted = line.split_once("* ").and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
        let (weight, line) = weighted.unwrap_or((1, line));
        let mut parts = Vec::new();
        for (index, piece) in line.replace("\\n", "\n").split(['{', '}']).enumerate() {
            parts.push(match piece.split_once("..") {
                _ if index % 2 == 0 || piece.is_empty() => Part::Text(piece.into()),
                Some((low, high)) => {
                    let number = |text: &str| text.parse().unwrap_or_else(|_| panic!("{piece} is no range"));
                    Part::Number {
                        low: number(low.trim_start_matches('x')),
                        high: number(high),
                        hex: low.starts_with('x'),
                    }
                }
                None => Part::Rule(piece.into()),
            });
        }
        Self { weight, parts }
    }
}

impl Grammar {
    pub fn load(name: &str) -> Self {
        let mut grammar = Self::default();
        grammar.include(name);
        grammar
    }

    fn include(&mut self, name: &str) {
        let file = super::data_file(&format!("{name}.grammar"));
        self.add(&fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display())));
    }

    fn add(&mut self, text: &str) {
        let mut rule = "";
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(other) = line.strip_prefix("include ") {
                self.include(other);
            } else if line.starts_with(' ') {
                self.rules.entry(rule.into()).or_default().push(Alternative::parse(line.trim_start()));
            } else {
                rule = line.strip_suffix(':').unwrap_or_else(|| panic!("{line} is no rule's name"));
            }
        }
    }

    fn alternatives(&self, name: &str) -> &[Alternative] {
        self.rules.get(name).unwrap_or_else(|| panic!("there is no rule {name}"))
    }

    /// All the text that stands in its rules.
    pub fn words(&self) -> String {
        let mut words = String::new();
        for part in self.rules.values().flatten().flat_map(|alternative| &alternative.parts) {
            if let Part::Text(text) = part {
                words += text;
                words += " ";
            }
        }
        words
    }

    pub fn generate(&self, rule: &str, seed: u64) -> Tree {
        self.expand(rule, &mut Some(Random(seed)), 0)
    }

    /// Without `random`, the simplest.
    fn expand(&self, name: &str, random: &mut Option<Random>, depth: usize) -> Tree {
        let alternatives = self.alternatives(name);
        let mut alternative = 0;
        if let Some(random) = random
            && depth < DEEPEST
        {
            let mut ticket = random.below(alternatives.iter().map(|choice| choice.weight).sum());
            while ticket >= alternatives[alternative].weight {
                ticket -= alternatives[alternative].weight;
                alternative += 1;
            }
        }
        let mut children = Vec::new();
        for part in &alternatives[alternative].parts {
            match *part {
                Part::Text(_) => {}
                Part::Rule(ref rule) => children.push(self.expand(rule, random, depth + 1)),
                Part::Number { low, high, .. } => {
                    let simplest = 1.clamp(low, high);
                    let drawn = random.as_mut().map(|random| low + random.below(high.abs_diff(low) + 1) as i64);
                    children.push(Tree::Number { value: drawn.unwrap_or(simplest), simplest });
                }
            }
        }
        Tree::Rule { name: name.into(), alternative, children }
    }

    pub fn text(&self, tree: &Tree) -> String {
        let mut text = String::new();
        self.write(tree, false, &mut text);
        text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn write(&self, tree: &Tree, hex: bool, text: &mut String) {
        match tree {
            Tree::Number { value, .. } if hex => *text += &format!("{value:02X}"),
            Tree::Number { value, .. } => *text += &value.to_string(),
            Tree::Rule { name, alternative, children } => {
                let mut children = children.iter();
                for part in &self.alternatives(name)[*alternative].parts {
                    match part {
                        Part::Text(piece) => *text += piece,
                        _ => self.write(children.next().unwrap(), matches!(part, Part::Number { hex: true, .. }), text),
                    }
                }
            }
        }
    }

    /// Simplifies each choice in turn, outermost first, for as long as the program still `differs`.
    pub fn shrink(&self, mut tree: Tree, mut differs: impl FnMut(&str) -> bool) -> Tree {
        let mut index = 1;
        while let Some(node) = tree.node(&mut { index }).cloned() {
            let mut has_changed = false;
            for simpler in self.simpler(&node) {
                let mut trial = tree.clone();
                *trial.node(&mut { index }).unwrap() = simpler;
                if differs(&self.text(&trial)) {
                    (tree, has_changed) = (trial, true);
                    break;
                }
            }
            index += usize::from(!has_changed);
        }
        tree
    }

    /// What could stand in a node's place: the simplest of its kind, or one of its kind from inside it.
    fn simpler(&self, node: &Tree) -> Vec<Tree> {
        let mut trees = Vec::new();
        match node {
            &Tree::Number { simplest, .. } => trees.push(Tree::Number { value: simplest, simplest }),
            Tree::Rule { name, children, .. } => {
                let simplest = self.expand(name, &mut None, 0);
                if simplest == *node {
                    return trees;
                }
                trees.push(simplest);
                for child in children {
                    child.find(name, &mut trees);
                }
            }
        }
        trees.retain(|tree| tree != node);
        trees
    }
}

impl Tree {
    /// The node that is `skipped` further on, depth first.
    fn node(&mut self, skipped: &mut usize) -> Option<&mut Self> {
        if *skipped == 0 {
            return Some(self);
        }
        *skipped -= 1;
        let Self::Rule { children, .. } = self else { return None };
        children.iter_mut().find_map(|child| child.node(skipped))
    }

    fn find(&self, wanted: &str, found: &mut Vec<Self>) {
        match self {
            Self::Rule { name, .. } if name == wanted => found.push(self.clone()),
            Self::Rule { children, .. } => {
                for child in children {
                    child.find(wanted, found);
                }
            }
            Self::Number { .. } => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_shrinks_to_what_makes_the_difference() {
        let mut grammar = Grammar::default();
        grammar.add(
            "program:\n {line}\\n{line}\\n{line}\nline:\n {}\n 9* A={sum}\nsum:\n {0..99}\n ({sum}+{sum})\n LOG({sum})",
        );
        let has_log = |text: &str| text.contains("LOG");
        let trees = (0..50).map(|seed| grammar.generate("program", seed)).filter(|tree| has_log(&grammar.text(tree)));
        let shrunk: Vec<_> = trees.map(|tree| grammar.text(&grammar.shrink(tree, has_log))).collect();
        assert!(shrunk.len() > 20 && shrunk.iter().all(|text| text == "A=LOG(1)"), "{shrunk:?}");
    }
}
