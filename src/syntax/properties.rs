//! Seeded properties of decoding and splicing. A failure prints its input.

use fastrand::Rng;
use serde_yaml::Mapping;

use super::fields::{self, Value};
use super::frontmatter::Frontmatter;
use super::{Document, Splice, Text, apply_splices, quoting};

const CASES: u64 = 2000;
const FRAGMENTS: &[&str] = &[
    "a", "Fix", " ", ": ", ":", " #", "'", "\"", "\\", "$15", "$1", "é", "✅", "🕵️", "[", "]", "{",
    "}", ",", "-", "|", ">", "&", "*", "!", "%", "@", "`", "null", "x010", "---", "<!--", "-->",
    "```",
];
/// Lines that a careless editor would damage; `K` stands for the key.
const NEIGHBOURS: &[&str] = &[
    "K: plain $15  # a comment",
    "K: 'it''s'",
    "K: \"é ✅\"",
    "K:",
    "K:   # nothing yet",
    "K: [1, 010, T7]",
    "K:\n  - a\n  - b",
    "K: |\n  status: done\n\n  more",
    "K: >-\n  folded\n  text",
    "K:\n  status: nested",
    "# status: a comment\nK: null",
];

fn pick<'a>(rng: &mut Rng, items: &[&'a str]) -> &'a str {
    items[rng.usize(..items.len())]
}

fn sentence(rng: &mut Rng) -> String {
    (0..rng.usize(1..7)).map(|_| pick(rng, FRAGMENTS)).collect()
}

fn file(rng: &mut Rng, extra: &str) -> Document {
    let mut lines: Vec<_> = (0..rng.usize(1..6))
        .map(|n| pick(rng, NEIGHBOURS).replace('K', &format!("key{n}")))
        .collect();
    lines.insert(rng.usize(..=lines.len()), extra.to_owned());
    let source = format!("---\n{}\n---\nbody\n---\nstatus: sample\n", lines.join("\n"));
    Document::new(Text::plain(if rng.bool() { source.replace('\n', "\r\n") } else { source }))
}

/// The block as a second, independent parser reads it.
fn oracle(source: &str) -> Mapping {
    let Frontmatter::Parsed(fields) = Frontmatter::parse(source) else { panic!("{source:?}") };
    serde_yaml::from_str(&source[fields.block])
        .unwrap_or_else(|error| panic!("{source:?}: {error}"))
}

#[test]
fn setting_a_value_changes_that_value_and_one_line() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let old =
            pick(rng, &["status: a # why", "status: 'a'", "status: \"a\"", "status:", "x: 1"]);
        let document = file(rng, old);
        let new = sentence(rng) + pick(rng, &["", "", "\nid: 9", "\u{1b}[2J"]);
        let edit = fields::set(&document, &[("status", Value::text(&new))])
            .unwrap_or_else(|reason| panic!("{reason}: {new:?} in {:?}", document.source()));
        let edited = apply_splices(document.source(), &edit.splices).unwrap();

        let mut expected = oracle(document.source());
        expected.insert("status".into(), new.into());
        assert_eq!(oracle(&edited), expected, "{edited:?}");
        let others = |source: &str| -> Vec<String> {
            let lines = source.split_inclusive('\n').filter(|line| !line.starts_with("status:"));
            lines.map(str::to_owned).collect()
        };
        assert_eq!(others(&edited), others(document.source()));
        assert_eq!(edited.contains("# why"), old.contains("# why"), "{edited:?}");
        assert!([0, edited.matches('\n').count()].contains(&edited.matches("\r\n").count()));
    }
}

#[test]
fn quoting_keeps_the_sentence_as_written() {
    let mut mended_cases = 0;
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let title = format!("Fix: {}", sentence(rng));
        let document = file(rng, &format!("title: {title}"));
        let Some(values) = quoting::unquoted_values(&document) else { continue };
        let mended = apply_splices(document.source(), values.iter().map(|v| &v.splice)).unwrap();
        let written = title.split("  # ").next().unwrap().trim();
        assert_eq!(oracle(&mended)["title"], written, "{mended:?}");
        assert_eq!(values.len(), 1);
        mended_cases += 1;
    }
    assert!(mended_cases > CASES * 9 / 10, "only {mended_cases} were mended");
}

#[test]
fn shared_and_block_values_are_not_edited() {
    for block in
        ["status: &s a\nother: *s", "other: &s a\nstatus: *s", "status: |\n  a", "status: [a]"]
    {
        let document = Document::new(Text::plain(format!("---\n{block}\n---\n")));
        assert!(fields::set(&document, &[("status", Value::text("b"))]).is_err(), "{block}");
    }
}

#[test]
fn splices_equal_replacing_from_the_end() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let source = sentence(rng) + &sentence(rng);
        let cuts: Vec<_> =
            (0..=source.len()).filter(|&at| source.is_char_boundary(at) && rng.bool()).collect();
        let mut splices: Vec<_> = cuts
            .chunks_exact(2)
            .map(|cut| Splice::replace(cut[0]..cut[1], sentence(rng)))
            .collect();
        let mut expected = source.clone();
        for splice in splices.iter().rev() {
            expected.replace_range(splice.span.clone(), &splice.text);
        }
        rng.shuffle(&mut splices);
        assert_eq!(apply_splices(&source, &splices), Some(expected));
        if let Some(first) = splices.first() {
            assert_eq!(apply_splices(&source, [first, first]), None, "an overlap was applied");
        }
    }
}

#[test]
fn whatever_decodes_encodes_to_the_same_bytes() {
    let starts: [&[u8]; 5] = [b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"a\0b\0"];
    let mut decoded = 0;
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let mut bytes = starts[rng.usize(..starts.len())].to_vec();
        bytes.extend(sentence(rng).bytes());
        bytes.extend((0..rng.usize(..4)).map(|_| rng.u8(..)));
        if let Some(text) = Text::decode(bytes.clone()) {
            assert_eq!(text.encode(), Some(bytes));
            decoded += 1;
        }
    }
    assert!(decoded > CASES / 2, "only {decoded} decoded");
}

#[test]
fn every_piece_stands_where_it_says() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let source: String = (0..6)
            .map(|_| {
                pick(
                    rng,
                    &["\n", "\r\n", "\n| ", "\n- ", "\n## ", "\n---\n", "\n|-|\n", "\n**a**: "],
                )
                .to_owned()
                    + &sentence(rng)
            })
            .collect();
        let document = Document::new(Text::plain(source.clone()));
        document.places();
        for line in document.lines().chain(document.paragraphs()) {
            let cells = line.row().into_iter().flat_map(|row| row.cells);
            let values = line.fields().into_iter().map(|field| field.value);
            let pieces = cells.chain(values).chain(line.plain_parts());
            for piece in pieces.chain(line.list_item()).chain(line.heading().map(|(_, text)| text))
            {
                assert_eq!(&source[piece.span()], piece.text);
            }
        }
    }
}
