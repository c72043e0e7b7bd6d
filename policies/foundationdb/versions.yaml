apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-versions }
spec:
  description: The version, and the way from one to the next.
  extends: foundationdb
  functions:
    # Processes can talk to each other within one minor version and release candidate.
    - name: protocol
      args: [release]
      expression: string(release).find(r'^\d+\.\d+') + string(release).find('-.*')
    - name: canGo
      args: [from, to]
      expression: from == null || to == null || to >= from || protocol(to) == protocol(from)
  variables:
    - name: changesVersion
      expression: request.operation == 'UPDATE' && object.spec.version != oldObject.spec.version
    - name: running
      expression: 'knowsStatus ? status.runningVersion : oldObject.spec.version'
    - name: plainVersion
      expression: string(variables.release).replace('-rc.', '-rc')

  validations:
    - name: version-is-supported
      description: The version is 7.1.0 or later.
      field: spec.version
      expression: variables.release != null && variables.release >= version('7.1.0')
      message: ${self} is not a version that the operator supports
      remedy: use 7.1.0 or later, written like 7.3.63

    - name: version-is-plain
      description: The version has no other text, with which the cluster would count as upgrading for ever.
      action: Warn
      field: spec.version
      when: variables.release != null
      expression: self == variables.plainVersion
      message: ${self} will never equal the running version, so the cluster will always count as upgrading
      remedy: write ${variables.plainVersion}

    - name: no-downgrade
      description: The version does not go below the running one, except within its minor version.
      field: spec.version
      when: variables.changesVersion && !parent.ignoreUpgradabilityChecks
      expression: canGo(release(variables.running), variables.release)
      message: cannot go down from ${variables.running} to ${self}
      remedy: stay within its minor version, or go up

    - name: unchecked-downgrade
      description: Warns of a downgrade that is forced, or made before anything runs.
      action: Warn
      field: spec.version
      when: variables.changesVersion && (parent.ignoreUpgradabilityChecks || variables.running == '')
      expression: canGo(release(variables.running.orIfEmpty(oldSelf)), variables.release)
      message: FoundationDB does not support going down from ${variables.running.orIfEmpty(oldSelf)} to ${self}
      remedy: go on only if the database holds nothing that you need

    - name: one-change-at-a-time
      description: Warns of a second version change while one is under way.
      action: Warn
      field: spec.version
      when: variables.changesVersion
      expression: status.runningVersion in ['', oldSelf, self]
      message: the change from ${status.runningVersion} to ${oldSelf} has not finished
      remedy: wait for it, or go back to the running version
