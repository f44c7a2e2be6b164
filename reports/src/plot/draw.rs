//! Lays a plot out and draws it with plotters. The only font is the embedded one.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Scale;
use super::chart::{GREY, INK, Mark, Pen, Plot, Point, Shape, Swatch};
use crate::words::one_line;

/// The font family that an SVG asks its viewer for, and the name under which the embedded font is registered.
const FAMILY: &str = "Roboto, Arial, Helvetica, sans-serif";
const GRID: Pen = Pen { colour: RGBColor(0xe6, 0xe6, 0xe6), width: 1, dashed: false };

// These sizes are in pixels of the SVG. A PNG has twice the resolution.
const MARGIN: i32 = 16;
const LINE: i32 = 20;
const TEXT: i32 = 15;
const TITLE: i32 = 20;
const SWATCH: i32 = 30;
const PNG_SCALE: i32 = 2;

type Pixel = (i32, i32);
type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

fn font(size: i32) -> FontDesc<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let registered = plotters::style::register_font(FAMILY, FontStyle::Normal, include_bytes!("Roboto-Latin.ttf"));
        assert!(registered.is_ok(), "the embedded font is valid");
    });
    (FAMILY, size).into_font()
}

/// The width of a text, with an eighth to spare in case the viewer substitutes a wider font.
fn text_width(text: &str, size: i32) -> i32 {
    font(size).box_size(&latin(text)).map_or(0, |(width, _)| width as i32 * 9 / 8)
}

/// Replaces the characters for which the embedded font has no glyph.
fn latin(text: &str) -> String {
    text.chars().map(|c| if c <= 'ÿ' || c == '…' { c } else { '?' }).collect()
}

/// Shortens a text to `room` pixels. The middle is cut out, since names differ most at their ends.
fn fitted(text: &str, size: i32, room: i32) -> String {
    let (width, chars): (_, Vec<char>) = (text_width(text, size), text.chars().collect());
    if width <= room {
        return text.to_owned();
    }
    let kept = (chars.len() * room.max(0) as usize / width as usize).saturating_sub(2);
    chars[..kept / 2].iter().chain(&['…']).chain(&chars[chars.len() - kept.div_ceil(2)..]).collect()
}

/// Where the parts of a plot go.
struct Layout {
    legend: Vec<Pixel>,
    left: i32,
    right: i32,
    top: i32,
    bottom: i32,
    height: i32,
}

impl Layout {
    fn of(plot: &Plot) -> Self {
        let (mut x, mut y) = (MARGIN, MARGIN + LINE * if plot.subtitle.is_empty() { 1 } else { 2 } + 12);
        let place = |(label, _): &(String, Swatch)| {
            let width = SWATCH + text_width(label, TEXT) + 12;
            if x > MARGIN && x + width > plot.width {
                (x, y) = (MARGIN, y + LINE);
            }
            x += width;
            (x - width, y)
        };
        let legend = plot.legend.iter().map(place).collect();
        let widest = plot.y.ticks.iter().map(|(_, text)| text_width(text, TEXT)).max().unwrap_or(0);
        let left = MARGIN + widest.min(plot.width * 2 / 5) + if plot.y.label.is_empty() { 8 } else { LINE + 8 };
        let rows = plot.y.ticks.len() as i32;
        let top = y + LINE;
        let bottom =
            top + if plot.y.scale == Scale::Rows { (rows * 15 + 30).max(100) } else { 260.min(plot.width * 2 / 5) };
        Self { legend, left, right: plot.width - 2 * MARGIN, top, bottom, height: bottom + 2 * LINE + MARGIN }
    }
}

impl Plot {
    pub fn to_svg(&self) -> String {
        let (layout, mut svg) = (Layout::of(self), String::new());
        let area = SVGBackend::with_string(&mut svg, (self.width as u32, layout.height as u32)).into_drawing_area();
        Canvas { area, scale: 1, plot: self, layout }.draw().expect("drawing into a string cannot fail");
        svg
    }

