if spec.pause then
  return health("Suspended", spec.pauseReason or "Paused by spec.pause")
end
if (status.errorReason or "") ~= "" then
  return health("Degraded", status.errorMessage or status.errorReason)
end
if status.phase ~= "Running" then
  return health("Progressing", status.phase or "KKP has not started the cluster")
end

-- KKP publishes no generation, so the version shows whether it has caught up with the spec.
local wanted, running = spec.version or "", (status.versions or {}).controlPlane or ""
local function isSame(a, b)
  return a == b or "v" .. a == b or a == "v" .. b
end
if not (isSame(wanted, running) or isSame(wanted .. ".0", running) or isSame(wanted, running .. ".0")) then
  return health("Progressing", "Updating from " .. running .. " to " .. wanted)
end

-- The components that KKP itself wants up. A cluster need not have them all.
local components, down, starting = status.extendedHealth or {}, {}, {}
for _, name in ipairs({
  "apiserver", "etcd", "controller", "scheduler",
  "machineController", "cloudProviderInfrastructure", "userClusterControllerManager",
}) do
  if components[name] == "HealthStatusDown" then
    table.insert(down, name)
  elseif components[name] == "HealthStatusProvisioning" or (name == "apiserver" and not components[name]) then
    table.insert(starting, name)
  end
end
if #down > 0 then
  return health("Degraded", "Down: " .. table.concat(down, ", "))
end
if #starting > 0 then
  return health("Progressing", "Starting: " .. table.concat(starting, ", "))
end
return health("Healthy", "The control plane is up")
