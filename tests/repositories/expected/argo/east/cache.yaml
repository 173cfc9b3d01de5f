apiVersion: v1
data:
  cache.conf: 256Mi least-used 7000
kind: ConfigMap
metadata:
  name: cache
  namespace: cache
---
apiVersion: v1
data:
  start: from the folder
kind: ConfigMap
metadata:
  name: cache-scripts
  namespace: cache
