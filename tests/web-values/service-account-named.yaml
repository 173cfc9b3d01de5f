fullnameOverride: storefront
serviceAccount: {name: runner, annotations: {example.com/role: reader}}
