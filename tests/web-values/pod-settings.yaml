image: {tag: 17}
imagePullSecrets: [{name: registry}]
podAnnotations: {example.com/scrape: "true", example.com/note: "two\nlines\n"}
podLabels: {tier: front, app.kubernetes.io/version: canary}
podSecurityContext: {fsGroup: 3000}
securityContext: {runAsUser: 1234, allowPrivilegeEscalation: false}
resources: {limits: {cpu: 1, memory: 1Gi}, requests: {cpu: 0.25}}
livenessProbe: {httpGet: {path: /live}, periodSeconds: 5}
volumes: [{name: settings, configMap: {name: settings, defaultMode: 0440}}]
volumeMounts: [{name: settings, mountPath: /settings}]
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: spot, operator: Exists}]
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {tier: front}}}
