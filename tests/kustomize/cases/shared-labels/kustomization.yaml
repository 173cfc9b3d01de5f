# A label that was added in several places changes in all of them, unless a JSON patch came between.
resources: [base]
patches:
- target: {name: parted}
  patch: '- {op: add, path: /spec/paused, value: true}'
- patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: shared, labels: {tier: patched}}}'
labels: [{pairs: {team: new}}]
