-- One connection to the daemon. It comes back by itself after the daemon restarts, but starts a daemon only for
-- a request, so that `awagc-client stop` stays stopped.
local uv = vim.uv or vim.loop

local RETRY_MS = 1000

local Connection = {}
Connection.__index = Connection

--- handlers: opened(), closed() and event(params). All callbacks run on the main loop.
function Connection.new(client, handlers)
  return setmetatable({ client = client, handlers = handlers, pending = {}, last_id = 0 }, Connection)
end

function Connection:receive(line)
  local message = vim.json.decode(line, { luanil = { object = true } })
  local answered = self.pending[message.id]
  if answered then
    self.pending[message.id] = nil
    answered(message.error and message.error.message, message.result)
  elseif message.method == "event" then
    self.handlers.event(message.params)
  end
end

function Connection:lost()
  local pending = self.pending
  self.pipe, self.pending = nil, {}
  for _, answered in pairs(pending) do
    answered("lost the daemon")
  end
  self.handlers.closed()
  self:retry()
end

function Connection:retry()
  if self.retrying then
    return
  end
  self.retrying = true
  vim.defer_fn(function()
    self.retrying = false
    self:open(function() end)
  end, RETRY_MS)
end

function Connection:read(pipe)
  local rest = ""
  pipe:read_start(vim.schedule_wrap(function(_, chunk)
    if not chunk then
      pipe:close()
      return self:lost()
    end
    local lines = vim.split(rest .. chunk, "\n", { plain = true })
    rest = table.remove(lines)
    for _, line in ipairs(lines) do
      self:receive(line)
    end
  end))
end

--- Calls done(problem).
function Connection:open(done)
  local pipe = uv.new_pipe(false)
  pipe:connect(self.socket, vim.schedule_wrap(function(problem)
    if problem or self.pipe then
      pipe:close()
    else
      self.pipe = pipe
      self:read(pipe)
      self.handlers.opened()
    end
    if not self.pipe then
      self:retry()
    end
    done(not self.pipe and problem or nil)
  end))
end

--- Starts the daemon if need be, and calls done(problem).
function Connection:start(done)
  if self.pipe then
    return done()
  end
  if vim.fn.executable(self.client) == 0 then
    return done(self.client .. " is not on the PATH")
  end
  local said = {}
  local function keep(_, lines, stream)
    said[stream] = lines[1]
  end
  vim.fn.jobstart({ self.client, "start" }, {
    stdout_buffered = true,
    stderr_buffered = true,
    on_stdout = keep,
    on_stderr = keep,
    on_exit = function(_, code)
      if code ~= 0 then
        return done(said.stderr)
      end
      self.socket = said.stdout
      self:open(done)
    end,
  })
end

--- Calls answered(problem, result).
function Connection:call(method, params, answered)
  self:start(function(problem)
    if problem then
      return answered(problem)
    end
    self.last_id = self.last_id + 1
    self.pending[self.last_id] = answered
    self.pipe:write(vim.json.encode({ jsonrpc = "2.0", id = self.last_id, method = method, params = params }) .. "\n")
  end)
end

return Connection
