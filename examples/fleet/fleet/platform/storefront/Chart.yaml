apiVersion: v2
name: storefront
version: 1.0.0
annotations:
  manifestry/namespace: platform
