if annotations["deployment.arangodb.com/maintenance"] == "true" then
  return health("Suspended", "Paused by deployment.arangodb.com/maintenance")
end
if status.phase == "Failed" then
  return health("Degraded", status.reason or "The operator has marked the deployment as failed")
end

-- The operator publishes no generation, but it does keep the spec that it has accepted.
local accepted = status["accepted-spec"] or spec
local function differs(wanted, current)
  return wanted ~= nil and wanted ~= 0 and wanted ~= "" and wanted ~= current
end
local isStale = differs(spec.image, accepted.image)
local failed, down = {}, {}
for _, group in ipairs({ "agents", "single", "dbservers", "coordinators", "gateways" }) do
  local members = (status.members or {})[group] or {}
  isStale = isStale or (#members > 0 and differs((spec[group] or {}).count, (accepted[group] or {}).count))
  for _, member in ipairs(members) do
    if member.phase == "Failed" or member.phase == "CreationFailed" or is("UpgradeFailed", "True", member) then
      table.insert(failed, member.id)
    elseif member.phase == "Created" and member.initialized ~= false and is("Ready", "False", member) then
      table.insert(down, member.id)
    end
  end
end

if isStale or is("SpecAccepted", "False") then
  return health("Progressing", "The operator has not accepted this spec yet")
end
if #failed > 0 then
  return health("Degraded", "Failed: " .. table.concat(failed, ", "))
end
-- A rolling restart takes one member down at a time.
local isChanging = is("UpgradeInProgress", "True") or is("UpdateInProgress", "True") or is("SpecPropagated", "False")
if #down > (isChanging and 1 or 0) then
  return health("Degraded", "Not ready: " .. table.concat(down, ", "))
end
if isChanging or not is("UpToDate", "True") then
  return health("Progressing", "The operator is carrying out the spec")
end
if not is("Ready", "True") then
  return health("Degraded", "Not every member is ready")
end
return health("Healthy", "Every member is ready and up to date")
