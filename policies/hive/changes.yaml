apiVersion: plimsoll.dev/v1
kind: Policy
metadata: { name: hive-changes }
spec:
  description: What a deployment cannot change.
  extends: hive
  operations: [UPDATE]
  variables:
    - name: hasMetadata
      expression: object.spec.installed && has(object.spec.clusterMetadata)
    - name: metadataIsFinal
      expression: variables.hasMetadata && oldVariables.hasMetadata
    - name: swapsPlatform
      expression: size(oldVariables.platforms) == 1 && variables.platforms != oldVariables.platforms

  validations:
    - name: installation-is-fixed
      description: The cluster's name, domain, secrets and way of installing cannot change.
      immutable:
        - spec.{clusterName,baseDomain,manageDNS}
        - spec.{provisioning,clusterInstallRef}
        - spec.{pullSecretRef,boundServiceAccountSigningKeySecretRef}

    - name: platform-is-fixed
      description: The platform's settings cannot change, but for three.
      when: '!variables.swapsPlatform'
      immutable: [spec.platform]
      except:
        - spec.platform.agentBareMetal.agentSelector
        - spec.platform.aws.privateLink.additionalAllowedPrincipals
        - spec.platform.gcp.discardLocalSsdOnHibernate
        - spec.platform.vsphere

    - name: vsphere-is-fixed
      description: vSphere's settings change only in the write that first sets `infrastructure`.
      when: '!variables.swapsPlatform && !variables.convertsVSphere'
      immutable: [spec.platform.vsphere]

    - name: platform-is-not-swapped
      description: A deployment stays on its one platform, even one that has no settings.
      field: spec.platform
      expression: '!variables.swapsPlatform'
      message: cannot go from ${oldVariables.platforms} to ${variables.platforms}
      remedy: create a new deployment

    - name: stays-installed
      description: An installed cluster stays installed.
      setOnce: [spec.installed]

    - name: installed-cluster-has-metadata
      description: A cluster becomes installed together with its metadata.
      when: object.spec.installed
      required: [spec.clusterMetadata]
      message: is required once spec.installed is true

    - name: metadata-is-fixed
      description: An installed cluster's metadata cannot change, but for what Hive fills in later.
      when: variables.metadataIsFinal
      immutable: [spec.clusterMetadata]
      except: &filledInLater
        - spec.clusterMetadata.metadataJSONSecretRef.name
        - spec.clusterMetadata.platform.aws.hostedZoneRole
        - spec.clusterMetadata.platform.azure.resourceGroupName
        - spec.clusterMetadata.platform.gcp.networkProjectID

    - name: metadata-is-kept
      description: What Hive fills into the metadata may change, but not go.
      field: *filledInLater
      when: variables.metadataIsFinal
      expression: self != '' || oldSelf == ''
      message: cannot be removed
      remedy: restore ${oldSelf}

    - name: pool-membership-is-fixed
      description: A cluster cannot join or leave a pool.
      field: spec.clusterPoolRef
      expression: has(parent.clusterPoolRef) == has(oldParent.clusterPoolRef)
      message: cannot be added or removed
      remedy: restore it as it was

    - name: pool-is-fixed
      description: A cluster stays in its pool.
      when: has(oldObject.spec.clusterPoolRef)
      immutable: ['spec.clusterPoolRef?.{namespace,poolName,clusterDeploymentCustomization}']

    - name: claim-is-fixed
      description: A claimed cluster stays with its claim.
      setOnce: [spec.clusterPoolRef?.claimName]
