apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: topics.example.com
spec:
  group: example.com
  names:
    kind: Topic
    plural: topics
  scope: Cluster
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
    served: true
    storage: true
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: post-install
  name: layered-post-install
  namespace: shop
---
apiVersion: v1
kind: Secret
metadata:
  name: layered
  namespace: shop
stringData:
  cookie: 0lALXfuxsmT3e4tI
  password: stand-in-1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: layered
  namespace: shop
spec:
  selector:
    matchLabels:
      app: queue
  template:
    metadata:
      labels:
        app: queue
    spec:
      containers:
      - env:
        - name: NAMESPACE
          value: shop
        - name: SETTINGS
          value: '{"a":"first","b":"second","c":"inline","d":"default","example.com/hosts":["broker"],"number":5672,"text":"5672"}'
        - name: USER
          value: guest
        - name: DURABLE
          value: "yes"
        image: queue:3.0
        name: queue
---
apiVersion: example.com/v1
kind: Topic
metadata:
  name: layered
