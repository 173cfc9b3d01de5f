image: {repository: example.com/team/shop, tag: v2.0.1, pullPolicy: Always}
service: {type: NodePort, port: 8080}
autoscaling: {enabled: true, targetMemoryUtilizationPercentage: 60}
ingress: {enabled: true}
httpRoute: {enabled: true}
