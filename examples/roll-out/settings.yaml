policies:
  # Try a pack on an existing fleet: warn of everything, and change nothing.
  vertica:
    action: Warn
    mutate: false
  kubermatic:
    params: { etcdLauncher: false }
    rules:
      kubernetes-moves-one-minor: Deny
      etcd-size-is-usable: 'off'
