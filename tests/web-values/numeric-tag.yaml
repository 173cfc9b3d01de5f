image: {tag: 1.25}
replicaCount: 3
