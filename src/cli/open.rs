//! `simulate open`

use std::path::PathBuf;
use std::{env, fs};

use super::command::Status;
use super::{console, interrupt};
use crate::source::{Diagnostic, Result, reason};
use crate::workbench::Server;

/// Open the workbench: change a cell in your browser, and watch the odds move
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  simulate open\n  simulate open my_game")]
pub struct OpenCommand {
    /// The folder of your game. A new one is made if need be
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The port to listen on, on this computer only [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
}

impl OpenCommand {
    pub fn execute(&self) -> Result<Status> {
        interrupt::handle_ctrl_c();
        let server = Server::listen(self.port.unwrap_or(0))?;
        self.enter_folder()?;
        let address = server.address();
        console::print(&format!("{address}\n"))?;
        console::note(
            "The workbench is at that address. Ctrl-C stops it, and drops any edits that are not saved.",
        );
        if !self.no_browser && open::that_detached(&address).is_err() {
            console::note("No browser could be started, so paste the address into one.");
        }
        server.serve().map(|()| Status::Success)
    }

    fn enter_folder(&self) -> Result<()> {
        let folder = self.folder.display();
        if self.folder.is_file() {
            let error = Diagnostic::new(format!("`{folder}` is a file, not a folder"));
            return Err(error.hint("open the folder that it is in"));
        }
        if !self.folder.exists() {
            console::note(&format!(
                "There is no folder `{folder}` yet, so it is made."
            ));
        }
        fs::create_dir_all(&self.folder)
            .and_then(|()| env::set_current_dir(&self.folder))
            .map_err(|error| Diagnostic::new(format!("cannot open `{folder}`: {}", reason(&error))))
    }
}
