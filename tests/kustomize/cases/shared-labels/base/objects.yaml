{apiVersion: apps/v1, kind: Deployment, metadata: {name: shared}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: parted}}
