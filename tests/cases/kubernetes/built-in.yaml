# What the recorded verdicts in tests/kubernetes cannot show: codes, lines, wording and conversions.

- name: an object says what it is and what it is called
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - {data: {}}
  errors: [missing-field, missing-field, missing-field]
  mentions: [apiVersion, kind, metadata.name]

- name: an object is a map
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - just text
  errors: [type-mismatch]

- name: objects with a generated name never collide
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - {apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}
  count: 2

- name: a generated name has the shape of its kind
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - {apiVersion: v1, kind: Service, metadata: {generateName: 1-}, spec: {clusterIP: None}}
  errors: [invalid-value]
  mentions: [generateName]

- name: a cluster-scoped object is the same in any namespace
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - {apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: x}}
        - {apiVersion: v1, kind: Namespace, metadata: {name: a}}
  errors: [duplicate-object]
  line: 7
  mentions: [":6"]

- name: one name may be used in two namespaces and by two kinds
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      resources:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: x}}
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: z}}
        - {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: x}}
  count: 3

- name: a removed version keeps the scope of its kind
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: rbac.authorization.k8s.io/v1beta1
        kind: ClusterRole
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
  warnings: [unknown-type]
  mentions: ["`rbac.authorization.k8s.io/v1`"]

- name: metadata is checked without a schema
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: example.com/v1
        kind: Probe
        metadata: {lables: {a: b}, annotations: {a b: c}}
  errors: [unknown-field, invalid-value]
  mentions: ["`labels`"]

- name: a rule with a condition names it
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Service
        spec: {type: ExternalName}
  errors: [missing-field]
  mentions: ["`externalName` is required when `type` is `ExternalName`"]

- name: a request above its limit points at the request
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              resources:
                limits: {memory: 1Gi}
                requests: {memory: 1025Mi}
  errors: [invalid-value]
  line: 14
  mentions: [1Gi]

- name: a bad key points at the key
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: ConfigMap
        data:
          a b:
            - on the next line
  errors: [invalid-value]
  line: 9

- name: a field of the wrong type is one error
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              ports: {containerPort: 80}
              livenessProbe: sometimes
  errors: [type-mismatch, type-mismatch]

- name: an integer fits its field
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              ports: [{containerPort: 3000000000}]
  errors: [invalid-value]
  mentions: ["2147483647"]

- name: a port name that looks like a huge number keeps its text
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              readinessProbe: {tcpSocket: {port: 1234e56}}
  expect:
    /0/spec/containers/0/readinessProbe/tcpSocket/port: "1234e56"

- name: a null argument is an empty one, and a null field stays null
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              args: [~]
              workingDir: ~
  expect:
    /0/spec/containers/0/args: [""]
    /0/spec/containers/0/workingDir: null

- name: a rule reads yes as true
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              securityContext: {privileged: yes, allowPrivilegeEscalation: off}
  errors: [invalid-value]
  mentions: [privileged]

- name: a schedule has no time zone in it
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: batch/v1
        kind: CronJob
        spec:
          schedule: TZ=UTC 0 0 * * *
          jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
  errors: [invalid-value]
  mentions: [timeZone]

- name: a Secret's type names the keys that it needs
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Secret
        type: kubernetes.io/tls
        stringData: {tls.crt: text}
  errors: [missing-field]
  mentions: [tls.key]

- name: a refusal never shows what a Secret holds
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Secret
        type: kubernetes.io/dockerconfigjson
        stringData: {.dockerconfigjson: hunter2}
        data: {other: hunter2!}
  errors: [invalid-value, invalid-value]
  omits: [hunter2]

- name: a refusal never shows or respells a sensitive value
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              resources: {limits: {memory: 1Gi}}
              volumeMounts: [{name: data, mountPath: /data}]
          volumes: [{name: data, secret: {secretName: a, defaultMode: 0}}]
      parameters:
        - {name: size, fieldPaths: ["spec.containers[0].resources.limits.memory"]}
        - {name: volume, fieldPaths: ["spec.volumes[0].name"]}
        - {name: mode, fieldPaths: ["spec.volumes[0].secret.defaultMode"]}
    ---
    apiVersion: manifestry/v1
    kind: ParameterSet
    metadata: {name: keys}
    spec:
      sensitive: true
      values: {size: 4711MB, volume: hunter2, mode: 655}
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      components:
        - componentName: web
          valuesFrom: [{parameterSet: keys}]
  errors: [invalid-value, invalid-value, invalid-value]
  omits: ["4711", hunter2, "655"]

- name: checks that only warn leave a value as it is
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              imagePullPolicy: Sometimes
              resources: {limits: {memory: 512MB}}
              ports: [{}]
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      checks: warn
      components:
        - componentName: web
  expect:
    /0/spec/containers/0/resources/limits/memory: 512MB
  warnings: [invalid-value, missing-field]

- name: a type mismatch is an error even when checks only warn
  input: |
    apiVersion: manifestry/v1
    kind: Component
    metadata: {name: web}
    spec:
      workload:
        apiVersion: v1
        kind: Pod
        spec:
          containers:
            - name: app
              image: app:1
              tty: maybe
    ---
    apiVersion: manifestry/v1
    kind: ApplicationConfiguration
    metadata: {name: shop}
    spec:
      checks: warn
      components:
        - componentName: web
  errors: [type-mismatch]
