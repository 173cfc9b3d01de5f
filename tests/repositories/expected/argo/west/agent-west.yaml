apiVersion: v1
data:
  kubernetes: "34"
  monitored: "false"
  namespace: agents
  replicas: "1"
  settings.json: '{"a":"medium","b":"default","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: agent-west-web
  namespace: agents
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: agent-west-pre-upgrade
  namespace: agents
