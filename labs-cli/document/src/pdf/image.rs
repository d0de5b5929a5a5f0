//! A picture, ready to go on a page.

use std::io::Cursor;

use krilla::geom::{Size, Transform};
use krilla::image::Image;
use krilla::surface::Surface;

use super::can_draw;
use crate::Picture;

/// A small file can hold a huge picture, and all but a JPEG must be unpacked to go into a PDF.
const MOST_PIXELS: usize = 50_000_000;

/// A picture is never drawn larger than a screen shows it.
const POINTS_PER_PIXEL: f32 = 0.75;

pub(super) struct Figure {
    image: Image,
    /// From 1 to 8, as in Exif. A phone stores a photo sideways, and says so there.
    orientation: u32,
    /// As it stands on the page, in points.
    pub width: f32,
    pub height: f32,
}

impl Figure {
    /// Fits `picture` into `width` by `height`, or says why it cannot be drawn.
    pub fn new(picture: &Picture, width: f32, height: f32) -> Result<Figure, &'static str> {
        const DAMAGED: &str = "it is damaged; save it again";
        let open = match picture.media_type() {
            Some("image/jpeg") => Image::from_jpeg,
            Some("image/png") => Image::from_png,
            Some("image/gif") => Image::from_gif,
            Some("image/webp") => Image::from_webp,
            _ => return Err("it is not a JPEG, PNG, GIF or WebP; save it as one of those"),
        };
        let size = imagesize::blob_size(&picture.bytes).map_err(|_| DAMAGED)?;
        if picture.media_type() != Some("image/jpeg")
            && size.width.saturating_mul(size.height) > MOST_PIXELS
        {
            return Err("it has over 50 million pixels; make it smaller");
        }
        let image = open(picture.bytes.clone().into(), false).map_err(|_| DAMAGED)?;

        let orientation = orientation(&picture.bytes).unwrap_or(1);
        let (mut across, mut down) = (size.width as f32, size.height as f32);
        if (5..=8).contains(&orientation) {
            (across, down) = (down, across);
        }
        let scale = POINTS_PER_PIXEL.min(width / across).min(height / down);
        let figure = Figure {
            image,
            orientation,
            width: scale * across,
            height: scale * down,
        };
        if across * down > 0.0 && can_draw(|surface| figure.draw(surface, 0.0, 0.0)) {
            Ok(figure)
        } else {
            Err(DAMAGED)
        }
    }

    pub fn draw(&self, surface: &mut Surface, left: f32, top: f32) {
        // Turns or mirrors a square of side 1 onto itself.
        let [a, b, c, d, e, f] = match self.orientation {
            2 => [-1.0, 0.0, 0.0, 1.0, 1.0, 0.0],
            3 => [-1.0, 0.0, 0.0, -1.0, 1.0, 1.0],
            4 => [1.0, 0.0, 0.0, -1.0, 0.0, 1.0],
            5 => [0.0, 1.0, 1.0, 0.0, 0.0, 0.0],
            6 => [0.0, 1.0, -1.0, 0.0, 1.0, 0.0],
            7 => [0.0, -1.0, -1.0, 0.0, 1.0, 1.0],
            8 => [0.0, -1.0, 1.0, 0.0, 0.0, 1.0],
            _ => [1.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        };
        let place = Transform::from_row(self.width, 0.0, 0.0, self.height, left, top);
        surface.push_transform(&place);
        surface.push_transform(&Transform::from_row(a, b, c, d, e, f));
        let square = Size::from_wh(1.0, 1.0).expect("1 is a length");
        surface.draw_image(self.image.clone(), square);
        surface.pop();
        surface.pop();
    }
}

fn orientation(bytes: &[u8]) -> Option<u32> {
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(bytes));
    let exif = exif.ok()?;
    let field = exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?;
    field.value.get_uint(0)
}
