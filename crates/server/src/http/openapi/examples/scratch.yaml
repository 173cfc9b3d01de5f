apiVersion: manifestry/v1
kind: Component
metadata: {name: scratch}
spec:
  workload: {apiVersion: v1, kind: ServiceAccount}
---
apiVersion: manifestry/v1
kind: ParameterSet
metadata: {name: scratch}
spec:
  values: {greeting: Hi}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scratch}
data: {region: us-east-1}
---
apiVersion: manifestry/v1
kind: ApplicationConfiguration
metadata: {name: scratch}
spec:
  components:
    - componentName: greeter
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: scratches.demo.example.com}
spec:
  group: demo.example.com
  names: {kind: Scratch, plural: scratches}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scratch
  annotations: {manifestry/policy: "true"}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
  validations:
    - {expression: object.spec.type != 'NodePort', message: use a LoadBalancer or an Ingress}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scratch
  annotations: {manifestry/policy: "true"}
spec:
  policyName: scratch
  validationActions: [Warn]
