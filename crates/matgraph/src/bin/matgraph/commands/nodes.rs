//! `nodes`: the op reference, straight from the registry.

use crate::Verdict;
use crate::console::{Console, table};
use anyhow::{Result, anyhow};
use matgraph_graph::{Op, closest, reference_markdown, registry};
use serde_json::json;

#[derive(clap::Args)]
pub struct Nodes {
    /// Ops to describe in full [default: list them all]
    #[arg(value_name = "OP")]
    names: Vec<String>,
    /// Print the whole reference as Markdown
    #[arg(long, conflicts_with_all = ["names", "json"])]
    markdown: bool,
}

impl Nodes {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let (text, ops) = if self.names.is_empty() {
            (if self.markdown { reference_markdown() } else { list() }, registry().iter().collect())
        } else {
            let ops = self.names.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
            (ops.iter().map(|op| describe(op)).collect::<Vec<_>>().join("\n"), ops)
        };
        console.result(&text, json!({ "ok": true, "ops": ops }))?;
        Ok(Verdict::Passed)
    }
}

fn find(name: &str) -> Result<&'static Op> {
    registry().iter().find(|op| op.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let nearest = closest(name, registry().iter().map(|op| op.name.as_str()));
        let hint = nearest.map_or("`matgraph nodes` lists them".into(), |nearest| {
            format!("did you mean `{nearest}`?")
        });
        anyhow!("there is no op called `{name}`; {hint}")
    })
}

fn list() -> String {
    let group = |ops: &[Op]| {
        format!(
            "{}\n{}\n",
            ops[0].group,
            ops.iter().map(|op| format!("  {}\n", op.signature())).collect::<String>()
        )
    };
    registry().chunk_by(|a, b| a.group == b.group).map(group).collect::<String>()
        + "`matgraph nodes OP` describes one."
}

fn describe(op: &Op) -> String {
    let arguments = op.arguments.iter().map(|argument| {
        let options = if argument.options.is_empty() {
            String::new()
        } else {
            format!(" ({})", argument.options.join(", "))
        };
        [
            format!("  {}", argument.name),
            format!("{}{options}", argument.kind),
            argument.doc.clone(),
        ]
    });
    let examples: String =
        op.examples.iter().take(3).map(|example| format!("  {example}\n")).collect();
    format!(
        "{}\n\n{}\n\n{}\nExamples:\n{examples}",
        op.signature(),
        op.doc.trim(),
        table(&arguments.collect::<Vec<_>>(), 0..0)
    )
}
