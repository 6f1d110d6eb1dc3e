//! Whether a box, row or count may follow its record. It may not if it is the newer of the two.
//!
//! Ages are those of values, not of lines, so a formatter or a new title changes none.

use std::collections::HashMap;
use std::sync::Arc;

use crate::base::path::RepoPath;
use crate::model::ItemId;
use crate::model::edit::{Edit, Withheld};
use crate::model::file_log::BlobId;
use crate::model::finding::Fault;
use crate::model::history::{Age, FileHistory, Unknown};
use crate::model::proof::{Order, Proof};
use crate::model::snapshot::Snapshot;
use crate::rules::{Environment, Side};
use crate::syntax::Document;

/// One thing that an index says of an item.
pub struct Statement {
    pub id: ItemId,
    pub title: String,
    /// Tells it from the other things that the index says of the item.
    pub slot: String,
    pub value: Value,
}

#[derive(Clone, Default, PartialEq)]
pub struct Value {
    /// How much work it calls finished.
    pub done: usize,
    pub word: String,
}

/// A statement that its records contradict.
pub struct Lag<'a> {
    pub fault: Fault,
    /// That statement, and then any others whose reopening would speak against the fix.
    pub statements: Vec<Statement>,
    pub records: Vec<&'a RepoPath>,
    pub step: Step,
    pub is_same_item: bool,
    pub edits: Result<Vec<Edit>, Withheld>,
}

/// What it would do to a statement to follow its record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Forward,
    Back,
    Reopening,
}

/// An index and its records, with the ways to read other versions of them.
pub struct Direction<'a> {
    pub env: &'a Environment<'a>,
    pub snapshot: &'a Snapshot,
    pub index: &'a RepoPath,
    pub statements: &'a dyn Fn(&Arc<Document>) -> Vec<Statement>,
    pub status: &'a dyn Fn(&Document) -> String,
}

/// How a value came to be what it is.
#[derive(Clone)]
struct Change {
    /// An error stands for some commit.
    age: Result<Age, Unknown>,
    before: Option<Value>,
}

type Values = Vec<Option<Value>>;

impl Direction<'_> {
    /// Gives each fault the fix that history allows.
    pub fn settle(&self, lags: Vec<Lag<'_>>) -> Vec<Fault> {
        let all: Vec<_> = lags.iter().flat_map(|lag| &lag.statements).collect();
        let now = all.iter().map(|statement| Some(statement.value.clone())).collect();
        let read = |version: &Arc<Document>| values_in(&(self.statements)(version), &all);
        let mut changes = self.changes(self.index, now, &read).into_iter();
        let judge = |lag: Lag<'_>| {
            let own: Vec<_> = changes.by_ref().take(lag.statements.len()).collect();
            self.judge(lag, &own)
        };
        lags.into_iter().map(judge).collect()
    }

    fn judge(&self, lag: Lag<'_>, changes: &[Change]) -> Fault {
        let Lag { mut fault, statements, records, step, is_same_item, edits } = lag;
        if is_same_item && self.env.choices.prefer == Some(Side::File) {
            return fault.fix(Proof::Asked, edits);
        }
        let ages: Vec<_> = records.into_iter().filter_map(|path| self.record_age(path)).collect();
        let later =
            |change: &Change| ages.iter().filter(|record| self.precedes(&change.age, record)).max();
        for (statement, change) in statements.iter().zip(changes) {
            if change.before.as_ref().is_some_and(|old| old.done > statement.value.done)
                && later(change).is_none_or(|record| *record == change.age)
            {
                fault.message += &format!("; it was reopened ({})", self.when(&change.age));
                return fault.withheld("it stays open; `--prefer file` overrules that");
            }
        }
        let (order, which) = match (later(&changes[0]), &changes[0].age) {
            (Some(record), own) if record == own => {
                (Order::RecordLast, format!("both changed last together ({})", self.when(own)))
            }
            (Some(record), _) => {
                (Order::RecordLast, format!("the file changed last ({})", self.when(record)))
            }
            (None, Err(reason)) => {
                (Order::Forward, format!("which changed last is unknown, as {reason}"))
            }
            (None, own) if ages.contains(own) => {
                (Order::Forward, "neither change is committed".into())
            }
            (None, own) if ages.iter().all(|record| self.precedes(record, own)) => (
                Order::Doubtful,
                format!("{} changed last ({})", self.index.file_name(), self.when(own)),
            ),
            (None, _) => (Order::Doubtful, "they changed on different branches".into()),
        };
        let is_proved = match order {
            Order::RecordLast => step != Step::Reopening,
            Order::Forward => step == Step::Forward,
            Order::Doubtful => false,
        };
        if !is_proved {
            fault.message += &format!("; {which}");
        }
        fault.fix(
            Proof::Record(if is_proved && is_same_item { order } else { Order::Doubtful }),
            edits,
        )
    }

    fn record_age(&self, path: &RepoPath) -> Option<Result<Age, Unknown>> {
        let read = |version: &Document| vec![Some(Value { done: 0, word: (self.status)(version) })];
        let mut changes =
            self.changes(path, read(self.snapshot.document(path)?), &|version| read(version));
        Some(changes.pop()?.age)
    }

    /// Whether history shows that `later` is no older.
    fn precedes(&self, earlier: &Result<Age, Unknown>, later: &Result<Age, Unknown>) -> bool {
        match (earlier, later, self.env.file_history) {
            (Ok(Age::Uncommitted), ..) => false,
            (_, Ok(Age::Uncommitted), _) => true,
            (Ok(Age::Committed(one)), Ok(Age::Committed(other)), Some(history)) => {
                history.partial_log().is_ok_and(|log| log.commits.leads_to(*one, *other))
            }
            _ => false,
        }
    }

    fn when(&self, age: &Result<Age, Unknown>) -> String {
        let commit = || match age {
            Ok(Age::Committed(commit)) => {
                Some(&self.env.file_history?.partial_log().ok()?.commits[*commit])
            }
            _ => None,
        };
        commit()
            .map_or("uncommitted".into(), |commit| format!("{}, {}", commit.short_id(), commit.day))
    }

    fn changes(
        &self,
        path: &RepoPath,
        now: Values,
        read: &dyn Fn(&Arc<Document>) -> Values,
    ) -> Vec<Change> {
        let mut found = vec![None; now.len()];
        let outcome = match self.env.file_history {
            _ if now.is_empty() => Ok(()),
            Some(history) => trace(history, self.snapshot.origin(path), now, read, &mut found),
            None => Err("history was not read".into()),
        };
        let reason = outcome.err().unwrap_or_else(|| "history does not show the change".into());
        let unknown = Change { age: Err(reason), before: None };
        found.into_iter().map(|change| change.unwrap_or_else(|| unknown.clone())).collect()
    }
}

