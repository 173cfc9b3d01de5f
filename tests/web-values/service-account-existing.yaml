serviceAccount: {create: false, name: shared}
