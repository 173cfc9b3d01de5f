apiVersion: v2
name: scalars
version: 1.0.0
