//! The named values of a material or a function, and an order in which to compute them.

use super::{Context, Resolver, Term, input};
use crate::functions::Body;
use crate::report::Problem;
use crate::signature::Op;
use crate::source::FileId;
use crate::syntax;
use crate::yaml::{self, Entry, Name, Yaml};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder};
use rustc_hash::{FxHashMap, FxHashSet};

/// Slots and what fills them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// The number of slots. The first are the parameters or arguments, and have no definition.
    pub slots: usize,
    /// Each after those that it uses.
    pub definitions: Vec<Definition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub slot: usize,
    pub name: Name,
    pub term: Term,
    /// The slots that it names.
    pub uses: Vec<usize>,
}

/// Slots, with an edge from each to those that it uses.
type Uses = DiGraph<(), ()>;

impl<'a> Resolver<'a> {
    pub fn function(mut self, op: &'a Op, nodes: Option<&Yaml>, result: &Yaml) -> Body {
        (self.context, self.arguments) = (Context::Function, &op.arguments);
        self.slots = op
            .arguments
            .iter()
            .enumerate()
            .map(|(slot, argument)| (argument.name.clone(), slot))
            .collect();
        let nodes = nodes.map_or(&[][..], |nodes| nodes.entries(self.report));
        for (index, Entry { key, .. }) in nodes.iter().enumerate() {
            if self.slots.insert(key.text.clone(), op.arguments.len() + index).is_some() {
                let message =
                    format!("`{}` is both an input and a node of `{}`", key.text, op.name);
                self.report.add(Problem::error(key.span, message).hint("rename the node"));
                self.slots.insert(key.text.clone(), op.position(&key.text).unwrap_or(0));
            }
        }
        let (block, uses) = self.block(op.arguments.len(), nodes.iter());
        let result = self.read(result);
        // A file of functions gets its warnings where it is written, not wherever it is imported.
        if result.span.file == FileId(0) {
            let names = nodes
                .iter()
                .zip(op.arguments.len()..)
                .map(|(node, slot)| (slot, "node", &node.key));
            let roots = std::mem::take(&mut self.uses);
            self.warn_of_unused(&uses, roots, names);
        }
        Body::Graph(block, result)
    }

    /// The block whose slots are the parameters, the nodes and the outputs, in that order.
    pub fn material(mut self, params: &[Entry], nodes: &[Entry], outputs: &[Entry]) -> Block {
        self.context = Context::Material;
        let values: Vec<_> = params.iter().chain(nodes).map(|entry| &entry.key).collect();
        for (slot, name) in values.iter().enumerate() {
            let first = *self.slots.entry(name.text.clone()).or_insert(slot);
            if first != slot {
                self.report.add(yaml::defined_twice(name, values[first].span));
            } else if input(&name.text).is_some() {
                let problem =
                    Problem::error(name.span, format!("`{}` is a built-in input", name.text));
                self.report.add(problem.hint("choose another name"));
            }
        }
        for (output, slot) in outputs.iter().zip(values.len()..) {
            self.slots.entry(output.key.text.clone()).or_insert(slot);
        }
        let (block, uses) = self.block(params.len(), nodes.iter().chain(outputs));
        let what = |slot| if slot < params.len() { "parameter" } else { "node" };
        let names = values.iter().enumerate().map(|(slot, &name)| (slot, what(slot), name));
        self.warn_of_unused(&uses, values.len()..block.slots, names);
        block
    }

    /// Resolves and orders the entries that fill the slots from `first` on.
    fn block<'e>(
        &mut self,
        first: usize,
        entries: impl Iterator<Item = &'e Entry> + Clone,
    ) -> (Block, Uses) {
        let slots = first + entries.clone().count();
        let mut uses = Uses::new();
        (0..slots).for_each(|_| _ = uses.add_node(()));
        let mut definitions = FxHashMap::default();
        for (entry, slot) in entries.zip(first..) {
            if syntax::check_name(entry, self.report) {
                let (name, term) = (entry.key.clone(), self.read(&entry.value));
                definitions.insert(slot, Definition { slot, name, term, uses: self.uses.clone() });
                uses.extend_with_edges(self.uses.drain(..).map(|used| (slot as u32, used as u32)));
            }
        }
        self.report_cycles(&uses, &definitions);
        let (mut search, mut order) = (DfsPostOrder::empty(&uses), Vec::new());
        for start in uses.node_indices() {
            search.move_to(start);
            order.extend(
                std::iter::from_fn(|| search.next(&uses))
                    .filter_map(|slot| definitions.remove(&slot.index())),
            );
        }
        (Block { slots, definitions: order }, uses)
    }

    fn report_cycles(&mut self, uses: &Uses, definitions: &FxHashMap<usize, Definition>) {
        const NAMES_SHOWN: usize = 12;
        for component in petgraph::algo::kosaraju_scc(uses) {
            let Some(cycle) = find_cycle(uses, &component) else { continue };
            let name = |slot: &NodeIndex| &definitions[&slot.index()].name;
            let first = name(&cycle[0]);
            let mut path: Vec<_> =
                cycle.iter().take(NAMES_SHOWN).map(|slot| name(slot).text.as_str()).collect();
            path.extend((cycle.len() > NAMES_SHOWN).then_some("..."));
            let message =
                format!("`{0}` depends on itself: {1} -> {0}", first.text, path.join(" -> "));
            self.report.add(
                Problem::error(first.span, message)
                    .hint("a node is one fixed value; give each step its own name"),
            );
        }
    }

    fn warn_of_unused<'n>(
        &mut self,
        uses: &Uses,
        roots: impl IntoIterator<Item = usize>,
        names: impl Iterator<Item = (usize, &'static str, &'n Name)>,
    ) {
        // A misspelt use would make its target seem unused.
        if self.report.has_errors() {
            return;
        }
        let mut search = Dfs::empty(uses);
        search.stack.extend(roots.into_iter().map(NodeIndex::new));
        while search.next(uses).is_some() {}
        for (_, what, name) in
            names.filter(|(slot, _, name)| !search.discovered[*slot] && !name.text.starts_with('_'))
        {
            let problem =
                Problem::warning(name.span, format!("{what} `{}` is never used", name.text));
            self.report.add(problem.hint("remove it, or start its name with `_` to keep it"));
        }
    }
}

/// A cycle within a strongly connected component, if it has one.
fn find_cycle(uses: &Uses, component: &[NodeIndex]) -> Option<Vec<NodeIndex>> {
    let members: FxHashSet<_> = component.iter().copied().collect();
    let (mut path, mut seen) = (Vec::new(), FxHashSet::default());
    let mut slot = *component.iter().min()?;
    while seen.insert(slot) {
        path.push(slot);
        slot = uses.neighbors(slot).find(|used| members.contains(used))?;
    }
    Some(path.into_iter().skip_while(|&earlier| earlier != slot).collect())
}
