//! Handing what is on the screen to someone else: as a picture, a page or a link.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use ratatui::buffer::Buffer;

use super::frame;
use super::modes::Mode;
use super::state::State;
use crate::ui::picture::{self, Export};
use crate::ui::theme::Look;
use crate::ui::widgets::Canvas;
use crate::workspace::parcel;

/// Longer ones do not survive mail and chat.
const LONGEST_LINK: usize = 16_000;

pub(super) fn to_file(
    state: &mut State,
    modes: &mut [Box<dyn Mode>],
    look: Look,
    path: &Path,
) -> Result<()> {
    let written = match Export::to(path)? {
        Export::Picture => {
            let (mut buffer, look) = (Buffer::empty(state.screen), look.without_terminal());
            Canvas::paint(&mut buffer, look, |canvas| frame::draw(canvas, state, modes));
            state.host.save(path, picture::svg(&buffer, look.theme).as_bytes()).map_err(Into::into)
        }
        Export::Page => state.host.save_page(path, &packed(state, modes)?),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

pub(super) fn link(state: &State, modes: &[Box<dyn Mode>]) -> Result<()> {
    let address = state
        .host
        .address()
        .context("only the page in a browser has links; :export FILE.html writes one")?;
    let word = packed(state, modes)?;
    ensure!(
        word.len() <= LONGEST_LINK,
        "this is too long for a link; :export FILE.html writes a page"
    );
    Ok(state.host.copy(&format!("{address}#{word}"))?)
}

fn packed(state: &State, modes: &[Box<dyn Mode>]) -> Result<String> {
    let own = modes.iter().find_map(|mode| mode.launch());
    parcel::pack(
        &own.map_or_else(|| parcel::launch_of(&state.session.snapshot, state.session.cursor), Ok)?,
    )
}
