apiVersion: v1
data:
  kubernetes: "34"
  monitored: "false"
  namespace: batch
  replicas: "1"
  settings.json: '{"a":"jobs.yaml at west.example.com","b":"1","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: mailer-web
  namespace: batch
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: mailer-pre-upgrade
  namespace: batch
