# Paths write into lists that are empty or absent, append, and name keys with dots and slashes.
# The values come from a JSON entry of a ConfigMap.
apiVersion: manifestry/v1
kind: Component
metadata:
  name: gateway
spec:
  values:
    rules: []
  workload:
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: gateway
  parameters:
    - {name: annotations, fieldPaths: [metadata.annotations]}
    - {name: rules, fieldPaths: [spec.rules]}
    - {name: tls, fieldPaths: [spec.tls]}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: cluster-info
data:
  data.json: |
    {
      "domain": "shop.example.com",
      "certificates": {"issuer": "letsencrypt"}
    }
---
apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata:
  name: storefront
spec:
  components:
    - componentName: gateway
      valuesFrom:
        - configMap: cluster-info
          key: data.json
          fieldPath: domain
          parameterKey: rules[0].host
        - configMap: cluster-info
          key: data.json
          fieldPath: certificates.issuer
          parameterKey: annotations["cert-manager.io/cluster-issuer"]
      parameterValues:
        - parameterKey: rules[0].http.paths[-]
          value:
            path: /
            pathType: Prefix
            backend:
              service: {name: storefront, port: {number: 80}}
        - parameterKey: tls[0].hosts[0]
          valueFrom: {configMap: cluster-info, key: data.json, fieldPath: domain}
        - parameterKey: tls[0].hosts
          op: append
          value: [www.example.com]
