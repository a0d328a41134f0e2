"""Prints the milliseconds that MaterialX takes from the text of like.mtlx to GLSL ES.

`first` counts the load of its library too, but not the start of Python. `later` keeps the library
and the generator's caches. `validated` adds glslangValidator's check of the fragment shader, less
the time that it takes to start.
"""

import subprocess
import sys
import time
from pathlib import Path

import MaterialX as mx
from MaterialX import PyMaterialXGenGlsl, PyMaterialXGenShader

TEXT = Path(__file__).with_name("like.mtlx").read_text()


def timed(work):
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def best(work, runs):
    return min(timed(work) for _ in range(runs))


def generator():
    search, library = mx.getDefaultDataSearchPath(), mx.createDocument()
    mx.loadLibraries(mx.getDefaultDataLibraryFolders(), search, library)
    essl = PyMaterialXGenGlsl.EsslShaderGenerator.create()
    context = PyMaterialXGenShader.GenContext(essl)
    context.registerSourceCodeSearchPath(search)

    def generate():
        document = mx.createDocument()
        mx.readFromXmlString(document, TEXT)
        document.setDataLibrary(library)
        output = document.getNodeGraph("like").getOutput("color")
        return essl.generate("like", output, context).getSourceCode("pixel")

    return generate


def glslang(*arguments, source=""):
    subprocess.run(["glslangValidator", *arguments], input=source, text=True, check=True, capture_output=True)


if sys.argv[1] == "first":
    print(timed(lambda: generator()()))
else:
    generate = generator()
    total = best(generate, 20)
    if sys.argv[1] == "validated":
        source = generate()
        total += best(lambda: glslang("--stdin", "-S", "frag", source=source), 3)
        total -= best(lambda: glslang("--version"), 3)
    print(total)
