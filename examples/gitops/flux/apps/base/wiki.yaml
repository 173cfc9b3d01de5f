apiVersion: v1
kind: Namespace
metadata: {name: wiki}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: wiki, namespace: wiki}
spec:
  interval: 10m
  chart:
    spec:
      chart: ./charts/wiki
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    host: wiki.${DOMAIN}
