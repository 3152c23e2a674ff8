//! The loop that takes an editor's messages.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::document::Document;
use super::protocol::Params;
use super::{actions, diagnostics, insight};

/// The editor sends the whole text on each change.
const FULL_TEXT: u8 = 1;

struct Buffer {
    text: String,
    version: Option<i64>,
    /// `None` from a change until there is time for it.
    document: Option<Document>,
}

struct Server {
    connection: Connection,
    buffers: BTreeMap<String, Buffer>,
}

/// On standard input and output, until the editor says to end.
pub(crate) fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    connection.initialize_finish(
        id,
        json!({
            "serverInfo": {"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "textDocumentSync": {"openClose": true, "change": FULL_TEXT, "save": true},
                "hoverProvider": true,
                "definitionProvider": true,
                "inlayHintProvider": true,
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            },
        }),
    )?;
    let was_shut_down = Server { connection, buffers: BTreeMap::new() }.run()?;
    threads.join()?;
    ensure!(was_shut_down, "the editor left without a shutdown");
    Ok(())
}

impl Server {
    fn run(mut self) -> Result<bool> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => {
                    return Ok(true);
                }
                Message::Request(request) => self.answer(request)?,
                Message::Notification(notification) => self.heed(notification)?,
                Message::Response(_) => {}
            }
            // Of a burst of keystrokes, only the last is analysed.
            if self.connection.receiver.is_empty() {
                self.refresh()?;
            }
        }
        Ok(false)
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match (&*method, serde_json::from_value::<Params>(params)) {
            // It may be an included file, or the settings.
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => {
                self.buffers.values_mut().for_each(|it| it.document = None);
            }
            (
                "textDocument/didOpen" | "textDocument/didChange",
                Ok(Params { text_document: item, mut content_changes, .. }),
            ) => {
                if let Some(text) = content_changes.pop().map_or(item.text, |it| it.text) {
                    self.buffers
                        .insert(item.uri, Buffer { text, version: item.version, document: None });
                }
            }
            ("textDocument/didClose", Ok(Params { text_document: item, .. })) => {
                self.buffers.remove(&item.uri);
                publish(&self.connection, &item.uri, None, &[])?;
            }
            _ => {}
        }
        Ok(())
    }

    fn refresh(&mut self) -> Result<()> {
        for (uri, buffer) in self.buffers.iter_mut().filter(|(_, it)| it.document.is_none()) {
            let document = buffer.document.insert(Document::new(uri, buffer.text.clone()));
            publish(&self.connection, uri, buffer.version, &diagnostics::all(document))?;
        }
        Ok(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Result<()> {
        let handler: Option<fn(&Document, &Params) -> Value> = match &*method {
            "textDocument/hover" => {
                Some(|document, at| insight::hover(document, at.position).into())
            }
            "textDocument/definition" => {
                Some(|document, at| insight::causes(document, at.position))
            }
            "textDocument/inlayHint" => Some(|document, at| insight::hints(document, at.range)),
            "textDocument/codeAction" => Some(|document, at| actions::all(document, at.range)),
            _ => None,
        };
        let response = match (handler, serde_json::from_value::<Params>(params)) {
            (None, _) => Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("`{method}` is not served"),
            ),
            (_, Err(error)) => {
                Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string())
            }
            (Some(handler), Ok(params)) => {
                self.refresh()?;
                let document =
                    self.buffers.get(&params.text_document.uri).and_then(|it| it.document.as_ref());
                Response::new_ok(id, document.map(|it| handler(it, &params)))
            }
        };
        Ok(self.connection.sender.send(response.into())?)
    }
}

fn publish(
    connection: &Connection,
    uri: &str,
    version: Option<i64>,
    diagnostics: &[Value],
) -> Result<()> {
    let mut params = json!({"uri": uri, "diagnostics": diagnostics});
    version.into_iter().for_each(|version| params["version"] = version.into());
    Ok(connection
        .sender
        .send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?)
}
