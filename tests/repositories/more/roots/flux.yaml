# An entry of `images` replaces the kustomization's own of that name.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: images, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  path: ./web
  sourceRef: {kind: GitRepository, name: flux-system}
  images: [{name: web, newTag: "3.0"}]
---
# A kustomization with no resources gets annotations of origin.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: only-generators, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  path: ./generators
  sourceRef: {kind: GitRepository, name: flux-system}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: forms, namespace: flux-system}
spec:
  interval: 10m
  prune: true
  path: ./forms
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild:
    substitute: {HOST: a.b.example.com, PATHS: /usr/local/bin, WORD: Hello, KEY: named, LIST: "[a, b]", EMPTY: ""}
---
# The chart's objects pass through kustomize, which reads some scalars otherwise than Helm.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: scalars, namespace: tools}
spec:
  interval: 10m
  chart:
    spec:
      chart: chart
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  commonMetadata:
    labels: {team: core}
  valuesFrom:
    - {kind: ConfigMap, name: values}
    - {kind: ConfigMap, name: values, valuesKey: one, targetPath: top}
    - {kind: ConfigMap, name: values, valuesKey: one, targetPath: both.key}
    - {kind: ConfigMap, name: values, valuesKey: one, targetPath: "list[1]"}
    - {kind: ConfigMap, name: values, valuesKey: one, targetPath: both.free}
  values: {top: inline, both: {key: inline}, list: [a, b]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: values, namespace: tools}
data:
  one: targeted
  values.yaml: |
    both: {key: from-text, other: from-text}
