apiVersion: v1
data:
  defaults: one two three gold
  functions: shop www.example.com shop GOLD size-4
  joined: onetwo
  left: $TIER ${TIER} $(TIER)
  plain: gold at shop.example.com in north for shop
  script: |
    echo "gold" "$HOME" "${HOME}"
  secret: Bearer stand-in-1
kind: ConfigMap
metadata:
  annotations:
    example.com/too-late: ${REGION}
  name: forms
  namespace: shop
---
apiVersion: v1
data:
  kept: ${TIER} $${TIER}
kind: ConfigMap
metadata:
  annotations:
    example.com/too-late: ${REGION}
    kustomize.toolkit.fluxcd.io/substitute: disabled
  name: annotated
  namespace: shop
---
apiVersion: v1
data:
  kept: ${TIER}
kind: ConfigMap
metadata:
  annotations:
    example.com/too-late: ${REGION}
  labels:
    kustomize.toolkit.fluxcd.io/substitute: disabled
  name: labelled
  namespace: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    example.com/too-late: ${REGION}
  name: shop-gold
  namespace: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - image: registry.example.com/shop:1.0
        name: shop
