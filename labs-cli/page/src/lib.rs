//! The shell of every HTML page: one file that works offline and loads nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);

/// What one page adds to the shell.
pub struct Page<'a> {
    pub title: &'a str,
    /// The rules that follow the shared stylesheet.
    pub style: &'static str,
    /// A module that runs once the body is there. A page without one can run no script at all.
    pub script: Option<&'static str>,
}

impl Page<'_> {
    /// The whole page, around `body`.
    pub fn around(&self, body: Markup) -> String {
        // Even if some text were ever to pass for markup, it could load nothing.
        let mut policy =
            String::from("default-src 'none'; style-src 'unsafe-inline'; img-src data:");
        if self.script.is_some() {
            policy += "; script-src 'unsafe-inline'";
        }
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(policy);
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) (PreEscaped(self.style)) }
                }
                body {
                    (body)
                    @if let Some(script) = self.script {
                        script type="module" { (PreEscaped(script)) }
                    }
                }
            }
        };
        page.into_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_stays_text_and_a_page_without_a_script_may_run_none() {
        let page = Page {
            title: "</title><script>",
            style: "",
            script: None,
        };
        let text = page.around(html! {});
        assert!(text.contains("<title>&lt;/title&gt;&lt;script&gt;</title>"));
        assert!(text.contains("default-src 'none'") && !text.contains("script-src"));
    }
}
