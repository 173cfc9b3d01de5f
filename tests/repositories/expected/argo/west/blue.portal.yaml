apiVersion: v1
data:
  kubernetes: "34"
  monitored: "false"
  namespace: blue
  replicas: "1"
  settings.json: '{"a":"default","b":"default","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: portal-blue-web
  namespace: blue
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: portal-blue-pre-upgrade
  namespace: blue
