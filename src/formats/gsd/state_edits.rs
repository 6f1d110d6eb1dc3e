//! Writes a new position and new counters into `STATE.md`, in the words of GSD's `phase complete`.

use super::current::Member;
use super::ids;
use super::phases::Progress;
use super::roadmap::Roadmap;
use super::state::{Counters, State};
use crate::base::words::words;
use crate::model::ItemId;
use crate::model::edit::Withheld;
use crate::syntax::{Piece, Role, Splice, fields, wording};

pub struct StateEdits<'a> {
    pub state: &'a State<'a>,
    pub roadmap: &'a Roadmap,
    pub splices: Vec<Splice>,
    /// Whether a splice takes out words that GSD did not write.
    pub replaces_remarks: bool,
}

/// The words of the positions that GSD writes, beside numbers and the phase's name.
const OWN_WORDS: &str = "phase plan plans of all not started in progress ready to for planning planned \
    execute executing executed verification verifying verified complete completed milestone inserted";
/// A longer remark is a note that somebody will want.
const MAX_REMARK: usize = 120;

impl StateEdits<'_> {
    /// From the phase `id` to the next. Without one, it only calls that phase complete.
    pub fn move_on(
        &mut self,
        id: &ItemId,
        done: &Member<'_>,
        next: Option<&Member<'_>>,
    ) -> Result<(), Withheld> {
        let state = self.state;
        let number = |member: &Member<'_>| self.roadmap.piece(&member.entry.number.span).text;
        let is_stale = |value: &Piece<'_>| {
            ids::phase(value.text.trim_matches('*')).is_some_and(|(own, _)| own == *id)
        };
        let phase = state.stated_phase().filter(is_stale);
        // The text may have moved on without the frontmatter.
        let is_text_stale = phase.is_some() || state.stated_phase().is_none();
        let stated = |label| state.stated(label).filter(|_| is_text_stale);
        let focus = state.document.prose().find_map(|line| line.field("current focus"));
        let focus =
            focus.filter(|value| ids::after_word(*value).is_some_and(|rest| is_stale(&rest)));
        let plan_line = stated("current plan").or_else(|| stated("plan"));
        let replaced = if next.is_some() {
            vec![stated("status"), phase, plan_line, focus]
        } else {
            vec![stated("status")]
        };
        for value in replaced.into_iter().flatten() {
            self.note_remarks(value, done)?;
        }
        let Some(next) = next else {
            let mark = phase.and_then(|value| Some(value.suffix(value.text.rsplit_once("— ")?.1)));
            self.set_text(
                mark.filter(|mark| ["EXECUTING", "VERIFYING"].contains(&mark.text)),
                "COMPLETE",
            );
            self.set_text(stated("status"), &format!("Phase {} complete", number(done)));
            return self.set_field(&["status"], fields::Value::text("completed"));
        };
        let (number, title) = (number(next), &*next.entry.title);
        let (done, total) =
            next.folder.map_or((0, 0), |phase| (phase.count(Progress::Done), phase.total()));
        let (status, in_words) = match done {
            _ if total == 0 => ("planning", "Ready to plan"),
            0 => ("executing", "Ready to execute"),
            _ if done < total => ("executing", "In progress"),
            _ => ("verifying", "Phase complete — ready for verification"),
        };
        let of_all = phase.and_then(|value| {
            let total = ids::number(value)?.1.text.strip_prefix(" of ")?;
            Some(format!(" of {}", &total[..ids::phase(total)?.1]))
        });
        let name = if title.is_empty() { String::new() } else { format!(" ({title})") };
        self.set_text(phase, &format!("{number}{}{name}", of_all.unwrap_or_default()));
        self.set_text(stated("current phase name"), title);
        let plan = if done == 0 { "Not started".into() } else { format!("{done} of {total}") };
        self.set_text(plan_line, &plan);
        self.set_text(stated("status"), in_words);
        self.set_text(focus, format!("Phase {number} — {title}").trim_end_matches([' ', '—']));
        let is_plain = number.bytes().all(|byte| byte.is_ascii_digit());
        let number = if is_plain {
            fields::Value::Literal(number.into())
        } else {
            fields::Value::text(number)
        };
        self.set_field(&["current_phase"], number)?;
        self.set_field(&["current_phase_name"], fields::Value::text(title))?;
        self.set_field(&["current_plan"], fields::Value::text(plan))?;
        self.set_field(&["status"], fields::Value::text(status))
    }

    fn note_remarks(&mut self, value: Piece<'_>, phase: &Member<'_>) -> Result<(), Withheld> {
        let name = words(&format!(
            "{} {}",
            phase.entry.title,
            phase.folder.map_or("", |folder| &folder.slug)
        ));
        let is_known = |word: &String| {
            name.contains(word)
                || word.starts_with(char::is_numeric)
                || wording::is_in(OWN_WORDS, word)
        };
        let next = self.state.document.lines().find(|line| line.start > value.end());
        let goes_on =
            next.is_some_and(|line| matches!(line.role, Role::Wrapped) && line.fields().is_empty());
        if goes_on || (value.text.len() > MAX_REMARK && !words(value.text).iter().all(is_known)) {
            let line = self.state.document.line_at(value.start);
            return Err(format!(
                "line {line} holds notes that would be lost; move them, or move the position on by hand"
            ));
        }
        self.replaces_remarks |= !words(value.text).iter().all(is_known);
        Ok(())
    }

    pub fn set_counters(&mut self, right: Counters) -> Result<(), Withheld> {
        for (key, value) in right.entries().into_iter().chain([("percent", right.percent())]) {
            if self.state.counter(key) != Some(value) {
                self.set_field(&["progress", key], fields::Value::Literal(value.to_string()))?;
            }
        }
        if let Some((bar, number)) = self.state.progress_bar()
            && number.text.parse().ok() == self.state.counter("percent")
        {
            let width = bar.text.chars().count();
            let filled = (right.percent() * width + 50) / 100;
            self.set_text(Some(bar), &("█".repeat(filled) + &"░".repeat(width - filled)));
            self.set_text(Some(number), &right.percent().to_string());
        }
        Ok(())
    }

    fn set_text(&mut self, value: Option<Piece<'_>>, text: &str) {
        let changed = value.filter(|value| !value.text.is_empty() && value.text != text);
        self.splices.extend(changed.map(|value| Splice::replace(value.span(), text)));
    }

    /// A key that the file lacks is not added.
    pub fn set_field(&mut self, keys: &[&str], value: fields::Value) -> Result<(), Withheld> {
        let document = self.state.document;
        if let Some(entry) = document.fields().and_then(|fields| fields.nested(keys)) {
            self.splices.push(fields::replace(document.source(), entry, &value)?);
        }
        Ok(())
    }
}
