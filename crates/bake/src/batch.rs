//! Many bakes into one folder: who owns each file, and which bakes can be skipped.

use crate::{Manifest, Options, Source, set::Set};
use anyhow::{Context, Result, bail};
use matgraph_system::fs;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// A folder that bakes go to.
#[derive(Debug)]
pub struct Batch {
    folder: PathBuf,
    force: bool,
    inputs: HashSet<PathBuf>,
    /// The material that each file belongs to, by lower-case name: some file systems ignore case.
    owners: HashMap<String, PathBuf>,
}

/// How a bake ended, if it did not fail.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// Whether the files were there already.
    pub skipped: bool,
    /// Where the manifest is.
    pub path: PathBuf,
    /// What it says.
    pub manifest: Manifest,
}

impl Batch {
    /// `force` bakes what is unchanged too, and takes over names that an earlier run gave to
    /// another material.
    pub fn new(folder: impl Into<PathBuf>, force: bool) -> Self {
        Self { folder: folder.into(), force, inputs: HashSet::new(), owners: HashMap::new() }
    }

    /// Makes sure that no bake replaces this file, and says whether it is new to the batch.
    pub fn protect(&mut self, input: &Path) -> bool {
        fs::canonicalize(input).map_or(true, |input| self.inputs.insert(input))
    }

    /// Bakes the material that came from `file`, to files that start with `name`. `progress` hears
    /// the share that is done. On an error, no file has changed.
    pub fn bake(
        &mut self,
        name: &str,
        file: &Path,
        source: &dyn Source,
        options: &Options,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Outcome> {
        let (name, folder) = (file_safe(name), self.folder.clone());
        let set = Set::new(&folder, &name, source, options)?;
        let path = self.folder.join(set.manifest_name());
        let earlier = Manifest::read(&path);
        self.claim(set.file_names(), file)?;
        if earlier.is_none() && fs::exists(&path) && !self.force {
            bail!("{} is not the manifest of a bake; --force replaces it", path.display());
        }

        let manifest = Manifest::new(&name, file, source, options)?;
        let is_current = |earlier: &Manifest| {
            !self.force
                && earlier.fingerprint == manifest.fingerprint
                && earlier.is_intact(&self.folder)
        };
        if let Some(manifest) = earlier.filter(is_current) {
            return Ok(Outcome { skipped: true, path, manifest });
        }
        fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot make the folder {}", self.folder.display()))?;
        Ok(Outcome { skipped: false, path, manifest: set.write(manifest, progress)? })
    }

    /// The source of the bake that an earlier run gave this file to. A manifest's name is the start
    /// of the names of its files.
    fn earlier_owner(&self, name: &str) -> Option<PathBuf> {
        let mut stems = name.match_indices(['_', '.']).map(|(end, _)| &name[..end]);
        let owner = stems.find_map(|stem| {
            let own = format!("{stem}.json");
            let manifest = Manifest::read(&self.folder.join(&own))?;
            (own == name || manifest.files.iter().any(|record| record.file == name))
                .then_some(manifest)
        });
        owner.map(|manifest| manifest.source.into())
    }

    fn claim(&mut self, names: Vec<String>, file: &Path) -> Result<()> {
        for name in &names {
            let path = self.folder.join(name);
            if let Some(owner) = self.owners.get(&name.to_lowercase()) {
                let (path, owner) = (path.display(), owner.display());
                bail!("{path} belongs to a bake of {owner}; give one of the two another `name`");
            }
            // A source that has moved away cannot want its files any more.
            let is_other = |owner: &PathBuf| {
                fs::canonicalize(owner)
                    .is_ok_and(|owner| fs::canonicalize(file).ok() != Some(owner))
            };
            if let Some(owner) =
                self.earlier_owner(name).filter(|owner| !self.force && is_other(owner))
            {
                let (path, owner) = (path.display(), owner.display());
                bail!(
                    "{path} belongs to an earlier bake of {owner}; give one of the two another `name`, or pass --force"
                );
            }
            if fs::canonicalize(&path).is_ok_and(|path| self.inputs.contains(&path)) {
                bail!("writing there would replace the input {}", path.display());
            }
        }
        self.owners.extend(names.iter().map(|name| (name.to_lowercase(), file.to_owned())));
        Ok(())
    }
}

/// A name that stays in its folder, is not hidden, and is legal on every system.
pub(crate) fn file_safe(name: &str) -> String {
    let is_illegal = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    match name.replace(is_illegal, "_").trim_matches(['.', ' ']) {
        "" => "material".into(),
        name => name.into(),
    }
}
