//! `cost`: the work of a sample and the range of each node, with a budget for CI.

use crate::console::{Console, pair, table};
use crate::options::{Image, Settings};
use crate::{Verdict, flags};
use anyhow::{Result, anyhow};
use matgraph::{Interval, NodeCost, View, Work};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Cost {
    /// The material
    file: PathBuf,
    /// Fail if a sample takes more lattice visits than this
    #[arg(long, value_name = "N", value_parser = flags::count(0..=u32::MAX))]
    budget: Option<u32>,
    #[command(flatten)]
    image: Image,
    #[command(flatten)]
    settings: Settings,
}

impl Cost {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let material = self.settings.load(&self.file, console)?;
        let view = self.image.view(&material, Image::DEFAULT_SIDE)?;
        let cost = material.cost(&view)?;
        let visits = cost.total.lattice_visits;
        let exceeded = self.budget.filter(|&budget| visits > budget.into());

        let report = json!({
            "ok": exceeded.is_none(), "budget": self.budget,
            "visible_octaves": visible_octaves(&cost),
            "frame": { "width": view.window.width, "height": view.window.height, "noise_evaluations": per_frame(&cost, &view) },
            "shader": with_work(cost.shader, json!({ "wgsl_bytes": cost.shader_bytes })),
            "nodes": cost.nodes.iter().map(node_json).collect::<Vec<_>>(),
        });
        console.result(&text(&cost, &view), with_work(cost.total, report))?;
        if let Some(budget) = exceeded {
            console.error(&anyhow!(
                "a sample takes {visits} lattice visits, and the budget is {budget}"
            ));
        }
        Ok(Verdict::of(exceeded.is_none()))
    }
}

fn visible_octaves(cost: &matgraph::Cost) -> f64 {
    cost.nodes.iter().map(|node| node.visible_octaves).sum()
}

fn per_frame(cost: &matgraph::Cost, view: &View) -> u64 {
    cost.total.noise_evaluations.saturating_mul(view.samples() as u64)
}

fn with_work(work: Work, mut object: Value) -> Value {
    object["noise_evaluations"] = work.noise_evaluations.into();
    object["lattice_visits"] = work.lattice_visits.into();
    object["arithmetic"] = work.arithmetic.into();
    object
}

fn node_json(node: &NodeCost) -> Value {
    let object = json!({
        "name": node.name, "is_output": node.is_output, "visible_octaves": node.visible_octaves,
        "guaranteed_range": node.guaranteed.map(pair), "sampled_range": pair(node.sampled),
    });
    with_work(node.work, object)
}

fn text(cost: &matgraph::Cost, view: &View) -> String {
    let row = |name: String, work: Work, visible: f64, [guaranteed, sampled]: [String; 2]| {
        let count = |count: u64| if count == 0 { String::new() } else { count.to_string() };
        let visible = if work.lattice_visits == 0 {
            String::new()
        } else {
            ((visible * 10.0).round() / 10.0).to_string()
        };
        [
            name,
            count(work.noise_evaluations),
            count(work.lattice_visits),
            visible,
            count(work.arithmetic),
            guaranteed,
            sampled,
        ]
    };
    let mut rows = vec![
        ["node", "noises", "visits", "visible", "arithmetic", "guaranteed", "sampled"]
            .map(String::from),
    ];
    rows.extend(cost.nodes.iter().map(|node| {
        let name = if node.is_output { format!("-> {}", node.name) } else { node.name.clone() };
        row(
            name,
            node.work,
            node.visible_octaves,
            [node.guaranteed.map_or("unbounded".into(), range), range(node.sampled)],
        )
    }));
    rows.push(row("total".into(), cost.total, visible_octaves(cost), Default::default()));
    let Work { lattice_visits, arithmetic, .. } = cost.shader;
    format!(
        "{}\nA {}x{} frame takes {:.1} million noise evaluations.\n\
         The shader, with any filtering and normal, is {:.1} kB of WGSL: at most {lattice_visits} visits and {arithmetic} other operations.",
        table(&rows, 1..5),
        view.window.width,
        view.window.height,
        per_frame(cost, view) as f64 / 1e6,
        cost.shader_bytes as f64 / 1e3,
    )
}

fn range(range: Interval) -> String {
    // Reading three significant digits back drops the exponent wherever it can.
    let short = |x: f64| {
        format!("{:?}", format!("{x:.2e}").parse().unwrap_or(x) + 0.0)
            .trim_end_matches(".0")
            .to_owned()
    };
    format!("[{}, {}]", short(range.low), short(range.high))
}
