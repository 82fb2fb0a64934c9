//! Where one item ends and the next begins: in text, in what etcdctl prints, and in a protobuf watch.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::rc::Rc;

use k8s_types::api::meta::v1::WatchEvent;
use k8s_types::prost::{self, Message};
use k8s_types::yaml::{Documents, Pieces};
use k8s_types::{Error, Format};

use super::body::MAGIC;
use super::source::{Source, Text};
use super::{Entry, Item, etcd, expansion, refusal};

/// Enough to tell any format.
const START: usize = 32;
const MAX_KEY: u64 = 4096;
/// A server's one key outside its prefix. Its value is a number.
const COMPACTION_KEY: &[u8] = b"compact_rev_key\n";

enum State {
    Start,
    Text(Box<dyn Iterator<Item = Result<Pieces, Error>>>),
    /// Values as etcd stores them, with or without a line for each key.
    Values,
    Frames,
    Ended,
}

pub struct Framing {
    source: Rc<RefCell<Source>>,
    state: State,
    file: String,
    /// Of the value that is being read.
    key: Option<String>,
    count: usize,
}

impl Framing {
    pub fn new(file: String, reader: Box<dyn Read>) -> Self {
        Self { source: Rc::new(Source::new(reader).into()), state: State::Start, file, key: None, count: 0 }
    }

    fn step(&mut self) -> Result<Option<Item>, Error> {
        let shared = Rc::clone(&self.source);
        match self.state {
            State::Values => self.value(&mut shared.borrow_mut()),
            State::Frames => self.frame(&mut shared.borrow_mut()),
            _ => self.start().map(|state| self.state = state).map(|()| None),
        }
    }

    fn start(&mut self) -> Result<State, Error> {
        let start = self.source.borrow_mut().peek(START)?.to_vec();
        etcd::refuse_mangled(&start)?;
        Ok(match start[..] {
            [0, _, _, _, b'\n', ..] => State::Frames,
            // Of a bare message, the protobuf decoder says more than the YAML parser could.
            [b'\n', 1..=8 | 14..=31, ..] | [b'\n', 0x80..=0xff, 1..=8 | 14..=31, ..] => {
                return Err(super::decode_body(&start, false).err().unwrap_or(refusal("this is not text")));
            }
            _ if Format::detect(&start) == Format::Protobuf || etcd::starts_with_key(&start) => State::Values,
            _ => {
                let text = Text { source: Rc::clone(&self.source), starts_line: false };
                State::Text(Box::new(Documents::new(BufReader::new(text)).in_pieces()))
            }
        })
    }

    fn value(&mut self, source: &mut Source) -> Result<Option<Item>, Error> {
        self.key = None;
        while source.peek(1)?.starts_with(b"\n") {
            source.consume(1);
        }
        if source.peek(1)?.is_empty() {
            self.state = State::Ended;
            return Ok(None);
        }
        if source.peek(COMPACTION_KEY.len())?.starts_with(COMPACTION_KEY) {
            source.consume(COMPACTION_KEY.len());
            return Ok(source.take(MAX_KEY).skip_until(b'\n').map(|_| None)?);
        }
        self.count += 1;
        if source.peek(1)?.starts_with(b"/") {
            let mut key = Vec::new();
            source.take(MAX_KEY).read_until(b'\n', &mut key)?;
            self.key = Some(String::from_utf8_lossy(key.trim_ascii_end()).into());
        }
        if source.peek(1)?.starts_with(b"{") {
            // A server stores JSON as one line.
            let mut line = Vec::new();
            source.read_until(b'\n', &mut line)?;
            return etcd::item(line).map(Some);
        }
        etcd::refuse_mangled(source.peek(MAGIC.len() + 2)?)?;
        if !source.peek(MAGIC.len())?.starts_with(MAGIC) {
            let start = source.peek(START)?;
            return Err(match super::decode_body(start, false) {
                Err(error @ (Error::Encrypted { .. } | Error::Cbor | Error::Gzip)) => error,
                _ => refusal("expected a value as a server stores it, in protobuf or JSON"),
            });
        }
        envelope(source).map(|body| Some(Item::Protobuf(body)))
    }

    fn frame(&mut self, source: &mut Source) -> Result<Option<Item>, Error> {
        let Some(&header) = source.peek(4)?.first_chunk() else {
            self.state = State::Ended;
            return if source.peek(1)?.is_empty() { Ok(None) } else { Err(refusal(CUT_EVENT)) };
        };
        self.count += 1;
        let (length, mut frame) = (u32::from_be_bytes(header), Vec::new());
        if length > 16 << 20 {
            return Err(refusal("the watch event is over the limit of 16 MiB"));
        }
        source.consume(header.len());
        if source.take(length.into()).read_to_end(&mut frame)? < length as usize {
            return Err(refusal(CUT_EVENT));
        }
        let event = WatchEvent::decode(&frame[..]).map_err(|_| refusal("this frame is not a watch event"))?;
        Ok(Some(Item::Event(event.type_.to_string(), event.object.as_bytes().into())))
    }
}

const CUT_EVENT: &str = "the input ends in the middle of a watch event";

/// An envelope has no length. It ends where its fields stop rising, and something that can follow a value does.
fn envelope(source: &mut Source) -> Result<Vec<u8>, Error> {
    let (mut body, mut last) = (Vec::new(), 0);
    source.take(MAGIC.len() as u64).read_to_end(&mut body)?;
    while let [key @ (0x0a | 0x12 | 0x1a | 0x22), ..] = *source.peek(1)?
        && key > last
        && let Ok(length) =
            prost::decode_length_delimiter(source.peek(if key == 0x22 { 2 } else { 6 })?.get(1..).unwrap_or_default())
    {
        last = key;
        let whole = length.saturating_add(1 + prost::length_delimiter_len(length));
        source.take(whole as u64).read_to_end(&mut body)?;
    }
    if !matches!(
        source.peek(2)?,
        [] | [b'\n'] | [b'\n', b'\n' | b'/' | b'{' | b'c' | b'k' | 0xd9, ..] | [b'k', b'8', ..]
    ) {
        source.read_to_end(&mut body)?;
    }
    Ok(body)
}

impl Iterator for Framing {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let item = loop {
            match &mut self.state {
                State::Ended => return None,
                State::Text(documents) => match documents.next() {
                    Some(document) => {
                        self.count += 1;
                        let size = document.as_ref().map_or(0, |text| text.head().as_json().len());
                        if let Err(error) = expansion::admit(size) {
                            self.state = State::Ended;
                            return Some((self.file.clone(), Err(error)));
                        }
                        return Some((self.file.clone(), document.map(Item::Text)));
                    }
                    // What ended the text may be a body.
                    None => {
                        let has_body = self.source.borrow_mut().peek(1).is_ok_and(|next| next.starts_with(MAGIC));
                        self.state = if has_body { State::Values } else { State::Ended };
                    }
                },
                _ => match self.step() {
                    Ok(None) => {}
                    Ok(Some(item)) => break Ok(item),
                    // With the framing lost, nothing after it can be trusted.
                    Err(error) => {
                        self.state = State::Ended;
                        let way_out = "no later key was read; `etcdctl get -w json` keeps the values apart";
                        break Err(if self.key.is_some() { refusal(format!("{error}; {way_out}")) } else { error });
                    }
                },
            }
        };
        let part = self.key.take().or((self.count > 1).then(|| format!("value {}", self.count)));
        Some((part.map_or(self.file.clone(), |part| format!("{}[{part}]", self.file)), item))
    }
}
