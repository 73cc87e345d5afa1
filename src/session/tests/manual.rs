//! Keeps docs/options.md in step with the options. `QUARTET_REWRITE=1 cargo test --lib manual` rewrites it.

use std::fmt::Write;

use crate::machine::settings::Setting;
use crate::session::options::categories;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/options.md");

fn values(values: &[(&str, &str)]) -> String {
    values.iter().map(|(value, _)| format!("`{value}`")).collect::<Vec<_>>().join(" ")
}

fn page() -> String {
    let mut page = String::from(
        "# Options\n\nThese are in RetroArch under *Quick Menu > Core Options*. The first choice is the default. An option \
         marked (restart)\ntakes effect when the game is restarted, and the others at once. A machine's own options are hidden \
         while another\nmachine runs. The keys and the values in `code` are for `content.tsv`, for `quartet run --opt` and for \
         option files.\n",
    );
    for category in categories() {
        write!(page, "\n## {}\n\n", category.name).unwrap();
        if category.key == "pad" {
            let keys: Vec<_> = category.settings.iter().map(|setting| (setting.key, "")).collect();
            let first = &category.settings[0];
            writeln!(page, "{}\n\nKeys: {}\n\nValues: {}", first.about, values(&keys), values(first.values)).unwrap();
            continue;
        }
        page += "| Option | What it does | Choices | Key |\n|---|---|---|---|\n";
        for Setting { key, name, about, values, needs_restart } in category.settings {
            let mark = if *needs_restart { " (restart)" } else { "" };
            let choice = |&(value, label): &(&str, &str)| {
                if label.split(' ').next() == Some(value) { label.to_owned() } else { format!("{label} `{value}`") }
            };
            let choices: Vec<_> = values.iter().map(choice).collect();
            writeln!(page, "| {name}{mark} | {about} | {} | `{key}` |", choices.join(", ")).unwrap();
        }
    }
    page
}

#[test]
fn the_options_page_lists_every_option() {
    if std::env::var_os("QUARTET_REWRITE").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(PAGE).unwrap(), page());
}
