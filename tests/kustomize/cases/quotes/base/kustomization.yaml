resources: [objects.yaml]
patches:
- patch: '{apiVersion: example.com/v1, kind: Kiln, metadata: {name: a}, spec: {patched: "3"}}'
replacements:
- sourceValue: "80"
  targets: [{select: {name: a}, fieldPaths: [spec.created], options: {create: true}}]
