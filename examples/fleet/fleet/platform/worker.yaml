# Delete a version once no environment names it.
apiVersion: manifestry/v1
kind: Component
metadata: {name: worker, namespace: platform}
spec:
  version: 1.0.0
  values: {queue: orders}
  resources:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: "${{ instance.name }}"}
      spec:
        selector:
          matchLabels: {app: "${{ instance.name }}"}
        template:
          metadata:
            labels: {app: "${{ instance.name }}"}
          spec:
            containers:
              - name: worker
                image: busybox:1.36
                env:
                  - {name: QUEUE, value: "${{ values.queue }}"}
---
apiVersion: manifestry/v1
kind: Component
metadata: {name: worker, namespace: platform}
spec:
  version: 1.1.0
  values: {queue: orders}
  resources:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: "${{ instance.name }}"}
      spec:
        selector:
          matchLabels: {app: "${{ instance.name }}"}
        template:
          metadata:
            labels: {app: "${{ instance.name }}"}
          spec:
            containers:
              - name: worker
                image: busybox:1.37
                env:
                  - {name: QUEUE, value: "${{ values.queue }}"}
