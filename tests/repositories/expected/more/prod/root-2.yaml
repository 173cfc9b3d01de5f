apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: stars
spec:
  destination:
    name: in-cluster
    namespace: web
  project: default
  source:
    kustomize:
      commonLabels:
        team: search
      forceCommonLabels: true
      images:
      - web=*:4.0
      - proxy=registry.example.com:5000/proxy:*
      - tool@sha256:0123456789abcdef
      labelWithoutSelector: true
      replicas:
      - count: "3"
        name: web
    path: web
    repoURL: https://git.example.com/acme/more
