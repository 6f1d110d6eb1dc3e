//! The repair of one id that different records hold, or the questions that have to come first.

use super::attribution::{Attribution, Meant, Member};
use super::corpus::Text;
use super::duplicates::DUPLICATE_ID;
use super::renumbering::{Destiny, Renumbering};
use crate::base::words::{count, list, quote, shell_word};
use crate::model::edit::Withheld;
use crate::model::finding::Fault;
use crate::model::numbering::{Certainty, Mention};
use crate::model::proof::Proof;
use crate::model::renumbering::{FileLine, Meaning, Question};
use crate::model::{Item, ItemId};
use crate::rules::Environment;

pub struct DuplicateRepair<'a, 'b> {
    attribution: Attribution<'a, 'b>,
    family: Vec<Member<'a>>,
    mentions: Vec<(&'a Text<'a>, &'a Mention, Meant)>,
}

impl<'a, 'b> DuplicateRepair<'a, 'b> {
    pub fn new(attribution: Attribution<'a, 'b>) -> Self {
        let family = attribution.family();
        Self { mentions: attribution.mentions(&family), family, attribution }
    }

    /// The subtasks and the structured references that may mean more than one holder.
    fn questions(&self) -> Vec<Question> {
        let Attribution { corpus, holders, id, .. } = &self.attribution;
        let question = |place: FileLine, text: &str| Question {
            place,
            holders: holders.iter().map(|holder| holder.home().clone()).collect(),
            text: text.trim().to_owned(),
        };
        let mut questions = Vec::new();
        let open: Vec<_> = self.family.iter().filter(|(_, meant)| meant.is_none()).collect();
        for (item, _) in &open {
            let line = item.id_location().line.unwrap_or(1);
            let text = format!("{}: {}", item.subject(), item.title.as_deref().unwrap_or_default());
            questions.push(question(FileLine { path: item.path.clone(), line }, &text));
        }
        for (text, mention, _) in self.mentions.iter().filter(|(.., meant)| meant.is_none()) {
            let is_archived = corpus.collection.archived.iter().any(|item| item.path == *text.path);
            // Some follow from the answer about a subtask, and some lead nowhere as it is.
            let follows = open.iter().any(|(item, _)| {
                item.id == mention.id || (item.path == *text.path && mention.names_parent())
            });
            let is_dangling = mention.id != **id && corpus.collection.group(&mention.id).is_none();
            if mention.certainty == Certainty::Structured
                && !(is_archived || follows || is_dangling)
            {
                questions.push(question(text.place(mention.line), text.line_of(mention)));
            }
        }
        questions.dedup();
        questions
    }

    /// Withholds the fix, if there is anything to ask.
    pub fn ask(
        &self,
        env: &Environment<'_>,
        fault: &mut Fault,
        unknown: Option<&str>,
    ) -> Result<(), Withheld> {
        fault.questions = self.questions();
        if fault.questions.is_empty() {
            return Ok(());
        }
        let fix = if env.choices.fixes(&DUPLICATE_ID.info) { "" } else { " --fix duplicate-id" };
        let mut command = format!("git medic{fix}{}", env.options);
        for Question { place, text, .. } in &fault.questions {
            fault.advice.push(format!("{place}: {}", &text[..text.floor_char_boundary(200)]));
            command += &format!(" --means {}", shell_word(&format!("{place}=HOLDER")));
        }
        fault
            .advice
            .push("Put the path of the file that each line means in place of HOLDER:".into());
        fault.advice.push(format!("  {command}"));
        let references = count(fault.questions.len(), "reference");
        let cause = unknown.map(|reason| format!(" ({reason})")).unwrap_or_default();
        Err(format!(
            "it is not known which holder {references} may mean{cause}; `--means PATH:LINE=HOLDER` says it"
        ))
    }

