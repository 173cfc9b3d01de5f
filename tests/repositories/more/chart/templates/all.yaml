apiVersion: v1
kind: ConfigMap
metadata:
  name: scalars
  annotations: {number: 1.10, word: on}
data:
  word: on
  date: 2024-01-05
  values: {{ toJson .Values | quote }}
