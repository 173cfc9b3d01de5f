apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: manifestry
spec:
  targetNamespace: manifestry
  components:
    - componentName: manifestry
      values:
        image: registry.example/manifestry:0.2.0
