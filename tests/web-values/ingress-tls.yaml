ingress:
  enabled: true
  className: nginx
  annotations: {example.com/redirect: "true"}
  hosts:
    - host: shop.example.com
      paths:
        - {path: /, pathType: Prefix}
        - {path: /health, pathType: Exact, ignored: true}
    - host: "*.example.org"
      paths: [{path: /, pathType: Prefix}]
  tls:
    - {secretName: shop-tls, hosts: [shop.example.com, "*.example.org"], ignored: true}
