"""The kernels in plain Python: oracles for the tests and baselines for the benchmarks."""
