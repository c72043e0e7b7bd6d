# A feature flag that is on by default in some namespaces, and never overrides what a team wrote.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: tracing-flag }
spec:
  matchConstraints:
    resourceRules:
      - { apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE] }
    namespaceSelector:
      matchLabels: { example.com/tier: production }
  mutations:
    - name: tracing-is-on
      defaults:
        metadata:
          annotations: { example.com/tracing: 'true' }
