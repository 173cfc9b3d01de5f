apiVersion: v1
kind: ServiceAccount
metadata:
  name: log-shipper
  namespace: addons-east
