apiVersion: manifestry/v1
kind: Component
metadata: {name: greeter, namespace: demo}
spec:
  parameters:
    - {name: greeting, fieldPaths: [data.GREETING], default: Hello}
    - {name: version, fieldPaths: [data.VERSION]}
    - {name: region, fieldPaths: [data.REGION]}
  workload:
    apiVersion: v1
    kind: ConfigMap
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata: {name: prod, namespace: demo}
spec:
  values:
    version: 1.10
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster, namespace: demo}
data:
  region: eu-west-1
---
apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata: {name: hello, namespace: demo, labels: {env: prod}}
spec:
  components:
    - componentName: greeter
      valuesFrom:
        - configMap: cluster
        - parameterSet: prod
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: greetings.demo.example.com}
spec:
  group: demo.example.com
  names: {kind: Greeting, plural: greetings}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            text: {type: string}