    pub fn to_png(&self) -> Vec<u8> {
        let layout = Layout::of(self);
        let (width, height) = ((self.width * PNG_SCALE) as u32, (layout.height * PNG_SCALE) as u32);
        let mut pixels = vec![0; (width * height * 3) as usize];
        let area = BitMapBackend::with_buffer(&mut pixels, (width, height)).into_drawing_area();
        Canvas { area, scale: PNG_SCALE, plot: self, layout }.draw().expect("drawing into memory cannot fail");

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(png::ColorType::Rgb);
        // Most rows of a plot repeat the one above. The filter makes those zeros, which is all that this level packs.
        encoder.set_compression(png::Compression::Fastest);
        encoder.set_filter(png::Filter::Up);
        let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&pixels));
        written.expect("the pixels are as many as the header says");
        file
    }
}

struct Canvas<'a, B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    scale: i32,
    plot: &'a Plot,
    layout: Layout,
}

impl<B: DrawingBackend> Canvas<'_, B> {
    fn draw(self) -> Drawn<B> {
        self.area.fill(&WHITE)?;
        self.heading()?;
        self.axes()?;
        for mark in &self.plot.marks {
            match mark {
                Mark::Line(points, pen) => self.line(points.iter().map(|&point| self.locate(point)), *pen)?,
                Mark::Dot(point, colour, shape) => self.dot(self.locate(*point), *colour, *shape)?,
                Mark::Bar(from, to, colour) => self.bar(self.locate(*from), self.locate(*to), *colour)?,
                Mark::Text(..) => {}
            }
        }
        self.labels()?;
        self.area.present()
    }

    fn heading(&self) -> Drawn<B> {
        let room = self.plot.width - 2 * MARGIN;
        self.text(&fitted(&self.plot.title, TITLE, room), (MARGIN, MARGIN + 6), TITLE, INK, HPos::Left)?;
        self.text(&fitted(&self.plot.subtitle, TEXT, room), (MARGIN, MARGIN + LINE + 8), TEXT, GREY, HPos::Left)?;
        for ((label, swatch), &(x, y)) in self.plot.legend.iter().zip(&self.layout.legend) {
            match *swatch {
                Swatch::Line(pen) => self.line([(x, y), (x + SWATCH - 6, y)], pen)?,
                Swatch::Dot(colour, shape) => self.dot((x + SWATCH - 12, y), colour, shape)?,
                Swatch::Fill(colour) => self.bar((x + SWATCH - 18, y - 6), (x + SWATCH - 6, y + 6), colour)?,
            }
            self.text(&fitted(label, TEXT, room - SWATCH), (x + SWATCH, y), TEXT, INK, HPos::Left)?;
        }
        Ok(())
    }

    fn axes(&self) -> Drawn<B> {
        let (Plot { x: across, y: up, .. }, Layout { left, right, top, bottom, .. }) = (self.plot, &self.layout);
        for (value, text) in &across.ticks {
            let x = self.locate((*value, up.range.start)).0;
            self.line([(x, *top), (x, *bottom)], GRID)?;
            let room = (right - left) / across.ticks.len() as i32 * 3 / 2;
            self.text(&fitted(text, TEXT, room), (x, bottom + 13), TEXT, GREY, HPos::Center)?;
        }
        for (value, text) in &up.ticks {
            let y = self.locate((across.range.start, *value)).1;
            if up.scale != Scale::Rows {
                self.line([(*left, y), (*right, y)], GRID)?;
            }
            let colour = if up.scale == Scale::Rows { INK } else { GREY };
            self.text(&fitted(text, TEXT, left - MARGIN - 8), (left - 6, y), TEXT, colour, HPos::Right)?;
        }
        self.line([(*left, *top), (*left, *bottom), (*right, *bottom)], Pen::GUIDE)?;
        self.text(&across.label, ((left + right) / 2, bottom + LINE + 14), TEXT, INK, HPos::Center)?;
        let turned = font(TEXT * self.scale).transform(FontTransform::Rotate270).color(&INK);
        let style = turned.pos(Pos::new(HPos::Center, VPos::Center));
        self.area.draw_text(&up.label, &style, self.scaled((MARGIN + 4, (top + bottom) / 2)))
    }

    /// A label goes to the right of its point, or to the left if there is no room. If neither fits, it is left out.
    fn labels(&self) -> Drawn<B> {
        let mut taken: Vec<(i32, i32, i32)> = Vec::new();
        for mark in &self.plot.marks {
            let Mark::Text(point, text) = mark else { continue };
            let text = fitted(text, TEXT - 1, self.plot.width / 3);
            let ((x, y), width) = (self.locate(*point), text_width(&text, TEXT - 1));
            let is_free = |&(start, _): &(i32, HPos)| {
                let clear =
                    |&(from, to, at): &(i32, i32, i32)| start > to || start + width < from || (y - at).abs() > 12;
                start > self.layout.left && start + width < self.plot.width && taken.iter().all(clear)
            };
            if let Some((start, side)) = [(x + 8, HPos::Left), (x - 8 - width, HPos::Right)].into_iter().find(is_free) {
                taken.push((start, start + width, y));
                self.text(&text, (if start > x { x + 8 } else { x - 8 }, y), TEXT - 1, INK, side)?;
            }
        }
        Ok(())
    }

    fn locate(&self, (x, y): Point) -> Pixel {
        let Layout { left, right, top, bottom, .. } = self.layout;
        let along = |from: i32, to: i32, share: f64| from + (f64::from(to - from) * share).round() as i32;
        (along(left, right, self.plot.x.share(x)), along(bottom, top, self.plot.y.share(y)))
    }

    fn scaled(&self, (x, y): Pixel) -> Pixel {
        (x * self.scale, y * self.scale)
    }

    fn text(&self, text: &str, at: Pixel, size: i32, colour: RGBColor, side: HPos) -> Drawn<B> {
        let text = if self.scale == PNG_SCALE { latin(&one_line(text)) } else { one_line(text) };
        let style = font(size * self.scale).color(&colour).pos(Pos::new(side, VPos::Center));
        if text.is_empty() { Ok(()) } else { self.area.draw_text(&text, &style, self.scaled(at)) }
    }

    fn line(&self, points: impl IntoIterator<Item = Pixel>, pen: Pen) -> Drawn<B> {
        let mut points: Vec<_> = points.into_iter().map(|point| self.scaled(point)).collect();
        points.dedup();
        let style = pen.colour.stroke_width(pen.width * self.scale as u32);
        if pen.dashed {
            self.area.draw(&DashedPathElement::new(points, 9 * self.scale, 5 * self.scale, style))
        } else {
            self.area.draw(&PathElement::new(points, style))
        }
    }

    fn dot(&self, (x, y): Pixel, colour: RGBColor, shape: Shape) -> Drawn<B> {
        match shape {
            Shape::Circle => self.area.draw(&Circle::new(self.scaled((x, y)), 4 * self.scale, colour.filled())),
            Shape::Square => self.bar((x - 4, y - 4), (x + 4, y + 4), colour),
            Shape::Triangle => {
                self.area.draw(&TriangleMarker::new(self.scaled((x, y)), 6 * self.scale, colour.filled()))
            }
        }
    }

    /// A bar is made at least one pixel wide, so that a short one does not vanish.
    fn bar(&self, from: Pixel, to: Pixel, colour: RGBColor) -> Drawn<B> {
        let corners = [(from.0, from.1.min(to.1)), (to.0.max(from.0 + 1), from.1.max(to.1))];
        self.area.draw(&Rectangle::new(corners.map(|corner| self.scaled(corner)), colour.filled()))
    }
}
