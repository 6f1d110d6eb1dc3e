//! Git's own three-way merge of lines, as data. Never resolves a conflict.

use std::fs;

use crate::error::{Context, Result};
use crate::git::Git;

/// Longer than any marker that a text may hold already.
const MARKER_SIZE: usize = 61;

/// Base, ours and theirs.
pub type Three<T> = [T; 3];

/// Each line has its line end.
pub enum Chunk {
    Line(String),
    Conflict(Three<Vec<String>>),
}

pub fn merge(texts: Three<&str>) -> Result<Vec<Chunk>> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    for (name, text) in ["base", "ours", "theirs"].into_iter().zip(texts) {
        fs::write(folder.path().join(name), text).cannot("write in", folder.path())?;
    }
    let git = Git::isolated(folder.path());
    let call = git.call(&[
        "merge-file",
        "-p",
        "--diff3",
        &format!("--marker-size={MARKER_SIZE}"),
        "ours",
        "base",
        "theirs",
    ]);
    // The exit status counts the conflicts.
    let merged = call.text_despite(&Vec::from_iter(1..=127))?;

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
