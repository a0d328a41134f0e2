//! Lowers a whole material: its parameters, nodes and outputs.

use super::{Fault, Item, Lowering, Origin, Outcome};
use crate::functions::{FunctionId, Functions};
use crate::lint::Threshold;
use crate::material::{self, Material};
use crate::ops::library;
use crate::report::Report;
use crate::resolve::{Definition, Term, TermKind};
use crate::syntax::Literal;
use matgraph_ir::{Kind, Named, Numbers, Param, ParamKind, Program, Site, Type, Value};
use rustc_hash::FxHashSet;

/// The outputs that have a meaning, and their widths.
pub(crate) const OUTPUTS: [(&str, usize); 8] = [
    ("color", 3),
    ("alpha", 1),
    ("roughness", 1),
    ("metalness", 1),
    ("height", 1),
    ("ao", 1),
    ("emissive", 3),
    ("normal", 3),
];

pub(crate) struct Lowered {
    pub program: Program,
    pub origins: Vec<Origin>,
    pub thresholds: Vec<Threshold>,
    pub called: FxHashSet<FunctionId>,
    /// How much of the limit on operations it took.
    pub operations: usize,
}

/// Lowers a material. The result means nothing if errors are reported.
pub(crate) fn lower(material: &Material, functions: &Functions, report: &mut Report) -> Lowered {
    // A parameter is an integer if it reaches a seed, which shows only once it has been lowered. A
    // right guess saves lowering it again.
    let guess: Vec<_> = material.params.iter().map(looks_like_seed).collect();
    let (lowered, seeds) = Lowering::new(functions, report).material(material, &guess);
    if report.has_errors() || seeds == guess {
        return lowered;
    }
    drop(lowered);
    Lowering::new(functions, report).material(material, &seeds).0
}

fn looks_like_seed(param: &material::Param) -> bool {
    param.name.text.contains("seed")
        && matches!(param.default.kind, TermKind::Literal(Literal::Number(x)) if is_uint(x))
}

fn is_uint(number: f64) -> bool {
    f64::from(number as u32) == number
}

/// The type and value of a constant expression.
pub(crate) fn constant(
    term: &Term,
    functions: &Functions,
    report: &mut Report,
) -> Option<(Type, Numbers)> {
    Lowering::new(functions, report).constant(term)
}

