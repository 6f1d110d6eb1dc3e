//! Markdown is read as it renders: each way to write a document gives the plain one's findings.

use crate::support::Repo;

const TASKS: &str = "specs/001-dusk-switch/tasks.md";
const ROADMAP: &str = ".planning/ROADMAP.md";
const DAMAGED_TASKS: &str = "# Tasks\n\n## Phase 1: Build\n\n- [x] T001 Read the sensor\n\
    - [x] T001 Paint the door\n- [ ] T002 [US7] Close the relay (depends on T001, T009)\n";

type Style = (&'static str, fn(&str) -> String);

const STYLES: [Style; 8] = [
    ("escapes", |text| text.replace('[', "\\[").replace("- \\[", "* \\[")),
    ("no-break spaces", |text| text.replace("] ", "]\u{a0}").replace(": ", "\u{a0}: ")),
    ("wrapped lines", |text| text.replace("depends on ", "depends on\n      ")),
    ("ornaments", |text| text.replace("] T0", "] 🎯 T0").replace("### Phase", "### 🚧 Phase")),
    ("setext headings", |text| text.replace("## Phase 1: Build", "Phase 1: Build\n---")),
    ("no outer pipes", |text| {
        // A row that opened with `1.` would be a list item.
        let text = text.replace("| 1. ", "| 1 ").replace("| 2. ", "| 2 ").replace("| 3. ", "| 3 ");
        text.lines().map(|line| line.trim_matches('|').trim().to_owned() + "\n").collect()
    }),
    ("a fence on a list line", |text| {
        text.replacen("\n- [x]", "\n- ```sh\n  make\n  ```\n- [x]", 1) + "\n```\nmake all\n```\n"
    }),
    ("samples", |text| {
        format!(
            "{text}\nLike so:\n\n    - [ ] T002 Sample\n\n> ```\n> ### Phase 2: Sample\n> ```\n"
        )
    }),
];

fn damaged() -> [(Repo, &'static str); 2] {
    let (speckit, gsd) = (Repo::speckit(), Repo::gsd());
    speckit.write(TASKS, DAMAGED_TASKS);
    gsd.edit(ROADMAP, "on:** Phase 2", "on:** Phase 9");
    gsd.edit(ROADMAP, "1/2", "0/2");
    [(speckit, TASKS), (gsd, ROADMAP)]
}

#[test]
fn every_style_gives_the_same_findings() {
    for (repo, path) in damaged() {
        let (plain, expected) = (repo.read(path), repo.findings("check --level 2"));
        assert!(expected.len() >= 2, "{expected:?}");
        for (name, style) in STYLES {
            repo.write(path, style(&plain));
            assert_eq!(repo.findings("check --level 2"), expected, "{path} with {name}");
        }
    }
}

#[test]
fn a_file_name_in_another_case_is_read() {
    for ((repo, path), other) in damaged().into_iter().zip(["Tasks.md", "roadmap.md"]) {
        let expected = repo.findings("check --level 2");
        repo.rename(path, &format!("{}/{other}", path.rsplit_once('/').unwrap().0));
        assert_eq!(repo.findings("check --level 2"), expected);
    }
}

#[test]
fn every_form_of_link_to_an_old_number_is_found() {
    for link in
        ["[Log](007-night-log/spec.md)", "[Log][l]\n\n[l]: <./007-night-log/spec.md> \"Log\""]
    {
        let repo = Repo::speckit();
        repo.write("specs/README.md", format!("# Index\n\n{link}\n"));
        assert_eq!(repo.finding("stale-path")["path"], "specs/README.md", "{link}");
    }
}
