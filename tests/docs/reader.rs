//! Follows a page from top to bottom in an empty folder. What follows a block's opening fence says what to do:
//!
//! | Fence | Meaning |
//! |---|---|
//! | `console`, `console exit=1` | Run each `$` line, and expect that status, or else 0. The lines below a command have to be in its output, in order. Spacing is ignored, and so is a leading `...` |
//! | `diff file=NAME` | Make this edit, which has to fit in exactly one place |
//! | `LANGUAGE file=NAME` | Save the block as that file |
//! | `LANGUAGE append=NAME` | Add the block to the end of that file |
//! | `sh` | Only for reading, since it needs a real shell |

use std::path::PathBuf;

use crate::harness::{Desk, Ran};
use crate::page::{Block, Page};

pub struct Reader {
    pub desk: Desk,
    /// Where `cd` has led.
    folder: PathBuf,
    /// A block that changed a file after the last command.
    untried: Option<String>,
}

impl Reader {
    pub fn follow(name: &str) -> Self {
        let mut reader = Self {
            desk: Desk::new(),
            folder: PathBuf::new(),
            untried: None,
        };
        let blocks = Page::of_manual(name).blocks;
        assert!(
            blocks.iter().any(|block| block.info.starts_with("console")),
            "{name} has no command"
        );
        blocks.iter().for_each(|block| reader.obey(block));
        assert_eq!(reader.untried, None, "no command tries this block");
        reader
    }

    fn obey(&mut self, block: &Block) {
        let (language, option) = block.info.split_once(' ').unwrap_or((&block.info, ""));
        let text = block.lines.join("\n") + "\n";
        match (language, option.split_once('=')) {
            ("sh", None) => return,
            ("console", None) => return self.converse(block, 0),
            ("console", Some(("exit", status))) => {
                return self.converse(block, status.parse().unwrap());
            }
            ("diff", Some(("file", name))) => self.edit(block, &self.within(name)),
            (_, Some(("file", name))) => self.desk.write(&self.within(name), text),
            (_, Some(("append", name))) => {
                let name = self.within(name);
                self.desk.write(&name, self.desk.read(&name) + "\n" + &text);
            }
            _ => panic!(
                "{}: `{}` does not say what to do with this block",
                block.place, block.info
            ),
        }
        self.untried = Some(block.place.clone());
    }

    fn within(&self, name: &str) -> String {
        self.folder.join(name).display().to_string()
    }

    fn edit(&self, block: &Block, name: &str) {
        let without = |mark: char| {
            let kept = block.lines.iter().filter(|line| !line.starts_with(mark));
            kept.map(|line| line.get(1..).unwrap_or("").to_owned() + "\n")
                .collect::<String>()
        };
        let text = self.desk.read(name).replace("\r\n", "\n");
        let old = without('+');
        assert_eq!(
            text.matches(&old).count(),
            1,
            "{}: places where this edit fits in:\n{text}",
            block.place
        );
        self.desk.write(name, text.replace(&old, &without('-')));
    }

    fn converse(&mut self, block: &Block, status: i32) {
        for exchange in block.lines.chunk_by(|_, next| !next.starts_with("$ ")) {
            let command = exchange[0]
                .strip_prefix("$ ")
                .unwrap_or_else(|| panic!("{}: no command", block.place));
            match &words(command)[..] {
                ["cd", folder] => self.folder.push(folder),
                ["simulate", words @ ..] => {
                    let output = self
                        .desk
                        .command(words)
                        .current_dir(self.desk.path(&self.folder))
                        .output();
                    let ran = Ran::from(output.unwrap());
                    let shown = ran.err + &ran.out;
                    assert_eq!(
                        ran.status,
                        Some(status),
                        "{}: {command}\n{shown}",
                        block.place
                    );
                    assert_eq!(
                        first_missing(&exchange[1..], &shown),
                        None,
                        "{}: {command}\n{shown}",
                        block.place
                    );
                    self.untried = None;
                }
                _ => panic!("{}: cannot run `{command}`", block.place),
            }
        }
    }
}

/// A command's words. What a shell would read in its own way has to be between single quotes.
fn words(command: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (at, part) in command.split('\'').enumerate() {
        if at % 2 == 1 {
            words.push(part);
        } else {
            assert!(
                !part.contains(|sign| "*?[]{}()<>|&;!$#\"\\".contains(sign)),
                "`{command}` needs quotes"
            );
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// The first quoted line that the output does not have, in whole words, after the lines before it.
fn first_missing<'a>(quoted: &'a [String], output: &str) -> Option<&'a String> {
    let output: Vec<&str> = output.split_whitespace().collect();
    let mut rest = &output[..];
    quoted.iter().find(|line| {
        let wanted: Vec<&str> = line.trim_start_matches("...").split_whitespace().collect();
        let is_same = |(found, wanted): (&&str, &&str)| {
            found == wanted || found.strip_suffix(',') == Some(wanted)
        };
        let fits = |at: &usize| {
            rest.get(*at..at + wanted.len())
                .is_some_and(|run| run.iter().zip(&wanted).all(is_same))
        };
        let found = (0..=rest.len()).find(fits);
        found.map(|at| rest = &rest[at + wanted.len()..]).is_none()
    })
}

#[test]
fn a_quotation_has_to_be_in_the_output_whole_and_in_order() {
    let is_found = |lines: &[&str]| {
        let lines: Vec<String> = lines.iter().map(|line| line.to_string()).collect();
        first_missing(&lines, "red  wins 12.5%\nblue wins 87.5%\n").is_none()
    };
    assert!(is_found(&["red wins", "...", "... 87.5%"]));
    assert!(!is_found(&["blue wins", "red wins"]));
    assert!(!is_found(&["2.5%"]));
}
