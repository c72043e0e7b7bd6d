# A patch for argocd-cm. Without it an Application has no health, and no wave waits for the one before.
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.argoproj.io_Application: |
    local health = obj.status and obj.status.health or {}
    return { status = health.status or "Progressing", message = health.message or "" }
