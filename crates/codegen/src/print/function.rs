//! Writes the statements of one function.
//!
//! Carried and merged values live in variables. A variable whose value is spent is handed on to
//! the next, so nested loops and guards update one variable instead of copying it in and out.

use super::form::Form;
use super::plan::{LINE, Plan};
use super::{Callee, Module};
use crate::Interface;
use crate::expr::Expr;
use crate::namer::Names;
use matgraph_ir::{Op, Region, Scope, ScopeKind, Step, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// What inputs and parameters are.
#[derive(Clone, Copy)]
pub enum Leaves<'a> {
    /// Members of the two arguments of the entry function.
    Structs(&'a Interface),
    /// The arguments of a helper.
    Arguments(&'a [(&'static str, Type)]),
}

/// What a function returns.
pub struct Returns {
    /// The name of the type.
    pub ty: String,
    /// Its members, if it is a struct of several results.
    pub members: Vec<String>,
}

/// A function being written.
pub struct Function<'a> {
    pub module: &'a mut Module,
    pub plan: &'a Plan<'a>,
    pub leaves: Leaves<'a>,
    /// Values from outside this scope become parameters.
    pub scope: Scope,
    /// Whether it is a stage of a long body, so that what was named before it is outside too.
    pub is_stage: bool,
    /// How to refer to each value that has been printed.
    pub bound: FxHashMap<Value, Expr>,
    /// The counter of each open loop.
    pub counters: FxHashMap<Scope, Expr>,
    /// The values that live in variables.
    variables: FxHashSet<Value>,
    names: Names,
    params: Vec<String>,
    /// What the caller passes for each parameter.
    pub arguments: Vec<Value>,
    body: String,
    depth: usize,
}

impl<'a> Function<'a> {
    /// The entry function or a helper.
    pub fn new(module: &'a mut Module, plan: &'a Plan<'a>, leaves: Leaves<'a>) -> Self {
        let mut function = Self::within(Scope::ROOT, module, plan, leaves);
        let dialect = function.module.dialect;
        match leaves {
            Leaves::Structs(interface) => {
                function.parameter(Some("at"), &interface.input_type);
                function.parameter(Some("params"), &interface.params_type);
            }
            Leaves::Arguments(params) => {
                let names: Vec<_> = params
                    .iter()
                    .map(|&(name, ty)| function.parameter(Some(name), dialect.ty(ty)))
                    .collect();
                for value in plan.graph.values() {
                    if let Op::Param(index) = plan.graph[value].op {
                        function.bound.insert(value, names[index].clone());
                    }
                }
            }
        }
        function
    }

    pub fn within(
        scope: Scope,
        module: &'a mut Module,
        plan: &'a Plan<'a>,
        leaves: Leaves<'a>,
    ) -> Self {
        let (bound, counters, variables, names, params, arguments, body) = Default::default();
        Self {
            module,
            plan,
            leaves,
            scope,
            is_stage: false,
            bound,
            counters,
            variables,
            names,
            params,
            arguments,
            body,
            depth: 1,
        }
    }

    fn parameter(&mut self, name: Option<&str>, ty: &str) -> Expr {
        let name = self.module.namer.local(&mut self.names, name);
        self.params.push(self.module.dialect.typed(&name, ty));
        Expr::atom(name)
    }

    /// Makes `value` a parameter, for which the caller passes `argument`.
    pub fn receive(&mut self, value: Value, argument: Value, name: Option<&str>) -> Expr {
        let parameter = self.parameter(name.or(Some("x")), self.type_name(value));
        self.arguments.push(argument);
        self.bound.insert(value, parameter.clone());
        parameter
    }

