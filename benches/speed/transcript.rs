//! A Claude Code transcript of 100 MB: replies, edits, and reads whose results it holds twice.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::Result;
use crate::boards::words;

/// Returns its folder, where it is `talk.jsonl`.
pub fn write() -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("transcript");
    std::fs::create_dir_all(&folder)?;
    let (mut out, mut random, mut bytes) =
        (BufWriter::new(File::create(folder.join("talk.jsonl"))?), fastrand::Rng::with_seed(2), 0);
    for call in 0.. {
        let source =
            (0..random.usize(5..120)).map(|_| words(&mut random, 7)).collect::<Vec<_>>().join("\n");
        let (id, path) = (format!("t{call}"), format!("/r/src/file{call}.rs"));
        let usage = json!({"input_tokens": 4, "cache_creation_input_tokens": 90, "cache_read_input_tokens": 41000, "output_tokens": 7});
        let reply = |block| json!({"id": call, "model": "m", "content": [block], "usage": usage});
        let mut lines = Vec::from_iter(
            (call % 10 == 0)
                .then(|| ("user", json!({"content": words(&mut random, 30)}), json!(null))),
        );
        lines.extend([
("assistant", reply(json!({"type": "text", "text": words(&mut random, 60)})), json!(null)),
("assistant", reply(json!({"type": "tool_use", "id": id, "name": if call % 4 == 0 { "Edit" } else { "Read" }, "input": {"file_path": path}})), json!(null)),
("user", json!({"content": [{"type": "tool_result", "tool_use_id": id, "content": source}]}), json!({"file": {"content": source}})),
]);
        for (kind, message, result) in lines {
            let uuid = format!("{:032x}", random.u128(..));
            let line = json!({"type": kind, "uuid": uuid, "parentUuid": uuid, "sessionId": uuid, "cwd": "/r", "isSidechain": false, "timestamp": "2026-01-05T10:00:00.000Z", "message": message, "toolUseResult": result}).to_string();
            bytes += line.len() + 1;
            writeln!(out, "{line}")?;
        }
        if bytes >= 100_000_000 {
            break;
        }
    }
    out.flush()?;
    std::fs::write(
        folder.join("parse.py"),
        "import json\nfor line in open('talk.jsonl'): json.loads(line)\n",
    )?;
    Ok(folder)
}
