-- Argo CD gives the object as `obj`, and no string or math library.
local spec, status = obj.spec or {}, obj.status or {}
local annotations = obj.metadata.annotations or {}
local TRUE = { ["1"] = true, t = true, T = true, ["true"] = true, True = true, TRUE = true }

local function health(state, message)
  return { status = state, message = message }
end

-- The condition of this type, if it has this status.
local function is(kind, value, owner)
  for _, condition in ipairs((owner or status).conditions or {}) do
    if condition.type == kind and condition.status == value then
      return condition
    end
  end
  return nil
end
