//! Which instruction sets this machine runs.

use fearless_simd::Level;
use matgraph_jit::{IS_SUPPORTED, Isa};

/// An instruction set that this machine can run.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    /// Its usual name, such as `avx2`.
    pub name: &'static str,
    /// That of the interpreter and the grid paths.
    pub(super) level: Level,
    isa: Option<Isa>,
}

impl SimdLevel {
    pub(super) fn best() -> Self {
        Self::all().next().expect("every machine has a baseline")
    }

    /// What native code is compiled for, if any is. The constant lets other targets drop the compiler.
    pub(super) fn isa(self) -> Option<Isa> {
        self.isa.filter(|_| IS_SUPPORTED)
    }

    /// The same without native code.
    pub(super) fn interpreted(self) -> Self {
        Self { isa: None, ..self }
    }

    /// Every level that this machine can run, the widest first.
    pub fn available() -> Vec<Self> {
        Self::all().collect()
    }

    fn all() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = {
            use std::is_x86_feature_detected as has;
            let avx2 = best.as_avx2().map(Level::Avx2);
            // fearless_simd asks for the AVX-512 of Ice Lake, but that of Skylake runs native code.
            let avx512 = avx2.filter(|_| has!("avx512f") && has!("avx512dq")).map(|_| best);
            [
                ("avx512", avx512, Some(Isa::Avx512)),
                ("avx2", avx2, Some(Isa::Avx2)),
                // This runs what other processors with fused multiply-add do.
                ("avx2, interpreted", avx2, None),
                ("sse4.2", best.as_sse4_2().map(Level::Sse4_2), None),
                ("baseline", Some(Level::baseline()), None),
            ]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [("baseline", Some(best), Some(Isa::NARROWEST))];
        levels.into_iter().filter_map(|(name, level, isa)| Some(Self { name, level: level?, isa }))
    }
}
