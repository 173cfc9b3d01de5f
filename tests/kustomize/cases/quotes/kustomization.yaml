# A patch's value takes the quotes of the one that it replaces, unless those came from a patch or a JSON patch dropped them.
resources: [base]
patches:
- patch: '{apiVersion: example.com/v1, kind: Kiln, metadata: {name: a}, spec: {quoted: 2, plain: 3, patched: 4}}'
- target: {name: b}
  patch: '- {op: add, path: /metadata/annotations/size, value: 1000000}'
- patch: '{apiVersion: example.com/v1, kind: Kiln, metadata: {name: b}, spec: {quoted: 2, word: 5}}'
replacements:
- source: {name: b, fieldPath: spec.ratio}
  targets: [{select: {name: a}, fieldPaths: [spec.word]}]
