//! Runs a schedule over any domain of scalars: numbers, intervals, or values of another graph.
//!
//! Vectors, functions and loops are dealt with here, once.

use crate::{
    Block, Field, Graph, Input, Kernel, Kind, Op, Prim, Region, Schedule, ScopeKind, Site, Step,
    Value,
};
use smallvec::SmallVec;

/// An operand of a kernel, with its width.
pub(crate) type Wide<S> = ([S; 4], usize);

/// What a walk computes with.
pub(crate) trait Domain {
    type Scalar: Copy + Default;

    fn number(&mut self, kind: Kind, number: f64) -> Self::Scalar;
    fn input(&mut self, input: Input, component: usize) -> Self::Scalar;
    fn param(&mut self, index: usize, kind: Kind, component: usize) -> Self::Scalar;
    /// Operands past the last repeat it.
    fn prim(&mut self, prim: Prim, operands: [Self::Scalar; 3]) -> Self::Scalar;
    fn kernel(
        &mut self,
        kernel: Kernel,
        operands: &[Wide<Self::Scalar>],
        fields: &[Field],
    ) -> SmallVec<[[Self::Scalar; 4]; 8]>;

    /// One channel of the texel at the first two operands.
    fn texel(&mut self, operands: [Self::Scalar; 3], channel: usize) -> Self::Scalar;

    /// Whether the body of a guard has to run.
    fn may_hold(&mut self, condition: Self::Scalar) -> bool;

    fn square(&mut self, x: Self::Scalar) -> Self::Scalar {
        self.prim(Prim::Mul, [x; 3])
    }

    fn within(&mut self, [x, _, _]: [Self::Scalar; 3]) -> Self::Scalar {
        x
    }

    /// The result of an operation that specializing removes.
    fn unresolved(&mut self, op: Op, _operands: [Self::Scalar; 3]) -> Self::Scalar {
        unreachable!("{op:?} is not a step of a specialized graph")
    }

    /// Told before each value is computed.
    fn visit(&mut self, _site: Site) {}

    /// Told each time that a value is computed.
    fn observe(&mut self, _value: Value, _components: &[Self::Scalar; 4]) {}
}

/// The operands of a primitive, with the last repeated.
#[inline]
pub(crate) fn three(args: &[Value]) -> [Value; 3] {
    [args[0], args[1.min(args.len() - 1)], args[args.len().min(3) - 1]]
}

/// One walk. `values` has a slot for each value of the graph, which a scalar fills.
pub(crate) struct Walk<'a, D: Domain> {
    pub graph: &'a Graph,
    pub schedule: &'a Schedule,
    pub domain: &'a mut D,
    pub values: &'a mut [[D::Scalar; 4]],
}

