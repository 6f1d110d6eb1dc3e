//! SHA-256 digests, for file contents and for the ids derived from them.

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Digest(String);

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }

    /// Reads in pieces, so that the size does not matter.
    pub fn of_reader(mut reader: impl std::io::Read) -> std::io::Result<Self> {
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 20]);
        while let length @ 1.. = reader.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
        }
        Ok(Self(hex::encode(hasher.finalize())))
    }

    /// Hashes a sequence so that moving a boundary between parts changes the result.
    pub fn of_parts(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hex::encode(hasher.finalize()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn short(&self, digits: usize) -> String {
        self.0.chars().take(digits).collect()
    }
}
