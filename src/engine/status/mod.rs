//! Where the work stands. These structs are also the JSON of `status`, so keys are only ever added.

mod activity;
mod details;
mod elsewhere;
mod groups;
mod work;

use chrono::NaiveDate;
use serde::Serialize;

pub use self::details::Details;
use self::elsewhere::Others;
use self::work::Survey;
use super::{Examination, Request, load};
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::model::{AnyBoard, Item, ItemId};
use crate::rules::health::Progress;

pub struct Overview {
    pub boards: Vec<BoardStatus>,
    /// The items that an id names, if one was given.
    pub details: Vec<Details>,
    pub examination: Examination,
}

#[derive(Default, Serialize)]
pub struct BoardStatus {
    pub format: &'static str,
    pub path: RepoPath,
    #[serde(skip)]
    pub is_auxiliary: bool,
    pub progress: Vec<Progress>,
    /// Features, phases or milestones, those in hand first.
    pub groups: Vec<Group>,
    pub in_hand: Vec<Work>,
    /// The most urgent first.
    pub ready: Vec<Work>,
    pub blocked: Vec<Work>,
    /// How many tasks only wait for their turn in a list.
    pub later: usize,
    /// Open, and seemingly shipped.
    pub shipped: Vec<Work>,
    /// Left open in work that has ended.
    pub dormant: Vec<Work>,
    pub elsewhere: Vec<Elsewhere>,
    pub collisions: Vec<Collision>,
    /// What could not be found out, and why.
    pub not_checked: Vec<String>,
}

/// An item, as a list shows it.
#[derive(Clone, Serialize)]
pub struct Work {
    pub kind: &'static str,
    pub id: String,
    /// As people write it. `git medic status` takes it.
    pub name: String,
    pub title: String,
    /// As the board spells it.
    pub status: Option<String>,
    pub path: RepoPath,
    pub line: Option<usize>,
    /// The name of its feature, phase or milestone.
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<NaiveDate>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked_by: Vec<String>,
}

#[derive(Serialize)]
pub struct Group {
    pub kind: &'static str,
    pub name: String,
    pub title: String,
    pub state: GroupState,
    pub progress: Progress,
    /// The day on which it was begun, if it is in hand.
    pub since: Option<NaiveDate>,
    pub last_changed: Option<NaiveDate>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupState {
    InHand,
    NotStarted,
    Dormant,
    Finished,
}

/// What one branch or worktree has, and this one lacks.
#[derive(Serialize)]
pub struct Elsewhere {
    /// `branch NAME` or `worktree PATH`
    pub place: String,
    pub added: Vec<Work>,
    pub started: Vec<Work>,
    pub finished: Vec<Work>,
}

/// An id that different records have.
#[derive(Serialize)]
pub struct Collision {
    pub name: String,
    pub holders: Vec<Holder>,
}

#[derive(Serialize)]
pub struct Holder {
    /// `here`, or the place of an [`Elsewhere`].
    pub place: String,
    pub title: String,
    pub path: RepoPath,
}

impl Work {
    fn of(item: &Item) -> Self {
        let written =
            item.id_span.as_ref().zip(item.document()).map(|(span, text)| text.piece(span).text);
        let name = match (item.id.as_str().rsplit_once('/'), written) {
            (Some((list, _)), Some(written)) => format!("{list}/{written}"),
            _ => item.subject().to_string(),
        };
        let slug = item.folder.as_ref().map(|folder| folder.key.trim_start_matches(['-', '_']));
        // What has no title opens with what it is for.
        let opening = || {
            let lines = item.document().filter(|_| item.is_readable)?.paragraphs();
            let text = lines
                .map(|line| line.text.trim_matches(['#', ' ']))
                .find(|text| text.starts_with(char::is_alphanumeric))?;
            Some(Vec::from_iter(text.split(". ").next()?.split_whitespace()).join(" "))
        };
        let title = item.title.as_deref().or(slug).map(String::from).or_else(opening);
        Self {
            kind: item.kind.name(),
            id: item.id.to_string(),
            name,
            title: title.unwrap_or_else(|| item.path.file_name().into()),
            status: item.written_status().map(Into::into),
            path: item.home().clone(),
            line: item
                .part
                .as_ref()
                .zip(item.document())
                .map(|(part, text)| text.line_at(part.start)),
            group: None,
            since: None,
            blocked_by: Vec::new(),
        }
    }

    fn key(&self) -> (&'static str, ItemId) {
        (self.kind, ItemId::new(&self.id))
    }
}

impl Request<'_> {
    pub fn status(&self, id: Option<&str>) -> Result<Overview> {
        self.settings.require_valid()?;
        load::to_examine(self, |loaded| {
            let loaded = loaded.require_usable()?;
            let (env, boards) = (loaded.env(), &loaded.boards);
            let needs_log =
                id.is_some() || boards.iter().any(|one| activity::needs_log(&*one.board));
            // Git walks and lists while the rules run.
            let (examination, others) = std::thread::scope(|scope| {
                if let Some(history) = env.file_history.filter(|_| needs_log) {
                    scope.spawn(|| history.log().is_ok());
                }
                let others = scope.spawn(|| Others::find(self, &loaded.folders()));
                (
                    loaded.examine(),
                    others.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                )
            });
            let mut overview = Overview { boards: Vec::new(), details: Vec::new(), examination };
            for one in boards.iter().filter(|one| !one.format.is_scattered()) {
                let board = &*one.board as &dyn AnyBoard;
                let mut status = BoardStatus {
                    is_auxiliary: one.format.is_auxiliary,
                    format: board.id.format,
                    path: board.id.folder.clone(),
                    ..BoardStatus::default()
                };
                match &others {
                    Ok(others) => others.compare(self, one, &mut status),
                    Err(error) => {
                        status.not_checked.push(format!("other branches, as {}", error.message()))
                    }
                }
                let survey = Survey::new(board, env, &overview.examination.findings);
                survey.fill(&mut status);
                if let Some(id) = id {
                    overview.details.extend(Details::of_named(
                        self,
                        &survey,
                        &status,
                        id,
                        &overview.examination,
                    ));
                }
                overview.boards.push(status);
            }
            match id {
                Some(id) if overview.details.is_empty() => {
                    Err(details::unknown(boards, &overview.boards, id))
                }
                _ => Ok(overview),
            }
        })
    }
}
