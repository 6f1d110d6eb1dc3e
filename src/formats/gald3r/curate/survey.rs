//! The curation proposal, in gald3r's own JSON shape. Its `moves` is always empty.

use std::collections::{BTreeMap, HashSet};

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::moves::{stays_on_board, unpatched};
use crate::base::path::RepoPath;
use crate::base::words::{count, list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::records::stubs::slug;
use crate::formats::gald3r::records::{Kind, Record};
use crate::model::edit::Move;

/// This many names must start with one word before it is taken for a group.
const NAMESAKES: usize = 3;

#[derive(Serialize)]
pub struct Survey {
    #[serde(rename = "schemaVersion")]
    schema_version: u32,
    pub generated_utc: DateTime<Utc>,
    moves: [Move; 0],
    pub suggested_moves: Vec<Suggestion>,
    pub index_candidates: Vec<Suggestion>,
    pub notes: Vec<String>,
    pub feature_sync: Sync,
    pub subsystem_sync: Sync,
    /// Ids with several rows or files.
    pub feature_dupes: Vec<String>,
    pub disk_not_indexed: Vec<RepoPath>,
}

#[derive(Serialize)]
pub struct Sync {
    pub files: usize,
    /// Those that lie in no subfolder.
    pub flat: usize,
    /// `None` if the index cannot be read.
    pub indexed: Option<usize>,
    pub indexed_without_file: Vec<String>,
}

#[derive(Serialize)]
pub struct Suggestion {
    pub from: RepoPath,
    pub to: RepoPath,
    kind: &'static str,
    action: &'static str,
    pub risk: &'static str,
    pub confidence: &'static str,
    pub rationale: String,
}

/// A feature or a spec, as far as grouping goes.
struct Item<'a> {
    path: &'a RepoPath,
    name: &'a str,
    /// The key and value that name its group.
    declared: Option<(&'static str, &'a str)>,
    subsystem: Option<&'a str>,
}

impl Survey {
    pub fn of(board: &Board, now: DateTime<Utc>) -> Self {
        let (features, subsystems) = (&board.features, &board.subsystems);
        let feature_items = features.records.iter().map(|feature| Item {
            path: &feature.path,
            name: feature.text("title").unwrap_or_default(),
            declared: ["feature_area", "area"]
                .into_iter()
                .find_map(|key| Some((key, feature.text(key)?))),
            subsystem: sole_subsystem(feature),
        });
        let spec_items = subsystems.specs.iter().map(|spec| Item {
            path: &spec.path,
            name: &spec.name,
            declared: ["parent_system", "domain"]
                .into_iter()
                .find_map(|key| Some((key, spec.fields()?.text(key)?))),
            subsystem: None,
        });
        let spec_folder = board.layout.path("subsystems");
        let flat_features: Vec<_> =
            feature_items.filter(|item| item.path.parent() == features.folder).collect();
        let flat_specs: Vec<_> =
            spec_items.filter(|item| item.path.parent() == spec_folder).collect();

        let (index, registry) = (features.index.as_ref(), subsystems.registry.as_ref());
        let unlisted_features =
            features.groups().filter(|group| index.is_ok() && group.rows().next().is_none());
        let unlisted_specs = subsystems.specs.iter().filter(|spec| {
            registry
                .is_ok_and(|registry| !spec.keys().iter().any(|key| registry.known.contains(key)))
        });
        let candidate = |kind, from: &RepoPath, to: &RepoPath| Suggestion {
            from: from.clone(),
            to: to.clone(),
            kind,
            action: "index",
            risk: "low",
            confidence: "high",
            rationale: format!("{} has no row for it", to.file_name()),
        };
        let index_candidates: Vec<_> = (unlisted_features.flat_map(|group| group.records()))
            .map(|feature| candidate("feature", &feature.path, &features.index_path))
            .chain(unlisted_specs.map(|spec| candidate("subsystem", &spec.path, &subsystems.path)))
            .collect();

        let mut notes = vec![
            "Copy the suggestions that you approve into `moves`; only those are made.".to_owned(),
        ];
        notes.extend(
            (!index_candidates.is_empty()).then(|| "`git medic` proposes the missing rows.".into()),
        );
        notes.extend(
            index
                .err()
                .into_iter()
                .chain(registry.err())
                .map(|reason| format!("Not compared: {reason}.")),
        );
        let repeated =
            features.groups().filter(|group| group.records().len() > 1 || group.rows().count() > 1);
        let fileless = features
            .groups()
            .filter(|group| group.records().len() == 0 && !features.retired.contains(group.id));
        Self {
            schema_version: 1,
            generated_utc: now,
            moves: [],
            suggested_moves: [("feature", &flat_features), ("subsystem", &flat_specs)]
                .into_iter()
                .flat_map(|(kind, items)| groupings(board, kind, items))
                .collect(),
            notes,
            feature_sync: Sync {
                files: features.records.len(),
                flat: flat_features.len(),
                indexed: index.ok().map(|index| {
                    index.rows.iter().map(|row| &row.id).collect::<HashSet<_>>().len()
                }),
                indexed_without_file: fileless.map(|group| Kind::Feature.label(group.id)).collect(),
            },
            subsystem_sync: Sync {
                files: subsystems.specs.len(),
                flat: flat_specs.len(),
                indexed: registry.ok().map(|registry| registry.entries.len()),
                indexed_without_file: registry
                    .into_iter()
                    .flat_map(|registry| subsystems.without_spec(registry))
                    .map(|entry| entry.name.clone())
                    .collect(),
            },
            feature_dupes: repeated.map(|group| Kind::Feature.label(group.id)).collect(),
            disk_not_indexed: index_candidates
                .iter()
                .map(|candidate| candidate.from.clone())
                .collect(),
            index_candidates,
        }
    }
}

