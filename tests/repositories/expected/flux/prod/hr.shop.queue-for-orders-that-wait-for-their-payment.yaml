apiVersion: v1
kind: Secret
metadata:
  name: order-processing-queue-for-orders-that-w-e72fbbcda8e2
  namespace: order-processing
stringData:
  cookie: 0TFMvRTImd4W4c4B
  password: guest
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: order-processing-queue-for-orders-that-w-e72fbbcda8e2
  namespace: order-processing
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
          value: order-processing
        - name: SETTINGS
          value: '{"a":"default","b":"default","c":"default","d":"default"}'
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
  name: order-processing-queue-for-orders-that-w-e72fbbcda8e2
