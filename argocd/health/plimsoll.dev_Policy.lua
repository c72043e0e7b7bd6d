if (status.observedGeneration or -1) < (obj.metadata.generation or 0) then
  return health("Progressing", "Waiting for Plimsoll to compile this generation")
end
local invalid = is("Ready", "False")
if invalid then
  return health("Degraded", invalid.message)
end
if is("Ready", "True") then
  return health("Healthy", "Compiled")
end
return health("Progressing", "Waiting for Plimsoll to compile this generation")
