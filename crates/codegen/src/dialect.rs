//! All that differs between WGSL and GLSL ES 3.00: types, declarations and primitives.

use crate::expr::Expr;
use matgraph_ir::{Kind, Numbers, Prim, Type};
use matgraph_kernels::math::LARGEST_INT;
use smallvec::SmallVec;
use std::borrow::{Borrow, Cow};

/// Fragment shaders default to integers that may have 16 bits, which would ruin every hash.
pub const PRECISION: &str = "precision highp float;\nprecision highp int;\n\n";

/// The names of a vector's components.
pub const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// A shader language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Wgsl,
    Glsl,
}

use Dialect::{Glsl, Wgsl};

/// An expression with its type.
pub type Operand = (Expr, Type);

/// The shortest decimal that reads back as this float32.
pub fn float(number: f64) -> String {
    match number as f32 {
        // The shortest one is a little above the largest float, and Chromium refuses that.
        f32::MAX => "3.4028234e38".into(),
        f32::MIN => "-3.4028234e38".into(),
        // Large whole numbers are exact, so that the limits of integers can be recognised.
        number if (1e7..5e9).contains(&number.abs()) => format!("{number:.1}"),
        number => format!("{number:?}"),
    }
}

/// What stands in the constructor of a constant, or for a scalar the constant itself.
pub fn components(ty: Type, numbers: Numbers) -> Expr {
    let numbers = &numbers[..ty.width];
    let scalar = |&number: &f64| match ty.kind {
        Kind::Float => float(number),
        Kind::Uint if number < 1000.0 => format!("{}u", number as u32),
        Kind::Uint => format!("{:#010x}u", number as u32),
        Kind::Bool => (number != 0.0).to_string(),
    };
    Expr::atom(match numbers.iter().all(|&number| number == numbers[0]) {
        true => scalar(&numbers[0]),
        false => numbers.iter().map(scalar).collect::<Vec<_>>().join(", "),
    })
}

