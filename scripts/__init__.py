"""Checks that need other programs or take minutes. Run them from the repository's root:

    scripts/drills/crashes.py BINARY                        # with the python3 on PATH
    VENV/bin/python -m scripts.drills.crashes BINARY        # with another

Each script's first line puts the current folder on Python's path, which is how it finds `scripts.lib`.
"""
