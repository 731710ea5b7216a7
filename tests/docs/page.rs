//! A page of Markdown, parted into prose and fenced blocks.

use std::fs;

use crate::harness::{project, project_files};

pub struct Page {
    pub path: String,
    /// The lines outside the blocks.
    pub prose: Vec<String>,
    pub blocks: Vec<Block>,
}

pub struct Block {
    /// The file and line, for a failure's message.
    pub place: String,
    /// What follows the opening fence: a language, and perhaps one `key=value`.
    pub info: String,
    pub lines: Vec<String>,
}

impl Page {
    pub fn read(path: &str) -> Self {
        let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"));
        let mut prose = Vec::new();
        let mut blocks = Vec::new();
        let mut open = None::<Block>;
        for (number, line) in (1..).zip(text.lines()) {
            match (line.strip_prefix("```"), &mut open) {
                (Some(_), Some(_)) => blocks.extend(open.take()),
                (Some(info), None) => {
                    open = Some(Block {
                        place: format!("{path}:{number}"),
                        info: info.to_owned(),
                        lines: Vec::new(),
                    });
                }
                (None, Some(block)) => block.lines.push(line.to_owned()),
                (None, None) => prose.push(line.to_owned()),
            }
        }
        assert!(open.is_none(), "{path} has a block that is never closed");
        Self {
            path: path.to_owned(),
            prose,
            blocks,
        }
    }

    pub fn of_manual(name: &str) -> Self {
        Self::read(&project(&format!("docs/{name}.md")))
    }

    /// The README and all of `docs/`.
    pub fn all() -> Vec<Self> {
        project_files("docs", ".md")
            .iter()
            .chain([&project("README.md")])
            .map(|path| Self::read(path))
            .collect()
    }
}
