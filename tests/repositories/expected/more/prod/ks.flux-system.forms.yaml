apiVersion: v1
data:
  cases: xhello hello A.b.example.com HELLO
  dollars: x$ $$ $Hello $$ a$ $1
  ends: xa.b.example a /usr/local
  long: one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  named: by a variable
  nested: xHello-named one two Hello a:b/c
  parts: xello el  llo
  replaced: xa-b-example-com ab.example.com z.b.example.com a.b.example.org _usr_local_bin
  starts: xb.example.com com local/bin bin
kind: ConfigMap
metadata:
  finalizers: null
  name: forms
  namespace: tools
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: listed
  namespace: tools
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: listed
rules:
- apiGroups:
  - ""
  resources:
  - a
  - b
  verbs:
  - get
