nameOverride: null
replicaCount: null
image: {tag: null, pullPolicy: null}
serviceAccount: {automount: null, name: null, annotations: null}
livenessProbe: null
readinessProbe: {httpGet: null, tcpSocket: {port: http}}
podLabels: null
resources: null
ingress: {enabled: null}
