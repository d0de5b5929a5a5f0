//! Puts the students' pictures into the report.

use base64::prelude::{BASE64_STANDARD, Engine};
use labs_document::Picture;
use labs_files::text::one_line;
use labs_files::{Files, fingerprint};
use maud::{Markup, html};

use crate::folder::FEEDBACK_FOLDER;

/// A browser is slow to open a page that holds more bytes of pictures than this.
const MOST_EMBEDDED: usize = 100 << 20;

#[derive(Default)]
pub(super) struct Gallery {
    embedded: usize,
    /// The pictures that the report only links to, by their paths in the folder of results.
    pub files: Files,
}

impl Gallery {
    pub fn show(&mut self, picture: &Picture) -> Markup {
        let (name, bytes) = (one_line(&picture.name), &picture.bytes);
        let fits = self.embedded + bytes.len() <= MOST_EMBEDDED;
        if let Some(kind) = picture.media_type().filter(|_| fits) {
            self.embedded += bytes.len();
            let source = format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
            return html! { figure { img src=(source) alt=(name); figcaption.quiet { (name) } } };
        }
        // Opened as a page of its own, an SVG could run a script.
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let extension = extension.replace("svg", "svg.txt");
        let path = format!(
            "{FEEDBACK_FOLDER}/picture-{}.{extension}",
            fingerprint::short([bytes])
        );
        self.files.insert(path.clone(), bytes.clone());
        html! { p { a href=(path) { "Open the picture " (name) } } }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_the_page_has_no_room_for_is_linked() {
        let picture = Picture {
            name: "<b>.GIF".into(),
            bytes: b"GIF89a\x01\0\x01\0\0\0".into(),
        };
        let mut gallery = Gallery {
            embedded: MOST_EMBEDDED - 12,
            ..Gallery::default()
        };
        let first = gallery.show(&picture).into_string();
        assert!(
            first.contains(r#"src="data:image/gif;base64,R0lGODlhAQABAAAA" alt="&lt;b&gt;.GIF""#)
        );
        let second = gallery.show(&picture).into_string();
        let (path, bytes) = gallery.files.pop_first().unwrap();
        assert!(second.contains(&format!("href=\"{path}\"")) && bytes == picture.bytes);
    }
}
