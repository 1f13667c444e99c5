---@brief
---
--- Language server for Universal Dev Standards: translations, artifact ids and developer memory.
--- This file stands alone: put it in any `lsp/` folder on 'runtimepath' and call
--- `vim.lsp.enable('uds_lsp')`.

-- The first group that is found wins. The server finds each file's own project inside the folder.
local markers = {
  '.git',
  { '.uds', '.standards', '.uds-source-repo', '.project-context', '.memory', '.adr-dir' },
}

---@type vim.lsp.Config
return {
  cmd = { 'uds-lsp' },
  -- After a save, a change on disk or a commit. The plug-in's lists then refresh themselves.
  capabilities = { experimental = { udsChanged = true } },
  handlers = {
    ['uds/changed'] = function()
      vim.api.nvim_exec_autocmds('User', { pattern = 'UdsChanged', modeline = false })
    end,
  },
  -- stylua: ignore
  filetypes = {
    'markdown', 'mdx', 'yaml', 'jsonl',
    'bash', 'c', 'clojure', 'cpp', 'cs', 'cucumber', 'dart', 'elixir', 'erlang', 'fsharp', 'go', 'haskell',
    'java', 'javascript', 'javascriptreact', 'julia', 'kotlin', 'lua', 'objc', 'objcpp', 'ocaml', 'perl',
    'php', 'proto', 'ps1', 'python', 'r', 'ruby', 'rust', 'scala', 'sh', 'sql', 'svelte', 'swift',
    'terraform', 'typescript', 'typescriptreact', 'vue', 'zig', 'zsh',
    'asciidoc', 'cmake', 'css', 'cuda', 'dockerfile', 'dosbatch', 'elm', 'graphql', 'groovy', 'html', 'just',
    'make', 'nim', 'nix', 'rst', 'scss', 'solidity', 'toml',
  },
  root_dir = function(buffer, start)
    local path = vim.api.nvim_buf_get_name(buffer)
    local is_memory = path:find('[/\\]%.memory[/\\]')
    if path == '' or path:find('^%a[%w+.-]+://') or (vim.bo[buffer].filetype == 'jsonl' and not is_memory) then
      return
    end
    -- With no marker the working folder is the project, as it is for `uds-lsp check`.
    local cwd = vim.fn.getcwd()
    start(vim.fs.root(buffer, markers) or (vim.fs.relpath(cwd, path) and cwd))
  end,
}
