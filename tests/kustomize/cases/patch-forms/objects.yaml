apiVersion: v1
kind: ConfigMap
metadata: {name: ports}
data: {"9000": "default/one:80"}
---
apiVersion: v1
kind: Pod
metadata: {name: pod}
spec: {volumes: null, containers: [{name: a, image: "app:1"}]}
