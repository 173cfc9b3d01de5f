apiVersion: v1
data:
  kept: ${UNSET:=one} $${UNSET}
kind: ConfigMap
metadata:
  name: defaults
  namespace: untouched
