//! Plans and phases as the neutral rules see them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::board::Board;
use super::ids::PlanName;
use super::pairing::{Fit, is_named_after};
use super::phases::{PHASE, PLAN, Phase, Plan, Progress};
use super::roadmap::{PhaseEntry, Roadmap};
use super::{PHASES, ROADMAP};
use crate::formats::common::{checklist, folders};
use crate::model::snapshot::File;
use crate::model::{
    Collection, Folder, Index, Item, ItemId, Listing, Located, Reference, Says, Vocabulary,
};
use crate::syntax::Span;

/// A wider range of phases is read as its two ends.
const MAX_RANGE: usize = 100;

pub struct Dependency<'a> {
    pub written: &'a str,
    pub span: Span,
    /// The plan's phase and name; `None` for a form that is not known.
    pub target: Option<(ItemId, PlanName)>,
}

pub fn dependencies<'a>(phase: &Phase, plan: &'a Plan) -> Vec<Dependency<'a>> {
    let Some(document) = plan.file.document() else { return Vec::new() };
    let Some(entry) = document.fields().and_then(|fields| fields.entry("depends_on")) else {
        return Vec::new();
    };
    let mut dependencies = Vec::new();
    for value in entry.value.scalars().into_iter().filter(|value| !value.is_null()) {
        let written = value.value.trim();
        let name = PlanName::parse(written, &phase.id);
        let is_numbered = name.phase.is_some()
            && name.key.starts_with(|c: char| c.is_ascii_digit())
            && !written.contains([' ', ',', '/']);
        // A bare number is a plan of the same phase, where there is one.
        let sibling = PlanName::parse(&format!("PLAN-{written}"), &phase.id);
        let own = [&name, &sibling].into_iter().find(|name| {
            name.phase.as_ref().is_none_or(|id| *id == phase.id)
                && phase.plans_with(&name.key).next().is_some()
        });
        let target = match own {
            _ if is_numbered => name.phase.clone().map(|id| (id, name.clone())),
            Some(name) => Some((phase.id.clone(), name.clone())),
            None => None,
        };
        if !written.is_empty() && !written.eq_ignore_ascii_case("none") {
            dependencies.push(Dependency { written, span: value.span.clone(), target });
        }
    }
    dependencies
}

fn plan(phase: &Phase, plan: &Plan) -> Arc<Item> {
    let (id, mut depends_on) = (plan.name.id_in(&phase.id), Vec::<Reference>::new());
    for Dependency { span, target, .. } in dependencies(phase, plan) {
        if let Some(target) = target.map(|(phase, name)| name.id_in(&phase))
            && depends_on.iter().all(|known| known.id != target)
        {
            depends_on.push(Reference::new(PLAN, target, span, "depends_on"));
        }
    }
    let (status_word, term) = checklist::status(plan.progress == Progress::Done, 0..0);
    let is_readable = plan.file.document().is_some();
    Arc::new(Item {
        is_readable,
        status_word,
        term,
        depends_on,
        ..Item::unread(PLAN, id, &plan.path, &plan.file)
    })
}

pub fn plans(board: &Board) -> Collection {
    let of_phase = |phase: &Phase| -> Vec<_> {
        phase
            .plans
            .iter()
            .filter(|one| one.progress != Progress::Superseded)
            .map(|one| plan(phase, one))
            .collect()
    };
    let items = board.phases.par_iter().flat_map_iter(of_phase).collect();
    let mut plans =
        Collection::new(PLAN, board.id.folder.join(PHASES), Ok(Vocabulary::default()), items, None);
    plans.has_dependencies = !plans.items.is_empty();
    // The plans of shipped phases have gone with their folders.
    let live: HashSet<_> = board.phases.iter().map(|phase| &phase.id).collect();
    for phase in &board.phases {
        let superseded = phase.plans.iter().filter(|one| one.progress == Progress::Superseded);
        plans.retired.extend(superseded.map(|one| one.name.id_in(&phase.id)));
    }
    for target in plans.items.iter().flat_map(|item| &item.depends_on) {
        let phase = ItemId::new(target.id.as_str().split('-').next().unwrap_or_default());
        if !live.contains(&phase) && board.history.phases.has(&phase) {
            plans.retired.insert(target.id.clone());
        }
    }
    plans
}

