//! What a material costs and what values it takes, node by node.

use crate::ranges::channel_ranges;
use crate::{Error, Interval, Material, Request, Root, Target, View, Work};
use matgraph_ir::{Point, Reference, Site, Specialized, cost};
use matgraph_runtime::{Points, cpu};
use std::collections::{BTreeMap, HashMap};

/// The work of one sample, and where it goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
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
        let mut work = self.by_node(&by_site);
        let visible = self.visible_shares(view)?;

        let roots: Vec<_> = program
            .shown_nodes()
            .map(|node| Root::Node(node.name.clone()))
            .chain(written().map(|name| Root::Value(name.into())))
            .collect();
        let values = self.specialize(&Request { roots: roots.clone(), antialias: false })?;
        let guaranteed = by_output(
            &values,
            channel_ranges(&values, self.bindings(), [Interval::ANY; 3], Interval::ANY),
        );
        let sampled = by_output(&values, self.sampled_ranges(&values, view).into_iter());

        let nodes = values.outputs.iter().enumerate().map(|(index, named)| {
            // The first field of a record stands for the work of all.
            let node = named.name.split('.').next().unwrap_or_default();
            let work = work.remove(node).unwrap_or_default();
            NodeCost {
                name: named.name.clone(),
                is_output: matches!(roots[index], Root::Value(_)),
                work,
                visible_octaves: visible.get(node).unwrap_or(&0.0) * work.lattice_visits as f64,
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

    fn by_node(&self, by_site: &BTreeMap<Site, Work>) -> HashMap<&str, Work> {
        let mut work = HashMap::<_, Work>::new();
        for (&site, &part) in by_site {
            *work.entry(self.loaded.node_at(site).unwrap_or_default()).or_default() += part;
        }
        work
    }

    /// For each node, the share of its lattice visits that it makes with filtering on. Outputs that
    /// are filtered differently each visit the same octave, which a share is blind to.
    fn visible_shares(&self, view: &View) -> Result<HashMap<&str, f64>, Error> {
        const SIDE: usize = 8;
        // `height` itself is never filtered; what shows of it is its gradient.
        let is_relief = self.program().derives_normal();
        let drawn = self.outputs().into_iter().filter(|&name| !(is_relief && name == "height"));
        let program = self.specialize(&Request::values(drawn, true))?;
        let (mut reference, mut made) = (Reference::new(&program, self.bindings()), HashMap::new());
        for position in scatter(view, SIDE) {
            reference.evaluate(&Point::at(position).with_pixel(view.pixel()));
            for visits in reference.lattice_visits().chunk_by(Site::eq) {
                let node = self.loaded.node_at(visits[0]).unwrap_or_default();
                *made.entry(node).or_insert(0) += visits.len();
            }
        }
        let possible = self.by_node(&cost::of_shader(&program));
        let share = |(node, made)| {
            (node, made as f64 / (SIDE * SIDE) as f64 / possible[node].lattice_visits as f64)
        };
        Ok(made.into_iter().map(share).collect())
    }

    /// The range of each channel over the view.
    fn sampled_ranges(&self, program: &Specialized, view: &View) -> Vec<Interval> {
        const SIDE: usize = 128;
        let evaluator = cpu::Evaluator::new(program, self.bindings(), [0.0; 2]);
        let positions: Vec<_> =
            scatter(view, SIDE).map(|position| position.map(|x| x as f32)).collect();
        let mut ranges = vec![(f32::INFINITY, f32::NEG_INFINITY); evaluator.channels()];
        let mut values = vec![0.0; SIDE * ranges.len()];
        for row in positions.chunks(SIDE) {
            evaluator.sample(Points::Position(row), &mut values);
            for sample in values.chunks(ranges.len()) {
                for ((low, high), &x) in ranges.iter_mut().zip(sample) {
                    (*low, *high) = (low.min(x), high.max(x));
                }
            }
        }
        ranges.into_iter().map(|(low, high)| Interval::new(low.into(), high.into())).collect()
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
    let mut join = |width| channels.by_ref().take(width).reduce(Interval::union);
    program.places().map(|(_, place)| join(place.len()).unwrap_or_default()).collect()
}
