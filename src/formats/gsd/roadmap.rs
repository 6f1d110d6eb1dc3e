//! A roadmap: the boxes, headings and rows in which it lists phases, and the plans below them.

use std::sync::Arc;

use super::ids::{self, Number, Phases, PlanName, Run};
use super::phases::{Plan, is_plan_name};
use super::progress::{Count, Row, Stage};
use crate::base::path::RepoPath;
use crate::model::{Located, Location};
use crate::references::lists;
use crate::syntax::{Checkbox, Document, Line, Piece, Span};

pub struct Roadmap {
    pub path: RepoPath,
    pub document: Arc<Document>,
    /// In the order of the text.
    pub entries: Vec<PhaseEntry>,
    /// Every phase that it names, other than as a dependency.
    pub mentioned: Phases,
    /// The first line that counts plans under headers which are not known.
    pub unknown_row: Option<usize>,
}

/// One place that lists a phase.
pub struct PhaseEntry {
    pub number: Number,
    pub title: Box<str>,
    pub line: usize,
    /// The last line that belongs to it.
    pub last_line: usize,
    pub form: Form,
    /// Whether it is in a `<details>` block, as shipped phases are.
    pub is_folded: bool,
    pub plans: Vec<PlanBox>,
    /// Boxes that may be about a plan. They are never ticked.
    pub doubtful_plans: Vec<PlanBox>,
    /// Boxes that name a plan file with another phase's number.
    pub foreign_plans: Vec<PlanBox>,
}

pub enum Form {
    Box(Checkbox),
    Heading(Fields),
    Row(Row),
}

#[derive(Default)]
pub struct Fields {
    depth: usize,
    /// Whether a colon follows the number. Without one it may be a heading about the phase.
    pub has_colon: bool,
    pub depends_on: Option<Field>,
    pub requirements: Option<Field>,
    pub plans: Option<Field>,
}

pub struct Field {
    pub value: Span,
    pub line: usize,
}

pub struct PlanBox {
    pub name: PlanName,
    /// Of the phase's number in the plan's id.
    pub digits: Option<Span>,
    pub checkbox: Checkbox,
    pub line: usize,
    /// Of the whole list item.
    pub span: Span,
    /// The name of the plan's file, if it gives that.
    pub file: Option<Located<Box<str>>>,
    naming: Naming,
}

impl PlanBox {
    pub fn names(&self, plan: &Plan) -> bool {
        self.file.as_ref().is_some_and(|file| plan.path.file_name().starts_with(&*file.value))
    }
}

/// How a box names its plan, from the least sure.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// `2-1 ratio of readers`
    InSentence,
    /// `Plan 2:`
    Number,
    Id,
    File,
}

impl Roadmap {
    pub fn read(path: &RepoPath, document: &Arc<Document>) -> Self {
        let (mut entries, mut mentioned) = (Vec::<PhaseEntry>::new(), Phases::default());
        let (mut folds, mut section) = (0_usize, None::<usize>);
        let mut unknown_row = None;
        for line in document.paragraphs() {
            if line.text.contains("details") {
                folds = (folds + line.text.matches("<details>").count())
                    .saturating_sub(line.text.matches("</details>").count());
            }
            let found = match Row::of(line) {
                Some(row) => {
                    let mut cells =
                        (0..row.cells.len()).filter_map(|n| row.cell(document.source(), Some(n)));
                    let is_counting = cells.next().and_then(ids::number).is_some()
                        && cells.any(|cell| Count::of(cell).is_some());
                    unknown_row = unknown_row
                        .or((is_counting && row.columns.plans.and(row.columns.phase).is_none())
                            .then_some(line.number));
                    in_row(document.source(), row, &mut mentioned)
                }
                None => in_heading(line).or_else(|| in_box(line)),
            };
            let dependency = field(line, "depends on");
            for run in ids::runs_in(line.piece()) {
                if dependency
                    .as_ref()
                    .is_none_or(|field| !field.value.contains(&run.first.span.start))
                {
                    mentioned.add(&run);
                }
            }
            if section.is_some_and(|n| !entries[n].goes_on_in(line)) {
                section = None;
            }
            if let Some((number, title, form)) = found {
                let is_inside_heading =
                    section.is_some_and(|n| matches!(entries[n].form, Form::Heading(_)));
                if matches!(form, Form::Heading(_))
                    || (matches!(form, Form::Box(_)) && !is_inside_heading)
                {
                    section = Some(entries.len());
                }
                mentioned.single.insert(number.id.clone());
                entries.push(PhaseEntry {
                    number,
                    title: title.into(),
                    line: line.number,
                    last_line: line.number_at(line.end()),
                    form,
                    is_folded: folds > 0,
                    plans: Vec::new(),
                    doubtful_plans: Vec::new(),
                    foreign_plans: Vec::new(),
                });
            } else if let Some(entry) = section.map(|n| &mut entries[n]) {
                entry.last_line = line.number_at(line.end());
                if let Some(plan) = plan_box(line, &entry.number) {
                    entry.add(plan);
                }
                if let Form::Heading(fields) = &mut entry.form {
                    fields.depends_on = fields.depends_on.take().or(dependency);
                    fields.plans = fields.plans.take().or_else(|| field(line, "plans"));
                    fields.requirements =
                        fields.requirements.take().or_else(|| field(line, "requirements"));
                }
            }
        }
        Self { path: path.clone(), document: document.clone(), entries, mentioned, unknown_row }
    }

