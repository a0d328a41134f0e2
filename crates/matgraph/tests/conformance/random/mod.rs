//! Properties of random, well-typed materials, which are made from the op registry.
//!
//! `MATGRAPH_GRAPHS` sets how many each test takes, and `MATGRAPH_SEED` the seed of the first. A
//! material that fails is shrunk and printed with its seed.

mod finds;
mod folding;
mod generate;
mod graph;
mod properties;
mod samples;

use graph::Graph;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

/// How many graphs a quick property is tried on.
const USUAL: u64 = 600;

/// What is wrong with a graph, if anything.
type Verdict = Result<(), String>;

/// The seeds to try; `usual` of them unless the environment says otherwise.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let first = setting("MATGRAPH_SEED").unwrap_or(0);
    first..first + setting("MATGRAPH_GRAPHS").unwrap_or(usual)
}

/// The graphs that the tests share. One in four repeats.
fn graphs(usual: u64) -> impl Iterator<Item = &'static Graph> {
    static GRAPHS: LazyLock<Vec<Graph>> =
        LazyLock::new(|| seeds(USUAL).map(|seed| generate::graph(seed, seed % 4 == 3)).collect());
    GRAPHS.iter().take(seeds(usual).count())
}

/// Requires a property of each graph, and reports all that lack it.
#[track_caller]
fn assert_holds<'a>(graphs: impl Iterator<Item = &'a Graph>, property: impl Fn(&Graph) -> Verdict) {
    const MOST_REPORTED: usize = 20;
    let fault_of = |check: &dyn Fn() -> Verdict| {
        catch_unwind(AssertUnwindSafe(check)).unwrap_or(Err("it panics".into())).err()
    };
    let still_failing = |graph: Graph| {
        let fault = fault_of(&|| if graph.is_tame() { property(&graph) } else { Ok(()) })?;
        Some((graph, fault))
    };
    let report = |graph: &Graph| {
        let (mut fault, mut graph) = (fault_of(&|| property(graph))?, graph.clone());
        while let Some(simpler) = graph.simpler().into_iter().find_map(still_failing) {
            (graph, fault) = simpler;
        }
        Some(format!("MATGRAPH_SEED={}: {fault}\n{graph}", graph.seed))
    };
    let reports: Vec<_> = graphs.filter_map(report).take(MOST_REPORTED).collect();
    assert!(reports.is_empty(), "{} materials fail:\n\n{}", reports.len(), reports.join("\n"));
}
