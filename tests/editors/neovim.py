"""Headless Neovim, driven by its default keys over a socket."""

import json

from tests.editors.driver import SHIPPED, Driver, installed

# The set-up from docs/editors.md. The rest stands in for the prompts, which need a screen.
_INIT = """
vim.opt.runtimepath:append(%s)
vim.lsp.enable('uds_lsp')

vim.o.completeopt = 'menuone,noinsert'
said = {}
vim.notify = function(message) table.insert(said, message) end
vim.ui.input = function(_, answer) answer(vim.g.answer) end
vim.ui.select = function(items, options, choose)
  for _, item in ipairs(items) do
    table.insert(said, options.format_item(item))
    if said[#said]:find(vim.g.answer, 1, true) then
      vim.g.answer = nil
      return choose(item)
    end
  end
end
"""


def _lua(text):
    return json.dumps(str(text), ensure_ascii=False)


class Neovim(Driver):
    def start(self, runtime=SHIPPED / "neovim"):
        self._nvim, self._socket = installed("bin/nvim"), self.home / "socket"
        (self.home / "init.lua").write_text(_INIT % _lua(runtime))
        self.spawn(self._nvim, "--headless", "-n", "-u", self.home / "init.lua", "--listen", self._socket)
        self.until(self._socket.exists)
        self.until(lambda: self.value("vim.v.vim_did_enter"))
        return self

    def _remote(self, *arguments):
        return self.run(self._nvim, "--clean", "--headless", "--server", self._socket, *arguments)

    def value(self, expression):
        code = f"vim.json.encode({{ {expression} }})".replace("'", "''")
        return next(iter(json.loads(self._remote("--remote-expr", f"luaeval('{code}')"))), None)

    def keys(self, keys):
        self._remote("--remote-send", keys)

    def command(self, line):
        self.value(f"vim.cmd({_lua(line)})")

    def quickfix(self):
        items = "vim.tbl_map(function(i) return {vim.fn.bufname(i.bufnr), i.lnum, i.col, i.text} end, %s)"
        found = self.value(items % "vim.fn.getqflist()") or []
        root = f"{self.tree.root}/"
        return [(name.removeprefix(root) if line else "", line, *rest) for name, line, *rest in found]

    def diagnostics(self):
        """Return the message of each diagnostic, and the text that it underlines."""
        text = "vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]"
        return self.value(f"vim.tbl_map(function(d) return {{d.message, {text}}} end, vim.diagnostic.get(0))")

    def view(self):
        return "\n".join([*self.value("said"), *self.value("vim.fn.getline(1, '$')")])

    def jump(self, name, line, lead):
        self.command(f"cclose | edit {name} | call cursor({line}, {len(lead.encode()) + 1})")
        self.until(lambda: self.value("#vim.lsp.get_clients({ bufnr = 0, name = 'uds_lsp' })"))

    def arrive(self, name):
        self.until(lambda: self.value("vim.api.nvim_buf_get_name(0)").endswith(name))

    shows_new_file = arrive

    def shows_diagnostic(self, message):
        return any(message in found for found, _ in self.diagnostics())

    def next_diagnostic(self):
        self.keys("]d")

    def act(self, title):
        self.command(f"let g:answer = {_lua(title)}")
        self.keys("gra")
        self.until(lambda: self.value("vim.g.answer == nil"))

    def insert(self, text):
        self.keys(f"i{text}<Esc>")

    def complete(self, typed, label):
        self.keys(f"i{typed}<C-x><C-o>")
        self.until(lambda: label in str(self.value("vim.fn.complete_info({ 'items' })")))
        self.keys("<C-y><Esc>")

    def definition(self, name):
        self.keys("<C-]>")
        self.arrive(name)

    def references(self, *names):
        self.keys("grr")
        self.until(lambda: {name for name, *_ in self.quickfix()} == set(names))

    def rename(self, name):
        self.command(f"let g:answer = {_lua(name)}")
        self.keys("grn")

    def save(self):
        self.command("wall ++p")

    def fix_all(self):
        self.command("UdsFixAll")
