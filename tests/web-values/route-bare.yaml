httpRoute: {enabled: true, parentRefs: [], hostnames: [], rules: []}
