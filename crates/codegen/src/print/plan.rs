//! Decides, before anything is printed, which values get a statement and how long each is needed.
//!
//! A value is written inline if it has no name, one use that no loop repeats, and fits on the line.
//! Everything else is printed once and named, so the text is linear in the graph.

use super::form::{Chooser, Form, Operands};
use crate::dialect::{self, Dialect};
use crate::expr::Expr;
use matgraph_ir::{Block, Graph, Op, Ranges, Region, Schedule, Scope, ScopeKind, Step, Value};
use rustc_hash::FxHashMap;

/// About how many characters an expression may have. This also bounds the printer's recursion.
pub const LINE: usize = 90;

/// What is known of one value.
#[derive(Clone, Default)]
pub struct Entry<'a> {
    /// Its spelling; none if it is never printed.
    pub form: Option<Form>,
    /// The operands that are printed.
    pub operands: Operands,
    /// What to call it.
    pub name: Option<&'a str>,
    /// Whether it is written where it is used.
    pub is_inline: bool,
    uses: u32,
    is_used_elsewhere: bool,
    length: usize,
    moment: Moment,
    last_use: Moment,
}

/// A place in the order of the statements.
type Moment = u32;

/// The decisions for one graph.
pub struct Plan<'a> {
    pub graph: &'a Graph,
    pub schedule: &'a Schedule,
    entries: Vec<Entry<'a>>,
    /// For each value, the one that is printed in its place.
    sources: Vec<Value>,
    /// The components of each constant that is printed.
    pub literals: FxHashMap<Value, Expr>,
    /// When each region starts and ends.
    spans: FxHashMap<Scope, (Moment, Moment)>,
}

/// An operand that a statement in a scope reads at a moment.
struct Read(Value, Scope, Moment);

/// The statements in order.
#[derive(Default)]
struct Timeline {
    now: Moment,
    values: Vec<Value>,
    reads: Vec<Read>,
}

