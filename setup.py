"""Compiles every .pyx file under src. All other metadata is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("REGRETLESS_CHECKED") == "1"
SHARED_UTILITY = "regretless.core._cython"

# Fused multiply-adds are off so that one seed gives the same tables on every CPU.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]


def extension(source: Path) -> Extension:
    name = ".".join(source.relative_to("src").with_suffix("").parts)
    return Extension(name, [str(source)], include_dirs=["src"], extra_compile_args=FLAGS)


extensions = [extension(source) for source in sorted(Path("src").rglob("*.pyx"))]
extensions.append(Extension(SHARED_UTILITY, ["src/regretless/core/_cython.c"], extra_compile_args=FLAGS))

setup(
    ext_modules=cythonize(
        extensions,
        build_dir="build/checked" if CHECKED else "build/cython",
        shared_utility_qualified_name=SHARED_UTILITY,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
