//! Writes the expression of one value, with its inline operands.

use super::form::Form;
use super::function::{Function, Leaves};
use super::{Callee, Source};
use crate::dialect::{self, COMPONENTS, Operand};
use crate::expr::Expr;
use matgraph_ir::{Kernel, Prim, Type, Value};
use matgraph_kernels::hash::CHANNEL;
use smallvec::SmallVec;
use std::rc::Rc;

impl Function<'_> {
    /// How to use a value here.
    pub fn expr(&mut self, value: Value) -> Expr {
        if let Some(expr) = self.bound.get(&value) {
            return expr.clone();
        }
        let (graph, entry) = (self.plan.graph, self.plan.get(value));
        let is_named = !entry.is_inline
            || matches!(entry.form, Some(Form::Field | Form::Input(_) | Form::Param(_)));
        let is_outside = (self.is_stage && is_named)
            || graph.depth(graph[value].scope) < graph.depth(self.scope);
        match (entry.form, self.leaves) {
            (Some(Form::Literal), _) => self.spell(value),
            _ if !is_outside => self.spell(value),
            (Some(Form::Input(input)), _) => self.receive(value, value, Some(input.name())),
            (Some(Form::Param(index)), Leaves::Structs(interface)) => {
                self.receive(value, value, Some(&interface.params[index].name))
            }
            (Some(Form::Param(index)), Leaves::Arguments(params)) => {
                self.receive(value, value, Some(params[index].0))
            }
            _ => self.receive(value, value, entry.name),
        }
    }

    /// The expression that computes a value.
    pub fn spell(&mut self, value: Value) -> Expr {
        let (graph, entry, dialect) = (self.plan.graph, self.plan.get(value), self.module.dialect);
        let ty = graph.ty(value);
        let form = entry.form.expect("the plan has a form for each operand");
        if let Form::Kernel(kernel, call) = form {
            return self.kernel_call(kernel, call, &entry.operands).1;
        }
        let operands: SmallVec<[Operand; 4]> =
            entry.operands.iter().map(|&operand| (self.expr(operand), graph.ty(operand))).collect();
        let exprs = || operands.iter().map(|(expr, _)| expr).collect::<SmallVec<[_; 4]>>();
        let widened =
            || operands.iter().map(|operand| dialect.widen(operand, ty.width)).collect::<Vec<_>>();
        let plain = |prim, operands: &[Operand]| {
            let width = operands.iter().map(|operand| operand.1.width).max().unwrap_or(1);
            (dialect.plain(prim, operands, ty.with_width(width)), ty.with_width(width))
        };
        match form {
            Form::Literal => dialect.literal(ty, &self.plan.literals[&value]),
            Form::Input(input) => Expr::atom("at").member(input.name()),
            Form::Param(index) => {
                let Leaves::Structs(interface) = self.leaves else {
                    unreachable!("a helper binds its arguments")
                };
                let member = Expr::atom("params").member(&interface.params[index].identifier);
                if interface.params[index].ty == ty {
                    member
                } else {
                    dialect.construct(ty, &[member])
                }
            }
            Form::Counter(scope) => dialect.construct(ty, &[&self.counters[&scope]]),
            Form::Plain(Prim::Select) if dialect.lacks_select(operands[0].1, ty) => {
                Expr::call(&self.module.select(ty), &widened())
            }
            Form::Plain(prim) => dialect.plain(prim, &operands, ty),
            Form::Guarded(prim) => {
                Expr::call(&self.module.helper(Source::Prim(prim, ty.width)).name, &widened())
            }
            Form::Compare(operator) => dialect.compare(operator, &operands[0], &operands[1]),
            Form::Builtin(name) => Expr::call(name, &exprs()),
            Form::Minus(constant) => {
                let (ty, numbers) =
                    (graph.ty(constant), graph.constant(constant).unwrap_or_default());
                let constant = dialect.literal(ty, &dialect::components(ty, numbers.map(f64::abs)));
                let product = operands.get(1).map(|(x, _)| Expr::binary(x, "*", &constant));
                Expr::binary(&operands[0].0, "-", &product.unwrap_or(constant))
            }
            Form::RootOfPositive => {
                plain(
                    Prim::Sqrt,
                    &[plain(Prim::Max, &[operands[0].clone(), (Expr::atom("0.0"), Type::FLOAT)])],
                )
                .0
            }
            Form::MinOfMax => {
                plain(Prim::Min, &[plain(Prim::Max, &operands[..2]), operands[2].clone()]).0
            }
            Form::Construct => dialect.construct(ty, &exprs()),
            Form::Swizzle(picks) => operands[0]
                .0
                .member(&picks.map(|pick| COMPONENTS[usize::from(pick)])[..ty.width].concat()),
            Form::Texel => {
                let atlas = self.module.atlas.as_deref().expect("the interface names the atlas");
                dialect.fetch(atlas, &dialect.construct(Type::floats(2), &exprs()))
            }
            Form::Copy => operands[0].0.clone(),
            Form::Kernel(..) | Form::Field | Form::Bound => {
                unreachable!("{form:?} is bound before it is used")
            }
        }
    }

    /// The helper for a kernel call, and the expression that calls it.
    pub fn kernel_call(
        &mut self,
        kernel: Kernel,
        call: Value,
        operands: &[Value],
    ) -> (Rc<Callee>, Expr) {
        let source = |extra| Source::of_call(self.plan, kernel, call, extra);
        // The helper for any one channel, if it is there already, serves for the first too.
        let shared = self.module.helpers.get(&source(&[Type::UINT])).cloned();
        let channel =
            shared.as_ref().map(|_| dialect::components(Type::UINT, [CHANNEL[0].into(); 4]));
        let callee = shared.unwrap_or_else(|| self.module.helper(source(&[])));
        let arguments: Vec<_> =
            operands.iter().map(|&operand| self.expr(operand)).chain(channel).collect();
        let expr = Expr::call(&callee.name, &arguments);
        (callee, expr)
    }
}
