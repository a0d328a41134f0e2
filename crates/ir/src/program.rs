//! A whole material, and the part of it that one job needs.

use crate::{Atlas, Graph, Input, Kind, Numbers, Op, Reads, Schedule, Site, Type, Value};
use std::{fmt, ops::Range, sync::Arc};

/// How a parameter is shown and set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParamKind {
    /// A float or a vector of them.
    Number,
    /// A linear colour that was written in hex.
    Color,
    /// A 32-bit integer.
    Seed,
    /// A boolean.
    Switch,
}

impl ParamKind {
    /// The name in a manifest.
    pub fn name(self) -> &'static str {
        ["number", "color", "seed", "switch"][self as usize]
    }
}

/// A value that can change without a new shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Param {
    /// The name as written.
    pub name: String,
    /// How it is shown and set.
    pub kind: ParamKind,
    /// The type.
    pub ty: Type,
    /// The value as written; colours are linear.
    pub default: Numbers,
    /// The low end of a slider. It limits nothing.
    pub min: Option<f64>,
    /// The high end of a slider.
    pub max: Option<f64>,
    /// What it does.
    pub doc: Option<String>,
}

impl Param {
    /// One with no slider and no description.
    #[doc(hidden)]
    pub fn new(name: String, kind: ParamKind, ty: Type, default: Numbers) -> Self {
        Self { name, kind, ty, default, min: None, max: None, doc: None }
    }
}

/// An output or a node.
#[derive(Clone, Debug)]
pub struct Named {
    /// The name as written; a field of a record is `node.field`.
    pub name: String,
    /// Its value, in the root scope.
    pub value: Value,
    /// Where it was written.
    pub site: Site,
}

/// A material, as the front end leaves it.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The name as written.
    pub name: String,
    /// Every value.
    pub graph: Graph,
    /// The parameters, in the order of their indices.
    pub params: Vec<Param>,
    /// The outputs as written. `color` and `emissive` have three components.
    pub outputs: Vec<Named>,
    /// The nodes, each after those that it uses.
    pub nodes: Vec<Named>,
    /// Whether pictures are filtered unless the user says otherwise.
    pub antialias: bool,
    /// Whether it repeats over the unit square.
    pub tile: bool,
    /// The seconds after which it repeats.
    pub loop_seconds: Option<f64>,
    /// Its images.
    pub atlas: Arc<Atlas>,
}

/// The values of the parameters, and the time: what is the same for every sample of a job.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bindings {
    /// The value of each parameter.
    #[doc(hidden)]
    pub params: Vec<Numbers>,
    /// Seconds; see [`Program::wrap_time`].
    #[doc(hidden)]
    pub time: f64,
}

/// One thing to compute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Root {
    /// An output, the derived `normal`, or else a node.
    Value(String),
    /// The node, even if an output has its name.
    Node(String),
    /// The derivatives of an output or node along `u` and `v`: a vec2 for each component.
    UvGradient(String),
    /// Its derivatives along `x`, `y` and `z`: a vec3 for each component.
    PositionGradient(String),
}

/// What a job wants of a program.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The things to compute.
    pub roots: Vec<Root>,
    /// Whether to filter by the screen derivatives among the inputs. The value of `height` is
    /// exact either way, while its gradients and `normal` are filtered.
    pub antialias: bool,
}

impl Request {
    /// A request for outputs or nodes by name.
    pub fn values(names: impl IntoIterator<Item = impl Into<String>>, antialias: bool) -> Self {
        Self { roots: names.into_iter().map(|name| Root::Value(name.into())).collect(), antialias }
    }
}

/// A request named something that the program lacks.
#[derive(Clone, Debug)]
pub struct UnknownOutput(pub String);

impl fmt::Display for UnknownOutput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "there is no output or node called `{}`", self.0)
    }
}

impl std::error::Error for UnknownOutput {}

/// The values that one request needs, with derivatives and filters spelt out.
#[derive(Clone, Debug)]
pub struct Specialized {
    /// The values, live or not.
    pub graph: Graph,
    /// The order of the live ones.
    pub schedule: Schedule,
    /// Finite floats: one result for each root, but for a gradient one for each component.
    /// Gradients are named `NAME_uv_gradient` and `NAME_position_gradient`.
    pub outputs: Vec<Named>,
    /// The images of the program.
    pub atlas: Arc<Atlas>,
}

