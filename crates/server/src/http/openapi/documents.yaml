# The schemas of what the engine reads and writes. A test holds them against the examples.
Documents:
  description: One document, or a `List` of them. As YAML, also a stream of several.
  anyOf:
    - $ref: "#/components/schemas/Document"
    - type: object
      required: [kind, items]
      properties:
        apiVersion: {const: v1}
        kind: {const: List}
        items: {type: array, items: {$ref: "#/components/schemas/Document"}}

Document:
  oneOf:
    - $ref: "#/components/schemas/Component"
    - $ref: "#/components/schemas/ParameterSet"
    - $ref: "#/components/schemas/ApplicationConfiguration"
    - $ref: "#/components/schemas/ConfigMap"
    - $ref: "#/components/schemas/CustomResourceDefinition"
    - $ref: "#/components/schemas/ValidatingAdmissionPolicy"
    - $ref: "#/components/schemas/ValidatingAdmissionPolicyBinding"

Metadata:
  type: object
  required: [name]
  properties:
    name: {$ref: "#/components/schemas/Name"}
    namespace: {type: [string, "null"], description: "If absent, the one that the request names, or else `default`"}
    labels: {type: [object, "null"], description: What `labelSelector` looks at}
    annotations: {type: [object, "null"]}

Component:
  description: A template and its parameters. It needs `workload`, `resources` or both.
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {enum: [manifestry/v1, core.oam.dev/v1alpha2]}
    kind: {const: Component}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec:
      type: object
      additionalProperties: false
      properties:
        description: {type: string}
        version: {type: [string, number], description: "A semantic version, which instances can pin"}
        values: {type: [object, "null"], description: The default values}
        schema: {type: [object, boolean, "null"], description: A JSON Schema for all of the values}
        parameters: {type: [array, "null"], items: {$ref: "#/components/schemas/Parameter"}}
        workload: {type: object, description: "One Kubernetes object, taken literally, that parameters are written into"}
        let: {type: [object, "null"], description: "Named templates, each of which can use the earlier ones"}
        resources: {type: array, items: {}, description: "Kubernetes objects that may hold `${{ }}` expressions"}

Parameter:
  type: object
  required: [name]
  additionalProperties: false
  properties:
    name: {type: string}
    fieldPaths: {type: array, items: {type: string}, description: Where in `workload` the value goes}
    required: {type: boolean, default: false}
    description: {type: string}
    default: {description: A value of any type}
    schema: {type: [object, boolean], description: A JSON Schema for this value}

ParameterSet:
  description: One layer of values.
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {const: manifestry/v1}
    kind: {const: ParameterSet}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec:
      type: object
      additionalProperties: false
      properties:
        values: {type: [object, "null"]}
        sensitive:
          type: boolean
          default: false
          description: Masks the values everywhere but in manifests, and keeps the set to its own namespace

GeneratedValues:
  description: What an application's charts have generated. Only the server writes it, and its `spec` may change form.
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {const: manifestry/v1}
    kind: {const: GeneratedValues}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec: {type: object}

ApplicationConfiguration:
  description: Components, and the values for each.
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {enum: [manifestry/v1, core.oam.dev/v1alpha2]}
    kind: {const: ApplicationConfiguration}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec:
      type: object
      description: It needs `components` or `prerendered`.
      additionalProperties: false
      properties:
        targetNamespace: {type: string, description: For the namespaced objects that name none}
        normalization:
          enum: [convert, strict]
          default: convert
          description: Whether a value of the wrong type is converted or refused
        checks:
          enum: [error, warn]
          default: error
          description: Whether an object that Kubernetes would refuse fails the render
        kubernetes: {type: [string, number], description: "The cluster's version, for the checks and for charts' `.Capabilities`; 1.34.0 unless you say"}
        apiVersions: {type: [array, "null"], items: {type: string}, description: "What the cluster serves besides Kubernetes' own"}
        waivers: {type: [array, "null"], items: {$ref: "#/components/schemas/Waiver"}}
        patches: {type: [array, "null"], items: {$ref: "#/components/schemas/Patch"}}
        components: {type: array, items: {$ref: "#/components/schemas/Instance"}}
        prerendered: {$ref: "#/components/schemas/Prerendered"}

Prerendered:
  description: Objects that a client has rendered and checked, as `manifestry apply` does for a GitOps repository.
  type: object
  required: [objects]
  additionalProperties: false
  properties:
    secrets: {type: string, description: "The sensitive set with a value under NAME for each `(secret) NAME` among the objects"}
    errors: &findings
      type: array
      description: What the client's render and checks refused. They fail the render, unless the write records faults
      items:
        type: object
        required: [code, message]
        additionalProperties: false
        properties: {code: {type: string}, message: {type: string}, object: {type: string}, path: {type: string}}
    historyOnly:
      <<: *findings
      description: Why no route may deliver the objects, such as a stand-in
    objects: {type: array, items: {description: A Kubernetes object}}
    provenance: {type: string, description: "Where each field was written, as the client encodes it. A change to this alone makes no revision"}

