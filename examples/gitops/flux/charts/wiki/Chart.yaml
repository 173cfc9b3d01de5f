apiVersion: v2
name: wiki
version: 1.0.0
appVersion: 3.1.0
