//! On a terminal, asks what the references mean that hold a renumbering back.

use std::io::{self, IsTerminal};

use super::args::Format;
use super::{App, console};
use crate::base::error::Result;
use crate::base::words::{count, inert};
use crate::engine::Request;
use crate::model::renumbering::{Answer, Question};

/// Adds the user's answers to the request.
pub fn settle(app: &App<'_>, request: &mut Request<'_>) -> Result<()> {
    let is_watched = io::stdin().is_terminal() && io::stderr().is_terminal();
    if !is_watched || app.console.format != Format::Text || app.console.is_quiet() {
        return Ok(());
    }
    let questions = request.questions()?;
    if questions.is_empty() {
        return Ok(());
    }
    let references = count(questions.len(), "reference");
    let offer = format!("History does not show what {references} may mean. Say it now? [y/N] ");
    if !matches!(console::ask(&offer)?.as_deref(), Some("y" | "yes")) {
        return Ok(());
    }
    for Question { place, holders, text } in questions {
        let mut prompt = format!("\n{}: {}\n", inert(&place.to_string()), inert(&text));
        for (holder, n) in holders.iter().zip(1..) {
            prompt += &format!("  [{n}] {}\n", inert(holder.as_str()));
        }
        prompt += "Which does it mean? A number, [s]kip or [q]uit: ";
        loop {
            let Some(answer) = console::ask(&prompt)? else { return Ok(()) };
            if let Some(holder) =
                answer.parse().ok().and_then(|n: usize| holders.get(n.checked_sub(1)?))
            {
                request
                    .choices
                    .answers
                    .push(Answer { place: place.clone(), holder: holder.clone() });
                break;
            }
            if matches!(&*answer, "s" | "skip") {
                break;
            }
        }
    }
    Ok(())
}
