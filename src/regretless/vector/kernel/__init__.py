"""One kernel, in the .pxi files, compiled for each instruction set and precision."""

import os
from typing import TYPE_CHECKING

from regretless.vector.kernel import baseline

if TYPE_CHECKING:
    from regretless.vector.kernel.baseline import Kernel

VARIABLE = "REGRETLESS_KERNEL"


def kernel_for(bits: int) -> type["Kernel"]:
    """The quickest that this CPU can run, unless REGRETLESS_KERNEL is `baseline`."""
    if bits == 64:
        from regretless.vector.kernel import double

        return double.Kernel
    if os.environ.get(VARIABLE) == "baseline" or not baseline.runs_avx2():
        return baseline.Kernel
    from regretless.vector.kernel import avx2

    return avx2.Kernel
