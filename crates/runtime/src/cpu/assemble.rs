//! Turns a flat graph into instructions, fusing multiplications into sums and kernel calls.
//!
//! Fusing only reads through a value; whatever that leaves unused is dropped by [`guards`].

use super::surface::SurfacePoint;
use super::tape::{
    Affine, Call, GridCall, Instruction, Line, Operation, Place, Scaled, Sum, Tape, WIDEST,
};
use super::tile::Tile;
use super::{grid, guards};
use matgraph_ir::{Field, Flat, Kernel, Kind, Op, Prim, Ranges, Value};
use rustc_hash::FxHashMap;
use std::cell::LazyCell;

/// How samples are laid out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// With pixels of this width and height, or zeros if those are not known.
    Image([f64; 2]),
    Points,
    Surface,
}

/// Each value of the tape has a register of its own.
pub(super) fn tape(flat: &Flat, layout: Layout) -> Tape {
    let size = flat.graph.size();
    let mut assembler = Assembler {
        flat,
        layout,
        grid: Vec::new(),
        instructions: Vec::new(),
        constants: vec![Line::default()],
        constant_index: [(0, Place::ZERO)].into_iter().collect(),
        places: vec![[Place::ZERO; 4]; size],
        affine: vec![None; size],
        writers: Vec::new(),
        open_sums: FxHashMap::default(),
        open_slopes: FxHashMap::default(),
        component_uses: component_uses(flat),
        booleans: FxHashMap::default(),
    };
    flat.values().for_each(|value| assembler.value(value));
    let outputs = flat.channels.iter().map(|&value| assembler.place(value)).collect();
    let gives_grid_sum = matches!(flat.channels[..], [only] if assembler.is_finite_grid_sum(only));
    let Assembler { grid, instructions, constants, writers, booleans, .. } = assembler;
    let tile = grid::tile_size(&grid);
    let (registers, atlas) = (writers.len(), flat.atlas.clone());
    let mut tape = Tape {
        grid,
        instructions,
        constants,
        registers,
        batch_registers: 0,
        tile,
        outputs,
        gives_grid_sum,
        atlas,
    };
    // Steep ground is rare, so an octave that fades only there gets no guard.
    let gentle = LazyCell::new(|| Ranges::gentle(&flat.graph, &flat.schedule));
    guards::insert(&mut tape, |place, truth| {
        gentle.component(booleans[&place], 0).contains(truth.into())
    });
    tape
}

/// For each vector, how many of its components are read one by one.
fn component_uses(Flat { graph, schedule, .. }: &Flat) -> Vec<u32> {
    let mut uses = vec![0; graph.size()];
    for value in graph.values().filter(|&value| schedule.uses[value.index()] > 0) {
        if matches!(graph[value].op, Op::Swizzle(_)) && graph.width(value) == 1 {
            uses[graph[value].args[0].index()] += 1;
        }
    }
    uses
}

/// When something runs.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Turn {
    Grid(usize),
    Instruction(usize),
}

struct Assembler<'a> {
    flat: &'a Flat,
    layout: Layout,
    grid: Vec<GridCall>,
    instructions: Vec<Instruction>,
    constants: Vec<Line>,
    constant_index: FxHashMap<u32, Place>,
    /// The components of each value.
    places: Vec<[Place; 4]>,
    affine: Vec<Option<Affine>>,
    component_uses: Vec<u32>,
    /// The value in each register that holds a boolean.
    booleans: FxHashMap<Place, Value>,
    /// For each register, when it is written.
    writers: Vec<Turn>,
    /// Values that a call writes and that can still take a weight or an addend: which call, and
    /// which of its sums.
    open_sums: FxHashMap<Value, (Turn, [usize; 2])>,
    /// Slopes that are read only through their components: which call, and which of its values.
    open_slopes: FxHashMap<Value, (Turn, usize)>,
}

