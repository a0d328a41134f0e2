//! The scalar `f64` evaluator that the fast back ends are held to.

use crate::kernel::{Operands, Results};
use crate::walk::{Domain, Walk, Wide};
use crate::{Bindings, Field, Input, Kernel, Kind, Numbers, Prim, Site, Specialized};
use matgraph_kernels::Exact;
use matgraph_kernels::hash::CHANNEL;
use smallvec::SmallVec;
use std::{f64::consts::TAU, num::Wrapping};

/// The inputs of one sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// `uv`.
    pub uv: [f64; 2],
    /// `position`.
    pub position: [f64; 3],
    /// `normal`.
    pub normal: [f64; 3],
    /// The change of `uv` to the next pixel across, and to the next one up.
    pub uv_steps: [[f64; 2]; 2],
    /// The same for `position`.
    pub position_steps: [[f64; 3]; 2],
}

impl Point {
    /// A point of no size at `position`, with `uv` its first two components, facing along `z`.
    pub fn at(position: [f64; 3]) -> Self {
        let uv = [position[0], position[1]];
        Self {
            uv,
            position,
            normal: [0.0, 0.0, 1.0],
            uv_steps: [[0.0; 2]; 2],
            position_steps: [[0.0; 3]; 2],
        }
    }

    /// The same point as the centre of an upright pixel of this width and height.
    pub fn with_pixel(self, [width, height]: [f64; 2]) -> Self {
        Self {
            uv_steps: [[width, 0.0], [0.0, height]],
            position_steps: [[width, 0.0, 0.0], [0.0, height, 0.0]],
            ..self
        }
    }

    pub(crate) fn input(&self, input: Input, component: usize, time: f64) -> f64 {
        match input {
            Input::Uv => self.uv[component],
            Input::Position => self.position[component],
            Input::Normal => self.normal[component],
            Input::Time => time,
            Input::UvDx => self.uv_steps[0][component],
            Input::UvDy => self.uv_steps[1][component],
            Input::PositionDx => self.position_steps[0][component],
            Input::PositionDy => self.position_steps[1][component],
        }
    }
}

/// Evaluates one point at a time, in double precision.
#[derive(Clone)]
pub struct Reference<'a> {
    program: &'a Specialized,
    bindings: &'a Bindings,
    values: Vec<Numbers>,
    visits: Vec<Site>,
}

impl<'a> Reference<'a> {
    /// An evaluator for one thread.
    pub fn new(program: &'a Specialized, bindings: &'a Bindings) -> Self {
        Self { program, bindings, values: vec![[0.0; 4]; program.graph.size()], visits: Vec::new() }
    }

    /// The components of every output, in order.
    pub fn evaluate(&mut self, point: &Point) -> Vec<f64> {
        self.run(point, Error::None)
    }

    /// The same, with every rounded result moved at random by up to one float32 ulp. How far the
    /// outputs move over several seeds is how far two correct float32 back ends may differ.
    pub fn evaluate_perturbed(&mut self, point: &Point, seed: u64) -> Vec<f64> {
        self.run(point, Error::Shake(fastrand::Rng::with_seed(seed)))
    }

    /// The same, with every result rounded to the float32 above or below it at random. Exact
    /// arithmetic stays exact, so a tie such as `round(2.5)` does not move.
    pub fn evaluate_rounded(&mut self, point: &Point, seed: u64) -> Vec<f64> {
        self.run(point, Error::Round(fastrand::Rng::with_seed(seed)))
    }

    /// The site of each lattice search in the last evaluation. A faded octave makes none.
    pub fn lattice_visits(&self) -> &[Site] {
        &self.visits
    }

