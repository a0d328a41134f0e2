//! Everything that can be called, and the reading of a `functions` section.

use crate::ops::{self, Native};
use crate::report::{Problem, Report};
use crate::resolve::{Block, Resolver, Term};
use crate::signature::{self, Op};
use crate::syntax::{self, Expr};
use crate::yaml::{Entry, Yaml};
use rustc_hash::FxHashMap;

/// An op or a user's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(usize);

/// The functions that one file can call, besides the built-in ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Namespace {
    pub names: FxHashMap<String, FunctionId>,
    /// Whether an import failed, so that an unknown name may be no mistake.
    pub incomplete: bool,
}

pub(crate) struct Definition {
    /// One for each argument.
    pub defaults: Vec<Option<Term>>,
    pub body: Body,
}

pub(crate) enum Body {
    Native(Native),
    /// The slots of the block start with the arguments.
    Graph(Block, Term),
}

/// A table of functions that goes on from the built-in ones, or is those.
#[derive(Default)]
pub(crate) struct Functions {
    built_in: Option<&'static Functions>,
    pub ops: Vec<Op>,
    definitions: Vec<Definition>,
    /// Built-in ops by their names in lower case.
    by_name: FxHashMap<String, FunctionId>,
}

/// A function whose signature is known and whose body has yet to be read.
pub(crate) struct Declared<'a> {
    pub id: FunctionId,
    pub entry: &'a Entry,
    defaults: Vec<Option<Expr>>,
    nodes: Option<&'a Yaml>,
    result: Option<&'a Yaml>,
}

impl Functions {
    /// A table for users' functions.
    pub fn new() -> Self {
        Self { built_in: Some(ops::library()), ..Self::default() }
    }

    fn library(&self) -> &Self {
        self.built_in.unwrap_or(self)
    }

    /// The table that holds a function, and its index there.
    fn find(&self, FunctionId(id): FunctionId) -> (&Self, usize) {
        match id.checked_sub(self.library().ops.len()) {
            Some(index) => (self, index),
            None => (self.library(), id),
        }
    }

    pub fn op(&self, id: FunctionId) -> &Op {
        let (table, index) = self.find(id);
        &table.ops[index]
    }

    pub fn definition(&self, id: FunctionId) -> &Definition {
        let (table, index) = self.find(id);
        &table.definitions[index]
    }

    pub fn is_built_in(&self, id: FunctionId) -> bool {
        id.0 < self.library().ops.len()
    }

    /// A built-in op, in any letter case.
    pub fn built_in(&self, name: &str) -> Option<FunctionId> {
        self.library().by_name.get(&name.to_ascii_lowercase()).copied()
    }

    /// The same, but for the helpers that only the library can call.
    pub fn callable(&self, name: &str) -> Option<FunctionId> {
        self.built_in(name).filter(|_| self.built_in.is_none() || !ops::is_helper(name))
    }

    /// A function of the library that a native op relies on.
    pub fn helper(&self, name: &str) -> FunctionId {
        self.built_in(name).unwrap_or_else(|| panic!("the library has no `{name}`"))
    }

    /// Adds the function that looks up an image. No function may be waiting for its body.
    pub fn add_image(&mut self, name: &str, image: crate::images::Image) -> FunctionId {
        let (template, inputs) = (self.helper("_image"), ops::image::INPUTS.len());
        let arguments = self.op(template).arguments[..inputs].to_vec();
        let op = Op { name: name.to_owned(), arguments, ..self.op(template).clone() };
        let defaults = self.definition(template).defaults[..inputs].to_vec();
        self.ops.push(op);
        self.definitions.push(Definition { defaults, body: Body::Native(Native::Image(image)) });
        FunctionId(self.library().ops.len() + self.ops.len() - 1)
    }

    pub fn built_in_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.library().ops.iter().map(|op| op.name.as_str()).filter(|name| !ops::is_helper(name))
    }

    /// Adds the signatures of a `functions` section. Each must go to [`Self::define`], in order.
    pub fn declare<'a>(
        &mut self,
        section: &'a Yaml,
        group: &str,
        report: &mut Report,
    ) -> Vec<Declared<'a>> {
        let is_library = self.built_in.is_none();
        let entries = section.entries(report);
        let declare = |entry: &'a Entry| {
            syntax::check_name(entry, report);
            let keys = ["inputs", "nodes", "result", "doc", "description", "examples"];
            let [inputs, nodes, result, doc, description, examples] =
                entry.value.fields(keys, report);
            let inputs = inputs.map(|inputs| signature::read_inputs(inputs, is_library, report));
            let (arguments, defaults) = inputs.into_iter().flatten().unzip();
            let id =
                FunctionId(self.built_in.map_or(0, |library| library.ops.len()) + self.ops.len());
            self.by_name.extend(is_library.then(|| (entry.key.text.to_ascii_lowercase(), id)));
            self.ops.push(Op {
                name: entry.key.text.clone(),
                group: group.to_owned(),
                doc: doc
                    .or(description)
                    .and_then(Yaml::scalar)
                    .unwrap_or_default()
                    .trim()
                    .to_owned(),
                arguments,
                examples: examples
                    .map_or(&[][..], Yaml::items)
                    .iter()
                    .filter_map(Yaml::scalar)
                    .collect(),
            });
            Declared { id, entry, defaults, nodes, result }
        };
        entries.iter().map(declare).collect()
    }

    /// Reads the body of a function.
    pub fn define(&mut self, function: Declared, namespace: &Namespace, report: &mut Report) {
        let Declared { id, entry, defaults, nodes, result } = function;
        let mut resolver = Resolver::new(self, namespace, report);
        let default = |(index, default): (usize, &Option<Expr>)| {
            Some(resolver.argument(default.as_ref()?, id, index))
        };
        let defaults = defaults.iter().enumerate().map(default).collect();
        let body = match (result, ops::native(&entry.key.text).filter(|_| self.is_built_in(id))) {
            (Some(result), _) => resolver.function(self.op(id), nodes, result),
            (None, Some(native)) => Body::Native(native),
            (None, None) => {
                let problem = Problem::error(
                    entry.key.span,
                    format!("function `{}` has no `result`", entry.key.text),
                );
                report.add(problem.hint("add `result:` with the expression that it returns"));
                Body::Graph(Block::default(), Term::invalid(entry.key.span))
            }
        };
        self.definitions.push(Definition { defaults, body });
    }
}
