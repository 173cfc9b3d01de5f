resources: [web.yaml]
labels: [{pairs: {team: own, tier: front}}]
images:
  - {name: web, newName: registry.example.com/web, newTag: "2.0"}
  - {name: proxy, newTag: "7"}
