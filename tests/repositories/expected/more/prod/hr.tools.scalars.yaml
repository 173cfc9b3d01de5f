apiVersion: v1
data:
  date: '2024-01-05T00:00:00Z'
  values: '{"both":{"free":"targeted","key":"inline","other":"from-text"},"list":["a","targeted"],"top":"inline"}'
  word: "on"
kind: ConfigMap
metadata:
  annotations:
    number: "1.10"
    word: "on"
  labels:
    team: core
  name: scalars
  namespace: tools
