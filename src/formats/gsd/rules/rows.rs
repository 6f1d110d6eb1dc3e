//! Writing a progress row's cells, and rows whose cells lie under the wrong columns.

use super::{Context, Listed, Rule, roadmap};
use crate::formats::gsd::board::Board;
use crate::formats::gsd::ids;
use crate::formats::gsd::phases::{PHASE, Progress};
use crate::formats::gsd::progress::{Columns, Count, Row, Stage, is_date, is_empty_cell};
use crate::formats::gsd::roadmap::{PhaseEntry, Roadmap};
use crate::model::edit::{Edit, Withheld};
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::{Environment, Outcome};
use crate::syntax::{Piece, Splice};

/// How a table writes its statuses.
pub struct Spelling<'a> {
    pub complete: &'a str,
    started: &'a str,
}

impl<'a> Spelling<'a> {
    /// The first of `cells` that is the bare word, with any emoji.
    pub fn of(cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let usual = |word: &'a str| {
            let is_it = |cell: &&str| {
                cell.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(word)
                    && !cell.contains(['~', '('])
            };
            cells.clone().find(is_it).unwrap_or(word)
        };
        Self { complete: usual("Complete"), started: usual("In progress") }
    }

    pub fn in_roadmap(board: &'a Board) -> Self {
        let entries = board
            .legible_roadmap()
            .into_iter()
            .flat_map(|all| all.entries.iter().map(|entry| (all.source(), entry)));
        Self::of(entries.filter_map(|(source, entry)| {
            Some(entry.row()?.cell(source, entry.row()?.columns.status)?.text)
        }))
    }

    /// The status and the date of a row whose phase has plans done.
    pub fn advance(
        &self,
        listed: &Listed<'_>,
        row: &Row,
        is_complete: bool,
        env: &Environment<'_>,
    ) -> Vec<Splice> {
        let (source, mut splices) = (listed.roadmap.source(), Vec::new());
        let Some(status) = row.cell(source, row.columns.status) else { return splices };
        let stage = Stage::of(status.text);
        if is_complete && stage.is_under_way() {
            splices.push(set(source, status, self.complete));
            let records = listed.phase.records().chain(&listed.phase.stray_summaries);
            let days = records.map(|path| env.history.added(path));
            if let Some(cell) =
                row.cell(source, row.columns.completed).filter(|cell| is_empty_cell(cell.text))
                && let Ok(days) = days.collect::<Result<Vec<_>, _>>()
            {
                splices
                    .extend(days.into_iter().max().map(|day| set(source, cell, &day.to_string())));
            }
        } else if stage == Stage::NotStarted {
            splices.push(set(source, status, self.started));
        }
        splices
    }
}

/// Gives a cell another text.
pub fn set(source: &str, cell: Piece<'_>, text: &str) -> Splice {
    if !cell.text.is_empty() {
        return Splice::replace(cell.span(), text);
    }
    // An empty cell's place is after its blanks.
    let start = source[..cell.start].trim_end_matches(' ').len();
    Splice::replace(start..cell.start, format!(" {text} "))
}

pub const SHIFTED_ROW: Rule = Rule {
    info: RuleInfo {
        name: "shifted-row",
        check: "L1-D",
        level: 1,
        severity: Severity::Warning,
        summary: "A progress row's cells lie under the wrong columns",
        explanation: "It happens when a row is updated as if the table had no Milestone column. \
            Whoever reads by the header then takes the status for the count.\n\n\
            The fix puts each value back under its column. It takes a lost milestone from the \
            roadmap's list of them or from the rows around it, and a lost count from the folder.",
        example: "| Phase | Milestone | Plans Complete | Status | Completed |\n\
            | 6. Export | 2/2 | Complete | 2026-03-01 | - |",
        repair: Some(Repair {
            proof: Proof::Heuristic,
            subject: "Put cells back under their columns",
        }),
    },
    needs: &[],
    check: shifted_row,
};

