apiVersion: v1
data:
  MODE: plain
kind: ConfigMap
metadata:
  annotations:
    note: $ARGOCD_APP_NAME
  labels:
    team: default
  name: east-api-v2-fd7g28cd7g
  namespace: named-by-kustomize
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    note: $ARGOCD_APP_NAME
  labels:
    team: default
  name: east-api-v2
  namespace: named-by-kustomize
spec:
  ports:
  - port: 443
  selector:
    app: api
    team: default
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    note: $ARGOCD_APP_NAME
  labels:
    team: default
  name: east-api-v2
  namespace: named-by-kustomize
spec:
  replicas: 5
  selector:
    matchLabels:
      app: api
      team: default
  template:
    metadata:
      annotations:
        note: $ARGOCD_APP_NAME
      labels:
        app: api
        team: default
    spec:
      containers:
      - envFrom:
        - configMapRef:
            name: east-api-v2-fd7g28cd7g
        image: api:2.0
        name: api
        readinessProbe:
          tcpSocket:
            port: 80
      - image: registry.example.com/proxy:edited
        name: proxy
