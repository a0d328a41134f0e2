//! Holds whole materials on the CPU engine to what the docs promise of them.

mod antialias;
mod choices;
mod derivatives;
mod engine;
mod fractals;
mod patterns;
mod tiling;

use matgraph_ir::{Bindings, Point, Program, Reference, Request, Root};
use matgraph_runtime::{Points, View, cpu::Evaluator};

fn try_load(text: &str) -> Result<Program, String> {
    let loaded = matgraph_graph::load_text(text, "test.yaml", matgraph_graph::FileAccess::Denied);
    loaded.map(|loaded| loaded.program).map_err(|errors| errors.to_string())
}

fn load(text: &str) -> Program {
    try_load(text).unwrap_or_else(|errors| panic!("{errors}"))
}

/// A material whose one output, `value`, is this expression.
fn text_of(expression: &str) -> String {
    format!("outputs:\n  value: {expression}\n")
}

fn recipe(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../../graphs/{name}.yaml", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// A program with its bindings, and the output under test.
struct Subject {
    program: Program,
    bindings: Bindings,
    output: String,
}

impl Subject {
    fn new(text: &str, output: &str) -> Self {
        let program = load(text);
        Self { bindings: program.bindings(), program, output: output.into() }
    }

    fn of(expression: &str) -> Self {
        Self::new(&text_of(expression), "value")
    }

    fn evaluator(&self, antialias: bool, pixel: [f64; 2]) -> Evaluator {
        Evaluator::new(
            &self.program.specialize(&Request::values([&self.output], antialias)).unwrap(),
            &self.bindings,
            pixel,
        )
    }

    fn render(&self, view: &View, antialias: bool) -> Vec<f32> {
        render(&self.evaluator(antialias, view.pixel()), view)
    }

    fn sample(&self, points: &[[f32; 3]]) -> Vec<f32> {
        let evaluator = self.evaluator(false, [0.0; 2]);
        let mut out = vec![f32::NAN; points.len() * evaluator.channels()];
        evaluator.sample(Points::Position(points), &mut out);
        out
    }

    fn exact(&self, points: impl IntoIterator<Item = Point>) -> Vec<f64> {
        self.exact_root(Root::Value(self.output.clone()), points)
    }

    fn exact_root(&self, root: Root, points: impl IntoIterator<Item = Point>) -> Vec<f64> {
        let specialized =
            self.program.specialize(&Request { roots: vec![root], antialias: false }).unwrap();
        let mut reference = Reference::new(&specialized, &self.bindings);
        points.into_iter().flat_map(|point| reference.evaluate(&point)).collect()
    }
}

fn render(evaluator: &Evaluator, view: &View) -> Vec<f32> {
    let mut out = vec![f32::NAN; view.samples() * evaluator.channels()];
    evaluator.render(view, &mut out);
    out
}

fn view(side: u32, region: [f64; 4]) -> View {
    View { region, ..View::new(side, side) }
}

fn pixels(view: &View) -> impl Iterator<Item = Point> {
    (0..view.size[1])
        .flat_map(move |row| (0..view.size[0]).map(move |column| view.point(column, row)))
}

fn random_points(count: usize, reach: f32) -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(11);
    (0..count).map(|_| [(); 3].map(|()| (random.f32() * 2.0 - 1.0) * reach)).collect()
}

fn wide<T: Copy + Into<f64>>(values: &[T]) -> impl Iterator<Item = f64> + Clone {
    values.iter().map(|&x| x.into())
}

fn mean<T: Copy + Into<f64>>(values: &[T]) -> f64 {
    wide(values).sum::<f64>() / values.len() as f64
}

fn deviation<T: Copy + Into<f64>>(values: &[T]) -> f64 {
    rms_error(values, &vec![mean(values); values.len()])
}

fn rms_error<A: Copy + Into<f64>, B: Copy + Into<f64>>(a: &[A], b: &[B]) -> f64 {
    assert_eq!(a.len(), b.len());
    (wide(a).zip(wide(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64).sqrt()
}

fn largest_error<A: Copy + Into<f64>, B: Copy + Into<f64>>(a: &[A], b: &[B]) -> f64 {
    assert_eq!(a.len(), b.len());
    wide(a).zip(wide(b)).map(|(a, b)| (a - b).abs()).max_by(f64::total_cmp).unwrap()
}
