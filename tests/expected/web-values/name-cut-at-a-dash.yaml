apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop-another-name-that-is-so-long-that-the-cut-falls-just-after
  labels:
    app.kubernetes.io/name: another-name-that-is-so-long-that-the-cut-falls-just-after-its
    app.kubernetes.io/instance: shop
    app.kubernetes.io/version: "1.16.0"
    app.kubernetes.io/managed-by: manifestry
automountServiceAccountToken: true
---
apiVersion: v1
kind: Service
metadata:
  name: shop-another-name-that-is-so-long-that-the-cut-falls-just-after
  labels:
    app.kubernetes.io/name: another-name-that-is-so-long-that-the-cut-falls-just-after-its
    app.kubernetes.io/instance: shop
    app.kubernetes.io/version: "1.16.0"
    app.kubernetes.io/managed-by: manifestry
spec:
  type: ClusterIP
  selector:
    app.kubernetes.io/name: another-name-that-is-so-long-that-the-cut-falls-just-after-its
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
  name: shop-another-name-that-is-so-long-that-the-cut-falls-just-after
  labels:
    app.kubernetes.io/name: another-name-that-is-so-long-that-the-cut-falls-just-after-its
    app.kubernetes.io/instance: shop
    app.kubernetes.io/version: "1.16.0"
    app.kubernetes.io/managed-by: manifestry
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: another-name-that-is-so-long-that-the-cut-falls-just-after-its
      app.kubernetes.io/instance: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: another-name-that-is-so-long-that-the-cut-falls-just-after-its
        app.kubernetes.io/instance: shop
        app.kubernetes.io/version: "1.16.0"
        app.kubernetes.io/managed-by: manifestry
    spec:
      serviceAccountName: shop-another-name-that-is-so-long-that-the-cut-falls-just-after
      containers:
      - name: web
        image: nginx:1.16.0
        imagePullPolicy: IfNotPresent
        ports:
        - name: http
          containerPort: 80
          protocol: TCP
        livenessProbe:
          httpGet:
            path: /
            port: http
        readinessProbe:
          httpGet:
            path: /
            port: http