impl Dialect {
    /// The name of a type.
    pub fn ty(self, ty: Type) -> &'static str {
        let names = match ty.kind {
            _ if self == Glsl => return ty.name(),
            Kind::Float => ["f32", "vec2f", "vec3f", "vec4f"],
            Kind::Uint => ["u32", "vec2u", "vec3u", "vec4u"],
            Kind::Bool => ["bool", "vec2<bool>", "vec3<bool>", "vec4<bool>"],
        };
        names[ty.width - 1]
    }

    fn signed(self, width: usize) -> &'static str {
        let names = match self {
            Wgsl => ["i32", "vec2i", "vec3i", "vec4i"],
            Glsl => ["int", "ivec2", "ivec3", "ivec4"],
        };
        names[width - 1]
    }

    /// A constant, from its [`components`].
    pub fn literal(self, ty: Type, components: &Expr) -> Expr {
        if ty.width == 1 { components.clone() } else { self.construct(ty, &[components]) }
    }

    /// A constructor or a conversion.
    pub fn construct(self, ty: Type, parts: &[impl Borrow<Expr>]) -> Expr {
        Expr::call(self.ty(ty), parts)
    }

    /// The texel of a texture at whole coordinates, given as floats.
    pub fn fetch(self, texture: &str, at: &Expr) -> Expr {
        let at = Expr::call(self.signed(2), &[at]);
        let function = if self == Wgsl { "textureLoad" } else { "texelFetch" };
        Expr::call(function, &[Expr::atom(texture), at, Expr::atom("0")])
    }

    /// An operand at `width`.
    pub fn widen(self, (expr, ty): &Operand, width: usize) -> Cow<'_, Expr> {
        if ty.width == width {
            Cow::Borrowed(expr)
        } else {
            Cow::Owned(self.construct(ty.with_width(width), &[expr]))
        }
    }

    /// A member of a struct or a parameter.
    pub fn typed(self, name: &str, ty: &str) -> String {
        match self {
            Wgsl => [name, ": ", ty].concat(),
            Glsl => [ty, " ", name].concat(),
        }
    }

    /// The statement that declares a local.
    pub fn local(self, name: &str, ty: &str, is_mutable: bool, value: &Expr) -> String {
        let lead = match self {
            Wgsl if is_mutable => "var",
            Wgsl => "let",
            Glsl => ty,
        };
        [lead, " ", name, " = ", value.as_str(), ";"].concat()
    }

    /// The declaration of a global, signed integer constant.
    pub fn constant(self, name: &str, value: u32) -> String {
        format!("const {} = {value};", self.typed(name, self.signed(1)))
    }

    /// The head of a loop. Compilers cannot count the steps of a `rolled` one, so they do not unroll it.
    pub fn counted_loop(self, counter: &str, count: &Expr, rolled: bool) -> String {
        let lead = if self == Wgsl { "var" } else { "int" };
        let step = if rolled { format!(" = min({counter} + 1, {count})") } else { "++".into() };
        format!("for ({lead} {counter} = 0; {counter} < {count}; {counter}{step}) {{")
    }

    /// The head of a branch.
    pub fn branch(self, condition: &Expr) -> String {
        match self {
            Wgsl => format!("if {condition} {{"),
            Glsl => format!("if ({condition}) {{"),
        }
    }

    /// A struct with [`typed`](Self::typed) members.
    pub fn structure(self, name: &str, members: &[String]) -> String {
        let (separator, end) = if self == Wgsl { (",", "") } else { (";", ";") };
        let members: String =
            members.iter().flat_map(|member| ["    ", member, separator, "\n"]).collect();
        format!("struct {name} {{\n{members}}}{end}\n")
    }

    /// A function with [`typed`](Self::typed) parameters. `body` is indented lines.
    pub fn function(self, name: &str, params: &[String], returns: &str, body: &str) -> String {
        let params = params.join(", ");
        match self {
            Wgsl => ["fn ", name, "(", &params, ") -> ", returns, " {\n", body, "}\n"].concat(),
            Glsl => [returns, " ", name, "(", &params, ") {\n", body, "}\n"].concat(),
        }
    }

    /// If a line is the head of a [`function`](Self::function), the shortest body that is valid for it.
    pub fn idle_body(self, line: &str) -> Option<String> {
        let head = line.strip_suffix(" {")?;
        Some(match self {
            Wgsl => format!("return {}();", head.split_once(") -> ")?.1),
            Glsl => format!("{} idle_; return idle_;", head.strip_suffix(')')?.split_once(' ')?.0),
        })
    }

    /// A comparison of operands of one width.
    pub fn compare(self, operator: &'static str, a: &Operand, b: &Operand) -> Expr {
        let width = a.1.width.max(b.1.width);
        let [a, b] = [a, b].map(|operand| self.widen(operand, width));
        let function = match operator {
            _ if self == Wgsl || width == 1 => return Expr::binary(&a, operator, &b),
            "<" => "lessThan",
            "<=" => "lessThanEqual",
            ">" => "greaterThan",
            ">=" => "greaterThanEqual",
            "==" => "equal",
            _ => "notEqual",
        };
        Expr::call(function, &[a, b])
    }

    /// Whether a select has no spelling, and so needs a function.
    pub fn lacks_select(self, condition: Type, result: Type) -> bool {
        self == Glsl && condition.width > 1 && result.kind != Kind::Float
    }

    /// The language's own operation, with a result of type `ty`, and with no guard.
    pub fn plain(self, prim: Prim, operands: &[Operand], ty: Type) -> Expr {
        use Prim::*;
        let given = |index: usize| Cow::Borrowed(&operands[index].0);
        let wide = |index: usize| self.widen(&operands[index], ty.width);
        // A built-in function that takes the `optional` operands as scalars if all of them are.
        let builtin = |name: &str, optional: &[usize]| {
            let are_scalars = optional.iter().all(|&index| operands[index].1.width == 1);
            let arg = |index| {
                if are_scalars && optional.contains(&index) { given(index) } else { wide(index) }
            };
            Expr::call(name, &(0..operands.len()).map(arg).collect::<SmallVec<[_; 3]>>())
        };
        let arithmetic = |operator| Expr::binary(&given(0), operator, &given(1));
        let infix = |operator| Expr::binary(&wide(0), operator, &wide(1));
        let compare = |operator| self.compare(operator, &operands[0], &operands[1]);
        let convert = |x: &Expr| self.construct(ty, &[Expr::call(self.signed(ty.width), &[x])]);
        match (prim, self) {
            (Add | UintAdd, _) => arithmetic("+"),
            (Sub | UintSub, _) => arithmetic("-"),
            (Mul | UintMul, _) => arithmetic("*"),
            (Div, _) => arithmetic("/"),
            (Neg, _) => Expr::unary("-", &given(0)),
            (BitAnd, _) => infix("&"),
            (BitOr, _) => infix("|"),
            (BitXor, _) => infix("^"),
            (Shl, _) => infix("<<"),
            (Shr, _) => infix(">>"),
            (Lt | UintLt, _) => compare("<"),
            (Le, _) => compare("<="),
            (Eq, _) => compare("=="),

            (And | Or, _) if ty.width == 1 => infix(if prim == And { "&&" } else { "||" }),
            (And | Or, Wgsl) => infix(if prim == And { "&" } else { "|" }),
            (And | Or, Glsl) => {
                let [a, b] = [0, 1]
                    .map(|index| self.construct(Type::UINT.with_width(ty.width), &[wide(index)]));
                self.construct(ty, &[Expr::binary(&a, if prim == And { "&" } else { "|" }, &b)])
            }
            (Not, Glsl) if ty.width > 1 => builtin("not", &[]),
            (Not, _) => Expr::unary("!", &given(0)),
            (Select, Wgsl) => Expr::call("select", &[wide(2), wide(1), given(0)]),
            (Select, Glsl) if operands[0].1.width == 1 => {
                Expr::conditional(&given(0), &wide(1), &wide(2))
            }
            (Select, Glsl) => Expr::call("mix", &[wide(2), wide(1), given(0)]),

            (ToInt, Glsl) => {
                // WGSL saturates; GLSL leaves a float that is out of range undefined.
                let [low, high] =
                    [f64::from(i32::MIN), LARGEST_INT].map(|limit| Expr::atom(float(limit)));
                convert(&Expr::call("clamp", &[&*given(0), &low, &high]))
            }
            (ToInt | ToFloat, _) => convert(&given(0)),
            (Bits | WithBits, Wgsl) => builtin(&format!("bitcast<{}>", self.ty(ty)), &[]),
            (Bits, Glsl) => builtin("floatBitsToUint", &[]),
            (WithBits, Glsl) => builtin("uintBitsToFloat", &[]),

            (Mix, _) => builtin("mix", &[2]),
            (Round, Glsl) => builtin("roundEven", &[]),
            (Min | Max, Glsl) => builtin(prim.name(), &[1]),
            (Clamp, Glsl) => builtin("clamp", &[1, 2]),
            (Step, Glsl) => builtin("step", &[0]),
            (SmoothStep, Glsl) => builtin("smoothstep", &[0, 1]),
            (
                Abs | Sign | Min | Max | Clamp | Floor | Round | Fract | Sqrt | Exp2 | Log2 | Pow
                | Step | SmoothStep,
                _,
            ) => builtin(prim.name(), &[]),
            (Mod | Sin | Cos | Atan2 | Finite, _) => unreachable!("{prim:?} is always a helper"),
        }
    }
}
