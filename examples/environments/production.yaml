apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: shop
  namespace: production
spec:
  targetNamespace: shop-production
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
  namespace: production
spec:
  values:
    autoscaling:
      enabled: true
      minReplicas: 3
      maxReplicas: 20
    resources:
      requests: {cpu: 500m}  # memory stays as the shared set has it
    ingress:
      hosts:
        - host: shop.example.com
          paths:
            - {path: /, pathType: Prefix}
      tls:
        - secretName: shop-tls
          hosts: [shop.example.com]
---
# A real sensitive set is stored in the server, and never in Git.
apiVersion: manifestry/v1
kind: ParameterSet
metadata:
  name: database
  namespace: production
spec:
  sensitive: true
  values:
    password: example-production-password
