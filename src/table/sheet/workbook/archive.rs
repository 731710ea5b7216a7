//! A zip of XML files.

use std::collections::BTreeMap;
use std::io::{self, BufReader, Cursor, Read, Write};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::source::{Diagnostic, Result, limits};

/// An `.ods` is known by this file, which has to come first and not be compressed.
const MIMETYPE: &str = "mimetype";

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

    /// A file that is not there is empty.
    pub fn text(&mut self, file: &str) -> Result<String> {
        match self.find(file) {
            Some(at) => io::read_to_string(self.0.by_index(at).map_err(damaged)?).map_err(damaged),
            None => Ok(String::new()),
        }
    }

    /// A zip with these files in place of their namesakes, and every other copied as it is.
    pub fn with_files(&mut self, files: Vec<(String, String)>) -> Result<Vec<u8>> {
        let placed = |(file, text): (String, String)| Some((self.find(&file)?, text));
        let mut texts: BTreeMap<usize, String> = files.into_iter().filter_map(placed).collect();
        let mimetype = self.find(MIMETYPE);
        if let Some(at) = mimetype {
            texts.insert(at, self.text(MIMETYPE)?);
        }
        let others = (0..self.0.len()).filter(|at| Some(*at) != mimetype);
        let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
        for at in mimetype.into_iter().chain(others) {
            let file = self.0.by_index_raw(at).map_err(damaged)?;
            let Some(text) = texts.get(&at) else {
                copy.raw_copy_file(file).map_err(damaged)?;
                continue;
            };
            let method = match Some(at) == mimetype {
                true => CompressionMethod::Stored,
                false => CompressionMethod::Deflated,
            };
            let options = SimpleFileOptions::DEFAULT
                .compression_method(method)
                .last_modified_time(file.last_modified().unwrap_or_default());
            copy.start_file(file.name().map_err(damaged)?, options)
                .map_err(damaged)?;
            copy.write_all(text.as_bytes()).map_err(damaged)?;
        }
        Ok(copy.finish().map_err(damaged)?.into_inner())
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
