//! The interface, without a terminal: [`Event`]s go into an [`App`], which draws into a buffer.
//!
//! The app is a stack of screens. The `debugger` is one, and `screens` has the others. All are made
//! of the same `widgets`, and reach the world only through the workspace's host.

mod app;
mod debugger;
mod event;
pub(crate) mod picture;
mod screen;
mod screens;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

pub(crate) use self::app::{App, Opening};
pub(crate) use self::event::{Code, Event, Key, Modifier, Mouse, MouseAction};
pub(crate) use self::screen::Request;
pub(crate) use self::theme::{Look, Theme};
pub(crate) use self::widgets::FASTEST;
