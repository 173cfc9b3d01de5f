# A web server behind a Service, with an optional autoscaler, Ingress and Gateway API route.
# It takes the values of the chart that `helm create web` makes, and renders the same objects.
apiVersion: manifestry/v1
kind: Component
metadata:
  name: web
spec:
  description: A web server, with the values of Helm's starter chart

  values:
    nameOverride: ""      # stands for "web" in names and labels
    fullnameOverride: ""  # the whole name of the objects
    replicaCount: 1       # without autoscaling

    image:
      repository: nginx
      tag: ""             # without one, `version` below
      pullPolicy: IfNotPresent
    imagePullSecrets: []

    serviceAccount:
      create: true
      name: ""
      automount: true
      annotations: {}

    # These go into the pod or its container as they are.
    podAnnotations: {}
    podLabels: {}
    podSecurityContext: {}
    securityContext: {}
    resources: {}
    livenessProbe:
      httpGet: {path: /, port: http}
    readinessProbe:
      httpGet: {path: /, port: http}
    volumes: []
    volumeMounts: []
    nodeSelector: {}
    tolerations: []
    affinity: {}

    service:
      type: ClusterIP
      port: 80

    autoscaling:
      enabled: false
      minReplicas: 1
      maxReplicas: 100
      targetCPUUtilizationPercentage: 80
      targetMemoryUtilizationPercentage: null

    ingress:
      enabled: false
      className: ""
      annotations: {}
      hosts:
        - host: chart-example.local
          paths:
            - {path: /, pathType: ImplementationSpecific}
      tls: []             # of {secretName, hosts}

    httpRoute:
      enabled: false
      annotations: {}
      parentRefs:
        - {name: gateway, sectionName: http}
      hostnames: [chart-example.local]
      rules:              # of {matches, filters}
        - matches:
            - path: {type: PathPrefix, value: /headers}

  let:
    version: 1.16.0

    # Application `shop` gives `shop-web`, and `webshop` stays as it is. Names and labels hold 63 characters.
    base: ${{ coalesce(values.nameOverride, 'web') }}
    qualified: "${{ app.name.contains(base) ? app.name : app.name + '-' + base }}"
    name: ${{ trimSuffix(truncate(coalesce(values.fullnameOverride, qualified), 63), '-') }}
    account: "${{ coalesce(values.serviceAccount.name, values.serviceAccount.create ? name : 'default') }}"

    selector:
      app.kubernetes.io/name: ${{ trimSuffix(truncate(base, 63), '-') }}
      app.kubernetes.io/instance: ${{ app.name }}
    labels:
      $merge: selector
      app.kubernetes.io/version: ${{ version }}
      app.kubernetes.io/managed-by: manifestry

    # Null leaves a key out, so this has only the targets that are set.
    utilization:
      cpu: ${{ nonEmpty(values.autoscaling.targetCPUUtilizationPercentage) }}
      memory: ${{ nonEmpty(values.autoscaling.targetMemoryUtilizationPercentage) }}

  resources:
    - $if: values.serviceAccount.create
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: ${{ account }}
        labels: ${{ labels }}
        annotations: ${{ nonEmpty(values.serviceAccount.annotations) }}
      automountServiceAccountToken: ${{ values.serviceAccount.automount }}

    - apiVersion: v1
      kind: Service
      metadata:
        name: ${{ name }}
        labels: ${{ labels }}
      spec:
        type: ${{ nonEmpty(values.service.type) }}
        selector: ${{ selector }}
        ports:
          - name: http
            port: ${{ values.service.port }}
            targetPort: http
            protocol: TCP

    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ${{ name }}
        labels: ${{ labels }}
      spec:
        replicas: "${{ values.autoscaling.enabled ? null : values.replicaCount }}"
        selector:
          matchLabels: ${{ selector }}
        template:
          metadata:
            labels:
              $merge: "[labels, values.podLabels]"
            annotations: ${{ nonEmpty(values.podAnnotations) }}
          spec:
            serviceAccountName: ${{ account }}
            imagePullSecrets: ${{ nonEmpty(values.imagePullSecrets) }}
            securityContext: ${{ nonEmpty(values.podSecurityContext) }}
            containers:
              - name: web
                image: ${{ values.image.repository }}:${{ coalesce(nonEmpty(values.image.tag), version) }}
                imagePullPolicy: ${{ nonEmpty(values.image.pullPolicy) }}
                ports:
                  - name: http
                    containerPort: ${{ values.service.port }}
                    protocol: TCP
                securityContext: ${{ nonEmpty(values.securityContext) }}
                livenessProbe: ${{ nonEmpty(values.livenessProbe) }}
                readinessProbe: ${{ nonEmpty(values.readinessProbe) }}
                resources: ${{ nonEmpty(values.resources) }}
                volumeMounts: ${{ nonEmpty(values.volumeMounts) }}
            volumes: ${{ nonEmpty(values.volumes) }}
            nodeSelector: ${{ nonEmpty(values.nodeSelector) }}
            affinity: ${{ nonEmpty(values.affinity) }}
            tolerations: ${{ nonEmpty(values.tolerations) }}

    - $if: values.autoscaling.enabled
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: ${{ name }}
        labels: ${{ labels }}
      spec:
        scaleTargetRef:
          apiVersion: apps/v1
          kind: Deployment
          name: ${{ name }}
        minReplicas: ${{ values.autoscaling.minReplicas }}
        maxReplicas: ${{ values.autoscaling.maxReplicas }}
        metrics:
          $if: "!empty(utilization)"
          $value:
            - $for: resource, percent in utilization
              type: Resource
              resource:
                name: ${{ resource }}
                target:
                  type: Utilization
                  averageUtilization: ${{ percent }}

    - $if: values.ingress.enabled
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: ${{ name }}
        labels: ${{ labels }}
        annotations: ${{ nonEmpty(values.ingress.annotations) }}
      spec:
        ingressClassName: ${{ nonEmpty(values.ingress.className) }}
        tls:
          $if: "!empty(values.ingress.tls)"
          $value:
            - $for: certificate in values.ingress.tls
              hosts: ${{ nonEmpty(certificate.hosts) }}
              secretName: ${{ nonEmpty(certificate.secretName) }}
        rules:
          - $for: site in values.ingress.hosts
            host: ${{ site.host }}
            http:
              paths:
                - $for: route in site.paths
                  path: ${{ nonEmpty(route.path) }}
                  pathType: ${{ nonEmpty(route.pathType) }}
                  backend:
                    service:
                      name: ${{ name }}
                      port:
                        number: ${{ values.service.port }}

    - $if: values.httpRoute.enabled
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata:
        name: ${{ name }}
        labels: ${{ labels }}
        annotations: ${{ nonEmpty(values.httpRoute.annotations) }}
      spec:
        parentRefs: ${{ nonEmpty(values.httpRoute.parentRefs) }}
        hostnames: ${{ nonEmpty(values.httpRoute.hostnames) }}
        rules:
          $if: "!empty(values.httpRoute.rules)"
          $value:
            - $for: rule in values.httpRoute.rules
              matches: ${{ nonEmpty(rule.matches) }}
              filters: ${{ nonEmpty(rule.filters) }}
              backendRefs:
                - name: ${{ name }}
                  port: ${{ values.service.port }}
                  weight: 1
