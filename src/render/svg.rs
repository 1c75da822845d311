//! An animated picture of one record. It has no script, so it plays wherever images do.
//!
//! A cell is `UNIT` wide, so that coordinates are whole numbers. No text of the record's own is drawn.

use std::io::{self, Write};

use super::scene::Scene;
use super::track::{Key, Point, Timeline, UNIT, centre};
use crate::board::{Cell, Grid};
use crate::format::record::Record;
use crate::model::Directions;

const STYLE: &str = include_str!("picture.css");
/// In pixels.
const MAX_BOARD: (f64, f64) = (840.0, 640.0);
const MAX_CELL: f64 = 56.0;
const MARGIN: f64 = 12.0;
const CAPTION_HEIGHT: f64 = 52.0;
const CAPTION_CHARACTER: f64 = 8.6;

/// Writes a picture that plays the record's plan over and over, or shows the puzzle and says why it
/// has none. The record is checked, and the caption tells of any fault.
pub fn write_svg(mut output: impl Write, record: &Record) -> io::Result<()> {
    let (scene, output) = (Scene::new(record), &mut output);
    let [verdict, detail] = [
        scene.verdict(),
        scene.fault().unwrap_or_else(|| scene.about()),
    ]
    .map(|text| escaped(&text));
    let (corner, size) = extent(&scene);
    let scale = (MAX_BOARD.0 / size.0)
        .min(MAX_BOARD.1 / size.1)
        .min(MAX_CELL / f64::from(UNIT));
    let caption_width = CAPTION_CHARACTER * verdict.len().max(detail.len() * 7 / 8) as f64;
    let width = ((scale * size.0).max(caption_width) + 2.0 * MARGIN).ceil();
    let height = (scale * size.1 + 2.0 * MARGIN + CAPTION_HEIGHT).ceil();
    let (left, top) = (
        (width - scale * size.0) / 2.0 - scale * corner.0,
        MARGIN - scale * corner.1,
    );

    write!(
        output,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#
    )?;
    writeln!(
        output,
        r#"viewBox="0 0 {width} {height}" role="img"><title>{verdict}</title>"#
    )?;
    writeln!(
        output,
        "<style>{}</style>",
        STYLE.split_whitespace().collect::<Vec<_>>().join(" ")
    )?;
    writeln!(
        output,
        r#"<rect class="paper" width="{width}" height="{height}" rx="8"/>"#
    )?;
    for (class, size, above, text) in [("ink", 15, 35.0, &verdict), ("faint", 13, 15.0, &detail)] {
        writeln!(
            output,
            r#"<text class="{class}" x="{}" y="{}" font-size="{size}">{text}</text>"#,
            width / 2.0,
            height - above
        )?;
    }
    writeln!(
        output,
        r#"<g transform="translate({left:.2} {top:.2}) scale({scale:.6})">"#
    )?;
    match scene.directions() {
        None => write_maze(output, record.puzzle.grid(), scale * f64::from(UNIT) >= 8.0)?,
        Some(directions) => write_lattice(output, &scene, directions)?,
    }
    scene
        .pieces()
        .try_for_each(|piece| write_goal(output, &scene, piece))?;
    let timeline = Timeline::new(&scene);
    scene
        .pieces()
        .try_for_each(|piece| write_piece(output, &scene, piece, &timeline))?;
    writeln!(output, "</g></svg>")
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

/// The top left corner and the size of all that is drawn.
fn extent(scene: &Scene<'_>) -> ((f64, f64), (f64, f64)) {
    let grid = scene.record.puzzle.grid();
    let mut cells = Vec::from_iter(
        scene
            .directions()
            .into_iter()
            .flat_map(|_| grid.free_cells()),
    );
    if cells.is_empty() {
        cells = vec![
            Cell::new(0, 0),
            Cell::new(
                grid.width().saturating_sub(1),
                grid.height().saturating_sub(1),
            ),
        ];
    }
    let span = |axis: fn(Point) -> i32| {
        let values = cells.iter().map(|&cell| axis(centre(scene, cell)));
        let (least, most) = (values.clone().min().unwrap_or(0), values.max().unwrap_or(0));
        (f64::from(least - UNIT / 2), f64::from(most - least + UNIT))
    };
    let ((left, width), (top, height)) = (span(|point| point.0), span(|point| point.1));
    ((left, top), (width, height))
}

fn write_maze(output: &mut impl Write, grid: &Grid, has_lines: bool) -> io::Result<()> {
    let (width, height, edge) = (grid.width(), grid.height(), -UNIT / 2);
    writeln!(
        output,
        r#"<g transform="translate({edge} {edge}) scale({UNIT})">"#
    )?;
    writeln!(
        output,
        r#"<rect class="floor" width="{width}" height="{height}"/>"#
    )?;
    if has_lines {
        write!(output, r#"<path class="line" stroke-width=".03" d=""#)?;
        (0..=width).try_for_each(|x| write!(output, "M{x} 0v{height}"))?;
        (0..=height).try_for_each(|y| write!(output, "M0 {y}h{width}"))?;
        writeln!(output, r#""/>"#)?;
    }
    if grid.has_arrows() {
        write!(
            output,
            r#"<path class="arrow" transform="translate(.5 .5) scale(.1)" d=""#
        )?;
        for (cell, arrow) in grid
            .free_cells()
            .filter_map(|cell| Some((cell, grid.arrow(cell)?)))
        {
            let ((dx, dy), x, y) = (arrow.offset(), 10 * cell.x, 10 * cell.y);
            // A chevron: from one wing to the tip, and on to the other.
            let [wing, tip, other] = [(-1, 2), (2, -2), (-2, -2)].map(|(along, across)| {
                format!("{} {}", along * dx - across * dy, along * dy + across * dx)
            });
            write!(output, "M{x} {y}m{wing}l{tip}l{other}")?;
        }
        writeln!(output, r#""/>"#)?;
    }
    write!(output, r#"<path class="wall" d=""#)?;
    for y in 0..height {
        let mut x = 0;
        for run in grid
            .drawn_row(y)
            .as_bytes()
            .chunk_by(|first, second| first == second)
        {
            if run[0] == b'#' {
                write!(output, "M{x} {y}h{0}v1h-{0}z", run.len())?;
            }
            x += run.len();
        }
    }
    writeln!(
        output,
        r#""/><rect class="frame" width="{width}" height="{height}"/></g>"#
    )
}

/// Holes, joined along the lines that pieces move on.
fn write_lattice(
    output: &mut impl Write,
    scene: &Scene<'_>,
    directions: Directions,
) -> io::Result<()> {
    let grid = scene.record.puzzle.grid();
    write!(output, r#"<path class="line" stroke-width="4" d=""#)?;
    for cell in grid.free_cells() {
        let neighbours = directions
            .offsets()
            .iter()
            .filter_map(|&offset| cell.offset(offset));
        for next in neighbours.filter(|&next| next > cell && grid.is_free(next)) {
            let [(x, y), (next_x, next_y)] = [cell, next].map(|cell| centre(scene, cell));
            write!(output, "M{x} {y}L{next_x} {next_y}")?;
        }
    }
    writeln!(output, r#""/>"#)?;
    let mut centres = grid.free_cells().map(|cell| centre(scene, cell));
    centres.try_for_each(|(x, y)| {
        writeln!(output, r#"<circle class="hole" cx="{x}" cy="{y}" r="11"/>"#)
    })
}

fn write_goal(output: &mut impl Write, scene: &Scene<'_>, piece: usize) -> io::Result<()> {
    let ((x, y), colour) = (centre(scene, scene.goals()[piece]), scene.colour(piece));
    write!(
        output,
        r#"<g transform="translate({x} {y})" fill="{colour}">"#
    )?;
    let (rounding, opacity) = if scene.directions().is_some() {
        (43, 1.0)
    } else {
        (12, 0.7)
    };
    if scene.directions().is_some() {
        write!(output, r#"<circle class="floor" r="43"/>"#)?;
    }
    write!(
        output,
        r#"<rect x="-43" y="-43" width="86" height="86" rx="{rounding}" fill-opacity=".12" "#
    )?;
    write!(
        output,
        r#"stroke="{colour}" stroke-width="4" stroke-opacity="{opacity}"/>"#
    )?;
    writeln!(
        output,
        r#"<text {}</text></g>"#,
        label(&scene.goal_label(piece))
    )
}

fn write_piece(
    output: &mut impl Write,
    scene: &Scene<'_>,
    piece: usize,
    timeline: &Timeline,
) -> io::Result<()> {
    let track = timeline.track(scene, piece);
    let Some(&Key { point: (x, y), .. }) = track.first() else {
        return Ok(());
    };
    write!(
        output,
        r#"<g transform="translate({x} {y})"><circle r="38" fill="{}"/>"#,
        scene.colour(piece)
    )?;
    write!(
        output,
        r##"<text fill="#fff" {}</text>"##,
        label(&scene.label(piece))
    )?;
    if track.iter().any(|key| key.point != (x, y)) {
        let (seconds, list) = (timeline.seconds(), |item: &dyn Fn(&Key) -> String| {
            track.iter().map(item).collect::<Vec<_>>().join(";")
        });
        let times = list(&|key| ((key.seconds / seconds * 1e6).round() / 1e6).to_string());
        let values = list(&|key| format!("{} {}", key.point.0, key.point.1));
        write!(
            output,
            r#"<animateTransform attributeName="transform" type="translate" dur="{seconds:.2}s" "#
        )?;
        write!(
            output,
            r#"repeatCount="indefinite" keyTimes="{times}" values="{values}"/>"#
        )?;
    }
    writeln!(output, "</g>")
}

/// The end of a `text` element's tag and its content, sized to fit a piece.
fn label(text: &str) -> String {
    let size = (108 / text.len().max(1)).min(44);
    format!(
        r#"y="{}" font-size="{size}">{}"#,
        size * 35 / 100,
        escaped(text)
    )
}
