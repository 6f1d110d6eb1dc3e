//! What kind of source a path is, by its name alone.

use crate::base::path::RepoPath;

pub const SCRIPTS: [&str; 11] =
    ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro"];
const OTHER_CODE: [&str; 16] = [
    "go", "java", "kt", "swift", "c", "h", "cc", "cpp", "hpp", "cs", "rb", "php", "ex", "scala",
    "dart", "lua",
];
const TEST_FOLDERS: [&str; 6] = ["test", "tests", "__tests__", "spec", "e2e", "__mocks__"];
const ENTRY_FOLDERS: [&str; 9] =
    ["pages", "routes", "bin", "scripts", "examples", "benches", "migrations", "public", "docs"];
const ENTRY_STEMS: [&str; 11] = [
    "main", "lib", "build", "cli", "setup", "manage", "conftest", "__init__", "__main__", "wsgi",
    "asgi",
];
const ROUTE_STEMS: [&str; 6] = ["page", "route", "layout", "loading", "error", "not-found"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Script,
    Python,
    Rust,
    Other,
}

/// `None` for what is not code.
pub fn language(path: &RepoPath) -> Option<Language> {
    let languages = [
        (Language::Script, &SCRIPTS[..]),
        (Language::Python, &["py"]),
        (Language::Rust, &["rs"]),
        (Language::Other, &OTHER_CODE),
    ];
    languages
        .into_iter()
        .find(|(_, extensions)| extensions.iter().any(|extension| path.has_extension(extension)))
        .map(|(language, _)| language)
}

pub fn may_import(path: &RepoPath) -> bool {
    let is_manifest = ["package.json", "pyproject.toml", "Cargo.toml"].contains(&path.file_name());
    (language(path).is_some()
        || is_manifest
        || path.has_extension("html")
        || path.has_extension("mdx"))
        && !lies_in(path, &["node_modules"])
}

fn lies_in(path: &RepoPath, folders: &[&str]) -> bool {
    path.ancestors().any(|folder| folders.contains(&folder.file_name()))
}

pub fn is_test(path: &RepoPath) -> bool {
    let stem = path.file_stem();
    lies_in(path, &TEST_FOLDERS)
        || stem.starts_with("test_")
        || stem == "tests"
        || [".test", ".spec", "_test", "_spec", "Test"].iter().any(|end| stem.ends_with(end))
}

/// Whether something other than an import loads it: a route, an entry point, a test or a config.
pub fn loads_itself(path: &RepoPath, source: &str) -> bool {
    let stem = path.file_stem();
    is_test(path)
        || lies_in(path, &ENTRY_FOLDERS)
        || ENTRY_STEMS.contains(&stem)
        || (ROUTE_STEMS.contains(&stem) && lies_in(path, &["app"]))
        || (["index", "app", "server", "middleware"].contains(&stem)
            && ["", "src"].contains(&path.parent().as_str()))
        || stem.starts_with(['.', '+'])
        || [".config", ".d", ".stories", "content/config"]
            .iter()
            .any(|end| path.as_str().rsplit_once('.').is_some_and(|(name, _)| name.ends_with(end)))
        || source.starts_with("#!")
        || source.contains("__name__ ==")
}

/// How often `word` stands in `text` as a whole identifier.
pub fn uses(text: &str, word: &str) -> usize {
    identifiers(text).filter(|other| *other == word).count()
}

pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty())
}
