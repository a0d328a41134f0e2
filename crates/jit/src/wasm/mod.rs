//! Routines as WebAssembly modules, which share this instance's memory.

mod emit;
mod locals;

pub(crate) use emit::emit;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Function, Object, Reflect, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// Whether code can run here.
pub const IS_SUPPORTED: bool = true;

/// Whether code is worth making before there is any work for it.
pub const COMPILES_QUICKLY: bool = false;

/// This bounds the time that the host's optimiser spends on one function.
pub const MOST_NODES: usize = 40_000;

/// The shortest routine. One step is as quick to interpret, and a module is slow to make.
pub const FEWEST_STEPS: usize = 2;
/// The longest routine that is not cut.
pub const UNCUT_STEPS: usize = PIECE_STEPS;
/// The V8 of Node 20 orders a function anew, and spills so much in a long one that interpreting is
/// quicker. Later versions lose little by short ones.
pub const PIECE_STEPS: usize = 150;

/// An instruction set.
#[derive(Clone, Copy, Debug)]
pub enum Isa {
    /// Fixed-width SIMD, which gives the same bits on every machine.
    Simd128,
}

impl Isa {
    /// The one for a lone sample.
    pub const NARROWEST: Self = Self::Simd128;

    pub(crate) fn fuses_logic(self) -> bool {
        false
    }
}

/// Each module maps memory of its own, and a process can have only so many mappings.
const MOST_MODULES: usize = 2048;

/// The places that have been added to the table of functions, which never shrinks.
struct Places {
    added: usize,
    vacant: Vec<u32>,
}

thread_local! {
    static PLACES: RefCell<Places> = const { RefCell::new(Places { added: 0, vacant: Vec::new() }) };
}

impl Places {
    fn take(&mut self, table: &Table) -> Option<u32> {
        if self.vacant.is_empty() && self.added < MOST_MODULES {
            self.vacant.push(table.grow(1).ok()?);
            self.added += 1;
        }
        self.vacant.pop()
    }
}

/// A place in the table of functions, which is what a function pointer is.
#[derive(Debug)]
pub struct Executable(u32);

impl Executable {
    /// `None` if there are too many, or if the host refuses the module, as some do a large one on a
    /// page's own thread.
    pub(crate) fn new(code: &[u8]) -> Option<Self> {
        let table: Table = wasm_bindgen::function_table().unchecked_into();
        let own = Self(PLACES.with_borrow_mut(|places| places.take(&table))?);
        table.set(own.0, &instantiate(code).ok()?).ok()?;
        Some(own)
    }

    /// That of its function.
    #[inline(always)]
    pub fn address(&self) -> *const () {
        std::ptr::with_exposed_provenance(self.0 as usize)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        PLACES.with_borrow_mut(|places| places.vacant.push(self.0));
    }
}

fn instantiate(code: &[u8]) -> Result<Function, JsValue> {
    let host = holding(emit::MEMORY, &wasm_bindgen::memory())?;
    let module = Module::new(&Uint8Array::from(code))?;
    let instance = Instance::new(&module, &holding(emit::HOST, &host)?)?;
    Ok(Reflect::get(&instance.exports(), &emit::ROUTINE.into())?.unchecked_into())
}

/// An object with one property.
fn holding(name: &str, value: &JsValue) -> Result<Object, JsValue> {
    let object = Object::new();
    Reflect::set(&object, &name.into(), value)?;
    Ok(object)
}
