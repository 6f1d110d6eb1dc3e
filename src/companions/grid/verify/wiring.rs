//! Whether each new file is imported and used, judged by matching text.

use regex::Regex;

use super::Work;
use super::sources::{
    Language, SCRIPTS, identifiers, is_test, language, loads_itself, may_import, uses,
};
use crate::base::path::RepoPath;
use crate::base::regex;
use crate::base::words::{list, quote};
use crate::companions::grid::rules::GRID_UNWIRED;
use crate::model::Location;
use crate::model::finding::Observations;
use crate::syntax::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Wiring {
    Orphaned,
    OnlyImported,
    Used,
}

/// Each language's way to import.
struct Imports {
    script: Regex,
    python: Regex,
    rust_items: Regex,
}

pub(super) fn judge(work: &Work<'_>, out: &mut Observations) {
    let imports = Imports {
        script: regex(
            r#"(?:\bimport\s+([^'"`;()]*?)\s*from|\b(?:const|let|var)\s+([^=;]*?)=\s*require\s*\(|\bfrom|\b(?:import|require|URL|Worker)\s*\(?|\bsrc=)\s*['"]([^'"\n]+)['"]"#,
        ),
        python: regex(r"(?m)^[ \t]*(?:from\s+([\w.]+)\s+)?import\s+(\([^)]*\)|[^\n#]+)"),
        rust_items: regex(
            r"\bpub(?:\([^)]*\))?\s+(?:async\s+|const\s+|unsafe\s+)*(?:fn|struct|enum|trait|const|static|type|mod)\s+(\w+)",
        ),
    };
    let mut others = Vec::new();
    for (path, source) in work
        .created
        .iter()
        .filter_map(|path| Some((*path, work.tree.document(path)?.source())))
        .filter(|(path, source)| !loads_itself(path, source))
    {
        let importers = || {
            work.tree
                .files()
                .filter(|(other, _)| *other != path && may_import(other) && !is_test(other))
                .filter_map(|(other, file)| Some((other, file.document()?.source())))
        };
        let wiring = match language(path) {
            None => continue,
            Some(Language::Other) => {
                others.push(path);
                continue;
            }
            _ if importers().any(|(other, text)| {
                language(other).is_none() && is_entry_in(path, other, text)
            }) =>
            {
                Wiring::Used
            }
            Some(Language::Rust) => imports.rust(
                path,
                source,
                &importers()
                    .filter(|(other, _)| other.has_extension("rs"))
                    .map(|(_, text)| text)
                    .collect::<Vec<_>>(),
            ),
            Some(Language::Python) => importers()
                .map(|(_, text)| imports.python(path, text))
                .max()
                .unwrap_or(Wiring::Orphaned),
            Some(Language::Script) => importers()
                .map(|(other, text)| imports.script(path, other, text))
                .max()
                .unwrap_or(Wiring::Orphaned),
        };
        let message = match wiring {
            Wiring::Used => continue,
            Wiring::OnlyImported => "it is imported, and never used",
            Wiring::Orphaned => "nothing imports it, tests aside",
        };
        out.add(&GRID_UNWIRED, work.fault(Location::file(path), message.into()));
    }
    if !others.is_empty() {
        out.skip(
            &GRID_UNWIRED,
            format!("imports are not read in the language of {}", list(others)),
        );
    }
    for (file, link) in work
        .plan
        .iter()
        .flat_map(|(file, plan)| plan.must_have("key_links").iter().map(move |link| (*file, link)))
    {
        match key_link(work, link) {
            Ok(None) => {}
            Ok(Some(message)) => out.add(&GRID_UNWIRED, work.fault(Location::file(file), message)),
            Err(reason) => out.skip(&GRID_UNWIRED, reason),
        }
    }
}

/// Whether a manifest or a page names the file.
fn is_entry_in(path: &RepoPath, other: &RepoPath, text: &str) -> bool {
    let dotted = format!("{}:", module(path).trim_start_matches("src/").replace('/', "."));
    path.below(&other.parent()).is_some_and(|name| text.contains(name))
        || (other.file_name() == "pyproject.toml" && text.contains(&dotted))
}

/// The path as an import spells it: no extension, and a folder for its index.
fn module(path: &RepoPath) -> &str {
    let (name, extension) = path.as_str().rsplit_once('.').unwrap_or_default();
    let name = if SCRIPTS.contains(&extension) || ["py", "rs"].contains(&extension) {
        name
    } else {
        path.as_str()
    };
    ["/index", "/mod"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name)
}

