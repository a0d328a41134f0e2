//! Everything that can be called, and the reading of a `functions` section.

use crate::ops::{self, Native, library};
use crate::report::{Problem, Report};
use crate::resolve::{Block, Resolver, Term};
use crate::signature::{self, Op};
use crate::syntax::{self, Expr};
use crate::yaml::{Entry, Name, Yaml};
use rustc_hash::FxHashMap;

/// An op or a user's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FunctionId(pub usize);

impl FunctionId {
    pub fn is_built_in(self) -> bool {
        self.own_index().is_none()
    }

    fn own_index(self) -> Option<usize> {
        self.0.checked_sub(library::OPS.len())
    }
}

/// The functions that one file can call.
#[derive(Clone, Debug, Default)]
pub(crate) struct Namespace {
    pub names: FxHashMap<String, FunctionId>,
    /// Whether an import failed, so that an unknown name may be no mistake.
    pub incomplete: bool,
    is_library: bool,
}

impl Namespace {
    pub fn of_library() -> Self {
        Self { is_library: true, ..Self::default() }
    }

    /// One of the file's functions, or else a built-in op.
    pub fn get(&self, name: &str) -> Option<FunctionId> {
        let built_in =
            || library::find(name).filter(|_| self.is_library || !library::is_helper(name));
        self.names.get(name).copied().or_else(built_in)
    }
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

/// The built-in functions, and after them those of a material and its imports.
#[derive(Default)]
pub(crate) struct Functions {
    ops: Vec<Op>,
    definitions: Vec<Definition>,
}

impl Functions {
    pub fn op(&self, id: FunctionId) -> &Op {
        id.own_index().map_or_else(|| library::OPS[id.0].op(), |index| &self.ops[index])
    }

    pub fn definition(&self, id: FunctionId) -> &Definition {
        id.own_index()
            .map_or_else(|| library::OPS[id.0].definition(), |index| &self.definitions[index])
    }

    fn add(&mut self, op: Op) -> FunctionId {
        self.ops.push(op);
        FunctionId(library::OPS.len() + self.ops.len() - 1)
    }

    /// Adds the function that looks up an image. No function may be waiting for its body.
    pub fn add_image(&mut self, name: &str, image: crate::images::Image) -> FunctionId {
        let (template, inputs) = (library::helper("_image"), ops::image::INPUTS.len());
        let arguments = self.op(template).arguments[..inputs].to_vec();
        let defaults = self.definition(template).defaults[..inputs].to_vec();
        self.definitions.push(Definition { defaults, body: Body::Native(Native::Image(image)) });
        self.add(Op { name: name.to_owned(), arguments, ..self.op(template).clone() })
    }

    /// Adds the functions of a section, here and to `namespace`. They can call each other.
    pub fn add_section(
        &mut self,
        entries: &[Entry],
        namespace: &mut Namespace,
        report: &mut Report,
    ) -> Vec<FunctionId> {
        let declare = |entry| {
            let (op, declared) = Declared::read(entry, None, report);
            let id = self.add(op);
            namespace.names.insert(entry.key.text.clone(), id);
            (id, declared)
        };
        let (ids, declared): (Vec<_>, Vec<_>) = entries.iter().map(declare).unzip();
        for (&id, declared) in ids.iter().zip(declared) {
            self.definitions.push(declared.define(id, self, namespace, report));
        }
        ids
    }
}

/// A function whose signature is known and whose body has yet to be read.
pub(crate) struct Declared<'a> {
    name: &'a Name,
    defaults: Vec<Option<Expr>>,
    nodes: Option<&'a Yaml>,
    result: Option<&'a Yaml>,
}

impl<'a> Declared<'a> {
    /// Reads a signature. Only the ops of the library have a `group`.
    pub fn read(entry: &'a Entry, group: Option<&str>, report: &mut Report) -> (Op, Self) {
        syntax::check_name(entry, report);
        let keys = ["inputs", "nodes", "result", "doc", "description", "examples"];
        let [inputs, nodes, result, doc, description, examples] = entry.value.fields(keys, report);
        let inputs = inputs.map(|inputs| signature::read_inputs(inputs, group.is_some(), report));
        let (arguments, defaults) = inputs.into_iter().flatten().unzip();
        let examples = examples.map_or(&[][..], Yaml::items);
        let op = Op {
            name: entry.key.text.clone(),
            group: group.unwrap_or_default().to_owned(),
            doc: doc.or(description).and_then(Yaml::scalar).unwrap_or_default().trim().to_owned(),
            arguments,
            examples: examples.iter().filter_map(Yaml::scalar).collect(),
        };
        (op, Self { name: &entry.key, defaults, nodes, result })
    }

    /// Reads the defaults and the body.
    pub fn define(
        self,
        id: FunctionId,
        functions: &Functions,
        namespace: &Namespace,
        report: &mut Report,
    ) -> Definition {
        let Self { name: Name { text: name, span }, defaults, nodes, result } = self;
        let mut resolver = Resolver::new(functions, namespace, report);
        let default = |(index, default): (usize, &Option<Expr>)| {
            Some(resolver.argument(default.as_ref()?, id, index))
        };
        let defaults = defaults.iter().enumerate().map(default).collect();
        let body = match (result, ops::native(name).filter(|_| id.is_built_in())) {
            (Some(result), _) => resolver.function(functions.op(id), nodes, result),
            (None, Some(native)) => Body::Native(native),
            (None, None) => {
                let problem = Problem::error(*span, format!("function `{name}` has no `result`"));
                report.add(problem.hint("add `result:` with the expression that it returns"));
                Body::Graph(Block::default(), Term::invalid(*span))
            }
        };
        Definition { defaults, body }
    }
}
