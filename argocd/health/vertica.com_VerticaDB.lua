if TRUE[annotations["vertica.com/pause"] or ""] then
  return health("Suspended", "Paused by vertica.com/pause")
end

local stopped = {}
for _, sandbox in ipairs(spec.sandboxes or {}) do
  for _, subcluster in ipairs(sandbox.subclusters or {}) do
    stopped[subcluster.name] = sandbox.shutdown or false
  end
end
local wanted, resting = 0, 0
for _, subcluster in ipairs(spec.subclusters or {}) do
  local size, isStopped = subcluster.size or 3, stopped[subcluster.name]
  if isStopped == nil then
    isStopped = spec.shutdown
  end
  wanted = wanted + size
  resting = resting + ((isStopped or subcluster.shutdown) and size or 0)
end
local up, added = status.upNodeCount or 0, status.addedToDBCount or 0
local counted = up .. " of " .. (wanted - resting) .. " nodes are up"

if not is("DBInitialized", "True") and (spec.initPolicy ~= "ScheduleOnly" or added == 0) then
  return health("Progressing", "The database is not initialized yet")
end
if is("UpgradeInProgress", "True") or is("ImageChangeInProgress", "True") then
  return health("Progressing", "Upgrading; " .. counted)
end
if is("VerticaRestartNeeded", "True") then
  return health("Progressing", "Restarting; " .. counted)
end
-- The operator publishes no generation, so its counts show whether it has caught up with the spec.
if added > wanted or up > wanted - resting then
  return health("Progressing", "Nodes are being removed or shut down")
end
if up < added - resting then
  return health("Degraded", counted)
end
if added < wanted then
  return health("Progressing", counted)
end
if up == 0 then
  return health("Suspended", "Shut down")
end
return health("Healthy", counted)
