//! The one list of primitive operations.
//!
//! Each works component by component, broadcasts scalars, and is defined for every finite input.
//! [`Prim::eval`] is that definition, in the plainest terms; it shares no code with the kernels.

use crate::Kind;
use matgraph_kernels::math::{self, LARGEST, SMALLEST};
use matgraph_kernels::{Exact, Machine};

macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident $spelling:literal ($($arg:ident),+) -> $kind:ident = $value:expr;)+) => {
        /// A primitive operation.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Prim {
            $($(#[$doc])* $name,)+
        }

        impl Prim {
            /// A lower-case name.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => $spelling,)+ }
            }

            /// The names of the operands.
            pub fn operands(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$(stringify!($arg)),+],)+ }
            }

            /// The kind of the result; `Select` has that of its branches instead.
            pub(crate) fn kind(self) -> Kind {
                match self { $(Self::$name => Kind::$kind,)+ }
            }

            /// The exact result. Operands past the last are ignored.
            pub fn eval(self, operands: [f64; 3]) -> f64 {
                match self {
                    $(Self::$name => {
                        let [$($arg,)+ ..] = operands;
                        f64::from($value)
                    })+
                }
            }
        }
    };
}

primitives! {
    /// `a + b`.
    Add "add" (a, b) -> Float = a + b;
    /// `a - b`.
    Sub "sub" (a, b) -> Float = a - b;
    /// `a * b`.
    Mul "mul" (a, b) -> Float = a * b;
    /// `a / b`, or 0 if `b` is.
    Div "divide" (a, b) -> Float = if b.abs() < SMALLEST { 0.0 } else { a / b };
    /// The floored remainder, or 0 if `y` is.
    Mod "modulo" (x, y) -> Float = if y.abs() < SMALLEST { 0.0 } else { floored_remainder(x, y) };
    /// `-x`.
    Neg "neg" (x) -> Float = -x;
    /// The magnitude.
    Abs "abs" (x) -> Float = x.abs();
    /// -1, 0 or 1.
    Sign "sign" (x) -> Float = if x == 0.0 { 0.0 } else { x.signum() };
    /// The smaller.
    Min "min" (a, b) -> Float = a.min(b);
    /// The larger.
    Max "max" (a, b) -> Float = a.max(b);
    /// `min(max(x, low), high)`, whichever bound is larger.
    Clamp "clamp" (x, low, high) -> Float = x.max(low).min(high);
    /// The line from `a` to `b`.
    Mix "mix" (a, b, t) -> Float = a * (1.0 - t) + b * t;
    /// Rounds down.
    Floor "floor" (x) -> Float = x.floor();
    /// Rounds to nearest, ties to even.
    Round "round" (x) -> Float = x.round_ties_even();
    /// `x - floor(x)`.
    Fract "fract" (x) -> Float = x - x.floor();
    /// The root, or 0 below zero.
    Sqrt "sqrt" (x) -> Float = x.max(0.0).sqrt();
    /// `2^x`, with `x` limited to [-126, 127].
    Exp2 "exp2" (x) -> Float = x.clamp(-126.0, 127.0).exp2();
    /// The binary logarithm, at least -126.
    Log2 "log2" (x) -> Float = x.max(SMALLEST).log2();
    /// `x^y`: 1 if `y` is 0, else 0 if `x` is or if there is no real power; at most `2^127`.
    Pow "pow" (x, y) -> Float = power(x, y);
    /// The sine.
    Sin "sin" (x) -> Float = x.sin();
    /// The cosine.
    Cos "cos" (x) -> Float = x.cos();
    /// The angle of `(x, y)`; 0 at the origin. Adding 0 drops the sign of a zero.
    Atan2 "atan2" (y, x) -> Float = (y + 0.0).atan2(x + 0.0);
    /// 1 from the edge on, else 0.
    Step "step" (edge, x) -> Float = x >= edge;
    /// The Hermite step, with edges in either order.
    SmoothStep "smoothstep" (edge0, edge1, x) -> Float = smoothstep(edge0, edge1, x);
    /// The largest float for an overflow, and 0 for a NaN. Every float output ends in this.
    Finite "finite" (x) -> Float = if x.is_nan() || x == 0.0 { 0.0 } else { x.clamp(-LARGEST, LARGEST) };

    /// `a < b`, for floats.
    Lt "lt" (a, b) -> Bool = a < b;
    /// `a <= b`, for floats.
    Le "le" (a, b) -> Bool = a <= b;
    /// `a == b`, for floats.
    Eq "eq" (a, b) -> Bool = a == b;
    /// Both.
    And "and" (a, b) -> Bool = a != 0.0 && b != 0.0;
    /// Either.
    Or "or" (a, b) -> Bool = a != 0.0 || b != 0.0;
    /// The opposite.
    Not "not" (x) -> Bool = x == 0.0;
    /// One of two values of any one kind.
    Select "select" (condition, yes, no) -> Float = if condition != 0.0 { yes } else { no };

    /// The wrapping sum.
    UintAdd "uint_add" (a, b) -> Uint = (a as u32).wrapping_add(b as u32);
    /// The wrapping difference.
    UintSub "uint_sub" (a, b) -> Uint = (a as u32).wrapping_sub(b as u32);
    /// The wrapping product.
    UintMul "uint_mul" (a, b) -> Uint = (a as u32).wrapping_mul(b as u32);
    /// `a < b`, unsigned.
    UintLt "uint_lt" (a, b) -> Bool = a < b;
    /// Bitwise and.
    BitAnd "bit_and" (a, b) -> Uint = a as u32 & b as u32;
    /// Bitwise or.
    BitOr "bit_or" (a, b) -> Uint = a as u32 | b as u32;
    /// Bitwise exclusive or.
    BitXor "bit_xor" (a, b) -> Uint = a as u32 ^ b as u32;
    /// Shifts left by a constant under 32.
    Shl "shl" (x, bits) -> Uint = (x as u32).wrapping_shl(bits as u32);
    /// Shifts right by a constant under 32, filling with zeros.
    Shr "shr" (x, bits) -> Uint = (x as u32).wrapping_shr(bits as u32);
    /// A whole float as a two's complement integer, clamped to [-2147483648, 2147483520].
    ToInt "to_int" (whole) -> Uint = whole.min(math::LARGEST_INT) as i32 as u32;
    /// The value of a two's complement integer.
    ToFloat "to_float" (x) -> Float = x as u32 as i32;
    /// The bits of a float.
    Bits "bits" (x) -> Uint = Exact.bits(x).0;
    /// The float with these bits.
    WithBits "with_bits" (bits) -> Float = f32::from_bits(bits as u32);
}

