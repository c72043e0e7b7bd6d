apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: arangodb-health }
spec:
  description: What the controller knows of the running cluster. Without a fresh ClusterState, these rules are silent.
  extends: arangodb
  operations: [UPDATE]
  functions:
    - name: isOf
      args: [image, running]
      expression: (imageTag(image) + '-').startsWith(running + '-')
  variables:
    - name: running
      expression: state.?version.orValue('unknown')
    # An image with no version in its tag may hold any.
    - name: changesVersion
      expression: >-
        object.spec.image != oldObject.spec.image &&
        (imageTag(object.spec.image) != imageTag(oldObject.spec.image) || imageVersion(object.spec.image) == null)
    - name: goesBack
      expression: isOf(object.spec.image, variables.running) && !isOf(oldObject.spec.image, variables.running)

  validations:
    - name: upgrade-waits-for-health
      description: Warns of a version change on a degraded cluster. Going back to the running version passes.
      action: Warn
      field: spec.image
      when: knowsStatus && variables.changesVersion
      expression: state == null || state.health != 'Degraded' || variables.goesBack
      message: "the version changes while the cluster is degraded: ${state.?message.orValue('see its ClusterState')}"
      remedy: repair the cluster first