    pub fn source(&self) -> &str {
        self.document.source()
    }

    pub fn piece(&self, span: &Span) -> Piece<'_> {
        self.document.piece(span)
    }

    pub fn location(&self, span: &Span, line: usize) -> Location {
        Location::span_on_line(&self.path, &self.document, span, line)
    }

    /// The phases that open an entry's `Depends on`, its line, and the rest of that text.
    pub fn dependencies(&self, entry: &PhaseEntry) -> Option<(Vec<Run>, usize, Piece<'_>)> {
        let Field { value, line } = entry.fields()?.depends_on.as_ref()?;
        let (runs, rest) = ids::list(self.piece(value).past_ornaments());
        Some((runs, *line, rest))
    }
}

impl PhaseEntry {
    pub fn fields(&self) -> Option<&Fields> {
        if let Form::Heading(fields) = &self.form { Some(fields) } else { None }
    }

    pub fn row(&self) -> Option<&Row> {
        if let Form::Row(row) = &self.form { Some(row) } else { None }
    }

    /// The total of a row's `2/3`, or of a heading's `**Plans**: 3 plans`.
    pub fn stated_plans(&self, source: &str) -> Option<usize> {
        if let Some(row) = self.row() {
            return row.count(source)?.total;
        }
        let value = &source[self.fields()?.plans.as_ref()?.value.clone()];
        // `3`, `TBD (3 plans)`, `2/3 complete` and `2-3` all expect three. `10-01` is a plan.
        let words = value.split(|c: char| c.is_whitespace() || "/()~,+".contains(c));
        let counts = words.filter(|word| !["", "of", "TBD"].contains(word)).map_while(|word| {
            let most = word.split_once(['-', '–']).map_or(word, |(_, most)| most);
            most.parse().ok().filter(|_| most.len() == 1 || !most.starts_with('0'))
        });
        counts.max()
    }

    /// The `1/2` of a heading's `**Plans**: 1/2 plans executed`.
    pub fn plans_count(&self, source: &str) -> Option<Count> {
        Count::of(Piece::of(source, &self.fields()?.plans.as_ref()?.value))
    }

    /// Whether it says that the phase is finished.
    pub fn is_done(&self, source: &str) -> bool {
        match &self.form {
            Form::Box(checkbox) => checkbox.is_ticked == Some(true),
            Form::Heading(_) => {
                !self.plans.is_empty() && self.plans.iter().all(|plan| !plan.checkbox.is_open())
            }
            Form::Row(row) => row.stage(source) == Some(Stage::Complete),
        }
    }

    /// Whether it shows work still to do. A heading without plans shows nothing.
    pub fn is_open(&self, source: &str) -> bool {
        !self.is_done(source) && (self.fields().is_none() || !self.plans.is_empty())
    }

    /// Of two boxes for one plan, the less sure or the later is about something else.
    fn add(&mut self, plan: PlanBox) {
        if plan.name.phase.as_ref().is_some_and(|id| *id != self.number.id) {
            return self.foreign_plans.push(plan);
        }
        let mut recent = self.plans.iter_mut().rev().take(100);
        match recent.find(|other| other.name.key == plan.name.key) {
            _ if plan.naming == Naming::InSentence => self.doubtful_plans.push(plan),
            Some(other) if other.naming < plan.naming => *other = plan,
            Some(_) => {}
            None => self.plans.push(plan),
        }
    }

    fn goes_on_in(&self, line: Line<'_>) -> bool {
        match &self.form {
            // A `---` right under a note makes a heading of it, which was not meant.
            Form::Heading(fields) => line.heading().is_none_or(|(depth, _)| {
                depth > fields.depth || !line.text.trim_start().starts_with('#')
            }),
            _ => line.indent() > 0 || line.is_blank(),
        }
    }
}

/// With its title.
type Found = (Number, String, Form);

