//! Drives the real binary and real git, with a fixed clock and identity and a scratch home.

#![cfg_attr(not(unix), allow(unused, reason = "some helpers serve only the tests that need Unix"))]
#![expect(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod accept;
mod adr;
mod agent_hook;
mod apply;
mod backlog;
mod boards;
mod cases;
mod changes;
#[cfg(unix)]
mod chaos;
mod code;
mod concise;
mod context;
mod curate;
mod diagnosis;
mod differential;
mod drift;
mod duplicates;
mod ecosystem;
mod faults;
mod formats;
mod gate;
mod grid;
mod gsd;
mod guide;
mod harden;
mod heals;
mod history;
mod hook_managers;
mod install;
mod instructions;
mod interface;
mod layers;
mod limits;
mod markdown;
mod merges;
mod messy_files;
mod moves;
mod neighbours;
mod next_id;
mod output;
#[cfg(unix)]
mod packaging;
mod proof;
mod proposals;
mod propose;
mod registry;
mod renumbering;
mod repositories;
mod review;
mod rows;
mod scope;
mod scope_restores;
mod settings;
mod simulation;
mod spans;
mod speckit;
mod stale;
mod status;
mod stored;
mod subfolders;
mod support;
mod surgery;
#[cfg(unix)]
mod terminal;
mod two_boards;
mod undo;
#[cfg(unix)]
mod undo_property;
mod upgrade;
mod verdict;
mod version_5;
mod ways_out;
