apiVersion: manifestry/v1
kind: Component
metadata: {name: web, namespace: platform, labels: {owner: platform}}
spec:
  description: A stateless HTTP service, as a Deployment behind a Service.
  values:
    replicas: 1
    port: 8080
    memory: 256Mi
    logLevel: info
  schema:
    type: object
    required: [image, version]
    properties:
      image: {type: string, description: "The image's repository, without a tag."}
      version: {type: string, description: "The image's tag, and the version label."}
      replicas: {type: integer, minimum: 1, description: How many pods to run.}
      port: {type: integer, description: The port that the container listens on.}
      memory: {type: string, description: The memory limit of each pod.}
      logLevel: {type: string, enum: [debug, info, warn]}
      apiKey: {type: string, default: "", description: Give it in a sensitive set.}
  resources:
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ${{ app.name }}
        labels:
          app.kubernetes.io/version: ${{ values.version }}
      spec:
        replicas: ${{ values.replicas }}
        selector:
          matchLabels: {app: "${{ app.name }}"}
        template:
          metadata:
            labels: {app: "${{ app.name }}"}
          spec:
            containers:
              - name: web
                image: ${{ values.image }}:${{ values.version }}
                env:
                  - name: LOG_LEVEL
                    value: ${{ values.logLevel }}
                envFrom:
                  - secretRef: {name: "${{ app.name }}"}
                resources:
                  limits:
                    memory: ${{ values.memory }}
    - apiVersion: v1
      kind: Service
      metadata:
        name: ${{ app.name }}
      spec:
        selector: {app: "${{ app.name }}"}
        ports:
          - port: 80
            targetPort: ${{ values.port }}
    - apiVersion: v1
      kind: Secret
      metadata:
        name: ${{ app.name }}
      stringData:
        API_KEY: ${{ values.apiKey }}
