apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  namespace: default
  labels:
    app.oam.dev/name: billing
    app.oam.dev/component: worker
    app.oam.dev/revision: worker-v1
    app.oam.dev/resourceType: WORKLOAD
spec:
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
      - name: worker
        image: registry.example.com/worker:2.4
        args:
        - --queue
        - invoices
        - --batch
        - "50"
        resources:
          requests:
            cpu: 250m
            memory: 128Mi
          limits:
            memory: 256Mi
  replicas: 3
