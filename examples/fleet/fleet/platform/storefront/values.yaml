# How many pods serve the shop.
replicas: 1
image: nginx:1.29
# Give it in a sensitive set.
sessionKey: ""
