apiVersion: v1
kind: Secret
metadata:
  name: sealed
  namespace: flux-system
stringData:
  TOKEN: stand-in-1
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: stable
  namespace: flux-system
spec:
  interval: 1h
  url: https://charts.example.com/stable/
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: queue
  namespace: flux-system
spec:
  interval: 1h
  ref:
    tag: 3.0.0
  url: oci://registry.example.com/charts/queue
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: policies
  namespace: flux-system
spec:
  interval: 1h
  ref:
    tag: latest
  url: oci://registry.example.com/bundles/policies
---
apiVersion: v1
data:
  DOMAIN: shop.example.com
  LINES: |
    one
    two
  TIER: silver
kind: ConfigMap
metadata:
  name: settings
  namespace: flux-system
---
apiVersion: v1
data:
  ACCOUNT: c2hvcA==
kind: Secret
metadata:
  name: clear
  namespace: flux-system
