apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: { name: mirror }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE] }
  paramKind: { apiVersion: v1, kind: ConfigMap }
  reinvocationPolicy: Never
  mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >
          Object{spec: Object.spec{containers: object.spec.containers
            .filter(c, !c.image.startsWith(params.data.prefix))
            .map(c, Object.spec.containers{name: c.name, image: params.data.prefix + c.image})}}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: { name: mirror }
spec:
  policyName: mirror
  paramRef: { name: mirror, namespace: default, parameterNotFoundAction: Deny }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: mirror, namespace: default }
data: { prefix: mirror.example.com/ }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: pinned }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE] }
  validations:
    - expression: object.spec.containers.all(c, !c.image.endsWith(':latest'))
      message: name a version in place of latest
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: { name: pinned }
spec:
  policyName: pinned
  validationActions: [Warn]
