//! Where a path in a text starts, and whether that is in this repository.
//!
//! After `cd ../other`, or in `other + "/specs"`, a path that looks like ours is someone else's.

use std::cell::OnceCell;
use std::sync::LazyLock;

use regex::Regex;

use super::wording;
use super::working_folder::{self, Folder};
use crate::base::path::RepoPath;
use crate::base::words::fold;

/// No path is longer, with what it is joined to.
const MAX_PATH: usize = 400;
/// The variables that stand for this repository's root, folded.
const ROOT_NAMES: &str = "root rootdir rootpath repo reporoot repodir gitroot projectroot projectdir \
    projectpath claudeprojectdir ciprojectdir githubworkspace workspacefolder workspaceroot pwd curdir";
/// The last words of the ways in which a program finds its own place, folded.
const OWN_PLACES: &str = "showtoplevel dirname bashsource scriptdir psscriptroot oldpwd here \
    basedir cwd getcwd file cargomanifestdir";
/// Each leaves an expression in the project that it was in.
const NEUTRAL_WORDS: &str = "parent parents resolve absolute";
/// What such a word may be a member of.
const OWN_OBJECTS: &str = "self this process os meta env path settings";
/// Before "repo", these name no other one.
const NO_NAMES: &str =
    "this the our your my a its same own current whole entire local git github project each every";
const JOINS: [&str; 6] = ["join(", "Join(", "joinpath(", "resolve(", "Combine(", "Path("];
/// A link starts at its file, whatever the text around it does.
const LINK_OPENINGS: [&str; 5] = ["](", "](<", "]: ", "href=\"", "src=\""];

pub struct Starts<'a> {
    source: &'a str,
    is_markdown: bool,
    changes: OnceCell<Vec<(usize, Folder)>>,
}

pub fn is_root_variable(name: &str) -> bool {
    wording::is_in(ROOT_NAMES, &fold(name))
}

pub fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

fn tail(text: &str) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(MAX_PATH))..]
}

/// Whether the line leaves a string open that this quote began.
fn is_open(line: &str, quote: char) -> bool {
    line.matches(quote).count() % 2 == 1
}

/// The part of a path that ends `text`, with forward slashes.
pub fn way_in(text: &str) -> String {
    if !text.ends_with(['/', '\\']) {
        return String::new();
    }
    let text = tail(text);
    let plain = text.rsplit(|c: char| !is_in_name(c) && !"/\\.:~$}%".contains(c)).next();
    let plain = plain.unwrap_or_default();
    let before = &text[..text.len() - plain.len()];
    let word = text
        .rsplit(|c: char| c.is_whitespace() || c == '|')
        .next()
        .and_then(|word| word.rsplit("](").next());
    let word = word.unwrap_or_default().trim_start_matches(['`', '"', '\'', '(', '[', '<', '*']);
    let is_address = word
        .rsplit(|c: char| !c.is_ascii() || "\"'`>),".contains(c))
        .next()
        .is_some_and(|end| end.contains("://"));
    // As in `café/specs/` or `$(OTHER)/specs/`, which do not start at the root.
    let starts_earlier = plain.starts_with(['/', '\\']) && !opens_path(before);
    let way = if starts_earlier || (is_address && !plain.contains("://")) { word } else { plain };
    way.replace("\\\\", "/").replace('\\', "/")
}

fn opens_path(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    line.chars().next_back().is_none_or(|last| match last {
        '`' | '"' | '\'' => is_open(line, last),
        _ => last.is_whitespace() || "([<|,=@!：，（“「".contains(last),
    })
}

impl<'a> Starts<'a> {
    pub fn new(file: &RepoPath, source: &'a str) -> Self {
        Self { source, is_markdown: file.has_extension("md"), changes: OnceCell::new() }
    }

    /// For the path that goes on at `at`.
    pub fn may_be_foreign(&self, at: usize) -> bool {
        let before = tail(&self.source[..at]);
        let head = before.trim_end_matches(|c: char| c.is_alphanumeric() || "-_./\\%".contains(c));
        let path = &before[head.len()..];
        if LINK_OPENINGS.iter().any(|opening| head.ends_with(opening)) {
            return false;
        }
        let is_relative = match base_of(head, path) {
            Some(base) if !is_this_repository(base) => return true,
            Some(base) => ["pwd", "cwd"].iter().any(|word| fold(base).ends_with(word)),
            None if head.ends_with('$') => path.starts_with("PWD/"),
            None => !path.starts_with(['/', '\\', '%']),
        };
        let sentence = &self.source[wording::sentence_around(self.source, at)];
        if is_relative && (names_other_repository(sentence) || names_owner(sentence)) {
            return true;
        }
        let changes =
            self.changes.get_or_init(|| working_folder::changes(self.source, self.is_markdown));
        match changes[..changes.partition_point(|(from, _)| *from <= at)].last() {
            Some((_, Folder::Outside)) => is_relative,
            Some((_, Folder::Below)) => is_relative && !path.starts_with(".."),
            _ => false,
        }
    }
}

