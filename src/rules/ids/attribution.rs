//! Decides which of the records with one id each subtask and each mention means.
//!
//! The user's word comes first, then the text, and then the commit that wrote it.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::corpus::{Corpus, Text};
use super::evidence::{Evidence, only};
use super::origin::{IdHistory, Origin};
use super::writers::{Writer, Writers};
use crate::base::path::RepoPath;
use crate::base::words::fold;
use crate::model::commits::CommitNo;
use crate::model::numbering::Mention;
use crate::model::renumbering::{Answer, FileLine};
use crate::model::snapshot::Snapshot;
use crate::model::{AnyBoard, Item, ItemId};
use crate::references::decode;

/// A position among the holders, or `None` where it cannot be known.
pub type Meant = Option<usize>;

/// What history says about who wrote each reference, for all ids of one kind.
pub struct ReferenceHistory<'a> {
    pub id_history: &'a IdHistory<'a>,
    pub evidence: Evidence<'a>,
    /// The first commit that brought any holder.
    pub since: CommitNo,
    writers: RefCell<HashMap<&'a RepoPath, Rc<Writers<'a>>>>,
}

impl<'a> ReferenceHistory<'a> {
    pub fn new(id_history: &'a IdHistory<'a>, evidence: Evidence<'a>, since: CommitNo) -> Self {
        Self { id_history, evidence, since, writers: RefCell::default() }
    }

    fn writers(&self, text: &'a Text<'a>) -> Rc<Writers<'a>> {
        let new =
            || Rc::new(Writers::new(self.id_history, &self.id_history.log.files, text, self.since));
        self.writers.borrow_mut().entry(text.path).or_insert_with(new).clone()
    }

    /// The holder that all these writers meant.
    pub fn meant(&self, holders: &[&Origin<'_>], writers: BTreeSet<Writer>) -> Meant {
        let meant = writers.into_iter().map(|writer| self.evidence.meant(holders, writer));
        only(meant.collect::<BTreeSet<_>>())?
    }
}

pub struct Attribution<'a, 'b> {
    pub corpus: &'a Corpus<'a>,
    pub reference_history: Option<&'b ReferenceHistory<'a>>,
    pub answers: &'b [Answer],
    pub id: &'a ItemId,
    pub holders: &'b [&'a Item],
    /// Where the second holder is on a branch that is yet to be merged: the commits shared with it.
    pub forks: Option<&'b [CommitNo]>,
    /// That branch's files.
    pub incoming: Option<&'a Snapshot>,
}

/// A holder or a subtask, with the holder that it belongs to.
pub type Member<'a> = (&'a Item, Meant);

