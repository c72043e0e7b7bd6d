apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: hive-annotations }
spec:
  description: The annotations that steer Hive.
  extends: hive
  matchConstraints:
    resourceRules:
      - apiGroups: [hive.openshift.io]
        apiVersions: [v1]
        resources: [clusterdeployments]
        operations: [CREATE, UPDATE, DELETE]

  validations:
    - name: protected-from-deletion
      description: A protected cluster cannot be deleted.
      operations: [DELETE]
      field: metadata.annotations[hive.openshift.io/protected-delete]
      expression: '!isTrue(self)'
      message: protects this cluster from deletion
      remedy: remove the annotation first

    - name: switches-are-booleans
      description: The pause and the protection are spelt in a way that Hive understands.
      action: Warn
      operations: [CREATE, UPDATE]
      field:
        - metadata.annotations[hive.openshift.io/reconcile-pause]
        - metadata.annotations[hive.openshift.io/protected-delete]
      format: bool
      message: Hive silently reads ${self} as false

    - name: lifetime-is-a-duration
      description: The lifetime is a duration. Anything else fails every reconcile.
      action: Warn
      operations: [CREATE, UPDATE]
      field: metadata.annotations[hive.openshift.io/delete-after]
      format: duration