impl Assembler<'_> {
    fn place(&self, value: Value) -> Place {
        self.places[value.index()][0]
    }

    /// A register for the next instruction to write.
    fn register(&mut self) -> Place {
        self.register_at(Turn::Instruction(self.instructions.len()))
    }

    fn register_at(&mut self, turn: Turn) -> Place {
        self.writers.push(turn);
        Place::Register(self.writers.len() as u32 - 1)
    }

    fn constant(&mut self, kind: Kind, number: f64) -> Place {
        let bits = match kind {
            Kind::Float => (number as f32).to_bits(),
            Kind::Uint => number as u32,
            Kind::Bool => (number as u32).wrapping_neg(),
        };
        *self.constant_index.entry(bits).or_insert_with(|| {
            self.constants.push(Line([f32::from_bits(bits); WIDEST]));
            Place::Constant(self.constants.len() as u32 - 1)
        })
    }

    fn value(&mut self, value: Value) {
        let graph = &self.flat.graph;
        let (node, index) = (&graph[value], value.index());
        self.affine[index] = self.affine_form(value);
        match node.op {
            Op::Const(_) => {
                let numbers = graph.constant(value).unwrap_or_default();
                self.places[index] = numbers.map(|number| self.constant(node.ty.kind, number));
            }
            Op::Input(input) => {
                let is_apart = self.layout == Layout::Surface;
                let first = if is_apart { SurfacePoint::first_axis(input) } else { 0 };
                for axis in 0..node.ty.width {
                    let out = self.register();
                    self.instructions.push(Instruction::Coordinate { axis: first + axis, out });
                    self.places[index][axis] = out;
                }
            }
            Op::Swizzle(picks) => {
                self.places[index] =
                    picks.map(|pick| self.places[node.args[0].index()][usize::from(pick)]);
                if let Some(&(at, which)) = self.open_slopes.get(&node.args[0]) {
                    self.open_sums.insert(value, (at, [which, 1 + usize::from(picks[0])]));
                }
            }
            Op::Construct => {
                let parts = node
                    .args
                    .iter()
                    .flat_map(|&part| (0..graph.width(part)).map(move |axis| (part, axis)));
                for (to, (part, from)) in parts.enumerate() {
                    self.places[index][to] = self.places[part.index()][from];
                }
            }
            Op::Kernel(kernel) => self.call(value, kernel),
            Op::Field(_) => {}
            Op::Texel(channel) => {
                let (at, out) = ([0, 1].map(|axis| self.place(node.args[axis])), self.register());
                self.instructions.push(Instruction::Texel { channel, at, out });
                self.places[index][0] = out;
            }
            Op::Prim(prim) => self.prim(value, prim, &node.args),
            op => unreachable!("a flat graph has no {op:?}"),
        }
    }

    fn map(&mut self, value: Value, operation: Operation, args: &[Value]) {
        let operands =
            [0, 1, 2].map(|index| args.get(index).map_or(Place::ZERO, |&arg| self.place(arg)));
        self.map_places(value, operation, operands);
    }

    fn map_places(&mut self, value: Value, operation: Operation, operands: [Place; 3]) {
        let out = self.register();
        self.instructions.push(Instruction::Map { operation, operands, out });
        self.places[value.index()][0] = out;
        if self.flat.graph.ty(value).kind == Kind::Bool {
            self.booleans.insert(out, value);
        }
    }

    fn prim(&mut self, value: Value, prim: Prim, args: &[Value]) {
        if let &[a, b] = args
            && (self.extend_sum(value, prim, a, b) || self.extend_sum(value, prim, b, a))
        {
            return;
        }
        // A product that is used again is not fused, so that all its users see the same rounding.
        let product = |index: usize| {
            let node = &self.flat.graph[args[index]];
            let is_free = node.op == Op::Prim(Prim::Mul)
                && self.flat.schedule.uses[args[index].index()] == 1
                && !self.open_sums.contains_key(&args[index]);
            is_free.then(|| [node.args[0], node.args[1], args[1 - index]])
        };
        match prim {
            Prim::Add if let Some(args) = product(1).or_else(|| product(0)) => {
                self.map(value, Operation::MulAdd, &args)
            }
            Prim::Sub if let Some(args) = product(1) => self.map(value, Operation::SubMul, &args),
            Prim::Sub if let Some(args) = product(0) => self.map(value, Operation::MulSub, &args),
            Prim::SmoothStep if let Some(steepness) = self.steepness(args[0], args[1]) => {
                let (x, edge) = (self.place(args[2]), self.place(args[0]));
                let operands = [x, edge, self.constant(Kind::Float, steepness)];
                self.map_places(value, Operation::Ease, operands)
            }
            _ => self.map(value, Operation::Prim(prim), args),
        }
    }

    /// One over the way between two constant edges, if that is an ordinary float.
    fn steepness(&self, from: Value, to: Value) -> Option<f64> {
        let width = self.flat.graph.constant(to)?[0] - self.flat.graph.constant(from)?[0];
        (1e-30..1e30).contains(&width.abs()).then_some(1.0 / width)
    }

    fn is_finite_grid_sum(&self, value: Value) -> bool {
        let node = &self.flat.graph[value];
        node.op == Op::Prim(Prim::Finite)
            && matches!(self.open_sums.get(&node.args[0]), Some((Turn::Grid(_), [_, 0])))
    }

    /// Has the call that writes `term` also scale it by, or add it to, `other`.
    fn extend_sum(&mut self, value: Value, prim: Prim, term: Value, other: Value) -> bool {
        let Some(&(at, which)) =
            self.open_sums.get(&term).filter(|_| self.flat.schedule.uses[term.index()] == 1)
        else {
            return false;
        };
        let onto = self.place(other);
        let is_ready =
            !matches!(onto, Place::Register(register) if self.writers[register as usize] >= at);
        let call = match at {
            Turn::Grid(index) => &mut self.grid[index].call,
            Turn::Instruction(index) => {
                let Instruction::Call(call) = &mut self.instructions[index] else { return false };
                call
            }
        };
        let Some(sum) =
            call.sums[which[0]][which[1]].as_mut().filter(|sum| sum.onto == Place::ZERO)
        else {
            return false;
        };
        match (prim, self.flat.graph.constant(other)) {
            (Prim::Mul, Some([weight, ..]))
                if (1e-12..1e12).contains(&(f64::from(sum.weight) * weight).abs()) =>
            {
                sum.weight *= weight as f32
            }
            (Prim::Add, _) if is_ready => sum.onto = onto,
            _ => return false,
        }
        self.places[value.index()][0] = sum.out;
        self.open_sums.insert(value, (at, which));
        true
    }

    fn call(&mut self, value: Value, kernel: Kernel) {
        let graph = &self.flat.graph;
        let args = &graph[value].args;
        let dimensions = graph.width(args[0]);
        let components = |arg: &Value| self.places[arg.index()][..graph.width(*arg)].to_vec();
        let (salt, fixed) = (components(&args[1]), kernel.fixed_operands());
        let periods: Vec<_> = args[fixed..].iter().flat_map(components).collect();
        let jitter = if fixed == 3 { self.place(args[2]) } else { Place::ZERO };
        let is_constant = |place: &Place| matches!(place, Place::Constant(_));
        let is_uniform = salt.iter().chain(&periods).all(is_constant);
        let affine: Option<Vec<_>> =
            (0..dimensions).map(|axis| self.affine_component(args[0], axis)).collect();
        let fields = self.flat.schedule.fields[&value].iter().map(|&(field, _)| field);
        let has_slopes = fields.clone().any(|field| matches!(field, Field::Slope(_)));
        let has_room = self.grid.len() < grid::MOST_CALLS;
        let number = |place: &Place| match *place {
            Place::Constant(index) => Some(self.constants[index as usize].0[0]),
            _ => None,
        };
        let affine = affine.filter(|position| {
            let Layout::Image(pixel) = self.layout else { return false };
            has_room
                && is_uniform
                && is_constant(&jitter)
                && grid::has_path(
                    kernel,
                    position,
                    &Vec::from_iter(periods.iter().filter_map(number)),
                    fields,
                )
                && grid::suits(kernel, position, has_slopes, &Tile::typical(pixel))
        });
        let at = match affine {
            Some(_) => Turn::Grid(self.grid.len()),
            None => Turn::Instruction(self.instructions.len()),
        };
        let position = (0..dimensions)
            .map(|axis| {
                if affine.is_some() {
                    Scaled { x: self.register_at(at), scale: 1.0, offset: 0.0 }
                } else {
                    self.scaled(args[0], axis)
                }
            })
            .collect();
        let mut call = Call {
            kernel,
            position,
            salt,
            jitter,
            periods,
            is_uniform,
            sums: [[None; 5]; 4],
            spare: self.register_at(at),
            id: None,
            center: [None; 4],
        };
        for &(field, result) in &self.flat.schedule.fields[&value] {
            let mut outs = [None; 4];
            for axis in 0..graph.width(result) {
                self.places[result.index()][axis] = *outs[axis].insert(self.register_at(at));
            }
            let sums = outs.map(|out| Some(Sum { out: out?, weight: 1.0, onto: Place::ZERO }));
            match field {
                Field::Value(which) => {
                    call.sums[which][0] = sums[0];
                    self.open_sums.insert(result, (at, [which, 0]));
                }
                Field::Slope(which) => {
                    call.sums[which][1..].copy_from_slice(&sums);
                    if self.component_uses[result.index()]
                        == self.flat.schedule.uses[result.index()]
                    {
                        self.open_slopes.insert(result, (at, which));
                    }
                }
                Field::Id => call.id = outs[0],
                Field::Center => call.center = outs,
            }
        }
        match affine {
            Some(position) => self.grid.push(GridCall {
                call,
                position,
                continues: false,
                pixel_by_pixel: Default::default(),
            }),
            None => self.instructions.push(Instruction::Call(Box::new(call))),
        }
    }

    /// The scalar that is one component of a vector, if there is one.
    fn scalar(&self, vector: Value, axis: usize) -> Option<Value> {
        let (graph, node) = (&self.flat.graph, &self.flat.graph[vector]);
        match node.op {
            _ if node.ty.width == 1 => Some(vector),
            Op::Construct if node.args.len() == node.ty.width => Some(node.args[axis]),
            Op::Swizzle(_) if graph.width(node.args[0]) == 1 => Some(node.args[0]),
            _ => None,
        }
    }

    /// One component of a position as `x * scale + offset`, where nothing else sees the parts.
    fn scaled(&self, position: Value, axis: usize) -> Scaled {
        let graph = &self.flat.graph;
        let split = |value: Value, prim: Prim| {
            let node = &graph[value];
            let is_free = node.op == Op::Prim(prim)
                && self.flat.schedule.uses[value.index()] == 1
                && !self.open_sums.contains_key(&value);
            [0, 1].into_iter().filter(|_| is_free).find_map(|side| {
                Some((node.args[side], graph.constant(node.args[1 - side])?[0] as f32))
            })
        };
        let Some((x, offset)) = self.scalar(position, axis).and_then(|sum| split(sum, Prim::Add))
        else {
            return Scaled { x: self.places[position.index()][axis], scale: 1.0, offset: 0.0 };
        };
        let (x, scale) = split(x, Prim::Mul).unwrap_or((x, 1.0));
        Scaled { x: self.place(x), scale, offset }
    }

    fn affine_component(&self, vector: Value, axis: usize) -> Option<Affine> {
        let (graph, node) = (&self.flat.graph, &self.flat.graph[vector]);
        match node.op {
            Op::Const(_) => Some([0.0, 0.0, 0.0, graph.constant(vector)?[axis]]),
            Op::Input(_) => Some(std::array::from_fn(|index| f64::from(index == axis))),
            Op::Swizzle(picks) if graph.width(node.args[0]) > 1 => {
                self.affine_component(node.args[0], picks[axis].into())
            }
            _ => self.affine[self.scalar(vector, axis)?.index()],
        }
    }

    fn affine_form(&self, value: Value) -> Option<Affine> {
        let node = &self.flat.graph[value];
        let form = |index: usize| self.affine[node.args[index].index()];
        let constant = |index: usize| Some(self.flat.graph.constant(node.args[index])?[0]);
        let scaled = |index: usize, by: f64| Some(form(index)?.map(|term| term * by));
        let sum = |a: Affine, b: Affine| std::array::from_fn(|index| a[index] + b[index]);
        let form = match node.op {
            _ if node.ty != matgraph_ir::Type::FLOAT => None,
            Op::Const(_) | Op::Swizzle(_) => self.affine_component(value, 0),
            Op::Prim(Prim::Add) => Some(sum(form(0)?, form(1)?)),
            Op::Prim(Prim::Sub) => Some(sum(form(0)?, scaled(1, -1.0)?)),
            Op::Prim(Prim::Neg) => scaled(0, -1.0),
            Op::Prim(Prim::Mul) => {
                constant(1).map_or_else(|| scaled(1, constant(0)?), |by| scaled(0, by))
            }
            Op::Prim(Prim::Div) => scaled(0, 1.0 / constant(1)?),
            _ => None,
        };
        form.filter(|form| form.iter().all(|term| term.abs() < 1e30))
    }
}
