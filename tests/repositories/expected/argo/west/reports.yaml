apiVersion: v1
data:
  kubernetes: "34"
  monitored: "false"
  namespace: batch
  replicas: "2"
  settings.json: '{"a":"jobs.yaml at west.example.com","b":"2","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: reports-web
  namespace: batch
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: reports-pre-upgrade
  namespace: batch
