apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: shop
  namespace: staging
  labels: {env: staging}
spec:
  targetNamespace: staging
  components:
    - componentName: platform/storefront
      valuesFrom:
        - parameterSet: credentials
      values:
        replicas: 2
    - componentName: platform/worker
      version: 1.1.0
