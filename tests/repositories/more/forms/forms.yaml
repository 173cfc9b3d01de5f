apiVersion: v1
kind: ConfigMap
metadata: {name: forms, namespace: tools, finalizers: "${EMPTY}"}
data:
  starts: x${HOST#*.} ${HOST##*.} ${PATHS#/*/} ${PATHS##*/}
  ends: x${HOST%.*} ${HOST%%.*} ${PATHS%/*}
  cases: x${WORD,} ${WORD,,} ${HOST^} ${WORD^^}
  parts: x${WORD:1} ${WORD:1:2} ${WORD:9} ${WORD:2:9}
  replaced: x${HOST//./-} ${HOST/./} ${HOST/#a/z} ${HOST/%com/org} ${PATHS//\//_}
  nested: x${UNSET:=${WORD}-${KEY}} ${UNSET=one} ${UNSET:+two} ${WORD:?three} ${UNSET:=a:b/c}
  dollars: x$$ $$$ $$${WORD} $$$$ a$ $1
  ${KEY}: by a variable
  long: one two three four five six seven eight nine ten eleven twelve thirteen ${UNSET:=fourteen fifteen} sixteen
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: listed, namespace: tools}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: listed}
rules: [{apiGroups: [""], resources: "${LIST}", verbs: [get]}]
