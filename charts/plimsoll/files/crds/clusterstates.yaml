apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterstates.plimsoll.dev
spec:
  group: plimsoll.dev
  scope: Namespaced
  names:
    kind: ClusterState
    listKind: ClusterStateList
    plural: clusterstates
    singular: clusterstate
    categories: [plimsoll]
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      additionalPrinterColumns:
        - { name: System, type: string, jsonPath: .status.system }
        - { name: Version, type: string, jsonPath: .status.version }
        - { name: Health, type: string, jsonPath: .status.health }
        - { name: Ready, type: string, jsonPath: .status.ready }
        - { name: Next, type: string, jsonPath: '.status.plan[0].action' }
        - { name: Observed, type: date, jsonPath: .status.observedAt }
        - { name: Message, type: string, jsonPath: .status.message }
        - { name: Waiting For, type: string, jsonPath: '.status.plan[0].waitingFor', priority: 1 }
      schema:
        openAPIV3Schema:
          type: object
          description: >-
            What Plimsoll's controller knows of one cluster, and what it plans to do. The cluster owns it.
            It is named <kind>.<name>, and is in the cluster's namespace or, if that has none, the controller's.
          properties:
            status:
              type: object
              properties:
                system: { type: string }
                cluster:
                  type: object
                  description: The object that was observed.
                  properties:
                    kind: { type: string }
                    name: { type: string }
                    uid: { type: string }
                    generation: { type: integer, format: int64 }
                health: { type: string, enum: [Healthy, Progressing, Degraded, Paused, Unknown] }
                message: { type: string, description: What is wrong or under way. }
                version: { type: string, description: The version that is running. }
                ready: { type: string, description: Ready members out of all. }
                observedAt: { type: string, format: date-time }
                freshUntil:
                  type: string
                  format: date-time
                  description: Admission trusts the state until then. Absent if the last observation failed.
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type, status, reason]
                    properties:
                      type: { type: string }
                      status: { type: string, enum: ['True', 'False', Unknown] }
                      reason: { type: string }
                      message: { type: string }
                      lastTransitionTime: { type: string, format: date-time }
                members:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string }
                      group: { type: string, description: 'Its process class, subcluster or server group.' }
                      ready: { type: boolean, description: Absent if it is not known. }
                      state: { type: string }
                      message: { type: string }
                      details: { type: object, x-kubernetes-preserve-unknown-fields: true }
                plan:
                  type: array
                  description: The steps that remain, in order.
                  items:
                    type: object
                    required: [action, reason]
                    properties:
                      action: { type: string }
                      reason: { type: string }
                      members: { type: array, items: { type: string } }
                      waitingFor: { type: string, description: Why the step cannot run or finish yet. }
                details:
                  type: object
                  description: Facts of this system. One that is not known is left out.
                  x-kubernetes-preserve-unknown-fields: true
