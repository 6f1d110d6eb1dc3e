//! Finds a free id, and reserves it.

use std::collections::BTreeSet;

use chrono::TimeDelta;

use super::{Request, load};
use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::words::list;
use crate::git::reservations::{Reservations, unfetched};
use crate::model::{AnyBoard, ItemId, Kind};
use crate::rules::ids;
use crate::transaction::Session;

/// More lost races than this are no race.
const MAX_TRIES: usize = 200;

pub struct Wanted<'a> {
    pub kind: Option<&'a str>,
    pub reserve: bool,
    pub remote: Option<&'a str>,
}

pub struct NextId {
    pub board: RepoPath,
    pub kind: Kind,
    pub id: ItemId,
    pub spelled: String,
    /// Why ids that only history has may have been missed.
    pub gap: Option<String>,
}

impl Request<'_> {
    pub fn next_id(&self, wanted: &Wanted<'_>) -> Result<NextId> {
        self.settings.require_valid()?;
        load::with_boards(self, |boards| {
            let boards = boards.require_usable()?;
            let nearest = [self.nearest(&boards.boards)].into_iter().chain(&boards.boards);
            let mut all = Vec::new();
            for board in nearest.map(|loaded| &*loaded.board as &dyn AnyBoard) {
                let numbered =
                    board.collections.iter().filter(|one| board.numbering(one.kind).is_some());
                all.extend(numbered.map(|one| (board, one.kind, "")));
                all.extend(board.other_series.iter().map(|&(kind, prefix)| (board, kind, prefix)));
            }
            let is_wanted = |board: &dyn AnyBoard, kind: Kind, prefix| {
                wanted
                    .kind
                    .is_none_or(|name| [kind.name(), prefix, board.id.format].contains(&name))
            };
            let Some(&(board, kind, _)) =
                all.iter().find(|(board, kind, prefix)| is_wanted(*board, *kind, *prefix))
            else {
                let kinds = BTreeSet::from_iter(all.iter().map(|(_, kind, _)| kind.name()));
                return Err(Error::usage(format!(
                    "no board here numbers a `{}`",
                    wanted.kind.unwrap_or_default()
                ))
                .hint(format!("`--kind` takes {}", list(kinds))));
            };
            let folder = &board.id.folder;
            let history =
                boards.env().file_history.ok_or_else(|| Error::bug("history was not opened"))?;
            let reservations = Reservations::of(self.repository, folder, kind);
            let (reserved, unfetched) = match wanted.remote {
                Some(remote) => {
                    (reservations.on(remote)?, unfetched(self.repository, remote, folder)?)
                }
                None => Default::default(),
            };
            let gap = history
                .log()
                .err()
                .filter(|_| self.repository.head().is_ok_and(|head| head.is_some()));
            let candidates = match board.stamp_format(kind) {
                Some(format) => {
                    let times = (0..)
                        .map(|n| (self.now + TimeDelta::seconds(n)).format(format).to_string());
                    Box::new(times.map(|stamp| (ItemId::new(&stamp), stamp)))
                }
                None => ids::unused(board, kind, history, reserved, &unfetched)
                    .map_err(Error::system)?,
            };
            let explain = |error: Error| match Session::is_read_only(self.repository) {
                true => Error::refused(".git is read-only, so no id can be reserved")
                    .hint("without `--reserve`, `git medic next-id` prints an id that is free now"),
                false => error,
            };
            for (id, spelled) in candidates.take(MAX_TRIES) {
                if !wanted.reserve
                    || reservations.reserve(&id, wanted.remote, self.now).map_err(explain)?
                {
                    return Ok(NextId { board: folder.clone(), kind, id, spelled, gap });
                }
            }
            Err(Error::refused(format!("no {} id could be had", kind.name())))
        })
    }
}