impl<D: Domain> Walk<'_, D> {
    pub fn run(mut self) {
        self.block(&self.schedule.body, 0);
    }

    fn block(&mut self, block: &Block, trip: u32) {
        for step in block {
            match step {
                Step::Value(value) => self.value(*value, trip),
                Step::Region(region) => self.region(region),
            }
        }
    }

    fn set(&mut self, value: Value, components: [D::Scalar; 4]) {
        let components = if self.graph.width(value) == 1 { [components[0]; 4] } else { components };
        self.domain.observe(value, &components);
        self.values[value.index()] = components;
    }

    fn get(&self, value: Value, component: usize) -> D::Scalar {
        self.values[value.index()][component]
    }

    #[inline(always)]
    fn operands(&self, args: &[Value], component: usize) -> [D::Scalar; 3] {
        let [a, b, c] = three(args);
        [self.get(a, component), self.get(b, component), self.get(c, component)]
    }

    fn copy(&mut self, to: Value, operand: usize) {
        self.set(to, self.values[self.graph[to].args[operand].index()]);
    }

    fn region(&mut self, region: &Region) {
        let graph = self.graph;
        match graph[region.scope] {
            ScopeKind::Guard(condition) => return self.guard(region, self.get(condition, 0)),
            ScopeKind::Loop { count, .. } => {
                region.carries.iter().for_each(|&carry| self.copy(carry, 0));
                for trip in 0..count {
                    self.block(&region.body, trip);
                    let nexts: SmallVec<[_; 8]> = region
                        .carries
                        .iter()
                        .map(|&carry| self.values[graph.next(carry).index()])
                        .collect();
                    region
                        .carries
                        .iter()
                        .zip(nexts)
                        .for_each(|(&carry, next)| self.set(carry, next));
                }
            }
            ScopeKind::Function(_) | ScopeKind::Root => self.block(&region.body, 0),
        }
        region.results.iter().for_each(|&result| self.copy(result, 0));
    }

    fn guard(&mut self, region: &Region, condition: D::Scalar) {
        if !self.domain.may_hold(condition) {
            return region.results.iter().for_each(|&result| self.copy(result, 2));
        }
        self.block(&region.body, 0);
        for &result in &region.results {
            let args = &self.graph[result].args;
            self.each(result, |this, index| {
                this.domain.prim(Prim::Select, this.operands(args, index))
            });
        }
    }

    /// Sets a value component by component.
    fn each(&mut self, value: Value, mut component: impl FnMut(&mut Self, usize) -> D::Scalar) {
        let mut result = [D::Scalar::default(); 4];
        for index in 0..self.graph.width(value) {
            result[index] = component(self, index);
        }
        self.set(value, result);
    }

    fn value(&mut self, value: Value, trip: u32) {
        let graph = self.graph;
        let (node, args) = (&graph[value], &graph[value].args[..]);
        self.domain.visit(node.site);
        match node.op {
            Op::Prim(Prim::Mul) if args[0] == args[1] => {
                self.each(value, |this, index| this.domain.square(this.get(args[0], index)));
            }
            Op::Prim(prim) => {
                self.each(value, |this, index| this.domain.prim(prim, this.operands(args, index)));
            }
            Op::Swizzle(picks) => {
                self.each(value, |this, index| this.get(args[0], picks[index].into()))
            }
            Op::Construct => {
                let (mut part, mut start) = (0, 0);
                self.each(value, |this, index| {
                    if index - start == graph.width(args[part]) {
                        (part, start) = (part + 1, index);
                    }
                    this.get(args[part], index - start)
                });
            }
            Op::Enter(_) | Op::Hold | Op::Blurred => self.copy(value, 0),
            Op::Kernel(kernel) => self.kernel(value, kernel),
            Op::Field(_) => {}
            op => self.each(value, |this, index| match op {
                Op::Const(_) => {
                    let numbers = graph.constant(value).unwrap_or_default();
                    this.domain.number(node.ty.kind, numbers[index])
                }
                Op::Input(input) => this.domain.input(input, index),
                Op::Param(param) => this.domain.param(param, node.ty.kind, index),
                Op::Index(_) => this.domain.number(Kind::Float, trip.into()),
                Op::Dot => this.dot(args[0], args[1]),
                Op::Texel(first) => this.domain.texel(this.operands(args, 0), first + index),
                Op::Within => this.domain.within(this.operands(args, index)),
                op => this.domain.unresolved(op, this.operands(args, index)),
            }),
        }
    }

    fn dot(&mut self, a: Value, b: Value) -> D::Scalar {
        let mut sum = None;
        for axis in 0..self.graph.width(a) {
            let term = if a == b {
                self.domain.square(self.get(a, axis))
            } else {
                self.domain.prim(Prim::Mul, self.operands(&[a, b], axis))
            };
            sum = Some(sum.map_or(term, |sum| self.domain.prim(Prim::Add, [sum, term, term])));
        }
        sum.unwrap_or_default()
    }

    fn kernel(&mut self, call: Value, kernel: Kernel) {
        let (graph, read) = (self.graph, &self.schedule.fields[&call]);
        let operands: SmallVec<[_; 4]> = graph[call]
            .args
            .iter()
            .map(|&arg| (self.values[arg.index()], graph.width(arg)))
            .collect();
        let fields: SmallVec<[_; 8]> = read.iter().map(|(field, _)| *field).collect();
        for (&(_, value), result) in read.iter().zip(self.domain.kernel(kernel, &operands, &fields))
        {
            self.set(value, result);
        }
    }
}
