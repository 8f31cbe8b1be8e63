"""One kernel, in the .pxi files, compiled for each instruction set and precision.

kernel.pxi      The class that Python calls
state.pxi       What threads share, and what each has to itself
traversal.pxi   The order in which nodes are visited. Read this first.
decisions.pxi   Regret matching, the regret update and best response
deals.pxi       From one street to the boards of the next, and back
terminals.pxi   Collects terminals, eight to a batch
payoffs.pxi     Their counterfactual values
rows.pxi        Reads and writes a decision's rows, in 16 bits or with a lock
vectors.pxi     Sums and transposes
tasks.pxi       Hands work to other threads
"""

import os
from contextlib import suppress

from regretless.engines.vector.kernel import baseline, double
from regretless.engines.vector.kernel.baseline import Kernel as Kernel

VARIABLE = "REGRETLESS_KERNEL"

_quickest: type[Kernel] = Kernel
if baseline.runs_avx2():
    with suppress(ImportError):  # a build for several kinds of CPU, such as macOS's universal2, leaves it out
        from regretless.engines.vector.kernel import avx2

        _quickest = avx2.Kernel


def kernel_for(bits: int) -> type[Kernel]:
    """The quickest that this CPU can run, unless REGRETLESS_KERNEL is `baseline`."""
    if bits == 64:
        return double.Kernel
    return Kernel if os.environ.get(VARIABLE) == "baseline" else _quickest
