apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    team: core
  name: north-api-a
  namespace: api
spec:
  replicas: 6
  selector:
    matchLabels:
      app: api
  template:
    metadata:
      labels:
        app: api
    spec:
      containers:
      - image: api:1.5
        name: api
        readinessProbe:
          tcpSocket:
            port: 80
      - image: registry.example.com/proxy:1.10
        name: proxy
