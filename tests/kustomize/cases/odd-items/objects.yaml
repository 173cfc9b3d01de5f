apiVersion: v1
kind: Pod
metadata: {name: a, finalizers: [a, c, c]}
spec:
  volumes: [{name: a, emptyDir: {}}]
  containers:
  - {name: unpatched, env: [{name: A, value: first}, {name: B}, {name: A, value: last}]}
  - {name: kept, image: kept}
  - {name: ports, ports: [{containerPort: 53, protocol: UDP}, {containerPort: 80}]}
