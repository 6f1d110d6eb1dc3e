//! L2-F and L2-F2: whether subsystems are described and grouped.

use crate::base::path::RepoPath;
use crate::base::words::{list, quote};
use crate::formats::gald3r::Board;
use crate::formats::gald3r::project::subsystems::Spec;
use crate::formats::gald3r::rules::triage::spec_stub;
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::finding::{Fault, Repair, RuleInfo, Severity};
use crate::model::proof::Proof;
use crate::rules::Outcome;
use crate::syntax::frontmatter::Fields;
use crate::syntax::yaml::Node;

const MAX_UNGROUPED: usize = 20;

fn specs<'a>(board: &'a Board, out: &mut Outcome) -> Vec<(&'a Spec, &'a Fields)> {
    let specs: Vec<_> =
        board.subsystems.specs.iter().filter_map(|spec| Some((spec, spec.fields()?))).collect();
    if specs.is_empty() {
        out.skip("there is no subsystem spec to read");
    }
    specs
}

fn product_systems(board: &Board) -> RepoPath {
    board.layout.wherever(&board.snapshot, "PRODUCT_SYSTEMS.md")
}

pub const SUBSYSTEM_WITHOUT_SPEC: Rule = Rule {
    info: RuleInfo {
        name: "subsystem-without-spec",
        check: "L2-F",
        level: 2,
        severity: Severity::Note,
        summary: "A row of the subsystem index has no spec file",
        explanation: "Agents are told to read a subsystem's spec before they change it. The fix \
            makes a stub. A subsystem that is described under its own heading needs none.",
        example: "| export | planned | — | — |",
        repair: Some(Repair {
            proof: Proof::Missing,
            subject: "Create stubs for subsystems without a spec",
        }),
    },
    needs: &[],
    check: subsystem_without_spec,
};

fn subsystem_without_spec(context @ Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let Some(registry) =
        out.need(&board.subsystems.registry).filter(|registry| registry.table().is_some())
    else {
        return;
    };
    // A row that names a file is `missing-subsystem-spec`.
    for entry in board.subsystems.without_spec(registry).filter(|entry| entry.spec_file.is_none()) {
        let fault = Fault::new(
            Location::line(&board.subsystems.path, entry.line),
            format!("subsystem {} has no spec file", quote(&entry.name)),
        );
        out.add(
            fault
                .about(crate::formats::gald3r::project::subsystems::subject(&entry.name))
                .fix(Proof::Missing, spec_stub(context, &entry.name, None)),
        );
    }
}

pub const SUBSYSTEM_WITHOUT_LOCATIONS: Rule = Rule {
    info: RuleInfo {
        name: "subsystem-without-locations",
        check: "L2-F",
        level: 2,
        severity: Severity::Note,
        summary: "A subsystem's spec does not say where its code is",
        explanation: "Agents use `locations` to tell which spec a file belongs to. It is a list, or \
            a map of lists.",
        example: "locations: []",
        repair: None,
    },
    needs: &[],
    check: subsystem_without_locations,
};

fn subsystem_without_locations(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    for (spec, fields) in specs(board, out) {
        let is_filled = match fields.get("locations") {
            Some(Node::Map(groups)) => groups.iter().any(|group| !group.value.texts().is_empty()),
            Some(Node::List(items)) => !items.is_empty(),
            other => other.is_some_and(|node| !node.is_blank()),
        };
        if !is_filled {
            out.add(
                Fault::new(
                    Location::line(&spec.path, 1),
                    format!("subsystem {} has no `locations`", quote(&spec.name)),
                )
                .about(spec.subject()),
            );
        }
    }
}

pub const SUBSYSTEM_SPRAWL: Rule = Rule {
    info: RuleInfo {
        name: "subsystem-sprawl",
        check: "L2-F2",
        level: 2,
        severity: Severity::Warning,
        summary: "There are over 20 subsystems and no groups",
        explanation: "A flat list of that length is hard for an agent to find its way in. \
            PRODUCT_SYSTEMS.md defines the groups that `parent_system` refers to.",
        example: "subsystems/ holds 24 specs, and there is no PRODUCT_SYSTEMS.md",
        repair: None,
    },
    needs: &[],
    check: subsystem_sprawl,
};

fn subsystem_sprawl(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let count = board.subsystems.specs.len();
    if count > MAX_UNGROUPED && !board.snapshot.exists(&product_systems(board)) {
        out.add(Fault::new(
            Location::file(&board.layout.path("subsystems")),
            format!("{count} subsystems, and no PRODUCT_SYSTEMS.md"),
        ));
    }
}

pub const UNGROUPED_SUBSYSTEMS: Rule = Rule {
    info: RuleInfo {
        name: "ungrouped-subsystems",
        check: "L2-F2",
        level: 2,
        severity: Severity::Note,
        summary: "Over a quarter of the subsystems have no parent_system",
        explanation: "`parent_system` puts a subsystem in one of the groups of PRODUCT_SYSTEMS.md.",
        example: "Two of four specs have no `parent_system:`",
        repair: None,
    },
    needs: &[],
    check: ungrouped_subsystems,
};

fn ungrouped_subsystems(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let specs = specs(board, out);
    let ungrouped: Vec<_> = specs
        .iter()
        .filter(|(_, fields)| !fields.has("parent_system"))
        .map(|(spec, _)| &spec.name)
        .collect();
    if ungrouped.len() * 4 > specs.len() {
        let message =
            format!("{} of {} are ungrouped: {}", ungrouped.len(), specs.len(), list(&ungrouped));
        out.add(Fault::new(Location::file(&board.layout.path("subsystems")), message));
    }
}

pub const STUB_PRODUCT_SYSTEMS: Rule = Rule {
    info: RuleInfo {
        name: "stub-product-systems",
        check: "L2-F2",
        level: 2,
        severity: Severity::Note,
        summary: "PRODUCT_SYSTEMS.md is still the generated stub",
        explanation: "It defines no groups until gald3r rebuilds it from the subsystems' tags.",
        example: "generated_by: stub",
        repair: None,
    },
    needs: &[],
    check: stub_product_systems,
};

fn stub_product_systems(Context { board, .. }: &Context<'_>, out: &mut Outcome) {
    let path = product_systems(board);
    let document = board.trusted(&path);
    if out.need(&document).and_then(|document| document.fields()?.text("generated_by"))
        == Some("stub")
    {
        out.add(Fault::new(Location::line(&path, 1), "it says `generated_by: stub`"));
    }
}
