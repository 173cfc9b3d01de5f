ingress:
  enabled: true
  hosts:
    - paths: [{pathType: ImplementationSpecific}]
    - host: ""
      paths: [{path: /any, pathType: Prefix}]
  tls:
    - hosts: [shop.example.com]
    - secretName: fallback
