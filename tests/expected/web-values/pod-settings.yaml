apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop-web
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: shop
    app.kubernetes.io/version: "1.16.0"
    app.kubernetes.io/managed-by: manifestry
automountServiceAccountToken: true
---
apiVersion: v1
kind: Service
metadata:
  name: shop-web
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: shop
    app.kubernetes.io/version: "1.16.0"
    app.kubernetes.io/managed-by: manifestry
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: shop
  ports:
  - name: http
    port: 80
    targetPort: http
    protocol: TCP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-web
  labels:
    app.kubernetes.io/name: web
    app.kubernetes.io/instance: shop
    app.kubernetes.io/version: "1.16.0"
    app.kubernetes.io/managed-by: manifestry
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: web
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web
        app.kubernetes.io/instance: shop
        app.kubernetes.io/version: canary
        app.kubernetes.io/managed-by: manifestry
        tier: front
      annotations:
        example.com/scrape: "true"
        example.com/note: |
          two
          lines
    spec:
      serviceAccountName: shop-web
      imagePullSecrets:
      - name: registry
      securityContext:
        fsGroup: 3000
      containers:
      - name: web
        image: nginx:17
        imagePullPolicy: IfNotPresent
        ports:
        - name: http
          containerPort: 80
          protocol: TCP
        securityContext:
          runAsUser: 1234
          allowPrivilegeEscalation: false
        livenessProbe:
          httpGet:
            path: /live
            port: http
          periodSeconds: 5
        readinessProbe:
          httpGet:
            path: /
            port: http
        resources:
          limits:
            cpu: 1
            memory: 1Gi
          requests:
            cpu: 0.25
        volumeMounts:
        - name: settings
          mountPath: /settings
      volumes:
      - name: settings
        configMap:
          name: settings
          defaultMode: 288
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname
            labelSelector:
              matchLabels:
                tier: front
      tolerations:
      - key: spot
        operator: Exists
