serviceAccount: {create: false}
