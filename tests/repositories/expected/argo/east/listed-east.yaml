apiVersion: v1
data:
  kubernetes: "34"
  monitored: "true"
  namespace: listed
  replicas: "1"
  settings.json: '{"a":"large","b":"{{unknown}}","c":"default","d":"default","dropped":"default"}'
kind: ConfigMap
metadata:
  name: listed-east-web
  namespace: listed
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: listed-east
  namespace: listed
spec:
  size: 1
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: listed-east-pre-upgrade
  namespace: listed
