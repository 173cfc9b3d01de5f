apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shallow
spec:
  destination:
    name: west
    namespace: tree
  project: default
  source:
    path: plain/tree
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: deep
spec:
  destination:
    name: east
    namespace: tree
  project: default
  source:
    directory:
      exclude: '*draft*'
      include: '{*.yaml,*.json}'
      recurse: true
    path: plain/tree
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: precedence
spec:
  destination:
    namespace: shop
    server: https://east.example.com
  project: shop
  source:
    helm:
      fileParameters:
      - name: settings.banner
        path: banner.txt
      ignoreMissingValueFiles: true
      parameters:
      - name: settings.d
        value: parameter
      - name: settings.commas
        value: a,b
      - name: settings.list
        value: '{a,b}'
      - name: settings.number
        value: "8080"
      - forceString: true
        name: settings.text
        value: "8080"
      - name: settings.dotted\.key
        value: "true"
      - name: settings.twice
        value: first
      - name: settings.twice
        value: second
      - name: settings.where
        value: ${ARGOCD_APP_NAMESPACE} $ARGOCD_APP_SOURCE_PATH@$ARGOCD_APP_SOURCE_TARGET_REVISION
      - name: settings.dollars
        value: pa$word and $$5
      - name: settings.dropped
        value: "null"
      valueFiles:
      - values-prod.yaml
      - absent.yaml
      - /settings/shared.yaml
      - ../../settings/$ARGOCD_APP_NAME.yaml
      values: |
        settings: {onlyInValues: lost}
      valuesObject:
        settings:
          c: object
          d: object
    path: charts/web
    repoURL: git@git.example.com:acme/deploy.git
    targetRevision: release-7
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: overridden
spec:
  destination:
    name: in-cluster
    namespace: shop
  project: default
  source:
    helm:
      apiVersions:
      - monitoring.coreos.com/v1
      kubeVersion: 1.33.2
      namespace: named-by-helm
      parameters:
      - name: settings.c
        value: lost
      releaseName: shop
      skipCrds: true
      values: |
        settings: {a: 1.10, b: yes}
    path: charts/web
    repoURL: https://git.example.com/acme/deploy.git
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: cache
spec:
  destination:
    name: east
    namespace: cache
  project: default
  sources:
  - chart: cache
    helm:
      valueFiles:
      - $settings/cache.yaml
      - $here/settings/cache/*.yaml
    repoURL: https://charts.example.com/stable
    targetRevision: 2.1.0
  - ref: settings
    repoURL: https://git.example.com/acme/settings
  - path: plain/cache
    ref: here
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: legacy-billing
spec:
  destination:
    name: east
    namespace: billing
  project: default
  source:
    path: .
    plugin:
      name: homemade
    repoURL: https://git.example.com/acme/billing
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: edited
spec:
  destination:
    name: east
    namespace: api
  project: default
  source:
    kustomize:
      commonAnnotations:
        note: $ARGOCD_APP_NAME
      commonLabels:
        team: $ARGOCD_APP_PROJECT_NAME
      components:
      - ../probes
      - ../absent
      ignoreMissingComponents: true
      images:
      - api:2.0
      - proxy=registry.example.com/proxy:$ARGOCD_APP_NAME
      namePrefix: east-
      nameSuffix: -v2
      namespace: named-by-kustomize
      patches:
      - patch: |
          - {op: replace, path: /spec/ports/0/port, value: 443}
        target:
          kind: Service
      replicas:
      - count: 5
        name: api
    path: kustomize/prod
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: detected
spec:
  destination:
    name: west
    namespace: api
  project: default
  source:
    directory:
      recurse: false
    path: kustomize/prod
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: labelled
spec:
  destination:
    name: in-cluster
    namespace: api
  project: default
  source:
    kustomize:
      commonAnnotations:
        note: $ARGOCD_APP_NAME
      commonAnnotationsEnvsubst: true
      commonLabels:
        team: search
      labelIncludeTemplates: true
      labelWithoutSelector: true
    path: kustomize/base
    repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: listed
spec:
  generators:
  - list:
      elements:
      - cluster: east
        tier: gold
        values:
          size: large
      - cluster: west
        tier: bronze
        values:
          size: small
    selector:
      matchExpressions:
      - key: tier
        operator: NotIn
        values:
        - bronze
  template:
    metadata:
      name: listed-{{ cluster }}
    spec:
      destination:
        name: '{{cluster}}'
        namespace: listed
      project: default
      source:
        helm:
          skipCrds: true
          values: |
            settings: {a: "{{values.size}}", b: "{{unknown}}"}
        path: charts/web
        repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: merged
spec:
  generators:
  - merge:
      generators:
      - clusters:
          values:
            size: small
      - clusters:
          selector:
            matchLabels:
              env: prod
          values:
            size: large in {{metadata.labels.region}}
      - list:
          elements:
          - name: west
            values.size: medium
          - name: north
            values.size: none
      mergeKeys:
      - name
  template:
    metadata:
      name: agent-{{nameNormalized}}
    spec:
      destination:
        namespace: agents
        server: '{{server}}'
      project: default
      source:
        helm:
          parameters:
          - name: settings.a
            value: '{{values.size}}'
          skipCrds: true
        path: charts/web
        repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: addons
spec:
  generators:
  - matrix:
      generators:
      - git:
          directories:
          - path: addons/*
          - exclude: true
            path: addons/retired
          repoURL: https://git.example.com/acme/deploy
          revision: HEAD
      - clusters:
          selector:
            matchExpressions:
            - key: env
              operator: NotIn
              values:
              - staging
  goTemplate: true
  goTemplateOptions:
  - missingkey=error
  template:
    metadata:
      name: '{{ .path.basenameNormalized }}-{{ .name }}'
    spec:
      destination:
        namespace: '{{ index .path.segments 0 }}-{{ .metadata.labels.region }}'
        server: '{{ .server }}'
      project: default
      source:
        path: '{{ .path.path }}'
        repoURL: https://git.example.com/acme/deploy
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: services
spec:
  generators:
  - matrix:
      generators:
      - git:
          files:
          - path: services/*.yaml
          repoURL: https://git.example.com/acme/deploy
          revision: HEAD
      - clusters:
          selector:
            matchLabels:
              env: '{{ .service.env }}'
  goTemplate: true
  template:
    metadata:
      name: '{{ .service.name | lower }}'
    spec:
      destination:
        name: '{{ .name }}'
        namespace: '{{ .path.basename }}'
      project: default
      source:
        helm:
          skipCrds: true
          valuesObject:
            settings:
              a: '{{ .path.filename }} at {{ index .metadata.annotations "example.com/domain" }}'
              b: '{{ .service.replicas }}'
        path: charts/web
        repoURL: https://git.example.com/acme/deploy
  templatePatch: |
    spec:
      source:
        helm:
          valuesObject:
            replicas: {{ .service.replicas }}
    {{- if .service.prod }}
          valueFiles: [values-prod.yaml]
    {{- end }}
