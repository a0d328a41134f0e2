//! A Rust struct with the bytes of a library's parameters, for a uniform buffer.

use crate::library::{banner, comment_text};
use crate::{Interface, Options, dialect};
use matgraph_ir::{Kind, Numbers, Program, Type};

fn type_name(ty: Type) -> String {
    let scalar = if ty.kind == Kind::Float { "f32" } else { "u32" };
    if ty.width == 1 { scalar.into() } else { format!("[{scalar}; {}]", ty.width) }
}

fn literal(ty: Type, numbers: Numbers) -> String {
    let scalar = |&number: &f64| {
        if ty.kind == Kind::Float { dialect::float(number) } else { (number as u32).to_string() }
    };
    let scalars: Vec<_> = numbers[..ty.width].iter().map(scalar).collect();
    if ty.width == 1 { scalars.concat() } else { format!("[{}]", scalars.join(", ")) }
}

/// Source that depends on no crate. The padding is explicit, so the struct is plain data.
pub fn text(program: &Program, options: &Options, interface: &Interface) -> String {
    let capitalized = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let name: String = interface.params_type.split('_').map(capitalized).collect();
    let (mut fields, mut defaults, mut writes) = (String::new(), String::new(), String::new());
    let mut field = |doc: &str, name: &str, ty: String, value: String| {
        fields += &format!("    /// {}\n    pub {name}: {ty},\n", comment_text(doc));
        defaults += &format!("            {name}: {value},\n");
    };
    let mut end = 0;
    let params = program.params.iter().zip(&interface.params).zip(options.defaults(program));
    for next in params.map(Some).chain([None]) {
        let start = next.map_or(interface.params_size(), |((_, member), _)| member.offset);
        if start > end {
            let words = (start - end) / 4;
            field(
                "Unused.",
                &format!("_padding_{end}"),
                format!("[u32; {words}]"),
                format!("[0; {words}]"),
            );
        }
        let Some(((param, member), default)) = next else { break };
        let (identifier, ty) = (&member.identifier, member.ty);
        field(
            param.doc.as_ref().unwrap_or(&param.name),
            identifier,
            type_name(ty),
            literal(ty, default),
        );
        end = start + 4 * ty.width;
        let bytes = if ty.width == 1 {
            "&self.{}.to_le_bytes()"
        } else {
            "self.{}.map(|x| x.to_le_bytes()).as_flattened()"
        };
        writes += &format!(
            "        bytes[{start}..{end}].copy_from_slice({});\n",
            bytes.replace("{}", identifier)
        );
    }
    let size = interface.params_size();
    let body = if writes.is_empty() {
        format!("        [0; {size}]")
    } else {
        format!("        let mut bytes = [0; {size}];\n{writes}        bytes")
    };
    format!(
        "{}
/// The layout of `{}` in a uniform buffer. Colours are linear, and a switch is 0 or 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(non_snake_case)]
pub struct {name} {{
{fields}}}

impl Default for {name} {{
    #[allow(clippy::approx_constant)]
    fn default() -> Self {{
        Self {{
{defaults}        }}
    }}
}}

impl {name} {{
    /// The contents of the buffer.
    pub fn to_bytes(self) -> [u8; {size}] {{
{body}
    }}
}}
",
        banner(program),
        interface.params_type
    )
}
