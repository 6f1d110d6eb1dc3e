//! STATE.md, as frontmatter, as plain lines, or both. An edit changes single values and nothing else.

use chrono::{DateTime, Utc};

use super::summary::Block;
use crate::base::words::fold;
use crate::syntax::fields::{self, Value};
use crate::syntax::{Document, Line, Piece, Splice};

#[derive(Clone, Copy)]
pub struct State<'a>(pub &'a Document);

/// A figure that is wrong, and the splice that corrects it.
pub struct Correction {
    pub line: usize,
    pub message: String,
    pub splice: Result<Splice, String>,
    /// Whether it takes progress back.
    pub is_lower: bool,
}

impl<'a> State<'a> {
    pub fn field(self, keys: &[&str]) -> Option<&'a str> {
        self.0.fields()?.nested_text(keys)
    }

    /// What follows `Name:` in the body.
    fn line(self, name: &str) -> Option<(Line<'a>, Piece<'a>)> {
        self.0.prose().find_map(|line| Some((line, line.field(name)?)))
    }

    /// `03` and `8` from either shape of "block 3 of 8".
    pub fn place(self, name: &str) -> (Option<&'a str>, Option<usize>) {
        let words: Vec<_> = self
            .line(name)
            .map(|(_, value)| {
                value.text.split([' ', '/']).filter(|word| !["", "of"].contains(word)).collect()
            })
            .unwrap_or_default();
        let total = self.field(&["position", &format!("{name}_total")]).or(words.get(1).copied());
        (
            self.field(&["position", name]).or(words.first().copied()),
            total.and_then(|total| total.parse().ok()),
        )
    }

    pub fn block(self) -> Option<Block> {
        Block::parse(self.place("block").0?).ok()
    }

    /// The thread in hand, or the last that is done: executors count both ways.
    pub fn thread(self) -> Option<usize> {
        self.place("thread").0?.parse().ok()
    }

    pub fn blocks_total(self) -> Option<usize> {
        self.field(&["progress", "blocks_total"])
            .and_then(|total| total.parse().ok())
            .or(self.place("block").1)
    }

    pub fn status(self) -> Option<&'a str> {
        self.field(&["status"]).or_else(|| Some(self.line("status")?.1.text))
    }

    pub fn is_in_progress(self) -> bool {
        self.status().is_some_and(|status| fold(status).starts_with("inprogress"))
    }

    pub fn calls_block_complete(self) -> bool {
        self.status().is_some_and(|status| {
            ["blockcomplete", "complete"].iter().any(|words| fold(status).starts_with(words))
        })
    }

    pub fn line_of_status(self) -> usize {
        self.line("status")
            .filter(|_| self.field(&["status"]).is_none())
            .map_or_else(|| self.0.line_of("status"), |(line, _)| line.number)
    }

    fn set(self, keys: &[&str], value: &Value) -> Option<Result<Splice, String>> {
        Some(fields::replace(self.0.source(), self.0.fields()?.nested(keys)?, value))
    }

    /// Whether the figure counts finished blocks, or threads in any of the ways that executors do.
    fn is_fair(self, percent: f64, (done, total): (usize, usize)) -> bool {
        let threads =
            self.thread().zip(self.place("thread").1).filter(|_| !self.calls_block_complete());
        let shares = threads.into_iter().flat_map(|(thread, all)| {
            [thread, thread.saturating_sub(1)].map(|thread| thread as f64 / all as f64)
        });
        let mut fair = shares
            .flat_map(|share| [share, (done as f64 + share) / total as f64])
            .chain([done as f64 / total as f64]);
        fair.any(|share| (share * 100.0 - percent).abs() < 1.0)
    }

    pub fn corrections(self, done: usize, total: usize) -> Vec<Correction> {
        let (percent, mut found) = (percentage(done, total), Vec::new());
        let is_unfair = |text: &str| {
            text.trim_end_matches('%')
                .parse()
                .is_ok_and(|figure| !self.is_fair(figure, (done, total)))
        };
        let miscounts = |text: &str| text.parse().is_ok_and(|count: usize| count != done);
        for (key, is_wrong, right) in [
            ("blocks_complete", &miscounts as &dyn Fn(&str) -> bool, done.to_string()),
            ("percent", &is_unfair, percent.clone()),
        ] {
            let keys = ["progress", key];
            if let Some((text, splice)) = self
                .field(&keys)
                .filter(|text| is_wrong(text))
                .zip(self.set(&keys, &Value::Literal(right.clone())))
            {
                found.push(Correction {
                    line: self.0.line_of("progress"),
                    message: format!("{key} is {text}, not {right}"),
                    is_lower: amount(&right) < amount(text),
                    splice,
                });
            }
        }
        let Some((line, value)) = self.line("progress") else { return found };
        let mut correct = |old: Piece<'_>, new: String| {
            found.push(Correction {
                line: line.number,
                message: format!("{} should be {new}", old.text),
                is_lower: amount(&new) < amount(old.text),
                splice: Ok(Splice::replace(old.span(), new)),
            })
        };
        let run = |piece: Piece<'a>, is_in: fn(char) -> bool| {
            let rest = piece.suffix(piece.text.trim_start_matches(|c| !is_in(c)));
            rest.prefix(rest.text.split(|c| !is_in(c)).next().unwrap_or_default())
        };
        let (bar, figure) =
            (run(value, |c| "█░".contains(c)), run(value, |c| c.is_ascii_digit() || c == '.'));
        let is_percent = value.text[figure.end() - value.start..].trim_start().starts_with('%');
        let shown =
            figure.text.parse::<f64>().ok().filter(|_| is_percent && !is_unfair(figure.text));
        let (cells, full) = (bar.text.chars().count(), bar.text.matches('█').count());
        let is_drawn = |share: f64| (share * cells as f64 - full as f64).abs() < 1.0 - 1e-9;
        if cells > 0
            && !is_drawn(done as f64 / total as f64)
            && !shown.is_some_and(|percent| cells != total && is_drawn(percent / 100.0))
        {
            let full = done * cells / total;
            correct(bar, "█".repeat(full) + &"░".repeat(cells - full));
        }
        if is_percent && is_unfair(figure.text) {
            correct(figure, percent);
        }
        found
    }

    /// How many threads are done after one more. `thread` counts either those or the one in hand,
    /// which the block's commits or the percentage show.
    pub fn threads_done_next(self, commits: usize) -> usize {
        let (thread, total) = (self.thread().unwrap_or_default(), self.place("thread").1);
        let percent = self.field(&["progress", "percent"]).map(amount);
        let stands_at = |done: usize| {
            percent.zip(total).is_some_and(|(percent, total)| {
                (done as f64 * 100.0 / total as f64 - percent).abs() < 1.0
            })
        };
        let is_in_hand = thread > 0 && (commits == thread || stands_at(thread - 1));
        thread.saturating_add(usize::from(!is_in_hand)).min(total.unwrap_or(usize::MAX))
    }

    /// The splices for one more finished thread. A key that the file lacks is not added.
    pub fn advanced(
        self,
        done: usize,
        commit: &str,
        subject: &str,
        next: &str,
        now: DateTime<Utc>,
    ) -> Result<Vec<Splice>, String> {
        let (stamp, total) = (now.format("%FT%TZ").to_string(), self.place("thread").1);
        let thread =
            self.thread().unwrap_or_default().saturating_add(1).min(total.unwrap_or(usize::MAX));
        let values = [
            (&["updated_at"][..], Some(Value::text(&stamp))),
            (&["position", "thread"], Some(Value::Literal(thread.to_string()))),
            (
                &["progress", "percent"],
                total
                    .filter(|total| *total > 0)
                    .map(|total| Value::Literal(percentage(done, total))),
            ),
            (&["current", "task"], Some(Value::text(next))),
            (&["resume", "last_commit"], Some(Value::text(commit))),
            (&["resume", "checkpoint_file"], Some(Value::text(""))),
            (&["status"], Some(Value::text("in_progress"))),
        ];
        let mut splices = values
            .iter()
            .filter_map(|(keys, value)| self.set(keys, value.as_ref()?))
            .collect::<Result<Vec<_>, _>>()?;
        splices.extend(self.line("last activity").map(|(_, old)| {
            Splice::replace(old.span(), format!("{} - {subject}", now.date_naive()))
        }));
        let activity = format!("- {stamp} {commit} {subject}");
        splices.push(
            match self
                .0
                .section(|title| fold(title) == "recentactivity")
                .filter(|line| !line.is_blank())
                .last()
            {
                Some(last) => Splice::insert(
                    last.end(),
                    self.0
                        .line_end_at(last.end())
                        .repeat(1 + usize::from(last.list_item().is_none()))
                        + &activity,
                ),
                None => Splice::append_line(
                    self.0,
                    &format!("\n## Recent Activity\n\n{activity}")
                        .replace('\n', self.0.line_end_at(0)),
                ),
            },
        );
        Ok(splices)
    }

    pub fn with_status(self, status: &str) -> Result<Vec<Splice>, String> {
        let words = status.get(..1).unwrap_or_default().to_uppercase()
            + &status.get(1..).unwrap_or_default().replace('_', " ");
        let in_body = self.line("status").map(|(_, old)| Ok(Splice::replace(old.span(), words)));
        self.set(&["status"], &Value::text(status)).into_iter().chain(in_body).collect()
    }
}

pub fn percentage(done: usize, total: usize) -> String {
    ((done as f64 * 1000.0 / total as f64).round() / 10.0).to_string()
}

/// Of a figure, or of a bar.
fn amount(text: &str) -> f64 {
    text.trim_end_matches('%').parse().unwrap_or(text.matches('█').count() as f64)
}
