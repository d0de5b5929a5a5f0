//! JSON with a checksum line, which shows whether the file was damaged or moved.

use labs_files::fingerprint;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) fn sealed(name: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("what is stored has only text for keys");
    format!("{}\n{json}", fingerprint::of([name, &json]))
}

/// What was sealed under `name`, unless a byte of it has changed.
pub(super) fn opened<T: DeserializeOwned>(name: &str, text: &str) -> Option<T> {
    let (seal, json) = text.split_once('\n')?;
    serde_json::from_str(json)
        .ok()
        .filter(|_| seal == fingerprint::of([name, json]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_is_cut_changed_or_moved_is_no_entry() {
        let text = sealed("ada", &[1.5, 6.0]);
        let open = |name, text: &str| opened::<Vec<f64>>(name, text);
        assert_eq!(open("ada", &text), Some(vec![1.5, 6.0]));
        assert_eq!(open("bo", &text), None);
        assert_eq!(open("ada", &text.replace("1.5", "9.5")), None);
        assert!((0..text.len()).all(|end| open("ada", &text[..end]).is_none()));
    }
}
