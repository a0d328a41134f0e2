//! Evaluates all that is the same for every sample, and leaves scalar code without functions, loops or
//! guards. Parameters, time and the size of a pixel are constants here, so an octave that has faded
//! and a filter that does nothing fold away. So does whatever its bounds leave one value for, such as
//! the fade of an octave that no slope of a warp could reach.

use crate::kernel::Results;
use crate::range::Intervals;
use crate::twins::{PROBE, Twins};
use crate::walk::{Domain, Walk, Wide};
use crate::{
    Atlas, Bindings, Builder, Field, Graph, Input, Interval, Kernel, Kind, Point, Prim, Schedule,
    Site, Specialized, Step, Value,
};
use smallvec::SmallVec;

/// The size of the probe on a surface.
const TYPICAL_PIXEL: f64 = 1e-3;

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
    pub atlas: std::sync::Arc<Atlas>,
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
        self.flatten_with(bindings, pixel, false)
    }

    /// Flattens for samples that each have their own normal and pixel.
    pub fn flatten_for_surface(&self, bindings: &Bindings) -> Flat {
        self.flatten_with(bindings, [TYPICAL_PIXEL; 2], true)
    }

    fn flatten_with(&self, bindings: &Bindings, pixel: [f64; 2], is_surface: bool) -> Flat {
        let mut domain = Scalars {
            b: Builder::default(),
            intervals: Intervals::anywhere(),
            twins: Twins::default(),
            bindings,
            atlas: &self.atlas,
            probe: Point::at(PROBE).with_pixel(pixel),
            is_surface,
        };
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

/// A value of the flat graph, bounds that it keeps, and what it is at the [`PROBE`].
#[derive(Clone, Copy, Default)]
struct Bounded {
    value: Value,
    range: Interval,
    probed: f64,
}

struct Scalars<'a> {
    b: Builder,
    intervals: Intervals<'a>,
    twins: Twins,
    bindings: &'a Bindings,
    atlas: &'a Atlas,
    /// All samples share its normal and its pixel, unless they are on a surface.
    probe: Point,
    is_surface: bool,
}

impl Scalars<'_> {
    /// `range` gives the bounds, unless the value is a constant.
    fn bounded(
        &mut self,
        value: Value,
        probed: f64,
        range: impl FnOnce(&mut Intervals) -> Interval,
    ) -> Bounded {
        if let Some([number, ..]) = self.b.constant(value) {
            return Bounded { value, range: Interval::only(number), probed: number };
        }
        let range = range(&mut self.intervals);
        if range.is_point() {
            return self.number(self.b.ty(value).kind, range.low);
        }
        Bounded { value, range, probed }
    }
}

impl Domain for Scalars<'_> {
    type Scalar = Bounded;

    fn number(&mut self, kind: Kind, number: f64) -> Bounded {
        let value = self.b.numbers(kind, &[number]);
        self.bounded(value, number, |_| Interval::only(number))
    }

    fn input(&mut self, input: Input, component: usize) -> Bounded {
        let probed = self.probe.input(input, component, self.bindings.time);
        let varies = matches!(input, Input::Uv | Input::Position)
            || (self.is_surface && input != Input::Time);
        let value = if varies {
            let whole = self.b.input(input);
            self.b.component(whole, component)
        } else {
            self.b.float(probed)
        };
        self.bounded(value, probed, |_| Interval::ANY)
    }

    fn param(&mut self, index: usize, kind: Kind, component: usize) -> Bounded {
        self.number(kind, self.bindings.param(index, kind, component))
    }

    fn prim(&mut self, prim: Prim, operands: [Bounded; 3]) -> Bounded {
        let value = self.b.prim(prim, &operands.map(|x| x.value)[..prim.operands().len()]);
        let probed = prim.eval(operands.map(|x| x.probed));
        self.bounded(value, probed, |intervals| intervals.prim(prim, operands.map(|x| x.range)))
    }

    fn square(&mut self, x: Bounded) -> Bounded {
        let value = self.b.mul(x.value, x.value);
        self.bounded(value, x.probed * x.probed, |intervals| intervals.square(x.range))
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
        let probed: SmallVec<[_; 4]> =
            operands.iter().map(|(parts, width)| (parts.map(|x| x.probed), *width)).collect();
        let twin = self.twins.find(b, call, &probed[0].0[..width]);
        let split = |((&field, ranges), probed): ((_, [Interval; 4]), [f64; 4])| {
            let whole = b.field(call, field);
            [0, 1, 2, 3].map(|index| {
                let index = index.min(b.width(whole) - 1);
                let own = b.component(whole, index);
                let value = twin.map_or(own, |twin| twin.or_else(b, field, index, own));
                Bounded { value, range: ranges[index], probed: probed[index] }
            })
        };
        fields.iter().zip(ranges).zip(kernel.eval(&probed, fields)).map(split).collect()
    }

    fn texel(&mut self, operands @ [x, y, _]: [Bounded; 3], channel: usize) -> Bounded {
        let value = self.b.push(crate::Op::Texel(channel), &[x.value, y.value], crate::Type::FLOAT);
        let probed = self.atlas.fetch(x.probed, y.probed, channel);
        self.bounded(value, probed, |intervals| intervals.texel(operands.map(|x| x.range), channel))
    }

    fn may_hold(&mut self, condition: Bounded) -> bool {
        !self.b.is(condition.value, 0.0)
    }

    fn visit(&mut self, site: Site) {
        self.b.site = site;
    }
}
