apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-settings
data:
  VERSION: "1.10"
  DEBUG: "false"
  COUNTRY: "NO"
