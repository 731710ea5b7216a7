//! A zip of XML files.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::ZipArchive;
use zip::result::ZipError;

use crate::source::{Diagnostic, Result, limits};

pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        ZipArchive::new(Cursor::new(bytes))
            .map(Self)
            .map_err(damaged)
    }

    /// Counts the bytes that come out, since the sizes that a zip declares may be false.
    pub fn check_unzipped_size(&mut self) -> Result<()> {
        let mut room = limits::UNZIPPED_MB.most * limits::MB;
        for at in 0..self.0.len() {
            let file = self.0.by_index(at).map_err(|error| match error {
                ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => locked(),
                error => damaged(error),
            })?;
            let size = io::copy(&mut file.take(room + 1), &mut io::sink()).map_err(damaged)?;
            room = room
                .checked_sub(size)
                .ok_or_else(|| limits::UNZIPPED_MB.exceeded())?;
        }
        Ok(())
    }

    pub fn has(&self, file: &str) -> bool {
        self.find(file).is_some()
    }

    /// Some programs write the names in another case, or with `\` between folders.
    fn find(&self, file: &str) -> Option<usize> {
        let is_it = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(file);
        self.0.index_for_name(file).or_else(|| {
            self.0
                .file_names()
                .position(|name| name.is_ok_and(|name| is_it(&name)))
        })
    }

    /// A file that is not there has no events.
    pub fn each_event(
        &mut self,
        file: &str,
        mut handle: impl FnMut(&Event) -> Result<()>,
    ) -> Result<()> {
        let Some(at) = self.find(file) else {
            return Ok(());
        };
        let mut reader = Reader::from_reader(BufReader::new(self.0.by_index(at).map_err(damaged)?));
        reader.config_mut().expand_empty_elements = true;
        let mut buffer = Vec::new();
        loop {
            match reader.read_event_into(&mut buffer).map_err(damaged)? {
                Event::Eof => return Ok(()),
                event => handle(&event)?,
            }
            buffer.clear();
        }
    }

    pub fn each_tag(&mut self, file: &str, mut handle: impl FnMut(&BytesStart)) -> Result<()> {
        self.each_event(file, |event| {
            if let Event::Start(tag) = event {
                handle(tag);
            }
            Ok(())
        })
    }
}

pub(super) fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    Some(
        tag.try_get_attribute(name)
            .ok()??
            .normalized_value(XmlVersion::Implicit1_0)
            .ok()?
            .into_owned(),
    )
}

pub(super) fn number<T: std::str::FromStr>(tag: &BytesStart, name: &str) -> Option<T> {
    attribute(tag, name)?.trim().parse().ok()
}

pub(super) fn flag(tag: &BytesStart, name: &str) -> Option<bool> {
    attribute(tag, name).map(|value| value == "1" || value == "true")
}

/// The text of an event, if it is text or an entity such as `&amp;`.
pub(super) fn text_of(event: &Event) -> Result<String> {
    match event {
        Event::Text(text) => Ok((**text).to_owned()),
        Event::CData(text) => Ok((**text).to_owned()),
        Event::GeneralRef(name) => Ok(quick_xml::escape::unescape(&format!("&{};", &**name))
            .map_err(damaged)?
            .into()),
        _ => Ok(String::new()),
    }
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("this workbook is damaged: {cause}"))
        .hint("open it in a spreadsheet and save it again")
}

pub(super) fn locked() -> Diagnostic {
    Diagnostic::new("this workbook is locked with a password")
        .hint("open it, and save a copy with no password")
}
