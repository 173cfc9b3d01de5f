apiVersion: v1
data:
  MODE: plain
kind: ConfigMap
metadata:
  name: prod-api-fd7g28cd7g
  namespace: api
---
apiVersion: v1
kind: Service
metadata:
  name: prod-api
  namespace: edge
spec:
  ports:
  - port: 8080
  selector:
    app: api
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: prod-api
  namespace: api
spec:
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: prod-api-fd7g28cd7g
        image: registry.example.com/api:1.5
        name: api
      - image: proxy:1.0
        name: proxy
