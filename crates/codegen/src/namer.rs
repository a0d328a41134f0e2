//! Turns any text into identifiers that are distinct, and legal in both languages and every host.
//!
//! Globals start with the material's prefix, so they can meet only each other, or a local that
//! happens to start with it too. Globals and members never end in a digit or an underscore, which
//! Bevy's shader composer refuses to import.

use rustc_hash::{FxHashMap, FxHashSet};
use std::{borrow::Cow, sync::LazyLock};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Far below the 256 characters that every WebGL accepts, even with a prefix and a suffix.
const LONGEST: usize = 64;

/// The keywords and reserved words of GLSL up to 4.60 and ES 3.20, but for the families in
/// [`is_type_name`]; the built-in functions that only GLSL has; and the macros of three.js.
const GLSL: &str = "
    active asm atomic_uint attribute bool break buffer case cast centroid class coherent common
    const continue default demote discard do double else enum extern external false filter fixed
    flat float for goto half highp if in inline inout input int interface invariant layout long
    lowp main mediump namespace noinline noperspective out output packed partition patch precise
    precision public readonly resource restrict return row_major sample shared short sizeof smooth
    static struct subroutine superp switch template this true typedef uint uniform union unsigned
    using varying void volatile while writeonly yuv defined
    equal notEqual lessThan lessThanEqual greaterThan greaterThanEqual not mod roundEven inverse
    inversesqrt faceforward isnan isinf floatBitsToUint uintBitsToFloat dFdx dFdy
    saturate whiteComplement pc_fragColor";

/// Types whose names continue with a size or a shape, as `dmat2x3` and `usampler2DArray` do.
fn is_type_name(name: &str) -> bool {
    let bare = |stem| name.strip_prefix(stem).or_else(|| name.get(1..)?.strip_prefix(stem));
    ["vec", "mat", "sampler", "image", "texture", "subpass"].into_iter().filter_map(bare).any(
        |rest| {
            rest.chars()
                .next()
                .is_none_or(|next| next.is_ascii_digit() || next.is_ascii_uppercase())
        },
    )
}

fn is_reserved(name: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let wgsl =
            naga::keywords::wgsl::RESERVED.iter().chain(naga::keywords::wgsl::BUILTIN_IDENTIFIERS);
        wgsl.copied().chain(GLSL.split_whitespace()).collect()
    });
    // A suffix must always free a name, or the search for one would never end.
    WORDS.contains(name) || (!name.contains('_') && is_type_name(name))
}

/// The characters of a text, less the marks that combine with them.
pub(crate) fn without_accents(text: &str) -> impl Iterator<Item = char> {
    text.nfd().filter(|&c| !is_combining_mark(c))
}

/// ASCII letters and digits in words joined by single underscores. Names that start with a capital
/// are lowered, because hosts use those for macros.
pub fn identifier(text: &str) -> Cow<'_, str> {
    let is_word = |word: &[u8]| !word.is_empty() && word.iter().all(u8::is_ascii_alphanumeric);
    let is_plain = text.len() <= LONGEST
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && !(text.starts_with("gl") || text.starts_with("webgl"))
        && text.as_bytes().split(|&byte| byte == b'_').all(is_word);
    if is_plain { text.into() } else { respelt(text).into() }
}

fn respelt(text: &str) -> String {
    let mut ascii = String::new();
    for c in without_accents(text) {
        if c.is_alphanumeric() && !c.is_ascii() {
            ascii += &format!("u{:x}", u32::from(c));
        } else {
            ascii.push(c);
        }
    }
    let words: Vec<_> =
        ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    name.truncate(LONGEST);
    name.truncate(name.trim_end_matches('_').len());
    if name.starts_with(|c: char| c.is_ascii_uppercase()) {
        name.make_ascii_lowercase();
    }
    match name.split('_').next().unwrap_or_default() {
        "" => "unnamed".into(),
        "gl" | "webgl" => format!("my_{name}"),
        first if first.starts_with(|c: char| c.is_ascii_digit()) => format!("m{name}"),
        _ => name,
    }
}

fn ends_in_digit(name: &str) -> bool {
    name.ends_with(|c: char| c.is_ascii_digit())
}

/// `a` to `z`, then `aa`, counting from 1.
fn letters(mut number: usize) -> String {
    let mut reversed = Vec::new();
    while number > 0 {
        reversed.push(char::from(b'a' + ((number - 1) % 26) as u8));
        number = (number - 1) / 26;
    }
    reversed.into_iter().rev().collect()
}

/// The names of one function, one struct or one module.
#[derive(Default)]
pub struct Names {
    /// For each name, where the search for others of its stem left off, which keeps naming linear.
    taken: FxHashMap<String, usize>,
    temporaries: usize,
}

