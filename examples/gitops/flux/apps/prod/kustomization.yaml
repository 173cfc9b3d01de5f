resources:
  - ../base
patches:
  - target: {kind: HelmRelease, name: wiki}
    patch: |
      - {op: add, path: /spec/values/storage, value: 50Gi}
