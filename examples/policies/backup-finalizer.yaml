# A finalizer that holds a claim until a backup controller, which must remove it, has taken a last snapshot.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: backup-finalizer }
spec:
  matchConstraints:
    resourceRules:
      - {
          apiGroups: [''],
          apiVersions: [v1],
          resources: [persistentvolumeclaims],
          operations: [CREATE, UPDATE],
        }
    objectSelector:
      matchLabels: { example.com/backup: 'true' }
  mutations:
    - name: last-snapshot
      finalizers: [example.com/last-snapshot]
