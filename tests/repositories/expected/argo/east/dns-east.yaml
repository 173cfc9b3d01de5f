apiVersion: v1
kind: ServiceAccount
metadata:
  name: dns
  namespace: addons-east