    fn run(&mut self, point: &Point, error: Error) -> Vec<f64> {
        let Specialized { graph, schedule, outputs, atlas } = self.program;
        let (bindings, visits) = (self.bindings, &mut self.visits);
        visits.clear();
        let domain = &mut Doubles { point, atlas, bindings, error, site: Site::default(), visits };
        Walk { graph, schedule, domain, values: &mut self.values }.run();
        outputs
            .iter()
            .flat_map(|output| &self.values[output.value.index()][..graph.width(output.value)])
            .copied()
            .collect()
    }
}

impl Kernel {
    /// Some fields of a call, in double precision.
    pub(crate) fn eval(self, operands: &[Wide<f64>], fields: &[Field]) -> Results<f64> {
        let mut floats: SmallVec<[_; 4]> = operands.iter().map(|(numbers, _)| *numbers).collect();
        let salt = floats.remove(1).map(|word| Wrapping(word as u32));
        let (dimensions, multipliers) = (operands[0].1, CHANNEL.map(Wrapping));
        self.run(Exact, &Operands { dimensions, floats: &floats, salt, multipliers }, fields)
    }
}

/// What stands in for float32 rounding.
enum Error {
    None,
    Shake(fastrand::Rng),
    Round(fastrand::Rng),
}

struct Doubles<'a> {
    point: &'a Point,
    atlas: &'a crate::Atlas,
    bindings: &'a Bindings,
    error: Error,
    site: Site,
    visits: &'a mut Vec<Site>,
}

impl Doubles<'_> {
    /// `x` with its error. A shake is relative to `size`.
    fn shaken(&mut self, x: f64, size: f64) -> f64 {
        match &mut self.error {
            Error::None => x,
            Error::Shake(random) => x + size * f64::from(f32::EPSILON) * (2.0 * random.f64() - 1.0),
            Error::Round(random) => {
                let nearest = x as f32;
                let other =
                    if f64::from(nearest) < x { nearest.next_up() } else { nearest.next_down() };
                f64::from(if f64::from(nearest) == x || random.bool() { nearest } else { other })
            }
        }
    }
}

impl Domain for Doubles<'_> {
    type Scalar = f64;

    fn number(&mut self, _: Kind, number: f64) -> f64 {
        number
    }

    fn input(&mut self, input: Input, component: usize) -> f64 {
        let x = self.point.input(input, component, self.bindings.time);
        self.shaken(x, x)
    }

    fn param(&mut self, index: usize, kind: Kind, component: usize) -> f64 {
        self.bindings.param(index, kind, component)
    }

    fn prim(&mut self, prim: Prim, operands: [f64; 3]) -> f64 {
        use Prim::*;
        let [a, b, c] = operands;
        match prim {
            // These round an intermediate result as large as their first operand.
            Sin | Cos if !matches!(self.error, Error::None) => {
                let x = prim.eval([self.shaken(a / TAU, a / TAU) * TAU, b, c]);
                self.shaken(x, 1.0)
            }
            Mod => {
                let x = prim.eval([self.shaken(a, a), b, c]);
                self.shaken(x, x)
            }
            Add | Sub | Mul | Div | Mix | Sqrt | Exp2 | Log2 | Pow | Atan2 | SmoothStep => {
                let x = prim.eval(operands);
                self.shaken(x, x)
            }
            _ => prim.eval(operands),
        }
    }

    fn kernel(&mut self, kernel: Kernel, operands: &[Wide<f64>], fields: &[Field]) -> Results<f64> {
        self.visits.push(self.site);
        let mut results = kernel.eval(operands, fields);
        for (field, result) in fields.iter().zip(&mut results) {
            if matches!(field, Field::Value(_) | Field::Slope(_)) {
                *result = result.map(|x| self.shaken(x, 1.0));
            }
        }
        results
    }

    fn texel(&mut self, [x, y, _]: [f64; 3], channel: usize) -> f64 {
        self.atlas.fetch(x, y, channel)
    }

    fn may_hold(&mut self, condition: f64) -> bool {
        condition != 0.0
    }

    fn visit(&mut self, site: Site) {
        self.site = site;
    }
}
