//! The node graph as cards and wires, from the top down. The page and the SVG share one layout.

mod place;
mod text;

pub use text::{dot, svg};

use crate::Measure;
use matgraph_graph::{Loaded, Vertex};
use serde::Serialize;

/// The width and height of a card.
const CARD: [f64; 2] = [112.0, 124.0];
const MARGIN: f64 = 16.0;

type Point = [f64; 2];

#[derive(Serialize)]
pub(crate) struct Drawing {
    size: Point,
    card_size: Point,
    cards: Vec<Card>,
    wires: Vec<Wire>,
}

#[derive(Serialize)]
struct Card {
    name: String,
    is_output: bool,
    caption: String,
    /// The top left corner.
    at: Point,
}

#[derive(Serialize)]
struct Wire {
    from: usize,
    to: usize,
    /// SVG path data.
    path: String,
}

impl Drawing {
    pub fn new(loaded: &Loaded) -> Self {
        let edges = edges(&loaded.outline);
        let place::Places { centers, bends } = place::place(loaded.outline.len(), &edges);
        let (low, high) = bounds(centers.iter().chain(bends.iter().flatten()));
        let corner = |point: Point| [0, 1].map(|axis| (point[axis] - low[axis] + MARGIN).round());
        let cards = loaded.outline.iter().zip(&centers).map(|(vertex, &center)| Card {
            name: vertex.name.clone(),
            is_output: vertex.is_output,
            caption: caption(loaded, vertex),
            at: corner(center),
        });
        let wires = edges.iter().zip(&bends).map(|(&(from, to), bends)| {
            // A wire runs straight down through the rows that it passes.
            let stops = [&centers[from]].into_iter().chain(bends).chain([&centers[to]]);
            Wire { from, to, path: path(stops.map(|&stop| corner(stop)).collect()) }
        });
        let size = [0, 1].map(|axis| (high[axis] - low[axis] + CARD[axis] + 2.0 * MARGIN).ceil());
        Self { size, card_size: CARD, cards: cards.collect(), wires: wires.collect() }
    }
}

fn edges(outline: &[Vertex]) -> Vec<(usize, usize)> {
    let vertices = outline.iter().enumerate();
    vertices.flat_map(|(to, vertex)| vertex.uses.iter().map(move |&from| (from, to))).collect()
}

fn bounds<'a>(points: impl Iterator<Item = &'a Point>) -> (Point, Point) {
    points.fold(([f64::MAX; 2], [f64::MIN; 2]), |(low, high), &[x, y]| {
        ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
    })
}

/// From the bottom of the first card-sized place to the top of the last.
fn path(corners: Vec<Point>) -> String {
    let [width, height] = CARD;
    let curves = corners.windows(2).map(|pair| {
        let [x0, y0, x1, y1] =
            [pair[0][0] + width / 2.0, pair[0][1] + height, pair[1][0] + width / 2.0, pair[1][1]];
        let middle = (y0 + y1) / 2.0;
        format!("{x0} {y0} C{x0} {middle} {x1} {middle} {x1} {y1}")
    });
    format!("M{}", curves.collect::<Vec<_>>().join(" L"))
}

/// The op of a vertex, and the parameters that it names.
fn caption(loaded: &Loaded, vertex: &Vertex) -> String {
    let params = vertex.params.iter().map(|&index| loaded.program.params[index].name.as_str());
    let op = vertex.op.as_deref().map(|op| match op {
        "+" => "add",
        "-" => "subtract",
        "*" => "multiply",
        "/" => "divide",
        "%" => "mod",
        "<" | "<=" | ">" | ">=" | "==" | "!=" => "compare",
        "&&" => "and",
        "||" => "or",
        name => name,
    });
    op.into_iter().chain(params).collect::<Vec<_>>().join(" · ")
}

/// A range and a cost, in few words.
pub(crate) fn summary(measure: &Measure) -> [String; 2] {
    let short = |x: f64| match x.abs() {
        1e5.. => format!("{x:.1e}"),
        100.0.. => format!("{x:.0}"),
        0.1.. => format!("{x:.2}"),
        0.001.. => format!("{x:.3}"),
        0.0 => "0".into(),
        _ => format!("{x:.0e}"),
    };
    let (range, work) = (measure.range, measure.work);
    let cost = match work.noise_evaluations {
        0 => format!("{} ops", work.arithmetic),
        noises => format!("{noises} noise, {} ops", work.arithmetic),
    };
    [format!("{} to {}", short(range.low), short(range.high)), cost]
}
