apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  labels:
    installed-in: argocd
    owner: platform
  name: portal
  namespace: red
spec:
  destination:
    name: west
    namespace: red
  project: default
  source:
    helm:
      releaseName: portal-red
      skipCrds: true
    path: charts/web
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  labels:
    installed-in: argocd
    owner: platform
  name: portal
  namespace: blue
spec:
  destination:
    name: west
    namespace: blue
  project: default
  source:
    helm:
      releaseName: portal-blue
      skipCrds: true
    path: charts/web
    repoURL: https://git.example.com/acme/deploy
