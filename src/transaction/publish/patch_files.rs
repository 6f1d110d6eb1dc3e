//! The commits as mail files for `git am`. Replaces its own earlier ones, and no others.

use std::fs;
use std::path::{Path, PathBuf};

use base64::Engine;

use crate::base::error::{Context, Result};
use crate::git::Repository;
use crate::transaction::Range;

const MARK: &str = "X-Made-By: git-medic";

/// Each undoes a `format.*` or `diff.*` setting that would give `git am` something else.
const PLAIN: [&str; 12] = [
    "--find-renames",
    "--no-textconv",
    "--no-cover-letter",
    "--no-attach",
    "--no-signoff",
    "--no-signature",
    "--no-base",
    "--no-relative",
    "--suffix=.patch",
    "--src-prefix=a/",
    "--dst-prefix=b/",
    "--unified=3",
];

pub fn write_patches(repository: &Repository, range: Range, folder: &Path) -> Result<Vec<PathBuf>> {
    // Git runs at the root, and the user's path starts at the current directory.
    let absolute = std::path::absolute(folder).cannot("resolve", folder)?;
    // An earlier series may have other names, and `git am` would be given both.
    for file in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_ours = |mail: Vec<u8>| {
            String::from_utf8_lossy(&mail)
                .lines()
                .take_while(|line| !line.is_empty())
                .any(|line| line == MARK)
        };
        if file.extension().is_some_and(|extension| extension == "patch")
            && fs::read(&file).is_ok_and(is_ours)
        {
            fs::remove_file(&file).cannot("remove", &file)?;
        }
    }
    let call = repository
        .git
        .call(&["format-patch", "--add-header", MARK])
        .args(PLAIN)
        .arg("--output-directory")
        .arg(&absolute);
    let listing = call.arg(format!("{}..{}", range.base, range.tip)).text()?;
    let files: Vec<_> = listing
        .lines()
        .filter_map(|line| Some(folder.join(Path::new(line).file_name()?)))
        .collect();
    for file in &files {
        if let Some(mail) = with_returns_protected(&fs::read(file).cannot("read", file)?) {
            fs::write(file, mail).cannot("write", file)?;
        }
    }
    Ok(files)
}

/// `git am` strips a carriage return from every line of a mail, unless the body is encoded.
fn with_returns_protected(mail: &[u8]) -> Option<String> {
    let (header, body) =
        mail.split_at(memchr::memmem::find(mail, b"\n\n").filter(|_| mail.contains(&b'\r'))?);
    let is_replaced =
        |line: &&str| ["MIME-Version:", "Content-"].iter().any(|name| line.starts_with(name));
    let mut encoded: String = String::from_utf8_lossy(header)
        .lines()
        .filter(|line| !is_replaced(line))
        .flat_map(|line| [line, "\n"])
        .collect();
    encoded += "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: base64\n\n";
    encoded.extend(
        body[2..].chunks(57).map(|chunk| base64::prelude::BASE64_STANDARD.encode(chunk) + "\n"),
    );
    Some(encoded)
}
