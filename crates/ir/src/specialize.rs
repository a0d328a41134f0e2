//! Turns a request into values: finds them by name, derives `normal`, and resolves the rest.

use crate::filter::{self, Mode};
use crate::{
    Builder, Input, Kind, Loss, Named, Op, Prim, Program, Reads, Request, Root, Schedule, Scope,
    Specialized, UnknownOutput, Value,
};
use rustc_hash::FxHashMap;

/// The outputs and nodes of a program by name, since a request may name them all.
struct Directory<'a> {
    outputs: FxHashMap<&'a str, &'a Named>,
    nodes: FxHashMap<&'a str, &'a Named>,
}

impl Program {
    /// The values that `request` needs.
    pub fn specialize(&self, request: &Request) -> Result<Specialized, UnknownOutput> {
        let mut b = Builder::extending(self.graph.clone());
        let (mut outputs, mut roots) = (Vec::new(), Vec::new());
        let directory = Directory::new(self);
        for root in &request.roots {
            let is_exact =
                !request.antialias || matches!(root, Root::Value(name) if name == "height");
            for output in directory.root(&mut b, root)? {
                roots.push((output.value, if is_exact { Mode::Exact } else { Mode::Linear }));
                outputs.push(output);
            }
        }
        let (mut b, values) = filter::resolve(&b, &roots);
        b.scope = Scope::ROOT;
        for (output, value) in outputs.iter_mut().zip(values) {
            b.site = output.site;
            output.value = b.prim(Prim::Finite, &[value]);
        }
        let schedule = Schedule::new(&b, outputs.iter().map(|output| output.value));
        Ok(Specialized { graph: b.finish(), schedule, outputs, atlas: self.atlas.clone() })
    }
}

impl<'a> Directory<'a> {
    fn new(program: &'a Program) -> Self {
        let [outputs, nodes] = [&program.outputs, &program.nodes]
            .map(|all| all.iter().map(|named| (named.name.as_str(), named)).collect());
        Self { outputs, nodes }
    }

    fn root(&self, b: &mut Builder, root: &Root) -> Result<Vec<Named>, UnknownOutput> {
        let (Root::Value(name)
        | Root::Node(name)
        | Root::UvGradient(name)
        | Root::PositionGradient(name)) = root;
        let output = if matches!(root, Root::Node(_)) { None } else { self.drawn_output(b, name) };
        let node = || self.nodes.get(name.as_str()).copied().cloned();
        let mut named = output.or_else(node).ok_or_else(|| UnknownOutput(name.clone()))?;
        b.site = named.site;
        named.value = as_float(b, named.value);
        let of = match root {
            Root::Value(_) | Root::Node(_) => return Ok(vec![named]),
            Root::UvGradient(_) => Input::Uv,
            Root::PositionGradient(_) => Input::Position,
        };
        let name = format!("{name}_{}_gradient", of.name());
        let components = b.components(named.value).into_iter();
        Ok(components
            .map(|x| Named { name: name.clone(), value: b.gradient(x, of), site: named.site })
            .collect())
    }

    /// An output, with what `height` adds to it.
    fn drawn_output(&self, b: &mut Builder, name: &str) -> Option<Named> {
        let written = self.outputs.get(name).copied().cloned();
        let Some(height) = self.outputs.get("height") else { return written };
        b.site = height.site;
        match (name, written) {
            ("normal", None) => {
                Some(Named { name: name.into(), value: normal(b, height.value), site: height.site })
            }
            ("roughness", Some(own)) => {
                Some(Named { value: roughened(b, own.value, height.value), ..own })
            }
            (_, written) => written,
        }
    }
}

fn as_float(b: &mut Builder, x: Value) -> Value {
    match b.ty(x).kind {
        Kind::Float => x,
        Kind::Bool => b.select(x, 1.0, 0.0),
        Kind::Uint => b.prim(Prim::ToFloat, &[x]),
    }
}

/// The normal of a surface that is raised by `height`: in tangent space, or in object space for a
/// solid. In an image the two are the same.
fn normal(b: &mut Builder, height: Value) -> Value {
    let is_solid = b[height].reads.any(Reads::POSITION);
    let up = if is_solid { b.input(Input::Normal) } else { b.floats(&[0.0, 0.0, 1.0]) };
    let parts = [b.gradient(height, Input::Uv), b.float(0.0)];
    let (flat, solid) = (b.construct(&parts), b.gradient(height, Input::Position));
    let outward = b.dot(solid, up);
    let outward = b.mul(up, outward);
    let along = b.sub(solid, outward);
    let slope = b.add(flat, along);
    let tilted = b.sub(up, slope);
    let tilted = b.name(tilted, "tilted");
    b.normalize(tilted)
}

/// Adds the slopes that fading took out of `height` to a GGX roughness, whose fourth power is the
/// mean square slope of the microfacets (as in Toksvig's and LEAN mapping).
fn roughened(b: &mut Builder, roughness: Value, height: Value) -> Value {
    let space =
        b.input(if b[height].reads.any(Reads::POSITION) { Input::Position } else { Input::Uv });
    let (lost, pixel) =
        (b.push(Op::Lost(Loss::Slope), &[height], b.ty(height)), b.footprint(space));
    let area = b.mul(pixel, pixel);
    let slopes = b.div(lost, area);
    let slopes = b.name(slopes, "lost_slopes");
    let alpha = b.mul(roughness, roughness);
    let total = b.mul_add(alpha, alpha, slopes);
    let alpha = b.sqrt(total);
    let rougher = b.sqrt(alpha);
    let (rougher, has_lost) = (b.min(rougher, 1.0), b.lt(0.0, slopes));
    let (rougher, has_lost) = (b.max(rougher, roughness), b.hold(has_lost));
    b.select(has_lost, rougher, roughness)
}
