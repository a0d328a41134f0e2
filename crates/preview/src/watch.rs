//! Keeps a material up to date with its files.
//!
//! It compares their bytes, and only while a page is waiting. Unlike the system's notifications,
//! that sees every way of saving alike: in place, by renaming, through a link or over a network.

use matgraph_graph::{Diagnostics, Loaded, limits, load_file};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

const POLL: Duration = Duration::from_millis(15);
/// How long an editor may leave a file empty or absent in the middle of a save.
const GRACE: Duration = Duration::from_millis(50);
/// A broken material does not say what it imports, so it is loaded again this often.
const RETRY: Duration = Duration::from_millis(60);
/// How long a request waits for a change, which bounds the work for a page that has closed.
const PATIENCE: Duration = Duration::from_secs(5);

/// A material that has no errors, and the bytes that it came from.
pub(crate) struct Good {
    pub revision: String,
    pub loaded: Arc<Loaded>,
    /// The material's own file, then its imports and images.
    pub contents: Vec<Vec<u8>>,
}

#[derive(Clone)]
pub(crate) struct State {
    /// The last version that had no errors.
    pub good: Option<Arc<Good>>,
    /// The errors of the present version.
    pub errors: Option<Diagnostics>,
    loaded_at: Instant,
}

impl State {
    /// A name for the present version. It depends only on the files, so it outlives the server.
    pub fn revision(&self) -> String {
        match (&self.errors, &self.good) {
            (None, Some(good)) => good.revision.clone(),
            (errors, _) => fingerprint(&errors.as_ref().map(Diagnostics::to_string)),
        }
    }
}

pub(crate) struct Watched {
    pub path: PathBuf,
    state: Mutex<State>,
}

impl Watched {
    pub fn new(path: PathBuf) -> Self {
        let state = Mutex::new(State { good: None, errors: None, loaded_at: Instant::now() });
        Self { path, state }
    }

    /// The state as last seen. Nothing reloads while the guard lives.
    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The state, as soon as its revision is not `seen` or patience runs out.
    pub fn next(&self, seen: Option<&str>) -> State {
        let start = Instant::now();
        loop {
            let state = self.refresh();
            if Some(&*state.revision()) != seen || start.elapsed() > PATIENCE {
                return state;
            }
            thread::sleep(POLL);
        }
    }

    fn refresh(&self) -> State {
        let mut state = self.lock();
        let mut imports =
            state.good.as_ref().map_or(Vec::new(), |good| good.loaded.imports.clone());
        let is_current = match (&state.errors, &state.good) {
            (Some(_), _) => state.loaded_at.elapsed() < RETRY,
            (None, good) => good.as_ref().is_some_and(|good| good.contents == self.read(&imports)),
        };
        if !is_current {
            let mut result = self.load(&mut imports);
            if result.as_ref().is_err_and(|errors| Some(errors) != state.errors.as_ref()) {
                thread::sleep(GRACE);
                result = self.load(&mut imports);
            }
            match result {
                Ok(good) => (state.good, state.errors) = (Some(Arc::new(good)), None),
                Err(errors) => state.errors = Some(errors),
            }
            state.loaded_at = Instant::now();
        }
        state.clone()
    }

    /// Loads until the files are the same before and after, so that `contents` is what was loaded.
    fn load(&self, imports: &mut Vec<PathBuf>) -> Result<Good, Diagnostics> {
        loop {
            let contents = self.read(imports);
            let loaded = Arc::new(load_file(&self.path)?);
            imports.clone_from(&loaded.imports);
            if contents == self.read(imports) {
                return Ok(Good { revision: fingerprint(&contents), loaded, contents });
            }
        }
    }

    fn read(&self, imports: &[PathBuf]) -> Vec<Vec<u8>> {
        [&self.path].into_iter().chain(imports).map(|path| read(path)).collect()
    }
}

/// The bytes of a file; none if it cannot be read, which the front end will report. A file that is
/// too large for YAML, as an image may be, is known by its length and its time.
pub(crate) fn read(path: &Path) -> Vec<u8> {
    match fs::metadata(path) {
        Ok(file) if file.len() > limits::FILE_BYTES as u64 => {
            format!("{} {:?}", file.len(), file.modified().ok()).into()
        }
        Ok(file) if file.is_file() => fs::read(path).unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn fingerprint(value: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}
