apiVersion: v1
data:
  kubernetes: "34"
  monitored: "true"
  namespace: agents
  replicas: "1"
  settings.json: '{"a":"large in east","b":"default","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: agent-east-web
  namespace: agents
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: agent-east
  namespace: agents
spec:
  size: 1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: agent-east-pre-upgrade
  namespace: agents
