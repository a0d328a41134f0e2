//! A MaterialX 1.39 document that feeds the maps to a `gltf_pbr` surface.

use crate::maps::{Map, Role};
use anyhow::Result;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};

/// The document for some maps and the names of their files.
pub(crate) fn document(name: &str, maps: &[(&Map, String)], is_green_up: bool) -> Result<Vec<u8>> {
    let mut nodes = Nodes::default();
    let (mut surface, mut material) = (Vec::new(), Vec::new());
    for (map, file) in maps {
        match map.role {
            Role::Color if map.channels.len() == 4 => {
                let image = nodes.image(map, file, "color4");
                let color = nodes.add("convert", "base_color", "color3", [image.to("in")]);
                let alpha = nodes.extract("alpha", &image, 3);
                let blend = Input::value("alpha_mode", "integer", "2");
                surface.extend([color.to("base_color"), alpha.to("alpha"), blend]);
            }
            Role::Color => surface.push(nodes.image(map, file, "color3").to("base_color")),
            Role::Normal => surface.push(nodes.normal(map, file, is_green_up).to("normal")),
            Role::Packed => surface.extend(nodes.unpack(map, file)),
            Role::Emissive => surface.extend([
                nodes.image(map, file, "color3").to("emissive"),
                Input::value("emissive_strength", "float", map.strength),
            ]),
            Role::Height => material.push(nodes.displacement(map, file).to("displacementshader")),
            Role::Data => {}
        }
    }
    if !maps.iter().any(|(map, _)| map.role == Role::Packed) {
        surface.push(Input::value("metallic", "float", 0));
    }
    material.push(nodes.add("gltf_pbr", "surface", "surfaceshader", surface).to("surfaceshader"));
    // This ends up in shaders, where two underscores in a row are reserved.
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = ["M"].into_iter().chain(words).filter(|word| !word.is_empty()).collect();
    nodes.add("surfacematerial", &words.join("_"), "material", material);
    nodes.print()
}

/// The attributes of an `<input>`.
struct Input(Vec<(&'static str, String)>);

impl Input {
    fn value(name: &str, ty: &str, value: impl ToString) -> Self {
        Self(vec![("name", name.into()), ("type", ty.into()), ("value", value.to_string())])
    }
}

/// The result of a node.
#[derive(Clone)]
struct Port {
    node: String,
    ty: &'static str,
}

impl Port {
    fn to(&self, input: &str) -> Input {
        Input(vec![
            ("name", input.into()),
            ("type", self.ty.into()),
            ("nodename", self.node.clone()),
        ])
    }
}

#[derive(Default)]
struct Nodes(Vec<(&'static str, Port, Vec<Input>)>);

impl Nodes {
    fn add(
        &mut self,
        kind: &'static str,
        name: &str,
        ty: &'static str,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Port {
        let port = Port { node: name.into(), ty };
        self.0.push((kind, port.clone(), inputs.into_iter().collect()));
        port
    }

    fn image(&mut self, map: &Map, file: &str, ty: &'static str) -> Port {
        let mut input = Input::value("file", "filename", file);
        input.0.extend(map.is_srgb().then(|| ("colorspace", "srgb_texture".into())));
        self.add("image", &format!("{}_map", map.name), ty, [input])
    }

    fn extract(&mut self, name: &str, from: &Port, index: usize) -> Port {
        self.add("extract", name, "float", [from.to("in"), Input::value("index", "integer", index)])
    }

    fn normal(&mut self, map: &Map, file: &str, is_green_up: bool) -> Port {
        let mut texel = self.image(map, file, "vector3");
        if !is_green_up {
            let ends = [("outlow", "0, 1, 0"), ("outhigh", "1, 0, 1")];
            let ends = ends.map(|(name, value)| Input::value(name, "vector3", value));
            texel =
                self.add("remap", "green_up", "vector3", [texel.to("in")].into_iter().chain(ends));
        }
        self.add("normalmap", "shading_normal", "vector3", [texel.to("in")])
    }

    fn unpack(&mut self, map: &Map, file: &str) -> Vec<Input> {
        let image =
            self.image(map, file, if map.channels.len() == 4 { "vector4" } else { "vector3" });
        let uses = [
            ("ao", "occlusion"),
            ("metalness", "metallic"),
            ("roughness", "roughness"),
            ("smoothness", "roughness"),
        ];
        let connect = |(label, input)| {
            let mut value = self.extract(label, &image, map.channel(label)?);
            if label == "smoothness" {
                value = self.add("invert", "roughness", "float", [value.to("in")]);
            }
            Some(value.to(input))
        };
        uses.into_iter().filter_map(connect).collect()
    }

    fn displacement(&mut self, map: &Map, file: &str) -> Port {
        let mut height = self.image(map, file, "float");
        if let Some(range) = map.storage.levels().map(|levels| levels.range()) {
            let low = Input::value("outlow", "float", range.low as f32);
            let high = Input::value("outhigh", "float", range.high as f32);
            height = self.add("remap", "height", "float", [height.to("in"), low, high]);
        }
        self.add("displacement", "relief", "displacementshader", [height.to("displacement")])
    }

    fn print(&self) -> Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", None, None)))?;
        let root = xml.create_element("materialx");
        root.with_attributes([("version", "1.39"), ("colorspace", "lin_rec709")])
            .write_inner_content(|xml| {
                for (kind, Port { node, ty }, inputs) in &self.0 {
                    let element = xml
                        .create_element(*kind)
                        .with_attributes([("name", &**node), ("type", ty)]);
                    element.write_inner_content(|xml| {
                        inputs.iter().try_for_each(|Input(attributes)| {
                            let attributes = attributes.iter().map(|(key, value)| (*key, &**value));
                            xml.create_element("input")
                                .with_attributes(attributes)
                                .write_empty()
                                .map(drop)
                        })
                    })?;
                }
                Ok(())
            })?;
        Ok([xml.into_inner(), vec![b'\n']].concat())
    }
}
