//! Many expressions in one material, and the standards that their results are held to.

use crate::backends;
use matgraph::{Document, Material, Request, Root, View, Work};
use matgraph_ir::{Bindings, Interval, Point, Reads, Reference, Specialized, cost};
use std::collections::BTreeMap;

/// How far a result may be from the reference, as a share of its size or of 1.
const TOLERANCE: f64 = 1e-4;

/// A result this large has overflowed on the way, and is only promised to be finite.
const OVERFLOWED: f64 = 3e38;

/// Expressions that are compiled together. They may use the parameters `a`, `b` and `c`.
pub struct Batch {
    pub material: Material,
    pub request: Request,
    pub program: Specialized,
    pub channels: Vec<Channel>,
    pub runs: Vec<Run>,
}

/// One float of a batch's results.
pub struct Channel {
    /// Which expression it belongs to.
    pub case: usize,
    pub is_gradient: bool,
    pub label: String,
}

/// One evaluation of a batch.
pub struct Run {
    pub params: [f32; 3],
    pub samples: Samples,
    pub standard: Standard,
}

pub enum Samples {
    Points(Vec<[f32; 3]>),
    Image(View),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standard {
    /// Within the tolerance, also at a tie or a jump, unless inexact arithmetic led up to it.
    Close,
    /// Within the tolerance, but this share of a channel's samples may instead be ill-conditioned.
    Excusing(f64),
    /// Only finite, since intermediate results may overflow or underflow.
    Finite,
}

/// A material with a node for each expression.
pub fn material(expressions: &[impl AsRef<str>]) -> Result<Material, matgraph::Error> {
    // Whole defaults could turn into seeds.
    let document =
        Document::new("cases").param("a", 0.5).param("b", 0.5).param("c", 0.5).output("unused", 0);
    let nodes = expressions.iter().enumerate();
    Material::from_document(&nodes.fold(document, |document, (index, text)| {
        document.node(&format!("case{index}"), text.as_ref())
    }))
}

/// Roughly what an expression costs a shader compiler; 1 for a few operations.
pub fn weight(expression: &str, antialias: bool) -> u64 {
    let program = Batch::new(&[expression], antialias, Vec::new()).program;
    let work: Work = cost::of_shader(&program).into_values().sum();
    1 + 3 * work.lattice_visits + work.arithmetic / 50
}

/// As few batches as compile quickly. Software GPUs take time that grows steeply with the number of
/// loops in one shader.
pub fn pack(
    expressions: &[impl AsRef<str>],
    antialias: bool,
    runs: impl Fn() -> Vec<Run>,
) -> Vec<Batch> {
    const CAPACITY: u64 = 60;
    let (mut groups, mut room) = (Vec::<Vec<&str>>::new(), 0);
    for expression in expressions {
        let weight = weight(expression.as_ref(), antialias);
        if weight > room {
            groups.push(Vec::new());
            room = CAPACITY;
        }
        groups.last_mut().unwrap().push(expression.as_ref());
        room = room.saturating_sub(weight);
    }
    groups.iter().map(|group| Batch::new(group, antialias, runs())).collect()
}

impl Batch {
    /// The value of each expression, or of each of its fields, and then its gradients.
    pub fn new(expressions: &[impl AsRef<str>], antialias: bool, runs: Vec<Run>) -> Self {
        let material = material(expressions).unwrap();
        let (whole, mut roots, mut channels) = (material.program(), Vec::new(), Vec::new());
        for node in &whole.nodes {
            let (case, field) = node.name["case".len()..]
                .split_once('.')
                .unwrap_or((&node.name["case".len()..], ""));
            let (case, name, reads): (usize, _, _) =
                (case.parse().unwrap(), || node.name.clone(), whole.graph[node.value].reads);
            let mut parts = vec![(Root::Value(name()), &[""][..])];
            parts.extend(
                reads.any(Reads::UV).then(|| (Root::UvGradient(name()), &["d/du", "d/dv"][..])),
            );
            parts.extend(
                reads
                    .any(Reads::POSITION)
                    .then(|| (Root::PositionGradient(name()), &["d/dx", "d/dy", "d/dz"][..])),
            );
            // Filtering differentiates by itself, and a second order would only slow the shaders.
            parts.truncate(if antialias { 1 } else { 3 });
            for (root, axes) in parts {
                for (component, axis) in (0..whole.graph.width(node.value))
                    .flat_map(|component| axes.iter().map(move |axis| (component, axis)))
                {
                    let label =
                        format!("{axis} {} {field}[{component}]", expressions[case].as_ref());
                    channels.push(Channel { case, is_gradient: !axis.is_empty(), label });
                }
                roots.push(root);
            }
        }
        let request = Request { roots, antialias };
        let program = whole.specialize(&request).unwrap();
        assert_eq!(program.channels(), channels.len());
        Self { material, request, program, channels, runs }
    }
}

impl Run {
    pub fn at(points: Vec<[f32; 3]>, standard: Standard) -> Self {
        Self { params: [0.0; 3], samples: Samples::Points(points), standard }
    }

    pub fn bindings(&self) -> Bindings {
        Bindings { params: self.params.map(|x| [x.into(), 0.0, 0.0, 0.0]).to_vec(), time: 0.0 }
    }

    pub fn pixel(&self) -> [f64; 2] {
        if let Samples::Image(view) = &self.samples { view.pixel() } else { [0.0; 2] }
    }

