//! Finds what a call calls, and matches its arguments to the signature.

use super::{Choice, Resolver, Term, TermKind};
use crate::functions::FunctionId;
use crate::ops::library;
use crate::report::Problem;
use crate::signature::{ArgumentKind, Op};
use crate::suggest;
use crate::syntax::{Argument, Expr, ExprKind};
use crate::yaml::Name;

/// What other shader languages and noise libraries call our ops.
const SYNONYMS: [(&str, &str); 13] = [
    ("lerp", "mix"),
    ("frac", "fract"),
    ("fmod", "mod"),
    ("rsqrt", "inversesqrt"),
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
    ("perlin", "noise"),
    ("simplex", "noise"),
    ("snoise", "noise"),
    ("voronoi", "cellular"),
    ("worley", "cellular"),
    ("fwidth", "footprint"),
];

impl Resolver<'_> {
    /// The slot of the enclosing function's input `name`, if it holds a function or an option.
    fn word_input(&self, name: &str) -> Option<usize> {
        let slot = *self.slots.get(name)?;
        matches!(self.arguments.get(slot)?.kind, ArgumentKind::Function | ArgumentKind::Choice)
            .then_some(slot)
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Argument]) -> TermKind {
        if let Some(slot) = self
            .word_input(&name.text)
            .filter(|&slot| self.arguments[slot].kind == ArgumentKind::Function)
        {
            return self.call_slot(slot, arguments);
        }
        let Some(id) = self.namespace.get(&name.text) else {
            self.check_strays(arguments.iter());
            return self.unknown_function(name, &[]);
        };
        let op = self.functions.op(id);
        let mut terms = vec![None; op.arguments.len()];
        let (mut valid, mut after_named) = (true, false);
        for (position, argument) in arguments.iter().enumerate() {
            match place(op, argument, position, after_named, &terms) {
                Ok(index) => terms[index] = Some(self.argument(&argument.value, id, index)),
                Err(problem) => {
                    valid = false;
                    self.report.add(*problem);
                    self.check_strays([argument].into_iter());
                }
            }
            after_named |= argument.name.is_some();
        }
        match op
            .arguments
            .iter()
            .zip(&terms)
            .find(|(argument, term)| argument.required && term.is_none())
        {
            _ if !valid => TermKind::Invalid,
            None => TermKind::Call(id, terms),
            Some((missing, _)) => {
                let message = format!("`{}` needs the argument `{}`", op.name, missing.name);
                self.fail(Problem::error(name.span, message).hint(usage(op)))
            }
        }
    }

    /// Looks for errors in arguments that have no place. A bare word might have been an option.
    fn check_strays<'e>(&mut self, arguments: impl Iterator<Item = &'e Argument>) {
        for argument in
            arguments.filter(|argument| !matches!(argument.value.kind, ExprKind::Name(_)))
        {
            self.term(&argument.value);
        }
    }

    fn call_slot(&mut self, slot: usize, arguments: &[Argument]) -> TermKind {
        match arguments.iter().find_map(|argument| argument.name.as_ref()) {
            Some(name) => self.fail(Problem::error(
                name.span,
                "a function that was passed in takes its arguments by position",
            )),
            None => TermKind::CallSlot(
                slot,
                arguments.iter().map(|argument| Some(self.term(&argument.value))).collect(),
            ),
        }
    }

    /// Resolves the value of an argument, where a bare word may be an option or a function.
    pub fn argument(&mut self, value: &Expr, function: FunctionId, argument: usize) -> Term {
        let (ExprKind::Name(word), span) = (&value.kind, value.span) else {
            return self.term(value);
        };
        let declared = &self.functions.op(function).arguments[argument];
        let options: Vec<_> = declared.options.iter().map(String::as_str).collect();
        let kind = if let Some(slot) = self.word_input(word) {
            TermKind::Slot(slot)
        } else if let Some(option) = declared.option(word) {
            TermKind::Choice(Choice { function, argument, option })
        } else if declared.kind == ArgumentKind::Function {
            let name = Name { text: word.clone(), span };
            self.namespace
                .get(word)
                .map_or_else(|| self.unknown_function(&name, &options), TermKind::Function)
        } else if declared.kind == ArgumentKind::Flag
            && !self.slots.contains_key(word)
            && let Some(truth) = super::switch(word)
        {
            truth
        } else if declared.kind == ArgumentKind::Choice {
            let problem =
                Problem::error(span, format!("`{word}` is not an option of `{}`", declared.name));
            self.fail(problem.hint(suggest::choices(word, options)))
        } else if let (None, Some(hint)) =
            (self.slots.get(word), suggest::did_you_mean(word, options))
        {
            self.fail(Problem::error(span, format!("unknown name `{word}`")).hint(hint))
        } else {
            return self.term(value);
        };
        Term { kind, span }
    }

    fn unknown_function(&mut self, Name { text, span }: &Name, options: &[&str]) -> TermKind {
        if self.namespace.incomplete || self.report.is_full() {
            return TermKind::Invalid;
        }
        let own = self.namespace.names.keys().map(String::as_str);
        let known = library::public().map(|op| op.name).chain(own);
        let synonym = SYNONYMS.iter().find(|(other, _)| other.eq_ignore_ascii_case(text));
        let what = if options.is_empty() { "op" } else { "option or function" };
        let problem = Problem::error(*span, format!("unknown {what} `{text}`"))
            .or_hint(|| suggest::did_you_mean(text, options.iter().copied()))
            .or_hint(|| synonym.map(|(_, ours)| format!("did you mean `{ours}`?")))
            .or_hint(|| suggest::did_you_mean(text, known))
            .or_hint(|| {
                (!options.is_empty()).then(|| {
                    format!("expected a function, {}", suggest::one_of(options.iter().copied()))
                })
            })
            .hint(match text.is_ascii() {
                true => "`matgraph nodes` lists the ops",
                false => {
                    "the names of ops are plain ASCII, and this has other letters; type it again"
                }
            });
        self.fail(problem)
    }
}

/// The index in the signature of the argument that was written at `position`.
fn place(
    op: &Op,
    argument: &Argument,
    position: usize,
    after_named: bool,
    taken: &[Option<Term>],
) -> Result<usize, Box<Problem>> {
    let problem = match &argument.name {
        None if after_named => {
            Problem::error(argument.value.span, "an argument without a name follows a named one")
        }
        None if position < taken.len() => return Ok(position),
        None => Problem::error(
            argument.value.span,
            format!("too many arguments: `{}` takes {}", op.name, taken.len()),
        ),
        Some(Name { text, span }) => match op.position(text) {
            Some(index) if taken[index].is_none() => return Ok(index),
            Some(_) => Problem::error(*span, format!("the argument `{text}` is given twice")),
            None => Problem::error(*span, format!("`{}` has no argument `{text}`", op.name))
                .or_hint(|| {
                    suggest::did_you_mean(
                        text,
                        op.arguments.iter().map(|argument| argument.name.as_str()),
                    )
                }),
        },
    };
    Err(problem.hint(usage(op)).into())
}

fn usage(op: &Op) -> String {
    format!("it is called as `{}`", op.signature())
}
