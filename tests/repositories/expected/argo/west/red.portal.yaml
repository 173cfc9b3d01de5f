apiVersion: v1
data:
  kubernetes: "34"
  monitored: "false"
  namespace: red
  replicas: "1"
  settings.json: '{"a":"default","b":"default","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: portal-red-web
  namespace: red
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: portal-red-pre-upgrade
  namespace: red
