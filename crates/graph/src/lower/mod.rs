//! Turns resolved terms into IR, checking their types on the way.
//!
//! Functions are generic, so a body is checked each time that it is called. A fault becomes an
//! error at its span and a poison value, and lowering goes on.

mod call;
mod operators;
mod program;
mod uncalled;
mod value;

pub(crate) use call::Arguments;
pub(crate) use program::{Lowered, OUTPUTS, constant, lower};
pub(crate) use uncalled::check_uncalled;
pub(crate) use value::Item;

use crate::functions::{FunctionId, Functions};
use crate::limits;
use crate::lint::Threshold;
use crate::report::{Problem, Report};
use crate::resolve::{Definition, Term, TermKind};
use crate::source::Span;
use crate::syntax::Literal;
use matgraph_ir::{Builder, Reads, Scope, Site};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const WIDTH_HINT: &str = "vectors must be of one width; shorten one with a swizzle such as `.xy`, or extend the other as in `vec3(v, 0)`";

/// A type error that does not know its place yet.
#[derive(Debug)]
pub(crate) struct Fault {
    /// Empty if the cause has been reported.
    message: String,
    hint: Option<String>,
    /// The argument at fault, if it is a call's.
    argument: Option<&'static str>,
}

pub(crate) type Outcome<T> = Result<T, Fault>;

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, argument: None }
    }

    pub fn reported() -> Self {
        Self::new("")
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: self.hint.or(Some(hint.into())), ..self }
    }

    pub fn argument(self, name: &'static str) -> Self {
        Self { argument: Some(name), ..self }
    }

    /// Starts the message by saying what it is about.
    pub fn about(mut self, subject: impl FnOnce() -> String) -> Self {
        if !self.message.is_empty() {
            self.message = format!("{}: {}", subject(), self.message);
        }
        self
    }
}

/// What a [`Site`] stands for.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    /// The node or output of the material that it is part of.
    pub node: Arc<str>,
    pub span: Span,
}

impl Origin {
    /// Site 0 is no place, and site `n` is entry `n - 1`.
    pub fn find(origins: &[Self], Site(site): Site) -> Option<&Self> {
        origins.get(site.checked_sub(1)? as usize)
    }
}

/// A call whose body is being lowered.
struct Frame {
    function: FunctionId,
    /// The functions among its arguments. Another call with other ones is no recursion.
    passed: Vec<FunctionId>,
    span: Span,
}

/// All that the result of a call depends on.
type Call = (FunctionId, Box<[Option<Item>]>, Scope, Reads);

pub(crate) struct Lowering<'a> {
    pub builder: Builder,
    pub functions: &'a Functions,
    report: &'a mut Report,
    origins: Vec<Origin>,
    thresholds: Vec<Threshold>,
    node: Arc<str>,
    frames: Vec<Frame>,
    /// Loops and functions are not value-numbered, so equal calls are found here.
    calls: FxHashMap<Call, Item>,
    /// The inputs that the arguments of the outermost call name, directly or through nodes. Unlike
    /// what a value reads, this does not depend on what folds away.
    pub named: Reads,
    /// The same for each slot of the material.
    named_by_slot: Vec<Reads>,
    depth: usize,
    steps: usize,
    /// The operations that loops run again, on their trips after the first.
    repeated: usize,
    /// Whether a limit has been reported, after which nothing is lowered.
    exhausted: bool,
    /// Whether the arguments of the outermost function are made up, to check it without a call.
    is_trial: bool,
}

impl<'a> Lowering<'a> {
    fn new(functions: &'a Functions, report: &'a mut Report) -> Self {
        Self {
            builder: Builder::default(),
            functions,
            report,
            origins: Vec::new(),
            thresholds: Vec::new(),
            node: "".into(),
            frames: Vec::new(),
            calls: FxHashMap::default(),
            named: Reads::NONE,
            named_by_slot: Vec::new(),
            depth: 0,
            steps: 0,
            repeated: 0,
            exhausted: false,
            is_trial: false,
        }
    }

    /// Where the user wrote what led to `span`: inside a built-in op, that is its call.
    fn visible(&self, span: Span) -> Span {
        self.visible_under(&self.frames, span)
    }

    fn visible_under(&self, frames: &[Frame], span: Span) -> Span {
        let built_in = frames.iter().rev().take_while(|frame| frame.function.is_built_in());
        built_in.last().map_or(span, |frame| frame.span)
    }

    /// Gives the values that follow a new site.
    fn mark(&mut self, span: Span) -> Site {
        self.origins.push(Origin { node: self.node.clone(), span: self.visible(span) });
        self.builder.site = Site(self.origins.len() as u32);
        self.builder.site
    }

    /// Reports a fault, with the calls that led to it.
    fn fail(&mut self, span: Span, fault: Fault) -> Item {
        const CALLS_SHOWN: usize = 4;
        if !fault.message.is_empty() {
            let problem = Problem::error(self.visible(span), fault.message).or_hint(|| fault.hint);
            let calls = self
                .frames
                .iter()
                .enumerate()
                .rev()
                .filter(|(_, frame)| !frame.function.is_built_in());
            let note = |problem: Problem, (depth, frame): (usize, &Frame)| {
                problem.note(
                    self.visible_under(&self.frames[..depth], frame.span),
                    format!("in `{}`, called", self.functions.op(frame.function).name),
                )
            };
            self.report.add(calls.take(CALLS_SHOWN).fold(problem, note));
        }
        debug_assert!(
            self.is_trial || self.report.has_errors(),
            "poison without an error would drop an output"
        );
        Item::Poison
    }

