//! The syntax tree of a value. Expressions and mappings are two spellings of it.

mod lexer;
mod mapping;
mod parser;

pub(crate) use lexer::{CONSTANTS, constant, is_name, parse_hex};
pub(crate) use mapping::{check_name, expression};

use crate::source::Span;
use crate::yaml::Name;

#[derive(Clone, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum ExprKind {
    /// Something whose fault has been reported.
    Invalid,
    Literal(Literal),
    Name(String),
    List(Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    /// A field of a record, or a swizzle.
    Field(Box<Expr>, Name),
    Unary(Unary, Box<Expr>),
    /// Operators applied from left to right. A long sum is flat, so walking it needs no stack.
    Chain(Box<Expr>, Vec<(Binary, Expr)>),
    Call(Name, Vec<Argument>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Literal {
    Number(f64),
    Bool(bool),
    /// The bytes of an sRGB colour.
    Color([u8; 3]),
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

impl Binary {
    /// Each operator with its spelling and its precedence; higher binds tighter.
    const TABLE: [(Self, &str, u8); 13] = [
        (Self::Or, "||", 1),
        (Self::And, "&&", 2),
        (Self::Equal, "==", 3),
        (Self::NotEqual, "!=", 3),
        (Self::Less, "<", 4),
        (Self::LessEqual, "<=", 4),
        (Self::Greater, ">", 4),
        (Self::GreaterEqual, ">=", 4),
        (Self::Add, "+", 5),
        (Self::Subtract, "-", 5),
        (Self::Multiply, "*", 6),
        (Self::Divide, "/", 6),
        (Self::Modulo, "%", 6),
    ];

    pub fn symbol(self) -> &'static str {
        Self::TABLE[self as usize].1
    }
}
