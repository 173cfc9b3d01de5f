# A team renders only into the namespace of its applications, or into one that starts with its name and two dashes.
# Only the applications in `platform` make cluster-scoped objects, or write elsewhere.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: own-namespaces
  annotations: {manifestry/policy: "true"}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*"]}
  matchConditions:
    - name: is-a-team
      expression: request.userInfo.groups.exists(group, group.startsWith('manifestry:') && group != 'manifestry:platform')
  variables:
    - name: team
      expression: request.userInfo.groups.filter(group, group.startsWith('manifestry:'))[0].split(':')[1]
  validations:
    - expression: namespaceObject != null
      message: a team makes no cluster-scoped objects
    - expression: >-
        namespaceObject == null || request.namespace == variables.team || request.namespace.startsWith(variables.team + '--')
      message: a team keeps to its own namespaces
      messageExpression: "'the team ' + string(variables.team) + ' may not render into ' + request.namespace"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: own-namespaces
  annotations: {manifestry/policy: "true"}
spec:
  policyName: own-namespaces
  validationActions: [Deny]
