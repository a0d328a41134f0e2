//! The printer: from a schedule to the text of functions.
//!
//! `form` picks a spelling for each value, `plan` decides which values get a name and which
//! variables can be reused, `function` writes the statements, and `stage` splits long bodies.

mod expression;
mod form;
mod function;
mod plan;
mod stage;

use crate::Interface;
use crate::dialect::{COMPONENTS, Dialect};
use crate::expr::Expr;
use crate::namer::{self, Namer};
use form::Form;
use function::{Function, Leaves, Returns};
use matgraph_ir::{Field, Helper, Kernel, Prim, Ranges, Schedule, Specialized, Type, Value};
use plan::Plan;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A function that has been printed.
pub struct Callee {
    name: String,
    returns: Returns,
}

/// What a helper is traced from.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Prim(Prim, usize),
    Kernel(Kernel, Vec<Type>, Vec<Field>),
}

impl Source {
    /// That of a kernel call, with `extra` operands after its own.
    fn of_call(plan: &Plan, kernel: Kernel, call: Value, extra: &[Type]) -> Self {
        let types = plan.graph[call].args.iter().map(|&arg| plan.graph.ty(arg));
        let fields = plan.schedule.fields[&call].iter().map(|&(field, _)| field);
        Self::Kernel(kernel, types.chain(extra.iter().copied()).collect(), fields.collect())
    }
}

/// The functions and structs printed so far, each once, and each before its first use.
pub struct Module {
    dialect: Dialect,
    namer: Namer,
    /// The name of a constant that caps the trips of fractals.
    octave_limit: Option<&'static str>,
    /// The name of the texture that holds the images.
    atlas: Option<String>,
    /// Their texts.
    pub items: Vec<String>,
    /// The name of each item, by its text under its stem.
    names: FxHashMap<String, String>,
    helpers: FxHashMap<Source, Rc<Callee>>,
}

impl Module {
    /// An empty module.
    pub fn new(dialect: Dialect, namer: Namer, octave_limit: Option<&'static str>) -> Self {
        Self {
            dialect,
            namer,
            octave_limit,
            atlas: None,
            items: Vec::new(),
            names: FxHashMap::default(),
            helpers: FxHashMap::default(),
        }
    }

    /// Adds the item that `text` writes under a name, unless it is there already.
    fn add(&mut self, stem: &str, text: impl Fn(&str) -> String) -> String {
        let stem = namer::identifier(stem);
        let name = self.names.entry(text(&stem)).or_insert_with(|| {
            let name = self.namer.global(&stem);
            self.items.push(text(&name));
            name
        });
        name.clone()
    }

    fn helper(&mut self, source: Source) -> Rc<Callee> {
        if let Some(callee) = self.helpers.get(&source) {
            return callee.clone();
        }
        let (helper, suffix) = match &source {
            Source::Prim(prim, width) => {
                let helper =
                    Helper::of_prim(*prim, *width).expect("only operations on floats are guarded");
                (helper, if *width > 1 { format!("_{width}f") } else { String::new() })
            }
            Source::Kernel(kernel, operands, fields) => {
                (Helper::of_kernel(*kernel, operands, fields), variant(*kernel, operands, fields))
            }
        };
        let plan = Plan::new(&helper.graph, &helper.schedule, &helper.results, None);
        let mut function = Function::new(self, &plan, Leaves::Arguments(&helper.params));
        function.block(&helper.schedule.body);
        let callee = Rc::new(function.finish(&(helper.name.clone() + &suffix), &helper.results));
        self.helpers.insert(source, callee.clone());
        callee
    }

    /// A component-wise select, for the types that GLSL ES 3.00 cannot `mix`.
    fn select(&mut self, ty: Type) -> String {
        let dialect = self.dialect;
        let pick = |component: &&str| {
            let [condition, yes, no] =
                ["condition", "yes", "no"].map(|name| Expr::atom(name).member(component));
            Expr::conditional(&condition, &yes, &no)
        };
        let picks: Vec<_> = COMPONENTS[..ty.width].iter().map(pick).collect();
        let body = format!("    return {};\n", dialect.construct(ty, &picks));
        let params = [("condition", Type::BOOL.with_width(ty.width)), ("yes", ty), ("no", ty)];
        let params = params.map(|(name, ty)| dialect.typed(name, dialect.ty(ty)));
        self.add(&format!("{ty}_select"), |name| {
            dialect.function(name, &params, dialect.ty(ty), &body)
        })
    }
}

fn has_channels(kernel: Kernel, mut fields: impl Iterator<Item = Field>) -> bool {
    matches!(kernel, Kernel::Noise(_)) && fields.any(|field| field.channel() > 0)
}

/// What tells a kernel's helper from the plainest of its name.
fn variant(kernel: Kernel, operands: &[Type], fields: &[Field]) -> String {
    let has_slope = fields.iter().any(|field| matches!(field, Field::Slope(_)));
    let takes_channel = Helper::takes_channel(operands);
    let words = [
        (operands.len() > kernel.fixed_operands() + usize::from(takes_channel), "_tiled"),
        (takes_channel, "_channel"),
        (has_channels(kernel, fields.iter().copied()), "_channels"),
        (has_slope, "_sloped"),
    ];
    words.into_iter().filter_map(|(applies, word)| applies.then_some(word)).collect()
}

/// The text of the entry function. What it calls goes into `module`.
pub fn entry(module: &mut Module, interface: &Interface, specialized: &Specialized) -> String {
    let Specialized { graph, schedule, outputs, .. } = specialized;
    module.atlas.clone_from(&interface.atlas);
    let results: Vec<(&str, Value)> =
        outputs.iter().map(|output| (output.name.as_str(), output.value)).collect();
    let staged = stage::is_needed(&schedule.body)
        .then(|| Schedule::by_site(graph, outputs.iter().map(|output| output.value)));
    let schedule = staged.as_ref().unwrap_or(schedule);
    let plan = Plan::new(graph, schedule, &results, Some(&Ranges::universal(graph, schedule)));
    // Noises of several channels come first, so that those of one can share their code.
    for value in graph.values() {
        if let Some(Form::Kernel(kernel, call)) = plan.get(value).form
            && has_channels(kernel, schedule.fields[&call].iter().map(|&(field, _)| field))
        {
            module.helper(Source::of_call(&plan, kernel, call, &[]));
        }
    }
    let mut function = Function::new(module, &plan, Leaves::Structs(interface));
    function.body(&schedule.body);
    function.finish_entry(interface, &results)
}
