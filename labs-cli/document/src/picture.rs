//! The pictures in a written answer.

use imagesize::ImageType;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};
use serde::{Deserialize, Serialize};

/// The limit on one picture, in bytes. A phone's photo is about a third of it.
pub const LARGEST_PICTURE: u64 = 10 << 20;

const EXTENSIONS: [&str; 12] = [
    "png", "jpg", "jpeg", "jfif", "gif", "webp", "svg", "heic", "heif", "avif", "bmp", "tiff",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// As the answer names it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// Its media type, if it is of a kind that every browser shows.
    pub fn media_type(&self) -> Option<&'static str> {
        match imagesize::image_type(&self.bytes) {
            Ok(ImageType::Png) => Some("image/png"),
            Ok(ImageType::Jpeg) => Some("image/jpeg"),
            Ok(ImageType::Gif) => Some("image/gif"),
            Ok(ImageType::Webp) => Some("image/webp"),
            _ => (self.name.to_lowercase().ends_with(".svg")).then_some("image/svg+xml"),
        }
    }
}

/// Tells whether `name` ends as a picture's does.
pub fn is_picture(name: &str) -> bool {
    let extension = name.rsplit_once('.').unwrap_or_default().1;
    EXTENSIONS.contains(&&*extension.to_lowercase())
}

/// The path or address of each picture that `answer` shows or links to, once each and written
/// with `/`. The answer is in `file`, which may define a reference like `[1]: proof.png` anywhere.
///
/// ```
/// let answer = "![Step 1](my%20proof.jpg), and then <img src='img\\two.png'>";
/// assert_eq!(labs_document::pictures_in(answer, answer), ["my proof.jpg", "img/two.png"]);
/// ```
pub fn pictures_in(answer: &str, file: &str) -> Vec<String> {
    let whole = Parser::new(file);
    let defined = |link: pulldown_cmark::BrokenLink| {
        let target = whole.reference_definitions().get(&link.reference)?;
        Some((target.dest.to_string().into(), "".into()))
    };
    let options = Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS;
    let events = Parser::new_with_broken_link_callback(answer, options, Some(defined));

    let (mut typed, mut is_fenced) = (Vec::new(), false);
    for event in TextMergeStream::new(events) {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => is_fenced = true,
            Event::End(TagEnd::CodeBlock) => is_fenced = false,
            Event::Start(Tag::Image { dest_url, .. }) => typed.push(dest_url.to_string()),
            Event::Start(Tag::Link { dest_url, .. })
                if is_picture(&dest_url) && !dest_url.contains("://") =>
            {
                typed.push(dest_url.to_string());
            }
            Event::Html(tags) | Event::InlineHtml(tags) => typed.extend(sources_in(&tags)),
            Event::Text(text) if !is_fenced => typed.extend(meant_in(&text)),
            _ => {}
        }
    }
    let mut paths = Vec::new();
    for path in typed {
        let path = percent_decode_str(path.trim()).decode_utf8_lossy();
        let path = path.trim_start_matches("file://").replace('\\', "/");
        if !paths.contains(&path) {
            paths.push(path);
        }
    }
    paths
}

/// The value of each `src` in some HTML.
fn sources_in(tags: &str) -> impl Iterator<Item = String> {
    tags.split("src=").skip(1).filter_map(|rest| {
        let value = match rest.chars().next()? {
            quote @ ('"' | '\'') => rest.split(quote).nth(1),
            _ => rest.split([' ', '>']).next(),
        };
        value.map(String::from)
    })
}

/// What was meant as a picture but is not Markdown, such as `![](my proof.jpg)` with its space.
fn meant_in(text: &str) -> impl Iterator<Item = String> {
    text.split("![").skip(1).filter_map(|rest| {
        let target = rest.split_once("](")?.1;
        let mut paths = target
            .match_indices([')', '"'])
            .map(|(end, _)| target[..end].trim());
        paths.find(|path| is_picture(path)).map(String::from)
    })
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("![a](a.png \"Title\") ![again](a.png)", &["a.png"])]
    #[case("![](my proof (2).JPG)", &["my proof (2).JPG"])]
    #[case("![](<my proof.jpg>)", &["my proof.jpg"])]
    #[case("Text\n\n    ![](indented.png)", &["indented.png"])]
    #[case("![[pasted.png]]", &["pasted.png"])]
    #[case("See [my photo](photo.jpeg) and [a page](https://a.org/b.png).", &["photo.jpeg"])]
    #[case("<img width=300\n src=\"a b.png\">", &["a b.png"])]
    #[case("![Proof][1]", &["elsewhere.png"])]
    #[case("`![](a.png)` and vec![0; n]\n```\n![](b.png)\n```", &[])]
    fn a_picture_is_found_however_it_was_typed(#[case] answer: &str, #[case] paths: &[&str]) {
        let file = format!("{answer}\n\n## Sources\n\n[1]: elsewhere.png\n");
        assert_eq!(super::pictures_in(answer, &file), paths);
    }
}