    fn settle(&mut self, span: Span, outcome: Outcome<Item>) -> Item {
        outcome.unwrap_or_else(|fault| self.fail(span, fault))
    }

    /// Fills the slot of a node, and names its values after it.
    fn define(&mut self, definition: &Definition, slots: &mut [Item]) {
        let item = self.evaluate(&definition.term, slots);
        slots[definition.slot] =
            item.map_values(&definition.name.text, |value, name| self.builder.name(value, name));
    }

    fn evaluate(&mut self, term: &Term, slots: &[Item]) -> Item {
        self.depth += 1;
        let outcome = self.check_limits().and_then(|()| self.evaluate_kind(term, slots));
        self.depth -= 1;
        let item = self.settle(term.span, outcome);
        self.steps += item.size();
        item
    }

    /// Lowers something that will run `trips` times. Nested fractals multiply, so a short file
    /// could otherwise ask for more work than any back end can unroll.
    pub fn repeating<T>(
        &mut self,
        trips: u32,
        lower: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let before = self.builder.size() + self.repeated;
        let result = lower(self)?;
        self.repeated += (self.builder.size() + self.repeated - before) * (trips as usize - 1);
        self.check_limits().map(|()| result)
    }

    fn check_limits(&mut self) -> Outcome<()> {
        let message = if self.exhausted {
            return Err(Fault::reported());
        } else if self.depth > limits::EXPANDED_NESTING {
            format!(
                "with its functions expanded, this is nested deeper than the limit of {} levels",
                limits::EXPANDED_NESTING
            )
        } else if self.steps.max(self.builder.size()) > limits::OPERATIONS {
            format!(
                "with its functions expanded, the material has more than the limit of {} operations",
                limits::OPERATIONS
            )
        } else if self.repeated > limits::UNROLLED_OPERATIONS {
            format!(
                "with its octaves unrolled, the material has more than the limit of {} operations",
                limits::UNROLLED_OPERATIONS
            )
        } else {
            return Ok(());
        };
        self.exhausted = true;
        Err(if self.is_trial { Fault::reported() } else { Fault::new(message) })
    }

    fn evaluate_kind(&mut self, term: &Term, slots: &[Item]) -> Outcome<Item> {
        match &term.kind {
            TermKind::Invalid => Ok(Item::Poison),
            TermKind::Literal(literal) => self.literal(*literal, term.span),
            TermKind::Input(input) => {
                self.named = self.named | input.reads();
                Ok(self.builder.input(*input).into())
            }
            TermKind::Slot(slot) => {
                let named = self.named_by_slot.get(*slot).filter(|_| self.frames.is_empty());
                self.named = self.named | named.copied().unwrap_or_default();
                Ok(slots[*slot].clone())
            }
            TermKind::Choice(choice) => Ok(Item::Choice(*choice)),
            TermKind::Function(id) => Ok(Item::Function(*id)),
            TermKind::List(items) => {
                Item::List(items.iter().map(|item| self.evaluate(item, slots)).collect()).checked()
            }
            TermKind::Record(fields) => Item::Record(
                fields
                    .iter()
                    .map(|(name, field)| (name.clone(), self.evaluate(field, slots)))
                    .collect(),
            )
            .checked(),
            TermKind::Field(of, name) => {
                let of = self.evaluate(of, slots);
                let field = self.field(&of, &name.text);
                Ok(self.settle(name.span, field))
            }
            TermKind::Unary(operator, operand) => {
                let operand = self.evaluate(operand, slots);
                self.unary(*operator, &operand)
            }
            TermKind::Chain(first, rest) => {
                let first = self.evaluate(first, slots);
                rest.iter().try_fold(first, |left, (operator, right)| {
                    let right = self.evaluate(right, slots);
                    let outcome = self.binary(*operator, &left, &right, term.span);
                    Ok(self.settle(term.span, outcome))
                })
            }
            TermKind::Call(id, arguments) => {
                Ok(self.evaluate_call(*id, arguments, slots, term.span))
            }
            TermKind::CallSlot(slot, arguments) => match &slots[*slot] {
                Item::Function(id) => Ok(self.evaluate_call(*id, arguments, slots, term.span)),
                other => Err(self
                    .mismatch("a function", other)
                    .hint("pass an option on, as in `noise(p, basis=basis)`")),
            },
        }
    }

    fn literal(&mut self, literal: Literal, span: Span) -> Outcome<Item> {
        match literal {
            Literal::Number(number) => Ok(Item::number(number)),
            Literal::Bool(truth) => Ok(self.builder.truth(truth).into()),
            Literal::Color(bytes) => {
                let encoded = self.builder.floats(&bytes.map(|byte| f64::from(byte) / 255.0));
                self.call_built_in("srgb", &[encoded], span).map(Item::from)
            }
        }
    }
}
