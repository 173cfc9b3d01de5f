fullnameOverride: a-full-name-that-is-so-long-that-the-cut-falls-just-after-this-dash
