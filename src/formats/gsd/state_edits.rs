//! Writes a new position and new counters into `STATE.md`, in the words of GSD's `phase complete`.

use super::current::Member;
use super::ids;
use super::phases::Progress;
use super::roadmap::Roadmap;
use super::state::{Counters, State};
use crate::model::ItemId;
use crate::model::edit::Withheld;
use crate::syntax::{Piece, Splice, fields};

pub struct StateEdits<'a> {
    pub state: &'a State<'a>,
    pub roadmap: &'a Roadmap,
    pub splices: Vec<Splice>,
}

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
        let (status, words) = match done {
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
        self.set_text(stated("current plan").or_else(|| stated("plan")), &plan);
        self.set_text(stated("status"), words);
        let focus = state.document.prose().find_map(|line| line.field("current focus"));
        let focus =
            focus.filter(|value| ids::after_word(*value).is_some_and(|rest| is_stale(&rest)));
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