fn shifted_row(&Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(roadmap) = roadmap(board, out) else { return };
    for (n, entry) in roadmap.entries.iter().enumerate() {
        let Some(row) = entry.row().filter(|row| row.is_shifted(roadmap.source())) else {
            continue;
        };
        let subject = PHASE.subject(&entry.number.id);
        let message = format!("the cells of {subject} lie under the wrong columns");
        let fault = Fault::new(roadmap.location(&entry.number.span, entry.line), message);
        let edit = rebuilt(board, roadmap, n, row)
            .and_then(|splice| Edit::splice(&roadmap.path, &roadmap.document, vec![splice]));
        out.add(fault.about(subject).fix(Proof::Heuristic, edit.map(|edit| vec![edit])));
    }
}

fn rebuilt(board: &Board, roadmap: &Roadmap, n: usize, row: &Row) -> Result<Splice, Withheld> {
    let Columns { width, phase, milestone, plans, status, completed, .. } = row.columns;
    let known = [milestone, plans, status, completed].into_iter().flatten().count();
    let (Some(0), true, [_, first, .., last]) = (phase, known + 1 == width, &row.cells[..]) else {
        return Err("the table has columns of its own".into());
    };
    let mut cells = vec![None::<String>; width];
    for cell in row.cells[1..]
        .iter()
        .map(|span| roadmap.piece(span))
        .filter(|cell| !is_empty_cell(cell.text))
    {
        let column = match cell.text {
            text if is_date(text) => completed,
            _ if Count::of(cell).is_some() => plans,
            text if text.starts_with('v') && text[1..].starts_with(char::is_numeric) => milestone,
            text if Stage::of(text) != Stage::Unknown => status,
            _ => None,
        };
        // The newer value was written first, and the old row's tail shows behind it.
        let is_leftover = column == status && Stage::of(cell.text).is_under_way();
        match column.map(|column| &mut cells[column]) {
            Some(place @ None) => *place = Some(cell.text.into()),
            Some(Some(earlier)) if earlier == cell.text || is_leftover => {}
            _ => return Err(format!("it is not known where `{}` belongs", cell.text)),
        }
    }
    if let Some(column) = milestone.filter(|&column| cells[column].is_none()) {
        cells[column] = milestone_of(roadmap, n);
    }
    if let Some(column) = plans.filter(|&column| cells[column].is_none()) {
        let phase = board.pairings[n].folder().map(|phase| &board.phases[phase]);
        cells[column] =
            phase.map(|phase| format!("{}/{}", phase.count(Progress::Done), phase.total()));
    }
    let cells: Vec<_> = cells[1..].iter().map(|cell| cell.as_deref().unwrap_or("-")).collect();
    let pad = if last.is_empty() { " " } else { "" };
    Ok(Splice::replace(first.start..last.end, cells.join(" | ") + pad))
}

/// From the one version that is given a range with the phase in it, or else from both neighbours.
fn milestone_of(roadmap: &Roadmap, n: usize) -> Option<String> {
    let (id, source) = (ids::whole(&roadmap.entries[n].number.id), roadmap.source());
    let is_version = |word: &&str| word.starts_with('v') && word[1..].starts_with(char::is_numeric);
    let mut versions = Vec::new();
    for line in roadmap
        .document
        .prose()
        .filter(|line| line.text.contains("Phases") && !line.text.contains("epends"))
    {
        let covers = |run: &ids::Run| {
            run.last.as_ref().is_some_and(|last| {
                (ids::whole(&run.first.id)..=ids::whole(&last.id)).contains(&id)
            })
        };
        if ids::runs_in(line.piece()).iter().any(covers) {
            versions.extend(
                line.text.split(|c: char| !c.is_alphanumeric() && c != '.').find(is_version),
            );
        }
    }
    versions.dedup();
    let stated = |entry: &PhaseEntry| {
        let row = entry.row().filter(|row| !row.is_shifted(source))?;
        Some(row.cell(source, row.columns.milestone)?.text)
    };
    let (above, below) = roadmap.entries.split_at(n);
    let [above, below] = [above.iter().rev().find_map(stated), below.iter().find_map(stated)];
    match versions[..] {
        [only] => Some(only.into()),
        _ => above.filter(|_| above == below).map(Into::into),
    }
}
