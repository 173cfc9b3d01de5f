apiVersion: manifestry/v1
kind: Repository
spec:
  urls:
  - https://git.example.com/acme/deploy
  clusters:
  - name: prod
    kubernetes: "1.34"
    roots:
    - path: clusters/prod
  - name: staging
    kubernetes: "1.34"
    roots:
    - path: clusters/staging
