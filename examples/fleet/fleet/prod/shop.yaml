apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: shop
  namespace: prod
  labels: {env: prod}
spec:
  targetNamespace: prod
  components:
    - componentName: platform/storefront
      valuesFrom:
        - parameterSet: credentials
      values:
        replicas: 4
    - componentName: platform/worker
      version: 1.0.0
