# Where a schema's references lead.

- name: an anchor in an inner resource is not seen from outside it
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      schema:
        properties: {v: {$ref: "#size"}}
        $defs:
          inner: {$id: inner.json, $defs: {size: {$anchor: size, type: string}}}
      values: {v: 1}
      resources:
        - {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, spec: "${{ values }}"}
  errors: ["invalid-schema"]

- name: an anchor within a constant names nothing
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      schema:
        properties: {v: {$ref: "#size"}}
        $defs:
          data: {const: {$anchor: size, type: integer}}
          size: {$anchor: size, type: string}
      values: {v: 1}
      resources:
        - {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, spec: "${{ values }}"}
  expect:
    /0/spec: {"v": "1"}

- name: a pointer starts at the resource that holds it, also under a URN
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      schema:
        $id: urn:example:outer
        properties: {v: {$ref: "urn:example:inner"}}
        $defs:
          size: {type: integer}
          inner: {$id: "urn:example:inner", $ref: "#/$defs/size", $defs: {size: {type: string}}}
      values: {v: 1}
      resources:
        - {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, spec: "${{ values }}"}
  expect:
    /0/spec: {"v": "1"}

- name: in draft 7 an $id beside a $ref moves no base
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      schema:
        $schema: http://json-schema.org/draft-07/schema#
        $id: https://example.com/a/root.json
        properties: {v: {$id: "https://example.com/b/", $ref: size.json}}
        definitions:
          here: {$id: size.json, type: string}
          there: {$id: "https://example.com/b/size.json", type: integer}
      values: {v: 1}
      resources:
        - {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, spec: "${{ values }}"}
  expect:
    /0/spec: {"v": "1"}

- name: a $dynamicRef leads to the root's anchor
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      schema:
        properties: {v: {$ref: list.json}}
        $defs:
          own: {$dynamicAnchor: item, type: string}
          list: {$id: list.json, items: {$dynamicRef: "#item"}, $defs: {any: {$dynamicAnchor: item}}}
      values: {v: [1]}
      resources:
        - {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, spec: "${{ values }}"}
  expect:
    /0/spec: {"v": ["1"]}

- name: a $dynamicRef that could lead to several places is refused
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      schema:
        properties: {v: {$ref: names.json}}
        $defs:
          names: {$id: names.json, $ref: list.json, $defs: {own: {$dynamicAnchor: item, type: string}}}
          list: {$id: list.json, items: {$dynamicRef: "#item"}, $defs: {any: {$dynamicAnchor: item}}}
      values: {v: [1]}
      resources:
        - {apiVersion: example.com/v1, kind: Probe, metadata: {name: web}, spec: "${{ values }}"}
  errors: ["invalid-schema"]
  mentions: ["depends on the way"]