impl Names {
    /// Takes `stem`, or else the first that is free of `stem_` with `suffix(2)`, `suffix(3)`, ...
    fn claim(
        &mut self,
        stem: &str,
        suffix: fn(usize) -> String,
        is_allowed: impl Fn(&str) -> bool,
    ) -> String {
        if self.take(stem) && is_allowed(stem) {
            return stem.into();
        }
        loop {
            let count = self.taken.get_mut(stem).expect("the stem is taken");
            *count += 1;
            let name = [stem, "_", &suffix(*count)].concat();
            if is_allowed(&name) && self.take(&name) {
                return name;
            }
        }
    }

    /// Whether a name was still free.
    fn take(&mut self, name: &str) -> bool {
        !self.taken.contains_key(name) && self.taken.insert(name.into(), 1).is_none()
    }

    fn temporary(&mut self) -> String {
        loop {
            self.temporaries += 1;
            let name = ["t", &self.temporaries.to_string()].concat();
            if self.take(&name) {
                return name;
            }
        }
    }

    fn lettered(&mut self, stem: &str) -> String {
        self.claim(stem, letters, |name| !is_reserved(name) && !ends_in_digit(name))
    }

    /// A member of a struct.
    pub fn member(&mut self, text: &str) -> String {
        let name = identifier(text);
        self.lettered(&if is_reserved(&name) || ends_in_digit(&name) {
            name + "_value"
        } else {
            name
        })
    }
}

/// The names of a module.
pub struct Namer {
    prefix: String,
    globals: Names,
    /// Locals that a later global could be hidden by. They are in `globals` too.
    lookalikes: FxHashSet<String>,
}

impl Namer {
    /// A namer for the material of this name.
    pub fn new(material: &str) -> Self {
        Self {
            prefix: identifier(material).into(),
            globals: Names::default(),
            lookalikes: FxHashSet::default(),
        }
    }

    /// What every global starts with, before an underscore.
    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    /// A function, a type or a constant. `stem` is already an identifier.
    pub fn global(&mut self, stem: &str) -> String {
        self.globals.lettered(&format!("{}_{stem}", self.prefix))
    }

    /// A local or a parameter of the function that has `locals`; a temporary if it has no name.
    pub fn local(&mut self, locals: &mut Names, text: Option<&str>) -> String {
        let Some(text) = text else { return locals.temporary() };
        let mut stem = identifier(text);
        if is_reserved(&stem) {
            stem += "_value";
        }
        let hides_global = |name: &str| {
            name.starts_with(&self.prefix)
                && self.globals.taken.contains_key(name)
                && !self.lookalikes.contains(name)
        };
        let name = locals.claim(&stem, |count| count.to_string(), |name| !hides_global(name));
        if name.starts_with(&self.prefix) {
            self.globals.take(&name);
            self.lookalikes.insert(name.clone());
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_an_identifier() {
        let cases = [
            ("3 mármol", "m3_marmol"),
            ("木 目", "u6728_u76ee"),
            ("a__b", "a_b"),
            ("_x_", "x"),
            ("gl_FragColor", "my_gl_FragColor"),
            ("gl", "my_gl"),
            ("glow", "glow"),
            ("PI", "pi"),
            ("*/", "unnamed"),
            ("ringCount", "ringCount"),
        ];
        for (text, expected) in cases {
            assert_eq!(identifier(text), expected);
        }
    }

    #[test]
    fn locals_avoid_reserved_words_and_each_other() {
        let (mut namer, mut locals) = (Namer::new("m"), Names::default());
        let names = ["filter", "mix", "dmat2x3", "material", "p", "p_2", "p", "t1"]
            .map(|text| namer.local(&mut locals, Some(text)));
        assert_eq!(
            names,
            ["filter_value", "mix_value", "dmat2x3_value", "material", "p", "p_2", "p_3", "t1"]
        );
        assert_eq!(namer.local(&mut locals, None), "t2");
    }

    #[test]
    fn locals_and_globals_never_hide_each_other() {
        let (mut namer, mut locals) = (Namer::new("wood"), Names::default());
        assert_eq!(namer.global("fbm"), "wood_fbm");
        assert_eq!(namer.local(&mut locals, Some("wood_fbm")), "wood_fbm_2");
        assert_eq!(namer.local(&mut locals, Some("wood_rings")), "wood_rings");
        assert_eq!(namer.global("rings"), "wood_rings_b");
    }

    #[test]
    fn exported_names_do_not_end_in_digits() {
        let mut members = Names::default();
        assert_eq!(
            ["f1", "f1", "é", "e"].map(|text| members.member(text)),
            ["f1_value", "f1_value_b", "e", "e_b"]
        );
        assert_eq!(members.member("vec3"), "vec3_value");
        assert_eq!(Namer::new("m").global("layer2"), "m_layer2_b");
        assert_eq!(Namer::new("mat2").global("fbm"), "mat2_fbm");
    }
}
