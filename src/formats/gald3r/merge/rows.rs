//! Pairs the rows of three versions of an index, and puts a token in each one's place.

use std::collections::BTreeMap;

use super::lines::Three;
use crate::base::words::fold;
use crate::formats::gald3r::index::{Index, Row, Shape};
use crate::model::ItemId;
use crate::syntax::{Line, Splice, apply_splices, markdown};

/// No index has this, since it is a noncharacter.
pub const TOKEN: char = '\u{fdd0}';

/// One row, as each version has it.
pub type Versions<'a> = Three<Option<&'a Row>>;

pub fn paired<'a>(indexes: &'a Three<Index>) -> Vec<Versions<'a>> {
    let mut by_id = BTreeMap::<&ItemId, Three<Vec<&Row>>>::new();
    for (side, index) in indexes.iter().enumerate() {
        index.rows.iter().for_each(|row| by_id.entry(&row.id).or_default()[side].push(row));
    }
    by_id.into_values().flat_map(|rows| pair_one_id(indexes, rows)).collect()
}

/// By title, and a row of the base that lost its title by order. Rows that were added on both
/// sides under different titles are different records, and are never paired.
fn pair_one_id<'a>(
    indexes: &Three<Index>,
    [base, ours, theirs]: Three<Vec<&'a Row>>,
) -> Vec<Versions<'a>> {
    let title = |side: usize, row: &Row| fold(indexes[side].text(&row.title));
    let mut paired: Vec<Versions<'_>> =
        base.into_iter().map(|row| [Some(row), None, None]).collect();
    for (side, rows) in [(1, ours), (2, theirs)] {
        let mut rest = Vec::new();
        for row in rows {
            let is_namesake = |versions: &&mut Versions<'_>| {
                versions[side].is_none()
                    && (0..side).any(|other| {
                        versions[other]
                            .is_some_and(|other_row| title(other, other_row) == title(side, row))
                    })
            };
            match paired.iter_mut().find(is_namesake) {
                Some(versions) => versions[side] = Some(row),
                None => rest.push(row),
            }
        }
        for row in rest {
            match paired
                .iter_mut()
                .find(|versions| versions[0].is_some() && versions[side].is_none())
            {
                Some(versions) => versions[side] = Some(row),
                None => paired.push(std::array::from_fn(|n| (n == side).then_some(row))),
            }
        }
    }
    paired
}

/// The row with the lines that belong to it, without the last line end.
pub fn text<'a>(index: &'a Index, row: &Row) -> &'a str {
    index.text(&(row.span.start..end(index, row)))
}

/// A counter or a date right under the last row closes the file, and is no part of that row.
fn end(index: &Index, row: &Row) -> usize {
    let is_footer = |line: &Line<'_>| match row.shape {
        Shape::Inline => {
            ["next", "lastupdated", "total"].iter().any(|word| fold(line.text).starts_with(word))
                && line.list_item().is_none()
        }
        _ => line.indent() == 0,
    };
    let below = markdown::lines(index.text(&(row.span.start..row.end)), 0)
        .skip(1)
        .filter(|line| !line.is_blank());
    below
        .take_while(|line| !is_footer(line))
        .last()
        .map_or(row.span.end, |line| row.span.start + line.end())
}

/// One side's text with each row's position in `rows` in its place.
pub fn skeleton(index: &Index, side: usize, rows: &[Versions<'_>]) -> Option<String> {
    let rows = rows.iter().enumerate().filter_map(|(n, versions)| Some((n, versions[side]?)));
    let tokens: Vec<_> = rows
        .map(|(n, row)| Splice::replace(row.span.start..end(index, row), format!("{TOKEN}{n}")))
        .collect();
    apply_splices(index.document.source(), &tokens)
}

/// The position that a line of a skeleton stands for.
pub fn token(line: &str) -> Option<usize> {
    line.strip_prefix(TOKEN)?.trim_end().parse().ok()
}
