# Secrets reach the manifests, and no diagnostic.

- name: a violation does not show a secret
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema: {properties: {v: {maxLength: 3}}}
    ---
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      sensitive: true
      values: {v: hunter2}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{parameterSet: keys}]
  errors: ["schema-violation"]
  omits: ["hunter2"]
  line: 14

- name: nor does a syntax error
  input: |
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      sensitive: true
      values: {v: hunter2, w: [}
  errors: ["syntax"]
  omits: ["hunter2"]

- name: nor an unknown tag
  input: |
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      sensitive: true
      values: {v: !hunter2 }
  errors: ["syntax"]
  omits: ["hunter2"]

- name: nor a set whose flag is misspelt
  input: |
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      {sensitve: true, values: {v: hunter2}}
  errors: ["invalid-document"]
  omits: ["hunter2"]

- name: nor an ambiguous scalar
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      sensitive: true
      values: {v: 0777123}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{parameterSet: keys}]
  warnings: ["ambiguous-scalar"]
  omits: ["777123", "261715"]

- name: a sensitive set serves only its own namespace
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
    ---
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys, namespace: vault}
    spec:
      sensitive: true
      values: {v: 1}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{parameterSet: vault/keys}]
  errors: ["not-found"]
  mentions: ["own namespace"]

- name: a Secret filled in the open is pointed out, without its value
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: v1, kind: Secret, stringData: {a: hunter2}}
  warnings: ["exposed-secret"]
  omits: ["hunter2"]

- name: a Secret filled from a sensitive set is not
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: v1, kind: Secret}
      parameters: [{name: v, fieldPaths: [stringData.a]}]
    ---
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      sensitive: true
      values: {v: hunter2}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{parameterSet: keys}]
  expect:
    /0/stringData/a: "hunter2"
  omits: ["exposed-secret"]

- name: a secret that loses its text in JSON is not shown
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Secret
        stringData:
          config: {pin: 7373.70}
  warnings: ["ambiguous-scalar"]
  omits: ["7373"]
