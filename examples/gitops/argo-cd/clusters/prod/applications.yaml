apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  source:
    repoURL: https://git.example.com/acme/deploy
    targetRevision: main
    path: charts/shop
    helm:
      valueFiles: [values-prod.yaml]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: reports
spec:
  project: default
  destination: {name: in-cluster, namespace: reports}
  source:
    repoURL: https://git.example.com/acme/deploy
    targetRevision: main
    path: reports/prod
