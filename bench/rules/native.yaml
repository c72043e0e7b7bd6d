apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: pods }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE] }
  validations:
    - expression: object.metadata.?labels.?app.orValue('') != ''
    - expression: object.metadata.?labels.?team.orValue('a').matches('^[a-z][a-z0-9-]*$')
    - expression: object.spec.containers.all(c, c.image.startsWith('example.com/'))
    - expression: object.spec.containers.all(c, !c.image.endsWith(':latest'))
    - expression: object.spec.containers.all(c, c.?resources.?limits.?memory.hasValue())
    - expression: object.spec.containers.all(c, c.?resources.?requests.?cpu.hasValue())
    - expression: object.spec.containers.all(c, !c.?securityContext.?privileged.orValue(false))
    - expression: '!object.spec.?hostNetwork.orValue(false)'
    - expression: object.spec.?volumes.orValue([]).all(v, !has(v.hostPath))
    - expression: object.spec.?securityContext.?runAsNonRoot.orValue(false) == true
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: pods }
spec: { policyName: pods, validationActions: [Deny] }
