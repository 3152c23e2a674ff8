const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("waitscope").get("path");
  client = new LanguageClient("waitscope", { command, args: ["lsp"] }, {
    // Another extension may have claimed the ending for its own language.
    documentSelector: [{ language: "amdgcn" }, { scheme: "file", pattern: "**/*.{s,amdgcn}" }],
    synchronize: { fileEvents: workspace.createFileSystemWatcher("**/{waitscope.toml,*.inc}") },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
