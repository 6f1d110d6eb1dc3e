//! Text for a terminal. Every character goes through [`inert`], so a board can never steer one.

use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::base::words::inert;
use crate::model::finding::Severity;

pub const WIDTH: usize = 100;

#[derive(Debug, Clone, Copy)]
pub enum Role {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Caution,
    Aside,
}

impl Role {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Caution => AnsiColor::Yellow.on_default(),
            Self::Aside => AnsiColor::Cyan.on_default(),
        }
    }
}

impl From<Severity> for Role {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Bad,
            Severity::Warning => Self::Caution,
            Severity::Note => Self::Aside,
        }
    }
}

pub struct Page {
    text: String,
    pub is_coloured: bool,
    pub is_on_terminal: bool,
    /// If not, a patch is shown as the names of its files.
    pub shows_diffs: bool,
}

impl Page {
    pub fn new(is_coloured: bool) -> Self {
        Self { text: String::new(), is_coloured, is_on_terminal: false, shows_diffs: true }
    }

    /// The number of lines that `write` would add.
    pub fn measure(write: impl FnOnce(&mut Self)) -> usize {
        let mut page = Self::new(false);
        write(&mut page);
        page.text.lines().count()
    }

    pub fn put(&mut self, role: Role, text: impl AsRef<str>) -> &mut Self {
        let style = if self.is_coloured { role.style() } else { Style::new() };
        self.text += &format!("{style}{}{style:#}", inert(text.as_ref()));
        self
    }

    pub fn end(&mut self) {
        self.text.push('\n');
    }

    /// Ends a line of a file that has CRLF, so that the diff still applies.
    pub fn end_with_return(&mut self) {
        self.text.push_str("\r\n");
    }

    pub fn line(&mut self, role: Role, text: impl AsRef<str>) {
        self.put(role, text).end();
    }

    /// Breaks only at spaces, so an id or a path stays whole.
    pub fn wrapped(&mut self, role: Role, first_indent: &str, indent: &str, text: &str) {
        for line in wrap(text, WIDTH, first_indent, indent) {
            self.line(role, line);
        }
    }

    /// Rows with their columns lined up.
    pub fn table(&mut self, indent: &str, rows: &[impl AsRef<[String]>]) {
        let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
        let width = |n: usize| {
            rows.iter().filter_map(|row| Some(row.get(n)?.chars().count().min(40))).max()
        };
        let widths: Vec<_> = (0..).map_while(width).collect();
        for row in rows {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            self.line(Role::Plain, format!("{indent}{}", cells.join("  ").trim_end()));
        }
    }

    /// One blank line, except at the top.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.end();
        }
    }

    pub fn into_string(self) -> String {
        self.text
    }
}

pub fn wrap(text: &str, width: usize, first_indent: &str, indent: &str) -> Vec<String> {
    let options = textwrap::Options::new(width)
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::wrap(&inert(text), options).into_iter().map(Into::into).collect()
}

/// At most `width` columns of the text, with an ellipsis for the rest.
pub fn clipped(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let (mut kept, mut used) = (String::new(), 1);
    for c in text.chars() {
        used += c.width().unwrap_or(0);
        if used > width {
            break;
        }
        kept.push(c);
    }
    if width > 0 { kept + "…" } else { kept }
}
