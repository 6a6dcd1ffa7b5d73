local function define(name, desc, nargs)
  vim.api.nvim_create_user_command("Awagc" .. name, function(command)
    require("awagc")[name:lower()](command.args ~= "" and command.args or nil)
  end, { desc = desc, nargs = nargs, complete = nargs and "file" })
end

define("Plan", "Show what a sweep of this project would delete, and what blocks it")
define("Sweep", "Plan this project, ask, and sweep it")
define("Undo", "Put back the last undoable sweep, or one item", "?")
define("Pin", "Keep an item through every sweep", "?")
define("Unpin", "Let a pinned item go again", "?")
