apiVersion: v1
kind: ConfigMap
metadata:
  name: flags
data:
  use-proxy: "true"
  version: "1.10"
  account: "007"
  country: "NO"
  ports: "[80,443]"
  limits: '{"burst":20}'
  greeting: |
    Grüß Gott,
    welcome.
  banner: ""
