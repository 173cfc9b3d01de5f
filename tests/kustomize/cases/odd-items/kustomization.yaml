# Items that repeat a key or lack one, and directives in items.
resources: [objects.yaml]
patches:
- patch: |
    apiVersion: v1
    kind: Pod
    metadata: {name: a, finalizers: [b, a]}
    spec:
      volumes: [{emptyDir: {}}]
      imagePullSecrets: [{name: new}, {name: new, extra: second}, {name: gone, $patch: delete}]
      containers:
      - {name: kept, image: other, $patch: replace}
      - name: ports
        ports: [{containerPort: 80, protocol: TCP, name: lost}, {containerPort: 53, name: lost}, {containerPort: 81}]
