nameOverride: another-name-that-is-so-long-that-the-cut-falls-just-after-its-dash
