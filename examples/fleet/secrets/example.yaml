apiVersion: manifestry/v1
kind: ParameterSet
metadata: {name: credentials, namespace: dev}
spec:
  sensitive: true
  values:
    sessionKey: replace-this-dev-key
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata: {name: credentials, namespace: staging}
spec:
  sensitive: true
  values:
    sessionKey: replace-this-staging-key
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata: {name: credentials, namespace: prod}
spec:
  sensitive: true
  values:
    sessionKey: replace-this-prod-key
