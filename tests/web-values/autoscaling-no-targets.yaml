autoscaling: {enabled: true, minReplicas: null, targetCPUUtilizationPercentage: null}
