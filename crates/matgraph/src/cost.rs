//! What a material costs and what values it takes, node by node.

use crate::evaluator::channel_ranges;
use crate::{Error, Interval, Material, Request, Root, Target, View, Work};
use matgraph_ir::{Point, Reference, Specialized, cost};
use std::collections::HashMap;

/// The work of one sample, and where it goes.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The work of the outputs as written, with nothing filtered.
    pub total: Work,
    /// The work of the generated shader, with its filtering and its derived `normal`, where no
    /// octave has faded.
    pub shader: Work,
    /// The length of that shader as WGSL.
    pub shader_bytes: usize,
    /// The nodes in dependency order, then the outputs. Shared work counts where it is first written.
    pub nodes: Vec<NodeCost>,
}

/// One node, one field of a record, or one output.
#[derive(Clone, Debug)]
pub struct NodeCost {
    /// The name as written.
    pub name: String,
    /// Whether it is an output.
    pub is_output: bool,
    /// Its share of [`Cost::total`].
    pub work: Work,
    /// How many of its lattice visits have not faded at the view's pixel size, on average.
    pub visible_octaves: f64,
    /// Bounds over all space and time, at the current parameters, if it has any.
    pub guaranteed: Option<Interval>,
    /// The values that it took at points scattered over the view.
    pub sampled: Interval,
}

impl Material {
    /// Counts work and finds ranges. The view says where to sample, and how large a pixel is.
    ///
    /// ```
    /// let swirl = matgraph::Material::parse("outputs:\n  value: fbm(warp(uv, octaves=3), octaves=5)")?;
    /// let total = swirl.cost(&swirl.view(512, 512))?.total;
    /// assert_eq!((total.noise_evaluations, total.lattice_visits), (2 * 3 + 5, 3 + 5));
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn cost(&self, view: &View) -> Result<Cost, Error> {
        let program = self.program();
        let written = || program.outputs.iter().map(|output| output.name.as_str());
        let by_site = cost::of_shader(&self.specialize(&Request::values(written(), false))?);
        let mut work = HashMap::<&str, Work>::new();
        for (&site, &part) in &by_site {
            *work.entry(self.loaded.node_at(site).unwrap_or_default()).or_default() += part;
        }
        let visible = self.visible_octaves(view)?;

        let live = program.graph.live(program.outputs.iter().map(|output| output.value));
        let listed = program
            .nodes
            .iter()
            .filter(|node| live[node.value.index()] || !node.name.contains('.'));
        let roots: Vec<_> = listed
            .map(|node| Root::Node(node.name.clone()))
            .chain(written().map(|name| Root::Value(name.into())))
            .collect();
        let values = self.specialize(&Request { roots: roots.clone(), antialias: false })?;
        let guaranteed = by_output(
            &values,
            channel_ranges(&values, self.bindings(), [Interval::ANY; 3], Interval::ANY),
        );
        let sampled = by_output(&values, self.sampled_ranges(&roots, view)?.into_iter());

        let nodes = values.outputs.iter().enumerate().map(|(index, named)| {
            // The first field of a record stands for the work of all.
            let node = named.name.split('.').next().unwrap_or_default();
            let work = work.remove(node).unwrap_or_default();
            NodeCost {
                name: named.name.clone(),
                is_output: matches!(roots[index], Root::Value(_)),
                work,
                visible_octaves: visible
                    .get(node)
                    .map_or(0.0, |visits| visits.min(work.lattice_visits as f64)),
                guaranteed: Some(guaranteed[index]).filter(|range| range.is_bounded()),
                sampled: sampled[index],
            }
        });
        Ok(Cost {
            nodes: nodes.collect(),
            total: by_site.into_values().sum(),
            shader: cost::of_shader(
                &self.specialize(&Request::values(self.outputs(), self.antialias()))?,
            )
            .into_values()
            .sum(),
            shader_bytes: self.compile(Target::Wgsl)?.text.len(),
        })
    }

    /// The mean number of lattice visits that each node makes with filtering on.
    fn visible_octaves(&self, view: &View) -> Result<HashMap<&str, f64>, Error> {
        const SIDE: usize = 8;
        let mut visible = HashMap::new();
        // One output at a time, since two that are filtered differently each visit the same octave.
        for output in &self.program().outputs {
            // `height` itself is never filtered; what shows of it is its gradient.
            let is_relief = output.name == "height" && self.program().derives_normal();
            let program = self.specialize(&Request::values(
                [if is_relief { "normal" } else { &output.name }],
                true,
            ))?;
            let (mut reference, mut visits) =
                (Reference::new(&program, self.bindings()), HashMap::<_, f64>::new());
            for position in scatter(view, SIDE) {
                reference.evaluate(&Point::at(position).with_pixel(view.pixel()));
                for node in
                    reference.lattice_visits().iter().filter_map(|&site| self.loaded.node_at(site))
                {
                    *visits.entry(node).or_default() += 1.0 / (SIDE * SIDE) as f64;
                }
            }
            for (node, mean) in visits {
                let most = visible.entry(node).or_insert(mean);
                *most = mean.max(*most);
            }
        }
        Ok(visible)
    }

    /// The range of each channel over the view.
    fn sampled_ranges(&self, roots: &[Root], view: &View) -> Result<Vec<Interval>, Error> {
        const SIDE: usize = 128;
        let evaluator = self.evaluator_for(roots.iter().cloned())?;
        let positions: Vec<_> =
            scatter(view, SIDE).map(|position| position.map(|x| x as f32)).collect();
        let mut ranges =
            vec![Interval::new(f64::INFINITY, f64::NEG_INFINITY); evaluator.channels()];
        let mut values = vec![0.0; SIDE * ranges.len()];
        for row in positions.chunks(SIDE) {
            evaluator.points(row, &mut values);
            for sample in values.chunks(ranges.len()) {
                ranges
                    .iter_mut()
                    .zip(sample)
                    .for_each(|(range, &x)| *range = range.union(Interval::only(x.into())));
            }
        }
        Ok(ranges)
    }
}

/// `side` squared positions spread evenly over a view. They follow Roberts's R2 sequence, since a
/// grid would fall into step with a periodic pattern and see one value of it.
fn scatter(view: &View, side: usize) -> impl Iterator<Item = [f64; 3]> {
    const STEP: [f64; 2] = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let ([u0, v0, u1, v1], z) = (view.region, view.z);
    (0..side * side).map(move |index| {
        let [u, v] = STEP.map(|step| (0.5 + step * index as f64).fract());
        [u0 + (u1 - u0) * u, v0 + (v1 - v0) * v, z]
    })
}

/// Joins the ranges of each output's channels.
fn by_output(program: &Specialized, mut channels: impl Iterator<Item = Interval>) -> Vec<Interval> {
    let widths = program.outputs.iter().map(|output| program.graph.width(output.value));
    widths
        .map(|width| channels.by_ref().take(width).reduce(Interval::union).unwrap_or_default())
        .collect()
}
