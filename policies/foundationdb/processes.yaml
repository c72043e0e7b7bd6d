apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: foundationdb-processes }
spec:
  description: Each class's parameters and pod template, and how the processes are reached.
  extends: foundationdb
  functions:
    - name: nameIn
      args: [parameter]
      expression: parameter.split('=')[0].trim()
    # Messages quote no more than this, since a value can be a password, and may follow another sign than "=".
    - name: firstWord
      args: [parameter]
      expression: parameter.find(r'[\w-]+')
  variables:
    - name: monitorSettings
      expression: >-
        ['datadir', 'cluster-file', 'delete-envvars', 'kill-on-configuration-change', 'disable-lifecycle-logging',
         'restart-delay', 'initial-restart-delay', 'restart-backoff', 'restart-delay-reset-interval', 'user', 'group']

  validations:
    - name: class-is-known
      description: Warns of settings for a class that does not exist.
      action: Warn
      field: spec.processes.*
      expression: key == 'general' || key in variables.classes
      message: ${key} is no process class, so these settings reach no pod
      remedy: use general, or a class such as storage, log or stateless

    - name: parameter-has-a-value
      description: A parameter is written as name=value. Anything else crashes the operator.
      field: spec.processes.*.customParameters[*]
      expression: self.contains('=')
      message: ${firstWord(self)} has no value
      remedy: write it as name=value

    - name: parameter-is-given-once
      description: A class sets a parameter once.
      field: spec.processes.*.customParameters[*]
      unique: nameIn(self)
      message: ${firstWord(self)} is set twice
      remedy: keep one

    - name: parameter-is-not-reserved
      description: No parameter replaces one that the operator or its monitor sets.
      field: spec.processes.*.customParameters[*]
      expression: '!(nameIn(self) in variables.monitorSettings)'
      message: ${firstWord(self)} is the operator's to set
      remedy: remove it

    - name: parameter-is-not-reserved-in-disguise
      description: Warns of a reserved parameter spelt with underscores.
      action: Warn
      field: spec.processes.*.customParameters[*]
      when: nameIn(self).contains('_')
      expression: "!(nameIn(self).replace('_', '-') in variables.monitorSettings)"
      message: ${firstWord(self)} is another spelling of a setting that is the operator's
      remedy: remove it

    - name: parameter-value-is-whole
      description: Warns of a value that the operator cuts at its second `=`.
      action: Warn
      field: spec.processes.*.customParameters[*]
      expression: size(self.split('=')) <= 2
      message: the value of ${firstWord(self)} will be cut at its "="
      remedy: pass it through an environment variable

    - name: image-has-no-tag
      description: The operator's own containers leave the tag to the operator.
      field: spec.processes.*.podTemplate.spec.containers[*].image
      when: parent.name in ['foundationdb', 'foundationdb-kubernetes-sidecar']
      expression: &untagged "!self.contains(':')"
      message: &tagged ${self} has a tag, a digest or a port, which the operator refuses
      remedy: &useImageConfigs give it in imageConfigs, under spec.mainContainer or spec.sidecarContainer

    - name: init-image-has-no-tag
      description: With split images, the init container leaves the tag to the operator too.
      field: spec.processes.*.podTemplate.spec.initContainers[*].image
      when: parent.name == 'foundationdb-kubernetes-init' && object.spec.imageType == 'split'
      expression: *untagged
      message: *tagged
      remedy: *useImageConfigs

    - name: ip-family-is-known
      description: The pods' IP family is 4, 6, or 0 for either.
      field: spec.routing.podIPFamily
      oneOf: [0, 4, 6]

    - name: interaction-mode-is-known
      description: The operator talks to the database in a way that it has.
      field: spec.automationOptions.databaseInteractionMode
      oneOf: [fdbcli, managementapi]

    - name: seed-is-a-connection-string
      description: A new resource's seed is a connection string.
      field: spec.seedConnectionString
      when: variables.isSeeded && variables.isFresh
      pattern: (?m)^\s*[A-Za-z0-9_]+:[A-Za-z0-9]+@\S+
      remedy: write it like name:id@192.0.2.1:4501

    - name: database-name-is-valid
      description: A new database's name fits in a connection string.
      field: spec.partialConnectionString.databaseName
      when: variables.startsDatabase
      pattern: ^[A-Za-z0-9_]*$
      remedy: use only letters, digits and _

    - name: generation-id-is-valid
      description: A new database's generation id fits in a connection string.
      field: spec.partialConnectionString.generationID
      when: variables.startsDatabase
      pattern: ^[A-Za-z0-9]*$
      remedy: use only letters and digits
