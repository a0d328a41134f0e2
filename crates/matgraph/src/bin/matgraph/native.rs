//! What needs more than files and a terminal: threads, signals, a GPU or a server. The command of
//! the npm package has none of them, and says so.

use anyhow::Result;
use matgraph::Backend;

#[cfg(not(feature = "cli"))]
pub use absent::*;
#[cfg(feature = "cli")]
pub use present::*;

#[cfg(feature = "cli")]
mod present {
    use super::*;
    pub use crate::commands::{diff::Diff, preview::Preview};

    /// What shells report for a process that Ctrl-C ended.
    const INTERRUPTED: i32 = 130;

    /// Compiling makes many small allocations, which this serves sooner than glibc.
    #[global_allocator]
    static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

    /// Prepares the process for a command. For one that `paints`, the other threads start while
    /// this one loads the material, and this one then works with them.
    pub fn start(threads: Option<u32>, paints: bool) -> Result<()> {
        // Without a handler an interrupt leaves a hidden file behind, but still harms nothing.
        let _ = ctrlc::set_handler(|| matgraph_files::atomic::abandon(INTERRUPTED));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0) as usize);
        if paints {
            pool.use_current_thread().build_global()?;
        } else if threads.is_some() {
            pool.build_global()?;
        }
        Ok(())
    }

    /// The GPU, and its name.
    pub fn gpu() -> Result<(Backend, String)> {
        let gpu = matgraph::Gpu::new()?;
        let name = gpu.adapter().to_owned();
        Ok((Backend::Gpu(gpu), name))
    }
}

#[cfg(not(feature = "cli"))]
mod absent {
    use super::*;
    use crate::{Verdict, console::Console};
    use anyhow::bail;

    const ADVICE: &str = "needs the native matgraph, which `cargo install` builds";

    pub type Diff = Absent;
    pub type Preview = Absent;

    #[derive(clap::Args)]
    #[command(after_help = format!("This command {ADVICE}."))]
    pub struct Absent {
        #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
        _arguments: Vec<String>,
    }

    impl Absent {
        pub fn run(self, _: Console) -> Result<Verdict> {
            bail!("this command {ADVICE}")
        }
    }

    /// No result depends on the number of threads, so one serves for any.
    pub fn start(_threads: Option<u32>, _paints: bool) -> Result<()> {
        Ok(())
    }

    pub fn gpu() -> Result<(Backend, String)> {
        bail!("--backend gpu {ADVICE}")
    }
}
