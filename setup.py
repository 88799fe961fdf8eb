"""Has CMake build the extension of the Python package. pyproject.toml says the rest."""

import os
import re
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

BUILD = "build-wheel"


class BuildWithCMake(build_ext):
    def build_extension(self, extension: Extension) -> None:
        python = f"-DPython_EXECUTABLE={sys.executable}"
        options = ["-DTRAWL_PYTHON=ON", "-DTRAWL_TESTS=OFF", python]
        for arguments in (
            ["-S", ".", "-B", BUILD, "-G", "Ninja", *options],
            ["--build", BUILD, "--target", "trawl_python", "--parallel", str(os.cpu_count())],
            ["--install", BUILD, "--component", "python", "--strip", "--prefix", self.build_lib],
        ):
            subprocess.run(["cmake", *arguments], check=True)


setup(
    version=re.findall(r"project\(trawl VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("trawl._native", [])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": f"{BUILD}/setuptools"}},
)
