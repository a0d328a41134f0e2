//! What each engine expects of packed channels and of normal maps.

use serde::{Deserialize, Serialize};

/// An engine's conventions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// glTF 2.0, and so three.js, Bevy and Blender.
    Gltf,
    /// Unity's Lit shaders.
    Unity,
    /// Unreal Engine.
    Unreal,
    /// Godot 4's `ORMMaterial3D`.
    Godot,
}

impl Preset {
    /// The name of the packed map, and what its channels hold.
    pub(crate) fn packing(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Unity => ("mask", &["metalness", "ao", "unused", "smoothness"]),
            Self::Gltf | Self::Unreal | Self::Godot => ("orm", &["ao", "roughness", "metalness"]),
        }
    }

    /// Whether green points to the top of a normal map, as in OpenGL, or down, as in DirectX.
    pub(crate) fn is_green_up(self) -> bool {
        self != Self::Unreal
    }
}
