"""The kernels beside plain Python, which is also what the tests hold them to."""
