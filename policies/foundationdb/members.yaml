# Guards the StatefulSets and claims of a cluster that has opted in, by what the controller has confirmed.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-members }
spec:
  description: The pods and claims of an opted-in cluster go only once the controller has emptied them.
  matchConstraints:
    resourceRules:
      - {
          apiGroups: [apps],
          apiVersions: [v1],
          resources: [statefulsets],
          operations: [CREATE, UPDATE, DELETE],
        }
      - { apiGroups: [apps], apiVersions: [v1], resources: [statefulsets/scale], operations: [UPDATE] }
      - {
          apiGroups: [''],
          apiVersions: [v1],
          resources: [persistentvolumeclaims],
          operations: [UPDATE, DELETE],
        }

  # These read fields with `?` alone, so the API server applies them, and other workloads cause no call.
  matchConditions:
    - name: belongs-to-a-cluster
      expression: >-
        request.kind.kind == 'Scale'
        ? oldObject.?status.?selector.orValue('').contains('foundationdb.org/fdb-cluster-name=')
        : (request.operation == 'CREATE' ? object : oldObject).?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].hasValue() ||
        (request.operation == 'CREATE' ? object : oldObject).?spec.?template.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].hasValue()
    - name: is-more-than-binding-a-claim
      expression: >-
        request.kind.kind != 'PersistentVolumeClaim' || request.operation == 'DELETE' ||
        object.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].orValue('') !=
        oldObject.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].orValue('')

  cluster:
    apiVersion: apps.foundationdb.org/v1beta2
    kind: FoundationDBCluster
    # A Scale has no labels.
    name: >-
      request.kind.kind == 'Scale'
      ? string(oldObject.status.selector).find('foundationdb.org/fdb-cluster-name=[^,]*').split('=')[1]
      : [request.operation == 'CREATE' ? object : oldObject].map(it,
      it.?spec.?template.?metadata.?labels[?'foundationdb.org/fdb-cluster-name']
      .or(it.?metadata.?labels[?'foundationdb.org/fdb-cluster-name']).value())[0]

  functions:
    - name: isForced
      args: [it]
      expression: it != null && it.?metadata.?annotations[?'plimsoll.dev/allow-unsafe-removal'].orValue('') == 'true'
    - name: identityOf
      args: [it]
      expression: >-
        [it.?metadata.?labels.orValue({}), it.?spec.?template.?metadata.?labels.orValue({})].map(labels,
        ['foundationdb.org/fdb-cluster-name', 'foundationdb.org/fdb-process-class'].map(key, labels[?key].orValue(''))).flatten()
    - name: deletesClaims
      args: [it]
      expression: >-
        it == null ? [] : ['whenScaled', 'whenDeleted'].filter(key,
        it.?spec.?persistentVolumeClaimRetentionPolicy[?key].orValue('') == 'Delete')
    # Why a name may not go, given the members that it stands for; empty if it may.
    - name: waitOf
      args: [name, members]
      expression: >-
        size(members) == 0 ? name + ' waits for the controller to see it as a member'
        : members[0].details.safeToRemove ? ''
        : members[0].name + ' waits for ' + members[0].details.?waitingFor.orValue('the controller')

  variables:
    - name: isClaim
      expression: request.kind.kind == 'PersistentVolumeClaim'
    - name: isScale
      expression: request.kind.kind == 'Scale'
    # Without a fresh state, the label alone decides.
    - name: isGuarded
      expression: >-
        cluster != null && cluster.metadata.?labels[?'plimsoll.dev/manage'].orValue('') == 'true' &&
        !has(cluster.metadata.deletionTimestamp) && !has(namespaceObject.metadata.deletionTimestamp) &&
        (state == null || !state.?conditions.orValue([]).exists(it,
        it.type == 'Managed' && it.reason in ['NamespaceNotManaged', 'OperatorOwnsPods']))
    - name: isForced
      expression: "isForced(request.operation == 'DELETE' ? oldObject : object) || isForced(cluster)"
    - name: denies
      expression: '!request.?dryRun.orValue(false) && variables.isGuarded && !variables.isForced'

    # The ordinals that the write takes away. Those of a Scale count from the StatefulSet's first.
    - name: dropped
      expression: >-
        variables.isClaim || request.operation == 'CREATE' ? [] :
        lists.range(oldObject.?spec.?replicas.orValue(variables.isScale ? 0 : 1))
        .map(index, index + oldObject.?spec.?ordinals.?start.orValue(0))
        .filter(ordinal, object == null || ordinal < object.?spec.?ordinals.?start.orValue(0) ||
        ordinal >= object.?spec.?ordinals.?start.orValue(0) + object.?spec.?replicas.orValue(variables.isScale ? 0 : 1))
    - name: isRemoval
      expression: "variables.isClaim ? request.operation == 'DELETE' : size(variables.dropped) > 0"
    - name: offset
      expression: 'variables.isScale ? state.?details.?firstOrdinals[?oldObject.metadata.name].orValue(0) : 0'
    - name: waits
      expression: >-
        state == null ? ['the controller has no fresh ClusterState for ' + cluster.metadata.name + ', so nothing is known to be safe']
        : (variables.isClaim
        ? [waitOf(oldObject.metadata.name, state.?members.orValue([]).filter(member,
        member.details.claims.exists(claim, claim.uid == oldObject.metadata.uid)))]
        : variables.dropped.map(ordinal, oldObject.metadata.name + '-' + string(ordinal + variables.offset))
        .map(pod, waitOf(pod, state.?members.orValue([]).filter(member, member.details.pod == pod)))
        ).filter(wait, wait != '')
    - name: waitText
      expression: "variables.waits.slice(0, size(variables.waits) > 5 ? 5 : size(variables.waits)).join('; ')"

    - name: losesLabels
      expression: >-
        request.operation == 'UPDATE' &&
        identityOf(oldObject).exists(index, value, value != '' && value != identityOf(object)[index])
    - name: startsDeletingClaims
      expression: deletesClaims(object).exists(key, !(key in deletesClaims(oldObject)))

  validations:
    - name: pods-wait-for-exclusion
      description: >-
        A StatefulSet loses a pod, by `replicas`, `ordinals.start`, `kubectl scale` or its own deletion, only once that
        process group is confirmed excluded and is no coordinator.
      severity: critical
      ratchet: false
      field: spec
      when: '!variables.isClaim && variables.isRemoval && variables.denies'
      expression: size(variables.waits) == 0
      messageExpression: "'this takes away pods that are not yet safe to remove: ' + variables.waitText"
      remedy: &force >-
        try again when `plimsoll plan` shows them as safe, or accept the risk of losing data with the annotation
        plimsoll.dev/allow-unsafe-removal=true on this object or on the FoundationDBCluster

    - name: claim-waits-for-exclusion
      description: A member's claim is deleted only once that process group is confirmed excluded and is no coordinator.
      severity: critical
      operations: [DELETE]
      when: variables.isClaim && variables.denies
      expression: size(variables.waits) == 0
      messageExpression: "'this claim is not yet safe to delete: ' + variables.waitText"
      remedy: *force

    - name: labels-stay
      description: A StatefulSet or claim keeps the labels by which it is known as a member.
      operations: [UPDATE]
      ratchet: false
      field: metadata
      when: variables.losesLabels
      expression: '!variables.denies'
      message: the labels foundationdb.org/fdb-cluster-name and foundationdb.org/fdb-process-class make this a guarded member
      remedy: keep them as they are, here and in the pod template

    - name: claims-are-retained
      description: A StatefulSet does not delete its claims by itself.
      operations: [CREATE, UPDATE]
      ratchet: false
      field: spec.persistentVolumeClaimRetentionPolicy
      when: variables.startsDeletingClaims
      expression: '!variables.denies'
      message: with Delete, Kubernetes would delete the database's volumes by itself
      remedy: use Retain

    # A denied dry run would fail Argo CD's whole comparison, and the new processCounts would never land.
    - name: unsafe-removal
      description: Warns where a dry run or the annotation lets through what the other rules would deny.
      action: Warn
      when: >-
        (variables.isRemoval || variables.losesLabels || variables.startsDeletingClaims) &&
        (request.?dryRun.orValue(false) || variables.isForced) && variables.isGuarded
      expression: '!variables.losesLabels && !variables.startsDeletingClaims && size(variables.waits) == 0'
      messageExpression: >-
        (variables.isForced ? 'allowed by plimsoll.dev/allow-unsafe-removal, although ' : 'outside a dry run this is denied for now: ') +
        (variables.losesLabels ? "it changes a member's labels"
        : variables.startsDeletingClaims ? 'it lets Kubernetes delete the claims' : variables.waitText)
