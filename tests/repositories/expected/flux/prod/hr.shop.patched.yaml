apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: post-install
  name: mail-post-install
  namespace: mail
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: test
  name: mail-test
  namespace: mail
---
apiVersion: v1
kind: Secret
metadata:
  name: mail
  namespace: mail
stringData:
  cookie: OjsrGAdrKpOKE8Sz
  password: guest
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: mail
  namespace: mail
spec:
  replicas: 4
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
          value: mail
        - name: SETTINGS
          value: '{"a":"default","b":"default","c":"default","d":"default"}'
        - name: USER
          value: shop
        - name: DURABLE
          value: "yes"
        image: registry.example.com/queue:3.1
        name: queue
---
apiVersion: example.com/v1
kind: Topic
metadata:
  name: mail
