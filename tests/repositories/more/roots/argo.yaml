# A star keeps a part of the kustomization's own entry. Labels join an entry with the same switches.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: stars}
spec:
  project: default
  source:
    repoURL: https://git.example.com/acme/more
    path: web
    kustomize:
      images: ["web=*:4.0", "proxy=registry.example.com:5000/proxy:*", "tool@sha256:0123456789abcdef"]
      commonLabels: {team: search}
      labelWithoutSelector: true
      forceCommonLabels: true
      replicas: [{name: web, count: "3"}]
  destination: {name: in-cluster, namespace: web}
