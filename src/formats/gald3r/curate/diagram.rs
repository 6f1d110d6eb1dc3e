//! The subsystem diagram. In a file that exists, nothing but its first Mermaid block changes.

use std::collections::BTreeMap;

use crate::formats::gald3r::Layout;
use crate::formats::gald3r::project::subsystems::Subsystems;
use crate::model::edit::{Edit, Withheld};
use crate::model::snapshot::Snapshot;
use crate::syntax::markdown::mermaid_label;
use crate::syntax::{Role, Splice, Text};

pub fn edit(
    layout: &Layout,
    snapshot: &Snapshot,
    subsystems: &Subsystems,
) -> Result<Option<Edit>, Withheld> {
    if subsystems.specs.is_empty() {
        return Ok(None);
    }
    let (path, drawing) = (layout.path("subsystems/DEPENDENCY_GRAPH.md"), draw(layout, subsystems));
    let block = format!("```mermaid\n{drawing}```");
    let Some(old) = snapshot.document(&path) else {
        let text = format!(
            "# Subsystems\n\n`git medic curate` redraws this. An arrow leads to a dependency.\n\n{block}\n"
        );
        return Edit::create(snapshot, path, Text::plain(text)).map(Some);
    };
    let mut fences = old.lines().filter(|line| matches!(line.role, Role::Fence));
    let open = fences.find(|line| line.text.trim() == "```mermaid");
    let splice = match open.zip(fences.next()) {
        Some((open, close)) => Splice::replace(
            open.next..close.start,
            drawing.replace('\n', old.line_end_at(open.start)),
        ),
        None => Splice::append_block(old, &block),
    };
    Edit::splice(&path, old, vec![splice]).map(Some)
}

fn draw(layout: &Layout, subsystems: &Subsystems) -> String {
    let folder = layout.path("subsystems");
    let mut groups = BTreeMap::<_, String>::new();
    let mut edges = String::new();
    for (n, spec) in subsystems.specs.iter().enumerate() {
        let group = spec.path.parent().below(&folder).map(str::to_owned);
        let indent = if group.is_some() { "        " } else { "    " };
        *groups.entry(group).or_default() +=
            &format!("{indent}s{n}[\"{}\"]\n", mermaid_label(&spec.name));
        for name in spec.fields().map(|fields| fields.texts("dependencies")).unwrap_or_default() {
            let target = subsystems.spec_named(name).and_then(|target| {
                subsystems.specs.iter().position(|spec| spec.path == target.path)
            });
            edges.extend(target.map(|target| format!("    s{n} --> s{target}\n")));
        }
    }
    let nodes = groups.into_iter().enumerate().map(|(n, (group, nodes))| match group {
        Some(group) => {
            format!("    subgraph g{n}[\"{}\"]\n{nodes}    end\n", mermaid_label(&group))
        }
        None => nodes,
    });
    format!("flowchart LR\n{}{edges}", nodes.collect::<String>())
}
