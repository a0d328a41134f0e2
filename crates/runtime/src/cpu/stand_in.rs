//! Interprets a program until compiling it would pay.
//!
//! In WebAssembly that takes long, and a program is often bound anew for each frame.

use super::{Evaluator, SimdLevel};
use matgraph_ir::Flat;
use matgraph_jit::PATIENCE;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[derive(Debug)]
pub(super) struct StandIn {
    interpreter: Evaluator,
    samples: AtomicUsize,
}

/// The interpreter takes as long for a lone point as for this many in a batch.
pub(super) const LONE_POINT: usize = 32;

impl StandIn {
    pub fn new(flat: &Arc<Flat>, pixel: [f64; 2], level: SimdLevel) -> Option<Arc<Self>> {
        PATIENCE.map(|_| {
            let interpreter = Evaluator::on(flat.clone(), pixel, level.interpreted());
            Arc::new(Self { interpreter, samples: 0.into() })
        })
    }
}

impl Evaluator {
    /// What should compute `samples` in place of this, if anything. Their whole `job` may have more.
    #[inline(always)]
    pub(super) fn stand_in(&self, samples: usize, job: usize) -> Option<&Self> {
        let (patience, own) = (PATIENCE?, self.stand_in.as_ref()?);
        let total = own.samples.load(Relaxed).saturating_add(samples);
        (total.max(job) < patience).then(|| {
            own.samples.store(total, Relaxed);
            &own.interpreter
        })
    }
}
