apiVersion: manifestry/v1
kind: Component
metadata: {name: settings}
spec:
  values: {version: 1.0, debug: false, country: SE}
  resources:
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: ${{ app.name }}-settings
      data:
        VERSION: ${{ values.version }}
        DEBUG: ${{ values.debug }}
        COUNTRY: ${{ values.country }}
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata: {name: production}
spec:
  values:
    version: 1.10
    country: NO
---
apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata: {name: shop}
spec:
  components:
    - componentName: settings
      valuesFrom: [{parameterSet: production}]
