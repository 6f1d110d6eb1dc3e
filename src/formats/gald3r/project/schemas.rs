//! The schemas that the framework installs under `.gald3r_sys/schemas/`.
//!
//! An index's schema lists sections, not keys, so it is never used to validate frontmatter.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::built_in;
use crate::base::path::RepoPath;
use crate::formats::gald3r::Layout;
use crate::formats::gald3r::records::vocabulary;
use crate::model::snapshot::{File, Snapshot};
use crate::model::{Location, Readable};
use crate::syntax::Document;
use crate::syntax::fields::Value;
use crate::syntax::yaml::{self, YamlError};

pub struct Schemas {
    layout: Layout,
    /// What a task is held to where no registry is installed.
    pub built_in: Option<Schema>,
    pub registry: Readable<Vec<Registered>>,
    /// By field, then by lower-case alias.
    aliases: BTreeMap<String, BTreeMap<String, String>>,
    /// Schema and profile files that cannot be used, with the cause.
    pub broken: Vec<(Location, String)>,
}

pub struct Registered {
    pattern: GlobMatcher,
    pub id: String,
    pub version: u32,
    /// `None` if the schema is not about frontmatter, or cannot be read.
    pub schema: Option<Schema>,
    pub is_installed: bool,
}

pub struct Schema {
    /// In the schema's order.
    pub required: Vec<(String, Field)>,
    pub optional: Vec<(String, Field)>,
    /// The fields that each version added.
    pub added: Vec<(u32, Vec<String>)>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "type")]
    pub kind: String,
    pub values: Vec<String>,
    pub min_length: usize,
    pub auto_populate: Option<String>,
    pub default: Option<serde_yaml::Value>,
}

#[derive(Deserialize)]
struct RegistryFile {
    schemas: Vec<RegistryEntry>,
}

#[derive(Deserialize)]
struct RegistryEntry {
    pattern: String,
    schema_id: String,
    current_version: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SchemaFile {
    required: serde_yaml::Value,
    optional: serde_yaml::Value,
    structure: Option<serde::de::IgnoredAny>,
    format: Option<String>,
    migration_notes: BTreeMap<String, Migration>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Migration {
    added: Vec<String>,
}

impl Field {
    pub fn default_value(&self) -> Option<Value> {
        match self.default.as_ref()? {
            serde_yaml::Value::String(text) => Some(Value::text(text)),
            serde_yaml::Value::Number(number) => Some(Value::Literal(number.to_string())),
            serde_yaml::Value::Bool(flag) => Some(Value::Literal(flag.to_string())),
            _ => None,
        }
    }

    /// A field with no list of values accepts any.
    pub fn accepts(&self, value: &str) -> bool {
        self.values.is_empty()
            || self.values.iter().any(|allowed| allowed.eq_ignore_ascii_case(value))
    }
}

impl Registered {
    pub fn stamp(&self) -> String {
        format!("{}-v{}", self.id, self.version)
    }
}

impl Schema {
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.required
            .iter()
            .chain(&self.optional)
            .find(|(name, _)| name == key)
            .map(|(_, field)| field)
    }
}

/// The trailing number of a stamp such as `task-file-v1`, `v1` or `1`.
pub fn version_in(stamp: &str) -> Option<u32> {
    let major = stamp.split('.').next()?;
    major[major.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok()
}

/// A file without a stamp predates schemas, and has version 0.
pub fn version_of(document: &Document) -> u32 {
    document.fields().and_then(|fields| version_in(fields.text("schema_version")?)).unwrap_or(0)
}

impl Schemas {
    pub fn read(layout: &Layout, snapshot: &Snapshot) -> Self {
        let mut reader = Reader { folder: layout.schemas(), snapshot, broken: Vec::new() };
        let path = reader.folder.join("_registry.yaml");
        let registry = match reader.file::<RegistryFile>(&path) {
            Some(file) => Ok(file
                .schemas
                .into_iter()
                .filter_map(|entry| reader.registered(&path, entry))
                .collect()),
            None if snapshot.exists(&path) => Err(format!("{path} cannot be read")),
            None => Err("no schema registry is installed".into()),
        };
        let built_in = (!snapshot.exists(&path)).then(built_in::task);
        let aliases = if built_in.is_some() { built_in::aliases() } else { reader.aliases() };
        for (path, error) in vocabulary::broken_profiles(layout, snapshot) {
            reader.fail(&path, error);
        }
        Self { layout: layout.clone(), built_in, registry, aliases, broken: reader.broken }
    }

    pub fn registered(&self, path: &RepoPath) -> Option<&Registered> {
        let (registry, Layout { folder, project, work }) =
            (self.registry.as_ref().ok()?, &self.layout);
        let find = |path: &RepoPath| {
            let inside = path.below(project)?;
            registry.iter().find(|registered| registered.pattern.is_match(inside))
        };
        // The patterns may be older than the layout.
        find(path)
            .or_else(|| find(&folder.child(path.below(work).filter(|_| work != folder)?).ok()?))
    }

    pub fn is_newer(&self, path: &RepoPath, document: &Document) -> bool {
        self.registered(path).is_some_and(|registered| version_of(document) > registered.version)
    }

    /// What `_fix_mappings.yaml` says that a value means.
    pub fn alias(&self, key: &str, value: &str) -> Option<&str> {
        self.aliases.get(key)?.get(&value.to_lowercase()).map(String::as_str)
    }
}

struct Reader<'a> {
    folder: RepoPath,
    snapshot: &'a Snapshot,
    broken: Vec<(Location, String)>,
}

impl Reader<'_> {
    fn fail(&mut self, path: &RepoPath, error: YamlError) {
        let line =
            self.snapshot.document(path).map_or(1, |document| document.line_at(error.offset));
        self.broken.push((Location::line(path, line), error.cause));
    }