fn floored_remainder(x: f64, y: f64) -> f64 {
    let rest = x % y;
    if rest != 0.0 && (rest < 0.0) != (y < 0.0) { rest + y } else { rest }
}

fn power(x: f64, y: f64) -> f64 {
    if y == 0.0 {
        1.0
    } else if x.abs() < SMALLEST || (x < 0.0 && y.fract() != 0.0) {
        0.0
    } else {
        let limit = 127f64.exp2();
        x.powf(y).clamp(-limit, limit)
    }
}

fn smoothstep(edge0: f64, edge1: f64, x: f64) -> f64 {
    if (edge1 - edge0).abs() < SMALLEST {
        return f64::from(x >= edge0);
    }
    let t = ((x - edge0) / (edge1 - edge0)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

impl Prim {
    /// The result on any machine, for operations from floats to a float; `None` for the others.
    #[inline(always)]
    pub fn run<M: Machine>(self, m: M, [a, b, c]: [M::F; 3]) -> Option<M::F> {
        Some(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => math::divide(m, a, b),
            Self::Mod => math::modulo(m, a, b),
            Self::Neg => -a,
            Self::Abs => m.abs(a),
            Self::Sign => math::sign(m, a),
            Self::Min => m.min(a, b),
            Self::Max => m.max(a, b),
            Self::Clamp => m.min(m.max(a, b), c),
            // Exact at both ends, unlike `a + (b - a) * t`.
            Self::Mix => m.fma(b, c, m.fma(-a, c, a)),
            Self::Floor => m.floor(a),
            Self::Round => m.round(a),
            Self::Fract => a - m.floor(a),
            Self::Sqrt => math::sqrt(m, a),
            Self::Exp2 => math::exp2(m, a),
            Self::Log2 => math::log2(m, a),
            Self::Pow => math::pow(m, a, b),
            Self::Sin => math::sin(m, a),
            Self::Cos => math::cos(m, a),
            Self::Atan2 => math::atan2(m, a, b),
            Self::Step => m.select(m.lt(b, a), m.float(0.0), m.float(1.0)),
            Self::SmoothStep => math::smoothstep(m, a, b, c),
            Self::Finite => math::finite(m, a),
            _ => return None,
        })
    }
}
