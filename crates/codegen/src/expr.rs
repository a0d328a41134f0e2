//! Printed expressions, and the parentheses between them.
//!
//! One rule serves both languages: arithmetic follows the usual precedence, and anything else in
//! a binary operation is parenthesised, as WGSL demands. Operands are never regrouped.

use std::fmt;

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
    /// `("x", "+= y")`, if this is `x + y` or the like.
    update: Option<Box<(String, String)>>,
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

    /// A call or a constructor.
    pub fn call(function: &str, args: &[Self]) -> Self {
        // WGSL would read `f(a < b, c > d)` as a template.
        let least = |index: usize| {
            if index + 1 < args.len() && args[index].level == Level::Comparison {
                Level::Primary
            } else {
                Level::Conditional
            }
        };
        let args: Vec<_> =
            args.iter().enumerate().map(|(index, arg)| arg.at_least(least(index))).collect();
        Self::atom(format!("{function}({})", args.join(", ")))
    }

    /// A member or a swizzle.
    pub fn member(&self, name: &str) -> Self {
        Self::atom(format!("{}.{name}", self.at_least(Level::Primary)))
    }

    /// A prefix operator.
    pub fn unary(operator: &str, x: &Self) -> Self {
        Self {
            text: format!("{operator}{}", x.at_least(Level::Primary)),
            level: Level::Unary,
            update: None,
        }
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
        let left = if chains { a.text.clone() } else { a.at_least(least) };
        let updates = a.level == Level::Primary && matches!(level, Level::Sum | Level::Product);
        let update = updates.then(|| Box::new((a.text.clone(), format!("{operator}= {b}"))));
        Self { text: format!("{left} {operator} {}", b.at_least(least)), level, update }
    }

    /// GLSL's `condition ? yes : no`.
    pub fn conditional(condition: &Self, yes: &Self, no: &Self) -> Self {
        let [condition, yes, no] =
            [condition, yes, no].map(|part| part.at_least(Level::Logical("")));
        Self {
            text: format!("{condition} ? {yes} : {no}"),
            level: Level::Conditional,
            update: None,
        }
    }

    /// The statement that assigns this to a variable, as `x += y` where it can be.
    pub fn assigned_to(&self, variable: &Self) -> String {
        match self.update.as_deref() {
            Some((target, update)) if *target == variable.text => format!("{variable} {update};"),
            _ => format!("{variable} = {self};"),
        }
    }

    /// Whether a variable's name is among the words of this expression.
    pub fn mentions(&self, variable: &Self) -> bool {
        self.text
            .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .any(|word| word == variable.text)
    }

    fn at_least(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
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
    }
}
