# The corners of a component's schema.

- name: nullable lets a null through
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {items: {type: string, nullable: true}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [null, 1.10]}
  expect:
    /0/spec/v: [null, "1.10"]

- name: null in a list of strings is empty
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {items: {type: string}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [null]}
  expect:
    /0/spec/v: [""]

- name: an unquoted null names the type
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {items: {type: [integer, null]}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [null, "3"]}
  expect:
    /0/spec/v: [null, 3]

- name: one of several types is unchanged, and others take the first that fits
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {items: {type: [boolean, integer]}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [1, "true", "2"]}
  expect:
    /0/spec/v: [1, true, 2]

- name: a value of no allowed type is a mismatch, reported once
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {type: integer, minimum: 3}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: many}
  errors: ["type-mismatch"]

- name: the types of branches convert too
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {anyOf: [{type: string}, {type: 'null'}]}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: 1.10}
  expect:
    /0/spec/v: "1.10"

- name: a branch that fits once it has typed the value is chosen
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {anyOf: [{type: object, properties: {tag: {type: string}, port: {default: 80}}}, {type: 'null'}]}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {tag: 1.10}}
  expect:
    /0/spec/v: {"tag": "1.10", "port": 80}

- name: several fitting branches give no defaults
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {anyOf: [{properties: {a: {default: 1}}}, {properties: {b: {default: 2}}}]}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {}}
  expect:
    /0/spec/v: {}

- name: a branch's default is completed by the schemas around it
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {properties: {tls: {properties: {port: {default: 443}}}}, if: true, then: {properties: {tls: {default: {}}}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {}}
  expect:
    /0/spec/v: {"tls": {"port": 443}}

- name: prefixItems and items each give defaults
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {prefixItems: [{properties: {a: {default: 1}}}], items: {properties: {b: {default: 2}}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [{}, {}]}
  expect:
    /0/spec/v: [{"a": 1}, {"b": 2}]

- name: draft 7 has its own keywords
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        $schema: http://json-schema.org/draft-07/schema#
        definitions: {a b: {properties: {a: {default: 1}}}}
        properties:
          v: {items: [{$ref: '#/definitions/a%20b'}], additionalItems: false}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: [{}]}
  expect:
    /0/spec/v: [{"a": 1}]

- name: a reference may name an anchor
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        $defs: {p: {$anchor: port, type: integer}}
        properties:
          v: {$ref: '#port'}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: "80"}
  expect:
    /0/spec/v: 80

- name: a const map matches in any key order
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {const: {a: 1, b: 2}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {b: 2, a: 1}}
  expect:
    /0/spec/v: {"a": 1, "b": 2}

- name: a required name may look like a boolean
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {required: [on]}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {on: 1}}
  expect:
    /0/spec/v: {"on": 1}

- name: an unlisted key names the nearest
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {additionalProperties: false, properties: {replicas: {}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: {replcas: 1}}
  errors: ["schema-violation"]
  mentions: ["replicas"]

- name: a misspelt type is refused at its line
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {type: strnig}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: 1}
  errors: ["invalid-schema"]
  line: 9

- name: a pattern that needs backtracking is refused
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        properties:
          v: {pattern: '(a)\1'}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: a}
  errors: ["invalid-schema"]

- name: a parameter is a property, even where no others are allowed
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema: {additionalProperties: false}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: 1}
  expect:
    /0/spec/v: 1

- name: an explicit additionalProperties makes any name known
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema: {additionalProperties: {type: integer}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: 1, other: 2}
  count: 1

- name: a null among the component's values leaves the default
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: null}
      schema: {properties: {v: {default: 1}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
  expect:
    /0/spec/v: 1

- name: strict mode takes a schema's own default as its type says
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema: {properties: {v: {type: string, default: 3.20}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
  args: ["--strict"]
  expect:
    /0/spec/v: "3.20"

- name: a number that its schema types is not ambiguous
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema: {properties: {v: {type: number}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {v: 0.50}
  args: ["--strict"]
  expect:
    /0/spec/v: 0.5

- name: a whole value computes by its schema's type
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      values: {share: 3, quoted: "3", count: 3.0}
      schema: {properties: {share: {type: number}, quoted: {type: number}, count: {type: integer}}}
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec: {v: "${{ [values.share / 2, values.quoted / 2, values.count / 2] }}"}
  expect:
    /0/spec/v: [1.5, 1.5, 1]

- name: a constant takes the type beside its oneOf, or behind a reference
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: {country: NO, version: 1.10, list: [1.10]}}
      schema:
        $defs: {text: {type: string}, texts: {items: {type: string}}}
        properties:
          v:
            properties:
              country: {type: string, oneOf: [{const: SE}, {const: NO}]}
              version: {allOf: [{$ref: "#/$defs/text"}], enum: [1.10]}
              list: {$ref: "#/$defs/texts", const: [1.10]}
  expect:
    /0/spec/v: {"country": "NO", "version": "1.10", "list": ["1.10"]}

- name: a constant in a condition takes the type of the property that it tests
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {version: 1.10}
      schema:
        properties: {version: {type: string}}
        if: {properties: {version: {const: 1.10}}}
        then: {properties: {v: {default: matched}}}
  expect:
    /0/spec/v: "matched"

- name: a constant without any type is not text
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      values: {v: "1"}
      schema: {properties: {v: {enum: [1, 2]}}}
  errors: ["schema-violation"]

- name: a value that only a condition names is known
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload: {apiVersion: example.com/v1, kind: Probe, spec: {}}
      parameters: [{name: v, fieldPaths: [spec.v]}]
      schema:
        if: {required: [mode]}
        then: {properties: {v: {default: matched}}}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          values: {mode: fast}
  expect:
    /0/spec/v: "matched"
