//! The workbench: a page on the designer's own computer, for the current folder.
//!
//! The server holds the state, which is the designer's files and a [`history`] of edits that are not saved yet. Studies
//! read those edits through [`Files::with_unsaved`](crate::source::Files::with_unsaved), so every figure on the page is
//! one that the command line gives after Save. The scripts in `page/` only draw, and send [`call`]s.

mod call;
mod changes;
mod drafts;
mod edit;
mod evaluation;
mod folder;
mod gate;
mod history;
mod job;
mod live;
mod message;
mod question;
mod server;
mod shown;
mod signal;
mod state;
mod view;

pub use server::Server;
