apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: pod-defaults }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [''], apiVersions: [v1], resources: [pods], operations: [CREATE] }
  mutations:
    - name: defaults
      defaults: { spec: { enableServiceLinks: false } }
      labels: { example.com/owner: '${object.metadata.labels.team}' }
      finalizers: [example.com/backup]
