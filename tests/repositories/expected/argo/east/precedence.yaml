apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    plural: widgets
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              size:
                type: integer
            type: object
        type: object
    served: true
    storage: true
---
apiVersion: v1
data:
  kubernetes: "34"
  monitored: "true"
  namespace: shop
  replicas: "3"
  settings.json: '{"a":"prod","b":"shared","banner":"Welcome, all.\n","c":"object","commas":"a,b","d":"parameter","dollars":"pa and $5","dotted.key":true,"list":["a","b"],"number":8080,"own":"by the application''s name","text":"8080","twice":"second","where":"shop charts/web@release-7"}'
kind: ConfigMap
metadata:
  name: precedence-web
  namespace: shop
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: precedence
  namespace: shop
spec:
  size: 3
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: pre-upgrade
  name: precedence-pre-upgrade
  namespace: shop
