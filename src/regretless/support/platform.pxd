from libc.stdint cimport int64_t

cdef extern from "regretless/support/platform.h" nogil:
    void yield_thread()
    int64_t counter_read(int64_t* counter)
    void counter_add(int64_t* counter, int64_t more)
    bint counter_claim(int64_t* counter, int64_t seen)  # adds 1, unless another thread has changed it
    void prefetch(const void* address)
    unsigned flush_subnormals()  # they are very slow, and discounting drives unreached regrets there
    void restore_subnormals(unsigned before)
    bint has_avx2()
