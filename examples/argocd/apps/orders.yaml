# Last the database, so that its very first write is guarded. Nothing here prunes it.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: orders
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: '0'
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/plimsoll.git
    targetRevision: main
    path: examples/foundationdb
  destination: { server: https://kubernetes.default.svc, namespace: data }
  syncPolicy:
    automated: { selfHeal: true }
    # A scale-down is refused until the processes are excluded, and then goes through on a retry.
    retry:
      limit: 20
      backoff: { duration: 30s, factor: 2, maxDuration: 10m }
