host: localhost
storage: 1Gi
