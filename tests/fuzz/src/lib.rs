//! What must hold for any text: it loads and gives finite values, or is refused with located errors.

use matgraph_graph::{Diagnostics, Document, FileAccess, Loaded, Severity, load_text};
use matgraph_ir::{Point, Reference, Request, cost};

/// A material may take minutes within the limits, and the fuzzer should spend them elsewhere.
const MOST_VALUES: usize = 2000;
const MOST_ARITHMETIC: u64 = 100_000;

/// Panics if anything is wrong with how `text` is treated.
pub fn check(text: &str) {
    match load(text) {
        Err(errors) => {
            assert!(errors.iter().any(|error| error.severity == Severity::Error));
            check_diagnostics(&errors, text);
        }
        Ok(loaded) => {
            check_diagnostics(&loaded.warnings, text);
            check_diagnostics(&loaded.snaps, text);
            if loaded.program.graph.size() <= MOST_VALUES {
                let rewritten = Document::parse(text, "fuzz.yaml").unwrap().to_yaml();
                assert_eq!(values(&loaded), values(&load(&rewritten).unwrap()));
            }
        }
    }
}

fn load(text: &str) -> Result<Loaded, Diagnostics> {
    load_text(text, "fuzz.yaml", FileAccess::Denied)
}

fn check_diagnostics(diagnostics: &Diagnostics, text: &str) {
    let lines = text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']).count();
    for diagnostic in diagnostics.iter() {
        assert!((1..=lines + 1).contains(&diagnostic.location.line), "{diagnostic}");
        assert!(!diagnostic.render(false).contains('\u{1b}'), "{diagnostic}");
    }
}

fn values(Loaded { program, .. }: &Loaded) -> Vec<f64> {
    let request = Request::values(program.output_names(), program.antialias);
    let specialized = program.specialize(&request).unwrap();
    let arithmetic: u64 = cost::of_shader(&specialized).values().map(|work| work.arithmetic).sum();
    if arithmetic > MOST_ARITHMETIC {
        return Vec::new();
    }
    let point = Point::at([0.3, -0.7, 0.2]).with_pixel([0.01; 2]);
    let values = Reference::new(&specialized, &program.bindings()).evaluate(&point);
    assert!(values.iter().all(|value| value.is_finite()), "{values:?}");
    values
}