impl<'a> Attribution<'a, '_> {
    /// The holders, and then the subtasks.
    pub fn family(&self) -> Vec<Member<'a>> {
        let mut family: Vec<_> = self.holders.iter().copied().zip((0..).map(Some)).collect();
        for item in self.corpus.family(self.id).into_iter().filter(|item| item.id != *self.id) {
            family.push((item, self.parent_of(item, &family)));
        }
        family
    }

    fn parent_of(&self, item: &'a Item, family: &[Member<'a>]) -> Meant {
        let answers = self.answers.iter().filter(|answer| answer.place.path == item.path);
        let lines =
            [Some(item.id_location()), item.parent.as_ref().map(|to| item.location(&to.span))];
        let lines: Vec<_> = lines.into_iter().flatten().filter_map(|place| place.line).collect();
        let mut answers = answers.filter(|answer| lines.contains(&answer.place.line));
        if let Some(holder) = answers.find_map(|answer| self.holder_at(&answer.holder, family)) {
            return Some(holder);
        }
        let parent = self.corpus.numbering.parent(&item.id);
        let parents: Vec<_> =
            family.iter().filter(|(one, _)| Some(&one.id) == parent.as_ref()).collect();
        if let [(_, meant)] = parents[..] {
            return *meant;
        }
        let origin = self
            .reference_history
            .map(|reference_history| reference_history.id_history.origin(&item.path));
        let writers = origin.map(|Origin { births, is_staged, .. }| match births[..] {
            [] => BTreeSet::from([if is_staged { Writer::Staged } else { Writer::Unstaged }]),
            _ => births.into_iter().map(Writer::Commit).collect(),
        });
        let by_history =
            self.by_history(&family[..self.holders.len()], writers.unwrap_or_default());
        match (by_history, self.by_padding(item)) {
            (Some(one), Some(other)) if one != other => None,
            (by_history, by_padding) => by_history.or(by_padding),
        }
    }

    /// `task-001.01` belongs to `task-001` rather than to `task-1`.
    fn by_padding(&self, subtask: &Item) -> Meant {
        let digits = |item: &'_ Item| {
            Some(self.corpus.numbering.name_parts(item.path.as_str())?.digits.to_owned())
        };
        let own = digits(subtask)?;
        let is_alike =
            |n: &usize| digits(self.holders[*n]).is_some_and(|parent| own.starts_with(&parent));
        only((0..self.holders.len()).filter(is_alike))
    }

    fn holder_at(&self, path: &RepoPath, family: &[Member<'_>]) -> Meant {
        family.iter().find(|(item, _)| item.is_at(path))?.1
    }

    pub fn answer(&self, family: &[Member<'_>], text: &Text<'_>, mention: &Mention) -> Meant {
        let is_here = |answer: &&Answer| answer.place == text.place(mention.line);
        self.answers
            .iter()
            .filter(is_here)
            .find_map(|answer| self.holder_at(&answer.holder, family))
    }

    /// Each of the board's own mentions of the id or of a subtask's.
    pub fn mentions(&self, family: &[Member<'a>]) -> Vec<(&'a Text<'a>, &'a Mention, Meant)> {
        let mut found = Vec::new();
        let mut last = None::<(&Text<'_>, &Mention, Meant)>;
        for (text, mention) in self.corpus.mentions_within(self.id) {
            if !text.is_inside {
                continue;
            }
            let mut candidates = family.to_vec();
            candidates.retain(|(item, _)| item.id == mention.id);
            let by_text = self.answer(family, text, mention).map(Some);
            let by_text =
                by_text.or_else(|| Some(self.by_text(family, &candidates, text, mention)?.1));
            let meant = by_text.unwrap_or_else(|| match last {
                // A long line is traced once.
                Some((same, other, meant))
                    if std::ptr::eq(same, text) && is_alike(other, mention) =>
                {
                    meant
                }
                _ if self.is_incoming_too(text, mention) => None,
                _ => {
                    if candidates.is_empty() {
                        candidates = family[..self.holders.len()].to_vec();
                    }
                    let writers = self
                        .reference_history
                        .map(|reference_history| reference_history.writers(text));
                    let writers = writers.map(|writers| writers.of(self.corpus.numbering, mention));
                    let meant = self.by_history(&candidates, writers.unwrap_or_default());
                    last = Some((text, mention, meant));
                    meant
                }
            });
            found.push((text, mention, meant));
        }
        self.settle_last_row(&mut found);
        found
    }

    /// The line may have been cherry-picked from the other branch, and mean its record.
    fn is_incoming_too(&self, text: &Text<'_>, mention: &Mention) -> bool {
        let Some(theirs) = self.incoming.and_then(|files| files.document(text.path)) else {
            return false;
        };
        match &mention.key {
            Some(key) => self.corpus.numbering.ids_under(theirs, key).contains(&mention.id),
            None => theirs.source().contains(text.line_of(mention)),
        }
    }

    fn by_history(&self, candidates: &[Member<'a>], writers: BTreeSet<Writer>) -> Meant {
        if let Some(forks) = self.forks {
            // What this branch wrote means its own record. What both sides have may mean either.
            let is_shared = |writer: &Writer| match (writer, self.reference_history) {
                (Writer::Commit(commit), Some(reference_history)) => forks
                    .iter()
                    .any(|fork| reference_history.id_history.log.commits.leads_to(*commit, *fork)),
                _ => false,
            };
            return (!writers.iter().any(is_shared)).then_some(0);
        }
        let reference_history = self.reference_history?;
        let mut origins: Vec<_> = candidates
            .iter()
            .map(|(item, _)| reference_history.id_history.origin(&item.path))
            .collect();
        // What meant one of these must not be handed to a record that took its id.
        let id = &candidates.first()?.0.id;
        origins.extend(reference_history.id_history.former_holders(
            self.corpus.collection,
            id,
            &origins,
        ));
        candidates.get(reference_history.meant(&Vec::from_iter(&origins), writers)?)?.1
    }

    fn by_text<'m>(
        &self,
        family: &'m [Member<'a>],
        candidates: &'m [Member<'a>],
        text: &Text<'_>,
        mention: &Mention,
    ) -> Option<&'m Member<'a>> {
        if let [sole] = candidates {
            return Some(sole);
        }
        let is_heading = text.line_of(mention).starts_with("# ");

        let is_own = |(item, _): &&Member<'_>| {
            let is_within = self.corpus.numbering.is_within(&item.id, &mention.id);
            item.path == *text.path
                && is_within
                && if item.id == mention.id { is_heading } else { mention.names_parent() }
        };
        let is_named = |(item, _): &&Member<'_>| match &mention.holder {
            Some(holder) => item.path == *holder,
            None => links_to(text, mention, item),
        };
        let title = title(text, mention);
        let is_titled =
            |(item, _): &&Member<'_>| title.is_some() && item.title.as_deref().map(fold) == title;
        family
            .iter()
            .find(is_own)
            .or_else(|| candidates.iter().find(is_named))
            .or_else(|| only(candidates.iter().filter(is_titled)))
    }

    /// With one row for each holder, the last row belongs to the last holder.
    fn settle_last_row(&self, found: &mut [(&Text<'_>, &Mention, Meant)]) {
        let rows: Vec<_> = found
            .iter_mut()
            .filter(|(_, mention, _)| mention.id == *self.id && mention.listing_title.is_some())
            .collect();
        let has_no_row = |&n: &usize| rows.iter().all(|(.., meant)| *meant != Some(n));
        let rowless = only((0..self.holders.len()).filter(has_no_row));
        if rows.len() == self.holders.len()
            && let Some((.., meant)) = only(rows.into_iter().filter(|(.., meant)| meant.is_none()))
        {
            *meant = rowless;
        }
    }
}

/// Whether the mention's link or row leads to the item's file.
fn links_to(text: &Text<'_>, mention: &Mention, item: &Item) -> bool {
    let (rest, _) = decode(text.after(mention));
    let Some((between, _)) = rest.split_once(item.home().file_name()) else { return false };
    let is_label = between
        .split_once("](")
        .is_some_and(|(label, way)| !label.contains(['[', ']']) && !way.contains(')'));
    is_label || mention.listing_title.is_some()
}

fn is_alike(one: &Mention, other: &Mention) -> bool {
    (one.line, &one.id, &one.key, one.span.len())
        == (other.line, &other.id, &other.key, other.span.len())
}

/// The folded title of a row, or the one that follows the id as in `Task 5 (Bell)`.
fn title(text: &Text<'_>, mention: &Mention) -> Option<String> {
    let title = match &mention.listing_title {
        Some(span) => text.document.source().get(span.clone())?,
        None => {
            let rest = text.after(mention).trim_start_matches(['*', '`', ' ']);
            let rest = rest.strip_prefix(['(', ':', '-', '–', '—', '"'])?;
            rest.split([')', ']', '"', '|']).next()?
        }
    };
    Some(fold(title)).filter(|title| !title.is_empty())
}

/// Why the line cannot mean `holder`, if it cannot. Before a merge, that may be the other side's file.
pub fn check_answer<'a>(
    boards: impl Iterator<Item = &'a dyn AnyBoard>,
    place: &FileLine,
    holder: &RepoPath,
    is_before_merge: bool,
) -> Result<(), String> {
    let holding = boards.filter(|board| holder.is_within(&board.id.folder));
    let board = holding.max_by_key(|board| board.id.folder.as_str().len());
    let Some((board, item)) = board.and_then(|board| Some((board, board.holder_at(holder)?)))
    else {
        return if is_before_merge && board.is_some() {
            Ok(())
        } else {
            Err(format!("{holder} is no record"))
        };
    };
    let numbering = board.numbering(item.kind).ok_or("its id cannot be changed")?;
    let is_duplicated = board
        .collection(item.kind)
        .and_then(|all| all.group(&item.id))
        .is_some_and(|group| group.is_duplicated());
    if !is_duplicated && !is_before_merge {
        return Err(format!("{holder} holds no duplicated id"));
    }
    let document = board.snapshot.trusted(&place.path)?;
    let mut mentions = numbering.mentions(board, &place.path, document).ids.into_iter();
    let is_subtask = board.item_at(&place.path).is_some_and(|own| {
        own.id != item.id
            && numbering.is_within(&own.id, &item.id)
            && own.id_location().line == Some(place.line)
    });
    if is_subtask
        || mentions.any(|one| one.line == place.line && numbering.is_within(&one.id, &item.id))
    {
        Ok(())
    } else {
        Err(format!("that line does not name {}", item.subject()))
    }
}