impl<'a> Plan<'a> {
    /// Plans the printing of `results`. `ranges` are absent for a helper.
    pub fn new(
        graph: &'a Graph,
        schedule: &'a Schedule,
        results: &[(&'a str, Value)],
        ranges: Option<&Ranges>,
    ) -> Self {
        let entries = graph
            .values()
            .map(|value| Entry { name: graph[value].name.as_deref(), ..Entry::default() })
            .collect();
        let mut plan = Self {
            graph,
            schedule,
            entries,
            sources: graph.values().collect(),
            literals: FxHashMap::default(),
            spans: FxHashMap::default(),
        };
        plan.see_through_copies();
        plan.name_loop_results();
        let roots: Vec<_> = results.iter().map(|&(_, value)| plan.source(value)).collect();
        if ranges.is_none() && results.len() > 1 {
            for (&(name, _), root) in results.iter().zip(&roots) {
                plan.entries[root.index()].name.get_or_insert(name);
            }
        }
        plan.choose_forms(&Chooser { graph, schedule, ranges }, &roots);
        let mut timeline = Timeline::default();
        plan.walk(&schedule.body, &mut timeline);
        timeline.reads.extend(roots.iter().map(|&root| Read(root, Scope::ROOT, Moment::MAX)));
        plan.count_uses(&timeline);
        timeline.values.iter().for_each(|&value| plan.choose_inlining(value));
        plan.find_last_uses(timeline);
        plan
    }

    /// What is known of a value.
    pub fn get(&self, value: Value) -> &Entry<'a> {
        &self.entries[value.index()]
    }

    /// The value that is printed in place of this one.
    pub fn source(&self, value: Value) -> Value {
        self.sources[value.index()]
    }

    /// Those of `values` that are printed.
    pub fn live(&self, values: &[Value]) -> Operands {
        values.iter().copied().filter(|&value| self.get(value).form.is_some()).collect()
    }

    /// Whether the variable that holds `value` is free by the time that a region first writes to
    /// its own: a loop from its start, a guard at its end.
    pub fn is_spent(&self, value: Value, region: Scope) -> bool {
        let (start, end) = self.spans[&region];
        self.get(value).last_use
            <= if matches!(self.graph[region], ScopeKind::Loop { .. }) { start } else { end }
    }

    /// Whether anything after a step reads `value`.
    pub fn outlives(&self, value: Value, step: &Step) -> bool {
        self.get(value).last_use
            > match step {
                Step::Value(own) => self.get(*own).moment,
                Step::Region(region) => self.spans[&region.scope].1,
            }
    }

    /// A copy is dropped, and hands its name on, unless that would lose a name.
    fn see_through_copies(&mut self) {
        let graph = self.graph;
        for value in graph.values() {
            let node = &graph[value];
            let enters_guard =
                matches!(node.op, Op::Enter(scope) if matches!(graph[scope], ScopeKind::Guard(_)));
            if enters_guard || matches!(node.op, Op::Hold | Op::Within) {
                let source = self.source(node.args[0]);
                let name = self.get(value).name.filter(|_| !enters_guard);
                if graph[source].scope == node.scope && !matches!(graph[source].op, Op::Enter(_)) {
                    self.entries[source.index()].name = self.get(source).name.or(name);
                }
                if name.is_none() || name == self.get(source).name {
                    self.sources[value.index()] = source;
                }
            }
        }
    }

    /// A loop's result is called what its variable is, unless it has a name of its own.
    fn name_loop_results(&mut self) {
        let graph = self.graph;
        for value in graph.values() {
            if let Op::Exit(scope) = graph[value].op
                && matches!(graph[scope], ScopeKind::Loop { .. })
            {
                self.entries[value.index()].name =
                    self.get(value).name.or(self.get(graph[value].args[0]).name);
            }
        }
    }

    /// Finds what is printed, which is less than what is live: the bounds of a promise are not.
    fn choose_forms(&mut self, chooser: &Chooser, roots: &[Value]) {
        let mut pending = roots.to_vec();
        while let Some(value) = pending.pop() {
            if self.get(value).form.is_none() {
                let (form, mut operands) = chooser.choose(value);
                operands.iter_mut().for_each(|operand| *operand = self.source(*operand));
                pending.extend_from_slice(&operands);
                let entry = &mut self.entries[value.index()];
                (entry.form, entry.operands) = (Some(form), operands);
            }
        }
    }

    fn walk(&mut self, block: &Block, timeline: &mut Timeline) {
        for step in block {
            timeline.now += 1;
            match step {
                &Step::Value(value) => {
                    self.entries[value.index()].moment = timeline.now;
                    timeline.values.extend(self.get(value).form.map(|_| value));
                }
                Step::Region(region) => self.walk_region(region, timeline),
            }
        }
    }

    fn walk_region(&mut self, region: &Region, timeline: &mut Timeline) {
        let (scope, parent, start) = (region.scope, self.graph.parent(region.scope), timeline.now);
        self.walk(&region.body, timeline);
        timeline.now += 1;
        let end = timeline.now;
        self.spans.insert(scope, (start, end));
        for carry in self.live(&region.carries) {
            let operands = &self.get(carry).operands;
            timeline
                .reads
                .extend([Read(operands[0], parent, start), Read(operands[1], scope, end)]);
        }
        for (index, result) in self.live(&region.results).into_iter().enumerate() {
            match self.get(result).operands[..] {
                [condition, inside, otherwise] => {
                    timeline.reads.extend((index == 0).then_some(Read(condition, parent, start)));
                    timeline
                        .reads
                        .extend([Read(inside, scope, end), Read(otherwise, parent, start)]);
                }
                // What a loop leaves in a variable outlives the carried value that was in it.
                _ if matches!(self.graph[scope], ScopeKind::Loop { .. }) => {}
                ref operands => timeline.reads.push(Read(operands[0], scope, end)),
            }
        }
    }

    /// The scope whose statements print the operands of a value.
    fn reader(&self, value: Value) -> Scope {
        match (self.get(value).form, self.graph[value].op) {
            (Some(Form::Bound), Op::Enter(function)) => self.graph.parent(function),
            _ => self.graph[value].scope,
        }
    }

    fn count_uses(&mut self, timeline: &Timeline) {
        let operands = timeline.values.iter().flat_map(|&value| {
            self.get(value).operands.iter().map(move |&operand| (operand, value))
        });
        let mut uses: Vec<_> =
            operands.map(|(operand, value)| (operand, self.reader(value))).collect();
        uses.extend(timeline.reads.iter().map(|&Read(operand, scope, _)| (operand, scope)));
        let graph = self.graph;
        for (operand, mut scope) in uses {
            let entry = &mut self.entries[operand.index()];
            entry.uses += 1;
            // Moving work into a guard can only save it; a loop would repeat it.
            while scope != graph[operand].scope && matches!(graph[scope], ScopeKind::Guard(_)) {
                scope = graph.parent(scope);
            }
            entry.is_used_elsewhere |= scope != graph[operand].scope;
        }
    }

    fn choose_inlining(&mut self, value: Value) {
        let &Entry { form: Some(form), name, uses, is_used_elsewhere, .. } = self.get(value) else {
            return;
        };
        let mut operands = Operands::from_slice(&self.get(value).operands);
        let is_only_use = uses == 1 && !is_used_elsewhere;
        let (is_inline, own_length) = match form {
            Form::Literal => {
                let (ty, numbers) = (self.graph.ty(value), self.graph.constant(value));
                let components = dialect::components(ty, numbers.unwrap_or_default());
                let constructor = if ty.width > 1 { Dialect::Wgsl.ty(ty).len() + 2 } else { 0 };
                self.set_inline(value, true, constructor + components.as_str().len());
                return drop(self.literals.insert(value, components));
            }
            Form::Input(_) | Form::Param(_) | Form::Counter(_) => {
                return self.set_inline(value, true, 10);
            }
            Form::Bound => return self.set_inline(value, false, 0),
            // `cells.f1` is as good as its name.
            Form::Field => (name.is_none_or(|name| name.contains('.')), 6),
            Form::Swizzle(_) => (name.is_none(), 3),
            Form::Kernel(_, call) => (call != value && name.is_none() && is_only_use, 24),
            Form::Guarded(_) => (name.is_none() && is_only_use, 18),
            Form::Plain(prim) if prim.operands().len() == 2 => (name.is_none() && is_only_use, 4),
            Form::Compare(_) => (name.is_none() && is_only_use, 4),
            _ => (name.is_none() && is_only_use, 10),
        };
        if is_inline && !is_only_use {
            // It is written at each use, so what it picks from must not be.
            self.give_statement(operands[0]);
        }
        let mut length = own_length + self.total_length(value);
        if length > LINE {
            operands.sort_by_key(|&operand| std::cmp::Reverse(self.length(operand)));
            for operand in operands {
                if length > LINE && self.length(operand) > LINE / 4 {
                    self.give_statement(operand);
                    length = own_length + self.total_length(value);
                }
            }
        }
        self.set_inline(value, is_inline, length);
    }

    /// About how many characters the operands of a value take.
    fn total_length(&self, value: Value) -> usize {
        self.get(value).operands.iter().map(|&operand| self.length(operand)).sum()
    }

    fn set_inline(&mut self, value: Value, is_inline: bool, length: usize) {
        let entry = &mut self.entries[value.index()];
        (entry.is_inline, entry.length) = (is_inline, length);
    }

    fn give_statement(&mut self, value: Value) {
        let entry = &mut self.entries[value.index()];
        entry.is_inline &= entry.operands.is_empty() || matches!(entry.form, Some(Form::Field));
    }

    /// About how many characters a use of the value takes.
    fn length(&self, value: Value) -> usize {
        let entry = self.get(value);
        if entry.is_inline {
            entry.length
        } else {
            entry.name.map_or(4, |name| name.len().min(LINE / 4))
        }
    }

    fn find_last_uses(&mut self, timeline: Timeline) {
        timeline.reads.into_iter().for_each(|read| self.note(read));
        for value in timeline.values.into_iter().rev() {
            let entry = self.get(value);
            let moment = if entry.is_inline { entry.last_use } else { entry.moment };
            for operand in Operands::from_slice(&entry.operands) {
                self.note(Read(operand, self.reader(value), moment));
            }
        }
    }

    /// What a loop reads from outside, it needs until its last trip is over.
    fn note(&mut self, Read(value, mut scope, mut moment): Read) {
        let graph = self.graph;
        while graph.depth(scope) > graph.depth(graph[value].scope) {
            if matches!(graph[scope], ScopeKind::Loop { .. }) {
                moment = self.spans[&scope].1;
            }
            scope = graph.parent(scope);
        }
        let last_use = &mut self.entries[value.index()].last_use;
        *last_use = moment.max(*last_use);
    }
}
