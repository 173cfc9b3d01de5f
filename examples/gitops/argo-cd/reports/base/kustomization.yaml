resources:
  - job.yaml
  - volume.yaml
