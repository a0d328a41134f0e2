//! The nodes and outputs of a material as written, and what each names, for drawing the graph.

use crate::functions::Functions;
use crate::material::Material;
use crate::resolve::{Term, TermKind};
use rustc_hash::FxHashMap;

/// A node or an output.
#[derive(Clone, Debug)]
pub struct Vertex {
    /// The name as written.
    pub name: String,
    /// Whether it is an output.
    pub is_output: bool,
    /// The outermost op or operator, if it has one.
    pub op: Option<String>,
    /// The vertices that it names. They come before it.
    pub uses: Vec<usize>,
    /// The parameters that it names.
    pub params: Vec<usize>,
}

/// The vertices of a material that has no errors.
pub(crate) fn outline(material: &Material, functions: &Functions) -> Vec<Vertex> {
    let definitions = &material.block.definitions;
    let index_of: FxHashMap<_, _> = definitions.iter().map(|own| own.slot).zip(0..).collect();
    let vertices = definitions.iter().map(|definition| {
        let mut slots = definition.uses.clone();
        slots.sort_unstable();
        slots.dedup();
        Vertex {
            name: definition.name.text.clone(),
            is_output: definition.slot >= material.first_output,
            op: outermost(&definition.term, functions).map(str::to_owned),
            uses: slots.iter().filter_map(|slot| index_of.get(slot).copied()).collect(),
            params: slots.into_iter().filter(|&slot| slot < material.params.len()).collect(),
        }
    });
    vertices.collect()
}

fn outermost<'a>(mut term: &Term, functions: &'a Functions) -> Option<&'a str> {
    while let TermKind::Field(inner, _) | TermKind::Unary(_, inner) = &term.kind {
        term = inner;
    }
    match &term.kind {
        TermKind::Call(id, _) => Some(&functions.op(*id).name),
        TermKind::Chain(_, rest) => rest.last().map(|(operator, _)| operator.symbol()),
        _ => None,
    }
}