    /// `destinies` has one for every holder but `keeper`.
    pub fn repair(
        &self,
        env: &Environment<'_>,
        (keeper, why): (usize, String),
        destinies: &[Option<Destiny<'a>>],
        mut fault: Fault,
    ) -> Fault {
        let Attribution { corpus, holders, .. } = self.attribution;
        let mut moves = Vec::new();
        for (n, holder) in holders.iter().enumerate() {
            let (subject, name) = (holder.subject(), told_apart(holder, holders));
            match &destinies[n] {
                Some(Destiny::NewId(new)) => moves
                    .push(format!("{subject} → {} for {name}", holder.kind.subject(new).short())),
                Some(Destiny::Joins(whole)) => {
                    moves.push(format!(
                        "{} is left over from {}",
                        holder.home().file_name(),
                        whole.subject()
                    ));
                    if self.family.iter().filter(|(_, meant)| *meant == Some(n)).count() > 1 {
                        fault.message += &format!("; {}", list(moves.pop()));
                        return fault.withheld("it has subtasks; move or delete those first");
                    }
                }
                None => {}
            }
        }
        if self.attribution.forks.is_none() && !env.keeps(holders[keeper]) {
            fault.advice.push("`--fix duplicate-id --keep PATH` lets another keep the id.".into());
        }
        let highest =
            destinies.iter().flatten().filter_map(|new| corpus.numbering.number(new.id())).max();
        if corpus.numbering.parent(self.attribution.id).is_none() {
            for (text, counter) in corpus.counters() {
                if corpus.numbering.number(&counter.id) <= highest {
                    let place = text.place(counter.line);
                    fault
                        .advice
                        .push(format!("The counter at {place} has to be raised afterwards."));
                }
            }
        }
        let mut fault =
            self.renumbering(keeper, destinies).offer(corpus, env, Proof::History, fault);
        if fault.offered_fix().is_some() {
            let keeper = told_apart(holders[keeper], holders);
            fault.message = format!("{}; {keeper} keeps the id, as {why}", list(moves));
        }
        fault
    }

    fn renumbering(&self, keeper: usize, destinies: &[Option<Destiny<'a>>]) -> Renumbering<'a> {
        let Attribution { corpus, holders, id, .. } = self.attribution;
        let moved = |old, holder: usize| {
            Some(corpus.numbering.moved(old, id, destinies[holder].as_ref()?.id()))
        };
        let mut renumbering = Renumbering::default();
        for &(item, holder) in &self.family {
            let Some(holder) = holder else { continue };
            match (&destinies[holder], moved(&item.id, holder)) {
                (Some(joins @ Destiny::Joins(_)), _) => renumbering.move_item(item, joins.clone()),
                (_, Some(new)) => renumbering.move_item(item, Destiny::NewId(new)),
                _ => {}
            }
            if let Some(parent) = corpus.numbering.parent(&item.id) {
                let place = FileLine { path: item.path.clone(), line: Meaning::IMPLIED };
                renumbering.meanings.extend(self.meaning(place, &parent, holder, None));
            }
        }
        let outside = corpus.mentions_within(id).filter(|(text, _)| !text.is_inside);
        // Out there, only the label of a link shows whom it means.
        let linked = |mention: &Mention| {
            holders.iter().position(|item| mention.holder.as_ref() == Some(&item.path))
        };
        let outside = outside.map(|(text, mention)| {
            (text, mention, linked(mention).filter(|_| mention.certainty > Certainty::Doubtful))
        });
        for (text, mention, meant) in self.mentions.iter().copied().chain(outside) {
            let is_answered = self.attribution.answer(&self.family, text, mention).is_some();
            if is_answered {
                renumbering.note_answer(text);
            }
            let is_sure = mention.certainty > Certainty::Doubtful || is_answered;
            let is_archived = mention.id != *id
                && corpus.collection.group(&mention.id).is_none()
                && corpus.collection.knows(&mention.id);
            let mut holder = keeper;
            match meant {
                Some(meant) if is_sure && !is_archived => {
                    holder = meant;
                    if let Some(new) = moved(&mention.id, meant) {
                        renumbering.rewrite(text, mention, new);
                    }
                }
                _ => {
                    let may_mean =
                        |n: &usize| *n != keeper && meant.is_none_or(|meant| meant == *n);
                    for n in (0..holders.len()).filter(may_mean) {
                        let item = self.member(&mention.id, n).unwrap_or(holders[n]);
                        renumbering.leave(item, text.place(mention.line));
                    }
                }
            }
            let (place, key) = (text.place(mention.line), mention.key.clone());
            renumbering.meanings.extend(self.meaning(place, &mention.id, holder, key));
        }
        renumbering
    }

    /// The item with this id that belongs to the holder.
    fn member(&self, id: &ItemId, holder: usize) -> Option<&'a Item> {
        let mut members = self.family.iter();
        members
            .find(|(item, meant)| item.id == *id && *meant == Some(holder))
            .map(|(item, _)| *item)
    }

    fn meaning(
        &self,
        place: FileLine,
        id: &ItemId,
        holder: usize,
        key: Option<Box<str>>,
    ) -> Option<Meaning> {
        Some(Meaning { place, id: id.clone(), holder: self.member(id, holder)?.path.clone(), key })
    }
}

/// The holder's title, unless that would not say which one it is.
pub fn told_apart(holder: &Item, holders: &[&Item]) -> String {
    let namesakes = holders.iter().filter(|other| other.shown() == holder.shown());
    if namesakes.count() > 1 { quote(holder.home().file_name()) } else { holder.shown() }
}
