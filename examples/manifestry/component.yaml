# Manifestry itself. It reads a Secret that you make, so that its own token is in none of its documents:
#   kubectl -n manifestry create secret generic manifestry --from-literal=admin-token="$(openssl rand -hex 32)"
# For Postgres, add `--from-literal=database-url=postgres://…` and set `database: postgres`.
apiVersion: manifestry/v1
kind: Component
metadata:
  name: manifestry
spec:
  description: The Manifestry service, on a volume with SQLite or on Postgres

  values:
    database: sqlite
    replicas: 1
    secretName: manifestry
    storage:              # for SQLite
      size: 5Gi
      className: null
    resources:
      requests: {cpu: 100m, memory: 128Mi}
      limits: {memory: 2Gi}

  schema:
    type: object
    required: [image]
    properties:
      image: {type: string, description: Built from the Dockerfile and pushed to your registry}
      database: {type: string, enum: [sqlite, postgres]}
      replicas: {type: integer, minimum: 1, description: More than one needs Postgres}
    if:
      properties:
        database: {const: sqlite}
    then:
      properties:
        replicas: {maximum: 1}

  let:
    sqlite: ${{ values.database == "sqlite" }}
    labels:
      app.kubernetes.io/name: manifestry
      app.kubernetes.io/instance: ${{ app.name }}

  resources:
    - $if: sqlite
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: ${{ app.name }}
        labels: ${{ labels }}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: ${{ values.storage.className }}
        resources:
          requests:
            storage: ${{ values.storage.size }}

    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ${{ app.name }}
        labels: ${{ labels }}
      spec:
        replicas: ${{ values.replicas }}
        strategy:
          # The volume serves one node at a time.
          type: "${{ sqlite ? 'Recreate' : 'RollingUpdate' }}"
        selector:
          matchLabels: ${{ labels }}
        template:
          metadata:
            labels: ${{ labels }}
          spec:
            automountServiceAccountToken: false
            # Kubernetes would add variables of its own that start with MANIFESTRY_.
            enableServiceLinks: false
            securityContext:
              runAsNonRoot: true
              runAsUser: 65532
              fsGroup: 65532
              seccompProfile: {type: RuntimeDefault}
            containers:
              - name: manifestry
                image: ${{ values.image }}
                args: [serve, "--listen=0.0.0.0:8080", --log-format=json]
                ports:
                  - {name: http, containerPort: 8080}
                env:
                  - name: MANIFESTRY_ADMIN_TOKEN
                    valueFrom:
                      secretKeyRef:
                        name: ${{ values.secretName }}
                        key: admin-token
                  - $if: sqlite
                    name: MANIFESTRY_DATABASE
                    value: sqlite:///data/manifestry.db
                  - $if: "!sqlite"
                    name: MANIFESTRY_DATABASE
                    valueFrom:
                      secretKeyRef:
                        name: ${{ values.secretName }}
                        key: database-url
                livenessProbe:
                  httpGet: {path: /healthz, port: http}
                readinessProbe:
                  httpGet: {path: /readyz, port: http}
                resources: ${{ values.resources }}
                securityContext:
                  allowPrivilegeEscalation: false
                  readOnlyRootFilesystem: true
                  capabilities:
                    drop: [ALL]
                volumeMounts:
                  - {name: tmp, mountPath: /tmp}
                  - {$if: sqlite, name: data, mountPath: /data}
            volumes:
              - {name: tmp, emptyDir: {}}
              - $if: sqlite
                name: data
                persistentVolumeClaim:
                  claimName: ${{ app.name }}

    - apiVersion: v1
      kind: Service
      metadata:
        name: ${{ app.name }}
        labels: ${{ labels }}
      spec:
        selector: ${{ labels }}
        ports:
          - {name: http, port: 80, targetPort: http}
