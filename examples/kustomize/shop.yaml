apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata: {name: shop}
spec:
  components:
    - componentName: prod
