"""Scripts that write files which are committed: type tables, fixtures and recorded answers."""
