apiVersion: v1
kind: Pod
metadata:
  name: described
  labels: {app: web, example.com/tier: front}
  annotations: {Example.com/note: any text}
  finalizers: [example.com/cleanup]
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: "1", controller: true}]
spec:
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata: {generateName: environment-}
spec:
  containers:
    - name: app
      image: app:1
      imagePullPolicy: Never
      command: [run]
      args: [--fast]
      workingDir: /srv
      terminationMessagePolicy: File
      terminationMessagePath: /tmp/end
      env:
        - {name: A, value: one}
        - {name: B, value: "", valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
        - {name: C, valueFrom: {resourceFieldRef: {containerName: app, resource: limits.memory, divisor: 1Mi}}}
        - {name: D, valueFrom: {configMapKeyRef: {name: settings, key: d, optional: true}}}
        - {name: E, valueFrom: {secretKeyRef: {name: keys, key: e}}}
      envFrom: [{prefix: X_, configMapRef: {name: settings}}, {secretRef: {name: keys}}]
---
apiVersion: v1
kind: Pod
metadata: {name: probed}
spec:
  terminationGracePeriodSeconds: 60
  containers:
    - name: app
      image: app:1
      ports: [{name: http, containerPort: 80, hostPort: 8080, hostIP: 10.0.0.1, protocol: TCP}, {containerPort: 53, protocol: UDP}]
      livenessProbe:
        httpGet: {path: /, port: http, host: web, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
        initialDelaySeconds: 1
        timeoutSeconds: 2
        periodSeconds: 3
        successThreshold: 1
        failureThreshold: 4
        terminationGracePeriodSeconds: 5
      readinessProbe: {tcpSocket: {port: 80}, successThreshold: 2}
      startupProbe: {grpc: {port: 90, service: health}}
      lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 45}}}
  initContainers:
    - {name: prepare, image: "app:1"}
    - {name: sidecar, image: "proxy:1", restartPolicy: Always, readinessProbe: {exec: {command: [ready]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: sized}
spec:
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpus}, {name: nic, resourceClaimName: nic}]
  containers:
    - name: app
      image: app:1
      resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
      resources:
        requests: {cpu: 100m, memory: 1Gi, ephemeral-storage: 1G, example.com/gpu: 1}
        limits: {cpu: 1, memory: 2Gi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
        claims: [{name: gpu, request: first}]
---
apiVersion: v1
kind: Pod
metadata: {name: sized-as-a-whole}
spec:
  resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: secured}
spec:
  hostUsers: false
  os: {name: linux}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000]
    supplementalGroupsPolicy: Strict
    seLinuxChangePolicy: Recursive
    seLinuxOptions: {level: "s0:c1"}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
    seccompProfile: {type: Localhost, localhostProfile: profiles/app.json}
  containers:
    - name: app
      image: app:1
      securityContext:
        allowPrivilegeEscalation: false
        privileged: false
        procMount: Unmasked
        runAsUser: 1
        capabilities: {add: [NET_ADMIN], drop: [ALL]}
        appArmorProfile: {type: Localhost, localhostProfile: app}
        seccompProfile: {type: RuntimeDefault}
---
apiVersion: v1
kind: Pod
metadata: {name: on-windows}
spec:
  os: {name: windows}
  securityContext: {windowsOptions: {gmsaCredentialSpecName: web, runAsUserName: ContainerUser}}
  containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: networked}
spec:
  hostNetwork: true
  hostname: web
  subdomain: shop
  dnsPolicy: None
  dnsConfig: {nameservers: [10.0.0.10], searches: [svc.example.com], options: [{name: ndots, value: "2"}]}
  hostAliases: [{ip: 10.0.0.2, hostnames: [db.example.com]}]
  serviceAccountName: web
  serviceAccount: web
  imagePullSecrets: [{name: registry}]
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  readinessGates: [{conditionType: example.com/ready}]
  containers:
    - {name: app, image: "app:1", ports: [{containerPort: 80, hostPort: 80}, {containerPort: 81}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: placed}
template:
  spec:
    nodeSelector: {disk: ssd}
    nodeName: node-1
    schedulerName: packer
    priorityClassName: high
    runtimeClassName: sandbox
    preemptionPolicy: Never
    overhead: {cpu: 10m}
    schedulingGates: [{name: example.com/quota}]
    tolerations:
      - {key: spot, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 30}
      - {operator: Exists}
    topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: DoNotSchedule
        minDomains: 2
        nodeAffinityPolicy: Honor
        nodeTaintsPolicy: Ignore
        labelSelector: {matchLabels: {app: web}}
        matchLabelKeys: [revision]
    containers: [{name: app, image: "app:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: near-and-far}
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions: [{key: zone, operator: In, values: [a]}, {key: cores, operator: Gt, values: ["4"]}]
            matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}, {key: rack, operator: In, values: [b]}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: zone
          namespaces: [shop]
          namespaceSelector: {matchLabels: {team: a}}
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [db]}]}
          matchLabelKeys: [revision]
          mismatchLabelKeys: [tenant]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: host, labelSelector: {matchLabels: {app: web}}}}
  containers: [{name: app, image: "app:1"}]
