apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.samples.example.com}
spec:
  group: samples.example.com
  scope: Namespaced
  names: {kind: Cache, plural: caches}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
            status: {type: object, required: [phase], properties: {phase: {type: string}, size: {type: integer}}}
            spec:
              type: object
              required: [engine, policy]
              properties:
                engine: {type: string, enum: [redis, memcached]}
                policy: {type: string, default: lru}
                note: {type: string, nullable: true, minLength: 2, maxLength: 10}
                version: {type: string, pattern: '^\d+\.\d+$'}
                size: {type: integer, format: int32, minimum: 1}
                shards: {type: integer, format: int32}
                bytes: {type: integer, format: int64}
                step: {type: integer, multipleOf: 4, maximum: 64, exclusiveMaximum: true}
                ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1}
                enabled: {type: boolean}
                port: {x-kubernetes-int-or-string: true}
                memory: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^[0-9.]+(Mi|Gi)?$'}
                zones: {type: array, minItems: 1, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
                labels: {type: object, maxProperties: 2, additionalProperties: {type: string, minLength: 1}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: integer}}}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                listeners:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties: {port: {type: integer}, protocol: {type: string, default: TCP}, name: {type: string}}
                store:
                  type: object
                  oneOf: [{required: [disk]}, {required: [bucket]}]
                  not: {required: [disk], properties: {disk: {maxLength: 0}}}
                  allOf: [{properties: {disk: {maxLength: 8}}}]
                  properties: {disk: {type: string}, bucket: {type: string}}
                template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                formats:
                  type: object
                  properties:
                    at: {type: string, format: date-time}
                    day: {type: string, format: date}
                    every: {type: string, format: duration}
                    blob: {type: string, format: byte}
                    v4: {type: string, format: ipv4}
                    v6: {type: string, format: ipv6}
                    range: {type: string, format: cidr}
                    host: {type: string, format: hostname}
                    link: {type: string, format: uri}
                    mail: {type: string, format: email}
                    card: {type: string, format: mac}
                    id: {type: string, format: uuid}
                    other: {type: string, format: made-up}
---
apiVersion: samples.example.com/v1
kind: Cache
metadata: {name: sessions, labels: {app: web}}
spec:
  engine: redis
  policy: lfu
  note: busy
  version: "7.2"
  size: 3
  shards: 2
  bytes: 1024
  step: 8
  ratio: 0.5
  enabled: true
  port: 6379
  memory: 1Gi
  zones: [a, b]
  labels: {team: shop}
  extra: {known: 1, unknown: {deep: [true]}}
  anything: [1, two]
  listeners: [{port: 1, name: first}, {port: 1, protocol: UDP}]
  store: {disk: ssd}
  template: {apiVersion: v1, kind: Pod, metadata: {name: warm, labels: {app: warm}}, spec: {any: 1}}
status: {size: 1}
---
apiVersion: samples.example.com/v1
kind: Cache
metadata: {name: formatted}
spec:
  engine: memcached
  formats:
    at: "2024-01-05T10:00:00Z"
    day: "2024-01-05"
    every: 1h30m
    blob: aGk=
    v4: 10.0.0.1
    v6: "::1"
    range: 10.0.0.0/8
    host: cache.example.com
    link: https://example.com/a
    mail: ops@example.com
    card: "00:11:22:33:44:55"
    id: 123e4567-e89b-42d3-a456-426614174000
    other: anything