/// `Phase 5: Export`, with its title and whether it has the colon.
fn named(text: Piece<'_>) -> Option<(Number, String, bool)> {
    let text = text.past_ornaments().skip_while(|c| !c.is_alphanumeric() && c != '~');
    let (number, rest) =
        ids::number(ids::after_word(text).filter(|_| !text.text[5..].starts_with('s'))?)?;
    let mut rest = rest.skip(&['*', ' ']).text;
    if rest.starts_with('(') {
        rest = rest.split_once(')')?.1.trim_start_matches(['*', ' ']);
    }
    let has_colon = rest.starts_with([':', '：']);
    let after = rest.trim_start_matches([':', '：', '-', '–', '—', '.']);
    let is_entry =
        has_colon || rest.is_empty() || (after.len() < rest.len() && after.starts_with(' '));
    is_entry.then(|| (number, title(after), has_colon))
}

/// Without the description, count or date that may follow it.
fn title(text: &str) -> String {
    let unwrapped = Vec::from_iter(text.split_whitespace()).join(" ");
    let text = unwrapped.trim_start_matches(['*', ' ']);
    let ends = ["**", " - ", " -- ", " — ", " – ", " (", "]("]
        .into_iter()
        .filter_map(|sign| text.find(sign));
    text[..ends.min().unwrap_or(text.len())].trim().into()
}

fn in_heading(line: Line<'_>) -> Option<Found> {
    let (depth, text) = line.heading().filter(|(depth, _)| (2..=4).contains(depth))?;
    let (number, title, has_colon) = named(text)?;
    Some((number, title, Form::Heading(Fields { depth, has_colon, ..Fields::default() })))
}

fn in_box(line: Line<'_>) -> Option<Found> {
    let (checkbox, text) = Checkbox::of(line)?;
    let (number, title, _) = named(text)?;
    Some((number, title, Form::Box(checkbox)))
}

/// Any table may mention a phase. One with the progress table's columns lists it.
fn in_row(source: &str, row: Row, mentioned: &mut Phases) -> Option<Found> {
    let cell = row.cell(source, row.columns.phase)?.past_ornaments();
    let first = ids::in_list(cell)?;
    let last = lists::range_end(&first, ids::in_list).map(|last| last.value);
    let (run, rest) = (Run { first: first.value, last }, first.rest);
    mentioned.add(&run);
    let is_progress =
        row.columns.plans.is_some() || row.columns.status.and(row.columns.completed).is_some();
    if !is_progress || run.last.is_some() || rest.text.starts_with([',', '+', '/']) {
        return None;
    }
    let name = row.cell(source, row.columns.name).map_or(rest.text, |cell| cell.text);
    Some((
        run.first,
        title(name.trim_start_matches(['.', ':', '-', '–', '—', '*', ' '])),
        Form::Row(row),
    ))
}

/// A plain `Depends on:` may be a plan's, so only a bold label counts.
fn field(line: Line<'_>, label: &str) -> Option<Field> {
    let value = line.fields().into_iter().find(|field| field.is_bold && field.is(label))?.value;
    Some(Field { value: value.span(), line: line.number_at(value.start) })
}

/// A box that opens with a plan's file name, or with the id of one of this phase's plans.
fn plan_box(line: Line<'_>, phase: &Number) -> Option<PlanBox> {
    let (checkbox, text) = Checkbox::of(line)?;
    let text = text.past_ornaments();
    let (text, is_called_plan) = text.strip("Plan ").map_or((text, false), |rest| (rest, true));
    let word = text
        .text
        .split(|c: char| !c.is_alphanumeric() && !"-._".contains(c))
        .next()?
        .trim_end_matches(['.', '-']);
    let is_bare = is_called_plan && word.bytes().all(|byte| byte.is_ascii_digit());
    let name =
        PlanName::parse(&if is_bare { format!("PLAN-{word}") } else { word.into() }, &phase.id);
    let naming = match text.text[word.len()..].trim_start() {
        _ if is_plan_name(word) => Naming::File,
        rest if rest.starts_with(char::is_lowercase) => Naming::InSentence,
        _ if is_bare => Naming::Number,
        _ => Naming::Id,
    };
    let is_id = (name.phase.is_some() || is_bare)
        && name.key.starts_with(|c: char| c.is_ascii_digit())
        && !word.contains(char::is_uppercase);
    let digits = ids::number(text).map(|(number, _)| number.span).filter(|_| name.phase.is_some());
    let is_own = name.phase.as_ref().is_none_or(|id| *id == phase.id);
    let file = (naming == Naming::File)
        .then(|| Located { value: word.into(), span: text.prefix(word).span() });
    ((is_id && is_own) || file.is_some()).then_some(PlanBox {
        span: line.start..line.end(),
        file,
        name,
        digits,
        checkbox,
        line: line.number,
        naming,
    })
}
