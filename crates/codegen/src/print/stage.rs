//! Splits a very long body into functions that run one after another.
//!
//! naga takes time that is quadratic in the length of one function, here and in a user's wgpu.

use super::function::Function;
use matgraph_ir::Step;

/// The most steps that stay in one function. No material written by hand comes near this.
const LONGEST_BODY: usize = 4000;
/// The steps of one stage. Its results must fit a struct, for which WGSL promises 1,023 members.
const STAGE: usize = 250;
/// WGSL allows 255, and one more step may add many.
const MOST_ARGUMENTS: usize = 128;

/// Whether a body is long enough to split.
pub fn is_needed(steps: &[Step]) -> bool {
    steps.len() > LONGEST_BODY
}

impl Function<'_> {
    /// Writes the outermost block of a function.
    pub fn body(&mut self, mut steps: &[Step]) {
        if !is_needed(steps) {
            return self.block(steps);
        }
        while !steps.is_empty() {
            steps = &steps[self.stage(steps)..];
        }
    }

    /// Writes a function for the first few steps, and its call. Returns how many those were.
    fn stage(&mut self, steps: &[Step]) -> usize {
        let plan = self.plan;
        let mut stage = Function::within(self.scope, self.module, plan, self.leaves);
        stage.is_stage = true;
        let mut count = 0;
        while count < steps.len().min(STAGE) && stage.arguments.len() < MOST_ARGUMENTS {
            stage.block(&steps[count..=count]);
            count += 1;
        }
        let is_result = |value: &_| {
            plan.outlives(*value, &steps[count - 1]) && !stage.arguments.contains(value)
        };
        let mut results: Vec<_> = stage.bound.keys().copied().filter(is_result).collect();
        results.sort_unstable();
        if !results.is_empty() {
            let named =
                results.iter().map(|&value| (plan.get(value).name.unwrap_or("value"), value));
            let callee = stage.finish("stage", &named.collect::<Vec<_>>());
            let arguments = stage.arguments;
            self.bind_call("stage", &callee, &arguments, &results);
        }
        count
    }
}
