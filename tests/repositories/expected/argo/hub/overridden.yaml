apiVersion: v1
data:
  kubernetes: "33"
  monitored: "true"
  namespace: named-by-helm
  replicas: "1"
  settings.json: '{"a":1.1,"b":true,"c":"default","d":"from the source file","dropped":"default"}'
kind: ConfigMap
metadata:
  name: shop-web
  namespace: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: shop-pre-upgrade
  namespace: shop
