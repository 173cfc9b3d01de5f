apiVersion: v1
data:
  kubernetes: "34"
  monitored: "true"
  namespace: services
  replicas: "4"
  settings.json: '{"a":"search.yaml at east.example.com","b":"4","c":"prod","d":"prod","dropped":"default"}'
kind: ConfigMap
metadata:
  name: search-web
  namespace: services
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: search
  namespace: services
spec:
  size: 4
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: search-pre-upgrade
  namespace: services
