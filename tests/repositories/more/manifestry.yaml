apiVersion: manifestry/v1
kind: Repository
spec:
  urls: [https://git.example.com/acme/more]
  clusters:
    - name: prod
      roots: [{path: roots/flux.yaml}, {path: roots/argo.yaml, namespace: argocd}]
