apiVersion: v1
data:
  MODE: plain
kind: ConfigMap
metadata:
  annotations:
    note: labelled
  labels:
    team: search
  name: api-fd7g28cd7g
  namespace: api
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    note: labelled
  labels:
    team: search
  name: api
  namespace: edge
spec:
  ports:
  - port: 80
  selector:
    app: api
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    note: labelled
  labels:
    team: search
  name: api
  namespace: api
spec:
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      annotations:
        note: labelled
      labels:
        app: api
        team: search
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: api-fd7g28cd7g
        image: api:1.0
        name: api
      - image: proxy:1.0
        name: proxy
