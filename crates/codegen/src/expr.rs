//! Printed expressions, and the parentheses between them.
//!
//! One rule serves both languages: arithmetic follows the usual precedence, and anything else in
//! a binary operation is parenthesised, as WGSL demands. Operands are never regrouped.

use std::{borrow::Borrow, fmt};

/// What an expression is at its top, loosest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Conditional,
    Logical(&'static str),
    Comparison,
    Bitwise(&'static str),
    Shift,
    Sum,
    Product,
    Unary,
    Primary,
}

/// The text of an expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    text: String,
    level: Level,
    /// Set if this is `x + y` or the like, which can be written `x += y`.
    update: Option<Update>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Update {
    /// The length of `x`.
    target: usize,
    /// Whether `y` is in parentheses, which it then no longer needs.
    is_wrapped: bool,
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Expr {
    /// A name or a literal.
    pub fn atom(text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            level: if text.starts_with('-') { Level::Unary } else { Level::Primary },
            text,
            update: None,
        }
    }

    fn joined(level: Level, pieces: &[&str]) -> Self {
        Self { text: pieces.concat(), level, update: None }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// A call or a constructor.
    pub fn call(function: &str, args: &[impl Borrow<Self>]) -> Self {
        let length: usize = args.iter().map(|arg| arg.borrow().text.len() + 2).sum();
        let mut text = String::with_capacity(function.len() + length);
        text.extend([function, "("]);
        for (index, arg) in args.iter().map(Borrow::borrow).enumerate() {
            match arg.level {
                _ if index + 1 == args.len() => text += &arg.text,
                // WGSL would read `f(a < b, c > d)` as a template.
                Level::Comparison => text.extend(["(", &arg.text, "), "]),
                _ => text.extend([&arg.text, ", "]),
            }
        }
        Self::atom(text + ")")
    }

    /// A member or a swizzle.
    pub fn member(&self, name: &str) -> Self {
        let [open, close] = self.brackets(Level::Primary);
        Self::joined(Level::Primary, &[open, &self.text, close, ".", name])
    }

    /// A prefix operator.
    pub fn unary(operator: &str, x: &Self) -> Self {
        let [open, close] = x.brackets(Level::Primary);
        Self::joined(Level::Unary, &[operator, open, &x.text, close])
    }

    /// An infix operator.
    pub fn binary(a: &Self, operator: &'static str, b: &Self) -> Self {
        let (level, least) = match operator {
            "*" | "/" => (Level::Product, Level::Unary),
            "+" | "-" => (Level::Sum, Level::Product),
            "<<" | ">>" => (Level::Shift, Level::Unary),
            "&" | "|" | "^" => (Level::Bitwise(operator), Level::Unary),
            "&&" | "||" => (Level::Logical(operator), Level::Comparison),
            _ => (Level::Comparison, Level::Sum),
        };
        let chains = a.level == level && !matches!(level, Level::Shift | Level::Comparison);
        let (left, right) = (a.brackets(if chains { level } else { least }), b.brackets(least));
        let pieces = [left[0], &a.text, left[1], " ", operator, " ", right[0], &b.text, right[1]];
        let updates = a.level == Level::Primary && matches!(level, Level::Sum | Level::Product);
        let update = Update { target: a.text.len(), is_wrapped: b.level < least };
        Self { update: updates.then_some(update), ..Self::joined(level, &pieces) }
    }

    /// GLSL's `condition ? yes : no`.
    pub fn conditional(condition: &Self, yes: &Self, no: &Self) -> Self {
        let parts = [(condition, " ? "), (yes, " : "), (no, "")].map(|(part, after)| {
            let [open, close] = part.brackets(Level::Logical(""));
            [open, &part.text, close, after]
        });
        Self::joined(Level::Conditional, parts.as_flattened())
    }

    /// The statement that assigns this to a variable, as `x += y` where it can be.
    pub fn assigned_to(&self, variable: &Self) -> String {
        match self.update {
            Some(Update { target, is_wrapped }) if self.text[..target] == variable.text => {
                let ((head, y), skip) = (self.text.split_at(target + 2), usize::from(is_wrapped));
                [head, "= ", &y[1 + skip..y.len() - skip], ";"].concat()
            }
            _ => [&variable.text, " = ", &self.text, ";"].concat(),
        }
    }

    /// Whether a variable's name is among the words of this expression.
    pub fn mentions(&self, variable: &Self) -> bool {
        let (text, name) = (&self.text, &variable.text);
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        text.contains(name) && text.split(|c| !is_word(c)).any(|word| word == name)
    }

    /// What to put around this where nothing looser than `level` may stand.
    fn brackets(&self, level: Level) -> [&'static str; 2] {
        if self.level < level { ["(", ")"] } else { ["", ""] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parentheses_keep_the_order_and_satisfy_wgsl() {
        let [a, b, c] = ["a", "b", "c"].map(Expr::atom);
        let left =
            |first, second| Expr::binary(&Expr::binary(&a, first, &b), second, &c).to_string();
        assert_eq!(left("-", "+"), "a - b + c");
        assert_eq!(left("+", "*"), "(a + b) * c");
        assert_eq!(left("+", "^"), "(a + b) ^ c");
        assert_eq!(left("^", "^"), "a ^ b ^ c");
        assert_eq!(left("&", "|"), "(a & b) | c");
        assert_eq!(left("||", "&&"), "(a || b) && c");
        assert_eq!(left("<", "&&"), "a < b && c");
        assert_eq!(Expr::binary(&a, "+", &Expr::binary(&b, "+", &c)).to_string(), "a + (b + c)");
        assert_eq!(Expr::unary("-", &Expr::atom("-1.0")).to_string(), "-(-1.0)");
        let comparisons = [Expr::binary(&a, "<", &b), Expr::binary(&b, ">", &c)];
        assert_eq!(Expr::call("f", &comparisons).to_string(), "f((a < b), b > c)");
        let product = Expr::binary(&a, "*", &Expr::binary(&b, "+", &c));
        assert_eq!(product.assigned_to(&a), "a *= b + c;");
        assert_eq!(product.assigned_to(&b), "b = a * (b + c);");
    }
}
