//! Where cards and wires go: Sugiyama's layered layout, by layout-rs.

use super::{CARD, Point};
use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::{Point as At, Position};
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;

/// The space between cards.
const GAP: [f64; 2] = [12.0, 36.0];
/// The width that a wire takes where it passes a row.
const LANE: f64 = 8.0;
/// The library's time grows faster than the square of the cards and the rows that wires pass.
const MOST_PLACES: usize = 400;
/// It also walks every path, and their number can double with each card.
const MOST_PATHS: u64 = 20_000;

pub(super) struct Places {
    pub centers: Vec<Point>,
    /// For each edge, where it passes the rows between its ends.
    pub bends: Vec<Vec<Point>>,
}

/// Places `count` cards. Each edge leads to a later card, and they are in the order of those.
pub(super) fn place(count: usize, edges: &[(usize, usize)]) -> Places {
    let mut rows = vec![0; count];
    edges.iter().for_each(|&(from, to)| rows[to] = rows[to].max(rows[from] + 1));
    let passes: usize = edges.iter().map(|&(from, to)| rows[to] - rows[from] - 1).sum();
    let mut paths = vec![1u64; count];
    edges.iter().for_each(|&(from, to)| paths[to] = paths[to].saturating_add(paths[from]));
    if count + passes > MOST_PLACES || paths.iter().any(|&paths| paths > MOST_PATHS) {
        return Places { centers: in_rows(&rows), bends: vec![Vec::new(); edges.len()] };
    }

    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let [size, gap] = [CARD, GAP].map(|[x, y]| At::new(x, y));
    let card = Element {
        pos: Position::new(At::zero(), size, At::zero(), gap),
        ..Element::create(ShapeKind::new_box(""), StyleAttr::simple(), graph.orientation(), size)
    };
    let cards: Vec<_> = (0..count).map(|_| graph.add_node(card.clone())).collect();
    for &(from, to) in edges {
        graph.add_edge(Arrow::simple(""), cards[from], cards[to]);
    }
    let mut bends = Bends(Vec::new());
    graph.do_it(false, false, false, &mut bends);
    let centers = cards.iter().map(|&card| graph.pos(card).center());
    let mut places = Places { centers: centers.map(|at| [at.x, at.y]).collect(), bends: bends.0 };
    close_up(&mut places);
    places
}

/// Centres each row and closes its gaps, in the same order. The library straightens wires at the
/// cost of width, and a wide drawing is too small to read once it fits its panel.
fn close_up(Places { centers, bends }: &mut Places) {
    let cards = centers.iter_mut().map(|at| (at, CARD[0] + GAP[0]));
    let mut items: Vec<_> = cards.chain(bends.iter_mut().flatten().map(|at| (at, LANE))).collect();
    items.sort_by(|(a, _), (b, _)| a[1].total_cmp(&b[1]));
    for row in items.chunk_by_mut(|(a, _), (b, _)| b[1] - a[1] < CARD[1] / 2.0) {
        row.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
        let mut left = -row.iter().map(|(_, width)| width).sum::<f64>() / 2.0;
        for (at, width) in row {
            at[0] = left + *width / 2.0;
            left += *width;
        }
    }
}

/// Each card in its row, from the left, whatever wires cross.
fn in_rows(rows: &[usize]) -> Vec<Point> {
    let mut filled = vec![0.0; rows.len()];
    let place = |&row: &usize| {
        filled[row] += 1.0;
        [filled[row] * (CARD[0] + GAP[0]), row as f64 * (CARD[1] + GAP[1])]
    };
    rows.iter().map(place).collect()
}

/// The library tells the course of an edge only by drawing it.
struct Bends(Vec<Vec<Point>>);

impl RenderBackend for Bends {
    fn draw_arrow(
        &mut self,
        path: &[(At, At)],
        _: bool,
        _: (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        let inner = path.iter().take(path.len().saturating_sub(1)).skip(1);
        self.0.push(inner.map(|(_, at)| [at.x, at.y]).collect());
    }

    fn draw_rect(&mut self, _: At, _: At, _: &StyleAttr, _: Option<String>, _: Option<ClipHandle>) {
    }
    fn draw_line(&mut self, _: At, _: At, _: &StyleAttr, _: Option<String>) {}
    fn draw_circle(&mut self, _: At, _: At, _: &StyleAttr, _: Option<String>) {}
    fn draw_text(&mut self, _: At, _: &str, _: &StyleAttr) {}
    fn create_clip(&mut self, _: At, _: At, _: usize) -> ClipHandle {
        0
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_ladder_with_countless_paths_is_placed() {
        let edges: Vec<_> = (2..130).flat_map(|to| [(to - 2, to), (to - 1, to)]).collect();
        let centers = super::place(130, &edges).centers;
        assert!(edges.iter().all(|&(from, to)| centers[from][1] < centers[to][1]));
    }
}
