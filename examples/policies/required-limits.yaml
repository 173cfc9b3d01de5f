# Every container has a limit on its memory, of at most 4Gi.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: required-limits
  annotations: {manifestry/policy: "true"}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods, replicationcontrollers]}
      - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, replicasets, statefulsets, daemonsets]}
      - {apiGroups: [batch], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [jobs, cronjobs]}
  variables:
    - name: pod
      expression: >-
        object.kind == 'Pod' ? object.spec :
        object.kind == 'CronJob' ? object.spec.jobTemplate.spec.template.spec : object.spec.template.spec
    - name: containers
      expression: variables.pod.containers + variables.pod.?initContainers.orValue([])
  validations:
    - expression: variables.containers.all(c, c.resources.?limits.memory.hasValue())
      message: each container needs resources.limits.memory
    - expression: variables.containers.all(c, !quantity(c.resources.?limits.memory.orValue('0')).isGreaterThan(quantity('4Gi')))
      message: a container may have at most 4Gi of memory
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: required-limits
  annotations: {manifestry/policy: "true"}
spec:
  policyName: required-limits
  validationActions: [Deny]
