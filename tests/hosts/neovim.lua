-- Edits the file that test_editor.py has made, and prints what the server said at each stage.
dofile("editors/neovim.lua")
local said = {}

local function settled(change)
  local is_published = false
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    callback = function(event)
      is_published = event.buf == vim.api.nvim_get_current_buf()
      return is_published
    end,
  })
  change()
  assert(vim.wait(30000, function() return is_published end), "no diagnostics came")
  local all = vim.diagnostic.get(0)
  table.sort(all, function(a, b) return a.lnum < b.lnum end)
  return vim.tbl_map(function(it)
    local text = vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
    local related = vim.tbl_get(it.user_data.lsp, "relatedInformation", 1, "location")
    local cause = related and vim.fs.basename(related.uri) .. ":" .. related.range.start.line + 1
    return { it.lnum + 1, it.code or "", text, cause or "" }
  end, all)
end

local function ask(method, line)
  local position = { line = line - 1, character = 0 }
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(),
    position = position,
    range = { start = position, ["end"] = position },
  }
  return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 30000))).result
end

local function fix(line, title)
  local action = vim.iter(ask("codeAction", line)):find(function(it) return vim.startswith(it.title, title) end)
  return settled(function() vim.lsp.util.apply_workspace_edit(action.edit, "utf-16") end)
end

said.opened = settled(function() vim.cmd.edit(vim.fn.fnameescape(arg[1])) end)
said.hover = ask("hover", 4).contents.value
said.hint = ask("inlayHint", 4)[1].label
said.cause = ask("definition", 5)[1].range.start.line + 1
said.half_typed = settled(function() vim.api.nvim_buf_set_lines(0, 0, 0, true, { "v_add_f32 v9, " }) end)
fix(6, "Correct")
fix(8, "Insert")
said.fixed = fix(11, "Allow")
said.text = vim.api.nvim_buf_get_lines(0, 0, -1, true)

settled(function() vim.cmd.edit(vim.fn.fnameescape(arg[2])) end)
fix(3, "Relax")
fix(5, "Remove")
said.relaxed = vim.api.nvim_buf_get_lines(0, 2, 5, true)
io.write(vim.json.encode(said))
