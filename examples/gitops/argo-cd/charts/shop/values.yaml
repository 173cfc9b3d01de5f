image: registry.example.com/shop
tag: latest
replicas: 1
port: 8080
