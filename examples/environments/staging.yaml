apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: shop
  namespace: staging
spec:
  targetNamespace: shop-staging
  components:
    - componentName: default/web
      valuesFrom:  # later sets win
        - parameterSet: default/shop
        - parameterSet: settings
    - componentName: default/database-login
      valuesFrom:
        - parameterSet: database
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata:
  name: settings
  namespace: staging
spec:
  values:
    image:
      tag: 1.11-rc.1
    ingress:
      hosts:
        - host: shop.staging.example.com
          paths:
            - {path: /, pathType: Prefix}
---
# A real sensitive set is stored in the server, and never in Git.
apiVersion: manifestry/v1
kind: ParameterSet
metadata:
  name: database
  namespace: staging
spec:
  sensitive: true
  values:
    password: example-staging-password
