//! The files of the page, which are part of the binary.

use std::borrow::Cow;

macro_rules! embed {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = embed![
    "index.html",
    "style.css",
    "icon.svg",
    "api.js",
    "camera.js",
    "difference.js",
    "dom.js",
    "gpu.js",
    "graph.js",
    "main.js",
    "material.js",
    "meshes.js",
    "params.js",
    "shading.js",
    "stage.js",
    "timeline.js"
];

/// The media type and the text of a file.
///
/// For work on the page itself, a debug build reads it from the folder `MATGRAPH_PAGE`, if set.
pub(crate) fn find(name: &str) -> Option<(&'static str, Cow<'static, str>)> {
    let &(name, embedded) = FILES.iter().find(|(own, _)| *own == name)?;
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let text = match std::env::var_os("MATGRAPH_PAGE").filter(|_| cfg!(debug_assertions)) {
        Some(folder) => {
            std::fs::read_to_string(std::path::Path::new(&folder).join(name)).ok()?.into()
        }
        None => embedded.into(),
    };
    Some((media_type, text))
}
