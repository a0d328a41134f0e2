//! The drawing as a file: SVG, or DOT for Graphviz.

use super::{CARD, Drawing, caption, edges, summary};
use crate::Measure;
use matgraph_graph::Loaded;
use quick_xml::escape::escape;
use std::collections::HashMap;

const STYLE: &str = "\
svg { background: #16181d; font: 10px system-ui, sans-serif }
path { fill: none; stroke: #5b6372; stroke-width: 1.5 }
rect { fill: #23262e; stroke: #3a3f4b }
text { fill: #9aa3b2 }
.name { fill: #e8eaee; font-size: 13px; font-weight: 600 }
.output rect { stroke: #f0a35e }";

/// The name, the caption, the range and the cost of each vertex.
fn labels(loaded: &Loaded, measures: &[Measure]) -> Vec<[String; 4]> {
    let mut by_name = HashMap::new();
    for measure in measures {
        // The first field of a record stands for it.
        let name = measure.name.split('.').next().unwrap_or_default();
        by_name.entry((name, measure.is_output)).or_insert(measure);
    }
    let label = |vertex: &matgraph_graph::Vertex| {
        let measure = by_name.get(&(vertex.name.as_str(), vertex.is_output));
        let [range, cost] = measure.map(|measure| summary(measure)).unwrap_or_default();
        [vertex.name.clone(), caption(loaded, vertex), range, cost]
    };
    loaded.outline.iter().map(label).collect()
}

/// The graph as the preview lays it out, with the range and the cost of each node.
pub fn svg(loaded: &Loaded, measures: &[Measure]) -> String {
    let Drawing { size: [width, height], cards, wires, .. } = Drawing::new(loaded);
    let title = loaded.program.name.replace(char::is_control, " ");
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\">\n<title>{}</title>\n<style>\n{STYLE}\n</style>\n",
        escape(title)
    );
    text.extend(wires.iter().map(|wire| format!("<path d=\"{}\"/>\n", wire.path)));
    for (card, [name, caption, range, cost]) in cards.iter().zip(labels(loaded, measures)) {
        let ([x, y], [width, height]) = (card.at, CARD);
        text += &format!(
            "<g class=\"{}\" transform=\"translate({x} {y})\"><title>{}</title>\
             <rect width=\"{width}\" height=\"{height}\" rx=\"8\"/>\
             <text class=\"name\" x=\"8\" y=\"34\">{}</text>",
            if card.is_output { "output" } else { "node" },
            escape(&name),
            escape(shorten(&name, 11)),
        );
        for (line, y) in [caption, range, cost].iter().zip([58, 78, 98]) {
            text += &format!("<text x=\"8\" y=\"{y}\">{}</text>", escape(shorten(line, 18)));
        }
        text += "</g>\n";
    }
    text + "</svg>\n"
}

/// The same nodes, labels and edges, for Graphviz to lay out.
pub fn dot(loaded: &Loaded, measures: &[Measure]) -> String {
    let mut text = format!(
        "digraph {} {{\n  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n",
        quote(&loaded.program.name)
    );
    for (index, label) in labels(loaded, measures).iter().enumerate() {
        let lines: Vec<_> = label.iter().filter(|line| !line.is_empty()).cloned().collect();
        let border = if loaded.outline[index].is_output { ", peripheries=2" } else { "" };
        text += &format!("  n{index} [label={}{border}];\n", quote(&lines.join("\n")));
    }
    text.extend(edges(&loaded.outline).iter().map(|(from, to)| format!("  n{from} -> n{to};\n")));
    text + "}\n"
}

fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!("\"{}\"", escaped.replace(char::is_control, " "))
}

fn shorten(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
