//! The ranges of the channels of a program: guaranteed, or as sampled.

use matgraph_ir::{Bindings, Interval, Ranges, Specialized};

/// The guaranteed range of each channel.
pub(crate) fn channel_ranges(
    program: &Specialized,
    bindings: &Bindings,
    space: [Interval; 3],
    time: Interval,
) -> impl Iterator<Item = Interval> {
    let ranges = Ranges::new(&program.graph, &program.schedule, Some(bindings), space, time);
    let channels = program.outputs.iter().flat_map(|output| {
        (0..program.graph.width(output.value)).map(|index| (output.value, index))
    });
    channels.map(move |(value, index)| ranges.component(value, index))
}

/// The least interval around some results; only 0 if there are none.
pub(crate) fn range_of(values: impl IntoIterator<Item = f32>) -> Interval {
    values.into_iter().map(|x| Interval::only(x.into())).reduce(Interval::union).unwrap_or_default()
}
