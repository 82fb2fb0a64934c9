//! The chart in `docs/performance.md`.

use std::fmt::Write;

use crate::codecs::COPY;
use crate::measure::{Row, US};

const WIDTH: usize = 720;
const LABEL_WIDTH: usize = 110;
const LONGEST_BAR: f64 = 480.0;
const LINE: usize = 20;

/// One group of bars for each row, scaled to its own longest.
pub fn draw<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let (mut body, mut y) = (String::new(), 4);
    for row in rows {
        y += LINE + 6;
        let title = row.title.trim_start_matches("pods: ");
        let _ = writeln!(
            body,
            r#"<text x="10" y="{y}" font-weight="bold">{title}, {} per Pod (less is better)</text>"#,
            row.unit
        );
        let longest = row.figures.iter().map(|figure| figure.1).fold(0.0, f64::max);
        for &(name, figure) in row.figures.iter().filter(|(name, _)| *name != COPY) {
            y += LINE;
            let (width, top) = (figure / longest * LONGEST_BAR, y - 13);
            let colour = if name == US { "#1f6feb" } else { "#9aa4ae" };
            let (label_at, digits) = (LABEL_WIDTH as f64 + width + 6.0, usize::from(figure < 1e3));
            let _ = writeln!(
                body,
                r#"<text x="20" y="{y}">{name}</text><rect x="{LABEL_WIDTH}" y="{top}" width="{width:.0}" height="16" fill="{colour}"/><text x="{label_at:.0}" y="{y}">{figure:.digits$}</text>"#
            );
        }
    }
    let height = y + LINE;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