fn sole_subsystem(feature: &Record) -> Option<&str> {
    feature.subsystems().next().filter(|_| feature.subsystems().count() == 1)
}

impl Item<'_> {
    fn first_word(&self) -> Option<String> {
        let word = self.name.split(|c: char| !c.is_alphanumeric()).next()?.to_lowercase();
        (word.len() > 2
            && !["the", "add", "new", "support", "improve", "fix"].contains(&word.as_str()))
        .then_some(word)
    }
}

/// Declared groups first, then a shared subsystem, and last a shared first word.
fn groupings(board: &Board, kind: &'static str, items: &[Item<'_>]) -> Vec<Suggestion> {
    let (mut by_subsystem, mut by_word) =
        (BTreeMap::<_, usize>::new(), BTreeMap::<_, usize>::new());
    for item in items.iter().filter(|item| item.declared.is_none()) {
        *by_subsystem.entry(item.subsystem).or_default() += 1;
        *by_word.entry(item.first_word()).or_default() += 1;
    }
    let suggest = |item: &Item<'_>| {
        let (group, confidence, reason) = match (item.declared, item.subsystem, item.first_word()) {
            (Some((key, group)), ..) => {
                (group.to_owned(), "high", format!("its {key} is {}", quote(group)))
            }
            (_, Some(name), _) if by_subsystem[&item.subsystem] > 1 => (
                name.to_owned(),
                "medium",
                format!(
                    "{} belong to {} alone",
                    count(by_subsystem[&item.subsystem], kind),
                    quote(name)
                ),
            ),
            (.., Some(word)) if by_word[&item.first_word()] >= NAMESAKES => {
                let reason = format!(
                    "{} names start with {} (a heuristic)",
                    by_word[&item.first_word()],
                    quote(&word)
                );
                (word, "low", reason)
            }
            _ => return None,
        };
        let to = item
            .path
            .parent()
            .child(&format!("{}/{}", slug(&group, "-"), item.path.file_name()))
            .ok()?;
        let step = Move { from: item.path.clone(), to };
        let left = unpatched(board, std::slice::from_ref(&step));
        let (risk, caveat) = if left.is_empty() {
            ("low", String::new())
        } else {
            ("medium", format!("; its path would go stale in {}", list(left)))
        };
        (!board.snapshot.exists(&step.to) && stays_on_board(board, &step.from, &step.to)).then_some(
            Suggestion {
                from: step.from,
                to: step.to,
                kind,
                action: "move",
                risk,
                confidence,
                rationale: reason + &caveat,
            },
        )
    };
    items.iter().filter_map(suggest).collect()
}
