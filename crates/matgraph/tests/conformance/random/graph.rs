//! A material as a tree, which can be spelt in several ways and made simpler.

use super::samples::Samples;
use matgraph::{Document, Expression, Material, Request, Work};
use matgraph_ir::{Reference, cost};
use std::fmt;

/// The parameters that a graph may use, and their defaults.
const PARAMS: [(&str, &str); 5] = [
    ("scale", "2.7"),
    ("shift", "[0.4, -1.3]"),
    ("tint", "#b5532f"),
    ("salt", "7"),
    ("on", "true"),
];

/// Four by three texels of random colour and alpha.
const PICTURE: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAQAAAADCAYAAAC09K7GAAAAPklEQVR4nA\
    EzAMz/AEQggjz95vHCazD5DsfdAeQAiHU0og8LDQTDbtgOceD9dwCwdnDrlAvVM1+XParYYZuRY7cYKCGGyk4AAAAASUVORK5CYII=";

pub const LOOP_SECONDS: f64 = 4.0;

#[derive(Clone)]
pub struct Term {
    pub form: Form,
    /// The operands, with names in a call or a record.
    pub parts: Vec<(String, Term)>,
}

#[derive(Clone)]
pub enum Form {
    /// A float that a parameter could stand in for.
    Number(f32),
    /// A name, an option or a count.
    Word(String),
    List,
    Record,
    Call(String),
    Operator(&'static str),
    Field(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Expressions,
    /// Calls as mappings, and the nodes in reverse order.
    Mappings,
    /// Each number a parameter, which leaves the compiler nothing to fold.
    Parameters,
}

#[derive(Clone, Default)]
pub struct Graph {
    pub seed: u64,
    pub repeats: bool,
    /// Each has the inputs `x`, `y`, `z` and `seed`.
    pub functions: Vec<(String, Term)>,
    pub nodes: Vec<(String, Term)>,
    pub outputs: Vec<(String, Term)>,
}

impl Term {
    pub fn new(form: Form, parts: impl IntoIterator<Item = Term>) -> Self {
        Self { form, parts: parts.into_iter().map(|part| (String::new(), part)).collect() }
    }

    pub fn word(word: impl ToString) -> Self {
        Self::new(Form::Word(word.to_string()), [])
    }

    /// Whether it uses a value or a function of this name.
    pub fn uses(&self, name: &str) -> bool {
        matches!(&self.form, Form::Word(word) | Form::Call(word) if word.split('.').next() == Some(name))
            || self.parts.iter().any(|(_, part)| part.uses(name))
    }

    fn text(&self, number: &mut dyn FnMut(f32) -> String) -> String {
        let mut spell = |(name, part): &(String, Term)| {
            format!("{name}{}{}", if name.is_empty() { "" } else { "=" }, part.text(number))
        };
        let parts: Vec<_> = self.parts.iter().map(&mut spell).collect();
        match &self.form {
            Form::Number(x) => number(*x),
            Form::Word(word) => word.clone(),
            Form::List => format!("[{}]", parts.join(", ")),
            Form::Record => format!("{{{}}}", parts.join(", ")),
            Form::Call(op) => format!("{op}({})", parts.join(", ")),
            Form::Operator(symbol) if parts.len() == 1 => format!("{symbol}({})", parts[0]),
            Form::Operator(symbol) => format!("({})", parts.join(&format!(" {symbol} "))),
            Form::Field(field) => format!("({}).{field}", parts.concat()),
        }
    }

    fn literal_text(&self) -> String {
        self.text(&mut |x| x.to_string())
    }

    fn mapping(&self) -> Expression {
        let add = |all: Expression, (name, part): &(String, Term)| all.with(name, part.mapping());
        match &self.form {
            Form::Call(op) => self.parts.iter().fold(Expression::call(op), add),
            Form::Record => self.parts.iter().fold(Expression::mapping(), add),
            Form::List => self.parts.iter().map(|(_, part)| part.mapping()).collect(),
            _ => self.literal_text().into(),
        }
    }

    /// Smaller terms, well typed or not.
    fn simpler(&self) -> Vec<Self> {
        let mut all: Vec<_> = self.parts.iter().map(|(_, part)| part.clone()).collect();
        if !self.parts.is_empty() {
            all.extend(["uv.x", "uv", "position", "0.5"].map(Self::word));
        }
        for (index, (_, part)) in self.parts.iter().enumerate() {
            if matches!(self.form, Form::Call(_) | Form::Record | Form::List) {
                all.push(self.clone());
                all.last_mut().unwrap().parts.remove(index);
            }
            for simpler in part.simpler() {
                all.push(self.clone());
                all.last_mut().unwrap().parts[index].1 = simpler;
            }
        }
        all
    }
}

impl Graph {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.functions.iter().chain(&self.nodes).chain(&self.outputs).map(|(_, term)| term)
    }

    pub fn uses(&self, name: &str) -> bool {
        self.terms().any(|term| term.uses(name))
    }

    pub fn document(&self, spelling: Spelling) -> Document {
        let mut document = Document::new(&format!("random{}", self.seed));
        if self.repeats {
            document = document.setting("tile", true).setting("loop", LOOP_SECONDS);
        }
        if self.uses("picture") {
            document = document.setting("images", Expression::mapping().with("picture", PICTURE));
        }
        for (name, default) in PARAMS.into_iter().filter(|(name, _)| self.uses(name)) {
            document = document.param(name, default);
        }
        for (name, result) in &self.functions {
            let optional = |kind: &str| Expression::mapping().with("type", kind).with("default", 1);
            let inputs = ["y", "z"]
                .into_iter()
                .fold(Expression::mapping().with("x", "any"), |inputs, name| {
                    inputs.with(name, optional("any"))
                });
            let definition = Expression::mapping()
                .with("inputs", inputs.with("seed", optional("seed")))
                .with("result", result.literal_text());
            document = document.function(name, definition);
        }

        let mut numbers = Vec::new();
        let mut spell = |term: &Term| match spelling {
            Spelling::Expressions => term.literal_text().into(),
            Spelling::Mappings => term.mapping(),
            Spelling::Parameters => Expression::from(term.text(&mut |x| {
                numbers.push(x);
                format!("k{}", numbers.len())
            })),
        };
        let mut nodes: Vec<_> = self.nodes.iter().collect();
        if spelling == Spelling::Mappings {
            nodes.reverse();
        }
        for (name, term) in nodes {
            document = document.node(name, spell(term));
        }
        for (name, term) in &self.outputs {
            document = document.output(name, spell(term));
        }
        let numbers = numbers.into_iter().zip(1..);
        numbers.fold(document, |all, (x, index)| all.param(&format!("k{index}"), x.to_string()))
    }

    pub fn load(&self, spelling: Spelling) -> Result<Material, matgraph::Error> {
        let mut material = Material::from_document(&self.document(spelling))?;
        material.set_time(Samples::of(self).time)?;
        Ok(material)
    }

    pub fn material(&self) -> Material {
        self.load(Spelling::Expressions).unwrap()
    }

    /// Whether it is well typed, quick to compile, and far from overflow and underflow at its
    /// samples. Those two have no promised result, and `edges.rs` covers them.
    pub fn is_tame(&self) -> bool {
        const MOST_ARITHMETIC: u64 = 2500;
        const MOST_VISITS: u64 = 60;
        let Ok(material) = self.load(Spelling::Expressions) else { return false };
        let nodes = material.program().nodes.iter().map(|node| node.name.as_str());
        let request = Request::values(nodes.chain(material.outputs()), false);
        let program = material.program().specialize(&request).unwrap();
        let work: Work = cost::of_shader(&program).into_values().sum();
        let mut reference = Reference::new(&program, material.bindings());
        let is_moderate = |x: f64| x == 0.0 || (1e-20..1e4).contains(&x.abs());
        work.arithmetic <= MOST_ARITHMETIC
            && work.lattice_visits <= MOST_VISITS
            && Samples::of(self)
                .all()
                .all(|at| reference.evaluate(&at).into_iter().all(is_moderate))
    }

    /// Smaller graphs, well typed or not, the boldest cuts first.
    pub fn simpler(&self) -> Vec<Self> {
        type Section = fn(&mut Graph) -> &mut Vec<(String, Term)>;
        const SECTIONS: [Section; 3] =
            [|graph| &mut graph.outputs, |graph| &mut graph.nodes, |graph| &mut graph.functions];
        let mut all = Vec::new();
        for section in SECTIONS {
            for (index, (_, term)) in section(&mut self.clone()).iter().enumerate().rev() {
                all.insert(0, self.clone());
                section(&mut all[0]).remove(index);
                for simpler in term.simpler() {
                    all.push(self.clone());
                    section(all.last_mut().unwrap())[index].1 = simpler;
                }
            }
        }
        all
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.document(Spelling::Expressions).to_yaml())
    }
}
