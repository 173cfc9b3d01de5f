apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: shop
  namespace: dev
  labels: {env: dev}
spec:
  targetNamespace: dev
  components:
    - componentName: platform/storefront
      valuesFrom:
        - parameterSet: credentials
      values:
        replicas: 1
    - componentName: platform/worker
      version: 1.1.0
