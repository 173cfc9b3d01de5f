# The corners of directives, `let` and escapes.

- name: two variables are a list's index and item, and one is a map's key
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      values: {l: [p, q], m: {z: 1, on: 2}}
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: [{$for: "i, x in values.l", $value: "${{ i }}${{ x }}"}]
            b: [{$for: k in values.m, $value: "${{ k }}"}]
  expect:
    /0/spec: {"a": ["0p", "1q"], "b": ["z", "on"]}

- name: an inner loop sees the outer variable, and may hide it
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            - $for: x in [[1, 2], [3]]
              $value:
                - $for: x in x
                  $value: ${{ x }}
                - ${{ size(x) }}
  expect:
    /0/spec: [[1, 2, 2], [3, 1]]

- name: a written null stays, and a null key leaves its entry out
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: null
            ${{ null }}: 1
            ${{ 80 }}: 2
            k-${{ 1 }}: 3
  expect:
    /0/spec: {"a": null, "80": 2, "k-1": 3}

- name: a let that is left out is null
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      let:
        maybe: {$if: "false", a: 1}
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: ${{ coalesce(maybe, 'none') }}
  expect:
    /0/spec: {"a": "none"}

- name: a directive may have the braces that it does not need
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a:
              $if: ${{ 1 < 2 }}
              $merge: "${{ {'b': 1} }}"
  expect:
    /0/spec: {"a": {"b": 1}}

- name: an escape takes off one dollar, and other dollars are text
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            $$$if: $$${{ x }}
            $${{ key }}: ${{ '$' }}${{ 1 }}
            $ref: $$if
  expect:
    /0/spec: {"$$if": "$${{ x }}", "${{ key }}": "$1", "$ref": "$$if"}

- name: app.namespace is the target, or else the document's own
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: ${{ app.namespace }}/${{ instance.name }}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop, namespace: team}
    spec:
      components: [{componentName: default/web, name: front}]
  expect:
    /0/spec: {"a": "team/front"}

- name: every misplaced or malformed directive is reported
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: {$for: "x in [1]"}
            b: [{$for: x of y}]
            c: [{$for: "x, x in [1]"}]
            d: [{$for: "values in [1]"}]
            e: {$value: 1, other: 2}
            f: {$merge: [a, b]}
            g: {$if: }
            h: ${{ 1
  errors: ["invalid-expression", "invalid-expression", "invalid-expression", "invalid-expression", "invalid-expression", "invalid-expression", "invalid-expression", "invalid-expression"]

- name: a let sees only those above it, and needs a usable name
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      let:
        a: ${{ b }}
        b: ${{ b }}
        my-name: 1
        app: 1
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: 1
  errors: ["invalid-expression", "invalid-expression", "invalid-expression", "invalid-expression"]

- name: a let that fails is reported once, without its readers
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      let:
        bad: ${{ 1 / 0 }}
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: ${{ bad + 1 }}
            b: x-${{ bad }}
  errors: ["expression-failed"]
  line: 6

- name: an expression in a loop is reported once
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            - $for: x in [1, 2, 3]
              a: ${{ x / 0 }}
  errors: ["expression-failed"]

- name: directives and keys refuse values of the wrong type
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: [{$for: "x in 'text'"}]
            b: {$merge: "[{'a': 1}, 2]"}
            c: {"${{ [1] }}": 1}
            d: x-${{ [1] }}
  errors: ["expression-failed", "expression-failed", "expression-failed", "expression-failed"]

- name: an error in a block has the line of its expression
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - apiVersion: example.com/v1
          kind: Probe
          metadata: {name: p}
          spec:
            a: |
              one
              ${{ 1 }}
              ${{ 1 / 0 }}
  errors: ["expression-failed"]
  line: 13
