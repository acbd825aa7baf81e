"""Quality on data that was not fitted on. `python -m bench.quality DATA` prints the tables."""
