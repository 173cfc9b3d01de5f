tag: 1.4.0
replicas: 3
