# A ConfigMap holds only strings, so each of these becomes the text that it was written with.
# With `--strict`, or `normalization: strict`, each is refused instead.
apiVersion: manifestry/v1
kind: Component
metadata:
  name: flags
spec:
  workload:
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: flags
  parameters:
    - {name: data, fieldPaths: [data]}
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata:
  name: flags
spec:
  values:
    data:
      use-proxy: true
      version: 1.10
      account: 007
      country: NO
      ports: [80, 443]
      limits: {burst: 20}
      greeting: |
        Grüß Gott,
        welcome.
---
apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: portal
spec:
  components:
    - componentName: flags
      valuesFrom:
        - parameterSet: flags
      parameterValues:
        # In a layer, null would remove the key.
        - {parameterKey: data.banner, value: null}
