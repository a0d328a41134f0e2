//! Calls of a material's images.

use super::library;
use crate::images::Image;
use crate::lower::{Arguments, Item, Lowering, Outcome};

/// The inputs of `_image` that a caller gives.
pub(crate) const INPUTS: [&str; 3] = ["p", "wrap", "filter"];

pub(super) fn sample(lowering: &mut Lowering, arguments: &Arguments, image: Image) -> Item {
    let b = &mut lowering.builder;
    let size = b.floats(&image.size.map(|side| side as f64));
    let own = [b.float(image.bottom as f64), size, b.truth(image.is_color)].map(Item::from);
    let given = INPUTS.into_iter().map(|name| arguments.item(name).clone()).chain(own);
    let given = given.map(|item| Some((item, arguments.span))).collect();
    lowering.call(library::helper("_image"), given, arguments.span)
}

pub(super) fn fetch(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    Ok(lowering.builder.texel(arguments.value("x"), arguments.value("y")).into())
}
