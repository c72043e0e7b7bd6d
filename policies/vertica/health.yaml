apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: vertica-health }
spec:
  description: What the controller knows of the running cluster. Without a fresh ClusterState, these rules are silent.
  extends: vertica
  operations: [UPDATE]
  functions:
    - name: isOf
      args: [image, running]
      expression: (imageTag(image) + '-').startsWith(running + '-')
  variables:
    - name: running
      expression: state.?version.orValue('unknown')

  validations:
    - name: upgrade-waits-for-health
      description: Warns of a version change on a degraded cluster. Going back to the running version passes.
      action: Warn
      field: spec.image
      when: knowsStatus && self != oldSelf && (imageTag(self) != imageTag(oldSelf) || imageVersion(self) == null)
      expression: state == null || state.health != 'Degraded' || (isOf(self, variables.running) && !isOf(oldSelf, variables.running))
      message: "the version changes while the cluster is degraded: ${state.?message.orValue('see its ClusterState')}"
      remedy: repair the cluster first
