apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    team: search
    tier: front
  name: web
  namespace: web
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - image: registry.example.com/web:4.0
        name: web
      - image: registry.example.com:5000/proxy:7
        name: proxy
      - image: tool@sha256:0123456789abcdef
        name: tool