    pub fn points(&self) -> Vec<Point> {
        match &self.samples {
            Samples::Points(points) => {
                points.iter().map(|point| Point::at(point.map(f64::from))).collect()
            }
            Samples::Image(view) => (0..view.size[1])
                .flat_map(|row| (0..view.size[0]).map(move |column| view.point(column, row)))
                .collect(),
        }
    }
}

pub fn is_close(found: f64, expected: f64) -> bool {
    (found - expected).abs() <= TOLERANCE * expected.abs().max(1.0)
}

/// Failures, one line for each kind, so that a run shows them all.
#[derive(Default)]
pub struct Failures(BTreeMap<String, (usize, String)>);

impl Failures {
    pub fn add(&mut self, kind: &str, example: impl FnOnce() -> String) {
        self.0.entry(kind.trim().into()).or_insert_with(|| (0, example())).0 += 1;
    }

    #[track_caller]
    pub fn assert_none(self) {
        let lines: Vec<_> = self
            .0
            .iter()
            .map(|(kind, (count, example))| format!("{kind}: {count} times, as {example}"))
            .collect();
        assert!(lines.is_empty(), "{} failures:\n{}", lines.len(), lines.join("\n"));
    }
}

/// Runs the batches on every back end, and compares each float with the reference.
#[track_caller]
pub fn assert_all_match_reference(batches: &[Batch]) {
    let (backends, mut failures) = (backends::run_everywhere(batches), Failures::default());
    for (batch_index, batch) in batches.iter().enumerate() {
        for (run_index, run) in batch.runs.iter().enumerate() {
            let results: Vec<_> = backends
                .iter()
                .map(|backend| (backend.name, &backend.results[batch_index][run_index][..]))
                .collect();
            judge(batch, run, &results, &mut failures);
        }
    }
    failures.assert_none();
}

fn judge(batch: &Batch, run: &Run, results: &[(&str, &[f32])], failures: &mut Failures) {
    let (bindings, points, width) = (run.bindings(), run.points(), batch.channels.len());
    let mut reference = Reference::new(&batch.program, &bindings);
    let mut excused = vec![0; width];
    let exact: Vec<_> = points.iter().map(|point| reference.evaluate(point)).collect();
    // A slope is a sum of large terms even where it crosses zero, so its size is its median.
    let typical = |channel: usize| {
        let mut sizes: Vec<_> = exact.iter().map(|sample| sample[channel].abs()).collect();
        sizes.sort_by(f64::total_cmp);
        if batch.channels[channel].is_gradient { sizes[sizes.len() / 2].max(1.0) } else { 1.0 }
    };
    let units: Vec<_> = (0..width).map(typical).collect();
    for (index, point) in points.iter().enumerate() {
        let mut envelopes = Envelopes::new(point, run.standard, &exact[index]);
        for (channel, &exact) in exact[index].iter().enumerate() {
            let is_close = |found: f64, expected: f64| {
                is_close(found / units[channel], expected / units[channel])
            };
            let mut is_excused = false;
            for &(backend, results) in results {
                let found = f64::from(results[index * width + channel]);
                let passes = match run.standard {
                    Standard::Finite => found.is_finite(),
                    _ if exact.abs() > OVERFLOWED => found.is_finite(),
                    _ if is_close(found, exact) => true,
                    Standard::Close | Standard::Excusing(_) => {
                        is_excused = true;
                        envelopes.reach(&mut reference, channel, |Interval { low, high }| {
                            is_close(found, found.max(low).min(high))
                        })
                    }
                };
                if !passes || !exact.is_finite() {
                    let place = || {
                        format!(
                            "{found:e} for {exact:e} at {:?} with a, b, c = {:?}",
                            point.position.map(|x| x as f32),
                            run.params
                        )
                    };
                    failures.add(&format!("{} on {backend}", batch.channels[channel].label), place);
                }
            }
            excused[channel] += usize::from(is_excused);
        }
    }
    if let Standard::Excusing(share) = run.standard {
        for (channel, count) in batch
            .channels
            .iter()
            .zip(excused)
            .filter(|&(_, count)| count as f64 > share * points.len() as f64)
        {
            failures.add(&channel.label, || {
                format!("{count} of {} samples were ill-conditioned", points.len())
            });
        }
    }
}

/// What float32 rounding can make of each channel at one point, as far as that has been tried.
pub struct Envelopes<'a> {
    point: &'a Point,
    standard: Standard,
    spreads: Vec<Interval>,
    seeds: std::ops::Range<u64>,
}

impl<'a> Envelopes<'a> {
    pub fn new(point: &'a Point, standard: Standard, exact: &[f64]) -> Self {
        let spreads = exact.iter().copied().map(Interval::only).collect();
        Self { point, standard, spreads, seeds: 0..96 }
    }

    /// Tries more roundings until a channel's spread, with as much again on each side, is enough.
    pub fn reach(
        &mut self,
        reference: &mut Reference,
        channel: usize,
        is_enough: impl Fn(Interval) -> bool,
    ) -> bool {
        loop {
            let Interval { low, high } = self.spreads[channel];
            if is_enough(Interval::new(low - (high - low), high + (high - low))) {
                return true;
            }
            let results = match self.seeds.next() {
                Some(seed) if self.standard != Standard::Close && seed % 2 == 0 => {
                    reference.evaluate_perturbed(self.point, seed)
                }
                Some(seed) => reference.evaluate_rounded(self.point, seed),
                None => return false,
            };
            self.spreads
                .iter_mut()
                .zip(results)
                .for_each(|(spread, x)| *spread = spread.union(Interval::only(x)));
        }
    }
}
