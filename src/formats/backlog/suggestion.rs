//! The frontmatter that a task's name, folder and text suggest, where it has none.

use super::board::Board;
use super::{ids, statuses};
use crate::base::words::fold;
use crate::model::ids::prefix;
use crate::model::{Item, Status};
use crate::syntax::fields::Value;
use crate::syntax::{Line, markdown};

pub fn frontmatter(board: &Board, task: &Item) -> Option<Vec<(&'static str, Value)>> {
    let (stem, lines) = (task.path.file_stem(), Vec::from_iter(task.document()?.prose()));
    let (id, slug) = match ids::in_file_name(stem) {
        Some(spelled) => {
            (format!("{}{}", prefix(&spelled.id), spelled.digits.text), spelled.rest.text)
        }
        None => (task.id.to_string(), stem.split_once(" - ").map_or(stem, |(_, slug)| slug)),
    };
    let title = heading(&lines)
        .map_or_else(|| slug.replace(['-', '_'], " ").trim().to_owned(), str::to_owned);

    let vocabulary = board.tasks.collection.vocabulary.as_ref().ok()?;
    let is_filed = task.path.parent().file_name() == "completed";
    let term = match written_status(&lines) {
        Some(word) => vocabulary.by_word(word).or_else(|| statuses::near(vocabulary, word)),
        None => vocabulary.by_status(if is_filed { Status::Completed } else { Status::Pending }),
    };
    let mut values = vec![("id", Value::text(id.to_uppercase()))];
    values.extend(
        Some(title).filter(|title| !title.is_empty()).map(|title| ("title", Value::Text(title))),
    );
    // A status that the text gives in words of its own is left to a person.
    values.extend(term.map(|term| ("status", Value::text(term.word()))));
    Some(values)
}

/// The top heading, without the `Task 7:` that it may start with.
fn heading<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let (_, heading) =
        lines.iter().find_map(|line| line.heading()).filter(|(depth, _)| *depth == 1)?;
    let is_label = |label: &str| {
        fold(label) == "task" || (label.contains(char::is_numeric) && label.split(' ').count() <= 2)
    };
    let labelled = [": ", " - ", " — "]
        .iter()
        .find_map(|sign| heading.text.split_once(sign).filter(|(label, _)| is_label(label)));
    Some(labelled.map_or(heading.text, |(_, title)| title.trim()))
}

/// From `**Status:** Done`, or from the line under a Status heading.
fn written_status<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    for (n, line) in lines.iter().enumerate() {
        let (key, value) = line.text.split_once(':').unwrap_or((line.text, ""));
        if fold(key) == "status" {
            let below = lines[n + 1..].iter().map(|line| line.text);
            return [value]
                .into_iter()
                .chain(below)
                .map(markdown::label)
                .find(|text| !text.is_empty());
        }
    }
    None
}
