# What looks wrong, and is accepted all the same.
apiVersion: v1
kind: Pod
metadata: {name: lenient, creationTimestamp: null, labels: {empty: ""}}
spec:
  dnsPolicy: ""
  volumes: [{name: implied}]
  tolerations: [{key: spot}]
  containers:
    - name: app
      image: app:1
      imagePullPolicy: ""
      env: [{name: "1 odd.name", value: a}, {name: "1 odd.name"}]
      ports: [{containerPort: 80, hostPort: 0}, {containerPort: 80}]
      volumeMounts: [{name: implied, mountPath: relative}]
      livenessProbe: {httpGet: {port: e2}, periodSeconds: 0}
      resources: {limits: {cpu: "0.1", kubernetes.io/batch: 500m}, requests: {cpu: 100m}}
status: {phase: Dreaming}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: on-delete}
spec:
  updateStrategy: {type: OnDelete, rollingUpdate: {maxUnavailable: 0}}
  selector: {matchLabels: {app: agent}}
  template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: app, image: " agent:1"}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: overridden}
spec:
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      hostname: Replaced By The Controller
      volumes: [{name: data, persistentVolumeClaim: {claimName: replaced}}]
      containers: [{name: db, image: "db:1", volumeDevices: [{name: data, devicePath: /dev/data}]}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: selects-by-default}
spec:
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "app:1"}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: one-index}
spec:
  completionMode: Indexed
  selector: {}
  template: {spec: {restartPolicy: Never, containers: [{name: app, image: "app:1"}]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: of-a-controller}
spec:
  scaleTargetRef: {kind: ReplicationController, name: web}
  maxReplicas: 1
  metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageValue: 1Gi}}}]
  behavior: {scaleUp: {selectPolicy: Disabled}}
---
apiVersion: v1
kind: Service
metadata: {name: zeros}
spec: {type: "", ports: [{port: 80, targetPort: 0, nodePort: 0, protocol: ""}], sessionAffinityConfig: {clientIP: {timeoutSeconds: 0}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: twice-classed, annotations: {kubernetes.io/ingress.class: edge}}
spec:
  ingressClassName: edge
  tls: [{}]
  rules: [{host: "*.example.com"}, {http: {paths: [{pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http, number: 0}}}}]}}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: guarded
  labels: {pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/warn-version: v1.30}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: cloned}
spec:
  accessModes: [ReadWriteOnce, ReadWriteOnce]
  resources: {requests: {storage: 1}}
  storageClassName: ""
  dataSource: {kind: PersistentVolumeClaim, name: disk}
  dataSourceRef: {kind: PersistentVolumeClaim, name: disk}
