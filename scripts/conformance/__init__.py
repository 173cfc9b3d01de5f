"""The public test suites of CEL, JSON Schema and YAML. `run.py` runs them."""