/// What the entries say that the phase waits for. `listed` is in order.
fn waits_for<'a>(
    roadmap: &Roadmap,
    entries: impl Iterator<Item = &'a PhaseEntry>,
    listed: &[&ItemId],
) -> Vec<Reference> {
    let mut references = Vec::<Reference>::new();
    for entry in entries {
        let Some((runs, line, _)) = roadmap.dependencies(entry) else { continue };
        for run in runs {
            let last = run.last.as_ref().unwrap_or(&run.first);
            let between =
                listed[listed.partition_point(|id| **id <= run.first.id)..].iter().copied();
            let between = between.take_while(|id| **id < last.id).take(MAX_RANGE);
            for id in [&run.first.id].into_iter().chain(between).chain([&last.id]) {
                if *id != entry.number.id && references.iter().all(|known| known.id != *id) {
                    let elsewhere = Some(roadmap.location(&run.first.span, line).into());
                    references.push(Reference {
                        elsewhere,
                        ..Reference::new(PHASE, id.clone(), 0..0, "Depends on")
                    });
                }
            }
        }
    }
    references
}

/// The roadmap's title for the phase at this position.
fn title(board: &Board, n: usize) -> Option<&str> {
    let titled = board.entries(n).filter(|entry| !entry.title.is_empty());
    titled.min_by_key(|entry| entry.fields().is_none()).map(|entry| &*entry.title)
}

/// `holders` are the positions of all the folders with its number.
fn folder(board: &Board, n: usize, holders: &[usize]) -> Folder {
    let phase = &board.phases[n];
    // A title that shares no word with the folder's name may be another phase's.
    let key = |n: usize| {
        let slug = &*board.phases[n].slug;
        title(board, n).filter(|title| Fit::of(title, slug) != Fit::NONE).unwrap_or(slug)
    };
    let listed: Vec<_> = holders.iter().copied().filter(|&n| title(board, n).is_some()).collect();
    let listed_as = (holders.len() > 1).then(|| own_heading(board, phase)).flatten();
    // A second folder with a like name was made for the same phase.
    let is_twin = |&&other: &&usize| {
        other != n
            && (listed.contains(&other) || other < n)
            && Fit::of(&phase.slug, &board.phases[other].slug).is_close()
    };
    let twin = holders.iter().find(is_twin).filter(|_| !listed.contains(&n));
    Folder {
        path: phase.folder.clone(),
        key: key(twin.copied().unwrap_or(n)).into(),
        may_share_id: (holders.len() > 1 && listed == [n]).then_some("the roadmap names it"),
        is_numbered_apart: false,
        listed_as,
    }
}

/// The number of the one phase from which the folder has its name, if no folder has that number.
fn own_heading(board: &Board, phase: &Phase) -> Option<ItemId> {
    let entries = board.legible_roadmap()?.entries.iter().chain(board.history.unfiled_entries());
    let named = entries.filter(|entry| is_named_after(&phase.slug, &entry.title));
    let mut ids: BTreeSet<_> = named.map(|entry| &entry.number.id).collect();
    let id = ids.pop_first()?;
    (ids.is_empty() && board.phases.iter().all(|other| other.id != *id)).then(|| id.clone())
}

