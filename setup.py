"""Compiles every .pyx file under src. All other metadata is in pyproject.toml."""

import os
import re
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("REGRETLESS_CHECKED") == "1"
SHARED_UTILITY = "regretless.core._cython"

# The compiler may not fuse multiplies and adds, so that one seed and kernel give the same tables on every CPU.
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno"]
if CHECKED and sys.platform != "win32":  # readable stack traces, and no C that MSVC lacks
    FLAGS += ["-O1", "-g1", "-Werror=vla", "-Werror=pointer-arith"]
AVX2_FLAGS = ["/arch:AVX2"] if sys.platform == "win32" else ["-mavx2", "-mfma"]
IS_X86 = re.search("x86_64|amd64", os.environ.get("ARCHFLAGS") or sysconfig.get_platform()) is not None
HEADERS = [str(header) for header in Path("src").rglob("*.h")]


def extension(source: Path) -> Extension:
    name = ".".join(source.relative_to("src").with_suffix("").parts)
    flags = FLAGS + (AVX2_FLAGS if source.stem == "avx2" else [])
    depends = HEADERS if source.parent.name in ("kernel", "tree") else []
    return Extension(name, [str(source)], include_dirs=["src"], extra_compile_args=flags, depends=depends)


extensions = [extension(source) for source in sorted(Path("src").rglob("*.pyx")) if IS_X86 or source.stem != "avx2"]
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
