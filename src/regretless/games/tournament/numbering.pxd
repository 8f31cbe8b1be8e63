# How kernels number classes of hands and nodes. tree.py has the same numbers for Python.

cdef enum:
    KINDS = 169  # classes, which is a keyword here


cdef inline int node_of(int seat, int all_in) noexcept nogil:
    """`all_in` has a bit for each seat. Only those before this one count."""
    cdef int earlier = (1 << seat) - 1
    return earlier + (all_in & earlier)
