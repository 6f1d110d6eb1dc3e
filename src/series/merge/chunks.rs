//! Git's own three-way merge of lines, as data.

use crate::base::error::Result;

/// Longer than any marker that a text may hold already.
const MARKER_SIZE: usize = 61;

/// Base, ours and theirs.
pub type Three<T> = [T; 3];

/// Each line has its line end.
pub enum Chunk {
    Line(String),
    Conflict(Three<Vec<String>>),
}

/// Git's merge of three texts, with `--diff3` conflict markers of the given size.
pub type MergeText<'a> = &'a dyn Fn(Three<&str>, usize) -> Result<String>;

pub fn merge(merge_text: MergeText<'_>, texts: Three<&str>) -> Result<Vec<Chunk>> {
    let merged = merge_text(texts, MARKER_SIZE)?;
    let (mut chunks, mut side) = (Vec::new(), None);
    for line in merged.split_inclusive('\n') {
        let marker = line
            .bytes()
            .next()
            .filter(|first| line.bytes().take_while(|byte| byte == first).count() == MARKER_SIZE);
        match (marker, side, chunks.last_mut()) {
            (Some(b'<'), None, _) => {
                chunks.push(Chunk::Conflict(Three::default()));
                side = Some(1);
            }
            (Some(b'|'), Some(1), _) => side = Some(0),
            (Some(b'='), Some(0), _) => side = Some(2),
            (Some(b'>'), Some(2), _) => side = None,
            (_, Some(side), Some(Chunk::Conflict(sides))) => sides[side].push(line.to_owned()),
            _ => chunks.push(Chunk::Line(line.to_owned())),
        }
    }
    Ok(chunks)
}

/// The side that changed, unless both did and differ.
pub fn pick<T: PartialEq>([base, ours, theirs]: Three<T>) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

pub struct Markers {
    pub size: usize,
    pub shows_base: bool,
    pub line_end: &'static str,
}

impl Markers {
    pub fn write(&self, chunk: &Chunk, out: &mut String) {
        let [base, ours, theirs] = match chunk {
            Chunk::Line(line) => return out.push_str(line),
            Chunk::Conflict(sides) => sides,
        };
        let marker =
            |sign: &str, label: &str| format!("{}{label}{}", sign.repeat(self.size), self.line_end);
        out.extend([marker("<", " ours"), ours.concat()]);
        out.extend(self.shows_base.then(|| marker("|", " base") + &base.concat()));
        out.extend([marker("=", ""), theirs.concat(), marker(">", " theirs")]);
    }
}
