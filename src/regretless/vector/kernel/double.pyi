from regretless.vector.kernel import baseline

Kernel = baseline.Kernel
