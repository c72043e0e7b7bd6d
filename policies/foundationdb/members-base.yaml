# What members.yaml builds on: which writes concern a cluster's members, and how to read them.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-members-base }
spec:
  description: The StatefulSets and claims that have the label of a FoundationDBCluster.
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [apps]
        apiVersions: [v1]
        resources: [statefulsets/scale]
        operations: [UPDATE]
      - apiGroups: ['']
        apiVersions: [v1]
        resources: [persistentvolumeclaims]
        operations: [UPDATE, DELETE]

  # These use no function or variable, and read fields with `?` alone. So the API server applies them,
  # and other workloads cause no call.
  matchConditions:
    # A Scale has no labels.
    - name: a-scale-selects-a-cluster
      expression: >-
        request.kind.kind != 'Scale' ||
        oldObject.?status.?selector.orValue('').contains('foundationdb.org/fdb-cluster-name=')
    - name: anything-else-has-its-label
      expression: >-
        request.kind.kind == 'Scale' ||
        (request.operation == 'CREATE' ? object : oldObject)
          .?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].hasValue() ||
        (request.operation == 'CREATE' ? object : oldObject)
          .?spec.?template.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].hasValue()
    - name: a-claim-is-deleted-or-relabelled
      expression: >-
        request.kind.kind != 'PersistentVolumeClaim' || request.operation == 'DELETE' ||
        object.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].orValue('') !=
        oldObject.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'].orValue('')

  cluster:
    apiVersion: apps.foundationdb.org/v1beta2
    kind: FoundationDBCluster
    name: >-
      request.kind.kind == 'Scale'
      ? string(oldObject.status.selector).find('foundationdb.org/fdb-cluster-name=[^,]*').split('=')[1]
      : optional.of(request.operation == 'CREATE' ? object : oldObject).optFlatMap(it,
          it.?spec.?template.?metadata.?labels[?'foundationdb.org/fdb-cluster-name']
          .or(it.?metadata.?labels[?'foundationdb.org/fdb-cluster-name'])).value()

  functions:
    - name: label
      args: [it, key]
      expression: it.?metadata.?labels[?key]
    - name: podLabel
      args: [it, key]
      expression: it.?spec.?template.?metadata.?labels[?key]
    - name: isLost
      args: [before, after]
      expression: before.orValue('') != '' && before != after
    - name: losesLabel
      args: [before, after, key]
      expression: >-
        isLost(label(before, key), label(after, key)) || isLost(podLabel(before, key), podLabel(after, key))

    # A Scale leaves out a count of 0.
    - name: replicas
      args: [it]
      expression: "it.?spec.?replicas.orValue(it.kind == 'Scale' ? 0 : 1)"
    - name: firstOrdinal
      args: [it]
      expression: it.?spec.?ordinals.?start.orValue(0)
    - name: ordinals
      args: [it]
      expression: lists.range(replicas(it)).map(index, firstOrdinal(it) + index)
    - name: hasOrdinal
      args: [it, ordinal]
      expression: it != null && ordinal >= firstOrdinal(it) && ordinal < firstOrdinal(it) + replicas(it)

    - name: deletesClaims
      args: [it, occasion]
      expression: it != null && it.?spec.?persistentVolumeClaimRetentionPolicy[?occasion].orValue('') == 'Delete'

  variables:
    - name: isClaim
      expression: request.kind.kind == 'PersistentVolumeClaim'
    - name: deletesClaim
      expression: variables.isClaim && request.operation == 'DELETE'
    - name: droppedOrdinals
      expression: >-
        variables.isClaim || request.operation == 'CREATE' ? []
        : ordinals(oldObject).filter(ordinal, !hasOrdinal(object, ordinal))
    - name: dropsPods
      expression: size(variables.droppedOrdinals) > 0
    # A Scale does not say where its StatefulSet's ordinals start, so the controller does.
    - name: ordinalOffset
      expression: >-
        request.kind.kind == 'Scale' ? state.?details.?firstOrdinals[?oldObject.metadata.name].orValue(0) : 0
    - name: droppedPods
      expression: >-
        variables.droppedOrdinals.map(ordinal, oldObject.metadata.name + '-' + string(ordinal + variables.ordinalOffset))
    - name: losesLabels
      expression: >-
        request.operation == 'UPDATE' &&
        (losesLabel(oldObject, object, 'foundationdb.org/fdb-cluster-name') ||
        losesLabel(oldObject, object, 'foundationdb.org/fdb-process-class'))
    - name: startsDeletingClaims
      expression: >-
        ['whenScaled', 'whenDeleted'].exists(occasion, deletesClaims(object, occasion) && !deletesClaims(oldObject, occasion))
