# The operator hands these to `configure new`, which does not check them.
apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-regions }
spec:
  description: Regions, data centers and data halls.
  extends: foundationdb
  functions:
    - name: mains
      args: [centers]
      expression: centers.filter(center, center.satellite == 0)
  variables:
    - name: mainIds
      expression: mains(variables.dataCenters).map(center, center.id)

  validations:
    - name: usable-regions-exist
      description: At most two regions are usable, and two only if two are listed.
      field: spec.databaseConfiguration.usable_regions
      expression: self < 2 || self == 2 && size(parent.regions) == 2
      message: cannot be ${self} with ${size(parent.regions)} regions listed
      remedy: use 1, or 2 with exactly two regions

    - name: at-most-two-regions
      description: There are at most two regions.
      field: spec.databaseConfiguration.regions
      expression: size(self) <= 2
      message: lists ${size(self)} regions
      remedy: keep at most two

    - name: region-has-one-main
      description: Each region has exactly one main data center.
      field: spec.databaseConfiguration.regions[*].datacenters
      expression: size(mains(self)) == 1
      message: has ${size(mains(self))} main data centers
      remedy: list one, and give the others satellite 1

    - name: data-center-has-an-id
      description: Each data center has an id.
      required: ['spec.databaseConfiguration.regions[*].datacenters[*].id']

    - name: data-centers-differ
      description: A region lists a data center once.
      field: spec.databaseConfiguration.regions[*].datacenters[*].id
      unique: true

    - name: mains-differ
      description: The two regions have different main data centers.
      field: spec.databaseConfiguration.regions
      when: size(self) > 1
      expression: variables.mainIds == variables.mainIds.distinct()
      message: the main data centers ${variables.mainIds} repeat
      remedy: give each region its own

    - name: a-main-can-lead
      description: Some main data center has a priority of 0 or more.
      field: spec.databaseConfiguration.regions
      when: size(variables.mainIds) > 0
      expression: mains(variables.dataCenters).exists(center, center.priority >= 0)
      message: all of ${variables.mainIds} have a negative priority, so none can be the primary
      remedy: give one a priority of 0 or more

    - name: satellite-mode-is-known
      description: The satellite redundancy mode is one that the database has.
      field: spec.databaseConfiguration.regions[*].satellite_redundancy_mode
      oneOf:
        [
          '',
          one_satellite_single,
          one_satellite_double,
          one_satellite_triple,
          two_satellite_safe,
          two_satellite_fast,
        ]

    - name: satellite-mode-has-satellites
      description: A region with a satellite redundancy mode has a satellite.
      field: spec.databaseConfiguration.regions[*].satellite_redundancy_mode
      when: self != ''
      expression: parent.datacenters.exists(center, center.satellite != 0)
      message: ${self} needs a satellite in its region
      remedy: add one, or remove the mode

    - name: data-center-is-listed
      description: With regions, this resource's processes say which data center they are in.
      action: Warn
      field: spec.dataCenter
      when: size(variables.db.regions) > 0 && !variables.customParameters.exists(text, text.startsWith('locality_dcid'))
      expression: variables.dataCenters.exists(center, center.id == self)
      message: ${self} is in none of the regions
      remedy: use one of ${variables.dataCenters.map(center, center.id).distinct()}

    - name: data-hall-is-named
      description: With three data halls, this resource's processes say which one they are in.
      action: Warn
      when: >-
        variables.db.redundancy_mode == 'three_data_hall' &&
        !variables.customParameters.exists(text, text.startsWith('locality_data_hall'))
      required: [spec.dataHall]
      message: is needed by the mode three_data_hall

    - name: shared-database-has-a-prefix
      description: A resource that shares its database keeps its process group ids apart.
      action: Warn
      when: variables.isShared
      required: [spec.processGroupIDPrefix]
      message: is empty, though other resources seem to share this database
      remedy: give each resource its own, so that their ids and locks stay apart
