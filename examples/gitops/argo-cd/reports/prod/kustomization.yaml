resources:
  - ../base
patches:
  - target: {kind: CronJob}
    patch: |
      - {op: replace, path: /spec/schedule, value: "0 6 * * *"}
