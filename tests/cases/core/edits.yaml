# The corners of layers, paths and patches.

- name: a higher layer sets a removed key again
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: {a: 1}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {a: null}}
          parameterValues: [{parameterKey: v.a.b, value: 2}]
  expect:
    /0/spec/v: {"a": {"b": 2}}

- name: set writes nulls, and merge removes
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: {a: 1, b: 1}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          parameterValues:
            - {parameterKey: v.a, value: null}
            - {name: v, op: merge, value: {b: null, c: {d: null}}}
  expect:
    /0/spec/v: {"a": null, "c": {}}

- name: a replaced list keeps its nulls
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [null, {a: null}]}
  expect:
    /0/spec/v: [null, {"a": null}]

- name: remove keeps a default away
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema: {properties: {v: {properties: {a: {default: 1}}}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {}}
          parameterValues: [{parameterKey: v.a, op: remove}]
  expect:
    /0/spec/v: {}

- name: an index counts without the item removed before
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: [a, b, c]}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          parameterValues:
            - {parameterKey: "v[0]", op: remove}
            - {parameterKey: "v[0]", value: x}
  expect:
    /0/spec/v: ["x", "c"]

- name: every item of nothing is nothing
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: {}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          parameterValues: [{parameterKey: "v.a[*].b", value: 1}]
  expect:
    /0/spec/v: {}

- name: a negative index is no key
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          parameterValues: [{parameterKey: "v[-1]", value: 1}]
  errors: ["invalid-path"]

- name: append takes a list
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          parameterValues: [{name: v, op: append, value: 1}]
  errors: ["type-mismatch"]

- name: an optional patch that matches nothing leaves no trace
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          patches: [{path: "spec.a[name=x].b", value: 1, optional: true}]
  expect:
    /0: {"apiVersion": "example.com/v1", "kind": "Probe", "metadata": {"name": "web"}}

- name: a later patch finds an object by its new name
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          patches:
            - {target: {name: web}, path: metadata.name, value: api}
            - {target: {name: api}, path: spec.a, value: 1}
  expect:
    /0/spec/a: 1

- name: a selector may hold the = of --set
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
  args: ["--set", "v[+name=a].b=c=d"]
  expect:
    /0/spec/v: [{"name": "a", "b": "c=d"}]

- name: quotes in a selector make the added key a string
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          parameterValues:
            - {parameterKey: 'v[+id="1.10"].a', value: 1}
            - {parameterKey: 'v[+id=80].a', value: 2}
  expect:
    /0/spec/v: [{"id": "1.10", "a": 1}, {"id": 80, "a": 2}]

- name: an unknown value can be removed, whether or not it is there
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: shared}
    spec:
      values: {v: 1, other: 2, more: 3}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{parameterSet: shared}]
          values: {other: null}
          parameterValues: [{name: more, op: remove}, {name: absent, op: remove}]
  expect:
    /0/spec/v: 1

- name: a null that removes nothing still has its name checked
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {w: null}
  errors: ["unknown-parameter"]