/// Whether `text` uses a name that `statement`, a part of it, binds. Binding none is importing for effect.
fn usage<'a>(text: &str, statement: &str, names: impl Iterator<Item = &'a str>) -> Wiring {
    let mut names = names.filter(|name| !["as", "type"].contains(name)).peekable();
    if names.peek().is_none() || names.any(|name| uses(text, name) > uses(statement, name)) {
        Wiring::Used
    } else {
        Wiring::OnlyImported
    }
}

impl Imports {
    fn script(&self, path: &RepoPath, importer: &RepoPath, text: &str) -> Wiring {
        let leads_here = |target: &str| match target.starts_with('.') {
            true => importer
                .parent()
                .resolve(target)
                .is_some_and(|target| module(&target) == module(path)),
            // An alias such as `@/lib/tax` stands for some folder.
            false => RepoPath::new(
                target
                    .split_once('/')
                    .filter(|(alias, _)| {
                        alias.is_empty() || alias.starts_with(['@', '~', '$', '#'])
                    })
                    .map_or(target, |(_, rest)| rest),
            )
            .is_ok_and(|rest| {
                target.contains('/')
                    && format!("/{}", module(path)).ends_with(&format!("/{}", module(&rest)))
            }),
        };
        let is_comment = |at: usize| {
            text[..at].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with("//"))
        };
        let own = self
            .script
            .captures_iter(text)
            .filter(|found| leads_here(&found[3]) && !is_comment(found.get_match().start()));
        own.map(|found| {
            usage(
                text,
                &found[0],
                found
                    .get(1)
                    .or(found.get(2))
                    .into_iter()
                    .flat_map(|names| identifiers(names.as_str())),
            )
        })
        .max()
        .unwrap_or(Wiring::Orphaned)
    }

    fn python(&self, path: &RepoPath, text: &str) -> Wiring {
        let own = format!(".{}", module(path).replace('/', "."));
        let leads_here = |name: &str| {
            name.contains(char::is_alphanumeric)
                && own.ends_with(&format!(".{}", name.trim_start_matches('.')))
        };
        let wirings = self.python.captures_iter(text).filter_map(|found| {
            let from = found.get(1).map_or("", |from| from.as_str());
            let items = found[2].trim_matches(['(', ')']).split(',').filter_map(|item| {
                Some((item.split_whitespace().next()?, item.split_whitespace().last()?))
            });
            let bound: Vec<_> = items
                .filter(|(name, _)| {
                    leads_here(from) || leads_here(&format!("{}.{name}", from.trim_matches('.')))
                })
                .map(|(_, bound)| bound)
                .collect();
            // A module that only imports passes its names on.
            let passes_on = !text.contains("def ") && !text.contains('(');
            (!bound.is_empty()).then(|| {
                if passes_on {
                    Wiring::Used
                } else {
                    usage(
                        text,
                        &found[0],
                        bound.into_iter().filter_map(|bound| identifiers(bound).last()),
                    )
                }
            })
        });
        wirings.max().unwrap_or(Wiring::Orphaned)
    }

    fn rust(&self, path: &RepoPath, source: &str, others: &[&str]) -> Wiring {
        let name = module(path).rsplit('/').next().unwrap_or_default();
        let has = |needle: String| others.iter().any(|text| text.contains(&needle));
        let mut items = self.rust_items.captures_iter(source).peekable();
        match () {
            () if !has(format!("mod {name};")) && !has(format!("{}\"", path.file_name())) => {
                Wiring::Orphaned
            }
            () if has(format!("pub mod {name};"))
                || has(format!("{name}::"))
                || items.peek().is_none() =>
            {
                Wiring::Used
            }
            () if items.any(|item| {
                others
                    .iter()
                    .any(|text| uses(&text.replace(&format!("mod {name};"), ""), &item[1]) > 0)
            }) =>
            {
                Wiring::Used
            }
            () => Wiring::OnlyImported,
        }
    }
}

/// What is wrong with a link that the plan requires, or why that cannot be known.
fn key_link(work: &Work<'_>, link: &Node) -> Result<Option<String>, String> {
    let (from, to) =
        link.text_at("from").zip(link.text_at("to")).ok_or("a key link of the plan is prose")?;
    let source = |name: &str| Some(work.tree.document(&RepoPath::new(name).ok()?)?.source());
    let holds = match link.text_at("pattern") {
        Some(pattern) => {
            let pattern = Regex::new(pattern)
                .map_err(|_| format!("the plan's pattern {} cannot be used", quote(pattern)))?;
            [from, to].into_iter().filter_map(source).any(|text| pattern.is_match(text))
        }
        None => source(from).is_some_and(|text| {
            text.contains(RepoPath::new(to).as_ref().map_or(to, |path| path.file_stem()))
        }),
    };
    Ok((!holds).then(|| format!("the plan's link from {from} to {to} does not hold")))
}