pub fn phases(board: &Board) -> Collection {
    let (roadmap, mut items) = (board.legible_roadmap(), Vec::new());
    let entries = roadmap.map_or(&[][..], |roadmap| &roadmap.entries);
    let mut listed: Vec<_> = entries.iter().map(|entry| &entry.number.id).collect();
    listed.sort();
    listed.dedup();
    let mut holders = HashMap::<_, Vec<_>>::new();
    for (n, phase) in board.phases.iter().enumerate() {
        holders.entry(&phase.id).or_default().push(n);
    }

    if let Some(roadmap) = roadmap {
        let mut unplanned: Vec<_> =
            entries.iter().filter(|entry| !holders.contains_key(&entry.number.id)).collect();
        unplanned.sort_by_key(|entry| (&entry.number.id, entry.is_folded));
        for same in unplanned.chunk_by(|one, other| one.number.id == other.number.id) {
            let PhaseEntry { number, title, is_folded, .. } = same[0];
            let same = same.iter().copied().filter(|entry| entry.is_folded == *is_folded);
            let (status_word, term) = checklist::status(
                same.clone().any(|entry| entry.is_done(roadmap.source())),
                number.span.clone(),
            );
            items.push(Arc::new(Item {
                part: Some(number.span.clone()),
                is_readable: true,
                title: Some(title.clone()),
                status_word,
                term,
                depends_on: waits_for(roadmap, same, &listed),
                ..Item::unread(
                    PHASE,
                    number.id.clone(),
                    &roadmap.path,
                    &File::Text(roadmap.document.clone()),
                )
            }));
        }
    }
    for (n, phase) in board.phases.iter().enumerate() {
        let is_ticked = |entry: &PhaseEntry| {
            entry.fields().is_none() && roadmap.is_some_and(|all| entry.is_done(all.source()))
        };
        let (status_word, term) =
            checklist::status(board.is_complete(n) || board.entries(n).any(is_ticked), 0..0);
        items.push(Arc::new(Item {
            folder: Some(folder(board, n, &holders[&phase.id]).into()),
            is_readable: true,
            title: Some(title(board, n).unwrap_or(&phase.slug).into()),
            status_word,
            term,
            depends_on: roadmap
                .map(|roadmap| waits_for(roadmap, board.entries(n), &listed))
                .unwrap_or_default(),
            ..Item::unread(PHASE, phase.id.clone(), &phase.anchor.0, &phase.anchor.1)
        }));
    }

    let parent = board.id.folder.join(PHASES);
    let mut phases = Collection::new(
        PHASE,
        parent.clone(),
        Ok(Vocabulary::default()),
        items,
        Some(index(board)),
    );
    phases.has_dependencies = !phases.items.is_empty();
    phases.blind_spot = folders::blind_spot(&board.snapshot, &parent);
    phases.retired.clone_from(&board.history.phases.single);
    let ranges = board
        .history
        .phases
        .ranges
        .iter()
        .chain(roadmap.into_iter().flat_map(|all| &all.mentioned.ranges));
    for &(first, last) in ranges {
        phases.retired.extend(
            (first..=last).rev().take(MAX_RANGE).map(|number| ItemId::new(&number.to_string())),
        );
    }
    phases
}

fn index(board: &Board) -> Index {
    let listing = |entry: &PhaseEntry| Listing {
        id: entry.number.id.clone(),
        line: entry.line,
        span: entry.number.span.clone(),
        is_one_line: false,
        title: 0..0,
        // A heading declares a phase, and a box or a row only repeats that.
        status: entry
            .fields()
            .filter(|fields| fields.has_colon)
            .map(|_| Located { value: Says::Unknown, span: 0..0 }),
        link: None,
    };
    let listings = match &board.roadmap {
        Some(Ok(roadmap)) => {
            Ok(roadmap.entries.iter().filter(|entry| !entry.is_folded).map(listing).collect())
        }
        Some(Err(reason)) => Err(reason.clone()),
        None => Ok(Vec::new()),
    };
    Index {
        path: board.file(ROADMAP),
        exists: board.roadmap.is_some(),
        listings,
        mentioned: HashSet::new(),
    }
}
