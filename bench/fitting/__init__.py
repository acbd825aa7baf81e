"""The scripts that write paraext/weights. `make fit` runs them in order."""
