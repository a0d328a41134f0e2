//! Routines as WebAssembly modules, which share this instance's memory.

mod emit;
mod locals;

pub(crate) use emit::emit;

use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::{Object, Reflect, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

/// Whether code can run here.
pub const IS_SUPPORTED: bool = true;

/// A host would take seconds to optimise a longer function.
pub const MOST_NODES: usize = 40_000;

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

thread_local! {
    /// A table never shrinks, so its places are used again.
    static VACANT: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// A place in the table of functions, which is what a function pointer is.
#[derive(Debug)]
pub struct Executable(u32);

impl Executable {
    /// `None` if the host refuses the module, as some do a large one on a page's own thread.
    pub(crate) fn new(code: &[u8]) -> Option<Self> {
        let link = || -> Result<u32, JsValue> {
            let imports =
                holding(emit::HOST, &holding(emit::MEMORY, &wasm_bindgen::memory())?.into())?;
            let instance = Instance::new(&Module::new(&Uint8Array::from(code))?, &imports)?;
            let routine = Reflect::get(&instance.exports(), &emit::ROUTINE.into())?;
            let table: Table = wasm_bindgen::function_table().unchecked_into();
            let place = VACANT.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
            table.set(place, routine.unchecked_ref())?;
            Ok(place)
        };
        link().ok().map(Self)
    }

    /// That of its function.
    #[inline(always)]
    pub fn address(&self) -> *const () {
        std::ptr::with_exposed_provenance(self.0 as usize)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        VACANT.with_borrow_mut(|vacant| vacant.push(self.0));
    }
}

/// An object with one property.
fn holding(name: &str, value: &JsValue) -> Result<Object, JsValue> {
    let object = Object::new();
    Reflect::set(&object, &name.into(), value)?;
    Ok(object)
}