/// As in "in the backend repo" or "from another project". A "user repository" may be a class.
fn names_other_repository(sentence: &str) -> bool {
    static NAMED: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let forms = [
            r"(?:other|another|sibling|upstream|separate) (?:repo|repository|project)\b",
            r"(?:in|from|of) <?https?://(?:github|gitlab)\b",
            r"(?:in|from|of) (?:the |our )?(NAME) repo(?:sitory)?(?:$|[^\w/-])",
            r"(?:the|our) (NAME) repo(?:$|[^\w/-])",
            r"(NAME) repo(?:sitory)?(?::|'s| has| holds| contains| keeps)",
        ];
        let forms = forms.join("|").replace(' ', r"\s+").replace("NAME", r"[\w`*/.-]+");
        Regex::new(&format!(r"(?i)\b(?:{forms})(root)?")).ok()
    });
    let mut found = NAMED.iter().flat_map(|pattern| pattern.captures_iter(sentence));
    found.any(|found| {
        let name = (1..=3).find_map(|n| found.get(n));
        found.get(4).is_none() && name.is_none_or(|name| !wording::is_in(NO_NAMES, name.as_str()))
    })
}

/// As in "in acme/backend". A folder of that form is taken for one too, unless its name is a usual one.
fn names_owner(sentence: &str) -> bool {
    const FOLDERS: &str = "src lib app apps packages crates internal pkg cmd sdk docs test tests \
        scripts specs backlog tasks phases";
    let is_name =
        |text: &str| text.starts_with(char::is_alphabetic) && text.chars().all(is_in_name);
    let words = Vec::from_iter(sentence.split_whitespace());
    words.windows(2).any(|pair| {
        let place = pair[1].trim_end_matches(['`', '.', ',', ':', ')']).trim_start_matches('`');
        pair[0].eq_ignore_ascii_case("in")
            && place.split_once('/').is_some_and(|(owner, name)| {
                is_name(owner) && is_name(name) && !wording::is_in(FOLDERS, owner)
            })
    })
}

/// The expression that `path` is joined to, if `head` ends with one.
fn base_of<'h>(head: &'h str, path: &str) -> Option<&'h str> {
    let line = head.rsplit(['\n', '\r']).next()?;
    let (last, has_slash) = (line.chars().next_back()?, path.starts_with(['/', '\\']));
    if !matches!(last, '"' | '\'' | '`') || !is_open(line, last) {
        return (has_slash && "\"')}".contains(last)).then_some(line);
    }
    // A string may have a prefix, as Python's `f` is.
    let code = head[..head.len() - 1].trim_end_matches(['f', 'r', '@', '$']);
    let is_wrapped = code.trim_end_matches([' ', '\t']).ends_with('\n');
    let code = code.trim_end();
    if let Some(earlier) = code.strip_suffix(',') {
        let start = JOINS.iter().filter_map(|call| Some(open_call(earlier, call)? + call.len()));
        return Some(&earlier[start.max()?..]).filter(|arguments| !arguments.starts_with('['));
    }
    if let Some(receiver) = JOINS.iter().find_map(|call| code.strip_suffix(call)?.strip_suffix('.'))
    {
        // These are modules, and no base.
        let name = receiver.rsplit(|c| !is_in_word(c)).next()?;
        return (!wording::is_in("path filepath posix", name)).then_some(receiver);
    }
    let goes_on = code.ends_with(" /") || (has_slash && code.ends_with('+'));
    if (is_wrapped && !goes_on) || code.ends_with("//") {
        return None;
    }
    let base = code.strip_suffix(['+', '/']).or_else(|| code.strip_suffix(" ."))?.trim_end();
    let is_bullet = code.ends_with('+') && (code[base.len()..].contains('\n') || base.is_empty());
    let is_sentence = base.trim_end_matches(['"', '\'']).ends_with(' ') || last == '`';
    (has_slash || !(is_sentence || is_bullet)).then_some(base)
}

/// Where the last such call begins that `code` leaves open.
fn open_call(code: &str, call: &str) -> Option<usize> {
    let is_unclosed =
        |at: &usize| code[*at..].matches('(').count() > code[*at..].matches(')').count();
    code.rmatch_indices(call).map(|(at, _)| at).find(is_unclosed)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// By its last word: `$(dirname "$0")/..` is, and `$ROOT/../repo` and `other.root` are not.
pub(super) fn is_this_repository(expression: &str) -> bool {
    let mut rest = expression;
    loop {
        let Some(end) = rest.rfind(|c: char| c.is_alphabetic()) else {
            return !expression.contains(['$', '~', '(']) && !expression.starts_with('/');
        };
        let before = rest[..end].trim_end_matches(is_in_word);
        let word = rest[before.len()..].split(|c| !is_in_word(c)).next().unwrap_or_default();
        if let Some(object) = before.strip_suffix('.') {
            if wording::is_in(NEUTRAL_WORDS, word) {
                rest = object;
                continue;
            }
            let object = object.rsplit(|c| !is_in_word(c)).next().unwrap_or_default();
            if !wording::is_in(OWN_OBJECTS, object) {
                return is_root_variable(&format!("{object}{word}"));
            }
        }
        // In quotes, only capitals name a variable of the environment.
        let is_literal = before.ends_with(['/', '\\'])
            || (before.ends_with(['"', '\'']) && word.contains(char::is_lowercase));
        return !is_literal && (is_root_variable(word) || wording::is_in(OWN_PLACES, &fold(word)));
    }
}
