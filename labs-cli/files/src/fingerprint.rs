//! A short name for some bytes, which changes whenever they do.

use sha2::{Digest, Sha256};

/// The length of a fingerprint that people see. It tells one version of a file from the next.
const SHORT: usize = 8;

/// The fingerprint of a list. Where one piece ends and the next begins counts too.
pub fn of(pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for piece in pieces {
        hasher.update((piece.as_ref().len() as u64).to_le_bytes());
        hasher.update(piece);
    }
    let digest = hasher.finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn short(pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> String {
    of(pieces)[..SHORT].into()
}
