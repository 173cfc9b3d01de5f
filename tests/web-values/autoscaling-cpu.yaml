replicaCount: 7
autoscaling: {enabled: true, minReplicas: 2, maxReplicas: 5}
