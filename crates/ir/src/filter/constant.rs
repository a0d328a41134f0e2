//! Runs work that no input changes, loops and noises included, while the graph is being built.

use super::{Mode, resolve};
use crate::{Bindings, Builder, Named, Point, Reads, Reference, Schedule, Specialized, Value};

impl Builder {
    /// Constants that equal these floats of the root scope, unless an input, a parameter or an
    /// image can change them.
    pub fn precompute(&mut self, values: &[Value]) -> Option<Vec<Value>> {
        let (graph, roots) = self.excerpt(values);
        let roots: Vec<_> = roots.into_iter().map(|root| (root, Mode::Exact)).collect();
        let (b, copies) = resolve(&graph, &roots);
        let named = |&value| Named { name: String::new(), value, site: self.site };
        let program = Specialized {
            schedule: Schedule::new(&b, copies.iter().copied()),
            outputs: copies.iter().map(named).collect(),
            graph: b.finish(),
            atlas: Default::default(),
        };
        let varies = |&copy: &Value| program.graph[copy].reads.any(Reads::INPUTS | Reads::PARAMS);
        if program.reads_atlas() || copies.iter().any(varies) {
            return None;
        }
        let numbers = Reference::new(&program, &Bindings::default()).evaluate(&Point::at([0.0; 3]));
        let mut rest = &numbers[..];
        let constant = |&value| rest.split_off(..self.width(value)).map(|own| self.floats(own));
        values.iter().map(constant).collect()
    }
}
