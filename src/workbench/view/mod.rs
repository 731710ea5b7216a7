//! What each screen of the page is drawn from.

mod form;
mod games;
mod grid;
mod texts;

pub use form::form;
pub use games::games;
pub use grid::grid;
pub use texts::{texts, texts_of_folder};
