resources: [objects.yaml]
labels: [{pairs: {team: old, tier: old}, includeSelectors: true}]
