apiVersion: v1
kind: ConfigMap
metadata:
  name: nested
  namespace: tree
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tree
  namespace: tree
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: top
  namespace: tree
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: elsewhere
  namespace: other
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tree-reader
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  verbs:
  - get
