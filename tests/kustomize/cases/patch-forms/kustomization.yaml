# An inline patch loses its last line end, an empty one does nothing, and null annotations take the name's hash with them.
resources: [objects.yaml]
configMapGenerator: [{name: made, literals: [a=b]}]
patches:
- patch: '[]'
- patch: '{apiVersion: v1, kind: ConfigMap, metadata: {name: made, annotations: null}}'
- patch: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: ports}
    data:
      9000: default/other:80
      text: |
        line
- target: {name: ports}
  patch: |
    - {op: add, path: ignored/binaryData, value: {80: YQ==, yes: Yg==}}
- target: {name: pod}
  options: {allowKindChange: true}
  patch: '{kind: Other, metadata: {name: any, namespace: any}}'
images: [{name: app, tagSuffix: -x}]
