//! Ctrl-C ends the process, once no file is half written.

use crate::report::lock_writing;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub fn handle_ctrl_c() {
    // Without a handler Ctrl-C still stops us, and at worst leaves a draft beside the whole old file.
    _ = ctrlc::set_handler(|| {
        let _no_drafts = lock_writing();
        // A shell leaves its loop or script only if the signal itself ended the command.
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
        std::process::exit(INTERRUPTED);
    });
}
