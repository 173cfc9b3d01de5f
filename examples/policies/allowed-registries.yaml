# Images come only from the places that the ConfigMap lists.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: allowed-registries
  annotations: {manifestry/policy: "true"}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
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
    - name: strangers
      expression: >-
        variables.containers.map(c, c.image).filter(image, !params.data.prefixes.split(',').exists(p, image.startsWith(p)))
  validations:
    - expression: size(variables.strangers) == 0
      message: an image is not from an allowed registry
      messageExpression: "string(variables.strangers[0]) + ' is not from ' + string(params.data.prefixes)"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: allowed-registries
  annotations: {manifestry/policy: "true"}
spec:
  policyName: allowed-registries
  validationActions: [Deny]
  paramRef: {name: allowed-registries, namespace: platform, parameterNotFoundAction: Deny}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: allowed-registries, namespace: platform}
data:
  prefixes: registry.k8s.io/,quay.io/
