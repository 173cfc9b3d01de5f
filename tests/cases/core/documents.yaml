# The corners of the documents themselves.

- name: a field that slipped out of spec is refused
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    values: {v: 1}
  errors: ["invalid-document"]
  mentions: ["indent"]
  line: 7

- name: another kind under our version is refused
  input: |
    apiVersion: manifestry/v1
    kind: Componnet
    metadata: {name: web}
    spec:
      a: 1
  errors: ["invalid-document"]
  mentions: ["Component"]

- name: one document twice is refused
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
  errors: ["invalid-document"]
  line: 8

- name: a pin needs a store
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
          revision: 3
  warnings: ["pin-ignored"]
  count: 1

- name: what needs a live cluster is unsupported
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
          dataOutputs: [{name: a}]
  errors: ["unsupported"]
  mentions: ["valuesFrom"]

- name: so is a workload with a type
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {type: webservice}
  errors: ["unsupported"]

- name: every instance reports its own first failure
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
          values: {w: 1}
        - componentName: gone
  errors: ["unknown-parameter", "not-found"]

- name: OAM objects inherit labels, and the namespace as a last resort
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web, namespace: team}
    spec:
      workload: {apiVersion: v1, kind: ConfigMap, metadata: {labels: {a: own}}}
    ---
    apiVersion: core.oam.dev/v1alpha2
    kind: ApplicationConfiguration
    metadata: {name: shop, namespace: team, labels: {a: app, b: 1.10}, annotations: {kubectl.kubernetes.io/last-applied-configuration: x}}
    spec:
      components:
        - componentName: web
  expect:
    /0/metadata: {"labels": {"a": "own", "b": "1.10", "app.oam.dev/name": "shop", "app.oam.dev/component": "web", "app.oam.dev/revision": "web-v1", "app.oam.dev/resourceType": "WORKLOAD"}, "name": "web", "namespace": "team"}

- name: tags decide a scalar's type
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: [!!str 1.10, !!int '7']}
  expect:
    /0/spec/v: ["1.10", 7]

- name: empty documents in a ConfigMap entry are ignored
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: c}
    data:
      values.yaml: |
        ---
        ---
        v: 1
        ---
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{configMap: c, key: values.yaml}]
  expect:
    /0/spec/v: 1

- name: two documents in a ConfigMap entry are refused
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: c}
    data:
      values.yaml: |
        v: 1
        ---
        v: 2
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{configMap: c, key: values.yaml}]
  line: 15
  errors: ["syntax"]

- name: a setting that YAML would read as a comment is text
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
  args: ["--set", "v=#fff"]
  expect:
    /0/spec/v: "#fff"

- name: a comment in JSON is named
  input: |
    // exported
    {
      "apiVersion": "v1"
    }
  mentions: ["comment"]
  errors: ["syntax"]

- name: a no-break space is named
  input: "apiVersion:\u00a0manifestry/v1\nkind: Component\n"
  errors: ["syntax"]
  mentions: ["no-break space"]
