replicaCount: 0
image: {tag: 0, pullPolicy: ""}
service: {type: ""}
livenessProbe: {}
readinessProbe: {httpGet: null}
serviceAccount: {automount: false}
