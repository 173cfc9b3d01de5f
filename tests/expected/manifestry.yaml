apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: manifestry
  labels:
    app.kubernetes.io/name: manifestry
    app.kubernetes.io/instance: manifestry
  namespace: manifestry
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 5Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: manifestry
  labels:
    app.kubernetes.io/name: manifestry
    app.kubernetes.io/instance: manifestry
  namespace: manifestry
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: manifestry
      app.kubernetes.io/instance: manifestry
  template:
    metadata:
      labels:
        app.kubernetes.io/name: manifestry
        app.kubernetes.io/instance: manifestry
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        fsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: manifestry
        image: registry.example/manifestry:0.2.0
        args:
        - serve
        - --listen=0.0.0.0:8080
        - --log-format=json
        ports:
        - name: http
          containerPort: 8080
        env:
        - name: MANIFESTRY_ADMIN_TOKEN
          valueFrom:
            secretKeyRef:
              name: manifestry
              key: admin-token
        - name: MANIFESTRY_DATABASE
          value: sqlite:///data/manifestry.db
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
          limits:
            memory: 2Gi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        - name: data
          mountPath: /data
      volumes:
      - name: tmp
        emptyDir: {}
      - name: data
        persistentVolumeClaim:
          claimName: manifestry
---
apiVersion: v1
kind: Service
metadata:
  name: manifestry
  labels:
    app.kubernetes.io/name: manifestry
    app.kubernetes.io/instance: manifestry
  namespace: manifestry
spec:
  selector:
    app.kubernetes.io/name: manifestry
    app.kubernetes.io/instance: manifestry
  ports:
  - name: http
    port: 80
    targetPort: http
