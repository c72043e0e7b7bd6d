local power = status.powerState or ""

if TRUE[annotations["hive.openshift.io/reconcile-pause"] or ""] then
  return health("Suspended", "Paused by hive.openshift.io/reconcile-pause")
end
if not spec.installed then
  -- Hive tries again after a failed attempt, until it sets ProvisionStopped.
  local fault = is("ProvisionStopped", "True") or is("AuthenticationFailure", "True") or is("InstallLaunchError", "True")
  if fault then
    return health("Degraded", fault.message or fault.type)
  end
  local delay = is("RequirementsMet", "False") or is("ProvisionFailed", "True") or {}
  return health("Progressing", delay.message or "Not installed yet")
end
if power == "FailedToStop" or power == "FailedToStartMachines" then
  return health("Degraded", power)
end
-- Hive publishes no generation, so the power state shows whether it has caught up with the spec.
if spec.powerState == "Hibernating" then
  return health(power == "Hibernating" and "Suspended" or "Progressing", "Hibernating")
end
if power ~= "" and power ~= "Running" and power ~= "Unknown" then
  return health("Progressing", "Resuming: " .. power)
end
local unreachable = is("Unreachable", "True")
if unreachable then
  return health("Degraded", unreachable.message or "Unreachable")
end
if is("Unreachable", "False") or is("Ready", "True") then
  return health("Healthy", "Installed and reachable")
end
return health("Progressing", "Hive has not probed the cluster yet")
