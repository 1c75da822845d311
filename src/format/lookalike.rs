//! Recognises a file by a line: one that was given to the wrong reader, or pasted into the playground.

use super::lines::Line;

/// The kinds of input. Not part of the API.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Format {
    Ghosts,
    Solitaire,
    Jump,
    Record,
    Map,
    Scenario,
    Paths,
    Yaml,
}

impl Format {
    /// The likeliest reader of `text`, even if it is faulty.
    pub fn of_text(text: &str) -> Self {
        // YAML and scenarios may have comments too.
        let mut lines = (text.trim_start_matches('\u{feff}').lines())
            .map(|text| Line { number: 1, text })
            .filter(|line| !line.is_blank() && !line.text.starts_with('#'));
        let of_row = |line: Line<'_>| match line
            .words()
            .nth(1)
            .filter(|_| line.words().count() > 4)?
            .number("")
        {
            Ok(_) => Some(Self::Solitaire),
            Err(_) => line.words().next()?.number("").ok().map(|_| Self::Scenario),
        };
        let found = lines.find_map(|line| Self::of(line).or_else(|| of_row(line)));
        found.unwrap_or(Self::Ghosts)
    }

    fn of(line: Line<'_>) -> Option<Self> {
        if line.text.trim_start().starts_with('{') {
            return Some(Self::Record);
        }
        let key = line.text.split_once('=').map(|(key, _)| key.trim());
        if matches!(
            key,
            Some("directions" | "chains" | "jumps" | "ways" | "start" | "goal")
        ) || (line.text.starts_with("# ") && !line.text.trim_end().ends_with('#'))
        {
            return Some(Self::Jump);
        }
        match &*line.words().next()?.text.to_ascii_lowercase() {
            "type" => return Some(Self::Map),
            "version" => return Some(Self::Scenario),
            "map:" | "agents:" => return Some(Self::Yaml),
            _ if line.text.contains(":(") || line.text.contains(")->") => return Some(Self::Paths),
            _ => {}
        }
        let numbers = line
            .words()
            .try_fold(0, |count, word| word.number("").ok().map(|_| count + 1));
        match numbers {
            Some(3) => Some(Self::Ghosts),
            Some(1 | 8 | 16) => Some(Self::Solitaire),
            _ => None,
        }
    }

    /// Where to take a file that begins with `line`, if it seems to be in another format than this.
    pub(super) fn redirection(self, line: Line<'_>) -> Option<&'static str> {
        let text = line.text.trim();
        let is_answer = matches!(text, "YES" | "NO" | "?")
            || text.starts_with("status=")
            || text.trim_start_matches('>').parse::<i64>().is_ok();
        if self == Self::Record && is_answer {
            return Some("this looks like a bare answer; add `--json` to the command that gave it");
        }
        Some(match Self::of(line).filter(|&format| format != self)? {
            Self::Ghosts => "this looks like a maze, which `halfway ghosts` reads",
            Self::Solitaire => "this looks like Solitaire input, which `halfway solitaire` reads",
            Self::Jump if text.starts_with('#') => {
                "a comment begins a drawn puzzle, which `halfway jump` reads, or YAML, which `halfway mapf` reads"
            }
            Self::Jump => "this looks like a drawn puzzle, which `halfway jump` reads",
            Self::Map => "this looks like a map, which `halfway mapf SCEN --map` takes",
            Self::Scenario => "this looks like a scenario, which `halfway mapf` reads",
            Self::Paths => "this looks like a paths file, which `halfway verify --scen` reads",
            Self::Yaml => {
                "this looks like YAML, which `halfway mapf` reads from a file whose name ends in .yaml"
            }
            Self::Record => {
                "this looks like a record, which `halfway solve`, `verify` and `show` read"
            }
        })
    }
}

#[test]
fn a_text_is_recognised_past_its_comments_and_faults() {
    for (text, format) in [
        (include_str!("../../examples/ghosts.txt"), Format::Ghosts),
        (
            include_str!("../../examples/solitaire.txt"),
            Format::Solitaire,
        ),
        (include_str!("../../examples/frogs.toml"), Format::Jump),
        (include_str!("../../examples/carts.yaml"), Format::Yaml),
        (include_str!("../../examples/depot.map"), Format::Map),
        (include_str!("../../examples/depot.scen"), Format::Scenario),
        ("# mine\n0 hall.map 3 1 0 0 2 0", Format::Scenario),
        ("1 1 1 2 2 1 2\n", Format::Solitaire),
        ("5 1\n#a A#", Format::Ghosts),
    ] {
        assert_eq!(Format::of_text(text), format, "{text}");
    }
}

#[test]
fn a_comment_may_begin_either_format() {
    let text = "# Two carts";
    let hint = Format::Record.redirection(Line { number: 1, text });
    assert!(hint.is_some_and(|it| it.contains("`halfway jump`") && it.contains("YAML")));
}
