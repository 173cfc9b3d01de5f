apiVersion: v1
data:
  kubernetes: "34"
  monitored: "false"
  namespace: agents
  replicas: "1"
  settings.json: '{"a":"small","b":"default","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: agent-in-cluster-web
  namespace: agents
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: agent-in-cluster-pre-upgrade
  namespace: agents
