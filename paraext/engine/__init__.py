"""From options to a plan of components, and groups through that plan."""