    fn type_name(&self, value: Value) -> &'static str {
        self.module.dialect.ty(self.plan.graph.ty(value))
    }

    fn line(&mut self, text: &str) {
        self.body.extend(std::iter::repeat_n("    ", self.depth).chain([text, "\n"]));
    }

    fn declare(&mut self, name: Option<&str>, ty: &str, is_mutable: bool, value: &Expr) -> Expr {
        let name = self.module.namer.local(&mut self.names, name);
        self.line(&self.module.dialect.local(&name, ty, is_mutable, value));
        Expr::atom(name)
    }

    /// Gives `value` a statement.
    fn define(&mut self, value: Value, name: Option<&str>, expr: &Expr) {
        let local = self.declare(name, self.type_name(value), false, expr);
        self.bound.insert(value, local);
    }

    /// Writes the steps of a block.
    pub fn block(&mut self, block: &[Step]) {
        for step in block {
            match step {
                Step::Value(value) => self.value(*value),
                Step::Region(region) if self.plan.live(&region.results).is_empty() => {}
                Step::Region(region) => match &self.plan.graph[region.scope] {
                    &ScopeKind::Loop { count, octaves } => self.repeat(region, count, octaves),
                    ScopeKind::Guard(_) => self.guard(region),
                    ScopeKind::Function(name) => self.call(region, name),
                    ScopeKind::Root => unreachable!("the root is no region"),
                },
            }
        }
    }

    fn value(&mut self, value: Value) {
        let entry = self.plan.get(value);
        match entry.form {
            None | Some(Form::Bound) => {}
            Some(_) if entry.is_inline => {}
            Some(Form::Kernel(kernel, call)) if call == value => {
                let (callee, expr) = self.kernel_call(kernel, call, &entry.operands);
                let fields: Vec<_> =
                    self.plan.schedule.fields[&call].iter().map(|&(_, field)| field).collect();
                let name = self.record_name(&fields).or(entry.name).unwrap_or("found");
                let record = self.declare(Some(name), &callee.returns.ty, false, &expr);
                self.bind_members(&fields, &record, &callee);
            }
            // The statement of its call has named it.
            Some(Form::Field) => {}
            Some(form) => {
                let expr = self.spell(value);
                self.define(value, entry.name.or(form.noun(&entry.operands)), &expr);
            }
        }
    }

    /// `cells`, if one of the values is called `cells.f1`.
    fn record_name(&self, members: &[Value]) -> Option<&'a str> {
        members.iter().find_map(|&member| Some(self.plan.get(member).name?.rsplit_once('.')?.0))
    }

    fn bind_members(&mut self, values: &[Value], record: &Expr, callee: &Callee) {
        for (&value, member) in values.iter().zip(&callee.returns.members) {
            let entry = self.plan.get(value);
            match entry.name.filter(|name| entry.form.is_some() && !name.contains('.')) {
                Some(name) => self.define(value, Some(name), &record.member(member)),
                None => drop(self.bound.insert(value, record.member(member))),
            }
        }
    }

    fn call(&mut self, region: &Region, name: &str) {
        let plan = self.plan;
        let results = plan.live(&region.results);
        let mut inner = Function::within(region.scope, self.module, plan, self.leaves);
        for step in &region.body {
            if let &Step::Value(value) = step
                && plan.get(value).form == Some(Form::Bound)
            {
                inner.receive(value, plan.get(value).operands[0], plan.get(value).name);
            }
        }
        inner.body(&region.body);
        // Members are named from inside, so that every call of a function can share one text.
        let returned = results.iter().map(|&result| plan.get(result).operands[0]);
        let returned: Vec<_> =
            returned.map(|value| (plan.get(value).name.unwrap_or("value"), value)).collect();
        let callee = inner.finish(name, &returned);
        let arguments = inner.arguments;
        self.bind_call(name, &callee, &arguments, &results);
    }

    /// Writes a call of a function that gives `results`.
    pub fn bind_call(
        &mut self,
        name: &str,
        callee: &Callee,
        arguments: &[Value],
        results: &[Value],
    ) {
        let arguments: Vec<_> = arguments.iter().map(|&argument| self.expr(argument)).collect();
        let expr = Expr::call(&callee.name, &arguments);
        if let [result] = *results {
            return self.define(result, self.plan.get(result).name.or(Some(name)), &expr);
        }
        let name = self.record_name(results).or(Some(name));
        let record = self.declare(name, &callee.returns.ty, false, &expr);
        self.bind_members(results, &record, callee);
    }

    /// Gives each value a variable that starts as its operand number `first`.
    fn open_variables(&mut self, region: &Region, values: &[Value], first: usize) {
        let mut reused = FxHashSet::default();
        for &value in values {
            let entry = self.plan.get(value);
            let start = entry.operands[first];
            let expr = self.expr(start);
            let can_reuse = self.variables.contains(&start)
                && self.plan.is_spent(start, region.scope)
                && reused.insert(start);
            let variable = if can_reuse {
                expr
            } else {
                self.declare(entry.name, self.type_name(value), true, &expr)
            };
            self.bound.insert(value, variable);
            self.variables.insert(value);
        }
    }

    /// Assigns to the variable of each value its operand number 1, as if all at once.
    fn assign_together(&mut self, values: &[Value]) {
        let mut pending = Vec::new();
        for &value in values {
            let (variable, expr) = (self.expr(value), self.expr(self.plan.get(value).operands[1]));
            if variable != expr {
                pending.push((value, variable, expr));
            }
        }
        while !pending.is_empty() {
            let readers = |target: usize| {
                (0..pending.len())
                    .find(|&other| other != target && pending[other].2.mentions(&pending[target].1))
            };
            if let Some(free) = (0..pending.len()).find(|&target| readers(target).is_none()) {
                let (_, variable, expr) = pending.remove(free);
                self.line(&expr.assigned_to(&variable));
            } else if let Some(reader) = readers(0) {
                let (value, variable, expr) = &pending[reader];
                pending[reader].2 = self.declare(
                    Some(&format!("next_{variable}")),
                    self.type_name(*value),
                    false,
                    expr,
                );
            }
        }
    }

    /// Writes the body of a loop or a guard, ending in the assignments to `variables`.
    fn braces(&mut self, head: &str, region: &Region, variables: &[Value]) {
        self.line(head);
        self.depth += 1;
        self.block(&region.body);
        self.assign_together(variables);
        self.depth -= 1;
        self.line("}");
    }

    fn repeat(&mut self, region: &Region, count: u32, are_octaves: bool) {
        let (plan, carries) = (self.plan, self.plan.live(&region.carries));
        self.open_variables(region, &carries, 0);
        let counter = self
            .module
            .namer
            .local(&mut self.names, Some(if are_octaves { "octave" } else { "i" }));
        // Unrolled, the nested loops of a few cellular noises take Mesa ten seconds to compile.
        let rolled = !are_octaves && count > 3;
        let mut count = Expr::atom(count.to_string());
        if let Some(limit) = self.module.octave_limit.filter(|_| are_octaves) {
            count = Expr::call("min", &[count, Expr::atom(limit)]);
        }
        let head = self.module.dialect.counted_loop(&counter, &count, rolled);
        self.counters.insert(region.scope, Expr::atom(counter));
        // Sums tend to be carried after the series that feed them, and read better updated first.
        self.braces(&head, region, &carries.into_iter().rev().collect::<Vec<_>>());
        for result in plan.live(&region.results) {
            let (entry, carry) = (plan.get(result), plan.get(result).operands[0]);
            let variable = self.expr(carry);
            if entry.name.is_some() && entry.name != plan.get(carry).name {
                self.define(result, entry.name, &variable);
            } else {
                self.bound.insert(result, variable);
                self.variables.insert(result);
            }
        }
    }

    fn guard(&mut self, region: &Region) {
        let merges = self.plan.live(&region.results);
        self.open_variables(region, &merges, 2);
        let condition = self.expr(self.plan.get(merges[0]).operands[0]);
        self.braces(&self.module.dialect.branch(&condition), region, &merges);
    }

    /// Writes the `return`: of a struct called `record` if there is one, else of the one result.
    fn end(&mut self, record: Option<&str>, results: &[(&str, Value)]) {
        let exprs: Vec<_> =
            results.iter().map(|&(_, value)| self.expr(self.plan.source(value))).collect();
        let whole = record.map_or_else(|| exprs[0].clone(), |record| Expr::call(record, &exprs));
        match (record, ["return ", whole.as_str(), ";"].concat()) {
            (Some(record), line) if line.len() > LINE => {
                let members: Vec<_> = exprs.iter().map(|expr| format!("        {expr}")).collect();
                self.line(&format!("return {record}(\n{}\n    );", members.join(",\n")));
            }
            (_, line) => self.line(&line),
        }
    }

    /// Returns the results, and adds the function to the module.
    pub fn finish(&mut self, stem: &str, results: &[(&str, Value)]) -> Callee {
        let dialect = self.module.dialect;
        let mut returns = Returns { ty: self.type_name(results[0].1).into(), members: Vec::new() };
        if results.len() > 1 {
            let mut names = Names::default();
            returns.members = results.iter().map(|(name, _)| names.member(name)).collect();
            let members: Vec<_> = returns
                .members
                .iter()
                .zip(results)
                .map(|(name, result)| dialect.typed(name, self.type_name(result.1)))
                .collect();
            returns.ty = self
                .module
                .add(&format!("{stem}_result"), |name| dialect.structure(name, &members));
        }
        self.end((results.len() > 1).then_some(&returns.ty), results);
        let name = self
            .module
            .add(stem, |name| dialect.function(name, &self.params, &returns.ty, &self.body));
        Callee { name, returns }
    }

    /// Returns the outputs, and gives the text.
    pub fn finish_entry(mut self, interface: &Interface, results: &[(&str, Value)]) -> String {
        self.end(Some(&interface.output_type), results);
        self.module.dialect.function(
            &interface.entry,
            &self.params,
            &interface.output_type,
            &self.body,
        )
    }
}
