//! Evaluates all that is the same for every sample, and leaves scalar code without functions or
//! loops. Parameters, time and the size of a pixel are constants here, so an octave that has faded
//! and a filter that does nothing fold away.

use crate::kernel::Results;
use crate::walk::{Domain, Walk, Wide};
use crate::{
    Bindings, Builder, Field, Graph, Input, Kernel, Kind, Point, Prim, Schedule, Scope, ScopeKind,
    Site, Specialized, Value,
};
use smallvec::SmallVec;

/// A graph of scalar primitives, kernels and guards. Its only vectors are inputs, and
/// the operands and fields of kernels.
#[derive(Clone, Debug)]
pub struct Flat {
    /// The values.
    pub graph: Graph,
    /// The order of the live ones.
    pub schedule: Schedule,
    /// Each component of each output.
    pub channels: Vec<Value>,
    /// What its texels are fetched from.
    pub atlas: std::sync::Arc<crate::Atlas>,
}

impl Specialized {
    /// Flattens for samples that face along `z` and are `pixel` wide and high.
    pub fn flatten(&self, bindings: &Bindings, pixel: [f64; 2]) -> Flat {
        self.flatten_with(bindings, Some(Point::at([0.0; 3]).with_pixel(pixel)))
    }

    /// Flattens for samples that each have their own normal and pixel.
    pub fn flatten_for_surface(&self, bindings: &Bindings) -> Flat {
        self.flatten_with(bindings, None)
    }

    fn flatten_with(&self, bindings: &Bindings, point: Option<Point>) -> Flat {
        let mut domain = Scalars { b: Builder::default(), bindings, point, guards: Vec::new() };
        domain.b.reserve(self.graph.size());
        let mut values = vec![[Value::default(); 4]; self.graph.size()];
        Walk {
            graph: &self.graph,
            schedule: &self.schedule,
            domain: &mut domain,
            values: &mut values,
        }
        .run();
        let components =
            |output: &crate::Named| &values[output.value.index()][..self.graph.width(output.value)];
        let channels: Vec<_> = self.outputs.iter().flat_map(components).copied().collect();
        let schedule = Schedule::new(&domain.b, channels.iter().copied());
        Flat { graph: domain.b.finish(), schedule, channels, atlas: self.atlas.clone() }
    }
}

struct Scalars<'a> {
    b: Builder,
    bindings: &'a Bindings,
    /// The normal and the pixel, if all samples share them.
    point: Option<Point>,
    guards: Vec<Scope>,
}

impl Scalars<'_> {
    fn guard(&self) -> Scope {
        *self.guards.last().expect("a guard is open")
    }
}

impl Domain for Scalars<'_> {
    type Scalar = Value;

    fn number(&mut self, kind: Kind, number: f64) -> Value {
        self.b.numbers(kind, &[number])
    }

    fn input(&mut self, input: Input, component: usize) -> Value {
        match (input, &self.point) {
            (Input::Time, _) => self.b.float(self.bindings.time),
            (Input::Uv | Input::Position, _) | (_, None) => {
                let whole = self.b.input(input);
                self.b.component(whole, component)
            }
            (_, Some(point)) => self.b.float(point.input(input, component, self.bindings.time)),
        }
    }

    fn param(&mut self, index: usize, kind: Kind, component: usize) -> Value {
        self.number(kind, self.bindings.param(index, kind, component))
    }

    fn prim(&mut self, prim: Prim, operands: [Value; 3]) -> Value {
        self.b.prim(prim, &operands[..prim.operands().len()])
    }

    fn kernel(
        &mut self,
        kernel: Kernel,
        operands: &[Wide<Value>],
        fields: &[Field],
    ) -> Results<Value> {
        let b = &mut self.b;
        let args: SmallVec<[_; 4]> =
            operands.iter().map(|(parts, width)| b.construct(&parts[..*width])).collect();
        let call = b.kernel(kernel, &args);
        let split = |&field| {
            let whole = b.field(call, field);
            [0, 1, 2, 3].map(|index| b.component(whole, index.min(b.width(whole) - 1)))
        };
        fields.iter().map(split).collect()
    }

    fn texel(&mut self, [x, y, _]: [Value; 3], channel: usize) -> Value {
        self.b.push(crate::Op::Texel(channel), &[x, y], crate::Type::FLOAT)
    }

    fn open_guard(&mut self, condition: Value) -> bool {
        let runs = !self.b.is(condition, 0.0);
        if runs {
            self.guards.push(self.b.open(ScopeKind::Guard(condition)));
        }
        runs
    }

    fn enter_guard(&mut self, x: Value) -> Value {
        if self.b.constant(x).is_some() { x } else { self.b.enter(self.guard(), x) }
    }

    fn merge(&mut self, [_, inside, otherwise]: [Value; 3]) -> Value {
        self.b.merge(self.guard(), inside, otherwise)
    }

    fn close_guard(&mut self) {
        self.b.close(self.guard());
        self.guards.pop();
    }

    fn visit(&mut self, site: Site) {
        self.b.site = site;
    }
}
