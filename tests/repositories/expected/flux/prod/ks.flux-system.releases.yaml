apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: layered
  namespace: shop
spec:
  chart:
    spec:
      chart: queue
      sourceRef:
        kind: HelmRepository
        name: stable
        namespace: flux-system
      version: 3.x
  interval: 10m
  values:
    settings:
      c: inline
  valuesFrom:
  - kind: ConfigMap
    name: queue-values-6ctgb7h59h
  - kind: ConfigMap
    name: queue-values-6ctgb7h59h
    valuesKey: second.yaml
  - kind: ConfigMap
    name: queue-values-6ctgb7h59h
    optional: true
    valuesKey: absent.yaml
  - kind: Secret
    name: absent
    optional: true
  - kind: ConfigMap
    name: queue-values-6ctgb7h59h
    targetPath: settings.number
    valuesKey: port
  - kind: ConfigMap
    name: queue-values-6ctgb7h59h
    targetPath: settings.text
    valuesKey: quoted
  - kind: ConfigMap
    name: queue-values-6ctgb7h59h
    targetPath: settings.example\.com/hosts[0]
    valuesKey: host
  - kind: Secret
    name: made-by-an-operator
    targetPath: login.password
    valuesKey: password
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: queue-for-orders-that-wait-for-their-payment
  namespace: shop
spec:
  chartRef:
    kind: OCIRepository
    name: queue
    namespace: flux-system
  install:
    crds: Skip
    disableHooks: true
  interval: 10m
  targetNamespace: order-processing
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: patched
  namespace: shop
spec:
  chartRef:
    kind: OCIRepository
    name: queue
    namespace: flux-system
  install:
    crds: Skip
  interval: 10m
  postRenderers:
  - kustomize:
      images:
      - name: queue
        newName: registry.example.com/queue
      patches:
      - patch: |
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: mail}
          spec: {replicas: 4}
  - kustomize:
      images:
      - name: registry.example.com/queue
        newTag: "3.1"
  releaseName: mail
  targetNamespace: mail
  test:
    enable: true
  values:
    login:
      user: overridden-by-the-target-path
  valuesFrom:
  - kind: Secret
    name: queue-login
    targetPath: login.user
    valuesKey: user
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: from-git
  namespace: shop
spec:
  chart:
    spec:
      chart: ./vendor/queue
      ignoreMissingValuesFiles: true
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
      valuesFiles:
      - ./vendor/queue/values-small.yaml
      - ./releases/second.yaml
      - ./absent.yaml
  install:
    crds: Skip
  interval: 10m
  targetNamespace: small
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: legacy
  namespace: shop
spec:
  chart:
    spec:
      chart: legacy
      sourceRef:
        kind: HelmRepository
        name: stable
        namespace: flux-system
  interval: 10m
---
apiVersion: v1
data:
  host: broker
  port: "5672"
  quoted: '''5672'''
  second.yaml: |
    settings: {b: second, c: second}
  values.yaml: |
    settings: {a: first, b: first, c: first}
kind: ConfigMap
metadata:
  name: queue-values-6ctgb7h59h
  namespace: shop
---
apiVersion: v1
data:
  user: c2hvcA==
kind: Secret
metadata:
  name: queue-login
  namespace: shop
type: Opaque
