//! Random edits on both sides of a list. The generator knows what each side changed.

use fastrand::Rng;

use super::by_entry;
use crate::base::error::Result;
use crate::syntax::Text;

/// As git does for neighbouring changes, but for the whole text.
fn one_conflict([base, ours, theirs]: [&str; 3], size: usize) -> Result<String> {
    let [open, middle, divide, close] = ["<", "|", "=", ">"].map(|sign| sign.repeat(size));
    Ok(format!("{open}\n{ours}{middle}\n{base}{divide}\n{theirs}{close}\n"))
}

/// `None` for a conflict.
fn merged(versions: [&str; 3]) -> Option<String> {
    let texts = versions.map(|text| Text::decode(text.into()).unwrap());
    let merged = by_entry(texts, 7, false, &one_conflict).unwrap().unwrap();
    (!merged.has_conflicts).then(|| String::from_utf8(merged.bytes).unwrap())
}

#[test]
fn a_settled_merge_has_every_change_of_both_sides() {
    let mut settled = 0;
    for seed in 0..500 {
        let mut random = Rng::with_seed(seed);
        let base = Vec::from_iter((1..=6).map(|n| format!("- [ ] T00{n} Step {n}\n")));
        let mut sides = [base.clone(), base.clone()];
        for (side, lines) in sides.iter_mut().enumerate() {
            for edit in 0..random.usize(1..4) {
                let at = random.usize(..lines.len());
                match random.usize(..5) {
                    0 | 1 => lines[at] = lines[at].replace("[ ]", "[x]"),
                    2 => lines[at] = lines[at].replace('\n', &format!(" by {side}\n")),
                    3 => lines.insert(at, format!("- [ ] T{}{edit} New\n", side + 1)),
                    _ => drop(lines.remove(at)),
                }
            }
        }
        let [ours, theirs] = sides.each_ref().map(|lines| lines.concat());
        let Some(result) = merged([&base.concat(), &ours, &theirs]) else { continue };
        settled += 1;
        let id =
            |line: &str| line.split_once("] ").unwrap().1.split(' ').next().unwrap().to_owned();
        let find = |text: &str, wanted: &str| {
            text.lines().find(|line| id(line) == wanted).map(str::to_owned)
        };
        for wanted in [&base, &sides[0], &sides[1]].into_iter().flatten().map(|line| id(line)) {
            let [old, own, other, new] =
                [&base.concat(), &ours, &theirs, &result].map(|text| find(text, &wanted));
            let is_removed = old.is_some() && (own.is_none() || other.is_none());
            assert_eq!(new.is_none(), is_removed, "seed {seed}: {wanted}");
            for change in ["[x]", "by 0", "by 1"] {
                let has =
                    |line: &Option<String>| line.as_ref().is_some_and(|line| line.contains(change));
                assert_eq!(has(&new), has(&own) || has(&other), "seed {seed}: {wanted}");
            }
        }
    }
    assert!(settled > 300, "{settled}");
}

#[test]
fn rows_and_fields_are_merged_by_part_and_prose_is_left_alone() {
    let table =
        |row: &str| format!("| Phase | Plans | Status |\n|---|---|---|\n| 1. Lamp | {row} |\n");
    let rows = ["0/2 | Open", "1/2 | Open", "0/2 | Held"].map(table);
    assert_eq!(merged(rows.each_ref().map(String::as_str)), Some(table("1/2 | Held")));

    let task = |(status, day, labels): (&str, u8, &str)| {
        format!("---\nstatus: {status}\nupdated_date: '2026-02-0{day}'\nlabels:\n{labels}---\n")
    };
    let tasks =
        [("To Do", 1, "  - a\n"), ("Done", 3, "  - a\n  - b\n"), ("To Do", 2, "  - a\n  - c\n")]
            .map(task);
    assert_eq!(
        merged(tasks.each_ref().map(String::as_str)),
        Some(task(("Done", 3, "  - a\n  - b\n  - c\n")))
    );

    for versions in [
        ["- [ ] T1 Lamp\n", "- [x] T1 Lamp\n", "- [ ] T1 Horn\n- [ ] T2 Lamp\n"],
        [
            "|a|b|c|\n|-|-|-|\n|1|Lamp|Open|\n",
            "|a|b|c|\n|-|-|-|\n|1|Lamp|Done|\n",
            "|a|b|c|\n|-|-|-|\n|1|Horn|Open|\n",
        ],
        ["Words.\n", "Ours.\n", "Theirs.\n"],
        ["---\nstatus: a\n---\n", "---\nstatus: b\n---\n", "---\nstatus: c\n---\n"],
        ["## Now\n- [ ] T1 A\n", "## Done\n- [ ] T1 A\n", "## Now\n- [ ] T1 A\n- [ ] T2 B\n"],
        ["- [ ] T1 A\n- [ ] T2 B\n", "- [ ] T1 A\n", "- [ ] T1 A\n- [ ] T2 B\n  - [ ] T3 C\n"],
        [
            "```\n- [ ] T1\n- [ ] T2\n```\n",
            "```\n- [x] T1\n- [ ] T2\n```\n",
            "```\n- [ ] T1\n- [x] T2\n```\n",
        ],
    ] {
        assert_eq!(merged(versions), None, "{versions:?}");
    }
}

#[test]
fn the_same_subtask_under_two_new_parents_is_kept_twice() {
    let [ours, theirs] =
        ["T1 Lamp", "T2 Horn"].map(|task| format!("- [ ] {task}\n  - [ ] Test it\n"));
    assert_eq!(merged(["", &ours, &theirs]), Some(format!("{ours}{theirs}")));
}

#[test]
fn a_tick_finds_its_line_among_two_with_one_id() {
    let ours = "- [ ] T1 Horn\n- [ ] T1 Lamp\n";
    let versions = ["- [ ] T1 Lamp\n", ours, "- [x] T1 Lamp\n"];
    assert_eq!(merged(versions).as_deref(), Some("- [ ] T1 Horn\n- [x] T1 Lamp\n"));
}
