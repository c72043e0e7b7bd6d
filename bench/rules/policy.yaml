# The same ten rules stand in native.yaml, pods.rego and pepr.js.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: pods }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE] }
  validations:
    - name: has-an-app
      required: ['metadata.labels[app]']
    - name: team-is-a-word
      field: metadata.labels[team]
      pattern: ^[a-z][a-z0-9-]*$
    - name: own-registry
      field: spec.containers[*].image
      expression: self.startsWith('example.com/')
    - name: no-latest
      field: spec.containers[*].image
      expression: "!self.endsWith(':latest')"
    - name: memory-limit
      required: ['spec.containers[*].resources.limits.memory']
    - name: cpu-request
      required: ['spec.containers[*].resources.requests.cpu']
    - name: not-privileged
      forbidden: ['spec.containers[*].securityContext.privileged']
    - name: no-host-network
      forbidden: [spec.hostNetwork]
    - name: no-host-path
      forbidden: ['spec.volumes[*].hostPath']
    - name: not-root
      expression: object.spec.?securityContext.?runAsNonRoot.orValue(false)
