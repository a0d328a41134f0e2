//! Evaluates all that is the same for every sample, and leaves scalar code without functions, loops or
//! guards. Parameters, time and the size of a pixel are constants here, so an octave that has faded
//! and a filter that does nothing fold away. So does whatever its bounds leave one value for, such as
//! the fade of an octave that no slope of a warp could reach.

use crate::kernel::Results;
use crate::range::Intervals;
use crate::walk::{Domain, Walk, Wide};
use crate::{
    Bindings, Builder, Field, Graph, Input, Interval, Kernel, Kind, Point, Prim, Schedule, Site,
    Specialized, Step, Value,
};
use smallvec::SmallVec;

/// A graph of scalar primitives and kernels. Its only vectors are inputs, and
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

impl Flat {
    /// The live values, each after its operands.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.schedule.body.iter().map(|step| match step {
            Step::Value(value) => *value,
            Step::Region(_) => unreachable!("a flat graph has no scopes"),
        })
    }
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
        let (b, intervals) = (Builder::default(), Intervals::anywhere());
        let mut domain = Scalars { b, intervals, bindings, point };
        domain.b.reserve(self.graph.size());
        let mut values = vec![[Bounded::default(); 4]; self.graph.size()];
        Walk {
            graph: &self.graph,
            schedule: &self.schedule,
            domain: &mut domain,
            values: &mut values,
        }
        .run();
        let components =
            |output: &crate::Named| &values[output.value.index()][..self.graph.width(output.value)];
        let channels: Vec<_> = self.outputs.iter().flat_map(components).map(|x| x.value).collect();
        let schedule = Schedule::new(&domain.b, channels.iter().copied());
        Flat { graph: domain.b.finish(), schedule, channels, atlas: self.atlas.clone() }
    }
}

/// A value of the flat graph, and bounds that it keeps.
#[derive(Clone, Copy, Default)]
struct Bounded {
    value: Value,
    range: Interval,
}

struct Scalars<'a> {
    b: Builder,
    intervals: Intervals<'a>,
    bindings: &'a Bindings,
    /// The normal and the pixel, if all samples share them.
    point: Option<Point>,
}

impl Scalars<'_> {
    /// `range` gives the bounds, unless the value is a constant.
    fn bounded(&mut self, value: Value, range: impl FnOnce(&mut Intervals) -> Interval) -> Bounded {
        if let Some([number, ..]) = self.b.constant(value) {
            return Bounded { value, range: Interval::only(number) };
        }
        let range = range(&mut self.intervals);
        if range.is_point() {
            return self.number(self.b.ty(value).kind, range.low);
        }
        Bounded { value, range }
    }
}

impl Domain for Scalars<'_> {
    type Scalar = Bounded;

    fn number(&mut self, kind: Kind, number: f64) -> Bounded {
        let value = self.b.numbers(kind, &[number]);
        self.bounded(value, |_| Interval::only(number))
    }

    fn input(&mut self, input: Input, component: usize) -> Bounded {
        let value = match (input, &self.point) {
            (Input::Time, _) => self.b.float(self.bindings.time),
            (Input::Uv | Input::Position, _) | (_, None) => {
                let whole = self.b.input(input);
                self.b.component(whole, component)
            }
            (_, Some(point)) => self.b.float(point.input(input, component, self.bindings.time)),
        };
        self.bounded(value, |_| Interval::ANY)
    }

    fn param(&mut self, index: usize, kind: Kind, component: usize) -> Bounded {
        self.number(kind, self.bindings.param(index, kind, component))
    }

    fn prim(&mut self, prim: Prim, operands: [Bounded; 3]) -> Bounded {
        let value = self.b.prim(prim, &operands.map(|x| x.value)[..prim.operands().len()]);
        self.bounded(value, |intervals| intervals.prim(prim, operands.map(|x| x.range)))
    }

    fn square(&mut self, x: Bounded) -> Bounded {
        let value = self.b.mul(x.value, x.value);
        self.bounded(value, |intervals| intervals.square(x.range))
    }

    fn kernel(
        &mut self,
        kernel: Kernel,
        operands: &[Wide<Bounded>],
        fields: &[Field],
    ) -> Results<Bounded> {
        let b = &mut self.b;
        let whole = |(parts, width): &Wide<Bounded>| b.construct(&parts.map(|x| x.value)[..*width]);
        let args: SmallVec<[_; 4]> = operands.iter().map(whole).collect();
        let (call, (position, width)) = (b.kernel(kernel, &args), operands[0]);
        let ranges = self.intervals.kernel(kernel, &[(position.map(|x| x.range), width)], fields);
        let split = |(&field, ranges): (_, [Interval; 4])| {
            let whole = b.field(call, field);
            [0, 1, 2, 3].map(|index| {
                let index = index.min(b.width(whole) - 1);
                Bounded { value: b.component(whole, index), range: ranges[index] }
            })
        };
        fields.iter().zip(ranges).map(split).collect()
    }

    fn texel(&mut self, operands @ [x, y, _]: [Bounded; 3], channel: usize) -> Bounded {
        let value = self.b.push(crate::Op::Texel(channel), &[x.value, y.value], crate::Type::FLOAT);
        self.bounded(value, |intervals| intervals.texel(operands.map(|x| x.range), channel))
    }

    fn may_hold(&mut self, condition: Bounded) -> bool {
        !self.b.is(condition.value, 0.0)
    }

    fn visit(&mut self, site: Site) {
        self.b.site = site;
    }
}
