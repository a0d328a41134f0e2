//! What a host must know to call a library: its names, and the layout of its parameters.
//!
//! Parameters are scalars and vectors in the order written, for which WGSL's uniform layout and
//! GLSL's `std140` agree. The size is rounded up to 16 bytes, as WebGL2 demands.

use crate::namer::{Namer, Names};
use matgraph_ir::{Bindings, Kind, Program, Reads, Specialized, Type};

/// A member of `NAME_Params` or `NAME_Output`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Member {
    /// The name in the material.
    pub name: String,
    /// The name in the shader.
    pub identifier: String,
    /// The type in the shader. A switch is an integer, 0 or 1, since uniforms hold no booleans.
    pub ty: Type,
    /// Bytes from the start of the struct.
    pub offset: usize,
}

/// The public names of a library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface {
    /// What every global starts with, before an underscore.
    pub prefix: String,
    /// The struct of parameters.
    pub params_type: String,
    /// The struct of inputs.
    pub input_type: String,
    /// The struct of outputs.
    pub output_type: String,
    /// The function that returns the default parameters.
    pub default_params: String,
    /// The function from an input and parameters to an output.
    pub entry: String,
    /// The parameters.
    pub params: Vec<Member>,
    /// The outputs.
    pub outputs: Vec<Member>,
    /// What they depend on.
    #[doc(hidden)]
    pub reads: Reads,
    /// If they read images, the texture that the host must declare and fill with the atlas.
    pub atlas: Option<String>,
}

fn lay_out<'a>(members: impl Iterator<Item = (&'a String, Type)>) -> Vec<Member> {
    let (mut names, mut end) = (Names::default(), 0usize);
    let place = |(name, ty): (&String, Type)| {
        let offset = end.next_multiple_of(4 * ty.width.next_power_of_two());
        end = offset + 4 * ty.width;
        let ty = if ty.kind == Kind::Bool { Type { kind: Kind::Uint, ..ty } } else { ty };
        Member { name: name.clone(), identifier: names.member(name), ty, offset }
    };
    members.map(place).collect()
}

impl Interface {
    pub(crate) fn new(namer: &mut Namer, program: &Program, specialized: &Specialized) -> Self {
        let outputs = specialized
            .outputs
            .iter()
            .map(|output| (&output.name, specialized.graph.ty(output.value)));
        Self {
            prefix: namer.prefix().into(),
            params_type: namer.global("Params"),
            input_type: namer.global("Input"),
            output_type: namer.global("Output"),
            default_params: namer.global("default_params"),
            entry: namer.global("evaluate"),
            atlas: specialized.reads_atlas().then(|| namer.global("atlas")),
            params: lay_out(program.params.iter().map(|param| (&param.name, param.ty))),
            outputs: lay_out(outputs),
            reads: specialized
                .outputs
                .iter()
                .fold(Reads::NONE, |reads, output| reads | specialized.graph[output.value].reads),
        }
    }

    /// The size of the parameters in a uniform buffer.
    pub fn params_size(&self) -> usize {
        self.params.last().map_or(4, |last| last.offset + 4 * last.ty.width).next_multiple_of(16)
    }

    /// The contents of a uniform buffer that holds these parameters.
    pub fn params_bytes(&self, bindings: &Bindings) -> Vec<u8> {
        let mut bytes = vec![0; self.params_size()];
        for (member, numbers) in self.params.iter().zip(&bindings.params) {
            for (slot, &number) in
                bytes[member.offset..].chunks_mut(4).zip(&numbers[..member.ty.width])
            {
                let word = if member.ty.kind == Kind::Float {
                    (number as f32).to_bits()
                } else {
                    number as u32
                };
                slot.copy_from_slice(&word.to_le_bytes());
            }
        }
        bytes
    }

    /// The number of floats in all outputs together.
    #[doc(hidden)]
    pub fn channels(&self) -> usize {
        self.outputs.iter().map(|output| output.ty.width).sum()
    }

    /// An expression for each of those floats, given one for the output struct.
    #[doc(hidden)]
    pub fn channel_expressions(&self, output: &str) -> Vec<String> {
        let mut channels = Vec::new();
        for Member { identifier, ty, .. } in &self.outputs {
            let suffixes =
                if ty.width == 1 { &[""][..] } else { &[".x", ".y", ".z", ".w"][..ty.width] };
            channels.extend(suffixes.iter().map(|suffix| format!("{output}.{identifier}{suffix}")));
        }
        channels
    }
}
