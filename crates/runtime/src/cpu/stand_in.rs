//! Interprets a program until compiling it would pay.

use super::Evaluator;
use matgraph_jit::COMPILES_QUICKLY;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Debug)]
pub(super) struct StandIn {
    interpreter: Evaluator,
    samples: AtomicUsize,
}

/// The samples to interpret before compiling: about twice as many as repay it.
const PATIENCE: usize = 1 << 17;
/// What a lone point counts as, so that the same holds for those.
pub(super) const LONE_POINT: usize = PATIENCE / if COMPILES_QUICKLY { 512 } else { 4096 };

impl Evaluator {
    /// Has it wait for work before it compiles, which suits bindings that may last only a frame.
    pub fn patient(mut self) -> Self {
        if self.level.isa().is_some() {
            self.stand_in.get_or_insert_with(|| {
                let interpreter = Self::on(self.flat.clone(), self.pixel, self.level.interpreted());
                Arc::new(StandIn { interpreter, samples: 0.into() })
            });
        }
        self
    }

    /// What should compute `samples` in place of this, if anything. Their whole `job` may have more.
    #[inline(always)]
    pub(super) fn stand_in(&self, samples: usize, job: usize) -> Option<&Self> {
        let own = self.stand_in.as_ref()?;
        let total = own.samples.load(Relaxed).saturating_add(samples);
        (total.max(job) < PATIENCE).then(|| {
            own.samples.store(total, Relaxed);
            &own.interpreter
        })
    }
}
