-- Runs a health script as Argo CD does by default: with the base, package and table libraries and a reduced os.
-- Standard input is a Lua chunk that returns the script and the object.
assert(_VERSION == "Lua 5.1", _VERSION)
local script, obj = assert(loadstring(io.read("*a")))()

local sandbox = { obj = obj, table = table, package = {}, os = { time = os.time, date = os.date } }
for _, name in ipairs({ "assert", "error", "ipairs", "next", "pairs", "pcall", "select", "tonumber", "tostring", "type", "unpack" }) do
  sandbox[name] = _G[name]
end
-- Without the string library, a string has no methods either.
debug.setmetatable("", nil)
setmetatable(sandbox, { __index = function(_, name) error("there is no global " .. name, 2) end })

local result = setfenv(assert(loadstring(script)), sandbox)()
assert(type(result.message or "") == "string", "the message is not text")
io.write(result.status, "\n", result.message or "")
