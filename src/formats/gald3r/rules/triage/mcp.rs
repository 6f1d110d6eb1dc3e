//! L1-K: how many MCP servers are active, and how much they may do.

use std::collections::HashSet;

use crate::base::words::quote;
use crate::formats::gald3r::project::mcp::{Config, NONE, RECOMMENDED_SERVERS};
use crate::formats::gald3r::rules::{Context, Rule};
use crate::model::Location;
use crate::model::finding::{BlindSpot, Fault, RuleInfo, Severity, Subject};
use crate::rules::Outcome;

fn configs(Context { board, env }: &Context<'_>, out: &mut Outcome) -> Vec<Config> {
    let all = Config::all(&board.snapshot, &board.layout.project, env.surroundings);
    if all.is_empty() {
        out.skip(NONE);
    }
    all.into_iter().filter_map(|config| config.map_err(|reason| out.skip(reason)).ok()).collect()
}

fn parsed_configs(context: &Context<'_>, out: &mut Outcome) -> Vec<Config> {
    let mut configs = configs(context, out);
    for config in configs.extract_if(.., |config| config.servers.is_err()) {
        out.skip(format!("{} is malformed", config.name()));
        out.blind_spots.push(BlindSpot::Everywhere);
    }
    configs
}

fn fault(config: &Config, line: Option<usize>, message: String) -> Fault {
    match &config.path {
        Some(path) => Fault::new(Location { line, ..Location::file(path) }, message),
        None => Fault::new(Location::default(), format!("{}: {message}", config.name())),
    }
}

pub const MALFORMED_MCP_CONFIG: Rule = Rule {
    info: RuleInfo {
        name: "malformed-mcp-config",
        check: "L1-K",
        level: 1,
        severity: Severity::Error,
        summary: "The MCP config is not valid JSON",
        explanation: "The agent starts without any of its servers. The configs are .mcp.json, \
            .vscode/mcp.json, and .cursor/mcp.json or else ~/.cursor/mcp.json; the home folder counts \
            only when the worktree is examined. All but .mcp.json may have comments and trailing commas.",
        example: "{\"mcpServers\": {\"search\": {},}}",
        repair: None,
    },
    needs: &[],
    check: malformed_mcp_config,
};

fn malformed_mcp_config(context: &Context<'_>, out: &mut Outcome) {
    for config in configs(context, out) {
        if let Err((line, cause)) = &config.servers {
            out.add(fault(&config, *line, format!("cannot be used: {cause}")));
        }
    }
}

pub const MCP_COUNT: Rule = Rule {
    info: RuleInfo {
        name: "mcp-count",
        check: "L1-K",
        level: 1,
        severity: Severity::Warning,
        summary: "More than ten MCP servers are active",
        explanation: "Each server's tools take up the model's context and compete for its choice. \
            Servers with \"disabled\": true do not count.",
        example: ".mcp.json lists 14 servers",
        repair: None,
    },
    needs: &[],
    check: mcp_count,
};

fn mcp_count(context: &Context<'_>, out: &mut Outcome) {
    for config in parsed_configs(context, out) {
        let active = config.active().count();
        if active <= RECOMMENDED_SERVERS {
            continue;
        }
        let advice = if active > 2 * RECOMMENDED_SERVERS {
            "so many are likely to degrade the context"
        } else {
            "at most 10 are recommended"
        };
        out.add(fault(&config, None, format!("{active} servers are active; {advice}")));
    }
}

pub const MCP_ELEVATED: Rule = Rule {
    info: RuleInfo {
        name: "mcp-elevated",
        check: "L1-K",
        level: 1,
        severity: Severity::Note,
        summary: "An MCP server seems to have broad file or shell access",
        explanation: "This is the Agent Shield heuristic. It looks for words such as filesystem and \
            shell in a server's command and arguments, and for those and execute, bash or \
            python in its declared tools and description.\n\n\
            No server is started, and none of its environment, headers, arguments or URL \
            is ever printed.",
        example: "\"args\": [\"@modelcontextprotocol/server-filesystem\", \"/\"]",
        repair: None,
    },
    needs: &[],
    check: mcp_elevated,
};

fn mcp_elevated(context: &Context<'_>, out: &mut Outcome) {
    // Editors are often given the same server, and one finding says it.
    let mut seen = HashSet::new();
    for config in parsed_configs(context, out) {
        for server in config.elevated().filter(|server| seen.insert(server.name.clone())) {
            let word = server.evidence.unwrap_or_default();
            let message = format!(
                "server {} may have elevated access (a heuristic: its entry says `{word}`)",
                quote(&server.name)
            );
            out.add(
                fault(&config, None, message).about(Subject::named("server", server.name.clone())),
            );
        }
    }
}