impl Lowering<'_> {
    /// Also says which parameters reach a seed.
    fn material(mut self, material: &Material, seeds: &[bool]) -> (Lowered, Vec<bool>) {
        let mut slots = vec![Item::Poison; material.block.slots];
        self.named_by_slot = vec![Default::default(); slots.len()];
        let (mut params, mut nodes, mut outputs) = (Vec::new(), Vec::new(), Vec::new());
        for (index, written) in material.params.iter().enumerate() {
            if let Some(param) = self.param(written, seeds[index]) {
                slots[index] = self.param_item(index, &param);
                params.push(param);
            }
        }
        for definition in &material.block.definitions {
            self.node = definition.name.text.as_str().into();
            let site = self.mark(definition.name.span);
            self.define(definition, &mut slots);
            self.named_by_slot[definition.slot] = std::mem::take(&mut self.named);
            if definition.slot < material.first_output {
                self.list_node(
                    definition.name.text.clone(),
                    &slots[definition.slot],
                    site,
                    &mut nodes,
                );
            } else {
                outputs.push((definition, site));
            }
        }
        outputs.sort_by_key(|(definition, _)| definition.slot);
        let outputs = self.outputs(&outputs, &slots);

        let live = self.builder.live(outputs.iter().chain(&nodes).map(|named| named.value));
        let reaches_seed =
            |item: &Item| matches!(item, Item::Whole { seed, .. } if live[seed.index()]);
        let operations = self.steps.max(self.builder.size());
        let program = Program {
            atlas: Default::default(),
            name: String::new(),
            graph: self.builder.finish(),
            params,
            outputs,
            nodes,
            antialias: material.antialias,
            tile: material.tile,
            loop_seconds: material.loop_seconds,
        };
        let called = self.calls.into_keys().map(|(id, ..)| id).collect();
        let (origins, thresholds) = (self.origins, self.thresholds);
        let lowered = Lowered { program, origins, thresholds, called, operations };
        (lowered, slots[..seeds.len()].iter().map(reaches_seed).collect())
    }

    fn constant(&mut self, term: &Term) -> Option<(Type, Numbers)> {
        let item = self.evaluate(term, &[]);
        self.numbers(&item).map_err(|fault| self.fail(term.span, fault)).ok()
    }

    fn numbers(&mut self, item: &Item) -> Outcome<(Type, Numbers)> {
        let value = self.value(item)?;
        let ty = self.builder.ty(value);
        let unknown = || {
            Fault::new("expected a constant")
                .hint("use numbers and arithmetic here, and compute the rest in `nodes`")
        };
        let mut numbers = self.builder.known(value).ok_or_else(unknown)?;
        // Literals keep the digits that they were written with.
        let parts = if let Item::List(items) = item { items } else { std::slice::from_ref(item) };
        if parts.len() == ty.width {
            numbers
                .iter_mut()
                .zip(parts)
                .for_each(|(number, part)| *number = part.as_number().unwrap_or(*number));
        }
        if ty.kind == Kind::Bool && ty.width > 1 {
            Err(self.mismatch("one bool", item))
        } else {
            Ok((ty, numbers))
        }
    }

    fn param(&mut self, written: &material::Param, is_seed: bool) -> Option<Param> {
        let (ty, default) = self.constant(&written.default)?;
        let is_color = match written.default.kind {
            TermKind::Call(id, _) => library::find("srgb") == Some(id) && ty.width == 3,
            ref other => matches!(other, TermKind::Literal(Literal::Color(_))),
        };
        let (kind, ty) = match ty.kind {
            Kind::Bool => (ParamKind::Switch, ty),
            _ if is_seed => (ParamKind::Seed, Type::UINT),
            _ if is_color => (ParamKind::Color, ty),
            _ => (ParamKind::Number, ty),
        };
        let material::Param { name, min, max, doc, .. } = written;
        let mut param = Param::new(name.text.clone(), kind, ty, default);
        (param.min, param.max, param.doc) = (*min, *max, doc.clone());
        Some(param)
    }

    fn param_item(&mut self, index: usize, param: &Param) -> Item {
        let (value, default) = (self.builder.param(index, param.ty), param.default[0]);
        if param.ty == Type::UINT {
            // The float is made from the parameter too, so only a copy can show a use as a seed.
            let float = Item::float_of(&mut self.builder, value);
            Item::Whole { float, seed: self.builder.hold(value) }
        } else if param.ty == Type::FLOAT && is_uint(default) {
            self.seed(&value.into()).map_or(Item::Poison, |seed| Item::Whole { float: value, seed })
        } else {
            value.into()
        }
    }

    /// Lists the parts of a node that can be drawn.
    fn list_node(&mut self, name: String, item: &Item, site: Site, nodes: &mut Vec<Named>) {
        if let Item::Record(fields) = item {
            fields.iter().for_each(|(field, item)| {
                self.list_node(format!("{name}.{field}"), item, site, nodes)
            });
        } else if let Ok(value) = self.as_floats(item) {
            // Nested records make long names, which take as much memory as operations do.
            self.steps += name.len() / 32;
            nodes.push(Named { name, value, site });
        }
    }

    fn outputs(&mut self, written: &[(&Definition, Site)], slots: &[Item]) -> Vec<Named> {
        let meaning = |definition: &Definition| {
            OUTPUTS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&definition.name.text))
        };
        let has_alpha =
            written.iter().any(|(definition, _)| meaning(definition) == Some(("alpha", 1)));
        let mut outputs = Vec::<Named>::new();
        for &(definition, site) in written {
            self.builder.site = site;
            let (name, item) = (&definition.name.text, &slots[definition.slot]);
            let parts = match meaning(definition) {
                Some((name, _)) if outputs.iter().any(|output| output.name == name) => {
                    Err(Fault::new("it is defined twice"))
                }
                Some(meaning) => self.meaningful_output(item, meaning, has_alpha),
                None => self.as_floats(item).map(|value| vec![(name.as_str(), value)]),
            };
            match parts {
                Ok(parts) => outputs.extend(parts.into_iter().map(|(name, value)| Named {
                    name: name.to_owned(),
                    value,
                    site,
                })),
                Err(fault) => {
                    _ = self.fail(definition.term.span, fault.about(|| format!("output `{name}`")))
                }
            }
        }
        outputs
    }

    /// The output at its proper width; a vec4 `color` is also the `alpha`, if there is no other.
    fn meaningful_output<'n>(
        &mut self,
        item: &Item,
        (name, width): (&'n str, usize),
        has_alpha: bool,
    ) -> Outcome<Vec<(&'n str, Value)>> {
        let value = self.as_floats(item)?;
        if name == "color" && self.builder.width(value) == 4 && !has_alpha {
            return Ok(vec![
                (name, self.builder.swizzle(value, &[0, 1, 2])),
                ("alpha", self.builder.component(value, 3)),
            ]);
        }
        Ok(vec![(name, self.floats_of_width(&value.into(), width)?)])
    }
}
