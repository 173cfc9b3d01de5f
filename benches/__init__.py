"""The measurements of docs/performance.md. `compare.py` runs them."""
