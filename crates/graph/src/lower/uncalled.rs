//! Checks the types in functions that nothing calls, by making up their arguments.
//!
//! An input of no one type is poison, so only the errors that every call would have are found.

use super::{Item, Lowered, Lowering};
use crate::functions::{Body, FunctionId, Functions};
use crate::report::Report;
use crate::resolve::Choice;
use crate::signature::ArgumentKind;
use matgraph_ir::Type;

/// Reports the errors of those `own` functions that the material never reached.
pub(crate) fn check_uncalled(
    own: impl Iterator<Item = FunctionId>,
    lowered: &Lowered,
    functions: &Functions,
    report: &mut Report,
) {
    let mut lowering =
        Lowering { is_trial: true, steps: lowered.operations, ..Lowering::new(functions, report) };
    own.filter(|id| !lowered.called.contains(id)).for_each(|id| lowering.try_out(id));
}

impl Lowering<'_> {
    fn try_out(&mut self, id: FunctionId) {
        let Body::Graph(block, result) = &self.functions.definition(id).body else { return };
        let given = self.functions.op(id).arguments.iter().enumerate().map(|(index, argument)| {
            argument.required.then(|| (self.stand_in(id, index), result.span))
        });
        let given: Vec<_> = given.collect();
        if let Ok(items) = self.complete(id, &given, result.span) {
            self.body((block, result), items.into_iter().flatten().collect());
        }
    }

    fn stand_in(&mut self, function: FunctionId, argument: usize) -> Item {
        let declared = &self.functions.op(function).arguments[argument];
        match declared.kind {
            ArgumentKind::Floats(width) => self.builder.param(argument, Type::floats(width)).into(),
            ArgumentKind::Seed => self.builder.param(argument, Type::FLOAT).into(),
            ArgumentKind::Flag => self.builder.truth(true).into(),
            _ if declared.options.is_empty() => Item::Poison,
            _ => Item::Choice(Choice { function, argument, option: 0 }),
        }
    }
}
