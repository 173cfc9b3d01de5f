# Objects that a CRD types.

- name: a default satisfies required and is not filled in
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required: [size]
                  properties: {size: {type: integer, default: 1}}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {}
  expect:
    /0/spec: {}

- name: a null counts as absent unless it is nullable
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  required: [a, b]
                  properties: {a: {type: string}, b: {type: string, nullable: true}}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {a: null, b: null}
  errors: [missing-field]
  mentions: [spec.a]

- name: an int-or-string keeps a string of digits, and the text of a fraction
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  additionalProperties: {x-kubernetes-int-or-string: true}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {a: "80", b: 80, c: 0.50}
  expect:
    /0/spec: {a: "80", b: 80, c: "0.50"}

- name: a null in a map of strings is empty, unless the schema would refuse that
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    a: {type: object, additionalProperties: {type: string}}
                    b: {type: object, additionalProperties: {type: string, minLength: 1}}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {a: {k: null}, b: {k: null}}
  expect:
    /0/spec: {a: {k: ""}, b: {k: null}}

- name: an embedded object has typed metadata
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {apiVersion: v1, kind: Pod, metadata: {labels: {v: 1.10}}, spec: {v: 1.10}}
  expect:
    /0/spec/metadata/labels/v: "1.10"
    /0/spec/spec/v: 1.1
  warnings: [ambiguous-scalar]

- name: a patch merges by the CRD's list keys and their defaults
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties: {port: {type: integer}, protocol: {type: string, default: TCP}, name: {type: string}}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: [{port: 53}, {port: 53, protocol: UDP}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          patches: [{path: spec, op: merge, value: [{port: 53, protocol: TCP, name: a}]}]
  expect:
    /0/spec: [{port: 53, protocol: TCP, name: a}, {port: 53, protocol: UDP}]

- name: a cluster-scoped custom object gets no namespace
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Cluster
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      targetNamespace: live
      components:
        - componentName: web
  expect:
    /0/metadata: {name: web}

- name: a version that is not served names those that are
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
        - {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v2
        kind: Cache
        spec: {any: 1}
  warnings: [unknown-type]
  mentions: ["serves only `v1`"]

- name: a CEL rule of a CRD is run
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  x-kubernetes-validations: [{rule: "false"}]
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {}
  errors: ["invalid-value"]

- name: a CRD with a wrong scope is refused when it is read
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Global
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {}
  errors: [invalid-document]
  line: 6
  mentions: [Namespaced]

- name: a CRD whose schema is not structural is refused when it is read
  input: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: caches.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Cache, plural: caches}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    a: {type: text}
                    b: {description: no type}
                    c: {type: array}
                    d: {type: object, $ref: "#/a"}
    ---
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Cache
        spec: {}
  errors: [invalid-schema, invalid-schema, invalid-schema, invalid-schema]
  line: 19

- name: a CRD among the objects types the others
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: caches.example.com}
          spec:
            group: example.com
            scope: Namespaced
            names: {kind: Cache, plural: caches}
            versions:
              - name: v1
                served: true
                storage: true
                schema:
                  openAPIV3Schema:
                    type: object
                    properties:
                      spec:
                        type: object
                        properties: {version: {type: string}}
        - {apiVersion: example.com/v1, kind: Cache, metadata: {name: a}, spec: {version: 7.20}}
  expect:
    /1/spec/version: "7.20"

- name: a broken CRD among the objects is refused and types nothing
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: caches.example.com},
           spec: {group: example.com, scope: Cluster, names: {kind: Cache, plural: caches}}}
        - {apiVersion: example.com/v1, kind: Cache, metadata: {name: a}}
  errors: [missing-field, missing-field]
  warnings: [unknown-type]
