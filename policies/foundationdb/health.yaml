apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-health }
spec:
  description: What the controller knows of the running cluster. Without a fresh ClusterState, these rules are silent.
  extends: foundationdb
  operations: [UPDATE]

  validations:
    - name: upgrade-waits-for-health
      description: Warns of a version change on a degraded cluster. Going back to the running version passes.
      action: Warn
      field: spec.version
      when: knowsStatus && self != oldSelf
      expression: state == null || state.health != 'Degraded' || self == state.?version.orValue('')
      message: "the version changes while the cluster is degraded: ${state.?message.orValue('see its ClusterState')}"
      remedy: repair the cluster first