    fn file<T: DeserializeOwned>(&mut self, path: &RepoPath) -> Option<T> {
        let outcome = match self.snapshot.file(path)? {
            File::Text(document) => yaml::read(document.source()),
            File::Opaque(why) => Err(YamlError::new(0, format!("it {why}"))),
        };
        outcome.map_err(|error| self.fail(path, error)).ok()
    }

    fn registered(&mut self, registry: &RepoPath, entry: RegistryEntry) -> Option<Registered> {
        let pattern = GlobBuilder::new(&entry.pattern).literal_separator(true).build();
        let described = pattern.map_err(|error| error.to_string()).and_then(|pattern| {
            let version = version_in(&entry.current_version)
                .ok_or(format!("`{}` is not a version", entry.current_version))?;
            let name = format!("{}.v{version}.schema.yaml", entry.schema_id.replace('-', "_"));
            Ok((pattern, version, self.folder.child(&name).map_err(|error| error.message())?))
        });
        let (pattern, version, path) =
            described.map_err(|cause| self.broken.push((Location::file(registry), cause))).ok()?;
        let schema = self.file(&path).and_then(|file| self.schema(&path, file));
        Some(Registered {
            pattern: pattern.compile_matcher(),
            id: entry.schema_id,
            version,
            schema,
            is_installed: self.snapshot.exists(&path),
        })
    }

    fn schema(&mut self, path: &RepoPath, file: SchemaFile) -> Option<Schema> {
        if file.structure.is_some()
            || file.format.as_deref() == Some("key_value_lines")
            || !file.required.is_mapping()
        {
            return None;
        }
        let mut fields = |section: &serde_yaml::Value| {
            let entries = section
                .as_mapping()
                .into_iter()
                .flatten()
                .filter_map(|(name, field)| Some((name.as_str()?, field)));
            // By way of text, where `1` and `true` can be read as the strings that a file would hold.
            let field = |(name, field): (&str, &serde_yaml::Value)| {
                let field = serde_yaml::to_string(field)
                    .and_then(|text| serde_yaml::from_str::<Option<Field>>(&text));
                field
                    .map(|field| (name.to_owned(), field.unwrap_or_default()))
                    .map_err(|error| format!("field `{name}`: {error}"))
            };
            entries
                .map(field)
                .collect::<Result<Vec<_>, _>>()
                .map_err(|cause| self.broken.push((Location::file(path), cause)))
                .ok()
        };
        let added = file
            .migration_notes
            .into_iter()
            .filter_map(|(version, note)| Some((version_in(&version)?, note.added)));
        Some(Schema {
            required: fields(&file.required)?,
            optional: fields(&file.optional)?,
            added: added.collect(),
        })
    }

    fn aliases(&mut self) -> BTreeMap<String, BTreeMap<String, String>> {
        let file: Option<BTreeMap<String, serde_yaml::Value>> =
            self.file(&self.folder.join("_fix_mappings.yaml"));
        let tables = file.into_iter().flatten().filter_map(|(key, table)| {
            let pairs = table.as_mapping()?.iter();
            let pairs = pairs.filter_map(|(alias, value)| {
                Some((alias.as_str()?.to_lowercase(), value.as_str()?.to_owned()))
            });
            Some((key, pairs.collect()))
        });
        tables.collect()
    }
}
