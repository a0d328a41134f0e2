//! Interprets a program until compiling it would pay.

use super::Evaluator;
use crate::View;
use matgraph_jit::COMPILES_QUICKLY;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(super) struct StandIn {
    interpreter: Evaluator,
    samples: AtomicUsize,
}

/// The samples to interpret before compiling: about twice as many as repay it.
const PATIENCE: usize = 1 << 17;
/// What a lone point counts as, so that the same holds for those.
pub(super) const LONE_POINT: usize = PATIENCE / if COMPILES_QUICKLY { 512 } else { 4096 };

/// What a window counts as. That of a large image is likely to be followed by the rest.
#[inline(always)]
pub(super) fn samples_of(view: &View) -> usize {
    let whole = (view.size[0] as usize).saturating_mul(view.size[1] as usize);
    if whole < PATIENCE { view.samples() } else { whole }
}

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

    /// What should compute `samples` in place of this, if anything, while their `code` is not compiled.
    #[inline(always)]
    pub(super) fn stand_in<T>(&self, code: &OnceLock<T>, samples: usize) -> Option<&Self> {
        let own = self.stand_in.as_ref().filter(|_| code.get().is_none())?;
        let total = own.samples.load(Relaxed).saturating_add(samples);
        (total < PATIENCE).then(|| {
            own.samples.store(total, Relaxed);
            &own.interpreter
        })
    }
}
