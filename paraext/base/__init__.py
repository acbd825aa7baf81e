"""What every layer uses: errors, array types, declared options and threads."""
