"""The kernel in float32, for any CPU."""

from regretless.support.platform cimport has_avx2

include "kernel.pxi"


def runs_avx2():
    return has_avx2()
