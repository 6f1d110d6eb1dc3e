//! The outline against pulldown-cmark, on seeded documents. A failure prints its input.
//!
//! The generator avoids the differences that `blocks.rs` and `outline.rs` state.

use fastrand::Rng;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Checkbox, Document, Place, Role, Text};

const CASES: u64 = 1000;

/// What both parsers are asked. Each `W` of the generator has become a word of its own, such as `w7`.
#[derive(Debug, Default, PartialEq)]
struct Reading {
    /// The words in code blocks, and those in code spans.
    code: Vec<String>,
    code_spans: Vec<String>,
    /// The depth and words of each heading outside quotes and lists.
    headings: Vec<(usize, Vec<String>)>,
    /// The words of each cell, by row, headers included.
    rows: Vec<Vec<Vec<String>>>,
    /// Where each box outside quotes stands, and whether it is ticked.
    boxes: Vec<(usize, bool)>,
    links: Vec<String>,
    /// The words of each paragraph, or of a list item's first.
    paragraphs: Vec<Vec<String>>,
}

const INLINES: &[&str] = &[
    "W",
    "W W",
    "W `W` W",
    "W ``W ` W`` W",
    "W \\` W",
    "*W* W",
    "W [W](W.md) W",
    "W [W](W(2).md \"title\")",
    "W [W](<W W.md>)",
    "W `[W](W.md)`",
    "W ![W](../W/W.png)",
];
/// `I` stands for an inline text. These may stand in any container.
const LEAVES: &[&str] = &[
    "I",
    "I\nI",
    "I\n      I",
    "W `W\nW` W",
    "```\nW\n\n# W\n```",
    "~~~~sh\n~~~\n- [ ] W\n~~~~",
    "````\n```\n| W |\n````",
    "W\n\n    W\n    - [x] W",
    "W\n```\nW\n```\nW",
    "# I",
    "### I ###",
    "W\n\n* * *",
    "W\n\n[W]: W/W.md",
];
const OUTERMOST: &[&str] = &[
    "I\n===",
    "I\n-----",
    "#### I\nI",
    "| W | W |\n|---|:-:|\n| I | I |\n| W \\| W | W |",
    "W | W\n--- | ---\nI | I\nI | W",
    "W\n| W | W\n| - | -\n| W | W\nW | W",
    "<!--\n\n# W\n-->",
    "W\n\n  ## W",
];

fn blocks(rng: &mut Rng, depth: usize) -> String {
    let mut parts = Vec::new();
    for _ in 0..rng.usize(1..4) {
        let part = match rng.u8(..10) {
            0 if depth < 3 => indented("> ", "> ", &blocks(rng, depth + 1)),
            1..4 if depth < 3 => list(rng, depth),
            4..7 if depth == 0 => (*rng.choice(OUTERMOST).unwrap()).to_owned(),
            _ => (*rng.choice(LEAVES).unwrap()).to_owned(),
        };
        parts.push(part);
    }
    parts.join("\n\n")
}

fn list(rng: &mut Rng, depth: usize) -> String {
    let marker = *rng.choice(&["- ", "* ", "1. ", "12) ", "-   "]).unwrap();
    let mut items = Vec::new();
    for _ in 0..rng.usize(1..4) {
        let opening = *rng.choice(&["[ ] I", "[x] I\nI", "I", "```\nW\n```"]).unwrap();
        let rest = if rng.bool() { format!("\n\n{}", blocks(rng, depth + 1)) } else { "".into() };
        items.push(indented(marker, &" ".repeat(marker.len()), &format!("{opening}{rest}")));
    }
    items.join("\n")
}

fn indented(first: &str, others: &str, text: &str) -> String {
    format!("{first}{}", text.replace('\n', &format!("\n{others}")))
}

fn generate(rng: &mut Rng) -> String {
    let template = (0..3).map(|_| blocks(rng, 0) + "\n\n").collect::<String>();
    let inline =
        |c: char| if c == 'I' { (*rng.choice(INLINES).unwrap()).into() } else { c.to_string() };
    let template: String = template.chars().map(inline).collect();
    let word = |(n, c)| if c == 'W' { format!("w{n}") } else { String::from(c) };
    let source: String = template.chars().enumerate().map(word).collect();
    if rng.u8(..4) == 0 { source.replace('\n', "\r\n") } else { source }
}

fn words(text: &str) -> Vec<String> {
    let all = text.split(|c: char| !c.is_ascii_alphanumeric());
    all.filter(|word| word.starts_with('w')).map(Into::into).collect()
}

fn by_pulldown(source: &str) -> Reading {
    let parser = Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS);
    let mut reading = Reading::default();
    let definitions = parser.reference_definitions().iter();
    // A definition in a quote is not read.
    let is_quoted = |at: usize| source[..at].rsplit('\n').next().unwrap().contains('>');
    let definitions = definitions.filter(|(_, link)| !is_quoted(link.span.start));
    reading.links.extend(definitions.map(|(_, link)| link.dest.to_string()));
    let mut containers = 0;
    for (event, span) in parser.into_offset_iter() {
        let own = words(&source[span.clone()]);
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::Item) => containers += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => containers -= 1,
            Event::Start(Tag::CodeBlock(_)) => reading.code.extend(own),
            Event::Code(_) => reading.code_spans.extend(own),
            Event::Start(Tag::Heading { level, .. }) if containers == 0 => {
                reading.headings.push((level as usize, own));
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => reading.rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => reading.rows.last_mut().unwrap().push(own),
            Event::TaskListMarker(is_ticked) if !is_quoted(span.start) => {
                let mark = span.start + source[span].find('[').unwrap() + 1;
                reading.boxes.push((mark, is_ticked));
            }
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                reading.links.push(dest_url.to_string());
            }
            Event::Start(Tag::Paragraph) if !is_quoted(span.start) => reading.paragraphs.push(own),
            _ => {}
        }
    }
    reading.links.sort();
    reading
}

fn by_outline(document: &Document) -> Reading {
    let (source, mut reading) = (document.source(), Reading::default());
    for (at, _) in source.match_indices('w') {
        let word = words(&source[at..source.len().min(at + 8)]).remove(0);
        if document.place_at(at) == Place::CodeBlock {
            reading.code.push(word);
        } else if document.places().code_span_at(at).is_some() {
            reading.code_spans.push(word);
        }
    }
    reading.headings.extend(document.headings().map(|(depth, title)| (depth, words(title.text))));
    for line in document.paragraphs() {
        let cells = match line.role {
            Role::Header(table) => Some(table.headers(source)),
            _ => line.row().map(|row| row.cells),
        };
        reading.rows.extend(cells.map(|cells| cells.iter().map(|cell| words(cell.text)).collect()));
        if let Some((checkbox, _)) = Checkbox::of(line) {
            reading.boxes.push((checkbox.span.start, !checkbox.is_open()));
        }
        reading.paragraphs.push(words(line.text));
    }
    let targets = document.places().link_targets().iter();
    reading.links.extend(targets.map(|span| source[span.clone()].to_owned()));
    reading.links.sort();
    reading
}

#[test]
fn the_outline_reads_what_pulldown_cmark_reads() {
    for seed in 0..CASES {
        let source = generate(&mut Rng::with_seed(seed));
        let (mut ours, judge) =
            (by_outline(&Document::new(Text::plain(source.clone()))), by_pulldown(&source));
        // It reports no paragraph in a tight list.
        ours.paragraphs.retain(|paragraph| judge.paragraphs.contains(paragraph));
        assert_eq!(ours, judge, "seed {seed}:\n{source}");
    }
}
