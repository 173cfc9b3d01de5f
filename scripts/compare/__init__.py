"""Manifestry beside real programs: Helm, a Kubernetes API server, registries and their clients."""
