apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: images
  namespace: flux-system
spec:
  images:
  - name: web
    newTag: "3.0"
  interval: 10m
  path: ./web
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: only-generators
  namespace: flux-system
spec:
  interval: 10m
  path: ./generators
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: forms
  namespace: flux-system
spec:
  interval: 10m
  path: ./forms
  postBuild:
    substitute:
      EMPTY: ""
      HOST: a.b.example.com
      KEY: named
      LIST: '[a, b]'
      PATHS: /usr/local/bin
      WORD: Hello
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: scalars
  namespace: tools
spec:
  chart:
    spec:
      chart: chart
      sourceRef:
        kind: GitRepository
        name: flux-system
        namespace: flux-system
  commonMetadata:
    labels:
      team: core
  interval: 10m
  values:
    both:
      key: inline
    list:
    - a
    - b
    top: inline
  valuesFrom:
  - kind: ConfigMap
    name: values
  - kind: ConfigMap
    name: values
    targetPath: top
    valuesKey: one
  - kind: ConfigMap
    name: values
    targetPath: both.key
    valuesKey: one
  - kind: ConfigMap
    name: values
    targetPath: list[1]
    valuesKey: one
  - kind: ConfigMap
    name: values
    targetPath: both.free
    valuesKey: one
---
apiVersion: v1
data:
  one: targeted
  values.yaml: |
    both: {key: from-text, other: from-text}
kind: ConfigMap
metadata:
  name: values
  namespace: tools
