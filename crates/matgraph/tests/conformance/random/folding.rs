//! The builder simplifies each value as it arrives, so no unoptimised graph ever exists. This
//! computes what one would give, a primitive at a time, beside the builder.

use super::seeds;
use fastrand::Rng;
use matgraph_ir::Prim::{self, *};
use matgraph_ir::{Builder, Input, Kind, Named, Point, Program, Reference, Request, Site, Value};

/// A value, and its components by plain arithmetic.
type Known = (Value, Vec<f64>);

const POSITION: [f64; 3] = [0.75, -1.5, 3.0];

const ON_FLOATS: [Prim; 20] = [
    Add, Sub, Mul, Mul, Div, Mod, Neg, Neg, Abs, Sign, Min, Max, Clamp, Mix, Floor, Pow, Step, Lt,
    Le, Eq,
];

struct Pool {
    b: Builder,
    random: Rng,
    values: Vec<Known>,
}

impl Pool {
    /// A recent value or a constant, of a width that broadcasts to `width`.
    fn operand(&mut self, kind: Kind, width: usize) -> Known {
        let suits = |(value, numbers): &&Known| {
            self.b.ty(*value).kind == kind && [1, width].contains(&numbers.len())
        };
        let recent = self.values.iter().rev().filter(suits).nth(self.random.usize(..3));
        if let Some(known) = recent.filter(|_| self.random.u32(..3) > 0) {
            return known.clone();
        }
        let choices = &[0.0, 1.0, -1.0, 2.0, 0.5][..if kind == Kind::Bool { 2 } else { 5 }];
        let width = if self.random.bool() { 1 } else { width };
        let numbers: Vec<_> = (0..width).map(|_| *self.random.choice(choices).unwrap()).collect();
        (self.b.numbers(kind, &numbers), numbers)
    }

    fn prim(&mut self, prim: Prim, kinds: [Kind; 3], width: usize) -> Known {
        let kinds = &kinds[..prim.operands().len()];
        let (values, numbers): (Vec<_>, Vec<_>) =
            kinds.iter().map(|&kind| self.operand(kind, width)).unzip();
        let component = |index: usize| {
            let of = |operand| numbers.get(operand).map_or(0.0, |x: &Vec<_>| x[index % x.len()]);
            prim.eval([0, 1, 2].map(of))
        };
        let width = numbers.iter().map(Vec::len).max().unwrap();
        (self.b.prim(prim, &values), (0..width).map(component).collect())
    }

    fn next(&mut self) -> Known {
        let width = self.random.usize(1..4);
        let [(a, x), (b, y)] = [(); 2].map(|()| self.operand(Kind::Float, width));
        let logic = self.random.choice([And, Or, Not]).unwrap();
        let arithmetic = self.random.choice(ON_FLOATS).unwrap();
        match self.random.u32(..10) {
            0 => self.prim(logic, [Kind::Bool; 3], width),
            1 => self.prim(Select, [Kind::Bool, Kind::Float, Kind::Float], width),
            2 if x.len() + y.len() <= 4 => (self.b.construct(&[a, b]), [x, y].concat()),
            3 if x.len() == y.len() => {
                (self.b.dot(a, b), vec![x.iter().zip(y).map(|(x, y)| x * y).sum()])
            }
            4 => {
                let picks: Vec<_> = (0..width).map(|_| self.random.usize(..x.len())).collect();
                (self.b.swizzle(a, &picks), picks.iter().map(|&pick| x[pick]).collect())
            }
            _ => self.prim(arithmetic, [Kind::Float; 3], width),
        }
    }
}

#[test]
fn simplified_values_match_plain_arithmetic() {
    for seed in seeds(2000) {
        let mut pool = Pool { b: Builder::default(), random: Rng::with_seed(seed), values: vec![] };
        let position = pool.b.input(Input::Position);
        pool.values.push((position, POSITION.into()));
        pool.values.push((pool.b.swizzle(position, &[2, 0]), vec![POSITION[2], POSITION[0]]));
        pool.values.push((pool.b.component(position, 1), vec![POSITION[1]]));
        for _ in 0..40 {
            let (value, numbers) = pool.next();
            // Constants round to float32, so only small exact results can be held to every bit.
            if numbers.iter().all(|x| x.abs() < 1024.0 && (x * 1024.0).fract() == 0.0) {
                pool.values.push((value, numbers));
            }
        }

        let name = |(index, &(value, _)): (usize, &Known)| Named {
            name: index.to_string(),
            value,
            site: Site::default(),
        };
        let outputs = pool.values.iter().enumerate().map(name).collect();
        let program = Program { outputs, graph: pool.b.finish(), ..Program::default() };
        let all = program.specialize(&Request::values(program.output_names(), false)).unwrap();
        let found = Reference::new(&all, &program.bindings()).evaluate(&Point::at(POSITION));
        let expected: Vec<_> = pool.values.into_iter().flat_map(|(_, numbers)| numbers).collect();
        assert_eq!(found, expected, "MATGRAPH_SEED={seed}");
    }
}
