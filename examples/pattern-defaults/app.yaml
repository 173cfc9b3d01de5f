# Defaults under `patternProperties` reach the output: each queue gets the settings that it leaves out.
apiVersion: manifestry/v1
kind: Component
metadata:
  name: queues
spec:
  schema:
    type: object
    properties:
      queues:
        type: object
        additionalProperties: false
        patternProperties:
          ^[a-z]+$:
            type: object
            properties:
              workers: {type: integer, minimum: 1, default: 2}
              retry:
                default: {}
                properties:
                  attempts: {type: integer, default: 5}
  workload:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: queues
  parameters:
    - {name: queues, fieldPaths: [data]}
---
apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: jobs
spec:
  components:
    - componentName: queues
      values:
        queues:
          mail: {}
          reports: {workers: 8}
