"""Crashes, outages, floods and limits, tried on a real binary. `all.py` runs every drill."""
