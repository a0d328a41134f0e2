"""MaterialX validates each baked document and generates a shader that reads its maps."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

import MaterialX as mx
from MaterialX import PyMaterialXGenGlsl as glsl
from MaterialX import PyMaterialXGenShader as gen

ROOT = Path(__file__).resolve().parents[2]
SEARCH_PATH = mx.getDefaultDataSearchPath()
LIBRARY = mx.createDocument()
mx.loadLibraries(mx.getDefaultDataLibraryFolders(), SEARCH_PATH, LIBRARY)


def bake(name, folder, *flags):
    """Bakes a test material, and gives the path of its document."""
    matgraph = ["cargo", "run", "--quiet", "--bin", "matgraph", "--"]
    command = ["bake", f"tests/browser/baked/{name}.yaml", "-o", folder, "--size", "8", "--mtlx", "--json"]
    report = json.loads(subprocess.check_output([*matgraph, *command, *flags], cwd=ROOT))
    return next(file for file in report["bakes"][0]["files"] if file.endswith(".mtlx"))


def generate(document):
    """The GLSL pixel shader of a document's material."""
    generator = glsl.GlslShaderGenerator.create()
    colors = gen.DefaultColorManagementSystem.create(generator.getTarget())
    colors.loadLibrary(LIBRARY)
    generator.setColorManagementSystem(colors)
    context = gen.GenContext(generator)
    context.registerSourceCodeSearchPath(SEARCH_PATH)
    [material] = document.getMaterialNodes()
    return generator.generate("baked", material, context).getSourceCode(gen.PIXEL_STAGE)


class Documents(unittest.TestCase):
    def check(self, name, flags, maps):
        with tempfile.TemporaryDirectory() as folder:
            document = mx.createDocument()
            mx.readFromXmlFile(document, bake(name, folder, *flags))
            document.setDataLibrary(LIBRARY)
            self.assertEqual(document.validate(), (True, ""))
            for node in document.getNodes():
                self.assertIsNotNone(node.getNodeDef(), node.getName())
            for image in document.getNodes("image"):
                self.assertTrue(Path(folder, image.getInput("file").getValueString()).is_file())

            shader = generate(document)
            for map_name in maps:
                self.assertIn(f"sampler2D {map_name}_map_file", shader)
            self.assertEqual("srgb_texture_to_lin_rec709" in shader, "exr" not in flags)
            Path(folder, "baked.frag").write_text(shader)
            subprocess.run(["glslangValidator", "--quiet", "baked.frag"], cwd=folder, check=True)
            return document

    def test_gltf(self):
        document = self.check("plaster", [], ["color", "normal", "orm", "emissive"])
        inputs = [document.getNode("surface").getConnectedNode(name) for name in ["occlusion", "roughness", "metallic"]]
        self.assertEqual([node.getInputValue("index") for node in inputs], [0, 1, 2])

    def test_unity_smoothness_is_inverted(self):
        document = self.check("plaster", ["--preset", "unity"], ["mask"])
        roughness = document.getNode("surface").getConnectedNode("roughness")
        self.assertEqual(roughness.getCategory(), "invert")
        self.assertEqual(roughness.getConnectedNode("in").getInputValue("index"), 3)

    def test_unreal_green_is_flipped_back(self):
        document = self.check("plaster", ["--preset", "unreal", "--format", "exr"], ["normal"])
        flip = document.getNode("shading_normal").getConnectedNode("in")
        self.assertEqual(flip.getInputValue("outhigh"), mx.Vector3(1, 0, 1))

    def test_alpha_and_an_awkward_name(self):
        self.check("veil", [], ["color", "normal"])


if __name__ == "__main__":
    unittest.main()
