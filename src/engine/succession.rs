//! Matches an earlier commit's boards with today's, so that a renamed board's old findings are not new.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::model::{AnyBoard, BoardId};

/// Enough of a board to know it again under another name.
pub struct BoardKey {
    pub id: BoardId,
    /// A hash of each file's place in the board and its length.
    files: Vec<u64>,
}

impl BoardKey {
    pub fn of(board: &dyn AnyBoard) -> Self {
        let (id, hasher) = (board.id.clone(), BuildHasherDefault::<DefaultHasher>::default());
        let files = board.snapshot.below(&id.folder).map(|(path, file)| {
            let length = file.document().map(|document| document.source().len());
            hasher.hash_one((path.below(&id.folder), length))
        });
        Self { files: files.collect(), id }
    }

    fn files_shared_with(&self, other: &Self) -> usize {
        let own: HashSet<_> = self.files.iter().collect();
        other.files.iter().filter(|file| own.contains(file)).count()
    }
}

/// From each earlier board that is still there, to what it is called now.
pub struct Succession(HashMap<BoardId, BoardId>);

impl Succession {
    /// The most alike pairs are taken first. While every folder is still there, none has moved.
    pub fn between(before: &[BoardKey], now: &[BoardKey]) -> Self {
        let has_gone = |old: &BoardKey| now.iter().all(|new| new.id != old.id);
        if !before.iter().any(has_gone) {
            return Self(before.iter().map(|old| (old.id.clone(), old.id.clone())).collect());
        }
        let mut pairs = Vec::new();
        for old in before {
            for new in now.iter().filter(|new| new.id.format == old.id.format) {
                pairs.push((old.files_shared_with(new), old.id == new.id, &old.id, &new.id));
            }
        }
        pairs.sort_by_key(|&(shared, has_stayed, ..)| std::cmp::Reverse((shared, has_stayed)));
        let mut successors = HashMap::new();
        for (.., old, new) in pairs {
            if !successors.contains_key(old) && successors.values().all(|taken| taken != new) {
                successors.insert(old.clone(), new.clone());
            }
        }
        Self(successors)
    }

    /// `None` for a board that is gone.
    pub fn of(&self, board: &BoardId) -> Option<BoardId> {
        self.0.get(board).cloned()
    }

    /// The same for a finding's owner, which is `None` for the whole project.
    pub fn of_owner(&self, owner: Option<&BoardId>) -> Option<Option<BoardId>> {
        owner.map_or(Some(None), |board| self.of(board).map(Some))
    }
}
