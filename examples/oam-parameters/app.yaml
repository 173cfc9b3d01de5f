# An OAM parameter takes a value of any type: here a map, a list and a number.
apiVersion: core.oam.dev/v1alpha2
kind: Component
metadata:
  name: worker
spec:
  workload:
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: worker
    spec:
      selector:
        matchLabels:
          app: worker
      template:
        metadata:
          labels:
            app: worker
        spec:
          containers:
            - name: worker
              image: registry.example.com/worker:2.4
  parameters:
    - name: replicas
      fieldPaths:
        - spec.replicas
    - name: args
      fieldPaths:
        - spec.template.spec.containers[0].args
    - name: resources
      required: true
      fieldPaths:
        - spec.template.spec.containers[0].resources
---
apiVersion: core.oam.dev/v1alpha2
kind: ApplicationConfiguration
metadata:
  name: billing
spec:
  components:
    - componentName: worker
      parameterValues:
        - name: replicas
          value: 3
        - name: args
          value: [--queue, invoices, --batch, 50]
        - name: resources
          value:
            requests: {cpu: 250m, memory: 128Mi}
            limits: {memory: 256Mi}
