apiVersion: v1
kind: ConfigMap
metadata:
  name: deep
  namespace: tools
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: listed-built
  namespace: tools
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: top
  namespace: tools
