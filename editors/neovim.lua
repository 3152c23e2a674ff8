-- For init.lua, in Neovim 0.11 or later.
vim.filetype.add({ extension = { amdgcn = "asm" } })
vim.lsp.config("waitscope", {
  cmd = { "waitscope", "lsp" },
  filetypes = { "asm" },
  root_markers = { "waitscope.toml", ".git" },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("waitscope")
