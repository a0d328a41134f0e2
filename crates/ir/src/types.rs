//! Types, inputs, and the record of which inputs a value depends on.

use std::{fmt, ops};

/// The components of a value, unused ones 0. An `f64` holds any integer exactly; a boolean is 0 or 1.
pub type Numbers = [f64; 4];

/// What each component of a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A float32.
    Float,
    /// A wrapping 32-bit integer.
    Uint,
    /// A boolean.
    Bool,
}

/// A scalar or a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// The kind of each component.
    pub kind: Kind,
    /// The number of components, 1 to 4. A kernel call has none; its fields do.
    pub width: usize,
}

#[doc(hidden)]
impl Type {
    /// One float.
    pub const FLOAT: Self = Self::floats(1);
    /// One integer.
    pub const UINT: Self = Self { kind: Kind::Uint, width: 1 };
    /// One boolean.
    pub const BOOL: Self = Self { kind: Kind::Bool, width: 1 };

    /// `width` floats.
    pub const fn floats(width: usize) -> Self {
        Self { kind: Kind::Float, width }
    }

    /// The same kind at another width.
    pub const fn with_width(self, width: usize) -> Self {
        Self { kind: self.kind, width }
    }

    /// As GLSL spells it.
    pub fn name(self) -> &'static str {
        let names = match self.kind {
            Kind::Float => ["float", "vec2", "vec3", "vec4"],
            Kind::Uint => ["uint", "uvec2", "uvec3", "uvec4"],
            Kind::Bool => ["bool", "bvec2", "bvec3", "bvec4"],
        };
        names[self.width - 1]
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What a host supplies for each sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// Texture coordinates.
    Uv,
    /// The position in object space.
    Position,
    /// The unit normal in object space.
    Normal,
    /// Seconds.
    Time,
    /// The change of `uv` to the next pixel across.
    UvDx,
    /// The change of `uv` to the next pixel up or down.
    UvDy,
    /// The change of `position` to the next pixel across.
    PositionDx,
    /// The change of `position` to the next pixel up or down.
    PositionDy,
}

impl Input {
    /// Every input. Materials can name the first four.
    pub const ALL: [Self; 8] = [
        Self::Uv,
        Self::Position,
        Self::Normal,
        Self::Time,
        Self::UvDx,
        Self::UvDy,
        Self::PositionDx,
        Self::PositionDy,
    ];

    /// The name in materials and shaders.
    pub fn name(self) -> &'static str {
        ["uv", "position", "normal", "time", "uv_dx", "uv_dy", "position_dx", "position_dy"]
            [self as usize]
    }

    /// The type.
    pub fn ty(self) -> Type {
        Type::floats([2, 3, 3, 1, 2, 2, 3, 3][self as usize])
    }

    /// What a value that depends on it alone reads.
    pub fn reads(self) -> Reads {
        match self {
            Self::Uv => Reads::UV,
            Self::Position => Reads::POSITION,
            Self::Normal => Reads::NORMAL,
            Self::Time => Reads::TIME,
            _ => Reads::PIXEL,
        }
    }
}

/// The set of things that a value depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reads(u8);

impl Reads {
    /// Nothing: a constant, though perhaps of a loop's index.
    pub const NONE: Self = Self(0);
    /// `uv`.
    pub const UV: Self = Self(1);
    /// `position`.
    pub const POSITION: Self = Self(2);
    /// `normal`.
    pub const NORMAL: Self = Self(4);
    /// `time`.
    pub const TIME: Self = Self(8);
    /// A parameter.
    pub(crate) const PARAMS: Self = Self(16);
    /// The size of a pixel.
    pub(crate) const PIXEL: Self = Self(32);
    /// `uv` or `position`.
    pub const SPACE: Self = Self(3);
    /// Anything but parameters.
    pub const INPUTS: Self = Self(47);

    /// Whether the sets meet.
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }
}

impl ops::BitOr for Reads {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
