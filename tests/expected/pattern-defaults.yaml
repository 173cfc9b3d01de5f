apiVersion: v1
kind: ConfigMap
metadata:
  name: queues
data:
  mail: '{"workers":2,"retry":{"attempts":5}}'
  reports: '{"workers":8,"retry":{"attempts":5}}'