impl Specialized {
    fn live_ops(&self) -> impl Iterator<Item = &Op> {
        let live = self.graph.values().filter(|value| self.schedule.uses[value.index()] > 0);
        live.map(|value| &self.graph[value].op)
    }

    /// Whether any output needs the atlas.
    pub fn reads_atlas(&self) -> bool {
        self.live_ops().any(|op| matches!(op, Op::Texel(_)))
    }

    /// Copies `given` into `held`, without allocating. Returns whether any output reads something
    /// that this changed.
    ///
    /// # Panics
    /// If they have different numbers of parameters.
    pub fn rebind(&self, held: &mut Bindings, given: &Bindings) -> bool {
        let counts = [given.params.len(), held.params.len()];
        assert_eq!(counts[0], counts[1], "the bindings must be those of the same material");
        let is_changed = self.live_ops().any(|op| match *op {
            Op::Input(Input::Time) => held.time != given.time,
            Op::Param(index) => held.params[index] != given.params[index],
            _ => false,
        });
        held.params.copy_from_slice(&given.params);
        held.time = given.time;
        is_changed
    }

    /// The number of floats in all outputs together.
    pub fn channels(&self) -> usize {
        self.outputs.iter().map(|output| self.graph.width(output.value)).sum()
    }

    /// Each output, and its place among those floats.
    pub fn places(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.outputs.iter().scan(0, |end, output| {
            let start = *end;
            *end += self.graph.width(output.value);
            Some((output.name.as_str(), start..*end))
        })
    }

    /// The place of one output, if it is there.
    pub fn place(&self, name: &str) -> Option<Range<usize>> {
        self.places().find_map(|(own, place)| (own == name).then_some(place))
    }
}

impl Program {
    /// The parameters at their defaults, at time 0.
    pub fn bindings(&self) -> Bindings {
        Bindings { params: self.params.iter().map(|param| param.default).collect(), time: 0.0 }
    }

    /// A time within one loop, if there is one. Hosts do this in `f64`, before the time is rounded
    /// to a float32.
    pub fn wrap_time(&self, time: f64) -> f64 {
        self.loop_seconds.map_or(time, |seconds| time.rem_euclid(seconds))
    }

    /// The output that was written under this name.
    pub fn output(&self, name: &str) -> Option<&Named> {
        self.outputs.iter().find(|output| output.name == name)
    }

    /// Whether `normal` is derived from `height`.
    pub fn derives_normal(&self) -> bool {
        self.output("height").is_some() && self.output("normal").is_none()
    }

    /// Whether `normal` is in object space, and not in tangent space.
    pub fn has_solid_relief(&self) -> bool {
        let relief = self.output("normal").or(self.output("height"));
        relief.is_some_and(|relief| self.graph[relief.value].reads.any(Reads::POSITION))
    }

    /// The nodes, without those fields of records that no output reads.
    pub fn shown_nodes(&self) -> impl Iterator<Item = &Named> {
        let live = self.graph.live(self.outputs.iter().map(|output| output.value));
        self.nodes.iter().filter(move |node| live[node.value.index()] || !node.name.contains('.'))
    }

    /// The outputs as written, then `normal` if it is derived.
    pub fn output_names(&self) -> Vec<&str> {
        let written = self.outputs.iter().map(|output| output.name.as_str());
        written.chain(self.derives_normal().then_some("normal")).collect()
    }

    /// What the outputs depend on.
    pub fn reads(&self) -> Reads {
        self.outputs
            .iter()
            .fold(Reads::NONE, |reads, output| reads | self.graph[output.value].reads)
    }
}

impl Bindings {
    /// A component of a parameter as a shader gets it.
    pub(crate) fn param(&self, index: usize, kind: Kind, component: usize) -> f64 {
        let number = self.params[index][component];
        if kind == Kind::Float { f64::from(number as f32) } else { number }
    }
}
