apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    helm.sh/hook: post-install
  name: small-from-git-post-install
  namespace: small
---
apiVersion: v1
kind: Secret
metadata:
  name: small-from-git
  namespace: small
stringData:
  cookie: CLDTDUniyN3rokht
  password: small
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: small-from-git
  namespace: small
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
          value: small
        - name: SETTINGS
          value: '{"b":"second","c":"second"}'
        - name: USER
          value: small
        - name: DURABLE
          value: "yes"
        image: queue:3.0-small
        name: queue
---
apiVersion: example.com/v1
kind: Topic
metadata:
  name: small-from-git
