//! Grows a graph a node at a time. Arguments are drawn by their declared kinds, and the front end
//! says which draws are well typed, so no op needs a line here.

use super::graph::{Form, Graph, Spelling, Term};
use fastrand::Rng;
use matgraph_graph::{Argument, ArgumentKind, Op, registry};
use matgraph_ir::{Kind, Type};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How many draws an op gets to find arguments that suit it.
const TRIES: usize = 12;

/// How deep a function may be passed to a function.
const NESTING: usize = 2;

/// The graph for a seed. If it `repeats`, it has `tile` and `loop`.
pub fn graph(seed: u64, repeats: bool) -> Graph {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        graph: Graph { seed, repeats, ..Graph::default() },
        values: Vec::new(),
        depth: 0,
        width: 1,
    };
    // A draw that makes the front end panic stays in the graph, to be shrunk and reported.
    let _ = catch_unwind(AssertUnwindSafe(|| generator.grow()));
    generator.graph
}

struct Generator {
    random: Rng,
    graph: Graph,
    /// The nodes so far, and the fields of those that are records.
    values: Vec<(String, Type)>,
    /// How many function bodies are being written.
    depth: usize,
    /// The width that the call being written prefers for its vectors.
    width: usize,
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.random.u32(..odds) == 0
    }

    /// An op, or none for an operator or an image. Ops with many arguments come up more often.
    fn op(&mut self) -> Option<&'static Op> {
        let [a, b] = [(); 2].map(|()| &registry()[self.random.usize(..registry().len())]);
        let op = if self.one_in(2) && b.arguments.len() > a.arguments.len() { b } else { a };
        (!self.one_in(6)).then_some(op)
    }

    fn grow(&mut self) {
        let wanted = self.random.usize(2..7);
        while self.graph.nodes.len() < wanted {
            let op = self.op();
            (0..TRIES).any(|_| self.add_node(op));
        }
        self.finish();
    }

    /// Whether a draw gave a node.
    fn add_node(&mut self, op: Option<&Op>) -> bool {
        let before = self.graph.clone();
        let (name, term) = (format!("n{}", before.nodes.len()), self.call(op));
        self.graph.nodes.push((name.clone(), term));
        if self.add_output(&name).is_none() {
            self.graph = before;
            return false;
        }
        true
    }

    fn add_output(&mut self, node: &str) -> Option<()> {
        let outputs = vec![("none".into(), Term::word(0))];
        let bare = Graph { repeats: false, outputs, ..self.graph.clone() };
        let material = bare.load(Spelling::Expressions).ok()?;
        let program = material.program();
        let own = program.nodes.iter().filter(|value| value.name.split('.').next() == Some(node));
        let values: Vec<_> =
            own.map(|value| (value.name.clone(), program.graph.ty(value.value))).collect();
        let value = Term::word(&self.random.choice(&values)?.0);

        // What does not repeat may still be a position.
        let noise =
            Term { form: Form::Call("noise".into()), parts: vec![("p".into(), value.clone())] };
        for output in [value, noise] {
            self.graph.outputs.push((format!("{node}_out"), output));
            if self.graph.is_tame() {
                self.values.extend(values);
                return Some(());
            }
            self.graph.outputs.pop();
        }
        None
    }

    /// Keeps the outputs that no node uses, and gives some a name with a meaning.
    fn finish(&mut self) {
        let Graph { nodes, outputs, .. } = &mut self.graph;
        let is_used = |node: &str| nodes.iter().any(|(_, term)| term.uses(node));
        outputs.retain(|(name, _)| !is_used(name.trim_end_matches("_out")));
        for index in 0..self.graph.outputs.len() {
            let mut named = self.graph.clone();
            named.outputs[index].0 = self.pick(&["height", "color", "roughness", "data"]).into();
            if !self.graph.outputs.iter().any(|(name, _)| *name == named.outputs[index].0)
                && named.is_tame()
            {
                self.graph = named;
            }
        }
    }

    fn call(&mut self, op: Option<&Op>) -> Term {
        self.width = self.pick(&[1, 1, 2, 2, 2, 3, 3, 4]);
        let Some(op) = op else { return self.other() };
        let odds = self.random.u32(1..6);
        let mut parts = Vec::new();
        for argument in &op.arguments {
            // Default counts of five octaves and more would only slow the shaders.
            let is_count =
                argument.default.as_deref().is_some_and(|default| default.parse() != Ok(1))
                    && matches!(argument.kind, ArgumentKind::Integer { .. });
            if argument.required || is_count || self.one_in(odds) {
                parts.push((argument.name.clone(), self.argument(argument, parts.is_empty())));
            }
        }
        Term { form: Form::Call(op.name.clone()), parts }
    }

    /// What the language has besides ops.
    fn other(&mut self) -> Term {
        let (first, second) = (self.varying(self.width), self.floats(self.width));
        match self.random.u32(..10) {
            0 => Term::new(Form::Operator("-"), [first]),
            1 => {
                let wrap = Term::word(self.pick(&["repeat", "mirror", "clamp", "border"]));
                let filter = Term::word(self.pick(&["linear", "nearest"]));
                let parts = [("p", self.varying(2)), ("wrap", wrap), ("filter", filter)];
                let parts = parts.map(|(name, part)| (name.into(), part)).into();
                Term { form: Form::Call("picture".into()), parts }
            }
            2 => self.truth(),
            3 => {
                let parts = vec![("x".into(), first), ("z".into(), second)];
                Term { form: Form::Call(self.function()), parts }
            }
            _ => Term::new(Form::Operator(self.pick(&["+", "-", "*", "/", "%"])), [first, second]),
        }
    }

    fn argument(&mut self, argument: &Argument, is_first: bool) -> Term {
        if !argument.options.is_empty() && (argument.kind == ArgumentKind::Choice || self.one_in(2))
        {
            return Term::word(self.pick(&argument.options));
        }
        let width =
            if let ArgumentKind::Floats(width) = argument.kind { width } else { self.width };
        match argument.kind {
            ArgumentKind::Bool => self.truth(),
            ArgumentKind::Flag => Term::word(self.random.bool()),
            ArgumentKind::Integer { min, max } => {
                Term::word(self.random.u32(min..=max.min(min + 3)))
            }
            ArgumentKind::Function => Term::word(self.function()),
            ArgumentKind::Seed => self.seed(),
            ArgumentKind::List => {
                let width = if argument.required { width } else { 1 };
                Term::new(Form::List, [(); 3].map(|()| self.floats(width)))
            }
            ArgumentKind::Value if self.one_in(3) => {
                let parts = [("color", self.floats(width)), ("height", self.varying(1))];
                Term { form: Form::Record, parts: parts.map(|(name, x)| (name.into(), x)).into() }
            }
            _ if is_first || (argument.required && self.one_in(2)) => self.varying(width),
            _ => self.floats(width),
        }
    }

    /// The name of an op, or of a new function.
    fn function(&mut self) -> String {
        if self.depth == NESTING || self.one_in(4) {
            return self.pick(&["sin", "noise", "length", "hash", "smooth_min", "rotate"]).into();
        }
        let (width, op) = (self.width, self.op());
        self.depth += 1;
        let result = self.call(op);
        (self.depth, self.width) = (self.depth - 1, width);
        let name = format!("f{}", self.graph.functions.len());
        self.graph.functions.push((name.clone(), result));
        name
    }

    fn seed(&mut self) -> Term {
        match self.random.u32(..6) {
            0 => Term::new(Form::Operator("*"), [self.varying(1), Term::word(3.5)]),
            1 | 2 => Term::word(if self.depth > 0 { "seed" } else { "salt" }),
            _ => Term::word(self.random.u32(..)),
        }
    }

    fn truth(&mut self) -> Term {
        let width = self.pick(&[1, self.width]);
        let symbol = self.pick(&["<", "<=", ">", ">=", "<", ">", "==", "!="]);
        let comparison =
            Term::new(Form::Operator(symbol), [self.varying(width), self.floats(width)]);
        match self.random.u32(..8) {
            0 => Term::new(Form::Operator("!"), [comparison]),
            1 => Term::new(Form::Operator(self.pick(&["&&", "||"])), [comparison, self.truth()]),
            2 if self.depth == 0 => Term::word("on"),
            3 => self.node(Kind::Bool, width).unwrap_or(comparison),
            _ => comparison,
        }
    }

    /// The numbers that identities apply to come up often.
    fn number(&mut self) -> Term {
        let number = match self.random.u32(..3) {
            0 => self.pick(&[0.0, 1.0, -1.0, 2.0, 0.5]),
            1 => self.random.i32(1..100) as f32 / 100.0,
            _ => self.random.i32(-300..600) as f32 / 100.0,
        };
        Term::new(Form::Number(number), [])
    }

    /// A float or a vector: constant, uniform or varying.
    fn floats(&mut self, width: usize) -> Term {
        match self.random.u32(..8) {
            0..3 => self.number(),
            3 if width > 1 => {
                Term::new(Form::List, (0..width).map(|_| self.floats(1)).collect::<Vec<_>>())
            }
            3 | 4 if self.depth == 0 => Term::word(["scale", "shift", "tint", "scale"][width - 1]),
            5 => self.varying(1),
            _ => self.varying(width),
        }
    }

    /// Mostly a recent node, which makes the graph deep; otherwise an input, often scaled.
    fn varying(&mut self, width: usize) -> Term {
        if !self.one_in(4)
            && let Some(node) = self.node(Kind::Float, width)
        {
            return node;
        }
        let input = match (self.depth, width) {
            (0, 1) => self.pick(&["uv.x", "uv.y", "uv.x", "position.z", "position.x", "time"]),
            (0, 2) => self.pick(&["uv", "uv", "uv", "uv.yx", "position.xz"]),
            (0, 3) => self.pick(&["position", "position", "vec3(uv, time)", "(position + normal)"]),
            (0, _) => self.pick(&["vec4(position, time)", "vec4(uv, uv.yx)"]),
            _ => self.pick(&["x", "x", "x", "y", "z"]),
        };
        let mut term = Term::word(input);
        for symbol in ["*", "+"] {
            if self.one_in(2) {
                term = Term::new(Form::Operator(symbol), [term, self.number()]);
            }
        }
        term
    }

    fn node(&mut self, kind: Kind, width: usize) -> Option<Term> {
        let skipped = self.random.usize(..4).min(self.random.usize(..4));
        let mut suitable = self.values.iter().rev().filter(|(_, ty)| ty.kind == kind);
        let (name, ty) = suitable.nth(skipped).filter(|_| self.depth == 0)?.clone();
        let node = Term::word(name);
        Some(match ty.width {
            own if own == width && !self.one_in(8) => node,
            1 if width == 1 || kind == Kind::Bool => node,
            1 => Term::new(Form::Operator("+"), [self.varying(width), node]),
            own => {
                let picks = (0..width).map(|_| self.pick(&['x', 'y', 'z', 'w'][..own])).collect();
                Term::new(Form::Field(picks), [node])
            }
        })
    }
}
