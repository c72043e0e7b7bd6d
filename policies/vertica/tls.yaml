apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: vertica-tls }
spec:
  description: The three TLS blocks.
  extends: vertica
  variables:
    - name: onByDefault
      expression: request.operation == 'CREATE' && !flag(object, 'default-tls-enabled-is-false', false)
    - name: active
      expression: >-
        ['httpsNMATLS', 'clientServerTLS', 'interNodeTLS']
          .filter(block, block in object.spec && object.spec[block].?enabled.orValue(variables.onByDefault))

  validations:
    - name: tls-mode-is-known
      description: The mode is one that Vertica has, in any case.
      field: spec.${variables.active}.mode
      expression: self.lowerAscii() in ['', 'disable', 'enable', 'try_verify', 'verify_ca', 'verify_full']
      message: ${self} is not allowed
      remedy: use DISABLE, ENABLE, TRY_VERIFY, VERIFY_CA or VERIFY_FULL

    - name: inter-node-mode-is-supported
      description: Between nodes, the mode is neither TRY_VERIFY nor VERIFY_FULL.
      field: spec.interNodeTLS.mode
      when: "'interNodeTLS' in variables.active"
      expression: "!(self.lowerAscii() in ['try_verify', 'verify_full'])"
      message: ${self} does not work between nodes
      remedy: use VERIFY_CA

    - name: tls-needs-vclusterops
      description: Managed TLS does not go with admintools.
      field: metadata.annotations[vertica.com/vcluster-ops]
      when: size(variables.active) > 0
      expression: variables.usesVclusterOps
      message: admintools cannot manage ${variables.active}
      remedy: set it to "true"

    - name: revive-brings-its-certificates
      description: A revived database names the Secrets of its HTTPS and client certificates.
      when: object.spec.initPolicy == 'Revive' && key != 'interNodeTLS'
      required: ['spec.${variables.active}.secret']
      message: is required to revive a database with TLS

    - name: tls-stays-on
      description: A TLS block that is enabled is not removed or switched off.
      field: spec.{httpsNMATLS,clientServerTLS,interNodeTLS}
      when: oldSelf.enabled
      expression: key in parent && self.?enabled.orValue(true)
      message: cannot be switched off or removed once it is enabled
      remedy: restore it
