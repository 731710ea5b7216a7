//! The elements of an XML text with their places in it, so that some can be replaced and the rest kept.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};

use crate::source::Result;
use crate::table::sheet::workbook::archive::damaged;

#[derive(Clone)]
pub(super) struct Element<'a> {
    xml: &'a str,
    pub tag: BytesStart<'a>,
    pub whole: Range<usize>,
    /// What stands between its tags. An element such as `<row/>` has no room there.
    pub inner: Range<usize>,
}

/// The name and attributes of an element that is to be written.
#[derive(Clone)]
pub(super) struct NewTag {
    name: String,
    /// With their values escaped.
    attributes: Vec<(String, String)>,
}

impl<'a> Element<'a> {
    pub fn root(xml: &'a str) -> Result<Self> {
        let start = xml.find('<').unwrap_or(0);
        let first = Self::all_within(xml, start..xml.len())?.into_iter().next();
        first.ok_or_else(|| damaged("a part of it is missing"))
    }

    fn all_within(xml: &'a str, range: Range<usize>) -> Result<Vec<Self>> {
        let mut reader = Reader::from_str(&xml[range.clone()]);
        let place = |reader: &Reader<_>| range.start + reader.buffer_position() as usize;
        let mut elements = Vec::new();
        loop {
            let start = place(&reader);
            let event = reader.read_event().map_err(damaged)?;
            let after_tag = place(&reader);
            let (tag, length) = match event {
                Event::Start(tag) => {
                    let inner = reader.read_to_end(tag.name()).map_err(damaged)?;
                    (tag, (inner.end - inner.start) as usize)
                }
                Event::Empty(tag) => (tag, 0),
                Event::Eof => return Ok(elements),
                _ => continue,
            };
            elements.push(Self {
                xml,
                tag,
                whole: start..place(&reader),
                inner: after_tag..after_tag + length,
            });
        }
    }

    pub fn children(&self) -> Result<Vec<Self>> {
        Self::all_within(self.xml, self.inner.clone())
    }

    /// Those of its children that have this name, under any prefix.
    pub fn children_called(&self, name: &str) -> Result<Vec<Self>> {
        let mut children = self.children()?;
        children.retain(|child| child.is(name));
        Ok(children)
    }

    pub fn child(&self, name: &str) -> Result<Self> {
        let first = self.children_called(name)?.into_iter().next();
        first.ok_or_else(|| damaged(format!("it has no `{name}`")))
    }

    pub fn is(&self, name: &str) -> bool {
        self.tag.local_name().as_ref() == name
    }

    /// Such as `x:`, or nothing.
    pub fn prefix(&self) -> String {
        let name = self.tag.name();
        let prefix = name.as_ref().rsplit_once(':');
        prefix.map_or(String::new(), |(prefix, _)| format!("{prefix}:"))
    }

    pub fn source(&self) -> &'a str {
        self.xml
    }

    pub fn text(&self) -> &'a str {
        &self.xml[self.whole.clone()]
    }

    pub fn inner_text(&self) -> &'a str {
        &self.xml[self.inner.clone()]
    }

    pub fn new_tag(&self) -> NewTag {
        let attributes = self.tag.attributes().flatten();
        let attributes =
            attributes.map(|it| (it.key.as_ref().to_owned(), it.value.replace('"', "&quot;")));
        NewTag {
            name: self.tag.name().as_ref().to_owned(),
            attributes: attributes.collect(),
        }
    }
}

impl NewTag {
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            attributes: Vec::new(),
        }
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        let value = escape(value.to_string()).into_owned();
        match self.attributes.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value,
            None => self.attributes.push((name.to_owned(), value)),
        }
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.attributes
            .retain(|(name, _)| !names.contains(&name.as_str()));
        self
    }

    /// The whole element, with this XML inside it.
    pub fn around(&self, inner: &str) -> String {
        let mut xml = format!("<{}", self.name);
        for (name, value) in &self.attributes {
            xml += &format!(" {name}=\"{value}\"");
        }
        match inner {
            "" => xml + "/>",
            _ => format!("{xml}>{inner}</{}>", self.name),
        }
    }
}
