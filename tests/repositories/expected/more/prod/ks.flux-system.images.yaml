apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    team: own
    tier: front
  name: web
  namespace: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: web:3.0
        name: web
      - image: proxy:7
        name: proxy
      - image: tool:1
        name: tool
