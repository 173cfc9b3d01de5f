apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: a-substituted
  namespace: flux-system
spec:
  commonMetadata:
    annotations:
      example.com/too-late: ${REGION}
  interval: 10m
  path: ./substituted
  postBuild:
    substitute:
      EMPTY: ""
      TIER: gold
    substituteFrom:
    - kind: ConfigMap
      name: cluster-facts
    - kind: ConfigMap
      name: settings
    - kind: Secret
      name: clear
    - kind: Secret
      name: sealed
    - kind: ConfigMap
      name: absent
      optional: true
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: flux-system
  namespace: flux-system
spec:
  interval: 10m
  path: ./clusters/prod
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: generated
  namespace: flux-system
spec:
  interval: 10m
  path: loose
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  targetNamespace: tools
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: no-variables
  namespace: flux-system
spec:
  interval: 10m
  path: ./defaults
  postBuild:
    substituteFrom:
    - kind: ConfigMap
      name: absent
      optional: true
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  targetNamespace: untouched
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: overlay
  namespace: flux-system
spec:
  commonMetadata:
    labels:
      team: core
  components:
  - ../probes
  - ../absent
  ignoreMissingComponents: true
  images:
  - name: proxy
    newName: registry.example.com/proxy
    newTag: "1.10"
  interval: 10m
  namePrefix: north-
  nameSuffix: -a
  patches:
  - patch: |
      - {op: replace, path: /spec/replicas, value: 6}
    target:
      kind: Deployment
  path: ./api/prod
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
  targetNamespace: api
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: policies
  namespace: flux-system
spec:
  interval: 10m
  prune: true
  sourceRef:
    kind: OCIRepository
    name: policies
  suspend: true
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: releases
  namespace: flux-system
spec:
  interval: 10m
  path: ./releases
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: z-settings
  namespace: flux-system
spec:
  decryption:
    provider: sops
  interval: 10m
  path: ./settings
  prune: true
  sourceRef:
    kind: GitRepository
    name: flux-system
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: flux-system
  namespace: flux-system
spec:
  interval: 1m
  ref:
    branch: main
  url: ssh://git@git.example.com/acme/fleet.git