Instance:
  description: One use of a component. It needs `componentName` or `revisionName`.
  type: object
  additionalProperties: false
  properties:
    componentName: {type: string, description: "`NAME` or `NAMESPACE/NAME`"}
    revisionName: {type: string, description: "A name and a revision in one, as in `web-v3`"}
    <<: &instance
      revision: {type: integer, minimum: 1, description: Pins the component}
      version: {type: [string, number], description: "Pins the component to a version, or a range such as `~1.2`"}
      repository: {type: string, description: Where the client gets that version of a chart}
      hooks: {enum: [install, all, none], description: Which of a chart's hooks are output; `install` unless you say}
      crds: {type: boolean, description: Whether a chart's `crds/` are output; true unless you say}
      schemaDefaults: {type: boolean, description: "Whether the defaults in a chart's schema are filled in, which Helm does not do"}
      name: {type: string, description: "The instance's name; the component's unless you say. For a chart, the release's; the application's unless you say"}
      valuesFrom: {type: [array, "null"], items: {$ref: "#/components/schemas/ValuesLayer"}}
      values: {type: [object, "null"], description: Merged over `valuesFrom`}
      parameterValues: {type: [array, "null"], items: {$ref: "#/components/schemas/ParameterValue"}}
      patches: {type: [array, "null"], items: {$ref: "#/components/schemas/Patch"}}
      traits:
        type: [array, "null"]
        items:
          type: object
          required: [trait]
          properties:
            trait: {type: object, description: "A Kubernetes object, taken literally"}
      scopes: {type: [array, "null"], items: {}, description: "Accepted for OAM's sake, and without effect"}

DirectRender:
  description: The values for one render of a component.
  type: object
  additionalProperties: false
  properties:
    <<: *instance
    targetNamespace: {type: string, description: "The namespace of the objects that name none, and a chart's `.Release.Namespace`"}

ValueSource:
  description: A part of a parameter set or a ConfigMap. It needs `parameterSet` or `configMap`.
  type: object
  additionalProperties: false
  properties: &source
    parameterSet: {type: string, description: "`NAME` or `NAMESPACE/NAME`"}
    configMap: {type: string, description: "`NAME` or `NAMESPACE/NAME`"}
    revision: {type: integer, minimum: 1, description: Pins the source}
    key: {type: string, description: An entry of the ConfigMap to parse as YAML or JSON}
    fieldPath: {type: string, description: The part of the source to take}
    optional: {type: boolean, default: false, description: Whether the source or the part may be missing}

ValuesLayer:
  description: A source, merged into the values.
  type: object
  additionalProperties: false
  properties:
    <<: *source
    parameterKey: {type: string, description: "Where in the values it goes, if not at the root"}

ParameterValue:
  description: One edit of the values. It needs `name` or `parameterKey`.
  type: object
  additionalProperties: false
  properties:
    name: {type: string, description: A top-level value}
    parameterKey: {type: string, description: "A path, such as `solvers[0].region`"}
    op: {$ref: "#/components/schemas/EditOperation"}
    value: {description: A value of any type}
    valueFrom: {$ref: "#/components/schemas/ValueSource"}

Patch:
  description: One edit of rendered objects.
  type: object
  additionalProperties: false
  properties:
    target:
      type: object
      description: Which objects to edit; all of them unless you say
      additionalProperties: false
      properties:
        kind: {type: string}
        name: {type: string}
    optional: {type: boolean, default: false, description: Whether it may match nothing}
    path: {type: string, description: "Such as `spec.template.spec.containers[name=app].image`"}
    op: {$ref: "#/components/schemas/EditOperation"}
    value: {description: A value of any type}

Waiver:
  description: Turns the checks' errors at and below one place into warnings.
  type: object
  additionalProperties: false
  required: [reason]
  properties:
    target:
      type: object
      additionalProperties: false
      properties:
        kind: {type: string}
        name: {type: string}
    path: {type: string}
    reason: {type: string}

EditOperation:
  enum: [set, merge, append, remove]
  default: set

ConfigMap:
  description: A source of values, as `kubectl get -o yaml` prints it.
  type: object
  required: [apiVersion, kind, metadata]
  properties:
    apiVersion: {const: v1}
    kind: {const: ConfigMap}
    metadata: {$ref: "#/components/schemas/Metadata"}
    data: {type: [object, "null"]}

ValidatingAdmissionPolicy:
  description: 'A rule for rendered objects, as Kubernetes has it. It needs the annotation `manifestry/policy: "true"`, and writing it takes `admin` on `*`.'
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {const: admissionregistration.k8s.io/v1}
    kind: {const: ValidatingAdmissionPolicy}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec: {type: object}

ValidatingAdmissionPolicyBinding:
  description: 'Puts a policy in force. It needs the annotation `manifestry/policy: "true"`, and writing it takes `admin` on `*`.'
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {const: admissionregistration.k8s.io/v1}
    kind: {const: ValidatingAdmissionPolicyBinding}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec: {type: object}

CustomResourceDefinition:
  description: Gives the fields of a custom kind their types, in every namespace.
  type: object
  required: [apiVersion, kind, metadata, spec]
  properties:
    apiVersion: {const: apiextensions.k8s.io/v1}
    kind: {const: CustomResourceDefinition}
    metadata: {$ref: "#/components/schemas/Metadata"}
    spec:
      type: object
      required: [group, names]
      properties:
        group: {type: string}
        scope: {enum: [Namespaced, Cluster]}
        names:
          type: object
          required: [kind]
          properties:
            kind: {type: string}
            plural: {type: string}
        versions:
          type: array
          items:
            type: object
            properties:
              name: {type: string}
              served: {type: boolean}
              storage: {type: boolean}
              schema:
                type: object
                properties:
                  openAPIV3Schema: {type: object}

Manifests:
  description: Rendered Kubernetes objects.
  type: object
  required: [apiVersion, kind, items]
  properties:
    apiVersion: {const: v1}
    kind: {const: List}
    items: {type: array, items: {type: object}}
