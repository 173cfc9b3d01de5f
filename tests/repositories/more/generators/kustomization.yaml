namespace: tools
configMapGenerator: [{name: settings, literals: [a=b]}]
