resources:
  - wiki.yaml
