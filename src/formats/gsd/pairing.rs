//! Which folder a roadmap's entry is about.
//!
//! The number alone does not say: it may have been used twice, or begun again with a new milestone
//! while the old folders stayed. So titles are held against the folders' names.

use std::collections::HashMap;
use std::mem::discriminant;

use super::milestones::History;
use super::phases::Phase;
use super::roadmap::{PhaseEntry, Roadmap};
use crate::base::words::fold;
use crate::base::words::words;
use crate::model::ItemId;
use crate::syntax::wording;

/// More entries or folders of one number than this are not compared.
const MAX_RIVALS: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// The folder at this position.
    Sure(usize),
    /// That one, unless it is left over from a shipped milestone.
    Likely(usize),
    /// Not planned yet, or cleared away.
    Folderless,
    Unclear,
}

impl Pairing {
    pub fn folder(self) -> Option<usize> {
        if let Self::Sure(n) | Self::Likely(n) = self { Some(n) } else { None }
    }
}

/// How well two names agree: the percentages of the shorter's words that they share, and of all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit(usize, usize);

impl Fit {
    pub const NONE: Self = Self(0, 0);

    pub fn of(one: &str, other: &str) -> Self {
        if fold(one) == fold(other) && !one.is_empty() {
            return Self(100, 101);
        }
        let [one, other] = [one, other].map(|name| {
            let mut words = words(name);
            words.retain(|word| {
                !wording::is_in("a an and the of for to with in on by from via phase", word)
            });
            words
        });
        // `auth` stands for `authentication`.
        let is_same = |a: &str, b: &str| {
            a == b || (a.len().min(b.len()) >= 4 && (a.starts_with(b) || b.starts_with(a)))
        };
        let fewer = one.len().min(other.len());
        let shared = one
            .iter()
            .filter(|word| other.iter().any(|other| is_same(word, other)))
            .count()
            .min(fewer);
        Self(shared * 100 / fewer.max(1), shared * 100 / (one.len() + other.len() - shared).max(1))
    }

    pub fn is_close(self) -> bool {
        self.0 > 60
    }
}

/// GSD makes a folder's name from the title, and may cut it short.
pub fn is_named_after(slug: &str, title: &str) -> bool {
    let slug = fold(slug);
    !slug.is_empty() && fold(title).starts_with(&slug)
}

/// For each entry of the roadmap.
pub fn pairings(roadmap: &Roadmap, phases: &[Phase], history: &History) -> Vec<Pairing> {
    let (mut folders, mut entries, mut titles) =
        (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new(), HashMap::new());
    for (n, phase) in phases.iter().enumerate() {
        folders.entry(&phase.id).or_default().push(n);
    }
    for entry in &roadmap.entries {
        entries.entry(&entry.number.id).or_default().push(entry);
        titles.insert(fold(&entry.title), &entry.number.id);
    }
    let judge = Judge { phases, history, titles };
    let pairing =
        |entry: &PhaseEntry| match (folders.get(&entry.number.id), &entries[&entry.number.id]) {
            (None, _) => Pairing::Folderless,
            (Some(folders), entries) if folders.len().max(entries.len()) > MAX_RIVALS => {
                Pairing::Unclear
            }
            (Some(folders), entries) => judge.pairing(entry, folders, entries),
        };
    roadmap.entries.iter().map(pairing).collect()
}

struct Judge<'a> {
    phases: &'a [Phase],
    history: &'a History,
    /// The phase that has each folded title.
    titles: HashMap<String, &'a ItemId>,
}

impl Judge<'_> {
    /// `folders` and `namesakes` have the entry's number.
    fn pairing(&self, entry: &PhaseEntry, folders: &[usize], namesakes: &[&PhaseEntry]) -> Pairing {
        let mut fits: Vec<_> =
            folders.iter().map(|&n| (Fit::of(&entry.title, &self.phases[n].slug), n)).collect();
        fits.sort();
        let (fit, n) = match fits[..] {
            [.., (second, _), (best, _)] if second == best => return Pairing::Unclear,
            [.., best] => best,
            [] => return Pairing::Folderless,
        };
        let Phase { id, slug, .. } = &self.phases[n];
        let is_unrelated = fit == Fit::NONE && !entry.title.is_empty();
        let archived = self.history.entries(id);
        let is_rival = |other: &&&PhaseEntry| {
            is_unrelated
                || discriminant(&other.form) == discriminant(&entry.form)
                || (other.is_folded && !entry.is_folded)
        };
        let rivals = namesakes
            .iter()
            .filter(is_rival)
            .copied()
            .chain(archived.iter().map(|(_, other)| *other));
        let mut is_tied = false;
        for rival in rivals.filter(|rival| rival.title != entry.title && !rival.title.is_empty()) {
            let (theirs, is_alike) =
                (Fit::of(&rival.title, slug), Fit::of(&rival.title, &entry.title).is_close());
            if theirs > fit
                && is_unrelated
                && theirs.is_close()
                && !is_alike
                && (rival.is_folded || !namesakes.iter().any(|one| std::ptr::eq(*one, rival)))
            {
                return Pairing::Folderless;
            }
            is_tied |= theirs > fit || (theirs == fit && !is_alike && !is_unrelated);
        }
        // The roadmap was renumbered, and the folders were not.
        if is_tied
            || (!fit.is_close() && self.titles.get(&fold(slug)).is_some_and(|other| *other != id))
        {
            return Pairing::Unclear;
        }
        let has_shipped =
            archived.iter().any(|(milestone, other)| other.is_done(milestone.roadmap.source()))
                || namesakes.iter().any(|other| {
                    other.is_folded
                        && other.title == entry.title
                        && discriminant(&other.form) == discriminant(&entry.form)
                });
        let is_guess = folders.len() > 1 && !is_named_after(slug, &entry.title);
        let is_in_doubt = (has_shipped && !entry.is_folded) || is_unrelated || is_guess;
        if is_in_doubt { Pairing::Likely(n) } else { Pairing::Sure(n) }
    }
}
