//! Parses an expression by precedence climbing.

use super::lexer::{self, Token};
use super::{Argument, Binary, Expr, ExprKind, Literal, Unary};
use crate::limits;
use crate::report::Problem;
use crate::source::Span;
use crate::yaml::Name;

type Parsed<T> = Result<T, Box<Problem>>;

/// Parses the scalar at `span`, and adds its tokens to `spent`.
pub(super) fn parse(text: &str, span: Span, spent: &mut usize) -> Parsed<Expr> {
    let mut parser = Parser { text, tokens: lexer::tokens(text, span, spent)?, at: 0, depth: 0 };
    let expr = parser.operators(0)?;
    match parser.peek(0) {
        Token::End => Ok(expr),
        _ => Err(parser.expected("an operator")),
    }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.at + ahead).map_or(Token::End, |&(token, _)| token)
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// An expression from `start` to the last token taken.
    fn finish(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: start.to(self.tokens[self.at - 1].1) }
    }

    fn eat(&mut self, symbol: &str) -> bool {
        let found = matches!(self.peek(0), Token::Symbol(next) if next == symbol);
        self.at += usize::from(found);
        found
    }

    fn expected(&self, what: &str) -> Box<Problem> {
        let span = self.span();
        let found = match self.peek(0) {
            Token::End => "the end of the expression".to_owned(),
            _ => format!("`{}`", &self.text[span.start as usize..span.end as usize]),
        };
        let is_number = |token| matches!(token, Token::Literal(Literal::Number(_)));
        let follows_number = self.at > 0 && is_number(self.tokens[self.at - 1].0);
        let hint = match self.peek(0) {
            Token::Symbol(",") if follows_number && is_number(self.peek(1)) => Some(
                "write decimals with a point, as in `0.5`, not a comma; write a vector as `[1, 2]`",
            ),
            Token::Symbol("=") => Some("compare with `==`"),
            Token::Symbol("[") => Some("pick components by name, as in `p.x`"),
            Token::Symbol(":") => Some("name an argument with `=`, as in `octaves=3`"),
            Token::Name("and" | "or") => Some("the logical operators are `&&`, `||` and `!`"),
            _ => None,
        };
        Problem::error(span, format!("expected {what}, found {found}"))
            .or_hint(|| hint.map(str::to_owned))
            .into()
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth <= limits::NESTING {
            return Ok(());
        }
        Err(Problem::error(self.span(), limits::too_deep())
            .hint("split it into several nodes")
            .into())
    }

    /// Operands joined by operators that bind tighter than `floor`.
    fn operators(&mut self, floor: u8) -> Parsed<Expr> {
        let (start, outer) = (self.span(), self.depth);
        self.deepen()?;
        let (first, mut rest) = (self.operand()?, Vec::new());
        while let Token::Symbol(symbol) = self.peek(0)
            && let Some(&(operator, _, precedence)) =
                Binary::TABLE.iter().find(|row| row.1 == symbol && row.2 > floor)
        {
            self.at += 1;
            rest.push((operator, self.operators(precedence)?));
        }
        self.depth = outer;
        Ok(if rest.is_empty() {
            first
        } else {
            self.finish(start, ExprKind::Chain(first.into(), rest))
        })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let start = self.span();
        while self.eat("+") {}
        for (symbol, operator) in [("-", Unary::Negate), ("!", Unary::Not)] {
            if self.eat(symbol) {
                let operand = self.operators(u8::MAX)?;
                return Ok(self.finish(start, ExprKind::Unary(operator, operand.into())));
            }
        }
        let kind = self.atom()?;
        let mut expr = self.finish(start, kind);
        while self.eat(".") {
            self.deepen()?;
            let field = self.name("a field or a swizzle")?;
            expr = self.finish(start, ExprKind::Field(expr.into(), field));
        }
        Ok(expr)
    }

    fn atom(&mut self) -> Parsed<ExprKind> {
        if let Token::Literal(literal) = self.peek(0) {
            self.at += 1;
            Ok(ExprKind::Literal(literal))
        } else if self.eat("(") {
            let inner = self.operators(0)?;
            if self.eat(")") { Ok(inner.kind) } else { Err(self.expected("`)`")) }
        } else if self.eat("[") {
            self.separated("]", |parser| parser.operators(0)).map(ExprKind::List)
        } else if self.eat("{") {
            self.separated("}", Self::field).map(ExprKind::Record)
        } else {
            let name = self.name("a value")?;
            if self.eat("(") {
                Ok(ExprKind::Call(name, self.separated(")", Self::argument)?))
            } else {
                Ok(ExprKind::Name(name.text))
            }
        }
    }

    fn name(&mut self, what: &str) -> Parsed<Name> {
        let Token::Name(text) = self.peek(0) else { return Err(self.expected(what)) };
        let name = Name { text: text.to_owned(), span: self.span() };
        self.at += 1;
        Ok(name)
    }

    fn argument(&mut self) -> Parsed<Argument> {
        let is_named = matches!(self.peek(1), Token::Symbol("="));
        let name = is_named.then(|| self.name("the name of an argument")).transpose()?;
        self.at += usize::from(is_named);
        Ok(Argument { name, value: self.operators(0)? })
    }

    /// `name=value` needs no quotes in YAML, as `name: value` does.
    fn field(&mut self) -> Parsed<(Name, Expr)> {
        let name = self.name("the name of a field")?;
        if self.eat(":") || self.eat("=") {
            Ok((name, self.operators(0)?))
        } else {
            Err(self.expected("`:` or `=`"))
        }
    }

    /// Items with commas between them, up to and including `close`.
    fn separated<T>(&mut self, close: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !matches!(self.peek(0), Token::Symbol(next) if next == close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }
}