/// What another version of the index says in place of each statement. Its id or its title may have changed since.
fn values_in(version: &[Statement], wanted: &[&Statement]) -> Values {
    fn keys(one: &Statement) -> [(Option<&ItemId>, Option<&str>, &str); 3] {
        let (id, title) = (Some(&one.id), Some(&*one.title));
        let alone = if one.title.is_empty() { id } else { None };
        [(id, title, &one.slot), (alone, title, &one.slot), (id, None, &one.slot)]
    }
    let mut values = HashMap::<_, Vec<_>>::new();
    for statement in version {
        keys(statement)
            .into_iter()
            .for_each(|key| values.entry(key).or_default().push(&statement.value));
    }
    let value = |statement: &&Statement| {
        let said = keys(statement).into_iter().find_map(|key| values.get(&key))?;
        Some((*said.iter().find(|value| ***value == statement.value).or(said.first())?).clone())
    };
    wanted.iter().map(value).collect()
}

/// Goes back through the file's versions until each of the values has changed.
fn trace(
    history: &dyn FileHistory,
    path: &RepoPath,
    mut traced: Values,
    read: &dyn Fn(&Arc<Document>) -> Values,
    found: &mut [Option<Change>],
) -> Result<(), Unknown> {
    let (absent, mut known) = (vec![None; traced.len()], HashMap::new());
    let mut values = |blob: BlobId| -> Result<Values, Unknown> {
        if let Some(values) = known.get(&blob) {
            return Ok(Values::clone(values));
        }
        let values = history.read(blob)?.map_or_else(|| absent.clone(), |version| read(&version));
        known.insert(blob, values.clone());
        Ok(values)
    };
    let committed =
        history.committed()?.get(path).map_or(Ok(absent.clone()), |blob| values(*blob))?;
    for (n, before) in committed.into_iter().enumerate().filter(|(n, before)| *before != traced[*n])
    {
        found[n] = Some(Change { age: Ok(Age::Uncommitted), before });
    }
    if found.iter().all(Option::is_some) {
        return Ok(());
    }
    let log = history.partial_log()?;
    for change in log.files.revisions(path.as_str()).into_iter().rev() {
        let (Some(new), true) = (&change.new, found.iter().any(Option::is_none)) else { break };
        if log.commits[change.commit].parents.is_empty() {
            // Where a shallow clone ends, nothing is known of what came before.
            history.log()?;
        }
        let new = values(new.blob)?;
        let olds = change.old_blobs().map(&mut values).collect::<Result<Vec<_>, _>>()?;
        for n in 0..traced.len() {
            if found[n].is_some()
                || new[n] != traced[n]
                || olds.iter().any(|old| old[n] == traced[n])
            {
                continue;
            }
            match olds.first().and_then(|old| old[n].clone()) {
                // Neither a fix nor its undo is a person's word.
                before @ Some(_) if log.commits[change.commit].trailer("Medic-Rule").is_some() => {
                    traced[n] = before
                }
                before => {
                    found[n] = Some(Change { age: Ok(Age::Committed(change.commit)), before })
                }
            }
        }
    }
    Ok(())
}
