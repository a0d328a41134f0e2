//! Counts the work of one sample, by the place in the source that causes it.

use crate::{Block, Field, Op, Prim, ScopeKind, Site, Specialized, Step};
use std::{collections::BTreeMap, iter::Sum, ops::AddAssign};

/// Work for each sample. A guard counts as taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    /// Octaves times channels, of noises, cells and hashes.
    pub noise_evaluations: u64,
    /// Searches of a lattice. The channels of an octave share one.
    pub lattice_visits: u64,
    /// Scalar operations outside those searches.
    pub arithmetic: u64,
}

impl AddAssign for Work {
    fn add_assign(&mut self, other: Self) {
        self.noise_evaluations += other.noise_evaluations;
        self.lattice_visits += other.lattice_visits;
        self.arithmetic += other.arithmetic;
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// The work that a shader does.
pub fn of_shader(Specialized { graph, schedule, .. }: &Specialized) -> BTreeMap<Site, Work> {
    let mut sites = BTreeMap::<Site, Work>::new();
    let mut pending: Vec<(&Block, u64)> = vec![(&schedule.body, 1)];
    while let Some((block, times)) = pending.pop() {
        for step in block {
            let value = match step {
                Step::Value(value) => *value,
                Step::Region(region) => {
                    let trips = if let ScopeKind::Loop { count, .. } = graph[region.scope] {
                        count
                    } else {
                        1
                    };
                    pending.push((&region.body, times * u64::from(trips)));
                    continue;
                }
            };
            let node = &graph[value];
            let work = sites.entry(node.site).or_default();
            match node.op {
                Op::Prim(Prim::Finite) => {}
                Op::Prim(_) => work.arithmetic += times * node.ty.width as u64,
                Op::Dot => work.arithmetic += times * (2 * graph.width(node.args[0]) as u64 - 1),
                Op::Kernel(kernel) => {
                    let channel = |&(field, _): &(Field, _)| match kernel {
                        crate::Kernel::Noise(_) => 1u8 << field.channel(),
                        _ => 1,
                    };
                    let channels =
                        schedule.fields[&value].iter().map(channel).fold(0, |all, one| all | one);
                    work.noise_evaluations += times * u64::from(channels.count_ones());
                    work.lattice_visits += times;
                }
                _ => {}
            }
        }
    }
    sites
}
