apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ .Release.Name }}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: {{ .Values.storage }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: wiki}
  template:
    metadata:
      labels: {app: wiki}
    spec:
      volumes:
        - name: pages
          persistentVolumeClaim:
            claimName: {{ .Release.Name }}
      containers:
        - name: wiki
          image: registry.example.com/wiki:{{ .Chart.AppVersion }}
          env:
            - name: HOST
              value: {{ .Values.host }}
          volumeMounts:
            - {name: pages, mountPath: /pages}
