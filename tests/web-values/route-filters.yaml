httpRoute:
  enabled: true
  annotations: {team: shop}
  parentRefs: [{name: edge, namespace: gateways}]
  hostnames: [shop.example.com, shop.example.org]
  rules:
    - matches: [{path: {type: Exact, value: /old}}]
      filters: [{type: URLRewrite, urlRewrite: {hostname: new.example.com}}]
    - matches: [{method: GET}]
